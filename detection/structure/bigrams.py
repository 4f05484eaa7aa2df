"""A quick grammar, P(daughter | mother, left sister), which picks the repairs that are worth a closer look.

NONE stands for the start of a phrase, and for its end.
"""

import numpy as np

from detection.arrays import Records, mix
from detection.structure import counts
from detection.structure.compiling import compiled
from detection.structure.counts import UNSEEN, add, extended, smoothed
from detection.structure.trees import Treebank, label_of, load
from detection.treebank.features import NodeFeatures, at
from detection.treebank.forest import NONE


def counted(features: NodeFeatures, treebank: Treebank) -> Records:
    forest, label = features.forest, features.label
    bigrams = len(np.unique(mix(at(label, forest.mother), at(label, forest.left), label)))
    # A bigram and the stop after it have two contexts, each with an outcome. Metadata can hide as many again.
    table = counts.new_table(16 * bigrams)
    _count_all(treebank, table)
    return table


@compiled
def _count_all(treebank: Treebank, table: Records) -> None:
    for sentence in range(len(treebank.first) - 1):
        count(table, load(treebank, sentence), 1)


@compiled
def count(table: Records, tree: Records, times: int) -> None:
    for node in tree:
        if node.length and node.mother != NONE:
            _add(table, tree[node.mother].label, label_of(tree, node.left), node.label, times)
        if node.last != NONE:
            _add(table, node.label, tree[node.last].label, NONE, times)


@compiled
def _add(table: Records, mother: int, left: int, daughter: int, times: int) -> None:
    context = extended(0, mother)
    add(table, context, daughter, times)
    add(table, extended(context, left), daughter, times)


@compiled
def probability(table: Records, mother: int, left: int, daughter: int) -> float:
    context = extended(0, mother)
    return smoothed(table, extended(context, left), daughter, smoothed(table, context, daughter, UNSEEN))
