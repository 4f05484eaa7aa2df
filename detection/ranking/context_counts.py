"""How often each label occurs in each value of one context, with the decision in question left out."""

from typing import NamedTuple

import numpy as np

from detection.arrays import Floats, Ints

# One key holds a hashed context above a label, so that one sort brings together equal pairs, and equal contexts.
LABEL_BITS = 16
LAST_LABEL = 2**LABEL_BITS - 1  # further labels are counted as this one


class Counted(NamedTuple):
    """Arrays with one entry for each decision that was asked about."""

    label: Ints
    times: Ints


class Seen(NamedTuple):
    times: Ints
    example: Ints  # the first decision with that context and label, where `times` is above 0


class ContextCounts:
    """A decision is one node's choice of label. `contexts` (hashes) and `labels` have the shape (decisions,)."""

    def __init__(self, contexts: Ints, labels: Ints) -> None:
        keys = _keys(contexts, labels)
        order = np.argsort(keys)
        starts = _starts_of_runs(keys[order])
        # These have one entry for each distinct pair of a context and a label.
        self._keys = keys[order[starts]]
        self._times = np.diff(starts, append=len(keys)).astype(np.int32)
        self._example = np.minimum.reduceat(order, starts).astype(np.int32)
        self._total, self._alternative = _by_context(self._keys, self._times)
        self._pair_of = np.empty(len(keys), np.int32)
        self._pair_of[order] = np.repeat(np.arange(len(starts), dtype=np.int32), self._times)

    def doubt(self) -> Floats:
        """For every decision, how far the commonest alternative leads its own label: from -1 to 1."""
        lead = self._alternative.times - (self._times - 1)
        return (lead / (self._total + 1)).astype(np.float32)[self._pair_of]

    def others(self, decisions: Ints) -> Ints:
        """Count the other decisions in the same context."""
        return self._total[self._pair_of[decisions]] - 1

    def agreeing(self, decisions: Ints) -> Ints:
        """Count the other decisions with the same context and label."""
        return self._times[self._pair_of[decisions]] - 1

    def alternative(self, decisions: Ints) -> Counted:
        """Return the commonest other label in each decision's context. Its count is 0 where there is none."""
        pairs = self._pair_of[decisions]
        return Counted(self._alternative.label[pairs], self._alternative.times[pairs])

    def seen(self, decisions: Ints, labels: Ints) -> Seen:
        """Count the other decisions in each decision's context that chose the label given for it."""
        pairs = self._pair_of[decisions]
        times, example = np.zeros((2, len(decisions)), np.int32)
        shared = np.flatnonzero(self._total[pairs] > 1)
        wanted = _keys(self._keys[pairs[shared]] >> LABEL_BITS, labels[shared])
        found = np.minimum(np.searchsorted(self._keys, wanted), len(self._keys) - 1)
        is_own = found == pairs[shared]
        times[shared] = np.where(self._keys[found] == wanted, self._times[found] - is_own, 0)
        example[shared] = self._example[found]
        return Seen(times, example)


def _keys(contexts: Ints, labels: Ints) -> Ints:
    return contexts << LABEL_BITS | np.minimum(labels, LAST_LABEL).astype(np.uint64)


def _starts_of_runs(values: Ints) -> Ints:
    return np.flatnonzero(np.append(True, values[1:] != values[:-1]))


def _by_context(keys: Ints, times: Ints) -> tuple[Ints, Counted]:
    """For each pair, return the count of its context, and the commonest other label there."""
    starts = _starts_of_runs(keys >> LABEL_BITS)
    sizes = np.diff(starts, append=len(keys))

    def highest(values: Ints) -> Ints:
        return np.repeat(np.maximum.reduceat(values, starts), sizes)

    ranked = times.astype(np.int64) << LABEL_BITS | (keys & LAST_LABEL).astype(np.int64)  # by count, then label
    is_commonest = ranked == highest(ranked)
    other = np.where(is_commonest, highest(np.where(is_commonest, 0, ranked)), highest(ranked))
    total = np.repeat(np.add.reduceat(times, starts), sizes).astype(np.int32)
    return total, Counted((other & LAST_LABEL).astype(np.uint16), (other >> LABEL_BITS).astype(np.int32))
