"""How a corpus writes and tags its words."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import numpy as np

from detection.arrays import Ints
from detection.treebank.forest import Forest
from detection.treebank.labels import fold

JOINERS = re.compile(r"[\s_]+")
STRAY_JOINERS = {  # the name of a flag -> a place where no joiner belongs, for the `regex` module
    "_x ⇒ x": r"^_+(?=[^_])|(?<=[^_])_+$",
    "x_._y ⇒ x.y": r"(?<=[\p{L}\p{M}\p{N}])[\s_]+([.,])[\s_]*",
    "x__y ⇒ x_y": r"(?<=[^\s_])[ _]{2,}(?=[^\s_])",
}
JOINING_SHARE = 0.01  # of the words: with fewer joined ones, an underscore is a character like any other
LONGEST_WORD = 4  # in syllables, when plain text is cut into words


class Vocabulary:
    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self._tags: dict[str, str] = {}

    @cached_property
    def counts(self) -> dict[str, int]:
        """Each leaf as written, and its occurrences. Empty elements and metadata count, as they do in a search."""
        counts = np.bincount(self.forest.word[~self.forest.is_phrase], minlength=len(self.forest.words))
        return {word: count for word, count in zip(self.forest.words, counts.tolist(), strict=True) if count}

    @cached_property
    def _joiners(self) -> Counter[str]:
        counts = np.bincount(self.forest.word[self.forest.is_word], minlength=len(self.forest.words))
        return Counter({joiner: int(counts[[joiner in word for word in self.forest.words]].sum()) for joiner in " _"})

    @cached_property
    def joiner(self) -> str:
        """What stands between the syllables of a word: a space or an underscore."""
        return self._joiners.most_common(1)[0][0]

    @cached_property
    def joins_syllables(self) -> bool:
        return bool(self._joiners.total() > JOINING_SHARE * self.forest.is_word.sum())

    @cached_property
    def normal_form(self) -> Literal["NFC", "NFD"]:
        """Whether most accented letters are composed or decomposed."""
        composed = sum(unicodedata.is_normalized("NFC", word) for word in self.counts)
        decomposed = sum(unicodedata.is_normalized("NFD", word) for word in self.counts)
        return "NFC" if composed >= decomposed else "NFD"

    def joined(self, syllables: str) -> str:
        """Write syllables as one word of this corpus."""
        return JOINERS.sub(self.joiner, syllables).strip(self.joiner)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.forest.folded[0]) if word}

    @cached_property
    def _by_word(self) -> tuple[Ints, Ints]:
        """The leaves in order of their folded word, and where each word's leaves start."""
        words, word = self.forest.folded
        leaves = np.flatnonzero(~self.forest.is_phrase)
        leaves = leaves[np.argsort(word[leaves], kind="stable")]
        return leaves, np.searchsorted(word[leaves], np.arange(len(words) + 1))

    def nodes(self, word: str) -> Ints:
        """Return the leaves that hold a word, in any case and spelling."""
        leaves, starts = self._by_word
        number = self._numbers.get(fold(word))
        return leaves[:0] if number is None else leaves[starts[number] : starts[number + 1]]

    def commonest_tag(self, leaves: Ints) -> str:
        """Return the leaves' commonest tag, without head mark or function tags."""
        return self.forest.categories[np.bincount(self.forest.category[leaves]).argmax()]

    def tag(self, word: str) -> str:
        """Return a word's usual tag. A new word gets that of the rarest words that look like it."""
        if word not in self._tags:
            leaves = self.nodes(word)
            self._tags[word] = self.commonest_tag(leaves) if len(leaves) else self._tags_by_shape[_shape(word)]
        return self._tags[word]

    @cached_property
    def _tags_by_shape(self) -> dict[str, str]:
        forest = self.forest
        leaves, starts = self._by_word
        hapaxes = leaves[starts[:-1][np.diff(starts) == 1]]
        hapaxes = hapaxes[forest.is_word[hapaxes]]
        shapes = np.array([_shape(forest.words[word]) for word in forest.word[hapaxes].tolist()])
        commonest = self.commonest_tag(np.flatnonzero(forest.is_word))
        tags = {shape: self.commonest_tag(hapaxes[shapes == shape]) for shape in set(shapes.tolist())}
        return defaultdict(lambda: commonest, tags)

    def segment(self, syllables: Sequence[str]) -> list[str]:
        """Cut syllables into words, by longest match from the left."""
        words, start = [], 0
        while start < len(syllables):
            end = min(start + LONGEST_WORD, len(syllables))
            while end > start + 1 and not len(self.nodes(" ".join(syllables[start:end]))):
                end -= 1
            words.append(self.joiner.join(syllables[start:end]))
            start = end
        return words


def _shape(word: str) -> str:
    if word[0].isdigit():
        return "number"
    return "capitalised" if word[0].isupper() else "other"
