"""Predict each node's label from the rest of the corpus.

In every context, a decision is compared with the others made there. Boosted trees, fitted on the corpus, learn how far
to trust each context's counts.
"""

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
lazy from sklearn.ensemble import HistGradientBoostingClassifier  # takes a second to load
lazy from threadpoolctl import threadpool_limits

from detection.arrays import Floats, Ints
from detection.ranking.context_counts import ContextCounts
from detection.treebank.forest import NONE

CANDIDATES = 4  # labels that are weighed for a decision
ALTERNATIVES = 3
TRAINING = 30_000  # decisions, half of them doubtful ones
DOUBTFUL = 0.05  # the share of decisions that are predicted, and at least TRAINING
BATCH = 100_000  # rows of features that exist at one time
BOOSTING = {
    "max_iter": 70,
    "learning_rate": 0.2,
    "max_bins": 63,
    "l2_regularization": 50,
    "early_stopping": False,
    "random_state": 0,
}


class Prediction(NamedTuple):
    """The doubtful decisions, with the probability, from 0 to 1, of the label found and of the best others."""

    decisions: Ints  # (n,)
    of_found: Floats  # (n,)
    alternatives: Ints  # (n, ALTERNATIVES), the likeliest first
    of_alternatives: Floats  # (n, ALTERNATIVES); 0 where there is no such alternative


def predict(labels: Ints, counts: Sequence[ContextCounts]) -> Prediction:
    """`labels` has what each decision chose, and `counts` has each context's counts of them."""
    by_doubt = np.argsort(-reduce(np.add, (each.doubt() for each in counts)), kind="stable")
    doubtful, plain = np.split(by_doubt, [max(TRAINING, int(DOUBTFUL * len(labels)))])
    doubtful = np.sort(doubtful)
    classifier = Classifier(labels, counts)
    with threadpool_limits(1):  # on a busy machine, OpenMP's threads spend minutes waiting for each other
        classifier.fit([stratum for stratum in (doubtful, plain) if len(stratum)])
        candidates = classifier.candidates(doubtful)
        rows, columns = np.nonzero((candidates != NONE) & (candidates != labels[doubtful, None]))
        probabilities = np.zeros(candidates.shape)
        probabilities[rows, columns] = classifier.probability(doubtful[rows], candidates[rows, columns])
        contested = np.unique(rows)
        of_found = classifier.probability(doubtful[contested], labels[doubtful[contested]])
    best = np.argsort(-probabilities[contested], axis=1, kind="stable")[:, :ALTERNATIVES]
    alternatives, of_alternatives = (
        np.take_along_axis(each[contested], best, 1) for each in (candidates, probabilities)
    )
    return Prediction(doubtful[contested], of_found, alternatives, of_alternatives)


class Classifier:
    """Says how likely it is that a decision chose a given label."""

    def __init__(self, labels: Ints, counts: Sequence[ContextCounts]) -> None:
        self._labels, self._counts = labels, counts
        self._prior = np.bincount(labels) / len(labels)
        self._trees: Any = HistGradientBoostingClassifier(**BOOSTING)
        self._is_fitted = False

    def fit(self, strata: Sequence[Ints]) -> None:
        """Learn from equally many decisions of each stratum, weighted by the share of it that they stand for."""
        generator = np.random.default_rng(0)
        samples = [generator.choice(each, min(len(each), TRAINING // len(strata)), replace=False) for each in strata]
        sizes = np.array([len(sample) for sample in samples])
        weights = np.repeat(np.array([len(each) for each in strata]) / sizes, sizes)
        decisions = np.concatenate(samples)
        candidates = self.candidates(decisions)
        rows, columns = np.nonzero(candidates != NONE)
        was_chosen = candidates[rows, columns] == self._labels[decisions[rows]]
        self._is_fitted = bool(was_chosen.any() and not was_chosen.all())
        if self._is_fitted:
            features = self._features(decisions[rows], candidates[rows, columns])
            self._trees.fit(features, was_chosen, weights[rows] / weights.min())

    def probability(self, decisions: Ints, labels: Ints) -> Floats:
        probabilities = np.full(len(decisions), 0.5)
        for start in range(0, len(decisions) if self._is_fitted else 0, BATCH):
            batch = slice(start, start + BATCH)
            probabilities[batch] = self._trees.predict_proba(self._features(decisions[batch], labels[batch]))[:, 1]
        return probabilities

    def candidates(self, decisions: Ints) -> Ints:
        """Let each context vote for its commonest label. Return those with the most votes: (decisions, CANDIDATES).

        A decision has no vote on itself, or the trees would learn to spot the chosen label by that.
        """
        found = self._labels[decisions]
        shape = (len(self._counts), len(decisions))
        voted, votes = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
        for context, counts in enumerate(self._counts):
            other, agreeing = counts.alternative(decisions), counts.agreeing(decisions)
            found_wins = (agreeing > other.times) | ((agreeing == other.times) & (found > other.label))
            voted[context] = np.where(found_wins, found, other.label)
            votes[context] = np.maximum(agreeing, other.times) / (counts.others(decisions) + 2)
        support = np.stack([(votes * (voted == label)).sum(axis=0) for label in voted])
        candidates, each = np.empty((len(decisions), CANDIDATES), np.int32), np.arange(len(decisions))
        for place in range(CANDIDATES):
            best = support.argmax(axis=0)
            candidates[:, place] = np.where(support[best, each] > 0, voted[best, each], NONE)
            support[voted == voted[best, each]] = 0
        return candidates

    def _features(self, decisions: Ints, labels: Ints) -> Floats:
        """Return the label's share in each context, the size of each context, their naive Bayes sum, and its prior."""
        prior = self._prior[labels]
        sizes = np.stack([counts.others(decisions) for counts in self._counts])
        times = np.stack([counts.seen(decisions, labels).times for counts in self._counts])
        shares = (times + prior) / (sizes + 1)
        return np.vstack([shares, sizes, np.log(shares / prior).sum(axis=0), prior]).T
