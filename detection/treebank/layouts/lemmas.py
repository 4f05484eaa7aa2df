"""A lemma, or an expansion, inside a word's brackets, as in GreynirCorpus: `(no_ft hestar (lemma hestur))`."""

import re
from collections.abc import Sequence

from detection.treebank.brackets import Piece
from detection.treebank.layouts.notation import WordNotation

TEXT = r"[()]|(?:\\[()]|[^()])*?"  # a bracket by itself, or anything with its brackets escaped
NOTE = rf"\s*+\((?:lemma|exp_[a-z]++)\s++(?:{TEXT})\)"
LEMMA = re.compile(rf"\(lemma\s++(?P<lemma>{TEXT})\)(?=\s*+[()]|$)")


class Lemmas(WordNotation):
    name = "lemmas"
    pattern = re.compile(
        rf"(?P<leaf>\([^\s()]++\s++(?:[()]|(?:\s*+(?:\\[()]|[^\s()]))++))(?P<notes>(?:{NOTE})+)(?<!\()(?=\s*+[()]|$)"
    )

    def fits(self, texts: Sequence[str]) -> bool:
        return any("(lemma" in text and self.pattern.search(text) for text in texts)

    def plain_word(self, found: re.Match[str]) -> str:
        return found["leaf"]

    def written_word(self, leaf: Piece, originals: list[re.Match[str]], text: str) -> str:
        """A joined word has its parts' lemmas, one after the other."""
        notes = originals[0]["notes"] if originals else ""
        if len(originals) > 1:
            lemmas = " ".join(found["lemma"] for each in originals for found in LEMMA.finditer(each["notes"]))
            notes = LEMMA.sub(lambda _first: f"(lemma {lemmas})", notes)
        return text[leaf.start : leaf.word_end] + notes
