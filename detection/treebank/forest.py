"""A whole corpus as arrays with one entry a node, in reading order. Each tree starts with its wrapper."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from detection.arrays import Ints, Mask, intern
from detection.messages import Message
from detection.treebank.labels import category, fold, is_empty
from detection.treebank.words import CODE, ID

Path = tuple[int, ...]
NONE = -1  # in place of a node that does not exist


class Problem(NamedTuple):
    """Why a sentence cannot be read, and where in its text."""

    message: Message
    offset: int


class NodeKey(NamedTuple):
    """Names a node within its sentence in a way that outlives edits elsewhere in the tree."""

    start: int  # in words, empty elements not counted
    end: int
    label: str
    place: int  # among the nodes with this span and label, from the top


@dataclass(frozen=True, eq=False)
class Forest:
    labels: list[str]
    label: Ints  # node -> place in `labels`
    raw_words: list[str]  # with repeats, which `words` does not have
    raw_word: Ints
    depth: Ints  # 0 for a wrapper
    sizes: Ints  # sentence -> its number of nodes; 0 if it is unreadable
    problems: dict[int, Problem]

    def __len__(self) -> int:
        return len(self.label)

    @cached_property
    def first(self) -> Ints:
        """Sentence -> its wrapper. One more entry marks the end."""
        return np.concatenate([[0], np.cumsum(self.sizes)])

    @cached_property
    def sentence(self) -> Ints:
        return np.repeat(np.arange(len(self.sizes), dtype=np.int32), self.sizes)

    @cached_property
    def by_level(self) -> Ints:
        """The nodes level by level, which puts sisters side by side."""
        return np.argsort(self.depth, kind="stable").astype(np.int32)

    @cached_property
    def levels(self) -> list[Ints]:
        """The nodes at depth 1, 2 and so on."""
        return np.split(self.by_level, np.cumsum(np.bincount(self.depth, minlength=1))[:-1])[1:]

    @cached_property
    def is_phrase(self) -> Mask:
        """Nodes with daughters, wrappers included. The others hold a word or an empty element."""
        phrase = np.zeros(len(self), bool)
        phrase[:-1] = self.depth[1:] > self.depth[:-1]
        return phrase

    @cached_property
    def _eldest(self) -> Ints:
        """For each entry of `by_level`, the entry of its first sister."""
        eldest = np.arange(len(self), dtype=np.int32)
        eldest *= self.is_phrase[self.by_level - 1]
        return np.maximum.accumulate(eldest)

    @cached_property
    def mother(self) -> Ints:
        mother = np.empty(len(self), np.int32)
        mother[self.by_level] = self.by_level[self._eldest] - 1
        mother[self.depth == 0] = NONE
        return mother

    @cached_property
    def position(self) -> Ints:
        """Each node's place among its sisters."""
        position = np.empty(len(self), np.int32)
        position[self.by_level] = np.arange(len(self), dtype=np.int32) - self._eldest
        position[self.depth == 0] = 0
        return position

    @cached_property
    def left(self) -> Ints:
        """Each node's sister to the left."""
        left = np.empty(len(self), np.int32)
        left[self.by_level] = np.roll(self.by_level, 1)
        left[self.position == 0] = NONE
        return left

    @cached_property
    def right(self) -> Ints:
        right = np.full(len(self), NONE, np.int32)
        younger = np.flatnonzero(self.position)
        right[self.left[younger]] = younger
        return right

    @cached_property
    def after(self) -> Ints:
        """The first node after each node's subtree."""
        after = np.where(self.depth == 0, self.first[self.sentence + 1], self.right).astype(np.int32)
        for level in self.levels:
            youngest = level[after[level] == NONE]
            after[youngest] = after[self.mother[youngest]]
        return after

    @cached_property
    def _categories(self) -> tuple[list[str], Ints]:
        names, of_label = intern(["ROOT", *map(category, self.labels)])
        of_node = of_label[1:][self.label]
        of_node[self.depth == 0] = 0
        return names, of_node

    @property
    def categories(self) -> list[str]:
        return self._categories[0]

    @property
    def category(self) -> Ints:
        """Node -> place in `categories`. Every wrapper is `ROOT`."""
        return self._categories[1]

    @cached_property
    def _words(self) -> tuple[list[str], Ints]:
        names, of_raw = intern(["", *self.raw_words])
        return names, of_raw[1:][self.raw_word]

    @property
    def words(self) -> list[str]:
        return self._words[0]

    @property
    def word(self) -> Ints:
        """Node -> place in `words`; 0 for a phrase."""
        return self._words[1]

    @cached_property
    def folded(self) -> tuple[list[str], Ints]:
        """The words in one spelling, and each node's place among them."""
        names, of_word = intern(map(fold, self.words))
        return names, of_word[self.word]

    @cached_property
    def is_metadata(self) -> Mask:
        """CorpusSearch's `CODE` nodes, and an `ID` straight under the wrapper."""
        metadata = np.zeros(len(self), bool)
        if ID in self.labels:
            metadata |= (self.label == self.labels.index(ID)) & (self.depth == 1)
        if CODE in self.labels:
            code = self.label == self.labels.index(CODE)
            metadata |= code
            for node in np.flatnonzero(code & self.is_phrase):
                metadata[node : self.after[node]] = True
        return metadata

    @cached_property
    def is_word(self) -> Mask:
        """Nodes that hold a real word: no empty element, and no metadata."""
        word = ~self.is_phrase & ~self.is_metadata
        doubtful = np.array([text[:1] in ("*", "0") for text in self.raw_words], bool)[self.raw_word]
        doubtful |= np.array([label == "-NONE-" for label in self.labels], bool)[self.label]
        nodes = np.flatnonzero(word & doubtful)
        pairs = zip(self.label[nodes].tolist(), self.raw_word[nodes].tolist(), strict=True)
        word[nodes] = [not is_empty(self.labels[tag], self.raw_words[text]) for tag, text in pairs]
        return word

    @cached_property
    def span(self) -> tuple[Ints, Ints]:
        """Each node's first word and the word after its last, counted within its sentence."""
        before = np.concatenate([[0], np.cumsum(self.is_word)]).astype(np.int32)
        base = before[self.first[self.sentence]]
        return before[:-1] - base, before[self.after] - base

    def nodes(self, sentence: int) -> range:
        return range(self.first[sentence], self.first[sentence + 1])

    def leaves(self, sentence: int) -> list[str]:
        """Return a sentence's words as written, empty elements included."""
        nodes = slice(self.first[sentence], self.first[sentence + 1])
        return [self.words[word] for word in self.word[nodes][~self.is_metadata[nodes]].tolist() if word]

    def paths(self, nodes: Ints) -> list[Path]:
        """Return the child positions that lead from its wrapper to each node."""
        depth = self.depth[nodes]
        steps = np.zeros((len(nodes), int(depth.max(initial=0))), np.int32)
        rows = np.arange(len(nodes))
        while len(rows := rows[self.depth[nodes] > 0]):
            nodes = nodes[self.depth[nodes] > 0]
            steps[rows, self.depth[nodes] - 1] = self.position[nodes]
            nodes = self.mother[nodes]
        return [tuple(row[:length]) for row, length in zip(steps.tolist(), depth.tolist(), strict=True)]

    def path(self, node: int) -> Path:
        return self.paths(np.array([node]))[0]

    def key_paths(self, sentence: int) -> dict[NodeKey, Path]:
        nodes = np.array(self.nodes(sentence), int)
        return dict(zip(self.keys(nodes), self.paths(nodes), strict=True))

    @cached_property
    def all_keys(self) -> list[NodeKey]:
        """Node -> its key. This is for small forests, whose sentences are compared one by one."""
        return self.keys(np.arange(len(self)))

    def keys(self, nodes: Ints) -> list[NodeKey]:
        start, end = self.span
        place = np.zeros(len(nodes), np.int32)
        rows, other = np.arange(len(nodes)), nodes - 1
        while len(rows):  # nodes that start at the same word stand together
            node = nodes[rows]
            near = (other >= self.first[self.sentence[node]]) & (start[other] == start[node])
            rows, other, node = rows[near], other[near], node[near]
            place[rows] += (end[other] == end[node]) & (self.label[other] == self.label[node])
            other = other - 1
        labels = [self.labels[label] for label in self.label[nodes].tolist()]
        return list(map(NodeKey, start[nodes].tolist(), end[nodes].tolist(), labels, place.tolist(), strict=True))
