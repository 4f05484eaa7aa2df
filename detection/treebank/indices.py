"""Keep two people's new co-indices apart. Each of them takes the first number that is free."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from nltk import Tree

from detection.treebank.labels import INDEX
from detection.treebank.trees import holds_word, is_empty_element

type Span = tuple[int, int]  # in leaves that are no empty elements


def with_own_indices(base: Tree, mine: Tree, theirs: Tree) -> Tree:
    """Renumber each index that both versions have added, if they have given it to altogether different nodes."""
    old, own, others = map(_carriers, (base, mine, theirs))
    shared = [number for number in own if number in others and number not in old]
    clashing = [number for number in shared if own[number].isdisjoint(others[number])]
    free = (number for number in map(str, count(1)) if number not in old | own | others)
    renumbered = dict(zip(clashing, free, strict=False))

    def renumber(index: re.Match[str]) -> str:
        return re.sub(r"\d+", lambda number: renumbered.get(number[0], number[0]), index[0])

    mine = mine.copy(deep=True)
    for node in mine.subtrees():
        node.set_label(INDEX.sub(renumber, node.label()))
        if is_empty_element(node):
            node[0] = INDEX.sub(renumber, node[0])
    return mine


def _carriers(tree: Tree) -> dict[str, set[Span]]:
    """Return the spans of the nodes that have each index, on their label or as a trace."""
    carriers = defaultdict(set)
    for node, span in _spans(tree, 0):
        for text in [node.label(), *(node if is_empty_element(node) else ())]:
            for number in re.findall(r"\d+", "".join(INDEX.findall(text))):
                carriers[number].add(span)
    return dict(carriers)


def _spans(node: Tree, start: int) -> Iterator[tuple[Tree, Span]]:
    yield node, (start, start + _width(node))
    for daughter in () if holds_word(node) else node:
        yield from _spans(daughter, start)
        start += _width(daughter)


def _width(node: Tree) -> int:
    return sum(not is_empty_element(leaf) for leaf in node.subtrees(holds_word))
