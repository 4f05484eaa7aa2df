"""Make one edit at several nodes of a tree."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from nltk import Tree

from detection.messages import Message, Refusal, _
from detection.treebank.edits import Edit, WrongSelection
from detection.treebank.edits.apply import apply_in_place
from detection.treebank.forest import Path
from detection.treebank.labels import is_empty

NO_CHANGE = _("It is like that already.")
CLASH = _("It clashes with the edit at another match in this sentence.")
CHANGES_ANOTHER = _("It would change another match in this sentence, which is to stay as it is.")
type Check = Callable[[Tree], None]  # raises a Refusal


class LeftAlone(NamedTuple):
    """Why nodes were not edited, by their numbers."""

    refusals: dict[int, Message]  # the edit cannot be made there
    clashes: dict[int, Message]  # it could, but for another match, so these depend on which are chosen


class Effect(NamedTuple):
    """What an edit does to the nodes that were there before it. Each is named by its `id`."""

    changed: dict[int, tuple[str, str] | None]  # the new label and word, or None for a node that is gone
    new_mother: int | None  # of the edited node, if it has moved to one of them


def apply_together(tree: Tree, edit: Edit, chosen: Sequence[int], kept: Collection[int], check: Check) -> LeftAlone:
    """Edit a tree in place at the `chosen` node numbers, and return why any of them were left alone.

    A node is edited only where that does what it would do alone, which is what its preview shows. Those that are
    left alone, and those to be `kept`, end with the label and the words that they had.
    """
    original = _Snapshot(tree)
    refusals, alone = {}, {}
    for number in chosen:
        original.restore()
        try:
            alone[number], _after = _edit(original, edit, original.nodes[number], check)
        except Refusal as refusal:
            refusals[number] = refusal.cause if isinstance(refusal, WrongSelection) else refusal.message
    if len(chosen) == 1 and not refusals and not kept:
        return LeftAlone({}, {})

    # An edit that is withdrawn leaves one more node to keep, and may make way for another edit.
    withdrawn: dict[int, Message] = {}
    while True:
        wanted = {number: effect for number, effect in alone.items() if number not in withdrawn}
        made = _edit_in_turn(original, edit, wanted, check)
        staying, clashing = {*kept, *refusals, *withdrawn}, wanted.keys() - made.keys()
        harmful = {
            number: Message(CHANGES_ANOTHER if altered & staying else CLASH)
            for number, altered in made.items()
            if altered & (staying | clashing)
        }
        if not harmful:
            return LeftAlone(refusals, withdrawn | dict.fromkeys(clashing, Message(CLASH)))
        withdrawn |= harmful


def _edit_in_turn(original: _Snapshot, edit: Edit, wanted: Mapping[int, Effect], check: Check) -> dict[int, set[int]]:
    """Start again from the original tree, and make each edit that still has its wanted effect, from the last node on.

    Return the numbers of the edited nodes, each with those of the nodes whose label or words its edit altered.
    """
    original.restore()
    numbers = {id(node): number for number, node in enumerate(original.nodes)}
    made, before = {}, original
    for number in sorted(wanted, reverse=True):
        try:
            effect, after = _edit(before, edit, original.nodes[number], check)
        except Refusal:
            before.restore()
            continue
        if effect == wanted[number]:
            made[number] = {numbers[key] for key in after.altered_since(before) if key in numbers}
            before = after
        else:
            before.restore()
    return made


def _edit(before: _Snapshot, edit: Edit, node: Tree, check: Check) -> tuple[Effect, _Snapshot]:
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
    return Effect(changed, mother if has_moved else None), after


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

    def altered_since(self, before: _Snapshot) -> set[int]:
        """Return the nodes that are gone, have another label or word, or have gained or lost words."""
        altered = {key for key, old in before.contents.items() if self.contents.get(key) != old}
        if self.mothers != before.mothers:
            altered |= {key for key, old in before.words_below.items() if self.words_below.get(key) != old}
        return altered

    @cached_property
    def words_below(self) -> dict[int, str]:
        """Each node's words, run together. Empty elements do not count."""
        below = dict.fromkeys(self.contents, "")
        for key, (label, word) in reversed(self.contents.items()):
            if word and not is_empty(label, word):
                below[key] = word
            if key in self.mothers:
                below[self.mothers[key]] = below[key] + below[self.mothers[key]]
        return below

    def restore(self) -> None:
        for node in self.nodes:
            node.set_label(self.contents[id(node)][0])
            node[:] = self._daughters[id(node)]
