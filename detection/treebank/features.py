"""What stands in and around each node, as one number a node. Contexts are made of these."""

import zlib
from functools import cached_property

import numpy as np

from detection.arrays import Ints, Mask, intern, mix
from detection.treebank.forest import NONE, Forest
from detection.treebank.labels import Label, without_index
from detection.treebank.tagset import Tagset


def at(values: Ints, nodes: Ints) -> Ints:
    """Look up each node's value, which is NONE where there is no node."""
    return np.where(nodes == NONE, np.array(NONE).astype(values.dtype), values[nodes])


def codes(names: list[str]) -> Ints:
    """Number names in a way that does not depend on the corpus."""
    return np.array([zlib.crc32(name.encode()) for name in names], np.uint32)


class NodeFeatures:
    def __init__(self, forest: Forest, tagset: Tagset) -> None:
        self.forest, self.tagset = forest, tagset
        self.labels, of_label = intern(["", *map(without_index, forest.labels)])
        self.label = np.where(forest.depth == 0, 0, of_label[1:][forest.label]).astype(np.int32)
        self.category = forest.category
        self.words, of_word = intern(without_index(word) if word[:1] == "*" else word for word in forest.folded[0])
        self.word = of_word[forest.folded[1]]
        self.real = ~forest.is_metadata & (forest.depth > 0)
        self._leaves = np.flatnonzero(~forest.is_phrase).astype(np.int32)
        self._leaves_before = np.concatenate([[0], np.cumsum(~forest.is_phrase)]).astype(np.int32)

    def leaf(self, nodes: Ints, step: int) -> Ints:
        """Return the leaf that lies `step` before (below 0) or after (above 0) each node, in its sentence."""
        before = self._leaves_before
        place = before[nodes] + step if step < 0 else before[self.forest.after[nodes]] + step - 1
        leaves = self._leaves[np.clip(place, 0, len(self._leaves) - 1)]
        inside = (
            (place >= 0) & (place < len(self._leaves)) & (self.forest.sentence[leaves] == self.forest.sentence[nodes])
        )
        return np.where(inside, leaves, NONE)

    def first_leaf(self, nodes: Ints) -> Ints:
        return self._leaves[self._leaves_before[nodes]]

    def shown(self, node: int) -> str:
        return self.labels[self.label[node]] or "ROOT"

    def daughters_of(self, node: int) -> list[int]:
        daughters, daughter = [], node + 1 if self.forest.is_phrase[node] else NONE
        while daughter != NONE:
            daughters.append(daughter)
            daughter = self.forest.right[daughter]
        return daughters

    def contents(self, node: int) -> str:
        return " ".join(map(self.shown, self.daughters_of(node))) or self.words[self.word[node]]

    @cached_property
    def label_code(self) -> Ints:
        return codes(self.labels)[self.label]

    @cached_property
    def word_codes(self) -> Ints:
        """One for each of `words`, and one more for NONE."""
        return codes([*self.words, ""])

    @cached_property
    def ending_codes(self) -> Ints:
        return codes([word[-2:] for word in self.words])

    @cached_property
    def length(self) -> Ints:
        return self._leaves_before[self.forest.after] - self._leaves_before[:-1]

    @cached_property
    def last_daughter(self) -> Ints:
        last = np.full(len(self.forest) + 1, NONE, np.int32)
        youngest = np.flatnonzero(self.forest.right == NONE)
        last[self.forest.mother[youngest]] = youngest
        return last[:-1]

    @cached_property
    def is_head(self) -> Mask:
        marked = np.array([self.tagset.head_mark in Label.parse(label).functions for label in self.labels])
        return marked[self.label]

    @cached_property
    def head_leaf(self) -> Ints:
        """The leaf that best stands for a node: down its marked heads, or else its first daughters that are words."""
        forest = self.forest
        lettered = np.array([label[:1].isalpha() for label in self.labels])
        merit = (4 * self.is_head + 2 * lettered[self.label] + forest.is_word) * self.real
        best = np.zeros(len(forest) + 1, np.int64)
        np.maximum.at(best, forest.mother, merit << 32 | (2**32 - 1 - np.arange(len(forest))))
        key = np.where(forest.is_phrase, 2**32 - 1 - (best[:-1] & 2**32 - 1), np.arange(len(forest)))
        for _doubling in range(8):
            key = key[key]
        return key.astype(np.int32)

    @cached_property
    def head_word(self) -> Ints:
        return self.word[self.head_leaf]

    def _over_daughters(self, hashes: Ints) -> Ints:
        sums = np.zeros(len(self.forest) + 1, np.uint64)
        np.add.at(sums, self.forest.mother, hashes)
        return sums[:-1]

    @cached_property
    def _placed(self) -> Ints:
        return mix(self.forest.position, self.label_code)

    @cached_property
    def daughters(self) -> Ints:
        """The daughters' labels, in order."""
        return self._over_daughters(self._placed)

    @cached_property
    def daughter_categories(self) -> Ints:
        return self._over_daughters(mix(self.forest.position, self.category))

    @cached_property
    def sisters(self) -> Ints:
        """The mother's daughters in order, with a hole for this one."""
        return self.daughters[self.forest.mother] - self._placed

    @cached_property
    def sister_phrases(self) -> Ints:
        """The other phrases under the same mother, in any order."""
        own = mix(np.arange(len(self.labels)))[self.label] * ~self.forest.is_word
        return self._over_daughters(own)[self.forest.mother] - own

    @cached_property
    def text(self) -> Ints:
        """All of a node's leaves, in order."""
        pairs = np.cumsum(mix(self.word[self._leaves], np.roll(self.word[self._leaves], 1)))
        first, end = self._leaves_before[:-1], self._leaves_before[self.forest.after]
        return pairs[end - 1] - pairs[first] + mix(self.word[self._leaves[first]])

    @cached_property
    def spelling(self) -> tuple[Ints, Ints, Ints]:
        """A word's last two letters, its last four, and whether it has capitals, digits or several syllables."""
        short, long = (intern(word[-size:] for word in self.words)[1][self.word] for size in (2, 4))
        looks = (
            (word[:1].isupper(), word.isupper(), word[:1].isalpha(), " " in word or "_" in word)
            for word in self.forest.words
        )
        return short, long, intern(looks)[1][self.forest.word]
