"""Choose occurrences by state, rule, file and the like, the same way on every database."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import OuterRef, Q, QuerySet, Subquery

from detection.detectors.published import METHODS, SETS, TIGHT
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, File
from vtbreview.review import matching
from vtbreview.review.models import Verdict
from vtbreview.scans.models import CONTESTED, FLAGGED, JUDGED, SAMPLE, TRUE_ERRORS, Occurrence, State

STATES: dict[str, Sequence[str]] = {state: [state] for state in State.values} | {
    "true_error": TRUE_ERRORS,
    "decided": (*TRUE_ERRORS, State.FALSE_ALARM),
    "contested": CONTESTED,
    "judged": JUDGED,
    "flagged": FLAGGED,
    "detected": (*FLAGGED, State.QUIET, State.EXPLAINED, State.RESERVE),
    "any": State.values,
}
LOOKUPS = {
    "occurrence": "pk__exact",
    "flag": "finding__flag__id__exact",
    "kind": "finding__kind",
    "file_id": "sentence__file__id__exact",
    "changed": "changed",
}
OWN_REASON = "_only"
FROM_DETECTORS = Q(saved_check=None, sample=None)
PUBLISHED = {
    name + suffix: FROM_DETECTORS
    & reduce(or_, (Q((f"finding__{method}{suffix}__lte", most)) for method, most in limits.items()))
    for suffix, sets in (("", SETS[False]), ("_markov", SETS[True]))
    for name, limits in sets.items()
}


def from_detector(name: str) -> Q:
    """Every scan scores its flags by EC, WDS and BGS. So these also have the others' flags that they would raise."""
    shows_its_reason = Q(finding__detector=name.removesuffix(OWN_REASON))
    if name in METHODS:
        return shows_its_reason | PUBLISHED[f"{name}{TIGHT[name]}_markov"]
    return shows_its_reason


def with_own_reason(detector: str) -> str:
    """Return the filter's value for only those flags that show this detector's reason."""
    return detector + OWN_REASON if detector in METHODS else detector


def condition(name: str, value: Any) -> Q:
    if name == "published":
        return PUBLISHED[value]
    if name == "reviewed":
        return Q(first_reviewer__isnull=not value)
    if name == "author":
        theirs = Verdict.objects.in_force().filter(author__username=value, final=False).values("occurrence")
        return Q(pk__in=theirs, first_reviewer__isnull=False)
    if name == "detector":
        return from_detector(value)
    if name == "rule":
        return matching.rule_contains(value)
    if name == "file":
        return Q(sentence__file__in=File.objects.filter(name__regex=matching.name_pattern(value)))
    if name == "sample":
        number = value.removeprefix(f"{SAMPLE} ")
        return Q(sample__number=int(number)) if number.isascii() and number.isdecimal() else Q(pk=None)
    return Q(**{LOOKUPS[name]: value})


def filtered(
    corpus: Corpus, user: User | None = None, *, state: str = "flagged", mine: bool = False, **filters: Any
) -> QuerySet[Occurrence]:
    """Return occurrences in the order of the queue or, with `mine`, those that the user judged, the newest first."""
    conditions = [condition(name, value) for name, value in filters.items() if value is not None]
    found = corpus.occurrences.filter(*conditions, state__in=STATES[state])
    if not mine:
        return found.order_by("rank", "id")
    own = corpus.verdicts.in_force().filter(author=user)
    latest = Verdict.objects.in_force().filter(occurrence=OuterRef("pk"), decision__author=user).order_by("-id")
    judged = found.filter(pk__in=own.values("occurrence"), first_reviewer__isnull=False)
    return judged.order_by(Subquery(latest.values("id")[:1]).desc())
