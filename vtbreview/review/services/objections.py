"""What the team has already decided may stand in the way of a change."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Q

from detection.messages import _
from detection.treebank.alignment import Reach
from detection.treebank.merging import merge, parts
from vtbreview import bulk
from vtbreview.corrections.history import Status
from vtbreview.corrections.models import Revision
from vtbreview.corrections.services.saving import Change
from vtbreview.review import records
from vtbreview.review.models import Decision, Kind
from vtbreview.review.services import decisions
from vtbreview.review.state import Standing
from vtbreview.scans import tracking
from vtbreview.scans.models import Occurrence, State
from vtbreview.scans.tracking import Touch
from vtbreview.web.errors import Conflict

OBJECTED = _("That would change “{rule}” at {place}, which has been decided otherwise. A lead can rule on that flag.")


class Objection(NamedTuple):
    occurrence: Occurrence
    standing: Standing
    contradicts: bool  # the node itself would change, although it is not held to be an error


def is_ruled(standing: Standing) -> bool:
    """Tell whether a lead has said how the node is to stay. "True error" without a tree leaves that open."""
    return standing.ruling is not None and (standing.ruling.kind != Kind.ERROR or bool(standing.ruling.proposal))


def is_doubted(standing: Standing, *, apart_from: int | None = None) -> bool:
    """Tell whether the ruling, or else anybody's verdict, says something other than "true error"."""
    if standing.ruling:
        return standing.ruling.kind != Kind.ERROR
    return any(opinion.kind != Kind.ERROR for opinion in standing.opinions if opinion.author != apart_from)


def touched(changes: Sequence[Change], among: Q, *, apart_from: int | None = None) -> list[Touch]:
    """Return the flagged nodes that these changes come near enough to concern. Samples are about no node."""
    found: list[Touch] = []
    for some in bulk.chunks(changes, tracking.BATCH):
        sentences = {change.sentence.pk: change.sentence for change in some}
        stored = Occurrence.objects.filter(among, sentence__in=sentences).select_related("finding")
        flags = [each for each in stored.order_by("id") if each.pk != apart_from and not each.sample_id]
        for flag in flags:
            flag.sentence = sentences[flag.sentence_id]
        near = tracking.touches(flags, {change.sentence.pk: change.text for change in some})
        found += [touch for touch in near if touch.concerns_the_flag]
    return found


def to(changes: Sequence[Change], *, exempt: int | None = None) -> list[Objection]:
    """A ruling guards its node against any change. A reviewer's doubt guards its label against corrections."""
    near = touched(changes, Q(first_reviewer__isnull=False), apart_from=exempt)
    decided = records.standings([touch.occurrence.pk for touch in near])
    applies, objections = {change.sentence.pk: change.applies for change in changes}, []
    for occurrence, reach in near:
        standing = decided[occurrence.pk]
        contradicts = reach == Reach.NODE and applies[occurrence.sentence_id] and is_doubted(standing)
        if (contradicts or is_ruled(standing)) and occurrence.state != State.WITHDRAWN:
            objections.append(Objection(occurrence, standing, contradicts))
    return objections


def overcome(decision: Decision, objections: Sequence[Objection], *, by_lead: bool) -> bool:
    """Tell whether the change may go ahead. A lead's does, and becomes the ruling on the flags that it contradicts."""
    if not objections or not by_lead:
        return not objections
    contradicted = [each for each in objections if each.contradicts]
    if contradicted and decision.undoes_id:
        return False  # an undo says nothing new
    decisions.give(decision, [decisions.ruling(each.occurrence, each.standing, Kind.ERROR) for each in contradicted])
    return True


def check(decision: Decision, changes: Sequence[Change], *, exempt: int | None = None) -> None:
    """Refuse changes that the decision's author may not make against what has been decided."""
    objections = to(changes, exempt=exempt)
    if objections and not overcome(decision, objections, by_lead=decision.corpus.is_led_by(decision.author_id)):
        occurrence = objections[0].occurrence
        raise Conflict(OBJECTED, rule=occurrence.current.flag.rule, place=occurrence.sentence.place)


def repeat_a_rejection(changes: Sequence[Change]) -> bool:
    """Tell whether any of the changes makes a correction again that a lead has undone."""
    edited = {change.sentence.pk: change for change in changes if change.sentence.version}
    for sentences in bulk.chunks(edited):
        rejected = records.rejections().filter(sentence__in=sentences).values("correction")
        for correction in Revision.objects.filter(pk__in=rejected, status=Status.UNDONE):
            change = edited[correction.sentence_id]
            if _holds(change.text, correction) and not _holds(change.sentence.text, correction):
                return True
    return False


def _holds(text: str, correction: Revision) -> bool:
    return parts(merge(correction.before, correction.after, text) or "") == parts(text)
