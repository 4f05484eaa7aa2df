"""Phrases whose daughters are improbable neighbours, whether or not one repair would mend them."""

import numpy as np

from detection.arrays import Floats, Ints, group, mix
from detection.chances import calibrated
from detection.detectors.attachment.configurations import CONTRAST, NEIGHBOURS, Configuration, Configurations
from detection.findings import Finding, Flag, Kind
from detection.ranking.suspects import KINDS, Suspects
from detection.treebank.features import NodeFeatures, at
from detection.treebank.forest import NONE

SMOOTHING = 0.5  # is added to both the expected and the observed count of a pair of neighbours
CHANCE_SHORTFALL = 1.0  # in log count: a pair that falls short of its expected count by less is ordinary
SHARE = 0.1  # a phrase with a repair is a likelier error, and is more use to the reviewer


def improbable_phrases(of: NodeFeatures, configurations: Configurations) -> Suspects:
    """A phrase's score is the sum, over its pairs of neighbours, of how far each falls short of its expected count."""
    forest = of.forest
    daughters = np.flatnonzero(of.real & (forest.depth > 1))
    last = daughters[forest.right[daughters] == NONE]
    phrase = forest.mother[np.concatenate([daughters, last])]
    left = np.concatenate([at(of.label, forest.left[daughters]), of.label[last]])
    right = np.concatenate([of.label[daughters], np.full(len(last), NONE)])
    mother = of.label[phrase]

    pair, first = group(mix(mother, left, right))
    times = np.bincount(pair)
    mother, left, right = mother[first], left[first], right[first]
    shortfall = _shortfall(mother, left, right, times)
    scores = np.bincount(phrase, shortfall[pair], len(forest))
    worst_first = np.flatnonzero(shortfall[pair] > 0)[np.argsort(-shortfall[pair][shortfall[pair] > 0], kind="stable")]
    nodes, places = np.unique(phrase[worst_first], return_index=True)
    worst = pair[worst_first[places]]
    usual = _commonest_after(mother, left, times)

    def describe(suspect: int) -> Finding:
        found, likely = (
            Configuration(NEIGHBOURS, int(mother[each]), int(right[each]), int(left[each]))
            for each in (worst[suspect], usual[worst[suspect]])
        )
        before = "" if found.other == NONE else f"… {of.labels[found.other]}"
        after = "" if found.label == NONE else f"{of.labels[found.label]} …"
        rule = " ".join(filter(None, [of.labels[found.mother], "→", before, after, "?"]))
        flag = Flag("attachment", rule, configurations.example(likely))
        return Finding(int(nodes[suspect]), 0, flag, configurations.reason(CONTRAST, found, likely))

    log_odds = calibrated(scores[nodes], forest.sentence[nodes], len(forest.sizes), share=SHARE)
    kinds = np.full(len(nodes), KINDS.index(Kind.STRUCTURE))
    return Suspects("phrase", nodes, log_odds, kinds, np.zeros(len(nodes), np.uint32), describe)


def _shortfall(mother: Ints, left: Ints, right: Ints, times: Ints) -> Floats:
    """For each distinct pair under a mother, return log(expected / observed) beyond what chance explains, or 0.

    The expected count is what the pair would have if a mother's daughters came in any order. A rare label is expected
    rarely, so it is not improbable for that.
    """

    def total(*columns: Ints) -> Floats:
        number = group(mix(*columns))[0]
        return np.bincount(number, times)[number]

    expected = total(mother, left) * total(mother, right) / total(mother)
    return np.maximum(np.log((expected + SMOOTHING) / (times - 1 + SMOOTHING)) - CHANCE_SHORTFALL, 0) / times


def _commonest_after(mother: Ints, left: Ints, times: Ints) -> Ints:
    """For each distinct pair, return the commonest pair with the same mother and left half."""
    order = np.argsort(-times, kind="stable")
    number, first = group(mix(mother[order], left[order]))
    commonest = np.empty(len(order), int)
    commonest[order] = order[first][number]
    return commonest
