"""Conditional probabilities from sparse counts."""

from collections import Counter
from collections.abc import Mapping

Context = tuple[str, ...]  # features, the most telling first
UNSEEN_OUTCOMES = 1000  # share the probability that is left for what was never seen


class WittenBell:
    """P(outcome | context), interpolated with ever shorter beginnings of the context.

    A context leans on the shorter one by the number of distinct outcomes that it has had (Witten and Bell 1991).
    """

    def __init__(self, counts: Mapping[Context, int]) -> None:
        """Each key of `counts` is a context followed by its outcome."""
        self._outcomes: dict[Context, dict[str, int]] = {}
        while counts:
            shorter: Counter[Context] = Counter()
            for event, times in counts.items():
                context, outcome = event[:-1], event[-1]
                self._outcomes.setdefault(context, {})[outcome] = times
                if context:
                    shorter[(*context[:-1], outcome)] += times
            counts = shorter
        self._totals = {context: sum(outcomes.values()) for context, outcomes in self._outcomes.items()}

    def probability(self, outcome: str, context: Context = ()) -> float:
        """Return a value above 0 and below 1."""
        probability = 1 / UNSEEN_OUTCOMES
        for length in range(len(context) + 1):
            outcomes = self._outcomes.get(context[:length])
            if not outcomes:
                break
            distinct, total = len(outcomes), self._totals[context[:length]]
            probability = (outcomes.get(outcome, 0) + distinct * probability) / (total + distinct)
        return probability

    def outcomes(self, context: Context = ()) -> Mapping[str, int]:
        """Count what was seen in exactly this context."""
        return self._outcomes.get(context, {})
