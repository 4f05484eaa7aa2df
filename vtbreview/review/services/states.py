"""Keep the stored states in line with the records. Whatever changes a record calls `refresh`, under the lock."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from vtbreview import bulk
from vtbreview.corpora.models import Corpus, FileState
from vtbreview.review import assignments, blindness, progress
from vtbreview.review.models import Decision, Kind, Proposal
from vtbreview.review.records import standings
from vtbreview.review.state import Facts, state
from vtbreview.scans import tracking
from vtbreview.scans.models import JUDGED, Flag, Occurrence, Outcome, State

FACTS = (  # in the order of `Facts`
    "repair",
    "changed",
    "listed",
    "reserve",
    "finding__flag__valid",
    Q(sample__isnull=False),
    Q(sentence__file__state=FileState.CURRENT),
)
CACHED = ("state", "outcome", "first_reviewer", "finding")


def refresh(corpus: Corpus, occurrences: QuerySet[Occurrence]) -> None:
    for flags in bulk.chunks(_store(corpus, occurrences)):
        judged_whole = Decision.objects.filter(whole_rule__in=flags).order_by()
        _refresh_validity(corpus, set(judged_whole.values_list("whole_rule", flat=True)))


def refresh_rules(corpus: Corpus) -> None:
    """Call this when the assignments have changed."""
    judged_whole = corpus.decisions.exclude(whole_rule=None).values_list("whole_rule", flat=True)
    for flags in bulk.chunks(set(judged_whole)):
        _refresh_validity(corpus, flags)


def track(corpus: Corpus, sentences: Iterable[int]) -> None:
    """Find out what corrections have done to the flagged nodes of these sentences."""
    for some in bulk.chunks(sentences, tracking.BATCH):
        if occurrences := list(Occurrence.objects.filter(sentence__in=some).select_related("finding")):
            applied = Proposal.objects.filter(occurrence__sentence__in=some, change__undone=0)
            tracking.follow(corpus, occurrences, set(applied.values_list("occurrence", flat=True)))


def _store(corpus: Corpus, occurrences: QuerySet[Occurrence]) -> set[int]:
    """Return the occurrences' flags."""
    stored = list(occurrences.order_by().values_list("id", "finding__flag", "double", "judged", *CACHED, *FACTS))  # type: ignore[arg-type]
    decided, gains, rows, revealed = standings(row[0] for row in stored), Counter[str](), [], []
    now, adapt = timezone.now(), connection.ops.adapt_datetimefield_value
    for pk, _flag, double, judged, old_state, old_outcome, old_reviewer, old_finding, *facts in stored:
        outcome, reviewer, finding = Outcome.NONE, None, old_finding
        if (standing := decided.get(pk)) and standing.first:
            outcome, reviewer, finding = standing.outcome, standing.first.author, standing.first.finding
            if not blindness.is_blind(standing, double=double):
                revealed.append(pk)
        new_state = state(outcome, Facts(*facts))
        if (new_state, outcome, reviewer, finding) != (old_state, old_outcome, old_reviewer, old_finding):
            judged = (judged or now) if new_state in JUDGED else None
            rows.append((new_state.value, outcome.value, reviewer, finding, adapt(judged), pk))
            gains[new_state] += 1
            gains[old_state] -= 1
    bulk.update(Occurrence, (*CACHED, "judged"), rows)
    progress.count_today(corpus, gains)
    for ids in bulk.chunks(revealed):
        blindness.reveal(ids)
    return {row[1] for row in stored}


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
