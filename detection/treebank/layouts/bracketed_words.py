"""Each word in a bracket of its own, as in the Indonesian treebank: `(NN (air minum))`."""

import re
from collections.abc import Sequence
from itertools import islice

from detection.treebank.brackets import Piece
from detection.treebank.layouts.notation import PHRASE_LABEL, WordNotation, sample_of

TAG = r"\((?P<pad>\s*+)(?P<tag>[^\s()]++)(?P<space>\s*+)"
TEXT = r"(?:\s*+(?:\\[()](?=[^(]*?\)\s*+\))|[^\s()]))++|[()](?=\))"  # with escaped brackets, or one bare bracket
WORD = rf"(?P<opening>\(\s*+)(?P<word>{TEXT})(?P<end>\s*+)\)"
EMPTY = re.compile(r"0$|\*")
EMPTY_BEFORE_SISTER = r"\((?:0|\*[^\s()]*+)\)\s*+\("  # has no tag: `(SBAR (0) (S …))`
EMPTY_TAG = "-NONE-"

INNERMOST = re.compile(r"\([^()]*+\)")
TAGGED_WORD = re.compile(r"[A-Z][A-Z\d$-]*+\s+\S")  # the ordinary way: `NN air`
ORDINARY_SISTER = re.compile(r"\)\s*+\([^\s()]++\s++[^\s()][^()]*+\)")
BRACKETS_PER_SLIP = 100  # with more ordinary sisters than that, a file is in the usual notation


class BracketedWords(WordNotation):
    name = "bracketed words"
    pattern = re.compile(rf"(?:{TAG}(?!{EMPTY_BEFORE_SISTER}))?{WORD}")

    def fits(self, texts: Sequence[str]) -> bool:
        """`(NN (air minum))` has the shape of a phrase over a tagged word, so the labels must tell."""
        sample = " ".join(sample_of(texts))
        most_slips = sample.count("(") // BRACKETS_PER_SLIP
        if any(islice(ORDINARY_SISTER.finditer(sample), most_slips, None)):
            return False
        return 2 * sum(map(_is_evident, self.pattern.finditer(sample))) > len(INNERMOST.findall(sample))

    def plain_word(self, found: re.Match[str]) -> str:
        """A word that has lost its tag is left as loose text, which makes its tree unreadable."""
        tag, word = found["tag"], found["word"]
        if _is_ordinary(found):
            return found[0]
        if tag:
            return f"({tag} {word}"
        return f"({EMPTY_TAG} {word})" if EMPTY.match(word) else word

    def written_word(self, leaf: Piece, originals: list[re.Match[str]], text: str) -> str:
        found = originals[0] if originals and not _is_ordinary(originals[0]) else None
        if found and found["tag"]:
            return f"({found['pad']}{leaf.label}{found['space']}{found['opening']}{leaf.word}{found['end']})"
        if found and leaf.label == EMPTY_TAG and EMPTY.match(leaf.word) and _has_sister(leaf, text):
            return f"{found['opening']}{leaf.word}{found['end']}"  # the leaf's own bracket closes it
        return f"({leaf.label} ({leaf.word})"


def _is_ordinary(found: re.Match[str]) -> bool:
    """Tell a slip into the usual notation, `(NP (NN air))`, from a name with capitals, `(NNP (PT Air))`."""
    return bool(TAGGED_WORD.match(found["word"]) and (not found["tag"] or PHRASE_LABEL.match(found["tag"])))


def _is_evident(found: re.Match[str]) -> bool:
    tag, word = found["tag"] or "", found["word"]
    if EMPTY.match(word):
        return True
    if not tag or PHRASE_LABEL.match(tag) or word[0] in "()/":  # the last is a bracket as a word: `(L (/SS))`
        return False
    return len(word.split()) == 1 or (tag[0].isupper() and not TAGGED_WORD.match(word))


def _has_sister(leaf: Piece, text: str) -> bool:
    return leaf.tail.count(")") == 1 or text[: leaf.start].rstrip().endswith(")")
