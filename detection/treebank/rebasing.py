"""Carry a draft over to a tree that somebody else has saved meanwhile.

A person checks the result, so this joins more than `merging` dares to, and names each clash for them to settle.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from nltk import Tree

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
    joiner = _Joiner(take_theirs)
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
        return theirs if self._settle(_brackets(mine), _brackets(theirs)) else mine

    def _join_phrase(self, base: Node, mine: Node, theirs: Node) -> Node:
        if mine.label in (base.label, theirs.label):
            label = theirs.label
        elif theirs.label == base.label:
            label = mine.label
        else:
            words = " ".join(base.as_tree().leaves())
            takes_theirs = self._settle(f"({mine.label} {words})", f"({theirs.label} {words})")
            label = theirs.label if takes_theirs else mine.label
        return replace(base, label=label, daughters=self.join(base.daughters, mine.daughters, theirs.daughters))

    def _settle(self, mine: str, theirs: str) -> bool:
        self.clashes.append(Clash(mine, theirs))
        return next(self._take_theirs, False)


def _brackets(nodes: Sisters) -> str:
    return " ".join(one_line(node.as_tree()) for node in nodes)


def _groups(*versions: Sisters) -> list[tuple[Sisters, ...]]:
    """Cut versions of a run of sisters after each word at which a sister ends in all of them."""
    stops = [{node.last: i + 1 for i, node in enumerate(nodes)} for nodes in versions]
    shared = [last for last in stops[0] if last is not None and all(last in each for each in stops)]
    cuts = [[0] * len(versions), *([each[last] for each in stops] for last in shared), list(map(len, versions))]
    return [
        tuple(nodes[start:end] for nodes, start, end in zip(versions, starts, ends, strict=True))
        for starts, ends in pairwise(cuts)
        if starts != ends
    ]


def _is_same_phrase(base: Sisters, new: Sisters) -> bool:
    """Tell a phrase that was relabelled, or changed inside, from one that was wrapped, unwrapped or replaced."""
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
