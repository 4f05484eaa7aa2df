"""Make one edit at several nodes of a tree."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from nltk import Tree

from detection.messages import Message, Refusal, _
from detection.treebank.edits import Edit
from detection.treebank.edits.apply import apply_in_place
from detection.treebank.forest import Path

NO_CHANGE = _("It is like that already.")
CLASH = _("It clashes with the edit at another match in this sentence. Search again after the fix.")
type Check = Callable[[Tree], None]  # raises a Refusal


class Effect(NamedTuple):
    """What an edit does to the nodes that were there before it. Each is named by its `id`."""

    changed: dict[int, tuple[str, str] | None]  # the new label and word, or None for a node that is gone
    new_mother: int | None  # of the edited node, if it has moved to one of them


def apply_together(tree: Tree, edit: Edit, numbers: Sequence[int], check: Check) -> dict[int, Message]:
    """Edit a tree in place at the nodes with these numbers, and return why any of them were left alone.

    A node is edited only where that does what it would do alone, which is what its preview shows.
    """
    original = _Snapshot(tree)
    refusals, alone = {}, {}
    for number in numbers:
        original.restore()
        try:
            alone[number] = _edit(original, edit, original.nodes[number], check)
        except Refusal as refusal:
            refusals[number] = refusal.message
    if len(numbers) == 1 and not refusals:
        return {}

    original.restore()
    for number in sorted(alone, reverse=True):
        before = _Snapshot(tree)
        try:
            clashes = _edit(before, edit, original.nodes[number], check) != alone[number]
        except Refusal:
            clashes = True
        if clashes:
            refusals[number] = Message(CLASH)
            before.restore()
    return refusals


def _edit(before: _Snapshot, edit: Edit, node: Tree, check: Check) -> Effect:
    if id(node) not in before.paths:
        raise Refusal(CLASH)
    apply_in_place(before.tree, edit._replace(path=before.paths[id(node)]))
    after = _Snapshot(before.tree)
    if after.is_like(before):
        raise Refusal(NO_CHANGE)
    check(before.tree)
    changed = {key: after.contents.get(key) for key, old in before.contents.items() if after.contents.get(key) != old}
    mother = after.mothers.get(id(node))
    has_moved = mother in before.contents and mother != before.mothers.get(id(node))
    return Effect(changed, mother if has_moved else None)


class _Snapshot:
    """A tree as it is now. Restoring it keeps each node the same object, which a copy would not."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.nodes: list[Tree] = []  # in reading order
        self.paths: dict[int, Path] = {}  # this and the next three by a node's `id`
        self.contents: dict[int, tuple[str, str]] = {}  # label and word
        self.mothers: dict[int, int] = {}
        self._daughters: dict[int, list[Tree | str]] = {}
        self._note(tree, ())

    def _note(self, node: Tree, path: Path) -> None:
        key, daughters = id(node), list(node)
        word = daughters[0] if isinstance(daughters[0], str) else ""
        self.nodes.append(node)
        self.paths[key], self.contents[key], self._daughters[key] = path, (node.label(), word), daughters
        for position, daughter in enumerate(() if word else daughters):
            self.mothers[id(daughter)] = key
            self._note(daughter, (*path, position))

    def is_like(self, other: _Snapshot) -> bool:
        same_shape = list(self.paths.values()) == list(other.paths.values())
        return same_shape and list(self.contents.values()) == list(other.contents.values())

    def restore(self) -> None:
        for node in self.nodes:
            node.set_label(self.contents[id(node)][0])
            node[:] = self._daughters[id(node)]
