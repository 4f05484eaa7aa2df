"""Read the records that `state` weighs."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import F, QuerySet

from vtbreview.corrections.models import Revision, RevisionQuerySet
from vtbreview.review.models import Action, Proposal, Verdict
from vtbreview.review.state import Offer, Opinion, Standing, standing
from vtbreview.scans.models import Occurrence

Occurrences = QuerySet[Occurrence] | Collection[int]


def standings(occurrences: Occurrences) -> dict[int, Standing]:
    """Return what has been decided about each occurrence. One that nobody has judged gives an empty standing."""
    verdicts: dict[int, list[Opinion]] = defaultdict(list)
    double: dict[int, bool] = {}
    columns = ("id", "decision", "author", "kind", "final", "whole_rule", "proposal", "finding")
    rows = Verdict.objects.filter(occurrence__in=occurrences).annotate(double=F("occurrence__double"))
    for pk, is_double, *fields in rows.in_force().values_list("occurrence", "double", *columns):
        opinion = Opinion(*fields)
        verdicts[pk].append(opinion._replace(proposed_in=opinion.decision) if opinion.proposal else opinion)
        double[pk] = is_double
    offers = _offers(occurrences)
    weighed = {
        pk: standing(verdicts[pk], offers[pk], double=double.get(pk, False)) for pk in verdicts.keys() | offers.keys()
    }
    return defaultdict(Standing, weighed)


def standing_of(occurrence: Occurrence) -> Standing:
    return standings([occurrence.pk])[occurrence.pk]


def _offers(occurrences: Occurrences) -> dict[int, dict[int, Offer]]:
    offers: dict[int, dict[int, Offer]] = defaultdict(dict)
    proposals = Proposal.objects.filter(occurrence__in=occurrences)
    rows = list(proposals.values_list("id", "occurrence", "builds_on", "blocked", "change"))
    applied, rejected_in = set[int](), dict[int, int]()
    if any(change for *_fields, change in rows):
        revisions = Revision.objects.filter(change__proposal__occurrence__in=occurrences)
        applied = set(revisions.in_force().values_list("change", flat=True))
        rejected = rejections().filter(correction__in=revisions).order_by("id")
        rejected_in = dict(rejected.values_list("correction__change", "change__effect__decision"))
    for pk, occurrence, builds_on, blocked, change in rows:
        offers[occurrence][pk] = Offer(builds_on, change in applied, blocked, rejected_in.get(change, 0))
    return offers


def rejections() -> RevisionQuerySet:
    """The revisions by which leads took corrections back, and still stand by it."""
    return Revision.objects.filter(
        applies=False, change__effect__decision__action=Action.REJECT, change__effect__decision__undone=False
    )
