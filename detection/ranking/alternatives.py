"""Keep a model's other labels from spoiling what its counts cannot see: a `WH`, and a phrase's number of heads."""

import numpy as np

from detection.arrays import Ints, Mask, group, mix
from detection.ranking.prediction import Prediction
from detection.ranking.questions import Question
from detection.ranking.slips import loses_wh
from detection.treebank.features import NodeFeatures
from detection.treebank.forest import NONE
from detection.treebank.labels import Label
from detection.treebank.typos.usage import rejects

FEWEST_PRECEDENTS = 3  # for a label that brings a head mark to a place, or takes it away; fewer may all be slips


def admissible(prediction: Prediction, question: Question) -> Prediction:
    """Drop the alternatives that cannot be suggested, and the decisions whose likeliest one cannot."""
    of, nodes = question.of, question.nodes[prediction.decisions]
    found = np.broadcast_to(of.label[nodes, None], prediction.alternatives.shape)
    alternatives = _keeping_heads(of, nodes, prediction.alternatives)
    is_useless = (alternatives == NONE) | (alternatives == found) | _loses_wh(of.labels, found, alternatives)
    is_useless |= is_rejected(of, alternatives)
    of_alternatives = np.where(is_useless, 0, prediction.of_alternatives)
    kept = of_alternatives[:, 0] > 0
    prediction = prediction._replace(alternatives=alternatives, of_alternatives=of_alternatives)
    return Prediction(*(each[kept] for each in prediction))


def is_rejected(of: NodeFeatures, labels: Ints) -> Mask:
    """Tell which of some labels, or NONE, have a part that a lead has said no to. Those are never suggested."""
    return np.isin(labels, [number for number, label in enumerate(of.labels) if rejects(of.tagset, label)])


def _loses_wh(names: list[str], found: Ints, other: Ints) -> Mask:
    pair, example = group(mix(found.ravel(), other.ravel()))
    loses = np.array([loses_wh(names[found.flat[each]], names[other.flat[each]]) for each in example], bool)
    return loses[pair].reshape(found.shape)


def _keeping_heads(of: NodeFeatures, nodes: Ints, alternatives: Ints) -> Ints:
    """Let each node keep its head mark, or its lack of one, unless the corpus has the other label in such a place.

    A word that is usually a head, such as a name, would otherwise become the second head of its phrase.
    `alternatives` has a row of labels for each of `nodes`. So has the result, with NONE for a label that nothing has.
    """
    if not of.head_mark:
        return alternatives
    mother = of.forest.mother
    heads_below = np.bincount(mother[of.is_head & (mother != NONE)], minlength=len(mother))
    has_head_sister = heads_below[mother] > of.is_head
    place = mix(of.category[mother], has_head_sister)
    uses, times = np.unique(mix(place, of.label), return_counts=True)
    proposed = mix(np.repeat(place[nodes], alternatives.shape[1]), alternatives.ravel())
    has_precedent = np.isin(proposed, uses[times >= FEWEST_PRECEDENTS]).reshape(alternatives.shape)
    changes_mark = (of.has_head_mark[alternatives] != of.is_head[nodes, None]) & (alternatives != NONE)
    return np.where(changes_mark & ~has_precedent, _counterparts(of)[alternatives], alternatives)


def _counterparts(of: NodeFeatures) -> Ints:
    """Label -> the one that differs from it in the head mark alone, as `N` and `N-H` do, or NONE."""
    parsed = [Label.parse(name) for name in of.labels]
    parts = [(label.category, frozenset(label.functions)) for label in parsed]
    numbers = {each: number for number, each in enumerate(parts)}
    return np.array([numbers.get((category, functions ^ {of.head_mark}), NONE) for category, functions in parts])
