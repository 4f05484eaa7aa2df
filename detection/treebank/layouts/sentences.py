"""Find where each sentence of a file starts and ends, so that damage stays within its sentence.

`<s>` frames decide where there are any. Elsewhere layout decides before brackets do: a line at the
margin starts a sentence, unless the file's trees are written without indentation.
"""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np
import regex

from detection import limits
from detection.messages import Refusal, _
from detection.treebank.brackets import masked
from detection.treebank.labels import WRAPPER
from detection.treebank.layouts.between import COLUMNS_AFTER_TREE, blanked, starts_with_identifier

Span = tuple[int, int]
Place = tuple[int, int, int]  # start, end, and the line where the sentence or its <s> starts

PART_OF_WORD = r"[^()\n]{0,200}"  # bounded, so that a long line of frames takes linear time
IN_A_WORD = rf"[ \t]*+\)|(?={PART_OF_WORD}\))(?<=\({PART_OF_WORD})"  # as in `(N <s>)` or `(N a_<s>_b)`
FRAME = regex.compile(rf"<(/?)[sS](?:[ \t][^<>\n]*+)?>(?:(?=\n)|(?!{IN_A_WORD}))")
INK = re.compile(r"\S")
INDENT = re.compile(r"\n([ \t]*+)\(")
OPENER = re.compile(r"\(\s*+([^\s()]*+)\s*+(\(?)")
BRACKET = re.compile(r"\(|\)\s*")
TREE_PART = re.compile(r"\)\s*+\)|\([^()]*+\(|\([A-Z]\S*+ [^()]*+\)\s*+\(")
LOOKALIKES = {"\r\n": " \n", "\r": "\n", "\n\ufeff": " \n", " \u3000)": " ?)"} | dict.fromkeys(
    "\ufeff\xa0\u2003\u200b\u202f\u3000\x1a\f", " "
)
ODD_CHARACTERS = set("".join(LOOKALIKES)) - set(" \n)")


def find_sentences(text: str) -> list[Place]:
    present = {character for character in ODD_CHARACTERS if character in text}  # one character is quick to find
    for old, new in LOOKALIKES.items():  # every change keeps the length, and so the places
        if not present.isdisjoint(old):
            text = text.replace(old, new)
    narrow = b"\n%b\n" % text.encode("ascii", "replace")  # only the layout matters here
    is_line_end = np.frombuffer(narrow, np.uint8) == ord("\n")
    if np.count_nonzero(is_line_end) > limits.SENTENCES and max(map(narrow.count, (b"\n(", b"<s"))) > limits.SENTENCES:
        raise _too_many()
    whole, line_ends = narrow.decode(), np.flatnonzero(is_line_end)
    del narrow, is_line_end
    view = blanked(whole)

    found: list[tuple[int, int, int]] = []
    position, frame = 0, None
    tags = [(*tag.span(), tag[1]) for tag in FRAME.finditer(view)]
    for end, after_tag, closes in [*tags, (len(view), len(view), "")]:
        if frame is not None:
            start, stop = _trim(view, position, end)
            if not view.startswith("(", start):  # plain text, which may look like a comment or a score
                start, stop = _trim(whole, position, end)
            found.append((start, stop, frame))
        elif not view[position:end].isspace():
            spans = _unframed(view[position:end], may_have_title=not found and not starts_with_identifier(whole))
            found += [(position + a, position + b, position + a) for a, b in spans]
        position, frame = after_tag, None if closes else end
    lines = np.searchsorted(line_ends, [at for _a, _b, at in found]).tolist()
    return [(a - 1, b - 1, line) for (a, b, _at), line in zip(found, lines, strict=True)]


def _too_many() -> Refusal:
    template = _("A file has more than {limit} sentences, or lines that are not indented. Split it.")
    return Refusal(template, limit=limits.SENTENCES)


def _trim(view: str, start: int, end: int) -> Span:
    text = view[start:end]
    size = len(text.strip())
    start += len(text) - len(text.lstrip()) if size else text.find("\n") + 1
    return start, start + size


def _unframed(view: str, *, may_have_title: bool) -> Iterator[Span]:
    margin = 0 if "\n(" in view else min(map(len, INDENT.findall(view)), default=0)
    first_tree = INDENT.search(view)
    title = view[: first_tree.start()] if first_tree else view
    skip = len(title) if may_have_title and not TREE_PART.search(title) and title.count("(") == title.count(")") else 0
    if not (first := INK.search(view, skip)):
        return
    line = re.compile(rf"\n[ \t]{{0,{margin}}}+(?=[^\s)])" if margin else r"\n(?=[^\s)])")
    starts = [first.start(), *map(re.Match.end, islice(line.finditer(view, first.start()), limits.SENTENCES))]
    if len(starts) > limits.SENTENCES:
        raise _too_many()
    blocks = list(pairwise([*starts, len(view)]))
    opened, closes = _brackets(view, starts)
    irregular = [block for block, close in zip(blocks, closes, strict=True) if not view[close : block[1]].isspace()]
    if not irregular:
        yield from zip(starts, closes, strict=True)
        return
    if (without := _without_brackets_in_words(view, irregular)) != view:
        view = without
        opened, closes = _brackets(view, starts)
    if any(opened) and (joined := _join_unindented(view, blocks, opened)):
        for start, end in joined:
            yield from _cut(view, start, end)
        return
    for (start, end), close in zip(blocks, closes, strict=True):
        if view[close:end].isspace() or (close < end and COLUMNS_AFTER_TREE.fullmatch(view, close, end)):
            yield start, close
        else:
            yield from _cut(view, start, end)


def _without_brackets_in_words(view: str, blocks: list[Span]) -> str:
    """A block that holds no phrase is one line of an unindented tree, and has no need to balance."""
    stretches, position = [], 0
    for start, end in blocks:
        if (opener := OPENER.match(view, start, end)) and opener[2]:
            stretches += [view[position:start], masked(view[start:end]).encode("ascii", "replace").decode()]
            position = end
    return "".join([*stretches, view[position:]])


def _brackets(view: str, starts: list[int]) -> tuple[list[int], list[int]]:
    """For each block, count the brackets that it leaves open, and find where its first bracket closes."""
    codes = np.frombuffer(view.encode(), np.uint8)
    at = np.flatnonzero((codes | 1) == ord(")"))
    depth = np.zeros(len(at) + 1, np.int32)
    np.cumsum(1 - 2 * (codes[at] & 1).view(np.int8), out=depth[1:])
    bounds = np.searchsorted(at, [*starts, len(view)])
    closing = bounds[0] + np.flatnonzero(depth[bounds[0] + 1 :] == np.repeat(depth[bounds[:-1]], np.diff(bounds)))
    ends = np.append(at[closing] + 1, len(view))
    return np.diff(depth[bounds]).tolist(), ends[np.searchsorted(closing, bounds[:-1])].tolist()


def _label_at(view: str, position: int) -> str | None:
    opener = OPENER.match(view, position)
    return opener[1] if opener else None


def _join_unindented(view: str, blocks: list[Span], opened: list[int]) -> list[Span] | None:
    """Join the lines of trees that go on at the margin. Return None if this file's trees don't."""
    labels = [_label_at(view, start) for start, _end in blocks]
    wrappers = [bool(WRAPPER.match(view, start)) for start, _end in blocks]
    closer: dict[int, int] = {}  # a block that is left open -> the block that closes it
    waiting: list[tuple[int, int]] = []
    depth = 0
    for i, (start, _end) in enumerate(blocks):
        after_gap = not view[view.rfind("\n", 0, view.rfind("\n", 0, start)) + 1 : start].strip()
        if waiting and (wrappers[i] or (after_gap and labels[i] == labels[waiting[0][0]])):
            waiting.clear()
        if opened[i] > 0:
            waiting.append((i, depth))
        depth += opened[i]
        while waiting and waiting[-1][1] >= depth:
            closer[waiting.pop()[0]] = i

    joined: list[Span] = []
    votes: list[bool] = []  # whether each joined line looks like a tree's middle rather than its start
    i, last_tree = 0, None
    while i < len(blocks):
        last = closer.get(i, i)
        if opened[i] > 0:
            dangling = not view[slice(*blocks[i])].rstrip().endswith(")")
            while i not in closer and last + 1 < len(blocks) and not wrappers[last + 1]:
                if labels[last + 1] == labels[i]:
                    break
                last += 1
            if dangling or i in closer:
                votes += [dangling or label != labels[i] for label in labels[i + 1 : last + 1]]
            last_tree = len(joined), labels[i]
        elif wrappers[i] or (last_tree and labels[i] == last_tree[1]):
            last_tree = None
        elif opened[i] < 0 and last_tree:  # the rest of a tree that closed too early
            joined[last_tree[0] :] = [(joined[last_tree[0]][0], blocks[i][1])]
            i += 1
            continue
        joined.append((blocks[i][0], blocks[last][1]))
        i = last + 1
    return joined if votes and 2 * sum(votes) >= len(votes) else None


def _cut(view: str, start: int, end: int) -> Iterator[Span]:
    """Cut a block that is not exactly one tree into its sentences."""
    left_open = view.count("(", start, end) - view.count(")", start, end)
    wrapped, label = WRAPPER.match(view, start), _label_at(view, start)
    cuts, depth = [start], 0
    for bracket in BRACKET.finditer(view, start, end):
        depth += 1 if bracket[0] == "(" else -1
        if bracket[0] == "(" or (depth and not left_open) or bracket.end() == end:
            continue
        following = OPENER.match(view, bracket.end(), end)
        if WRAPPER.match(view, bracket.end(), end):
            begins = bool(wrapped) or depth <= 0
        elif depth:
            begins = False
        elif following:
            begins = not wrapped and bool(following[2]) and (not left_open or (left_open > 0 and following[1] == label))
        else:  # a line of plain text
            begins = "\n" in bracket[0] and not left_open
        if begins:
            cuts.append(bracket.end())
            depth = 0
    return (_trim(view, a, b) for a, b in pairwise([*cuts, end]))
