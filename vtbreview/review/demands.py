"""What a flag demands before its node may be changed from elsewhere: from another flag, a page or a bulk fix.

These are pure functions. One error often raises flags on several neighbours, so a flag that only awaits its reviews
demands them when its own label changes.
"""

from enum import IntEnum

from detection.treebank.alignment import Reach
from vtbreview.review.models import Kind
from vtbreview.review.state import Standing
from vtbreview.scans.models import Outcome
from vtbreview.scans.tracking import Touch


class Demand(IntEnum):
    NOTHING = 0
    SECOND_REVIEW = 1
    RULING = 2


def demand(touch: Touch, standing: Standing, *, double: bool, apart_from: int | None = None) -> Demand:
    """`apart_from` is an editor whose own doubt the edit takes back."""
    if is_ruled(standing):
        return Demand.RULING if touch.concerns_the_flag else Demand.NOTHING
    if not touch.changes_the_node:
        return Demand.NOTHING
    is_agreed_tree = double and bool(standing.applied)
    if is_doubted(standing, apart_from=apart_from) or standing.outcome == Outcome.DISPUTED or is_agreed_tree:
        return Demand.RULING
    if touch.reach == Reach.NODE and awaits_review(standing, double=double):
        return Demand.SECOND_REVIEW
    return Demand.NOTHING


def is_ruled(standing: Standing) -> bool:
    """Tell whether a lead has said how the node is to stay. "True error" without a tree leaves that open."""
    return standing.ruling is not None and (standing.ruling.kind != Kind.ERROR or bool(standing.ruling.proposal))


def is_doubted(standing: Standing, *, apart_from: int | None = None) -> bool:
    """Tell whether the ruling, or else anybody's verdict, says something other than "true error"."""
    if standing.ruling:
        return standing.ruling.kind != Kind.ERROR
    return any(opinion.kind != Kind.ERROR for opinion in standing.opinions if opinion.author != apart_from)


def awaits_review(standing: Standing, *, double: bool) -> bool:
    """Tell whether a flag takes two verdicts and has neither them nor a ruling."""
    return double and not standing.ruling and len(standing.opinions) < 2
