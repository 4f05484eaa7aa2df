"""The two choices of label that annotators make, each with the features that may bear on it."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from detection.arrays import Ints
from detection.findings import Fix, Kind
from detection.messages import Message, _
from detection.treebank.edits import Edit
from detection.treebank.features import NodeFeatures, at
from detection.treebank.forest import NONE
from detection.treebank.labels import Label

REAL_WORD = r"(/^(?!\*.)/ !< *)"  # in tgrep: a leaf that is no empty element
RELABEL = _("Relabel {found} as {usual}")


class Question:
    """One decision at each of `nodes`. Each of `features` gives an array of the same length."""

    name: str
    fix_title: str
    holds: str  # the tgrep relation that tells its nodes from others with the same label
    share: float  # of errors, relative to the other sorts: see `chances.calibrated`
    features: dict[str, Callable[[], Ints]]

    def __init__(self, of: NodeFeatures, nodes: Ints) -> None:
        self.of, self.nodes = of, nodes
        forest, mother = of.forest, of.forest.mother[nodes]
        before, after = (cache(partial(of.leaf, nodes, step)) for step in (-1, 1))
        self.features = {
            "mother": lambda: of.label[mother],
            "mother_category": lambda: of.category[mother],
            "grandmother": lambda: at(of.label, forest.mother[mother]),
            "left": lambda: at(of.label, forest.left[nodes]),
            "right": lambda: at(of.label, forest.right[nodes]),
            "sisters": lambda: of.sisters[nodes],
            "sister_phrases": lambda: of.sister_phrases[nodes],
            "before": lambda: at(of.word, before()),
            "after": lambda: at(of.word, after()),
            "tag_before": lambda: at(of.label, before()),
            "tag_after": lambda: at(of.label, after()),
        }

    def fix(self, found: str, usual: str) -> Fix:
        return Fix(Message(self.fix_title, {"found": found, "usual": usual}), Edit("relabel", text=usual))

    def rule(self, node: int, usual: str) -> str:
        """Name the flag. Occurrences that share a name can be judged together."""
        raise NotImplementedError

    def kind(self, found: str, usual: str) -> Kind:
        old, new = Label.parse(found), Label.parse(usual)
        if old.category != new.category:
            return Kind.CATEGORY
        return Kind.HEAD_MARK if set(old.functions) ^ set(new.functions) == {self.of.head_mark} else Kind.FUNCTION_TAG


class Tags(Question):
    """Which tag does this word take?"""

    name = "tag"
    fix_title = _("Retag {found} as {usual}")
    holds = f"<: {REAL_WORD}"
    share = 1.0

    def __init__(self, of: NodeFeatures) -> None:
        forest = of.forest
        nodes = np.flatnonzero(forest.is_word)
        super().__init__(of, nodes)
        self.features |= {
            "word": lambda: of.word[nodes],
            "ending": lambda: of.spelling[0][nodes],
            "long_ending": lambda: of.spelling[1][nodes],
            "looks": lambda: of.spelling[2][nodes],
            "governor": lambda: at(of.head_word, forest.mother[forest.mother[nodes]]),
        }

    def rule(self, node: int, usual: str) -> str:
        of = self.of
        return f"{of.contents(node)}: {of.shown(node)} ⇒ {usual} /{of.shown(of.forest.mother[node])}"

    def kind(self, found: str, usual: str) -> Kind:
        return Kind.HEAD_MARK if super().kind(found, usual) is Kind.HEAD_MARK else Kind.TAG


class Labels(Question):
    """Which label, with its function tags, does this phrase or empty element take?"""

    name = "label"
    fix_title = RELABEL
    holds = f"< * !<: {REAL_WORD}"
    share = 1.5

    def __init__(self, of: NodeFeatures) -> None:
        forest = of.forest
        nodes = np.flatnonzero(of.real & ~forest.is_word)
        super().__init__(of, nodes)
        is_phrase, mother, word = forest.is_phrase[nodes], forest.mother[nodes], of.word[nodes].astype(np.uint64)
        self.features |= {
            "daughters": lambda: np.where(is_phrase, of.daughters[nodes], word),
            "categories": lambda: np.where(is_phrase, of.daughter_categories[nodes], word),
            "first": lambda: at(of.label, np.where(is_phrase, nodes + 1, NONE)),
            "last": lambda: at(of.label, of.last_daughter[nodes]),
            "head_word": lambda: of.head_word[nodes],
            "head_tag": lambda: of.label[of.head_leaf[nodes]],
            "last_word": lambda: of.word[forest.after[nodes] - 1],
            "text": lambda: of.text[nodes],
            "governor": lambda: np.where(of.head_leaf[mother] == of.head_leaf[nodes], NONE, of.head_word[mother]),
        }

    def rule(self, node: int, usual: str) -> str:
        of = self.of
        return f"{of.shown(node)} ⇒ {usual} → {of.contents(node)} /{of.shown(of.forest.mother[node])}"


QUESTIONS: dict[str, Callable[[NodeFeatures], Question]] = {Tags.name: Tags, Labels.name: Labels}
