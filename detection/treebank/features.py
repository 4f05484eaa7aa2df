"""What stands in and around each node, as one number a node. Contexts are made of these."""

import zlib
from functools import cached_property
from typing import NamedTuple

import numpy as np

from detection.arrays import Ints, Mask, group, intern, mix
from detection.treebank.forest import NONE, Forest
from detection.treebank.head_marks import corpus_mark
from detection.treebank.labels import Label, category, without_index
from detection.treebank.tagset import Tagset

OTHER_PHRASE, BARE_PHRASE, MARKED = 1, 2, 2**30  # head priorities; those of words lie between the last two


def at(values: Ints, nodes: Ints) -> Ints:
    """Look up each node's value, which is NONE where there is no node."""
    return np.where(nodes == NONE, np.array(NONE).astype(values.dtype), values[nodes])


def codes(names: list[str]) -> Ints:
    """Number names in a way that does not depend on the corpus."""
    return np.array([zlib.crc32(name.encode()) for name in names], np.uint32)


class HeadPriority(NamedTuple):
    """Label -> how strong a claim it has to head its mother."""

    of_phrase: Ints
    of_word: Ints


class NodeFeatures:
    """Arrays with one entry a node. Labels and empty elements lose their indices, and words have one spelling."""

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
        """Return a node's label as reasons and flags write it."""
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
    def head_mark(self) -> str:
        return corpus_mark(self.forest, self.tagset)

    @cached_property
    def has_head_mark(self) -> Mask:
        """One for each of `labels`."""
        return np.array([self.head_mark in Label.parse(label).functions for label in self.labels])

    @cached_property
    def is_head(self) -> Mask:
        """The nodes that have a head mark."""
        return self.has_head_mark[self.label]

    @cached_property
    def label_category(self) -> Ints:
        """Label -> a number for its category."""
        return intern(map(category, self.labels))[1]

    @cached_property
    def head_priority(self) -> HeadPriority:
        """Head rules for any treebank: a marked daughter, else the word of the most open class, else a bare phrase."""
        words = np.flatnonzero(self.forest.is_word)
        tags = self.label_category[self.label[words]]
        entries = group(mix(tags, self.word[words]))[1]
        lettered = np.array([any(map(str.isalnum, word)) for word in self.words])
        vocabulary = np.bincount(tags[entries], lettered[self.word[words[entries]]], len(self.labels))
        vocabulary = vocabulary[self.label_category]
        bare = np.array([not Label.parse(label).functions for label in self.labels])
        of_phrase = np.where(bare, BARE_PHRASE, OTHER_PHRASE)
        of_word = np.where(vocabulary > 0, BARE_PHRASE + vocabulary, 0)
        return HeadPriority(
            *(np.where(self.has_head_mark, MARKED, each).astype(np.int32) for each in (of_phrase, of_word))
        )

    @cached_property
    def priority(self) -> Ints:
        """Each node's claim to head its mother. Punctuation, empty elements and metadata have none: 0."""
        of_words = self.head_priority.of_word[self.label] * self.forest.is_word
        return np.where(self.forest.is_phrase & self.real, self.head_priority.of_phrase[self.label], of_words)

    @cached_property
    def head_leaf(self) -> Ints:
        """The leaf at the end of each node's chain of heads. Of equal daughters, the first is the head."""
        forest = self.forest
        highest = np.zeros(len(forest) + 1, np.int32)
        np.maximum.at(highest, forest.mother, self.priority)
        heads = np.flatnonzero(self.priority == highest[forest.mother])
        head = np.append(np.where(forest.is_phrase, len(forest), np.arange(len(forest))), 0)
        np.minimum.at(head, forest.mother[heads], heads)
        head = head[:-1]
        for level in [*reversed(forest.levels), np.flatnonzero(forest.depth == 0)]:
            head[level] = head[head[level]]
        return head.astype(np.int32)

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
