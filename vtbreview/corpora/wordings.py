"""Sentences by their words, which outlast a new annotation."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from detection.treebank.difference import real_words
from detection.treebank.labels import fold
from detection.treebank.reader import read_forest
from detection.treebank.words import words_in
from vtbreview import bulk

BATCH = 20_000  # trees that are read at a time, which bounds the memory


class Wording(NamedTuple):
    words: str  # in one spelling
    is_readable: bool


def wordings(texts: Iterable[str]) -> Iterator[Wording]:
    for some in bulk.chunks(texts, BATCH):
        forest = read_forest(some)
        for i, text in enumerate(some):
            is_readable = i not in forest.problems
            yield Wording(fold(" ".join(real_words(forest, i) if is_readable else words_in(text))), is_readable)


def words_of_each(texts: Iterable[str]) -> list[str]:
    return [wording.words for wording in wordings(texts)]
