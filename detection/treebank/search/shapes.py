"""Find nodes by their labels, words and daughters. Rules and the names of flags are searched with these."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import numpy as np

from detection.arrays import Ints, Mask
from detection.treebank.forest import NONE, Forest
from detection.treebank.labels import Label, fold, without_index

Labels = Mask  # some of a forest's labels: an entry for each, one for the wrappers, and a false one for NONE
Run = Iterable[Labels | None]  # sisters in order, where None stands for any number of any


class Shapes:
    """Labels are compared in composed letters, and their case matters."""

    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self._labels = [Label.parse(unicodedata.normalize("NFC", label)) for label in (*forest.labels, "ROOT")]

    @cached_property
    def _label(self) -> Ints:
        """Node -> its entry in `Labels`. The last one is that of NONE."""
        wrapper = len(self.forest.labels)
        return np.append(np.where(self.forest.depth == 0, wrapper, self.forest.label), wrapper + 1).astype(np.int32)

    def labels(self, test: Callable[[Label], bool]) -> Labels:
        return np.array([*map(test, self._labels), False])

    @cached_property
    def _without_index(self) -> list[str]:
        return [unicodedata.normalize("NFC", without_index(label)) for label in (*self.forest.labels, "ROOT")]

    def exactly(self, label: str) -> Labels:
        """This label, with any index or none."""
        return np.array([*(each == without_index(label) for each in self._without_index), False])

    def at_least(self, label: str) -> Labels:
        """This category, with these function tags and this index, and perhaps with more."""
        wanted = Label.parse(label)
        return self.labels(
            lambda each: (
                each.category == wanted.category
                and set(wanted.functions) <= set(each.functions)
                and wanted.coindex in ("", each.coindex)
            )
        )

    def has(self, nodes: Ints, labels: Labels) -> Mask:
        return labels[self._label[nodes]]

    def nodes(self, labels: Labels) -> Ints:
        return np.flatnonzero(labels[self._label])

    def under(self, nodes: Ints, mothers: Labels) -> Ints:
        return nodes[self.has(self.forest.mother[nodes], mothers)]

    def words(self, test: Callable[[str], object]) -> Ints:
        """Return the leaves whose word, as it is written, passes a test."""
        passes = np.array([bool(word and test(word)) for word in self.forest.words])
        return np.flatnonzero(passes[self.forest.word] & ~self.forest.is_metadata)

    def holds(self, nodes: Ints, word: str) -> Mask:
        """Tell which nodes hold a word in any case and spelling, or an empty element with any index."""
        words, of_node = self.forest.folded
        plain = [without_index(each) if each[:1] == "*" else each for each in words]
        return (np.array(plain, object) == fold(word))[of_node[nodes]]

    def daughters(self, phrases: Ints) -> Ints:
        return np.flatnonzero(np.isin(self.forest.mother, phrases))

    def first_daughter(self, nodes: Ints) -> Ints:
        """Metadata does not count. A word has NONE."""
        return self.past_metadata(np.where(self.forest.is_phrase[nodes], nodes + 1, NONE), self.forest.right)

    def last_daughter(self, nodes: Ints) -> Ints:
        return self.past_metadata(self._youngest[nodes], self.forest.left)

    @cached_property
    def _youngest(self) -> Ints:
        youngest = np.full(len(self.forest), NONE, np.int32)
        daughters = np.flatnonzero((self.forest.right == NONE) & (self.forest.depth > 0))
        youngest[self.forest.mother[daughters]] = daughters
        return youngest

    def past_metadata(self, nodes: Ints, step: Ints) -> Ints:
        """Move on from the nodes that hold nothing but metadata, if `step` gives each next node."""
        while (is_blank := self._is_blank[nodes]).any():
            nodes = np.where(is_blank, step[nodes], nodes)
        return nodes

    @cached_property
    def _is_blank(self) -> Mask:
        """One for each node, and a false one for NONE."""
        leaves_before = np.cumsum(np.append(False, ~self.forest.is_phrase & ~self.forest.is_metadata), dtype=np.int32)
        return np.append(leaves_before[self.forest.after] == leaves_before[:-1], False)

    def made_of(self, nodes: Ints, run: Run) -> Ints:
        """Return the nodes whose daughters are this run."""
        first, after = self.runs(nodes[self.forest.is_phrase[nodes]] + 1, run)
        return np.unique(first[after == NONE]) - 1

    def runs(self, first: Ints, run: Run) -> tuple[Ints, Ints]:
        """Find the runs that start at these nodes. Return each one's first node, and the sister after it or NONE."""
        after = first
        for labels in run:
            if not len(first):
                break
            if labels is None:
                first, after = map(np.concatenate, zip(*self._skipping(first, after), strict=True))
            else:
                fits = self.has(after, labels)
                first, after = first[fits], self.forest.right[after[fits]]
        return first, after

    def _skipping(self, first: Ints, after: Ints) -> Iterator[tuple[Ints, Ints]]:
        """Lengthen each run by no sister, by one, and so on. Of those with one start, the shortest is enough."""
        first, shortest = np.unique(first, return_index=True)
        after = after[shortest]
        while len(first):
            yield first, after
            goes_on = after != NONE
            first, after = first[goes_on], self.forest.right[after[goes_on]]
