"""Reorder the queue from what reviewers have said so far.

A logistic model starts from each suspect's score and learns a weight for every family that it belongs
to: its label, its word, its repair, and so on. So a true error lifts its relatives, and a false alarm
lowers them.
"""

from itertools import chain

import numpy as np

from detection.arrays import Floats, Ints, Mask, mix
from detection.treebank.features import NodeFeatures, at, codes

FAMILIES = 13
KIND = 2  # the family of suspects with the same label and the same repair
SLOTS = 2**22
TRAITS = np.dtype([("prior", "<f4"), ("families", "<u4", FAMILIES)])
STRENGTH = 2.5  # of the pull of each weight towards 0
PROMOTION = -3.0  # the log odds at which a suspect from the reserve joins the queue
EXPLORE = 8  # every eighth place goes to a kind that nobody has judged yet


def traits(around: NodeFeatures, nodes: Ints, kinds: Ints, repairs: Ints, scores: Floats) -> Ints:
    """Describe suspects, which come best first, by numbers that mean the same in every scan."""
    forest, labels, words = around.forest, around.label_code, around.word_codes
    label, mother, word = labels[nodes], labels[forest.mother[nodes]], words[around.head_word[nodes]]
    families = [
        (kinds,),
        (kinds, label),
        (kinds, label, repairs),
        (kinds, label, repairs, word),
        (label,),
        (word,),
        (label, word),
        (label, mother),
        (label, around.daughters[nodes]),
        (label, mother, at(labels, forest.left[nodes])),
        (label, mother, at(labels, forest.right[nodes])),
        (label, words[at(around.word, around.leaf(nodes, -1))]),
        (label, around.ending_codes[around.word[nodes]]),
    ]
    described = np.zeros(len(nodes), TRAITS)
    for i, family in enumerate(families):
        described["families"][:, i] = mix(i, *family) % SLOTS
    typical = scores[min(len(forest.sizes) // 20, len(scores) - 1)] if len(scores) else 0
    prior = 0.3 * (scores - typical) - 2.5
    described["prior"] = np.minimum(prior, prior / 10)  # no score is so sure that verdicts cannot overrule it
    return described


def is_instructive(suspects: Ints) -> Mask:
    """Tell the suspects that teach something when a correction of a neighbour changes them, or leaves them alone.

    A rule is often rare only because of an error beside it, which says nothing about other rare rules.
    """
    return np.asarray(suspects["families"][:, 0] != mix(0, codes(["published"])) % SLOTS)


def next_up(suspects: Ints, judged: Ints, errors: Mask, waiting: Mask, reserve: Mask, count: int) -> list[int]:
    """Choose the next `count` of the `waiting` suspects. `errors` says which of the `judged` ones were true."""
    families = suspects["families"]
    logit = suspects["prior"] + _weights(suspects[judged], errors)[families].sum(axis=1)
    candidates = np.flatnonzero(waiting & (~reserve | ((logit > PROMOTION) & (logit > suspects["prior"]))))
    order = candidates[np.argsort(-logit[candidates], kind="stable")]
    untried = order[~np.isin(families[order, KIND], families[judged, KIND])]
    untried = untried[np.sort(np.unique(families[untried, KIND], return_index=True)[1])]
    sources, chosen = (iter(order[: 2 * count].tolist()), iter(untried[: 2 * count].tolist())), dict[int, None]()
    for place in range(1, min(count, len(order)) + 1):
        pool = chain(sources[place % EXPLORE == 0], sources[0])
        chosen[next(each for each in pool if each not in chosen)] = None
    return list(chosen)


def _weights(judged: Ints, errors: Mask) -> Floats:
    from scipy.optimize import minimize
    from scipy.special import expit

    slots, members = np.unique(judged["families"], return_inverse=True)
    members = members.reshape(len(judged), FAMILIES)

    def loss(weights: Floats) -> tuple[float, Floats]:
        logit = judged["prior"] + weights[members].sum(axis=1)
        slope = np.bincount(members.ravel(), np.repeat(expit(logit) - errors, FAMILIES)) + STRENGTH * weights
        return np.logaddexp(0, logit).sum() - logit @ errors + STRENGTH * weights @ weights / 2, slope

    weights = np.zeros(SLOTS, np.float32)
    if len(judged):
        weights[slots] = minimize(loss, np.zeros(len(slots)), jac=True, method="L-BFGS-B", options={"maxiter": 40}).x
    return weights
