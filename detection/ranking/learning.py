"""Reorder the queue from what reviewers have said so far.

A logistic model starts from each suspect's odds and learns a weight for every family that it belongs to: its label,
its word, its repair, and so on. So a true error lifts its relatives, and a false alarm lowers them.
"""

from collections.abc import Iterator

import numpy as np
lazy from scipy.optimize import minimize
lazy from scipy.special import expit

from detection.arrays import Floats, Ints, Mask, Records
from detection.ranking.families import FAMILIES, NO_FAMILY, REPAIR, SLOTS

STRENGTH = 2.5  # of the pull of each weight towards 0
TYPICAL = -2.5  # the log odds of an ordinary flag
TRUST = 0.5  # in how far the scan's log odds depart from that
SUREST = 0.1  # how much of its log odds above even a suspect keeps, so that verdicts can overrule any
PROMOTION = -3.0  # the log odds at which a suspect from the reserve joins the queue
EXPLORE = 8  # every eighth place goes to a repair that nobody has judged yet
ITERATIONS = 40


def next_up(suspects: Records, judged: Ints, errors: Mask, waiting: Mask, reserve: Mask, count: int) -> list[int]:
    """Choose the next `count` of the `waiting` suspects. `errors` says which of the `judged` ones were true.

    `suspects` are `families.FEATURES`. `waiting` and `reserve` have one entry for each of them.
    """
    lift = _weights(suspects[judged], errors)[suspects["families"]].sum(axis=1)
    log_odds = _prior(suspects) + lift
    candidates = np.flatnonzero(waiting & (~reserve | ((log_odds > PROMOTION) & (lift > 0))))
    likeliest = candidates[np.argsort(-log_odds[candidates], kind="stable")]

    repair = suspects["families"][:, REPAIR]
    untried = likeliest[~np.isin(repair[likeliest], repair[judged])]
    untried = untried[np.sort(np.unique(repair[untried], return_index=True)[1])]

    chosen: list[int] = []
    exploiting, exploring = _unchosen(likeliest, chosen), _unchosen(untried, chosen)
    for place in range(1, min(count, len(likeliest)) + 1):
        new = next(exploring, None) if place % EXPLORE == 0 else None
        chosen.append(next(exploiting) if new is None else new)
    return chosen


def _unchosen(order: Ints, chosen: list[int]) -> Iterator[int]:
    return (int(each) for each in order if each not in chosen)


def _prior(suspects: Records) -> Floats:
    log_odds = TYPICAL + TRUST * (suspects["log_odds"] - TYPICAL)
    return np.minimum(log_odds, SUREST * log_odds)


def _weights(judged: Records, errors: Mask) -> Floats:
    """Fit the families' weights, with the shape (SLOTS,), by logistic regression on top of the prior odds."""
    slots, members = np.unique(judged["families"], return_inverse=True)
    members, prior = members.reshape(judged["families"].shape), _prior(judged)
    counts = slots != NO_FAMILY

    def loss_and_slope(weights: Floats) -> tuple[float, Floats]:
        log_odds = prior + weights[members].sum(axis=1)
        loss = np.logaddexp(0, log_odds).sum() - log_odds @ errors + STRENGTH * weights @ weights / 2
        residuals = np.repeat(expit(log_odds) - errors, FAMILIES)
        return loss, counts * (np.bincount(members.ravel(), residuals) + STRENGTH * weights)

    weights = np.zeros(SLOTS, np.float32)
    if len(judged):
        options = {"maxiter": ITERATIONS}
        weights[slots] = minimize(loss_and_slope, np.zeros(len(slots)), jac=True, method="L-BFGS-B", options=options).x
    return weights
