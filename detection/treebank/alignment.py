"""Follow each node of a tree into a later version of it, and say how near a change came."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from detection.treebank.difference import Difference, Node
from detection.treebank.forest import NodeKey


class Reach(IntEnum):
    """How near to a node a change came. The nearest one counts."""

    NOWHERE = 0
    MOTHER = 1  # its mother has another label, or was unwrapped
    DAUGHTER = 2  # a daughter has another label or word
    BRACKETS = 3  # it has another word, other daughters or another span, or was moved or wrapped
    NODE = 4  # it has another label, or is gone


class Fate(NamedTuple):
    reach: Reach
    key: NodeKey | None  # the node in the later version


class Alignment:
    """Pairs the nodes of two versions: the same ones first, then those that grew or shrank, then the relabelled."""

    def __init__(self, difference: Difference) -> None:
        self._difference = difference
        self._old = {node.key: node for node in difference.old_nodes}
        self._new = difference.new_nodes
        self._later = {key: moved for key in self._old if (moved := difference.moved(key)) in self._new}
        for fits in (_is_resized, _is_relabelled, _is_shifted):
            self._pair_the_rest(fits)

    def _pair_the_rest(self, fits: Callable[[NodeKey, NodeKey], bool]) -> None:
        taken = set(self._later.values())
        free = [node for node in self._new.values() if node.key not in taken]
        for old in [node for node in self._old.values() if node.key not in self._later]:
            moved = self._difference.moved(old.key)
            for new in free:
                if bool(old.word) == bool(new.word) and fits(moved, new.key):
                    self._later[old.key] = new.key
                    free.remove(new)
                    break

    def fate(self, key: NodeKey) -> Fate:
        if key not in self._later:
            return Fate(Reach.NODE, None)
        old, new = self._old[key], self._new[self._later[key]]
        return Fate(self._reach(old, new), new.key)

    def keeps_its_rule(self, key: NodeKey) -> bool:
        """Tell whether a node has its label, span and word, and its mother and daughters their categories."""
        old, new = self._old.get(key), self._new.get(self._difference.moved(key))
        return bool(old and new and (old.word, old.rule) == (new.word, new.rule))

    def _reach(self, old: Node, new: Node) -> Reach:
        if old.key.label != new.key.label:
            return Reach.NODE
        if old.word != new.word:
            return Reach.BRACKETS
        daughters = [node.key for node in self._old.values() if node.mother == old.key]
        daughters_now = [node.key for node in self._new.values() if node.mother == new.key]
        if [self._later.get(daughter) for daughter in daughters] != daughters_now:
            return Reach.BRACKETS
        if self._difference.moved(old.key)[:2] != new.key[:2]:
            return Reach.BRACKETS
        if old.mother in self._later and self._later[old.mother] != new.mother:
            return Reach.BRACKETS
        if any(map(self._differs, daughters)):
            return Reach.DAUGHTER
        if old.mother and self._differs(old.mother):
            return Reach.MOTHER
        return Reach.NOWHERE

    def _differs(self, key: NodeKey) -> bool:
        """Tell whether an old node is gone, or has another label or word."""
        if key not in self._later:
            return True
        new = self._new[self._later[key]]
        return (key.label, self._old[key].word) != (new.key.label, new.word)


def _is_resized(old: NodeKey, new: NodeKey) -> bool:
    return old.label == new.label and (old.start == new.start or old.end == new.end)


def _is_relabelled(old: NodeKey, new: NodeKey) -> bool:
    return (old.start, old.end) == (new.start, new.end)


def _is_shifted(old: NodeKey, new: NodeKey) -> bool:
    return old.label == new.label and old.start < new.end and new.start < old.end
