"""Traces with a co-index, and whether another node of their sentence has it too."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from detection.arrays import Ints
from detection.treebank.forest import Forest
from detection.treebank.labels import INDEX, without_index


class Trace(NamedTuple):
    node: int
    name: str  # without its index: `*T*`
    has_partner: bool


def find_traces(forest: Forest, mistyped: Iterable[int] = ()) -> list[Trace]:
    """Any number in the label of a `mistyped` node counts as its index, since the partner may be `NP-SBJ1`."""
    traces = _indices(forest, [word if word[:1] == "*" else "" for word in forest.words], forest.word)
    bearers = Counter(key for _node, key in (*traces, *_indices(forest, forest.labels, forest.label)))
    for node in mistyped:
        label = without_index(forest.labels[forest.label[node]])
        bearers.update((int(forest.sentence[node]), number) for number in _numbers(label))
    return [Trace(node, without_index(forest.words[forest.word[node]]), bearers[key] > 1) for node, key in traces]


def _indices(forest: Forest, texts: list[str], text_of_node: Ints) -> list[tuple[int, tuple[int, int]]]:
    """Return each node whose text has a co-index, with its sentence and that index."""
    indices = [_numbers(match[0]) if (match := INDEX.search(text)) else [] for text in texts]
    nodes = np.flatnonzero(np.array(list(map(bool, indices)))[text_of_node])
    rows = zip(nodes.tolist(), forest.sentence[nodes].tolist(), text_of_node[nodes].tolist(), strict=True)
    return [(node, (sentence, number)) for node, sentence, text in rows for number in indices[text]]


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", text)]
