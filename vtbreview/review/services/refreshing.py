"""Keep the stored states in line with the records. Whatever changes a record calls `refresh`, under the lock."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from vtbreview import bulk
from vtbreview.corpora.models import Corpus, FileState
from vtbreview.review import assignments, blindness, progress
from vtbreview.review.demands import awaits_review
from vtbreview.review.models import Decision, Kind, Proposal
from vtbreview.review.records import standings
from vtbreview.review.state import Facts, state
from vtbreview.scans import tracking
from vtbreview.scans.models import JUDGED, Flag, Occurrence, Outcome, State


class Cached(NamedTuple):
    """What an occurrence's row keeps of its records."""

    state: str
    outcome: str
    first_reviewer: int | None
    finding: int


class _Stored(NamedTuple):
    id: int
    flag: int
    double: bool
    judged: datetime | None
    cached: Cached
    facts: Facts


FACTS = (  # in the order of `Facts`
    "repair",
    "changed",
    "listed",
    "reserve",
    "finding__flag__valid",
    Q(sample__isnull=False),
    Q(sentence__file__state=FileState.CURRENT),
)


def refresh(corpus: Corpus, occurrences: QuerySet[Occurrence], *, judged_anew: Container[int] = ()) -> None:
    """`judged_anew` names the occurrences whose verdicts have changed."""
    flags = _store(corpus, occurrences, judged_anew)
    _refresh_validity(corpus, flags & _judged_whole(Decision.objects.all()))


def refresh_rules(corpus: Corpus) -> None:
    """Call this when the assignments have changed."""
    _refresh_validity(corpus, _judged_whole(corpus.decisions.all()))


def _judged_whole(decisions: QuerySet[Decision]) -> set[int]:
    """Return the flags that these decisions judged as a whole. They are few."""
    return set(decisions.filter(whole_rule__gt=0).order_by().values_list("whole_rule", flat=True))


def track(corpus: Corpus, sentences: Iterable[int]) -> None:
    """Find out what corrections have done to the flagged nodes of these sentences."""
    for some in bulk.chunks(sentences, tracking.BATCH):
        if occurrences := list(Occurrence.objects.filter(sentence__in=some).select_related("finding")):
            applied = Proposal.objects.filter(occurrence__sentence__in=some, change__undone=0, on_purpose=True)
            tracking.follow(corpus, occurrences, set(applied.values_list("occurrence", flat=True)))


def _store(corpus: Corpus, occurrences: QuerySet[Occurrence], judged_anew: Container[int] = ()) -> set[int]:
    """Return the occurrences' flags."""
    stored = list(_read(occurrences))
    decided = standings(each.id for each in stored if each.cached.outcome or each.id in judged_anew)
    now, gains, rows, revealed = timezone.now(), Counter[str](), [], []
    for each in stored:
        standing = decided.get(each.id)
        if standing and standing.first:
            first, outcome = standing.first, standing.outcome.value
            cached = Cached(state(outcome, each.facts).value, outcome, first.author, first.finding)
            if not awaits_review(standing, double=each.double):
                revealed.append(each.id)
        else:
            cached = Cached(state("", each.facts).value, "", None, each.cached.finding)
        if cached != each.cached:
            judged = (each.judged or now) if cached.state in JUDGED else None
            rows.append((*cached, connection.ops.adapt_datetimefield_value(judged), each.id))
            gains[cached.state] += 1
            gains[each.cached.state] -= 1
    bulk.update(Occurrence, (*Cached._fields, "judged"), rows)
    progress.count_today(corpus, gains)
    for ids in bulk.chunks(revealed):
        blindness.reveal(ids)
    return {each.flag for each in stored}


def _read(occurrences: QuerySet[Occurrence]) -> Iterator[_Stored]:
    rows = occurrences.order_by().values_list("id", "finding__flag", "double", "judged", *Cached._fields, *FACTS)  # type: ignore[arg-type]
    for pk, flag, double, judged, *rest in rows:
        yield _Stored(pk, flag, double, judged, Cached(*rest[: len(Cached._fields)]), Facts(*rest[-len(FACTS) :]))


def _refresh_validity(corpus: Corpus, flags: Collection[int]) -> None:
    """Work out which of these rules are valid, and so keep their unjudged occurrences quiet."""
    if not flags:
        return
    valid = _valid_rules(corpus, flags)
    was_valid = set(Flag.objects.filter(pk__in=flags, valid=True).values_list("id", flat=True))
    if flipped := valid ^ was_valid:
        bulk.update(Flag, ("valid",), [(pk in valid, pk) for pk in flipped])
        _store(corpus, Occurrence.objects.filter(finding__flag__in=flipped))


def _valid_rules(corpus: Corpus, flags: Collection[int]) -> set[int]:
    """A rule is valid while a false alarm on all of it stands, none of its occurrences is called an error, and none
    waits for an assignee who has not cleared it.
    """
    occurrences = Occurrence.objects.filter(finding__flag__in=flags)
    errors = occurrences.filter(outcome__in=[Outcome.ERROR, Outcome.DISPUTED])
    false_alarms = occurrences.filter(outcome=Outcome.FALSE_ALARM)
    false_alarms = false_alarms.exclude(finding__flag__in=errors.values("finding__flag"))
    flag_of = dict(false_alarms.values_list("id", "finding__flag"))
    decided, cleared_by = standings(flag_of), defaultdict[int, set[int]](set)
    for pk, flag in flag_of.items():
        for opinion in (*decided[pk].opinions, decided[pk].ruling):
            if opinion and opinion.whole_rule and opinion.kind == Kind.FALSE_ALARM:
                cleared_by[flag].add(opinion.author)

    valid, parts = set(cleared_by), assignments.by_person(corpus)
    waiting = occurrences.filter(outcome=Outcome.NONE, state__in=[State.OPEN, State.QUIET])
    for people in set(map(frozenset, cleared_by.values())):
        of_others = waiting.filter(assignments.for_others(parts, people)).values_list("finding__flag", flat=True)
        valid -= {flag for flag in of_others if cleared_by.get(flag) == people}
    return valid
