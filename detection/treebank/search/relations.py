"""tgrep's relations, each from the set of nodes that match B to the set of A with `A relation B`."""

from functools import cached_property

import numpy as np

from detection.arrays import Ints, Mask
from detection.treebank.forest import NONE, Forest


class Relations:
    """Works on a forest in which each word is a node of its own."""

    def __init__(self, forest: Forest) -> None:
        self.forest = forest

    def holds(self, relation: str, b: Mask) -> Mask:
        forest = self.forest
        if relation[:2] in ("<<", ">>"):
            return self._dominance(relation[0] == "<", relation[2:], b)
        if relation[0] == "<":
            return self._mark(forest.mother[b & self._placed(relation[1:])])
        if relation[0] == ">":
            return _at(b, forest.mother) & self._placed(relation[1:])
        if relation in ("$.", "$,"):
            return _at(b, forest.right if relation == "$." else forest.left)
        if relation == "$":
            below = b & (forest.mother != NONE)
            return _at(np.bincount(forest.mother[below], minlength=len(b)), forest.mother) - below > 0
        if relation[0] == "$":
            return self._beyond(
                relation == "$..", forest.mother, b & (forest.mother != NONE), forest.position, forest.position + 1
            )
        start, end = self._span
        if relation in (".", ","):
            mine, theirs = (end, start) if relation == "." else (start, end)
            return self._mark(theirs[b])[mine]
        return self._beyond(relation == "..", forest.sentence, b, start, end)

    def _mark(self, nodes: Ints) -> Mask:
        marked = np.zeros(len(self.forest) + 1, bool)  # NONE lands on the extra entry
        marked[nodes] = True
        return marked[:-1]

    def _placed(self, place: str) -> Mask:
        """The nodes that stand at this place among their sisters: any, first, last, only, or a number."""
        forest = self.forest
        if place == "":
            return np.ones(len(forest), bool)
        if place == ":":
            return (forest.position == 0) & (forest.right == NONE)
        number = int({",": 1, "'": -1, "-": -1}.get(place, place))
        return forest.position == number - 1 if number > 0 else self._from_end == -number

    @cached_property
    def _from_end(self) -> Ints:
        mother = self.forest.mother
        return _at(np.bincount(mother[mother != NONE], minlength=len(mother)), mother) - self.forest.position

    def _dominance(self, above: bool, place: str, b: Mask) -> Mask:
        forest, placed, found = self.forest, self._placed(place), np.zeros(len(b), bool)
        for level in reversed(forest.levels) if above else forest.levels:
            nodes = level[placed[level]]
            mothers = forest.mother[nodes]
            if above:
                found[mothers[b[nodes] | found[nodes]]] = True
            else:
                found[nodes] = b[mothers] | found[mothers]
        return found

    @cached_property
    def _span(self) -> tuple[Ints, Ints]:
        """The gaps between leaves where each node starts and ends, numbered apart in each sentence."""
        forest = self.forest
        before = np.concatenate([[0], np.cumsum(~forest.is_phrase)])
        trees = np.cumsum(forest.depth == 0) - 1
        return before[:-1] + trees, before[forest.after] + trees

    def _beyond(self, later: bool, family: Ints, b: Mask, start: Ints, end: Ints) -> Mask:
        """The nodes with a B of their own family wholly after them, or wholly before."""
        theirs, mine = (start, end) if later else (-end, -start)
        farthest = np.full(max(len(b), len(self.forest.sizes)) + 1, np.iinfo(np.int32).min, theirs.dtype)
        np.maximum.at(farthest, family[b], theirs[b])
        return farthest[family] >= mine


def _at(values: Ints, nodes: Ints) -> Ints:
    """Look up each node's value, which is nothing for NONE."""
    return np.append(values, np.zeros(1, values.dtype))[nodes]
