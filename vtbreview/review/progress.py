"""How far the review of a corpus has come."""

from collections.abc import Mapping

from django.db.models import Count, F
from django.utils import timezone

from vtbreview.corpora.models import Corpus
from vtbreview.review.filters import STATES
from vtbreview.scans.models import FLAGGED

DAILY = ("flagged", "judged", "true_error", "corrected")  # the totals that are kept for each day


def totals(by_state: Mapping[str, int]) -> dict[str, int]:
    """Add up counts by state into each of the queue's filters."""
    return {name: sum(by_state.get(state, 0) for state in states) for name, states in STATES.items()}


def progress(corpus: Corpus) -> dict[str, int]:
    return totals(dict(corpus.occurrences.filter(state__in=FLAGGED).values_list("state").annotate(Count("id"))))


def count_today(corpus: Corpus, gains: Mapping[str, int]) -> None:
    """Add the occurrences that each state has gained or lost to today's counts."""
    moved = {name: count for name, count in totals(gains).items() if name in DAILY and count}
    today = timezone.localdate()
    if moved and not corpus.daily_counts.filter(day=today).update(**{n: F(n) + by for n, by in moved.items()}):
        corpus.daily_counts.create(day=today, **moved)
