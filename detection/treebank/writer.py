"""Write a corrected tree in the layout of the text that it replaces.

Spacing belongs to the gaps between words, and words hardly change. So each leaf takes the spacing
of the brackets that opened before it in the old text, and only lines whose place has moved are
indented anew.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nltk import Tree

from detection.treebank.brackets import pieces
from detection.treebank.labels import WRAPPER
from detection.treebank.trees import holds_word
from detection.treebank.word_pairs import Word, earlier_words

CLOSER = re.compile(r"(?<!\s)\s*+\)")  # with the space before it


class Opening(NamedTuple):
    gap: str  # before its bracket
    pad: str  # between its bracket and its label
    depth: int
    column: int
    anchor: int  # the column of its first sister


class Leaf(NamedTuple):
    word: Word
    openings: list[Opening]  # the brackets that open between the word before and this one
    space: str
    closers: str


def write_like(tree: Tree, old: str) -> str:
    wrapped = bool(WRAPPER.match(old) or tree.label()) or len(tree) > 1
    chains = list(_chains(tree if wrapped else tree[0]))
    leaves = list(_leaves(old))
    earlier = earlier_words(
        [leaf.word for leaf in leaves], [Word(chain[-1].label(), chain[-1][0]) for chain, _n in chains]
    )
    inner_gap = _usual(each.gap for leaf in leaves for each in leaf.openings[1:] if each.depth > 1)
    outer_gap = _usual(leaf.openings[0].gap for leaf in leaves[1:])
    if leaves:  # nothing stood before the first word, but something may now
        leaves[0].openings[0] = leaves[0].openings[0]._replace(gap=outer_gap)
    newline = re.search(r"\r\n|\r|\n", old)

    text, line, depth, anchors = "", "", 0, [0] * 2
    for number, (chain, closers) in enumerate(chains):
        leaf = leaves[earlier[number][0]] if earlier[number] else None
        for i, node in enumerate(chain):
            was = leaf.openings[i] if leaf and i < len(leaf.openings) else None
            gap = was.gap if was else inner_gap if i else outer_gap
            moved = not was or was.depth != depth
            if not text:
                gap = ""
            elif i and _breaks(gap) and moved:
                gap += "  " * bool(gap[-1] in " \t")
            elif not i and newline and _needs_indenting(was, depth, anchors[depth]):
                column = max(1, anchors[depth] + (was.column - was.anchor if was and not moved else 0))
                gap = newline[0] + ("\t" * (column // 8) + " " * (column % 8) if "\t" in old else " " * column)
            line = re.split("[\r\n]", line + gap)[-1]
            if i:
                anchors[depth:] = [len(line.expandtabs())]
            piece = f"({was.pad if was and node.label() else ''}{node.label()}"
            if holds_word(node):
                piece += (leaf.space if leaf else " ") + node[0]
                piece += leaf.closers if leaf and leaf.closers.count(")") == closers else ")" * closers
            text, line, depth = text + gap + piece, line + piece, depth + 1
        depth -= closers
    ending = re.search(r"(?<=\))\s+\)$", old[-80:])  # as in `( (S ...) )`
    return text[:-1] + ending[0] if ending and wrapped and text.endswith("))") else text


def _needs_indenting(was: Opening | None, depth: int, anchor: int) -> bool:
    """A sister that is new or at a new depth starts a line, and a line follows its first sister's column."""
    if not was or not _breaks(was.gap):
        return not was or was.depth != depth
    return was.column > 0 and (was.depth, was.anchor) != (depth, anchor)


def _breaks(gap: str) -> bool:
    return "\n" in gap or "\r" in gap


def _usual(gaps: Iterable[str]) -> str:
    counts = Counter(gap for gap in gaps if not _breaks(gap))
    return max(counts, key=counts.__getitem__, default=" ")


def _chains(node: Tree, above: tuple[Tree, ...] = (), closers: int = 0) -> Iterator[tuple[tuple[Tree, ...], int]]:
    """For each leaf, yield the nodes that open before it and the number that close after it."""
    if holds_word(node):
        yield (*above, node), closers + 1
        return
    for i, daughter in enumerate(node):
        yield from _chains(daughter, () if i else (*above, node), closers + 1 if i == len(node) - 1 else 0)


def _leaves(text: str) -> Iterator[Leaf]:
    """Note the spacing of a text, which need not be a readable tree."""
    openings: list[Opening] = []
    gap, depth, anchors = "", 0, {0: 0}
    for start, pad, label, space, word, tail in pieces(text):
        closers, following = "".join(CLOSER.findall(tail)), tail[len(tail.rstrip()) :]
        line_start = max(text.rfind("\n", 0, start), text.rfind("\r", 0, start)) + 1
        column = len(text[line_start:start].expandtabs())
        if openings:
            anchors[depth] = column
        openings.append(Opening(gap, pad if label else "", depth, column, anchors.get(depth, 0)))
        depth += 1 - closers.count(")")
        if closers:
            yield Leaf(Word(label, word), openings, space if word else " ", closers)
            openings = []
        before_daughters = space if label else pad
        gap = following if word or closers else before_daughters
