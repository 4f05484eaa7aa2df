"""Find the start of a word in its tag, where the space between them is lost: `(N-Hbánh mì)`, `(M7 triệu)`."""

import re
from collections import Counter
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from detection.treebank.features import NodeFeatures
from detection.treebank.labels import category, fold
from detection.treebank.typos.spelling import COMMONEST, letters
from detection.treebank.typos.usage import Level, Usage
from detection.treebank.vocabulary import Vocabulary

VOWEL = re.compile("[aeiouy]", re.IGNORECASE)
FUNCTION_TAG = re.compile(r"(?:^|[a-zA-Z])[-_]+[A-Z]+(?:[-=]\d+)*$")
COMPOUNDING = 0.05  # the share of words with several syllables, from which a corpus is taken to write syllables apart
UNSEEN = 0.1  # stands in for the count of a syllable that the corpus does not have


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
        return Vocabulary(self._features.forest).joiner

    @cached_property
    def has_compounds(self) -> bool:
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
        return self.has_compounds and (completes or not _could_be_in_a_tag(text))

    def is_fragment(self, word: str) -> bool:
        """Tell whether a word of the corpus stands alone nowhere else."""
        return self.times(word) <= 1

    def likelihood(self, text: str, word: str) -> float:
        """Return how likely `text` is to stand before `word`, from 0 to 1."""
        if self.times(f"{text} {word}"):
            return 1
        if text in (text.lower(), text.upper(), text.capitalize()) and not re.search("-[A-Z]", text):
            times = self._syllables[fold(text)] or UNSEEN
        else:  # it holds a piece of the label, so the shorter the better
            times = UNSEEN ** (len(text) + 1)
        return times / (len(self._words) + times)


def splits(typed: str, word: str, usage: Usage, lexicon: Lexicon, *, is_near: bool) -> list[Split]:
    """Return the best ways to read a tag as a legal one and some text. `is_near` says that a slip explains it too.

    A word that the corpus has comes first, then a tag that it uses, then any legal tag, and last a missing one.
    """
    known, guessed = [], []
    for place in range(len(typed)):
        tag, rest = typed[:place], typed[place:]
        text = rest.lstrip("-_")
        if tag == "_" or not text.strip("-_=") or FUNCTION_TAG.search(rest):
            continue
        if lexicon.times(f"{text} {word}"):  # the corpus has this word, so the tag may even have a slip of its own
            if not tag or (tag := _legal_spelling(tag, usage)):
                known.append(Split(tag, text))
        elif _may_end_before(tag, rest, usage) and (
            _follows_function_tag(tag, rest, usage) or _is_text(text, word, lexicon, is_near)
        ):
            guessed.append(Split(tag, text))
    in_use = [each for each in guessed if usage.category_times(category(each.tag), Level.WORD)]
    return known or in_use or [each for each in guessed if each.tag] or guessed


def ends_in_text(typed: str, usage: Usage, lexicon: Lexicon) -> bool:
    """Tell whether a phrase's label has a syllable stuck to it."""
    ends = (typed[place:] for place in range(1, len(typed)) if usage.is_legal(typed[:place], Level.PHRASE))
    return any(not end.isascii() or (len(end) > 1 and lexicon.has_syllable(end)) for end in ends if end.islower())


def may_end_in_syllable(typed: str, usage: Usage, lexicon: Lexicon) -> bool:
    """Tell whether a word's tag is a legal one and a small vowel, which may be a slip or a syllable: `(Ve ngại)`."""
    tag, last = typed[:-1], typed[-1:]
    return lexicon.has_compounds and last.islower() and bool(VOWEL.match(last)) and usage.is_legal(tag, Level.WORD)


def _may_end_before(tag: str, rest: str, usage: Usage) -> bool:
    if not tag:
        return not (rest.isascii() and rest[0].isupper())  # which looks like a tag of some other tag set
    takes_head_mark = bool(usage.tagset.head_mark) and rest.startswith(f"-{usage.tagset.head_mark}")
    return usage.is_legal(tag, Level.WORD) and not takes_head_mark


def _follows_function_tag(tag: str, rest: str, usage: Usage) -> bool:
    """Function tags and head marks are capitals, so small letters after one are text: `(N-Hy tá)`.

    Only a consonant that the category has lost is not, as in `N-Hp` for `Np-H`.
    """
    belongs_to_category = not VOWEL.search(rest) and usage.is_legal(category(tag) + rest, Level.WORD)
    return bool(FUNCTION_TAG.search(tag)) and rest[0].islower() and not belongs_to_category


def _legal_spelling(tag: str, usage: Usage) -> str:
    """Return the legal tag that differs at most in case and hyphens, or else nothing."""
    if usage.is_legal(tag, Level.WORD):
        return tag
    used = islice(usage.legal[Level.WORD], COMMONEST)
    return next((each for each in used if letters(each) == letters(tag) and tag[-1] not in "-_"), "")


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
