"""Which flags are whose. An assignment covers the first review, and anybody may give the second."""

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import reduce
from operator import or_
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from vtbreview import bulk
from vtbreview.corpora.models import Corpus, Role
from vtbreview.review import filters
from vtbreview.review.models import Assignment, Scope
from vtbreview.scans.models import FLAGGED, Occurrence, State
from vtbreview.scans.services import detector_titles
from vtbreview.web.ordering import ByCodePoint

EXACT = {Scope.FILE: "sentence__file__name", Scope.RULE: "finding__flag__rule"}
CHOICES = 200  # in one list; a search finds the others


def in_corpus(corpus: Corpus) -> QuerySet[Assignment]:
    return Assignment.objects.filter(member__corpus=corpus).select_related("member__user")


def covered_by(assignment: Assignment) -> Q:
    if assignment.exact and assignment.scope != Scope.DETECTOR:
        return Q(**{EXACT[Scope(assignment.scope)]: assignment.value})
    return filters.condition(assignment.scope, assignment.value)


def flags_of(corpus: Corpus, assignment: Assignment) -> QuerySet[Occurrence]:
    return corpus.occurrences.filter(covered_by(assignment), state__in=FLAGGED)


def by_person(corpus: Corpus) -> dict[int, Q]:
    """Return the condition for the occurrences of each person who has assignments."""
    parts: dict[int, Q] = defaultdict(Q)
    for assignment in in_corpus(corpus).exclude(member__role=Role.VIEWER):
        parts[assignment.member.user_id] |= covered_by(assignment)
    return dict(parts)


def for_others(parts: dict[int, Q], people: Collection[int]) -> Q:
    """The occurrences that are assigned, but to none of these people."""
    theirs = [part for person, part in parts.items() if person not in people]
    if not theirs:
        return Q(pk__in=[])
    return reduce(lambda rest, own: rest & ~own, (parts[each] for each in people if each in parts), reduce(or_, theirs))


def among_others(corpus: Corpus, user_id: int, occurrences: Collection[int]) -> set[int]:
    """Return those of the occurrences that are assigned, but not to this person."""
    if not occurrences:
        return set()
    others = for_others(by_person(corpus), [user_id])
    queries = (Occurrence.objects.filter(others, pk__in=ids) for ids in bulk.chunks(occurrences))
    return {pk for query in queries for pk in query.values_list("id", flat=True)}


def overlaps(corpus: Corpus, assignment: Assignment) -> dict[str, int]:
    """Count the flags that an assignment shares with each other person."""
    parts, flags = by_person(corpus), flags_of(corpus, assignment)
    others = corpus.members.filter(user__in=parts).exclude(pk=assignment.member_id).select_related("user")
    shared = {member.user.username: flags.filter(parts[member.user_id]).count() for member in others}
    return {name: count for name, count in shared.items() if count}


class Progress(NamedTuple):
    assignment: Assignment
    title: str
    flagged: int
    waiting: int  # for their first review


def progress(corpus: Corpus, some: QuerySet[Assignment]) -> list[Progress]:
    rows, unjudged = [], Q(state=State.OPEN, first_reviewer=None)
    for each in some:
        title = detector_titles().get(each.value, each.value) if each.scope == Scope.DETECTOR else each.value
        counts = flags_of(corpus, each).aggregate(flagged=Count("id"), waiting=Count("id", filter=unjudged))
        rows.append(Progress(each, title, **counts))
    return rows


class Choice(NamedTuple):
    """Something that a lead can assign."""

    value: str
    title: str
    waiting: int
    assigned_to: list[str]


def choices(corpus: Corpus, scope: str, search: str) -> list[Choice]:
    """Return the files, detectors or rules with the most waiting flags, among those whose names hold `search`."""
    waiting, parts = corpus.occurrences.filter(state=State.OPEN), by_person(corpus)
    if search and scope != Scope.DETECTOR:
        waiting = waiting.filter(filters.condition(scope, search))
    counts = _counts(waiting, scope)
    if scope != Scope.DETECTOR:
        waiting = waiting.filter(**{f"{EXACT[Scope(scope)]}__in": counts})
    assigned_to: dict[str, list[str]] = defaultdict(list)
    for member in corpus.members.filter(user__in=parts).select_related("user"):
        for value in _counts(waiting.filter(parts[member.user_id]), scope):
            assigned_to[value].append(member.user.username)
    titles = detector_titles() if scope == Scope.DETECTOR else {}
    return [Choice(value, titles.get(value, value), count, assigned_to[value]) for value, count in counts.items()]


def _counts(occurrences: QuerySet[Occurrence], scope: str) -> dict[str, int]:
    """Count the occurrences of each file, detector or rule, the largest first. One may count for several detectors."""
    if scope == Scope.DETECTOR:
        counts = {name: Count("id", filter=filters.from_detector(name)) for name in detector_titles()}
        largest_first = Counter(occurrences.aggregate(**counts)).most_common()
        return {name: count for name, count in largest_first if count}
    name = EXACT[Scope(scope)]
    counted = occurrences.values_list(name).annotate(count=Count("id"))
    return dict(counted.order_by("-count", ByCodePoint(name))[:CHOICES])
