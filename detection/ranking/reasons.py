"""Put a context into words, and into the searches that count its labels."""

from typing import Any, NamedTuple

import numpy as np

from detection.arrays import Ints, Mask
from detection.messages import Message, _
from detection.ranking.links import Patterns, category_pattern, exactly, named
from detection.ranking.questions import Question
from detection.ranking.suspects import Context
from detection.treebank.forest import NONE
from detection.treebank.labels import without_index

TOGETHER = _("No one count decides, but its words and neighbours together favour “{fix}”. {found} occurs {times}.")
NEIGHBOURS = {  # the features that have a value, and those that have none -> where the node stands
    ("left right", ""): _("between {left} and {right}"),
    ("left", "right"): _("at the end, after {left},"),
    ("right", "left"): _("at the start, before {right},"),
    ("", "left right"): _("without sisters"),
    ("left", ""): _("after {left}"),
    ("", "left"): _("at the start"),
    ("right", ""): _("before {right}"),
    ("", "right"): _("at the end"),
    ("before", ""): _("after “{before}”"),
    ("", "before"): _("at the start of a sentence"),
    ("after", ""): _("before “{after}”"),
    ("", "after"): _("at the end of a sentence"),
}
DECISIVE = 2  # a count is a reason if it is at least this many times the other
LONGEST = 12  # daughters or words; a longer context is not put into a reason


class Comparison(NamedTuple):
    """How often a context has the label that was found, and the usual one."""

    usual: str
    times: int
    usual_times: int


class Feature(NamedTuple):
    """A feature's value at one node."""

    text: str  # empty for a neighbour that is missing
    relation: str  # in tgrep


class Reasons:
    def __init__(self, question: Question) -> None:
        self._question, self._of, self._forest = question, question.of, question.of.forest
        self._patterns = Patterns(question.of)
        self._label_times = np.bincount(self._of.label[self._forest.depth > 0])

    def can_word(self, context: Context, decisions: Ints) -> Mask:
        """Tell the decisions at which a context is short enough for a reason."""
        nodes, short = self._question.nodes[decisions], np.ones(len(decisions), bool)
        if "text" in context.features:
            short &= self._of.length[nodes] <= LONGEST
        if "daughters" in context.features:
            short &= self._forest.position[self._of.last_daughter[nodes]] < LONGEST
        return short

    def explain(self, context: Context, node: int, comparison: Comparison) -> Message:
        found, (usual, times, usual_times) = self._of.shown(node), comparison
        if usual_times < DECISIVE * times:
            values: dict[str, Any] = {"fix": self._question.fix(found, usual).title, "found": found}
            values["times"] = int(self._label_times[self._of.label[node]])
            return Message(TOGETHER, values, {"times": ("pattern", f"{self._patterns.label(found)} < *")})
        features = {name: self._feature(name, node) for name in context.features.split()}
        texts = {name: feature.text for name, feature in features.items()}
        values = {"found": found, "usual": usual, "times": times, "usual_times": usual_times, "place": _place(texts)}
        relations = " ".join([self._question.holds, *(feature.relation for feature in features.values())])
        links = {
            name: ("pattern", f"{self._patterns.label(label)} {relations}")
            for name, label in (("times", found), ("usual_times", usual))
        }
        return Message(context.reason, values | texts, links)

    def _feature(self, name: str, node: int) -> Feature:
        forest, of = self._forest, self._of
        match name:
            case "mother":
                return Feature(of.shown(forest.mother[node]), f"> {self._patterns.node(forest.mother[node])}")
            case "left":
                return self._label(forest.left[node], "$,")
            case "right":
                return self._label(forest.right[node], "$.")
            case "before":
                return self._word(of.leaf(np.array([node]), -1)[0], ",")
            case "after":
                return self._word(of.leaf(np.array([node]), 1)[0], ".")
            case "text":
                return self._text(node)
            case _ if not forest.is_phrase[node]:  # its word stands in the place of daughters
                return self._word(node, "<")
            case "first":
                return self._label(node + 1, "<1")
            case "daughters":
                return self._daughters(node, [self._patterns.node(each) for each in of.daughters_of(node)])
            case _:
                categories = [forest.categories[of.category[each]] for each in of.daughters_of(node)]
                return self._daughters(node, [category_pattern(each) for each in categories])

    def _label(self, other: int, relation: str) -> Feature:
        if other == NONE:
            return Feature("", f"!{relation} *")
        return Feature(named(self._of.shown(other)), f"{relation} {self._patterns.node(other)}")

    def _word(self, leaf: int, relation: str) -> Feature:
        if leaf == NONE:
            return Feature("", f"!{relation} *")
        written = without_index(self._forest.words[self._forest.word[leaf]])
        return Feature(written, f"{relation} {self._patterns.word(leaf)}")

    def _text(self, node: int) -> Feature:
        leaves = [each for each in range(node, self._forest.after[node]) if not self._forest.is_phrase[each]]
        chain = " . ".join(f"({self._patterns.word(leaf)}" for leaf in leaves) + ")" * len(leaves)
        text = " ".join(self._word(leaf, "<").text for leaf in leaves)
        return Feature(text, f"<<, {chain} <<' {self._patterns.word(leaves[-1])}")

    def _daughters(self, node: int, patterns: list[str]) -> Feature:
        return Feature(self._of.contents(node), exactly(patterns))


def _place(features: dict[str, str]) -> Message | str:
    near = {name: text for name, text in features.items() if name in ("left", "right", "before", "after")}
    present, absent = (" ".join(name for name in near if bool(near[name]) == there) for there in (True, False))
    return Message(NEIGHBOURS[present, absent], near) if near else ""
