"""How likely the corpus makes a phrase's daughters: a Markov grammar, which generates them from left to right."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from detection.arrays import Mask
from detection.recovery.smoothing import WittenBell
from detection.treebank.forest import NONE, Forest
from detection.treebank.labels import category, without_index

ROOT = "ROOT"  # the label of every wrapper
EDGE = ""  # stands before the first daughter and after the last


class History(NamedTuple):
    """What is known of a phrase when its next daughter is chosen. Labels have no index."""

    label: str = ROOT
    mother: str = EDGE  # a category
    first: str = EDGE  # of its daughters so far
    before_last: str = EDGE
    last: str = EDGE

    def after(self, daughter: str) -> History:
        return History(self.label, self.mother, self.first or daughter, self.last, daughter)

    def inside(self, daughter: str) -> History:
        return History(daughter, category(self.label))


class Grammar:
    def __init__(self, forest: Forest) -> None:
        by_sisters: Counter[tuple[str, ...]] = Counter()
        by_mother: Counter[tuple[str, ...]] = Counter()
        for (*history, daughter), times in _events(forest).items():
            sisters, mother = _contexts(History(*history))
            by_sisters[(*sisters, daughter)] += times
            by_mother[(*mother, daughter)] += times
        self._by_sisters, self._by_mother = WittenBell(by_sisters), WittenBell(by_mother)

        self.phrase_labels = set(map(without_index, _count_labels(forest, forest.is_phrase & (forest.depth > 0))))
        self.tags = set(map(without_index, _count_labels(forest, ~forest.is_phrase)))
        self.wrapper_label = _commonest(_count_labels(forest, forest.depth == 0), "")
        self.top_label = _commonest(_count_labels(forest, forest.is_phrase & (forest.depth == 1)), "S")

    def log_probability(self, history: History, daughter: str) -> float:
        """Return the log probability of the next daughter or, for `EDGE`, that the phrase ends here."""
        sisters, mother = _contexts(history)
        both = self._by_sisters.probability(daughter, sisters) * self._by_mother.probability(daughter, mother)
        return math.log(both) / 2

    def is_phrase_label(self, label: str) -> bool:
        return without_index(label) in self.phrase_labels

    def is_tag(self, label: str) -> bool:
        return without_index(label) in self.tags


def _contexts(history: History) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """One model looks along the phrase, and the other up the tree."""
    shared = (category(history.label), history.last)
    return (*shared, history.first, history.before_last), (*shared, history.mother, history.label)


def _events(forest: Forest) -> Counter[tuple[str, ...]]:
    """Count each history, field by field, with the daughter or the `EDGE` that followed it."""
    # One more entry at the end answers for the node `NONE`.
    labels = np.array([*map(without_index, forest.labels), EDGE], object)[np.append(forest.label, NONE)]
    labels[np.flatnonzero(forest.depth == 0)] = ROOT
    categories = np.array([*forest.categories, EDGE], object)[np.append(forest.category, NONE)]

    daughters = np.flatnonzero(forest.depth > 0)
    youngest = daughters[forest.right[daughters] == NONE]
    phrase = forest.mother[np.concatenate([daughters, youngest])]
    last = np.concatenate([forest.left[daughters], youngest])
    following = np.concatenate([daughters, np.full(len(youngest), NONE)])
    first = np.where(last == NONE, NONE, phrase + 1)
    before_last = np.where(last == NONE, NONE, forest.left[last])
    history = [labels[phrase], categories[forest.mother[phrase]], labels[first], labels[before_last], labels[last]]
    return Counter(zip(*history, labels[following], strict=True))


def _count_labels(forest: Forest, nodes: Mask) -> dict[str, int]:
    counts = np.bincount(forest.label[nodes]).tolist()
    return {forest.labels[label]: times for label, times in enumerate(counts) if times}


def _commonest(counts: dict[str, int], default: str) -> str:
    return max(counts, key=counts.__getitem__, default=default)
