"""Save corrected trees. Wherever an edit is made, it goes through the flags whose nodes it changes."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.http import Http404
from django.shortcuts import get_object_or_404

from detection.messages import _
from detection.treebank.alignment import Reach
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, FileState, Role, Sentence
from vtbreview.corrections.services import saving
from vtbreview.corrections.services.saving import Change
from vtbreview.review import assignments, blindness, queue
from vtbreview.review.models import Action, Decision, Kind
from vtbreview.review.records import standing_of, standings
from vtbreview.review.services import decisions, objections, proposals, verdicts
from vtbreview.review.services.decisions import Judgement
from vtbreview.scans import tracking
from vtbreview.scans.models import CONTESTED, FLAGGED, Occurrence, Outcome, State
from vtbreview.scans.tracking import Touch
from vtbreview.web.errors import Conflict

EDITED_MEANWHILE = _("This sentence was changed while you were editing it. Your draft is kept.")
ASSIGNED = _("This edit changes a node whose flag is assigned to somebody else.")


@transaction.atomic
def correct(
    *,
    corpus: Corpus,
    user: User,
    sentence_id: int,
    version: int,
    text: str,
    batch: UUID,
    reason: str = "",
    change_words: bool = False,
    occurrence_id: int | None = None,
    finding_id: int | None = None,
) -> Decision:
    """Save a tree. With an occurrence, that is also the verdict that it was a true error."""
    if earlier := decisions.sent_before(corpus, user, batch, [Action.CORRECT], occurrence_id):
        return earlier
    sentence = get_object_or_404(Sentence.objects.select_related("file"), pk=sentence_id, file__corpus=corpus)
    if sentence.file.state != FileState.CURRENT:
        raise Conflict(verdicts.GONE)
    origin = None
    if occurrence_id:
        origin = verdicts.as_shown(corpus, occurrence_id, finding_id, None)
        if origin.sentence_id != sentence.pk:
            raise Http404
        verdicts.check_assignment(corpus, user, origin, standing_of(origin))
    if sentence.version != version:
        raise Conflict(EDITED_MEANWHILE)
    change = saving.prepare(sentence, text, change_words=change_words)
    decision = corpus.decisions.create(
        author=user, action=Action.CORRECT, batch=batch, occurrence=origin, reason=reason
    )
    if submit(decision, [change], origin):
        raise Conflict(ASSIGNED)
    if origin:
        queue.release(origin.current.flag, user)
    return decision


def submit(decision: Decision, changes: Sequence[Change], origin: Occurrence | None = None) -> int:
    """Save each tree, or propose it to the flag that must agree first. Return how many were left to assignees.

    `origin` is the flag that a single tree was edited from.
    """
    corpus, editor = decision.corpus, _Editor(decision, changes, origin)
    judgements, direct, passed_over = [], [], 0
    for change in changes:
        if editor.is_for_others(change):
            passed_over += 1
            continue
        flag = editor.flag_for(change)
        if flag:
            proposal = proposals.propose(flag, editor.standings[flag.pk], change)
            judgements.append(Judgement(flag, Kind.ERROR, editor.rules_on(flag), proposal.pk))
        else:
            direct.append(change)
        judgements += [Judgement(each, Kind.ERROR) for each in editor.also_judged(change) if each != flag]
    decisions.give(decision, judgements)
    if direct:
        objections.check(decision, direct)
        for_the_lead = not corpus.allows(Role.LEAD) and objections.repeat_a_rejection(direct)
        decisions.save(decision, direct, reason=decision.reason, for_the_lead=for_the_lead)
    proposals.conclude(decision)
    return passed_over


class _Editor:
    """The flags that one person's edits touch, and what those flags demand of that person."""

    def __init__(self, decision: Decision, changes: Sequence[Change], origin: Occurrence | None) -> None:
        self._corpus, self._author, self._origin = decision.corpus, decision.author_id, origin
        self._leads = self._corpus.allows(Role.LEAD)
        self._touches: dict[int, list[Touch]] = defaultdict(list)  # by sentence, the nearest first
        near = objections.touched(changes, self._demanding(), apart_from=origin.pk if origin else None)
        for touch in sorted(near, key=lambda touch: (-touch.reach, not touch.occurrence.outcome, touch.occurrence.pk)):
            self._touches[touch.occurrence.sentence_id].append(touch)

        flags = [touch.occurrence for touch in near] + ([origin] if origin else [])
        self.standings = standings(each.pk for each in flags if each.outcome)
        unjudged = [touch.occurrence.pk for touch in near if not touch.occurrence.outcome]
        self._of_others = assignments.among_others(self._corpus, self._author, unjudged)

    def _demanding(self) -> Q:
        """The flags that may demand anything: the judged ones, and the open ones that take two or are others'."""
        judged = Q(first_reviewer__isnull=False, state__in=FLAGGED)
        if self._leads:
            return judged
        if self._corpus.double_share:
            return judged | Q(state=State.OPEN)
        return judged | Q(assignments.for_others(assignments.by_person(self._corpus), [self._author]), state=State.OPEN)

    def _besides_the_origin(self, change: Change) -> list[Touch]:
        """One error often raises flags on several neighbours. From a flag, the others count if their labels change."""
        touches = self._touches[change.sentence.pk]
        if not self._origin:
            return touches
        return [
            touch
            for touch in touches
            if touch.reach == Reach.NODE or objections.is_ruled(self.standings[touch.occurrence.pk])
        ]

    def is_for_others(self, change: Change) -> bool:
        return any(touch.occurrence.pk in self._of_others for touch in self._besides_the_origin(change))

    def flag_for(self, change: Change) -> Occurrence | None:
        """Return the flag that the tree is a proposal for. Without one, it is simply saved."""
        origin = self._origin
        if origin and self._takes_two(origin) and origin.outcome in (Outcome.NONE, Outcome.HALFWAY, *CONTESTED):
            return origin
        guarding = [touch.occurrence for touch in self._besides_the_origin(change) if self._guards(touch)]
        if origin and self._is_mended_by(origin, change):
            awaits_review = [each for each in guarding if each.state == State.OPEN and self._takes_two(each)]
            return awaits_review[0] if awaits_review and not self._leads else origin
        return guarding[0] if guarding else None

    def _guards(self, touch: Touch) -> bool:
        occurrence, standing = touch.occurrence, self.standings[touch.occurrence.pk]
        if objections.is_ruled(standing):
            return not self._leads or touch.reach == Reach.NODE
        if touch.reach == Reach.NODE and objections.is_doubted(standing, apart_from=self._author):
            return True
        return self._takes_two(occurrence)

    def _is_mended_by(self, origin: Occurrence, change: Change) -> bool:
        (touch,) = tracking.touches([origin], {change.sentence.pk: change.text})
        return touch.concerns_the_flag or touch.reach >= tracking.thresholds(origin.current).mends_on_purpose

    def _takes_two(self, occurrence: Occurrence) -> bool:
        return blindness.takes_two(self._corpus, occurrence)

    def rules_on(self, flag: Occurrence) -> bool:
        """A lead's tree never waits. Wherever it would have to, it is the ruling."""
        standing = self.standings[flag.pk]
        has_others = standing.ruling is not None or any(each.author != self._author for each in standing.opinions)
        return self._leads and (has_others or self._takes_two(flag))

    def also_judged(self, change: Change) -> list[Occurrence]:
        """Return the flags that the edit calls true errors: its own, and those whose label its author had passed."""
        judged = [self._origin] if self._origin else []
        for occurrence, reach in self._touches[change.sentence.pk]:
            standing = self.standings[occurrence.pk]
            own = standing.opinion_of(self._author)
            if reach == Reach.NODE and own and own.kind != Kind.ERROR and not standing.ruling:
                judged.append(occurrence)
        return judged
