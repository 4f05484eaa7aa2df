"""What may have been meant by an illegal label, weighed by its spelling and by the tree around it."""

from collections.abc import Iterator
from typing import NamedTuple

from detection.treebank.forest import NONE
from detection.treebank.labels import Label, fold, without_index
from detection.treebank.typos import glue, spelling
from detection.treebank.typos.contexts import UNUSED, Contexts
from detection.treebank.typos.usage import PUNCTUATION_TAG, Level, Usage, rejects

COMMONEST_TAGS = 40  # that are tried on a word whose tag is missing


class Reading(NamedTuple):
    """`NP-DOBN-Háo` reads as the label `N-H`, with the mother `NP-DOB` and the text `áo`."""

    label: str
    coindex: str = ""  # as found inside the typed label; one at its end stays by itself
    mother: str = ""
    text: str = ""
    slips: int = 0  # the letters that differ from what was typed
    likelihood: float = 1  # of what was typed, if this was meant


class Reader:
    def __init__(self, usage: Usage) -> None:
        self.usage, self.features, self.forest = usage, usage.features, usage.features.forest
        self.contexts, self.lexicon = Contexts(usage), glue.Lexicon(usage.features)
        self._respellings: dict[tuple[str, Level], list[Reading]] = {}

    def weighed(self, node: int, level: Level) -> dict[Reading, float]:
        """Return each reading of a node's label with its probability, the likeliest first.

        If the likeliest finds a second label or some text there, so do all the others: none may drop it.
        """
        weights = {reading: self._weight(reading, node, level) for reading in self.readings(node, level)}
        ranked = sorted(weights, key=lambda reading: -weights[reading])
        kept = [each for each in ranked if (each.mother, each.text) == (ranked[0].mother, ranked[0].text)]
        total = sum(weights[reading] for reading in kept) or 1
        return {reading: weights[reading] / total for reading in kept}

    def safe(self, node: int, level: Level, readings: dict[Reading, float]) -> dict[Reading, float]:
        """Leave out the readings that may drop a syllable. Where a slip is as likely, the annotator decides."""
        if level is Level.WORD and glue.may_end_in_syllable(self.features.shown(node), self.usage, self.lexicon):
            return {reading: chance for reading, chance in readings.items() if reading.text or not reading.slips}
        return readings

    def is_plain_slip(self, node: int, reading: Reading) -> bool:
        """Tell whether every letter is surely right, so that only a hyphen, a space or case is amiss."""
        if reading.text:
            follows_function_tag = "-" in reading.label and reading.text.islower()
            word = self.forest.words[self.forest.word[node]]
            return follows_function_tag or self.lexicon.is_surely_one_word(reading.text, word)
        return not (reading.slips or reading.coindex or reading.mother)

    def word(self, node: int, reading: Reading) -> str:
        """Return the node's word with the text that the reading finds in its tag."""
        return reading.text + self.lexicon.joiner + self.forest.words[self.forest.word[node]]

    def _one_label(self, typed: str, level: Level) -> list[Reading]:
        """Return the readings as one legal label. A number in the label is kept, as a part of it or as its index."""
        if (typed, level) not in self._respellings:
            stem, index = spelling.split_index(typed)
            readings = [_respelled(stem, label, index) for label in spelling.near_labels(stem, level, self.usage)]
            if index:
                readings = [each for each in readings if not _has_digit(each.label)]
                numbered = filter(_has_digit, spelling.near_labels(typed, level, self.usage))
                readings += [_respelled(typed, label, "") for label in numbered]
            self._respellings[typed, level] = readings
        return self._respellings[typed, level]

    def readings(self, node: int, level: Level) -> list[Reading]:
        """If a tag may hold text, it is read in no way that would drop the text."""
        typed, word = self.features.shown(node), self.forest.words[self.forest.word[node]]
        whole = self._one_label(typed, level)
        if rejects(self.usage.tagset, typed):
            return self._in_place_of_rejected(node, level, whole)
        if pairs := list(self._two_labels(typed, level)):
            whole = [*pairs, *(each for each in whole if each.slips <= 1)]
        slips = min((each.slips for each in whole if not each.coindex), default=len(typed))
        if level is not Level.WORD:
            return [] if slips and glue.ends_in_text(typed, self.usage, self.lexicon) else whole
        if self.usage.is_legal(typed, Level.PHRASE):
            if PUNCTUATION_TAG.fullmatch(word) and word in self.usage.categories[level]:
                return [Reading(word, slips=len(typed))]  # punctuation is its own tag
            in_use = [each for each in whole if self.usage.times(each.label, level)]
            return [*in_use, *self._untagged(mother=typed)]
        glued = list(self._glued(self.forest.labels[self.forest.label[node]], word, is_near=slips <= 1))
        if not slips:
            glued = [each for each in glued if self.lexicon.times(f"{each.text} {word}")]
        return glued or whole

    def _in_place_of_rejected(self, node: int, level: Level, respellings: list[Reading]) -> list[Reading]:
        """It may have been typed on purpose, so any label that the corpus has in such a place is a reading too."""
        typed, usage = self.features.shown(node), self.usage
        commoner = [each for each in respellings if usage.times(each.label, level) > usage.times(typed, level)]
        readings = {each.label: each for each in commoner if each.slips <= 1}
        parts = Label.parse(typed)
        kept = tuple(name for name in parts.functions if name not in usage.tagset.rejected)
        others = [str(Label(parts.category, kept))]
        for label, _times in usage.legal[level].most_common(spelling.COMMONEST):
            if set(kept).issubset(Label.parse(label).functions) and self.contexts.times_alike(label, level, node):
                others.append(label)
        for label in others:
            if usage.is_legal(label, level) and usage.times(label, level):
                readings.setdefault(label, Reading(label, slips=len(typed), likelihood=spelling.LETTER_SLIP))
        return list(readings.values())

    def _two_labels(self, typed: str, level: Level) -> Iterator[Reading]:
        for mother, rest in self._mothers(typed):
            label = rest.removeprefix("-") if level is Level.WORD else rest
            if label[:1].isalpha() and self.usage.is_legal(label, level):
                yield Reading(label, mother=mother, likelihood=spelling.MARK_SLIP)

    def _mothers(self, typed: str) -> Iterator[tuple[str, str]]:
        """Yield each phrase label that the typed label starts with, and the rest."""
        for place in range(1, len(typed)):
            if typed[0].isalpha() and self.usage.is_legal(typed[:place], Level.PHRASE):
                yield typed[:place], typed[place:]

    def _glued(self, typed: str, word: str, *, is_near: bool) -> Iterator[Reading]:
        for mother, rest in [("", typed), *self._mothers(typed)]:
            for tag, text in glue.splits(rest, word, self.usage, self.lexicon, is_near=is_near):
                likelihood = self.lexicon.likelihood(text, word) * (spelling.LETTER_SLIP if mother else 1)
                if tag:
                    yield Reading(tag, mother=mother, text=text, likelihood=likelihood)
                else:
                    yield from self._untagged(mother, text, likelihood)

    def _untagged(self, mother: str = "", text: str = "", likelihood: float = 1) -> Iterator[Reading]:
        for tag, _times in self.usage.legal[Level.WORD].most_common(COMMONEST_TAGS):
            yield Reading(tag, mother=mother, text=text, slips=1, likelihood=likelihood * spelling.LETTER_SLIP)

    def _weight(self, reading: Reading, node: int, level: Level) -> float:
        """Return the reading's probability times a constant: its count, its likelihood, and its fit to the tree."""
        contexts, label = self.contexts, reading.label
        if reading.mother:
            mother = without_index(reading.mother)
            times = contexts.times_alone_under(label, level, mother) + UNUSED * self._share(label, level)
            outer = contexts.outer_fit(mother, Level.PHRASE, node)
        else:
            times = self.usage.times(label, level) or UNUSED
            outer = contexts.outer_fit(label, level, node)
        if reading.text:
            inner = contexts.word_fit(label, self.lexicon.numbers.get(fold(self.word(node, reading)), NONE))
        else:
            inner = contexts.inner_fit(label, level, node)
        return times * reading.likelihood * outer * inner

    def _share(self, label: str, level: Level) -> float:
        return (self.usage.times(label, level) + 1) / (self.usage.legal[level].total() + 1)


def _respelled(typed: str, label: str, index: str) -> Reading:
    slips, likelihood = spelling.letter_slips(typed, label), spelling.likelihood(typed, label)
    return Reading(label, index, slips=slips, likelihood=likelihood)


def _has_digit(label: str) -> bool:
    return any(map(str.isdigit, label))
