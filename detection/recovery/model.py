"""What a corpus's readable trees say about a likely tree."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from detection.recovery.grammar import Grammar
from detection.recovery.lexicon import Lexicon
from detection.treebank.labels import WRAPPER
from detection.treebank.reader import read_forest

SAMPLE_TREES = 6000  # enough to learn from, and few enough to count while somebody waits
SAMPLE_CHARACTERS = 2_500_000


class Model(NamedTuple):
    grammar: Grammar
    lexicon: Lexicon
    wrapped: bool  # whether its trees are written inside one more pair of brackets


def learn(texts: Iterable[str]) -> Model:
    """Count the first trees of `texts`, up to the size of a sample."""
    sample, characters = [], 0
    for text in islice(texts, SAMPLE_TREES):
        sample.append(text)
        characters += len(text)
        if characters > SAMPLE_CHARACTERS:
            break
    forest = read_forest(sample)
    wrapped = 2 * sum(bool(WRAPPER.match(text)) for text in sample) > len(sample)
    return Model(Grammar(forest), Lexicon(forest), wrapped)
