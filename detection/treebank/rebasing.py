"""Carry a draft over to a tree that somebody else has saved meanwhile.

A person checks the result, so this joins more than `merging` dares to, and names each clash for them to settle.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from nltk import Tree

from detection.treebank.head_marks import mark_of
from detection.treebank.indices import with_own_indices
from detection.treebank.labels import Label
from detection.treebank.trees import holds_word, one_line


class Clash(NamedTuple):
    """What the draft and the saved tree have in one place, in brackets."""

    mine: str
    theirs: str


@dataclass(frozen=True)
class Node:
    """`first` and `last` number the base's words at which it starts and ends. Inside a changed word there is none."""

    label: str
    word: str
    daughters: Sisters
    first: int | None = field(compare=False)
    last: int | None = field(compare=False)

    def as_tree(self) -> Tree:
        return Tree(self.label, [self.word] if self.word else [each.as_tree() for each in self.daughters])


type Sisters = tuple[Node, ...]
type Change = Callable[[Sisters], Sisters | None]  # makes one change among some nodes, if its place is there


def rebase(base: Tree, mine: Tree, theirs: Tree, take_theirs: Sequence[bool] = ()) -> tuple[Tree, list[Clash]]:
    """Return a tree with both sets of changes to `base`, and the clashes in reading order.

    `take_theirs` settles the clashes in that order. Where it is silent, the tree has mine.
    """
    joiner, mine = _Joiner(take_theirs), with_own_indices(base, mine, theirs)
    daughters = joiner.join(*(_aligned(version, base).daughters for version in (base, mine, theirs)))
    return Tree(theirs.label(), [each.as_tree() for each in daughters]), joiner.clashes


def _aligned(tree: Tree, base: Tree) -> Node:
    ends = _word_ends(base.leaves(), tree.leaves())

    def build(node: Tree) -> Node:
        if holds_word(node):
            return Node(node.label(), node[0], (), *next(ends))
        daughters = tuple(map(build, node))
        return Node(node.label(), "", daughters, daughters[0].first, daughters[-1].last)

    return build(tree)


def _word_ends(base: list[str], words: list[str]) -> Iterator[tuple[int | None, int | None]]:
    """Yield `first` and `last` for each word. One that was added ends where the word before it does."""
    for operation, start, end, new_start, new_end in SequenceMatcher(None, base, words, False).get_opcodes():
        count = new_end - new_start
        for i in range(count):
            if count == end - start:
                yield start + i, start + i
            elif operation == "insert":
                yield start, start - 1
            else:
                yield (start if i == 0 else None), (end - 1 if i == count - 1 else None)


class _Joiner:
    def __init__(self, take_theirs: Sequence[bool]) -> None:
        self._take_theirs = iter(take_theirs)
        self.clashes: list[Clash] = []

    def join(self, base: Sisters, mine: Sisters, theirs: Sisters) -> Sisters:
        if mine in (base, theirs):
            return theirs
        if theirs == base:
            return mine
        if len(groups := _groups(base, mine, theirs)) > 1:
            return tuple(node for group in groups for node in self.join(*group))
        if _is_same_phrase(base, mine) and _is_same_phrase(base, theirs):
            return (self._join_phrase(base[0], mine[0], theirs[0]),)
        if repeated := _repeated(base, mine, within=theirs) or _repeated(base, theirs, within=mine):
            return repeated
        return self._choose(_carried(base, theirs, within=mine), _carried(base, mine, within=theirs))

    def _join_phrase(self, base: Node, mine: Node, theirs: Node) -> Node:
        if mine.label in (base.label, theirs.label):
            label = theirs.label
        elif theirs.label == base.label:
            label = mine.label
        else:
            words = " ".join(base.as_tree().leaves())
            takes_theirs = self._settle(f"({mine.label} {words})", f"({theirs.label} {words})")
            label = theirs.label if takes_theirs else mine.label
        daughters = self.join(base.daughters, mine.daughters, theirs.daughters)
        if len(_heads(daughters)) > max(len(_heads(mine.daughters)), len(_heads(theirs.daughters))):
            daughters = self._choose(_headed_as(daughters, mine.daughters), _headed_as(daughters, theirs.daughters))
        return replace(base, label=label, daughters=daughters)

    def _choose(self, mine: Sisters, theirs: Sisters) -> Sisters:
        return theirs if mine != theirs and self._settle(_brackets(mine), _brackets(theirs)) else mine

    def _settle(self, mine: str, theirs: str) -> bool:
        self.clashes.append(Clash(mine, theirs))
        return next(self._take_theirs, False)


def _brackets(nodes: Sisters) -> str:
    return " ".join(one_line(node.as_tree()) for node in nodes)


def _heads(sisters: Sisters) -> set[int | None]:
    return {node.first for node in sisters if mark_of(node.label)}


def _headed_as(sisters: Sisters, version: Sisters) -> Sisters:
    """Take the head mark off the sisters that do not have it in one version."""

    def unmarked(node: Node) -> Node:
        label = Label.parse(node.label)
        functions = tuple(name for name in label.functions if name != mark_of(node.label))
        return replace(node, label=str(label._replace(functions=functions)))

    return tuple(unmarked(node) if node.first in _heads(sisters) - _heads(version) else node for node in sisters)


def _groups(*versions: Sisters) -> list[tuple[Sisters, ...]]:
    """Cut versions of a run of sisters after each word at which a sister ends in all of them.

    `a b c` and `(X a b) c` give two groups: `a b` with `(X a b)`, and `c` with `c`.
    """
    stops = [{node.last: i + 1 for i, node in enumerate(nodes)} for nodes in versions]
    shared = [last for last in stops[0] if last is not None and all(last in each for each in stops)]
    cuts = [[0] * len(versions), *([each[last] for each in stops] for last in shared), list(map(len, versions))]
    return [
        tuple(nodes[start:end] for nodes, start, end in zip(versions, starts, ends, strict=True))
        for starts, ends in pairwise(cuts)
        if starts != ends
    ]


def _is_same_phrase(base: Sisters, new: Sisters) -> bool:
    """Tell a phrase that was relabelled, or changed inside, from one that was wrapped, unwrapped or replaced.

    `(NP a b)` is the same phrase as `(XP a b)` and as `(NP (YP a b))`, but not as `(XP (NP a b))`.
    """
    if len(base) != 1 or len(new) != 1 or base[0].word or new[0].word:
        return False
    was, now = base[0], new[0]
    if len(was.daughters) == len(now.daughters):
        return was not in now.daughters and now not in was.daughters
    return was.label == now.label


def _repeated(base: Sisters, new: Sisters, *, within: Sisters) -> Sisters | None:
    """Make each change that leads from `base` to `new` in another version, which has moved the nodes around it."""
    for change in _changes(base, new):
        if not (changed := change(within)):
            return None
        within = changed
    return within


def _carried(base: Sisters, new: Sisters, *, within: Sisters) -> Sisters:
    """Make those of the changes that can be made, so that a choice between two versions loses only what clashes."""
    for change in [*_changes(base, new), *_renamings(base, new)]:
        within = change(within) or within
    return within


def _renamings(base: Sisters, new: Sisters) -> Iterator[Change]:
    """Yield the changes of labels and words, wherever their nodes have been moved."""
    by_span = defaultdict(list)
    for node in _nodes(new):
        by_span[node.first, node.last].append(node)
    for was in _nodes(base):
        for now in by_span[was.first, was.last]:
            if was.word and now.word and was != now:
                yield _replacing((was,), (now,))
            elif was.label != now.label and _is_same_phrase((was,), (now,)) and _is_relabelled(was, now):
                yield _relabelling(was, now.label)


def _is_relabelled(was: Node, now: Node) -> bool:
    """In a chain of nodes over the same words, only their height tells which is which."""
    return was.as_tree().height() == now.as_tree().height()


def _nodes(sisters: Sisters) -> Iterator[Node]:
    for node in sisters:
        yield node
        yield from _nodes(node.daughters)


def _changes(base: Sisters, new: Sisters) -> Iterator[Change]:
    for was, now in _groups(base, new):
        if was == now:
            continue
        if not _is_same_phrase(was, now):
            yield _replacing(was, now)
            continue
        if was[0].label != now[0].label:
            yield _relabelling(was[0], now[0].label)
        yield from _changes(was[0].daughters, now[0].daughters)


def _replacing(was: Sisters, now: Sisters) -> Change:
    def at(nodes: Sisters, i: int) -> Sisters | None:
        is_there = was and nodes[i].first == was[0].first and nodes[i : i + len(was)] == was
        return (*nodes[:i], *now, *nodes[i + len(was) :]) if is_there else None

    return lambda nodes: _only(_everywhere(nodes, at))


def _relabelling(was: Node, label: str) -> Change:
    """A phrase that has lost or gained daughters is known by its label and by a daughter that it still has."""

    def at(nodes: Sisters, i: int) -> Sisters | None:
        is_there = nodes[i].label == was.label and _daughters_named(nodes[i]) & _daughters_named(was)
        return (*nodes[:i], replace(nodes[i], label=label), *nodes[i + 1 :]) if is_there else None

    return lambda nodes: _only(_everywhere(nodes, at))


def _daughters_named(node: Node) -> set[tuple[str, int | None]]:
    return {(daughter.label, daughter.first) for daughter in node.daughters}


def _everywhere(nodes: Sisters, at: Callable[[Sisters, int], Sisters | None]) -> Iterator[Sisters]:
    """Yield the nodes as changed at each place, at any depth, where `at` can change them."""
    for i, node in enumerate(nodes):
        if changed := at(nodes, i):
            yield changed
        for daughters in _everywhere(node.daughters, at):
            yield (*nodes[:i], replace(node, daughters=daughters), *nodes[i + 1 :])


def _only(results: Iterator[Sisters]) -> Sisters | None:
    first = next(results, None)
    return first if next(results, None) is None else None
