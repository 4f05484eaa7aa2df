"""How often each phrase label, word tag and function tag occurs."""

from collections import Counter

import numpy as np

from detection.treebank.forest import Forest
from detection.treebank.labels import Label

TABLES = ("phrases", "words", "functions")  # as in a tag set
type Counts = dict[str, Counter[str]]  # by table


def count_labels(forest: Forest) -> Counts:
    """A category counts as a phrase label above other nodes, and as a word tag above a word or an empty element."""
    counts: Counts = {table: Counter() for table in TABLES}
    for table, is_at_level in [("phrases", forest.is_phrase), ("words", ~forest.is_phrase)]:
        uses = np.bincount(forest.label[is_at_level & (forest.depth > 0)])
        for number in np.flatnonzero(uses).tolist():
            label, times = Label.parse(forest.labels[number]), int(uses[number])
            counts[table][label.category] += times
            counts["functions"].update(dict.fromkeys(label.functions, times))
    return counts
