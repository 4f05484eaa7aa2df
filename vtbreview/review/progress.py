"""How far the review of a corpus has come."""

from collections.abc import Mapping

from django.db.models import Count

from vtbreview.corpora.models import Corpus
from vtbreview.review.models import FLAGGED
from vtbreview.review.queue import STATES


def totals(by_state: Mapping[str, int]) -> dict[str, int]:
    """Add up counts by state into each of the queue's filters."""
    return {name: sum(by_state.get(state, 0) for state in states) for name, states in STATES.items()}


def progress(corpus: Corpus) -> dict[str, int]:
    return totals(dict(corpus.occurrences.filter(state__in=FLAGGED).values_list("state").annotate(Count("id"))))
