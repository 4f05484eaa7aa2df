"""Choose what a person sees next, so that no two meet the same flag."""

from collections.abc import Sequence
from datetime import timedelta
from functools import reduce
from operator import or_
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from detection.detectors.published import SETS
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, FileState, Role
from vtbreview.review.models import (
    CONTESTED,
    FLAGGED,
    JUDGED,
    TRUE_ERRORS,
    Assignment,
    Flag,
    Occurrence,
    State,
    Verdict,
)

STATES: dict[str, Sequence[str]] = {state: [state] for state in State.values} | {
    "true_error": TRUE_ERRORS,
    "decided": (*TRUE_ERRORS, State.FALSE_ALARM),
    "contested": CONTESTED,
    "judged": JUDGED,
    "flagged": FLAGGED,
    "detected": (*FLAGGED, State.QUIET, State.RESERVE),
}
LOOKUPS = {
    "occurrence": "pk__exact",
    "flag": "flag__id__exact",
    "detector": "flag__detector",
    "rule": "flag__rule__contains",
    "file": "sentence__file__name__contains",
    "file_id": "sentence__file__id__exact",
    "sample": "source",
    "changed": "corrected",
}
PUBLISHED = {
    name + suffix: Q(source="") & reduce(or_, (Q((f"{method}{suffix}__lte", most)) for method, most in limits.items()))
    for suffix, sets in (("", SETS[False]), ("_markov", SETS[True]))
    for name, limits in sets.items()
}
RECENT = 10
LEASE = timedelta(minutes=15)  # after a person's last draw, their flags go back to the others


def condition(name: str, value: Any) -> Q:
    if name == "published":
        return PUBLISHED[value]
    if name == "reviewed":
        return Q(first_reviewer__isnull=not value)
    if name == "author":
        theirs = Verdict.objects.filter(author__username=value, final=False).values("occurrence")
        return Q(pk__in=theirs, first_reviewer__isnull=False)
    return Q(**{LOOKUPS[name]: value.replace("->", "→") if name == "rule" else value})


def filtered(corpus: Corpus, state: str = "flagged", **filters: Any) -> QuerySet[Occurrence]:
    conditions = [condition(name, value) for name, value in filters.items() if value is not None]
    return corpus.occurrences.filter(*conditions, state__in=STATES[state]).order_by("rank", "id")


def take(*, corpus: Corpus, user: User, count: int, shown: Sequence[int], **filters: Any) -> list[int]:
    """Return the ids of the next occurrences, beyond those that the user has on screen."""
    found = filtered(corpus, **filters).exclude(pk__in=shown).values_list("id", flat=True)
    if filters["state"] != State.OPEN or "occurrence" in filters or not corpus.allows(Role.ANNOTATOR):
        return list(found[:count])  # only looking
    with transaction.atomic():
        corpus.lock()
        now, mine = timezone.now(), _assigned(assignments(corpus).filter(member__user=user))
        free = found.exclude(first_reviewer=user).filter(sentence__file__state=FileState.CURRENT)
        free = free.filter(Q(flag__holder=None) | Q(flag__holder=user) | Q(flag__held_until__lt=now))
        ids = list(free.filter(mine)[:count]) if mine else []
        ids += free.filter(not_for_others(corpus, user)).exclude(pk__in=ids)[: count - len(ids)]

        on_screen = Occurrence.objects.filter(pk__in=[*shown, *ids]).exclude(first_reviewer=user)
        # The corpus is compared here: in the query it would make SQLite walk the corpus's index instead of the ids.
        facts = on_screen.values_list("flag", "corpus", "state")
        flags = [flag for flag, owner, state in facts if (owner, state) == (corpus.pk, State.OPEN)]
        held = Flag.objects.filter(holder=user).values_list("id", "corpus")
        Flag.objects.filter(pk__in=[pk for pk, owner in held if owner == corpus.pk]).update(holder=None)
        unheld = Flag.objects.filter(Q(holder=None) | Q(held_until__lt=now), pk__in=flags)
        unheld.update(holder=user, held_until=now + LEASE)
    return ids


def assignments(corpus: Corpus) -> QuerySet[Assignment]:
    return Assignment.objects.filter(member__corpus=corpus).select_related("member__user")


def _assigned(some: QuerySet[Assignment]) -> Q:
    return reduce(or_, (condition(each.scope, each.value) for each in some.exclude(member__role=Role.VIEWER)), Q())


def not_for_others(corpus: Corpus, user: User) -> Q:
    """An assignment covers the first review. Anybody may give the second."""
    if not (theirs := _assigned(assignments(corpus).exclude(member__user=user))):
        return Q()
    return ~theirs | _assigned(assignments(corpus).filter(member__user=user)) | Q(first_reviewer__isnull=False)


def recent(corpus: Corpus, user: User) -> list[int]:
    """Return the occurrences that the user judged last, the oldest first."""
    latest = corpus.verdicts.filter(author=user, final=False, occurrence__first_reviewer__isnull=False)
    ids = latest.order_by("-created").values_list("occurrence", flat=True)[: 3 * RECENT]
    return list(dict.fromkeys(ids))[:RECENT][::-1]
