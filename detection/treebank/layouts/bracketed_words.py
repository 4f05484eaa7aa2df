"""Each word in a bracket of its own, as in the Indonesian treebank: `(NN (air minum))`."""

import re
from collections.abc import Sequence

from detection.treebank.brackets import Piece
from detection.treebank.layouts.notation import WordNotation, sample_of

TAG = r"\((?P<pad>\s*+)(?P<tag>[^\s()]++)(?P<space>\s*+)"
TEXT = r"(?:\s*+(?:\\[()](?=[^(]*?\)\s*+\))|[^\s()]))++|[()](?=\))"  # with escaped brackets, or one bare bracket
WORD = rf"(?P<opening>\(\s*+)(?P<word>{TEXT})(?P<end>\s*+)\)"
INNERMOST = re.compile(r"\([^()]*+\)")
LONE_WORD = re.compile(r"\([^\s()]++\)")
EMPTY_TAG, MISSING_TAG = "-NONE-", "UNTAGGED"  # for what stands among sisters without a tag, as in `(SBAR (0) (S …))`


class BracketedWords(WordNotation):
    name = "bracketed words"
    pattern = re.compile(rf"(?:{TAG})?{WORD}(?(tag)(?=\s*+\)))")

    def fits(self, texts: Sequence[str]) -> bool:
        """`(NN (air minum))` alone could be a phrase over a tagged word. Most of a file's brackets cannot."""
        sample = " ".join(sample_of(texts))
        if not LONE_WORD.search(sample):
            return False
        words = [found["word"].split() for found in self.pattern.finditer(sample) if found["tag"]]
        evident = sum(len(word) == 1 or word[0].islower() for word in words)
        return evident > max(1, len(INNERMOST.findall(sample)) / 2)

    def plain_word(self, found: re.Match[str]) -> str:
        if found["tag"]:
            return f"({found['tag']} {found['word']}"
        return f"({_tag_for(found['word'])} {found['word']})"

    def written_word(self, leaf: Piece, originals: list[re.Match[str]], text: str) -> str:
        found = originals[0] if originals else None
        if found and found["tag"]:
            return f"({found['pad']}{leaf.label}{found['space']}{found['opening']}{leaf.word}{found['end']})"
        if found and leaf.label == _tag_for(leaf.word) and _has_sister(leaf, text):
            return f"{found['opening']}{leaf.word}{found['end']}"  # the leaf's own bracket closes it
        return f"({leaf.label} ({leaf.word})"


def _tag_for(word: str) -> str:
    return EMPTY_TAG if word == "0" or word.startswith("*") else MISSING_TAG


def _has_sister(leaf: Piece, text: str) -> bool:
    return leaf.tail.count(")") == 1 or text[: leaf.start].rstrip().endswith(")")
