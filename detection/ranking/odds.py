"""Predict each annotation decision from the rest of the corpus.

For every context, a decision is compared with the others made in that context, itself left out.
Boosted trees, fitted on the corpus, learn how far to trust each context's counts.
"""

from collections.abc import Iterable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from detection.arrays import Floats, Ints

BITS = np.uint64(16)  # the low bits of a key hold the outcome, and the rest the context
OUTCOME = np.uint64(2**16 - 1)
CANDIDATES = 4
TRAINING = 30_000  # decisions, half of them doubtful ones
DOUBTFUL = 0.08  # the share of decisions that the model looks at, and at least TRAINING
BOOSTING = {
    "max_iter": 70,
    "learning_rate": 0.2,
    "max_bins": 63,
    "l2_regularization": 50,
    "early_stopping": False,
    "random_state": 0,
}


class Tally:
    """How often each outcome occurs in each value of one context."""

    def __init__(self, context: Ints, outcome: Ints) -> None:
        keys = context << BITS | outcome.astype(np.uint64)
        order = np.argsort(keys)
        keys = keys[order]
        fresh = np.append(True, keys[1:] != keys[:-1])
        self._pair = np.empty(len(keys), np.int32)
        self._pair[order] = np.cumsum(fresh, dtype=np.int32) - 1
        starts = np.flatnonzero(fresh)
        self._keys, self._count = keys[starts], np.diff(starts, append=len(keys)).astype(np.int32)
        self._example = np.minimum.reduceat(order, starts).astype(np.int32)

        contexts = self._keys >> BITS
        firsts = np.flatnonzero(np.append(True, contexts[1:] != contexts[:-1]))
        sizes = np.diff(firsts, append=len(contexts))
        self._total = np.repeat(np.add.reduceat(self._count, firsts), sizes).astype(np.int32)
        ranked = self._count.astype(np.int64) << 16 | (self._keys & OUTCOME).astype(np.int64)
        best = np.repeat(np.maximum.reduceat(ranked, firsts), sizes)
        second = np.repeat(np.maximum.reduceat(np.where(ranked == best, 0, ranked), firsts), sizes)
        rival = np.where(ranked == best, second, best)
        self._rival, self._rival_count = (rival & 0xFFFF).astype(np.uint16), (rival >> 16).astype(np.int32)

    def doubt(self) -> Floats:
        """For every decision, how far its commonest rival leads it: from -1 to 1."""
        return ((self._rival_count - self._count + 1) / (self._total + 1)).astype(np.float32)[self._pair]

    def others(self, items: Ints) -> Ints:
        return self._total[self._pair[items]] - 1

    def own(self, items: Ints) -> Ints:
        return self._count[self._pair[items]] - 1

    def rival(self, items: Ints) -> tuple[Ints, Ints]:
        pair = self._pair[items]
        return self._rival[pair], self._rival_count[pair]

    def lookup(self, items: Ints, outcomes: Ints) -> tuple[Ints, Ints]:
        """Count the other decisions in each item's context that had this outcome, and name the first of them."""
        pair = self._pair[items]
        counts, examples = np.zeros((2, len(items)), np.int32)
        shared = np.flatnonzero(self._total[pair] > 1)
        keys = self._keys[pair[shared]] & ~OUTCOME | outcomes[shared].astype(np.uint64)
        found = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        counts[shared] = (self._count[found] - (found == pair[shared])) * (self._keys[found] == keys)
        examples[shared] = self._example[found]
        return counts, examples


class Odds(NamedTuple):
    """The doubtful decisions, with the chance of what was chosen and of its three best rivals."""

    items: Ints
    chosen: Floats
    rivals: Ints  # items × 3
    chances: Floats  # items × 3, the likeliest first; 0 where there is no such rival
    tallies: list[Tally]
    confidence: Floats  # outcome -> the mean chance that the model gives it where it was chosen


def odds(outcome: Ints, contexts: Iterable[Ints]) -> Odds:
    from sklearn.ensemble import HistGradientBoostingClassifier  # a second to load, so only where it is used
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):  # on a busy machine, OpenMP's threads spend minutes waiting for each other
        return _odds(outcome, contexts, HistGradientBoostingClassifier(**BOOSTING))


def _odds(outcome: Ints, contexts: Iterable[Ints], model: Any) -> Odds:
    outcome = np.minimum(outcome, int(OUTCOME))
    tallies = [Tally(context, outcome) for context in contexts]
    doubt = reduce(np.add, (tally.doubt() for tally in tallies))
    order = np.argsort(-doubt, kind="stable")
    cut = max(TRAINING, int(DOUBTFUL * len(outcome)))
    doubtful, chance = np.sort(order[:cut]), np.random.default_rng(0)
    strata = [part for part in (order[:cut], order[cut:]) if len(part)]
    samples = [chance.choice(part, min(len(part), TRAINING // len(strata)), replace=False) for part in strata]
    weight = np.concatenate(
        [np.full(len(some), len(part) / len(some)) for part, some in zip(strata, samples, strict=True)]
    )
    training = np.concatenate(samples)
    prior = np.bincount(outcome) / len(outcome)

    # The candidates are picked without a look at the real outcome, or the model would learn to spot it by that.
    candidates = _candidates(tallies, training, outcome)
    row, column = np.nonzero(candidates >= 0)
    right = candidates[row, column] == outcome[training[row]]
    fitted = 0 < right.sum() < len(right)
    if fitted:
        model.fit(_features(tallies, training[row], candidates[row, column], prior), right, weight[row] / weight.min())

    def predict(items: Ints, outcomes: Ints) -> Floats:
        if not fitted or not len(items):
            return np.full(len(items), 0.5)
        parts = (slice(start, start + 100_000) for start in range(0, len(items), 100_000))
        return np.concatenate(
            [model.predict_proba(_features(tallies, items[p], outcomes[p], prior))[:, 1] for p in parts]
        )

    rivals = _candidates(tallies, doubtful, outcome)
    row, column = np.nonzero((rivals >= 0) & (rivals != outcome[doubtful, None]))
    chances = np.zeros(rivals.shape)
    chances[row, column] = predict(doubtful[row], rivals[row, column])
    best = np.argsort(-chances, axis=1, kind="stable")[:, :3]
    seen = np.bincount(outcome[training], weight, len(prior))
    confidence = (np.bincount(outcome[training], weight * predict(training, outcome[training]), len(prior)) + 0.5) / (
        seen + 1
    )
    rivals, chances = np.take_along_axis(rivals, best, 1), np.take_along_axis(chances, best, 1)
    return Odds(doubtful, predict(doubtful, outcome[doubtful]), rivals, chances, tallies, confidence)


def _candidates(tallies: list[Tally], items: Ints, outcome: Ints) -> Ints:
    """Let each context vote for its commonest outcome, and return those with the most votes, or -1."""
    names, votes = np.zeros((len(tallies), len(items)), np.int32), np.zeros((len(tallies), len(items)), np.float32)
    for i, tally in enumerate(tallies):
        (rival, count), own = tally.rival(items), tally.own(items)
        wins = (own > count) | ((own == count) & (outcome[items] > rival))
        names[i], votes[i] = np.where(wins, outcome[items], rival), np.maximum(own, count) / (tally.others(items) + 2)
    support = np.stack([(votes * (names == name)).sum(axis=0) for name in names])
    candidates, each = np.empty((len(items), CANDIDATES), np.int32), np.arange(len(items))
    for place in range(CANDIDATES):
        best = support.argmax(axis=0)
        candidates[:, place] = np.where(support[best, each] > 0, names[best, each], -1)
        support[names == names[best, each]] = 0
    return candidates


def _features(tallies: list[Tally], items: Ints, outcomes: Ints, prior: Floats) -> Floats:
    features = np.empty((len(items), 2 * len(tallies) + 2), order="F")
    for i, tally in enumerate(tallies):
        count, others = tally.lookup(items, outcomes)[0], tally.others(items)
        features[:, 2 * i] = (count + prior[outcomes]) / (others + 1)
        features[:, 2 * i + 1] = others
    features[:, -2] = np.log(features[:, :-2:2] / prior[outcomes, None]).sum(axis=1)
    features[:, -1] = prior[outcomes]
    return features
