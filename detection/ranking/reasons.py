"""Put a context into words, and into the searches that count its outcomes."""

from functools import cached_property
from typing import Any

import numpy as np

from detection.messages import Message, _
from detection.ranking.questions import Attachments, Brackets, Context, Question
from detection.treebank.features import NodeFeatures
from detection.treebank.forest import NONE
from detection.treebank.labels import without_index
from detection.treebank.search.pattern import escaped, quoted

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
LONGEST = 12  # daughters or words; a longer context is not put into a reason


class Reasons:
    def __init__(self, around: NodeFeatures) -> None:
        self.around, self.forest = around, around.forest

    @cached_property
    def _patterns(self) -> dict[str, str]:
        """Label -> the pattern that matches it with any co-index."""
        indexed = {without_index(label) for label in self.forest.labels if without_index(label) != label}
        patterns = {
            label: rf"/^{escaped(label)}([-=]\d+)*$/" if label in indexed else quoted(label)
            for label in self.around.labels
        }
        return patterns | {"ROOT": "(* !> *)"}

    def label_pattern(self, label: str) -> str:
        return self._patterns[label]

    def _node(self, node: int) -> str:
        return self._patterns[self.around.shown(node)]

    def _word(self, leaf: int) -> tuple[str, str]:
        word = self.around.words[self.around.word[leaf]]
        pattern = rf"i@/^{escaped(word)}([-=]\d+)*$/" if word[:1] == "*" else "i@" + quoted(word, always=True)
        return without_index(self.forest.words[self.forest.word[leaf]]), f"({pattern} !< *)"

    def explain(
        self, question: Question, context: Context, item: int, outcomes: tuple[str, str], counts: tuple[int, int]
    ) -> Message:
        """`outcomes` and `counts` are of what was found, then of what is usual."""
        node, forest, shown = int(question.nodes[item]), self.forest, self.around.shown
        values: dict[str, Any] = {"found": outcomes[0], "usual": outcomes[1], "label": shown(node)}
        if isinstance(question, Attachments):
            low, high = question.low[item], forest.mother[question.low[item]]
            own, inner, outer = self._node(node), self._node(low), self._node(high)
            both = {"low": f"{own} $, * >- ({inner} > {outer})", "high": f"{own} $, ({inner} < (* < *)) > {outer}"}
            values |= {"low": shown(low), "mother": shown(high)}
            counted = {
                f"{outcome}_times": (count, both[outcome]) for outcome, count in zip(outcomes, counts, strict=True)
            }
        else:
            if isinstance(question, Brackets):
                mother = forest.mother[question.top[item]]
                own, outer = self._node(node), self._node(mother)
                values["mother"] = shown(mother)
                patterns = [
                    f"{own} $ * > {outer}" if name == "∅" else f"{own} >: ({category_pattern(name)} > {outer})"
                    for name in outcomes
                ]
                values["found"], values["usual"] = (
                    shown(node) if name == "∅" else f"[{name} {shown(node)}]" for name in outcomes
                )
            else:
                parts = {name: self._feature(name, node) for name in context.features.split()}
                values |= {name: text for name, (text, _pattern) in parts.items()}
                values["place"] = _place({name: text for name, (text, _pattern) in parts.items()})
                kind = "<: (* !< *)" if question.name == "tag" else "< *"
                patterns = [
                    " ".join([self._patterns[name], kind, *(part[1] for part in parts.values())]) for name in outcomes
                ]
            counted = dict(zip(("times", "usual_times"), zip(counts, patterns, strict=True), strict=True))
        values |= {name: count for name, (count, _pattern) in counted.items()}
        return Message(
            context.reason, values, {name: ("pattern", pattern) for name, (_count, pattern) in counted.items()}
        )

    def _feature(self, name: str, node: int) -> tuple[str, str]:
        """Return a feature's value as text, and as a tgrep relation."""
        forest, around = self.forest, self.around
        if name == "mother":
            return around.shown(forest.mother[node]), f"> {self._node(forest.mother[node])}"
        if name in ("left", "right"):
            sister, relation = (forest.left[node], "$,") if name == "left" else (forest.right[node], "$.")
            return (
                ("", f"!{relation} *")
                if sister == NONE
                else (_named(around.shown(sister)), f"{relation} {self._node(sister)}")
            )
        if name in ("before", "after"):
            leaf, relation = (
                around.leaf(np.array([node]), -1 if name == "before" else 1)[0],
                "," if name == "before" else ".",
            )
            word, pattern = self._word(leaf)
            return ("", f"!{relation} *") if leaf == NONE else (word, f"{relation} {pattern}")
        if name == "text":
            words = [self._word(leaf) for leaf in range(node, forest.after[node]) if not forest.is_phrase[leaf]]
            chain = " . ".join(f"({pattern}" for _word, pattern in words) + ")" * len(words)
            return " ".join(word for word, _pattern in words), f"<<, {chain} <<' {words[-1][1]}"
        daughters = around.daughters_of(node)
        if not daughters:
            word, pattern = self._word(node)
            return word, f"< {pattern}"
        if name == "first":
            return _named(around.shown(node + 1)), f"<1 {self._node(node + 1)}"
        each = (
            map(self._node, daughters)
            if name == "daughters"
            else (category_pattern(forest.categories[around.category[d]]) for d in daughters)
        )
        return around.contents(node), " ".join(
            f"<{i} {p}" for i, p in enumerate(each, 1)
        ) + f" !<{len(daughters) + 1} *"


def _named(label: str) -> str:
    """Keep a punctuation mark that is a label apart from the sentence's own."""
    return label if label[:1].isalnum() else f"“{label}”"


def _place(features: dict[str, str]) -> Message | str:
    near = {name: text for name, text in features.items() if name in ("left", "right", "before", "after")}
    present, absent = (" ".join(name for name in near if bool(near[name]) == there) for there in (True, False))
    return Message(NEIGHBOURS[present, absent], near) if near else ""


def category_pattern(name: str) -> str:
    return f"/^{escaped(name)}([-=]|$)/" if name[:1].isalpha() else quoted(name)
