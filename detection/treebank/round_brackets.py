"""The ways in which treebanks write a round bracket that is a word, or part of one."""

import re
from collections.abc import Container, Iterable
from typing import NamedTuple

from detection.treebank.brackets import pieces


class Spelling(NamedTuple):
    opening: str
    closing: str


PENN, ESCAPED, BARE = Spelling("-LRB-", "-RRB-"), Spelling("\\(", "\\)"), Spelling("(", ")")
NAMES = [PENN, Spelling("LBKT", "RBKT"), Spelling("LBRK", "RBRK"), Spelling("-lrb-", "-rrb-")]
SPELLINGS = [*NAMES, ESCAPED, BARE]  # each before those that are part of it
ANY_BRACKET = re.compile("|".join(re.escape(bracket) for spelling in SPELLINGS for bracket in spelling))
TYPED = re.compile(r"\\?([()])")


def spelling_among(words: Iterable[tuple[str, int]]) -> Spelling | None:
    """Return the commonest spelling among words with their counts, if any has a bracket."""
    counts = dict.fromkeys(SPELLINGS, 0)
    for word, count in words:
        for bracket in ANY_BRACKET.findall(word):
            counts[_spelling_of(bracket)] += count
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None


def spelling_of_tags(tags: Container[str]) -> Spelling | None:
    return next((spelling for spelling in NAMES if spelling.opening in tags), None)


def spelt(word: str, spelling: Spelling) -> str:
    """Write the brackets that were typed in a word. Where bare ones would be taken for a node's, they get names."""
    written = TYPED.sub(lambda typed: spelling.opening if typed[1] == "(" else spelling.closing, word)
    if spelling in NAMES or [piece.word for piece in pieces(f"(X {written})")] == [written]:
        return written
    return spelt(word, PENN)


def as_typed(text: str) -> str:
    """Return the text with bare brackets for those in any spelling."""
    return ANY_BRACKET.sub(lambda found: "(" if found[0] == _spelling_of(found[0]).opening else ")", text)


def _spelling_of(bracket: str) -> Spelling:
    return next(spelling for spelling in SPELLINGS if bracket in spelling)
