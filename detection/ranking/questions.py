"""The kinds of decision that annotators make, each with what may bear on it and how to change it."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from detection.arrays import Ints, mix
from detection.findings import Fix
from detection.messages import Message, _
from detection.treebank.edits import Edit
from detection.treebank.features import NodeFeatures, at
from detection.treebank.forest import NONE

RELABEL = _("Relabel {found} as {usual}")


class Context(NamedTuple):
    """Decisions that agree in these features are expected to agree in their outcome."""

    question: str
    features: str  # names from the question's `features`, with spaces between
    reason: str = ""  # only a context that a linguist can check by a search has one


class Question:
    """One decision at each of `nodes`."""

    name: str
    nodes: Ints
    outcome: Ints
    outcomes: list[str]
    features: dict[str, Callable[[], Ints]]

    def __init__(self, around: NodeFeatures) -> None:
        self.around, self.forest = around, around.forest

    def fix(self, found: str, usual: str) -> Fix:
        raise NotImplementedError

    def rule(self, item: int, found: str, usual: str) -> str:
        """Name the flag. Occurrences that share a name can be judged together."""
        raise NotImplementedError

    @property
    def culprits(self) -> Ints:
        """The node to flag for each decision."""
        return self.nodes

    def _place(self, nodes: Ints) -> dict[str, Callable[[], Ints]]:
        """The features of where nodes stand."""
        forest, around = self.forest, self.around
        mother = forest.mother[nodes]
        before, after = (cache(partial(around.leaf, nodes, step)) for step in (-1, 1))
        return {
            "mother": lambda: around.label[mother],
            "mother_category": lambda: around.category[mother],
            "grandmother": lambda: at(around.label, forest.mother[mother]),
            "left": lambda: at(around.label, forest.left[nodes]),
            "right": lambda: at(around.label, forest.right[nodes]),
            "sisters": lambda: around.sisters[nodes],
            "sister_phrases": lambda: around.sister_phrases[nodes],
            "before": lambda: at(around.word, before()),
            "after": lambda: at(around.word, after()),
            "tag_before": lambda: at(around.label, before()),
            "tag_after": lambda: at(around.label, after()),
        }


class Tags(Question):
    """Which tag does this word take?"""

    name = "tag"

    def __init__(self, around: NodeFeatures) -> None:
        super().__init__(around)
        forest = self.forest
        self.nodes = nodes = np.flatnonzero(forest.is_word)
        self.outcome, self.outcomes = around.label[nodes], around.labels
        self.features = self._place(nodes) | {
            "word": lambda: around.word[nodes],
            "ending": lambda: around.spelling[0][nodes],
            "long_ending": lambda: around.spelling[1][nodes],
            "looks": lambda: around.spelling[2][nodes],
            "governor": lambda: at(around.head_word, forest.mother[forest.mother[nodes]]),
        }

    def fix(self, found: str, usual: str) -> Fix:
        return Fix(
            Message(_("Retag {found} as {usual}"), {"found": found, "usual": usual}), Edit("relabel", text=usual)
        )

    def rule(self, item: int, found: str, usual: str) -> str:
        node, around = self.nodes[item], self.around
        return f"{around.words[around.word[node]]}: {found} ⇒ {usual} /{around.shown(self.forest.mother[node])}"


class Labels(Question):
    """Which label, with its function tags, does this phrase or empty element take?"""

    name = "label"

    def __init__(self, around: NodeFeatures) -> None:
        super().__init__(around)
        forest = self.forest
        self.nodes = nodes = np.flatnonzero(around.real & ~forest.is_word)
        self.outcome, self.outcomes = around.label[nodes], around.labels
        phrase, mother, word = forest.is_phrase[nodes], forest.mother[nodes], around.word[nodes].astype(np.uint64)
        self.features = self._place(nodes) | {
            "daughters": lambda: np.where(phrase, around.daughters[nodes], word),
            "categories": lambda: np.where(phrase, around.daughter_categories[nodes], word),
            "first": lambda: at(around.label, np.where(phrase, nodes + 1, NONE)),
            "last": lambda: at(around.label, around.last_daughter[nodes]),
            "head_word": lambda: around.head_word[nodes],
            "head_tag": lambda: around.label[around.head_leaf[nodes]],
            "last_word": lambda: around.word[forest.after[nodes] - 1],
            "text": lambda: around.text[nodes],
            "governor": lambda: np.where(
                around.head_leaf[mother] == around.head_leaf[nodes], NONE, around.head_word[mother]
            ),
        }

    def fix(self, found: str, usual: str) -> Fix:
        return Fix(Message(RELABEL, {"found": found, "usual": usual}), Edit("relabel", text=usual))

    def rule(self, item: int, found: str, usual: str) -> str:
        node, around = self.nodes[item], self.around
        return f"{found} ⇒ {usual} → {around.contents(node)} /{around.shown(self.forest.mother[node])}"


class Attachments(Question):
    """Does this node end the phrase before it, or follow that phrase as its sister?"""

    name = "attachment"
    outcomes = ["low", "high"]

    def __init__(self, around: NodeFeatures) -> None:
        super().__init__(around)
        forest, label = self.forest, around.label
        younger = np.flatnonzero(around.real & (forest.left != NONE))
        inside = younger[(forest.depth[younger] > 1) & (forest.right[younger] == NONE)]
        beside = younger[forest.is_phrase[forest.left[younger]]]
        self.nodes = nodes = np.concatenate([inside, beside])
        self.outcome = np.repeat([0, 1], [len(inside), len(beside)])
        self.low = low = np.concatenate([forest.mother[inside], forest.left[beside]])
        self.features = {
            "label": lambda: label[nodes],
            "low": lambda: label[low],
            "high": lambda: label[forest.mother[low]],
            "categories": lambda: mix(*(around.category[each] for each in (nodes, low, forest.mother[low]))),
            "neighbour": lambda: label[
                np.concatenate([forest.left[inside], around.last_daughter[forest.left[beside]]])
            ],
            "next": lambda: at(label, forest.right[np.concatenate([forest.mother[inside], beside])]),
            "low_left": lambda: at(label, forest.left[low]),
            "low_first": lambda: label[low + 1],
            "low_word": lambda: around.word[around.first_leaf(low)],
            "head_word": lambda: around.head_word[nodes],
            "head_tag": lambda: label[around.head_leaf[nodes]],
            "before": lambda: around.word[nodes - 1],
        }

    def fix(self, found: str, usual: str) -> Fix:
        if usual == "high":
            return Fix(Message(_("Attach it one level higher")), Edit("raise"))
        return Fix(Message(_("Attach it to the phrase before it")), Edit("lower_left"))

    def rule(self, item: int, found: str, usual: str) -> str:
        shown, low = self.around.shown, self.low[item]
        arrow = "↑" if usual == "high" else "↓"
        return f"{shown(self.nodes[item])} {arrow} {shown(low)} /{shown(self.forest.mother[low])}"


class Brackets(Question):
    """Does this node stand bare among its sisters, or in a phrase of its own, and which?"""

    name = "bracket"

    def __init__(self, around: NodeFeatures) -> None:
        super().__init__(around)
        forest = self.forest
        self.nodes = nodes = np.flatnonzero(around.real & (forest.depth > 1))
        alone = (forest.left[nodes] == NONE) & (forest.right[nodes] == NONE)
        self.top = np.where(alone, forest.mother[nodes], nodes)
        self.outcome, self.outcomes = np.where(alone, around.category[self.top], 0), ["∅", *forest.categories[1:]]
        self.features = self._place(self.top) | {
            "label": lambda: around.label[nodes],
            "head_word": lambda: around.head_word[nodes],
        }

    @property
    def culprits(self) -> Ints:
        return self.top

    def fix(self, found: str, usual: str) -> Fix:
        values = {"found": found, "usual": usual}
        if found == "∅":
            return Fix(Message(_("Wrap it in {usual}"), values), Edit("wrap", text=usual))
        if usual == "∅":
            return Fix(Message(_("Unwrap {found}"), values), Edit("unwrap"))
        return Fix(Message(RELABEL, values), Edit("category", text=usual))

    def rule(self, item: int, found: str, usual: str) -> str:
        label = self.around.shown(self.nodes[item])
        was, now = (label if name == "∅" else f"[{name} {label}]" for name in (found, usual))
        return f"{was} ⇒ {now} /{self.around.shown(self.forest.mother[self.top[item]])}"


QUESTIONS = {kind.name: kind for kind in (Tags, Labels, Attachments, Brackets)}
