"""The features from which the queue learns: a suspect's odds, and the families that it belongs to.

They are stored with each finding, and a judged finding keeps its own for good. So they are numbers that mean the same
in every scan, and a later version only adds families at the end.
"""

from collections.abc import Iterable

import numpy as np

from detection.arrays import Floats, Ints, Mask, Records, mix
from detection.ranking.suspects import PUBLISHED
from detection.treebank.features import NodeFeatures, at, codes

VERSION = 2
FAMILIES = 17
SOURCE, REPAIR = 0, 2  # the families of one source, and of one label with one repair
SLOTS = 2**22  # each family is hashed to one of these
NO_FAMILY = 0  # the slot of a family that an earlier version lacks
STRETCH = 200  # sentences, which are likely to share an annotator and a text
FEATURES = np.dtype([("version", "u1"), ("log_odds", "<f4"), ("families", "<u4", FAMILIES)])
FIRST_VERSION = np.dtype([("log_odds", "<f4"), ("families", "<u4", 13)])  # it is known by its length


def features_of(of: NodeFeatures, nodes: Ints, sources: Ints, repairs: Ints, log_odds: Floats) -> list[bytes]:
    """Return what is stored for each suspect. `sources` and `repairs` are as in `Suspects`, as codes."""
    forest, labels, words = of.forest, of.label_code, of.word_codes
    label, mother, word = labels[nodes], labels[forest.mother[nodes]], words[of.head_word[nodes]]
    stretch = forest.sentence[nodes] // STRETCH
    families = [
        (sources,),
        (sources, label),
        (sources, label, repairs),
        (sources, label, repairs, word),
        (label,),
        (word,),
        (label, word),
        (label, mother),
        (label, of.daughters[nodes]),
        (label, mother, at(labels, forest.left[nodes])),
        (label, mother, at(labels, forest.right[nodes])),
        (label, words[at(of.word, of.leaf(nodes, -1))]),
        (label, of.ending_codes[of.word[nodes]]),
        (sources, repairs),
        (stretch,),
        (stretch, label),
        (label, words[of.word[of.first_leaf(nodes)]]),
    ]
    records = np.zeros(len(nodes), FEATURES)
    records["version"], records["log_odds"] = VERSION, log_odds
    for number, family in enumerate(families):
        records["families"][:, number] = mix(number, *family) % SLOTS
    return [record.tobytes() for record in records]


def read(stored: Iterable[bytes]) -> Records:
    """Return records of the present version."""
    return np.frombuffer(b"".join(map(_upgraded, stored)), FEATURES)


def _upgraded(stored: bytes) -> bytes:
    if len(stored) == FIRST_VERSION.itemsize:
        stored = bytes([1]) + bytes(stored)
    return bytes(stored).ljust(FEATURES.itemsize, bytes([NO_FAMILY]))


def is_instructive(suspects: Records) -> Mask:
    """Tell the suspects that teach something when a correction of a neighbour changes them, or leaves them alone.

    A rule is often rare only because of an error beside it, which says nothing about other rare rules.
    """
    return np.asarray(suspects["families"][:, SOURCE] != mix(SOURCE, codes([PUBLISHED])) % SLOTS)
