"""Where a corpus uses each label, and which labels count as legal in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property

import numpy as np

from detection.arrays import Ints
from detection.chances import SLIP_RATE
from detection.treebank.features import NodeFeatures
from detection.treebank.labels import Label, category
from detection.treebank.tagset import OWN, Tagset

CERTAIN = 0.99  # the chance of what cannot be right
FEWEST_REGULAR = 3  # what occurs less often is no convention, however small the corpus
TYPO_RARITY = 4  # a typo is at least this many times rarer than the labels near it
OTHER_LEVEL_RARITY = 10  # a label that belongs on two levels is less than this many times rarer on one
SHARED_TAGS = 0.25  # the share of words with such labels, from which a corpus has one set of labels for both levels
SLIP_RARITY = round(1 / SLIP_RATE)
PUNCTUATION_TAG = re.compile(r"[\W_]+|-[A-Z]+-")
LIKE_EMPTY = re.compile(r"^(\*|0$)|\*([-=]\d+)*$")  # an empty element, even one that has lost a star
COMPOUND_JOINER = re.compile(r"[_+]")  # within a category, as in `ADV+P` or `no_et_nf`


class Level(StrEnum):
    """What a label stands on. The value is the tgrep relation that says so."""

    PHRASE = "< (* < *)"
    WORD = f"<: (* !< *) !< /{LIKE_EMPTY.pattern}/"
    EMPTY = f"<: (/{LIKE_EMPTY.pattern}/ !< *)"


def is_regular(times: int, usual_times: int, rarity: int) -> bool:
    """Tell a convention from a slip, which is at least `rarity` times rarer than the usual form."""
    return times >= FEWEST_REGULAR and times * rarity > usual_times


def rejected_part(tagset: Tagset, label: str) -> str | None:
    """Return the part of a label that a lead has said no to. What the tag set lists is legal all the same."""
    name, functions, _index = Label.parse(label)
    if name in tagset.rejected and not tagset.knows(name):
        return name
    return next((each for each in functions if each in tagset.rejected and each not in tagset.functions), None)


def rejects(tagset: Tagset, label: str) -> bool:
    return rejected_part(tagset, label) is not None


class Usage:
    """The labels of a corpus, without their indices. Legal are the tag set's, and those that `accept` adds."""

    def __init__(self, features: NodeFeatures) -> None:
        self.features, self.tagset = features, features.tagset
        self.has_tagset = self.tagset.name != OWN
        self.nodes = {level: _by_label(features, nodes) for level, nodes in _by_level(features).items()}
        self.of_category = {level: _by_category(self.nodes[level]) for level in Level}
        self.legal: dict[Level, Counter[str]] = {level: Counter() for level in Level}  # of the labels in use
        self.categories: dict[Level, set[str]] = {level: set() for level in Level}
        self.functions: set[str] = set()
        self._pieces: dict[Level, set[str]] = {level: set() for level in Level}
        if self.has_tagset:
            self.categories[Level.PHRASE].update(self.tagset.phrases)
            self.categories[Level.WORD].update(self.tagset.words)
            self.categories[Level.EMPTY].update(self.tagset.phrases, self.tagset.words)
            self.functions.update(self.tagset.functions)

    def times(self, label: str, level: Level) -> int:
        return len(self.nodes[level].get(label, ()))

    def category_times(self, name: str, level: Level) -> int:
        return sum(self.times(label, level) for label in self.of_category[level].get(name, ()))

    def variants(self, label: str, level: Level) -> list[tuple[str, Level]]:
        """Return the labels in use that are illegal for the same part, as `NP-FOC` and `PP-FOC` are, with this one."""
        name, functions, _index = Label.parse(label)
        unknown = self._unknown_parts(label, level)
        if unknown and name not in unknown:
            candidates = self._of_function[next(each for each in functions if each in unknown)]
        elif unknown and not self.other_level(label, level):
            candidates = [(each, level) for each in self.of_category[level][name]]
        else:
            return [(label, level)]
        return [each for each in candidates if self._unknown_parts(*each) >= unknown]

    def times_with_variants(self, label: str, level: Level) -> int:
        return sum(self.times(*each) for each in self.variants(label, level))

    @cached_property
    def tags_words_as_phrases(self) -> bool:
        """Whether phrase labels serve as word tags throughout, as in Sejong's `(VP (AP 잘) (VP 자))`."""
        tags = {name: self.category_times(name, Level.WORD) for name in self.of_category[Level.WORD]}
        shared = sum(
            times
            for name, times in tags.items()
            if is_regular(self.category_times(name, Level.PHRASE), times, OTHER_LEVEL_RARITY)
        )
        return shared > SHARED_TAGS * sum(tags.values())

    def commonest_first(self) -> list[tuple[str, Level]]:
        used = [(label, level) for level in Level for label in self.nodes[level]]
        return sorted(used, key=lambda each: (-self.times(*each), each[0]))

    def accept(self, label: str, level: Level) -> None:
        """Make a label legal, and its parts in any combination."""
        parts = Label.parse(label)
        self.legal[level][label] = self.times(label, level)
        self.categories[level].add(parts.category)
        self.functions.update(parts.functions)
        self._pieces[level].update(COMPOUND_JOINER.split(parts.category))

    def is_legal(self, label: str, level: Level) -> bool:
        if PUNCTUATION_TAG.fullmatch(label):
            return level is not Level.PHRASE
        name, functions, _index = Label.parse(label)
        repeats = len(set(functions)) < len(functions)
        return self._is_category(name, level) and self.functions.issuperset(functions) and not repeats

    def other_level(self, label: str, level: Level) -> Level | None:
        """Return where an illegal label belongs, if it is a phrase label on a word or the reverse."""
        other = {Level.PHRASE: Level.WORD, Level.WORD: Level.PHRASE}.get(level)
        return other if other and self.is_legal(label, other) else None

    @cached_property
    def _of_function(self) -> dict[str, list[tuple[str, Level]]]:
        labels = defaultdict(list)
        for label, level in self.commonest_first():
            for name in set(Label.parse(label).functions):
                labels[name].append((label, level))
        return labels

    def _unknown_parts(self, label: str, level: Level) -> set[str]:
        name, functions, _index = Label.parse(label)
        unknown = set(functions) - self.functions
        return unknown if self._is_category(name, level) else {name, *unknown}

    def _is_category(self, name: str, level: Level) -> bool:
        if name in self.categories[level]:
            return True
        if level is Level.EMPTY:
            return self._is_category(name, Level.PHRASE) or self._is_category(name, Level.WORD)
        if not self.has_tagset:
            return self._pieces[level].issuperset(COMPOUND_JOINER.split(name))
        return self.tagset.is_word_tag(name) if level is Level.WORD else self.tagset.is_phrase_label(name)


def _by_level(features: NodeFeatures) -> dict[Level, Ints]:
    forest = features.forest
    empty = np.array([bool(LIKE_EMPTY.search(word)) for word in features.words], bool)[features.word]
    masks = {Level.PHRASE: forest.is_phrase, Level.WORD: ~forest.is_phrase & ~empty, Level.EMPTY: empty}
    return {level: np.flatnonzero(mask & (forest.depth > 0)).astype(np.int32) for level, mask in masks.items()}


def _by_category(labels: Iterable[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for label in labels:
        groups[category(label)].append(label)
    return groups


def _by_label(features: NodeFeatures, nodes: Ints) -> dict[str, Ints]:
    nodes = nodes[np.argsort(features.label[nodes], kind="stable")]
    groups = np.split(nodes, np.flatnonzero(np.diff(features.label[nodes])) + 1)
    return {features.shown(group[0]): group for group in groups if len(group)}
