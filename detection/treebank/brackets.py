"""The one tokeniser of bracketed text. The text need not be a readable tree.

A piece runs from one opening bracket to the next: a node's label, its word, and the brackets that close after it.
"""

import re
from typing import NamedTuple

WIDE_SPACES = r"[^\S\0-\x7f]++"
WIDE_WORD = rf"(?<=[ \t]){WIDE_SPACES}(?=[ \t]*+\))"  # they are a word where they stand alone, after an ordinary space
WORD = rf"[^\s()][^()]*(?<!\s)|{WIDE_WORD}"
SPACE = rf"\s*+(?!\))|[ \t]++(?={WIDE_WORD})|\s*+"
PIECE = re.compile(rf"\(\s*+(?P<label>[^\s()]*+)(?:{SPACE})(?P<word>{WORD}|)(?P<tail>[^(]*+)")
LOOSE_PART = re.compile(rf"\)|{WORD}")

# Where a round bracket may belong to a word. Each pattern's first group holds the brackets in question.
LEAF_START = r"\([^\s()]++[ \t\r\n]++"
SURELY_IN_WORDS = [
    re.compile(rf"{LEAF_START}(\()(?=\s*+\))"),  # `(CH ()`
    re.compile(r"([()])/(?<=[\s+]..)[A-Z]++(?=\)|\s*+\+)"),  # a tagged morpheme: `(L (/SS)`, `(NP a/SL + )/SS)`
    re.compile(rf"{LEAF_START}[^\s()\\]++(\([^\s()]++\))(?=[^\s()]*+\))"),  # `(N student(s))`
    re.compile(r"\\(\()"),
]
BARE_CLOSER = re.compile(rf"{LEAF_START}(\))(?=\s*+\))")  # `(CH ))`, unless it is a node that has lost its word
ESCAPED_CLOSER = re.compile(r"\\(\))")  # `(CH \))`, unless the word is a backslash
DOUBTS: list[list[re.Pattern[str]]] = [[], [BARE_CLOSER], [ESCAPED_CLOSER], [BARE_CLOSER, ESCAPED_CLOSER]]
MAY_BE_IN_WORD = re.compile(r"\\[()]|[()]/|\s\)\s*+\)|\([^\s()]*+\s*+\)")
STAND_INS = "\ufdd0\ufdd1"  # Unicode sets these aside for a program's own use
MASK, UNMASK = str.maketrans("()", STAND_INS), str.maketrans(STAND_INS, "()")


class Piece(NamedTuple):
    start: int  # the place of its opening bracket
    pad: str  # between the bracket and the label
    label: str
    space: str
    word: str
    tail: str  # closing brackets, white space, and any stray text

    @property
    def word_end(self) -> int:
        return self.start + len("(" + self.pad + self.label + self.space + self.word)


def pieces(text: str) -> list[Piece]:
    view = masked(text)
    found = list(map(_piece, PIECE.finditer(view)))
    return found if view == text else [piece._replace(word=unmasked(piece.word)) for piece in found]


def _piece(found: re.Match[str]) -> Piece:
    text, (label, word, tail) = found.string, found.groups()
    pad, space = text[found.start() + 1 : found.start("label")], text[found.end("label") : found.start("word")]
    return Piece(found.start(), pad, label, space, word, tail)


def parts(text: str) -> list[str]:
    """Return what a tree is made of, whatever its spacing: `(` with its label, a word, or `)`.

    A bracket in a word keeps its stand-in, so that a part's first character tells its kind.
    """
    view = masked(text)
    found = LOOSE_PART.findall(view.partition("(")[0])
    for label, word, tail in PIECE.findall(view):
        found.append("(" + label)
        if word:
            found.append(word)
        if tail:
            found += LOOSE_PART.findall(tail)
    return found


def masked(text: str) -> str:
    """Put stand-ins for the round brackets that belong to words. Every character keeps its place.

    A bracket in doubt is part of a word only if no other reading balances.
    """
    if not MAY_BE_IN_WORD.search(text) or _is_sound(text):
        return text
    escapes = [ESCAPED_CLOSER] if "\\(" in text else []
    sure = _masked_at(text, [*SURELY_IN_WORDS, *escapes])
    balanced = {reading for doubt in DOUBTS if not left_open(reading := _masked_at(sure, doubt))}
    return balanced.pop() if len(balanced) == 1 else sure


def unmasked(text: str) -> str:
    return text.translate(UNMASK)


def left_open(text: str) -> int:
    return text.count("(") - text.count(")")


def _is_sound(text: str) -> bool:
    """Tell whether the brackets balance as they stand, with a word in each node that has no daughters and no other."""
    nodes = PIECE.findall(text)
    return not left_open(text) and all(
        bool(word) == (")" in tail) and not tail.replace(")", "").strip() for _label, word, tail in nodes
    )


def _masked_at(text: str, patterns: list[re.Pattern[str]]) -> str:
    def mask(found: re.Match[str]) -> str:
        before, after = found.string[found.start() : found.start(1)], found.string[found.end(1) : found.end()]
        return before + found[1].translate(MASK) + after

    for pattern in patterns:
        text = pattern.sub(mask, text)
    return text
