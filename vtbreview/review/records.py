"""Read the records that `state` weighs."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from vtbreview import bulk
from vtbreview.corrections.models import Revision, RevisionQuerySet
from vtbreview.review.models import IN_FORCE, Action, Proposal, Verdict
from vtbreview.review.state import Offer, Opinion, Standing, standing
from vtbreview.scans.models import Occurrence


def standings(occurrences: Iterable[int]) -> dict[int, Standing]:
    """Return what has been decided about each occurrence. One that nobody has judged gives an empty standing."""
    decided: dict[int, Standing] = defaultdict(Standing)
    for ids in bulk.chunks(occurrences):
        decided |= _weighed(ids)
    return decided


def standing_of(occurrence: Occurrence) -> Standing:
    return standings([occurrence.pk] if occurrence.outcome else [])[occurrence.pk]


def _weighed(occurrences: Sequence[int]) -> dict[int, Standing]:
    verdicts: dict[int, list[Opinion]] = defaultdict(list)
    double, with_proposals = dict[int, bool](), set[int]()
    columns = ("id", "decision", "author", "kind", "final", "whole_rule", "proposal", "finding")
    rows = Verdict.objects.filter(occurrence__in=occurrences)
    for pk, is_double, in_force, *fields in rows.values_list("occurrence", "occurrence__double", IN_FORCE, *columns):  # type: ignore[arg-type]
        opinion, double[pk] = Opinion(*fields), is_double
        if opinion.proposal:
            opinion = opinion._replace(proposed_in=opinion.decision)
            with_proposals.add(pk)
        if in_force:
            verdicts[pk].append(opinion)
    offers = _offers(with_proposals) if with_proposals else {}
    return {pk: standing(verdicts[pk], offers.get(pk, {}), double=double[pk]) for pk in double}


def _offers(occurrences: Collection[int]) -> dict[int, dict[int, Offer]]:
    columns = ("id", "occurrence", "builds_on", "obstacle", "change", "redundant_since")
    related = ("change__undone", "redundant_since__undone", "occurrence__sentence__version")
    rows = list(Proposal.objects.filter(occurrence__in=occurrences).values(*columns, *related))
    rejected_in: dict[int, int] = {}
    # A sentence with one revision has had nothing undone.
    if revised := [row["change"] for row in rows if row["change"] and row["occurrence__sentence__version"] > 1]:
        rejected = rejections().filter(correction__change__in=revised).order_by("id")
        rejected_in = dict(rejected.values_list("correction__change", "change__effect__decision"))
    offers: dict[int, dict[int, Offer]] = defaultdict(dict)
    for row in rows:
        offers[row["occurrence"]][row["id"]] = Offer(
            builds_on=row["builds_on"],
            applied=bool(row["change"]) and not row["change__undone"],
            obstacle=row["obstacle"],
            redundant_in=0 if row["redundant_since__undone"] else row["redundant_since"] or 0,
            rejected_in=rejected_in.get(row["change"], 0),
        )
    return offers


def rejections() -> RevisionQuerySet:
    """The revisions by which leads took corrections back, and still stand by it."""
    return Revision.objects.filter(
        applies=False, change__effect__decision__action=Action.REJECT, change__effect__decision__undone=False
    )
