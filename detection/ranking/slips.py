"""How strongly a prediction speaks for a slip of the annotator's, as opposed to a rare or a hard case."""

import math
import re
from collections import defaultdict

import numpy as np

from detection.arrays import Floats, Ints, group, mix
from detection.treebank.labels import Label, category

FLOOR = 1e-4  # the boosted trees cannot tell smaller probabilities apart
CEILING = 1.005  # nor those nearer to 1 than this is
CLARITY = 2.0  # the weight of a pair's clarity
FAMILY_SIZE = 0.5  # the weight against a pair that the model doubts all over the corpus


def slip_scores(names: list[str], chosen: Ints, found: Ints, usual: Ints, of_found: Floats, of_usual: Floats) -> Floats:
    """Score suspects, each with the label found, the likeliest other, and their probabilities. Higher is worse.

    A score is a log likelihood ratio, up to a scale and a constant. `chosen` has the labels of all decisions.
    """
    pair, example = group(mix(found, usual))
    channel = Channel(names, chosen)
    log_channel = np.array([channel.log_probability(names[found[each]], names[usual[each]]) for each in example])
    against_found = np.log(of_usual + FLOOR) - np.log(of_found + FLOOR)
    for_usual = np.log(of_usual + FLOOR) - np.log(CEILING - of_usual)
    return (against_found + for_usual + log_channel[pair]) / 2 + clarity(pair, of_usual)[pair]


class Channel:
    """How likely an annotator is to write one label for another.

    There is one way to leave something out, whereas a wrong label is drawn from all, the common ones most often. So a
    rare label is not suspicious for its rarity alone.
    """

    def __init__(self, names: list[str], chosen: Ints) -> None:
        self._share = dict(zip(names, np.bincount(chosen, minlength=len(names)) / len(chosen), strict=True))
        self._category_share: dict[str, float] = defaultdict(float)
        for name, share in self._share.items():
            self._category_share[category(name)] += share

    def log_probability(self, found: str, usual: str) -> float:
        """Return it up to a constant, as at most 0."""
        if is_omission(found, usual):
            return 0.0
        if is_omission(usual, found):  # saying more takes an intention, and that the usual label fits too is no sign
            return 2 * math.log(self._share[found])
        if Label.parse(found).functions == Label.parse(usual).functions:
            return math.log(self._category_share[category(found)])
        return math.log(self._share[found])


def clarity(pair: Ints, of_usual: Floats) -> Floats:
    """For each pair of labels, set the cases where the model is sure of the other label against those where it wavers.

    Where two labels are hard to tell apart, the sure cases are only the tail of many wavering ones.
    """
    sure = np.log1p(np.bincount(pair, of_usual**4))
    wavering = np.log1p(np.bincount(pair, of_usual * (1 - of_usual)))
    return CLARITY * (sure - wavering) - FAMILY_SIZE * wavering


def is_omission(found: str, usual: str) -> bool:
    """Tell whether a label is another less some of its parts, as `NP` is of `NP-SUB`."""
    return set(re.split("[-_]", found)) < set(re.split("[-_]", usual))


def loses_wh(found: str, usual: str) -> bool:
    """A question phrase looks like any other but for its words, which the counts may not have seen."""
    return found.startswith("WH") and not usual.startswith("WH")
