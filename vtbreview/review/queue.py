"""Choose what a person sees next."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet

from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus
from vtbreview.review.models import FLAGGED, JUDGED, TRUE_ERRORS, Occurrence, State

STATES: dict[str, Sequence[str]] = {state: [state] for state in State.values} | {
    "true_error": TRUE_ERRORS,
    "judged": JUDGED,
    "flagged": FLAGGED,
}
LOOKUPS = {
    "occurrence": "pk__exact",
    "flag": "flag__id__exact",
    "detector": "flag__detector",
    "rule": "flag__rule__contains",
    "file": "sentence__file__name__contains",
    "file_id": "sentence__file__id__exact",
}
RECENT = 10


def filtered(corpus: Corpus, state: str = "flagged", **filters: Any) -> QuerySet[Occurrence]:
    if "rule" in filters:
        filters["rule"] = filters["rule"].replace("->", "→")
    conditions = Q(**{LOOKUPS[name]: value for name, value in filters.items()})
    return corpus.occurrences.filter(conditions, state__in=STATES[state]).order_by("rank", "id")


def take(*, corpus: Corpus, user: User, count: int, shown: Sequence[int], **filters: Any) -> list[int]:
    """Return the ids of the next occurrences, beyond those that the user has on screen."""
    return list(filtered(corpus, **filters).exclude(pk__in=shown).values_list("id", flat=True)[:count])


def recent(corpus: Corpus, user: User) -> list[int]:
    """Return the occurrences that the user judged last, the oldest first."""
    latest = corpus.verdicts.filter(author=user, occurrence__first_reviewer__isnull=False).order_by("-created")
    return list(dict.fromkeys(latest.values_list("occurrence", flat=True)[: 3 * RECENT]))[:RECENT][::-1]
