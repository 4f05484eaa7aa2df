"""Save corrected trees. Wherever an edit is made, it goes through the flags whose nodes it changes."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.http import Http404
from django.shortcuts import get_object_or_404

from detection.messages import _
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, FileState, Role, Sentence
from vtbreview.corrections import guards
from vtbreview.corrections.services.saving import Change
from vtbreview.review import assignments, blindness, demands, queue
from vtbreview.review.demands import Demand
from vtbreview.review.models import Action, Decision, Kind
from vtbreview.review.records import standing_of, standings
from vtbreview.review.services import decisions, objections, proposals, verdicts
from vtbreview.review.services.decisions import Judgement
from vtbreview.scans import mending, tracking
from vtbreview.scans.models import CONTESTED, Occurrence, State
from vtbreview.scans.tracking import Touch
from vtbreview.web.errors import Conflict

EDITED_MEANWHILE = _("This sentence was changed after it was shown to you. Look at it again.")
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
    waiting: str | None = None,
) -> Decision:
    """Save a tree. With an occurrence, that is also the verdict that it was a true error.

    The draft builds on the sentence's `version`, and on the tree that the user had `waiting` for that flag.
    """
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
        standing = standing_of(origin)
        verdicts.check_assignment(corpus, user, origin, standing)
        if waiting is not None and waiting != proposals.waiting_tree(standing, sentence, user.pk):
            raise Conflict(EDITED_MEANWHILE)
    if sentence.version != version:
        raise Conflict(EDITED_MEANWHILE)
    change = guards.prepare(corpus, sentence, text, change_words=change_words)
    decision = corpus.decisions.create(
        author=user, action=Action.CORRECT, batch=batch, occurrence=origin, reason=reason
    )
    if submit(decision, [change], origin):
        raise Conflict(ASSIGNED)
    if origin:
        queue.release(origin.current.flag, user)
    return decision


def submit(decision: Decision, changes: Sequence[Change], origin: Occurrence | None = None) -> set[int]:
    """Save each tree, or propose it to the flag that must agree first. Return the sentences left to assignees.

    `origin` is the flag that a single tree was edited from.
    """
    corpus, editor = decision.corpus, _Editor(decision.corpus, decision.author_id, changes, origin)
    judgements, direct, passed_over = [], [], set()
    for change in changes:
        if editor.is_for_others(change):
            passed_over.add(change.sentence.pk)
            continue
        if flag := editor.flag_for(change):
            judgements.append(editor.offer(flag, change))
        else:
            direct.append(change)
        judgements += [Judgement(each, Kind.ERROR) for each in editor.also_judged(change) if each != flag]
    decisions.give(decision, judgements)
    if direct:
        objections.check(decision, [change for change in direct if editor.touches[change.sentence.pk]])
        for_the_lead = not corpus.allows(Role.LEAD) and objections.repeat_a_rejection(direct)
        decisions.save(decision, direct, reason=decision.reason, for_the_lead=for_the_lead)
    proposals.conclude(decision)
    return passed_over


def left_to_assignees(corpus: Corpus, author_id: int, changes: Sequence[Change]) -> set[int]:
    """Return the sentences that `submit` would leave alone."""
    if corpus.allows(Role.LEAD) or not assignments.by_person(corpus):
        return set()
    editor = _Editor(corpus, author_id, changes, None)
    return {change.sentence.pk for change in changes if editor.is_for_others(change)}


class _Editor:
    """The flags that one person's edits touch, besides the one that they were made from."""

    def __init__(self, corpus: Corpus, author_id: int, changes: Sequence[Change], origin: Occurrence | None) -> None:
        self._corpus, self._author, self._origin = corpus, author_id, origin
        self._leads = self._corpus.allows(Role.LEAD)
        self.touches: dict[int, list[Touch]] = defaultdict(list)  # by sentence, the nearest first
        near = objections.touched(changes, self._may_demand(), apart_from=origin.pk if origin else None)
        for touch in sorted(near, key=lambda touch: (-touch.reach, not touch.occurrence.outcome, touch.occurrence.pk)):
            self.touches[touch.occurrence.sentence_id].append(touch)

        flags = [touch.occurrence for touch in near] + ([origin] if origin else [])
        self._standings = standings(each.pk for each in flags if each.outcome)
        unjudged = [touch.occurrence.pk for touch in near if not touch.occurrence.outcome]
        self._of_others = assignments.among_others(self._corpus, self._author, unjudged)

    def _may_demand(self) -> Q:
        """The judged flags and, for an annotator, the open ones that may take two verdicts or be somebody else's."""
        if self._leads:
            return objections.JUDGED
        waiting = Q(state=State.OPEN, sample=None)
        if not self._corpus.double_share:
            waiting &= assignments.for_others(assignments.by_person(self._corpus), [self._author])
        return objections.JUDGED | waiting

    def _demand(self, touch: Touch) -> Demand:
        flag = touch.occurrence
        double = blindness.takes_two(self._corpus, flag)
        return demands.demand(touch, self._standings[flag.pk], double=double, apart_from=self._author)

    def _awaits_review(self, flag: Occurrence) -> bool:
        return demands.awaits_review(self._standings[flag.pk], double=blindness.takes_two(self._corpus, flag))

    def is_for_others(self, change: Change) -> bool:
        theirs = [touch for touch in self.touches[change.sentence.pk] if touch.occurrence.pk in self._of_others]
        return any(touch.changes_the_node or not self._origin for touch in theirs)

    def flag_for(self, change: Change) -> Occurrence | None:
        """Return the flag that the tree is a proposal for. Without one, it is simply saved."""
        if self._origin and self._is_for_the_origin(self._origin, change):
            return self._origin
        return next((touch.occurrence for touch in self.touches[change.sentence.pk] if self._must_agree(touch)), None)

    def _is_for_the_origin(self, origin: Occurrence, change: Change) -> bool:
        """Any tree is, while its flag's two reviews are not complete. Later, only one that comes near the node."""
        if self._awaits_review(origin) or (origin.double and origin.state in CONTESTED):
            return True
        (touch,) = tracking.touches([origin], {change.sentence.pk: change.text})
        return touch.concerns_the_flag or touch.reach >= mending.thresholds(origin.current).mends_on_purpose

    def _must_agree(self, touch: Touch) -> bool:
        """An annotator's edit that no flag's review would cover gets that of any flag that it concerns."""
        awaits_review = self._awaits_review(touch.occurrence) and not touch.occurrence.sample_id
        return (awaits_review or bool(self._demand(touch))) and (touch.changes_the_node or not self._leads)

    def offer(self, flag: Occurrence, change: Change) -> Judgement:
        """A lead's tree never waits: wherever it might have to, it is the ruling."""
        standing = self._standings[flag.pk]
        if flag != self._origin:
            change = proposals.with_own_waiting_tree(change, standing, self._author)
        has_others = standing.ruling is not None or any(each.author != self._author for each in standing.opinions)
        is_demanded = any(map(self._demand, self.touches[change.sentence.pk]))
        rules = self._leads and (has_others or is_demanded or blindness.takes_two(self._corpus, flag))
        proposal = proposals.propose(flag, standing, change, on_purpose=flag == self._origin)
        return Judgement(flag, Kind.ERROR, rules, proposal.pk)

    def also_judged(self, change: Change) -> list[Occurrence]:
        """Return the flags that the edit calls true errors.

        They are its own, those whose nodes its author had passed, and those whose second review it must wait for.
        """
        judged = [self._origin] if self._origin else []
        for touch in self.touches[change.sentence.pk]:
            standing = self._standings[touch.occurrence.pk]
            if own := standing.opinion_of(self._author):
                is_judged = touch.changes_the_node and own.kind != Kind.ERROR and not standing.ruling
            else:
                is_judged = not self._leads and self._demand(touch) == Demand.SECOND_REVIEW
            if is_judged:
                judged.append(touch.occurrence)
        return judged
