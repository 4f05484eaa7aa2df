"""Features in a word's tag, as in the SPMRL treebanks: `(N##lem=chien|n=s## chien)`."""

import re
from collections.abc import Sequence

from detection.treebank.brackets import Piece
from detection.treebank.layouts.notation import WordNotation

LONGEST_FEATURES = 1000  # characters
FEATURES = rf"##(?:(?!##)[^\n]){{0,{LONGEST_FEATURES}}}+###?"
BEFORE_WORD = r"\s++(?:[^\s(]|\(\s*+\))"


class Features(WordNotation):
    name = "features"
    pattern = re.compile(rf"(?P<tag>\([ \t]*+[^\s()][^\s()#]*+)(?P<features>{FEATURES})(?={BEFORE_WORD})")

    def fits(self, texts: Sequence[str]) -> bool:
        return any("##" in text and self.pattern.search(text) for text in texts)

    def plain_word(self, found: re.Match[str]) -> str:
        return found["tag"]

    def written_word(self, leaf: Piece, originals: list[re.Match[str]], text: str) -> str:
        features = originals[0]["features"] if originals else ""
        return f"({leaf.pad}{leaf.label}{features}{leaf.space}{leaf.word}"
