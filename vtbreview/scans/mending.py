"""What mends a flag, which depends on its kind."""

from functools import cached_property
from typing import NamedTuple

from detection.findings import Kind
from detection.treebank.alignment import Alignment, Fate, Reach
from detection.treebank.difference import Difference, Node
from detection.treebank.forest import NodeKey
from vtbreview.scans.models import Finding


class Thresholds(NamedTuple):
    """How near to a flagged node a change must come."""

    mends: Reach  # to mend it
    mends_on_purpose: Reach  # to mend it, if the correction was saved for this very flag
    concerns: Reach  # to be the business of whoever decides the flag


# A word flag knows two degrees of nearness.
OWN_WORDS, OTHER_WORDS = Reach.NODE, Reach.MOTHER

UNLIKELY_LABEL = Thresholds(Reach.NODE, Reach.BRACKETS, Reach.BRACKETS)
THRESHOLDS = {
    Kind.MISTYPED_LABEL: Thresholds(Reach.NODE, Reach.NODE, Reach.BRACKETS),
    Kind.WORD: Thresholds(OWN_WORDS, OTHER_WORDS, OWN_WORDS),  # a missing word is flagged at its neighbour
    Kind.TAG: UNLIKELY_LABEL,
    Kind.HEAD_MARK: UNLIKELY_LABEL,
    Kind.CATEGORY: UNLIKELY_LABEL,
    Kind.FUNCTION_TAG: UNLIKELY_LABEL,
    Kind.STRUCTURE: Thresholds(Reach.BRACKETS, Reach.MOTHER, Reach.DAUGHTER),
}


def thresholds(finding: Finding) -> Thresholds:
    """A project's check can be about anything, so it has the widest ones."""
    return THRESHOLDS[Kind(finding.kind or Kind.STRUCTURE)]


class Comparison:
    """Two versions of a sentence, in which a change of words is told from a change of brackets."""

    def __init__(self, difference: Difference) -> None:
        self.alignment = Alignment(difference)
        self._words_changed = difference.words_changed
        self._old = {node.key: node for node in difference.old_nodes}
        self._new = difference.new_nodes

    def fate(self, key: NodeKey, kind: str | None) -> Fate:
        """Follow a node, and say how near the change came to what a flag of this kind is about."""
        reach, later = self.alignment.fate(key)
        if not later:
            return Fate(reach, None)
        old, new = self._old[key], self._new[later]
        if kind == Kind.WORD:
            reach = self._reach_of_words(old, new)
        elif old.word and not new.word:  # its label has passed to a new phrase, so the word has another
            reach = Reach.NODE
        elif _chain_length(self._old, key) != _chain_length(self._new, later):
            reach = max(reach, Reach.BRACKETS)
        elif reach == Reach.BRACKETS and self._words_changed and self._keeps_its_brackets(old, new):
            reach = _reach_within_brackets(old, new, kind)
        return Fate(reach, later)

    def _reach_of_words(self, old: Node, new: Node) -> Reach:
        before = [leaf.word for leaf in _leaves(self._old, old.key)]
        after = [leaf.word for leaf in _leaves(self._new, new.key)]
        if before != after:
            return OWN_WORDS
        return OTHER_WORDS if self._words_changed else Reach.NOWHERE

    @cached_property
    def _later(self) -> dict[NodeKey, NodeKey]:
        """The nodes that both versions have."""
        return {key: later for key in self._old if (later := self.alignment.fate(key).key)}

    def _keeps_its_brackets(self, old: Node, new: Node) -> bool:
        """Tell whether a node has its mother, daughters and leaves still, but for the words that came or went."""
        if old.mother and self._later.get(old.mother) != new.mother:
            return False
        staying = set(self._later.values())
        for below in (_daughters, _leaves):
            before = [node.key for node in below(self._old, old.key) if node.key in self._later or not node.word]
            after = [node.key for node in below(self._new, new.key) if node.key in staying or not node.word]
            if [self._later.get(key) for key in before] != after:
                return False
        return True


def _reach_within_brackets(old: Node, new: Node, kind: str | None) -> Reach:
    """Say how near a change of words came. A node's own word bears on its label, but is no part of its structure."""
    if old.word != new.word:
        return Reach.DAUGHTER if kind == Kind.STRUCTURE else Reach.BRACKETS
    return Reach.NOWHERE if old.rule == new.rule else Reach.DAUGHTER


def _daughters(nodes: dict[NodeKey, Node], key: NodeKey) -> list[Node]:
    return [node for node in nodes.values() if node.mother == key]


def _leaves(nodes: dict[NodeKey, Node], key: NodeKey) -> list[Node]:
    """Return the nodes at or below one that hold a word. `nodes` has mothers before their daughters."""
    subtree = {key: nodes[key]}
    for node in nodes.values():
        if node.mother in subtree:
            subtree[node.key] = node
    return [node for node in subtree.values() if node.word]


def _chain_length(nodes: dict[NodeKey, Node], key: NodeKey) -> int:
    """Count the nodes with this label and span. In `(NP (NP (NP …)))`, nothing else shows that one was unwrapped."""
    return sum(other._replace(place=key.place) == key for other in nodes)
