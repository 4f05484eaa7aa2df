"""What the team has already decided may stand in the way of a change."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Q

from detection.messages import _
from detection.treebank.difference import brackets
from detection.treebank.reader import read_forest
from vtbreview import bulk
from vtbreview.corrections.history import Status
from vtbreview.corrections.models import Revision
from vtbreview.corrections.services.saving import Change
from vtbreview.review import demands, records
from vtbreview.review.demands import Demand
from vtbreview.review.models import Decision, Kind
from vtbreview.review.services import decisions
from vtbreview.review.state import Standing
from vtbreview.scans import tracking
from vtbreview.scans.models import FLAGGED, Occurrence, Outcome
from vtbreview.scans.tracking import Touch
from vtbreview.web.errors import Conflict

JUDGED = Q(first_reviewer__isnull=False, state__in=FLAGGED)
OBJECTED = _("That would change “{rule}” at {place}, which has been decided otherwise. A lead can rule on that flag.")


class Objection(NamedTuple):
    touch: Touch
    standing: Standing
    demand: Demand

    @property
    def needs_a_new_ruling(self) -> bool:
        """The node itself would change, although the team has not settled that it is an error."""
        return self.touch.changes_the_node and self.standing.outcome != Outcome.ERROR


def touched(changes: Sequence[Change], among: Q, *, apart_from: int | None = None) -> list[Touch]:
    """Return the flagged nodes that these changes come near enough to concern."""
    found: list[Touch] = []
    for some in bulk.chunks(changes, tracking.BATCH):
        sentences = {change.sentence.pk: change.sentence for change in some}
        stored = Occurrence.objects.filter(among, sentence__in=sentences).select_related("finding")
        flags = [each for each in stored.order_by("id") if each.pk != apart_from]
        for flag in flags:
            flag.sentence = sentences[flag.sentence_id]
        near = tracking.touches(flags, {change.sentence.pk: change.text for change in some})
        found += [touch for touch in near if touch.concerns_the_flag]
    return found


def to(changes: Sequence[Change], *, exempt: int | None = None) -> list[Objection]:
    """Only a ruling stands in the way of taking a correction back."""
    near = touched(changes, JUDGED, apart_from=exempt)
    decided = records.standings(touch.occurrence.pk for touch in near)
    takes_back, objections = {change.sentence.pk for change in changes if not change.applies}, []
    for touch in near:
        standing = decided[touch.occurrence.pk]
        if touch.occurrence.sentence_id in takes_back:
            touch = touch._replace(changes_the_node=False)
        if demand := demands.demand(touch, standing, double=touch.occurrence.double):
            objections.append(Objection(touch, standing, demand))
    return objections


def overrule(decision: Decision, objections: Sequence[Objection]) -> bool:
    """Let a lead's change go ahead, as the ruling on the flags that it settles. An undo gives no rulings."""
    settled = [each for each in objections if each.needs_a_new_ruling]
    if settled and decision.undoes_id:
        return False
    decisions.give(decision, [decisions.ruling(each.touch.occurrence, each.standing, Kind.ERROR) for each in settled])
    return True


def check(decision: Decision, changes: Sequence[Change], *, exempt: int | None = None) -> None:
    """Refuse changes that the decision's author may not make against what has been decided."""
    objections = to(changes, exempt=exempt)
    if objections and not (decision.corpus.is_led_by(decision.author_id) and overrule(decision, objections)):
        occurrence = objections[0].touch.occurrence
        raise Conflict(OBJECTED, rule=occurrence.current.flag.rule, place=occurrence.sentence.place)


def repeat_a_rejection(changes: Sequence[Change]) -> bool:
    """Tell whether any of the changes makes again some part of a correction that a lead has undone."""
    edited = {change.sentence.pk: change for change in changes if change.sentence.version}
    for sentences in bulk.chunks(edited):
        rejected = records.rejections().filter(sentence__in=sentences).values("correction")
        for correction in Revision.objects.filter(pk__in=rejected, status=Status.UNDONE):
            change = edited[correction.sentence_id]
            forest = read_forest([correction.before, correction.after, change.sentence.text, change.text])
            before, rejected_tree, saved, new = (brackets(forest, sentence) for sentence in range(4))
            if added := rejected_tree - before:
                repeated = added & (new - saved)
            else:  # it only removed brackets
                repeated = (before - rejected_tree) & (saved - new)
            if repeated:
                return True
    return False
