"""The corpus's words and their tags. Its rare words stand for those that it lacks."""

import math
from collections import Counter

import numpy as np

from detection.recovery.smoothing import WittenBell
from detection.treebank.forest import Forest
from detection.treebank.labels import Label, fold
from detection.treebank.vocabulary import Vocabulary

HEAD_MARK = "H"
START = ""  # the tag before a sentence's first
MARK = "."  # the shape of punctuation and symbols
RARE = 2  # occurrences, at most
LETTER = 1 / 30  # the probability of each letter of a syllable that was never seen
ENDING = 2  # letters at the end of a word that hint at its tag
LIKELY_TAGS = 8  # tried for each word


class Lexicon:
    def __init__(self, forest: Forest) -> None:
        leaves = np.flatnonzero(forest.is_word)
        tags = np.array([bare_tag(label) for label in forest.labels], object)[forest.label[leaves]]
        words = np.array(forest.words, object)[forest.word[leaves]]
        before = np.where(np.diff(forest.sentence[leaves], prepend=-1) > 0, START, np.roll(tags, 1))
        tagged = Counter(zip(words, tags, strict=True))
        spellings = {word: fold(word) for word, _tag in tagged}

        self.next_tag = WittenBell(Counter(zip(before, tags, strict=True)))
        self.joiner = Vocabulary(forest).joiner
        self._size = len(leaves)
        self._words: Counter[str] = Counter()
        self._tags: dict[str, Counter[str]] = {}  # by the word as it is written, and in lower case
        self._folded_tags: dict[str, Counter[str]] = {}
        for (word, tag), times in tagged.items():
            self._words[spellings[word]] += times
            self._tags.setdefault(word, Counter())[tag] += times
            self._folded_tags.setdefault(spellings[word], Counter())[tag] += times

        rare = [(word, tag) for word, tag in tagged if self._words[spellings[word]] <= RARE] or list(tagged)
        self._rare_tags = WittenBell(Counter((shape(word), word[-ENDING:], tag) for word, tag in rare))
        self._shapes = Counter(shape(word) for word, _tag in rare)
        self._syllables = Counter(syllable for word in self._words for syllable in word.split())
        self._syllable_count = self._syllables.total()
        marks = [(word, tag) for word, tag in tagged if shape(word) == MARK]
        self._marks_tag_themselves = 2 * sum(word == tag for word, tag in marks) > len(marks)

    def __len__(self) -> int:
        return len(self._words)

    def __contains__(self, word: str) -> bool:
        return fold(word) in self._words

    def could_be_word(self, word: str) -> bool:
        """Tell whether the corpus has this word, or rare ones of its shape that hold no punctuation."""
        return word in self or (shape(word) in self._shapes and MARK not in shape(word))

    def log_probability(self, word: str) -> float:
        """Return log P(word). A new word is as likely as its shape among the rare ones, and as its syllables."""
        if times := self._words[fold(word)]:
            return math.log(times / self._size)
        of_shape = math.log((self._shapes[shape(word)] + 1) / (self._size + 2))
        return of_shape + sum(map(self._log_syllable, fold(word).split()))

    def _log_syllable(self, syllable: str) -> float:
        if times := self._syllables[syllable]:
            return math.log(times / self._syllable_count)
        return (len(syllable) + 1) * math.log(LETTER)

    def tag_probability(self, tag: str, word: str) -> float:
        """Return P(tag | word), by the word's shape, then by the word in any case, then by the word as written."""
        probability = self._rare_tags.probability(tag, (shape(word), word[-ENDING:]))
        for seen in (self._folded_tags.get(fold(word)), self._tags.get(word)):
            if seen:
                probability = (seen[tag] + probability) / (seen.total() + 1)
        return probability

    def log_emission(self, label: str, word: str) -> float:
        """Return log P(word | tag), by Bayes' rule."""
        tag = bare_tag(label)
        return self.log_probability(word) + math.log(self.tag_probability(tag, word) / self.next_tag.probability(tag))

    def likely_tags(self, word: str) -> list[str]:
        """Return the tags worth trying for a word, the likeliest first."""
        if shape(word) == MARK and self._marks_tag_themselves and word not in self:
            return [word]
        alike = self._rare_tags.outcomes((shape(word),)) or self._rare_tags.outcomes()
        tags = {*self._folded_tags.get(fold(word), ()), *alike}
        return sorted(tags, key=lambda tag: (-self.tag_probability(tag, word), tag))[:LIKELY_TAGS]


def bare_tag(label: str) -> str:
    """Drop the head mark and the index, which belong to the tree and not to the word."""
    parts = Label.parse(label)
    return str(Label(parts.category, tuple(name for name in parts.functions if name != HEAD_MARK)))


def shape(word: str) -> str:
    """Give each syllable a sign: `Hà Nội` is `Aa Aa`, `5 triệu` is `9 a`, and `UBND` is `AA`."""
    return " ".join(map(_syllable_shape, word.replace("_", " ").split())) or MARK


def _syllable_shape(syllable: str) -> str:
    if any(map(str.isdigit, syllable)):
        return "a9" if any(map(str.isalpha, syllable)) else "9"
    if not any(map(str.isalpha, syllable)):
        return MARK
    if syllable.isupper() and len(syllable) > 1:
        return "AA"
    return "Aa" if syllable[0].isupper() else "a"
