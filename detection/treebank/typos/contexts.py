"""How well a label suits a place in a tree, by naive Bayes over the corpus's own counts."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from detection.arrays import Ints, mix
from detection.treebank.features import at
from detection.treebank.forest import NONE
from detection.treebank.labels import category
from detection.treebank.typos.usage import Level, Usage

UNUSED = 0.5  # stands in for the count of a legal label that the corpus never uses
OVERLAP = 0.5  # the power that tempers features which tell much the same


class Counts(NamedTuple):
    """How often each value of a feature occurs at some nodes."""

    times: dict[int, int]
    total: int

    def of(self, value: int) -> int:
        return self.times.get(value, 0)

    def smoothed(self, value: int, backoff: float) -> float:
        """Return the value's probability, by Witten-Bell."""
        types = max(len(self.times), 1)
        return (self.of(value) + types * backoff) / (self.total + types)


Feature = Callable[[Ints], Ints]  # nodes -> one value for each


def _value_at(feature: Feature, node: int) -> int:
    return int(feature(np.array([node]))[0])


class Contexts:
    def __init__(self, usage: Usage) -> None:
        self.usage, self.features, self.forest = usage, usage.features, usage.features.forest
        self._counted: dict[tuple[Feature, Level, str, bool], Counts] = {}
        self._value = lru_cache(maxsize=64)(_value_at)  # one node is tried with many labels
        self._value_fit = lru_cache(maxsize=2**16)(self._fit_of_value)  # and one label in many like places

    def outer_fit(self, label: str, level: Level, node: int) -> float:
        """Return how much likelier the node's mother and sisters are around this label than around any."""
        features = (self._mother, self._left, self._right, self._has_head_sister)
        return float(math.prod(self._fit(each, label, level, node) for each in features) ** OVERLAP)

    def inner_fit(self, label: str, level: Level, node: int) -> float:
        """The same for the node's daughters, or its word."""
        if level is not Level.PHRASE:
            return self._fit(self._word, label, level, node)
        features = (self._first_daughter, self._last_daughter, self._head_tag, self._word)
        return float(math.prod(self._fit(each, label, level, node) for each in features) ** OVERLAP)

    def word_fit(self, label: str, word: int) -> float:
        """The same for a word, given by its number, that is not yet in the tree."""
        return self._value_fit(self._word, label, Level.WORD, word)

    def times_alike(self, label: str, level: Level, node: int) -> int:
        """Count the label over the node's word or, for a phrase, with a like mother, head and last daughter."""
        feature = self._setting if level is Level.PHRASE else self._word
        return self._counts(feature, level, label).of(self._value(feature, node))

    def times_alone_under(self, label: str, level: Level, mother: str) -> int:
        """Count the label as the only daughter of a mother."""
        counts = self._counts(self._mother_of_one, level, label)
        return counts.of(self._numbers[mother]) if mother in self._numbers else 0

    def _fit(self, feature: Feature, label: str, level: Level, node: int) -> float:
        return self._value_fit(feature, label, level, self._value(feature, node))

    def _fit_of_value(self, feature: Feature, label: str, level: Level, value: int) -> float:
        """A rare label borrows from the others of its category, and a rare category from all."""
        everywhere = self._counts(feature, level, "", kindred=True)
        anywhere = max(everywhere.of(value), 1) / max(everywhere.total, 1)
        kindred = self._counts(feature, level, category(label), kindred=True).smoothed(value, anywhere)
        return self._counts(feature, level, label).smoothed(value, kindred) / anywhere

    def _counts(self, feature: Feature, level: Level, name: str, *, kindred: bool = False) -> Counts:
        """Count at the nodes with a label or, if `kindred`, with a category, which is any if it has no name."""
        key = (feature, level, name, kindred)
        if key not in self._counted:
            by_label = self.usage.nodes[level]
            labels = [name]
            if kindred:
                labels = self.usage.of_category[level].get(name, []) if name else list(by_label)
            nodes = np.concatenate([np.zeros(0, np.int32), *(by_label[each] for each in labels if each in by_label)])
            values, times = np.unique(feature(nodes), return_counts=True)
            self._counted[key] = Counts(dict(zip(values.tolist(), times.tolist(), strict=True)), len(nodes))
        return self._counted[key]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {label: number for number, label in enumerate(self.features.labels)}

    @cached_property
    def _heads_below(self) -> Ints:
        return np.bincount(self.forest.mother[self.features.is_head], minlength=len(self.forest))

    def _mother(self, nodes: Ints) -> Ints:
        return self.features.label[self.forest.mother[nodes]]

    def _mother_of_one(self, nodes: Ints) -> Ints:
        return np.where((self._left(nodes) == NONE) & (self._right(nodes) == NONE), self._mother(nodes), NONE)

    def _left(self, nodes: Ints) -> Ints:
        return at(self.features.label, self.forest.left[nodes])

    def _right(self, nodes: Ints) -> Ints:
        return at(self.features.label, self.forest.right[nodes])

    def _has_head_sister(self, nodes: Ints) -> Ints:
        return np.minimum(self._heads_below[self.forest.mother[nodes]] - self.features.is_head[nodes], 1)

    def _first_daughter(self, nodes: Ints) -> Ints:
        return self.features.label[nodes + 1]

    def _last_daughter(self, nodes: Ints) -> Ints:
        return self.features.label[self.features.last_daughter[nodes]]

    def _head_tag(self, nodes: Ints) -> Ints:
        return self.features.label[self.features.head_leaf[nodes]]

    def _word(self, nodes: Ints) -> Ints:
        return self.features.head_word[nodes]

    def _setting(self, nodes: Ints) -> Ints:
        mother, last = self.forest.mother[nodes], self.features.last_daughter[nodes]
        return mix(self.forest.category[mother], self._head_tag(nodes), self.forest.category[last])
