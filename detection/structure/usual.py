"""The labels that repairs may bring: those that the corpus commonly has in such a place."""

from typing import NamedTuple

import numpy as np

from detection.arrays import Ints, group, mix
from detection.structure.compiling import compiled
from detection.treebank.features import NodeFeatures
from detection.treebank.forest import NONE

FEWEST = 2  # a label that stands in a place only once is not usual there


class Usual(NamedTuple):
    """The two commonest labels in each place, or NONE."""

    places: Ints  # in ascending order
    commonest: Ints
    second: Ints


def of_phrases(features: NodeFeatures) -> Usual:
    """A place is a mother, with the first and the last daughter of a phrase under it."""
    forest, label = features.forest, features.label
    phrases = np.flatnonzero(features.real & forest.is_phrase)
    around = (forest.mother[phrases], phrases + 1, features.last_daughter[phrases])
    return _usual(place(*(label[each].astype(np.int64) for each in around)), label[phrases])


def of_daughters(features: NodeFeatures) -> Usual:
    """A place is a mother, with a word or else with the category of a phrase."""
    nodes = np.flatnonzero(features.real)
    label, word = features.label[nodes], features.word[nodes]
    category = np.where(word, 0, features.label_category[label])
    mother = features.label[features.forest.mother[nodes]]
    return _usual(place(*(each.astype(np.int64) for each in (mother, word, category))), label)


def place[Numbers: (Ints, int)](first: Numbers, second: Numbers, third: Numbers) -> Numbers:
    """Make one number of three: labels below 2 ** 19, and between them a label or a word below 2 ** 25."""
    return (first << 44) | (second << 19) | third


place_of = compiled(place)


def _usual(places: Ints, labels: Ints) -> Usual:
    pair, one = group(mix(places, labels))
    times = np.bincount(pair)
    one, times = one[times >= FEWEST], times[times >= FEWEST]
    one = one[np.lexsort((-times, places[one]))]
    distinct, first, choices = np.unique(places[one], return_index=True, return_counts=True)
    ranked = np.append(labels[one], NONE).astype(np.int64)
    return Usual(distinct, ranked[first], np.where(choices > 1, ranked[first + 1], NONE))


@compiled
def labels_at(usual: Usual, first: int, second: int, third: int) -> tuple[int, int]:
    wanted = place_of(first, second, third)
    found = np.searchsorted(usual.places, wanted)
    if found == len(usual.places) or usual.places[found] != wanted:
        return NONE, NONE
    return int(usual.commonest[found]), int(usual.second[found])
