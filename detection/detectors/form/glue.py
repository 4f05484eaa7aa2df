"""Find the start of a word in its tag, where the space between them is lost: `(N-Hbánh mì)`, `(M7 triệu)`."""

import re
from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np

from detection.detectors.form.usage import Level, Usage
from detection.treebank.features import NodeFeatures
from detection.treebank.labels import fold

VOWEL = re.compile("[aeiouy]", re.IGNORECASE)
FUNCTION_TAG = re.compile(r"(?:^|[a-zA-Z])-+[A-Z]+(?:[-=]\d+)*$")
COMPOUNDING = 0.05  # the share of words with several syllables, from which a corpus is taken to write syllables apart
UNSEEN_LETTER = 0.1  # how much rarer each letter makes a syllable that the corpus does not have


class Split(NamedTuple):
    tag: str  # empty if it was left out altogether
    text: str


class Lexicon:
    """The words and syllables of a corpus, in one spelling."""

    def __init__(self, features: NodeFeatures) -> None:
        self._features = features

    @cached_property
    def _words(self) -> Counter[str]:
        counts = np.bincount(self._features.word[self._features.forest.is_word], minlength=len(self._features.words))
        return Counter(dict(zip(self._features.words, counts.tolist(), strict=True)))

    @cached_property
    def _syllables(self) -> Counter[str]:
        return Counter(syllable for word in self._words for syllable in word.split())

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Word -> its place in the features' `words`."""
        return {word: number for number, word in enumerate(self._features.words)}

    @cached_property
    def joiner(self) -> str:
        words = self._features.forest.words
        return "_" if sum("_" in word for word in words) > sum(" " in word for word in words) else " "

    @cached_property
    def _has_compounds(self) -> bool:
        return sum(times for word, times in self._words.items() if " " in word) > COMPOUNDING * self._words.total()

    def times(self, word: str) -> int:
        return self._words[fold(word)]

    def has_syllable(self, text: str) -> bool:
        return fold(text) in self._syllables

    def is_surely_one_word(self, text: str, word: str) -> bool:
        """Tell whether `text` is the start of the word, rather than the end of a tag that the corpus has made up."""
        if self.times(f"{text} {word}"):
            return True
        completes = self.has_syllable(text) and self.is_fragment(word)
        return self._has_compounds and (completes or not _could_be_in_a_tag(text))

    def is_fragment(self, word: str) -> bool:
        """Tell whether a word of the corpus stands alone nowhere else."""
        return self.times(word) <= 1

    def likelihood(self, text: str, word: str) -> float:
        """Return how likely `text` is to stand before `word`, from 0 to 1."""
        if self.times(f"{text} {word}"):
            return 1
        is_cased_as_a_word = text in (text.lower(), text.upper(), text.capitalize())
        seen = self._syllables[fold(text)] if is_cased_as_a_word else 0
        return (seen or UNSEEN_LETTER ** len(text)) / (len(self._words) + seen)


def splits(typed: str, word: str, usage: Usage, lexicon: Lexicon, *, is_near: bool) -> list[Split]:
    """Return the ways to read a tag as a legal one and some text. `is_near` says that one slip explains it too."""
    found = []
    for place in range(len(typed)):
        tag, rest = typed[:place], typed[place:]
        text = rest.lstrip("-_")
        if not text.strip("-_=") or FUNCTION_TAG.search(rest):
            continue
        if tag and not usage.is_legal(tag, Level.WORD):
            continue
        looks_like_a_tag = not tag and text.isascii() and text[0].isupper()
        if lexicon.times(f"{text} {word}") or (not looks_like_a_tag and _is_text(text, word, lexicon, is_near)):
            found.append(Split(tag, text))
    return found


def _could_be_in_a_tag(text: str) -> bool:
    return text.isascii() and text.replace("-", "").isalpha()


def _is_text(text: str, word: str, lexicon: Lexicon, is_near: bool) -> bool:
    """Tell a syllable from stray letters. In doubt it is a syllable, which no suggestion then drops."""
    if not _could_be_in_a_tag(text):
        return True
    is_fragment = lexicon.is_fragment(word)
    has_vowel = bool(VOWEL.search(text))
    if len(text) == 1:
        return is_fragment and has_vowel and lexicon.has_syllable(text)
    if lexicon.has_syllable(text):
        return True
    return (has_vowel and is_fragment) if is_near else (has_vowel or is_fragment)
