"""How often each phrase label, word tag and function tag occurs."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from detection.arrays import Mask
from detection.treebank.forest import Forest
from detection.treebank.labels import Label

TABLES = ("phrases", "words", "functions")  # as in a tag set
type Counts = dict[str, Counter[str]]  # by table


def count_labels(forest: Forest) -> Counts:
    """A category counts as a phrase label above other nodes, and as a word tag above a word or an empty element."""
    return _count(forest, forest.depth > 0)


def only_on(forest: Forest, nodes: Collection[int]) -> dict[str, list[str]]:
    """Return, by table, the labels that occur on these nodes and on no other."""
    is_given = np.zeros(len(forest.label), bool)
    is_given[list(nodes)] = True
    here, elsewhere = _count(forest, is_given), _count(forest, ~is_given & (forest.depth > 0))
    return {table: sorted(here[table].keys() - elsewhere[table].keys()) for table in TABLES}


def _count(forest: Forest, is_counted: Mask) -> Counts:
    counts: Counts = {table: Counter() for table in TABLES}
    for table, is_at_level in [("phrases", forest.is_phrase), ("words", ~forest.is_phrase)]:
        uses = np.bincount(forest.label[is_at_level & is_counted])
        for number in np.flatnonzero(uses).tolist():
            label, times = Label.parse(forest.labels[number]), int(uses[number])
            counts[table][label.category] += times
            counts["functions"].update(dict.fromkeys(label.functions, times))
    return counts
