"""What a file writes in its trees beyond plain brackets, such as lemmas.

A notation is taken out when a file is read, and put back when a corrected tree is exported. Everything in between sees
plain trees alone.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence

from detection.treebank.brackets import Piece, pieces
from detection.treebank.word_pairs import Word, earlier_words

SAMPLE = 7  # sentences
# The labels that are phrases in nearly every treebank, with any function tags.
PHRASE_LABEL = re.compile(
    r"(?:(?:WH)?(?:[NVPAICDQX]|ADJ|ADV|CONJ|UC)P|NML|FRAG|S|SBARQ?|SQ|SINV|SPL|ROOT|TOP)(?![^-=_])"
)


class Notation(ABC):
    name: str  # stored with each file that has it

    @abstractmethod
    def fits(self, texts: Sequence[str]) -> bool:
        """Tell whether a file with these sentences has this notation."""

    @abstractmethod
    def plain(self, text: str) -> str:
        """Take the notation out of a sentence, which may be broken."""

    @abstractmethod
    def written(self, plain: str, original: str) -> str:
        """Put the notation of the `original` sentence into a corrected version of it."""


class WordNotation(Notation):
    """A notation that belongs to single words, and so follows them through any correction."""

    pattern: re.Pattern[str]  # from a leaf's opening bracket to the end of what this notation adds to it

    @abstractmethod
    def plain_word(self, found: re.Match[str]) -> str:
        """Return what stands in a match's place in the plain text."""

    @abstractmethod
    def written_word(self, leaf: Piece, originals: list[re.Match[str]], text: str) -> str:
        """Write a leaf of the plain `text`, up to its closing bracket, as the words that it continues were written."""

    def plain(self, text: str) -> str:
        return self.pattern.sub(self.plain_word, text)

    def written(self, plain: str, original: str) -> str:
        matches = self._by_plain_place(original)
        old_leaves, new_leaves = _leaves(self.plain(original)), _leaves(plain)
        originals = {}
        for old, new in zip(_words_and_empties(old_leaves), _words_and_empties(new_leaves), strict=True):
            earlier = earlier_words(_tagged(old), _tagged(new))
            for leaf, places in zip(new, earlier, strict=True):
                originals[leaf] = [matches[old[place].start] for place in places if old[place].start in matches]

        written, position = [], 0
        for leaf in new_leaves:
            written += [plain[position : leaf.start], self.written_word(leaf, originals[leaf], plain)]
            position = leaf.word_end
        return "".join([*written, plain[position:]])

    def _by_plain_place(self, text: str) -> dict[int, re.Match[str]]:
        """Return each match by the place at which its leaf starts in the plain text."""
        matches, taken_out = {}, 0
        for found in self.pattern.finditer(text):
            matches[found.start() - taken_out] = found
            taken_out += len(found[0]) - len(self.plain_word(found))
        return matches


def _leaves(text: str) -> list[Piece]:
    return [piece for piece in pieces(text) if piece.word]


def _words_and_empties(leaves: list[Piece]) -> tuple[list[Piece], list[Piece]]:
    """Empty elements can move past words, so each kind is followed by itself."""
    words = [leaf for leaf in leaves if not leaf.word.startswith("*")]
    return words, [leaf for leaf in leaves if leaf.word.startswith("*")]


def _tagged(leaves: list[Piece]) -> list[Word]:
    return [Word(leaf.label, leaf.word) for leaf in leaves]


def sample_of(texts: Sequence[str]) -> Sequence[str]:
    """Return a few sentences from all over a file."""
    return texts[:: len(texts) // SAMPLE + 1]
