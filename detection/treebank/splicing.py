"""Put corrected trees into a file's bytes, and describe that as a patch."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import webencodings

from detection.messages import Refusal, _
from detection.treebank.archives import File
from detection.treebank.brackets import parts
from detection.treebank.documents import decode
from detection.treebank.layouts import notations
from detection.treebank.letters import spelt_for

CONTEXT = 3
NEEDS_ESCAPE = re.compile(r'["\\\0-\x1f]')
LINE_END = re.compile(r"\r\n|\r|\n")


class Splice(NamedTuple):
    start: int  # in bytes
    end: int
    content: bytes
    character: int  # where it starts in the decoded text
    text: str  # the tree that it writes


def encode(text: str, encoding: str, file: str) -> bytes:
    text = spelt_for(text, encoding)
    try:
        return bytes(webencodings.encode(text, encoding))
    except UnicodeEncodeError as error:
        template = _("{file} is in {encoding}, which cannot hold “{letter}”. Upload the file in UTF-8 to use it.")
        raise Refusal(template, file=file, encoding=encoding, letter=text[error.start]) from None


def splices(
    file: File, encoding: str, corrections: Iterable[tuple[int, int, str]], names: Sequence[str] = ()
) -> list[Splice]:
    """Turn plain trees and their places in the text into bytes, in the notations with these `names`.

    A tree that differs only in spacing is left alone.
    """
    text = decode(file, encoding)[0]
    whole = encode(text, encoding, file.name)
    if not file.content.endswith(whole):
        raise Refusal(_("{file} cannot be written back exactly in {encoding}."), file=file.name, encoding=encoding)
    found, position, offset = [], 0, len(file.content) - len(whole)
    for start, end, corrected in sorted(corrections):
        if parts(spelt_for(corrected, encoding)) != parts(notations.plain(text[start:end], names)):
            new = notations.written(corrected, text[start:end], names)
            first = offset + len(encode(text[position:start], encoding, file.name))
            position, offset = end, first + len(encode(text[start:end], encoding, file.name))
            if line_end := LINE_END.search(text, start):  # a newer version of the file may have other line ends
                new = LINE_END.sub(line_end[0], new)
            if start == end and (line_end := LINE_END.search(text[max(0, start - 2) : start])):
                new += "" if text[end : end + 1] in "\r\n" else line_end[0]  # an empty `<s>` block
            found.append(
                Splice(first, offset, encode(new, encoding, file.name), start, spelt_for(new, encoding).strip())
            )
    return found


def spliced(content: bytes, changes: Iterable[Splice], start: int = 0, end: int | None = None) -> bytes:
    pieces = []
    for change in changes:
        pieces += [content[start : change.start], change.content]
        start = change.end
    return b"".join([*pieces, content[start:end]])


def patch(file: File, changes: list[Splice]) -> Iterator[bytes]:
    """Yield a unified diff. Its hunks come from the known changes, so its cost does not grow with their distance."""
    lines = _lines(file.content)
    offsets = [0, *accumulate(map(len, lines))]
    hunks: list[tuple[int, int, list[Splice]]] = []
    for change in changes:
        first = max(0, bisect_right(offsets, change.start) - 1 - CONTEXT)
        last = min(len(lines), bisect_right(offsets, change.end) + CONTEXT)
        if hunks and first <= hunks[-1][1]:
            hunks[-1][2].append(change)
            hunks[-1] = (hunks[-1][0], last, hunks[-1][2])
        else:
            hunks.append((first, last, [change]))
    if hunks:  # after a `diff --git` line, git would look for the file from the top of its repository
        yield f"--- {_named('a', file.name)}\n+++ {_named('b', file.name)}\n".encode()
    shift = 0
    for first, last, inside in hunks:
        old, new = lines[first:last], _lines(spliced(file.content, inside, offsets[first], offsets[last]))
        marked = list(_marked(old, new))
        # A tree may change in one of its many lines, and `patch` takes uneven context for the start or end of a file.
        changed = [place for place, (sign, _line) in enumerate(marked) if sign != b" "]
        shown = marked[max(0, changed[0] - CONTEXT) : changed[-1] + 1 + CONTEXT]
        start, spare = first + 1 + max(0, changed[0] - CONTEXT), len(marked) - len(shown)
        yield b"@@ -%d,%d +%d,%d @@\n" % (start, len(old) - spare, start + shift, len(new) - spare)
        shift += len(new) - len(old)
        for sign, line in shown:
            yield sign + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")


def _named(side: str, name: str) -> str:
    """Not every `patch` reads quotes, so they are kept for the names that need them. A tab ends the others."""
    if name == name.strip() and not NEEDS_ESCAPE.search(name):
        return f"{side}/{name}\t"
    escaped = NEEDS_ESCAPE.sub(lambda found: f"\\{ord(found[0]):03o}", name)
    return f'"{side}/{escaped}"'


def _lines(content: bytes) -> list[bytes]:
    return re.findall(rb"[^\n]*\n|[^\n]+", content)


def _marked(old: list[bytes], new: list[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """Mark what lies between the lines that both begin and end with; `git apply` needs those as context."""
    if len(old) == len(new):
        for a, b in zip(old, new, strict=True):
            yield from [(b" ", a)] if a == b else [(b"-", a), (b"+", b)]
        return
    head = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    ends = list(zip(reversed(old[head:]), reversed(new[head:]), strict=False))
    tail = next((i for i, (a, b) in enumerate(ends) if a != b), len(ends))
    pieces = [old[:head], old[head : len(old) - tail], new[head : len(new) - tail], old[len(old) - tail :]]
    yield from ((sign, line) for sign, part in zip((b" ", b"-", b"+", b" "), pieces, strict=True) for line in part)
