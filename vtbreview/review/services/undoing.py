"""Take back a decision, or a change set."""

from collections.abc import Sequence
from itertools import pairwise
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from detection.messages import Refusal, _
from vtbreview import bulk
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, Role
from vtbreview.corrections.models import Approval, ChangeSet, Revision
from vtbreview.corrections.services import approval
from vtbreview.corrections.services.saving import Change
from vtbreview.corrections.services.undoing import reversal
from vtbreview.review import records
from vtbreview.review.models import Action, Decision, Kind, Proposal, Verdict
from vtbreview.review.services import decisions, objections
from vtbreview.review.services.decisions import Judgement
from vtbreview.review.services.proposals import conclude, take_back_if_objected
from vtbreview.web.errors import Conflict

UNDOINGS = (Action.UNDO, Action.REVERT, Action.REJECT)
UNDONE_ALREADY = _("This has been undone already.")
LEADS_WORD = _("A lead has decided this. Only a lead can change it.")
TREE_STAYS = _("This tree stays, because a ruling or a later correction of its flag holds it. A lead can undo it.")


@transaction.atomic
def undo(*, corpus: Corpus, user: User, batch: UUID, undone: UUID | None = None) -> Decision:
    """Take back one of the user's decisions: by default the last, apart from notes."""
    if earlier := decisions.sent_before(corpus, user, batch, [Action.UNDO]):
        return earlier
    if not undone:
        return _undo(corpus, user, batch, last_decision(corpus, user))
    named = list(Decision.objects.filter(batch=undone, author=user, corpus=corpus))
    if not named:
        raise Refusal(_("There is no such decision of yours to undo."))
    target = max(named, key=lambda each: (not each.undone, each.action != Action.NOTE, each.pk))
    return _undo(corpus, user, batch, target)


def last_decision(corpus: Corpus, user: User) -> Decision:
    last = corpus.decisions.filter(author=user, undone=False, undoes=None).exclude(action=Action.NOTE).last()
    if not last:
        raise Refusal(_("There is nothing to undo."))
    return last


@transaction.atomic
def undo_change(*, corpus: Corpus, user: User, change: ChangeSet, batch: UUID, partly: bool = False) -> ChangeSet:
    """Undo a change set, and return the one that undoes it. Where the user made it, that takes back their decision."""
    decision = decisions.sent_before(corpus, user, batch, UNDOINGS)
    if not decision:
        if not change.revisions.in_force().exists():
            raise Refusal(UNDONE_ALREADY)
        decision = _undo_own(corpus, user, batch, change, partly) or _overturn(corpus, user, batch, change, partly)
    if not (undoing := decision.changes.filter(undoes=change).first() or decision.changes.first()):
        raise Conflict(TREE_STAYS)
    return undoing


def _undo_own(corpus: Corpus, user: User, batch: UUID, change: ChangeSet, partly: bool) -> Decision | None:
    """Undo the user's decision that a change set came from, if there is one and that undoes the change set."""
    proposal = _proposal_of(change)
    causes = Q(effects__change=change)
    if proposal and change.undoes_id is None:
        causes = Q(verdicts__proposal=proposal, action__in=[Action.CORRECT, Action.RULE], undoes=None)
    own = Decision.objects.filter(causes, author=user, undone=False).last()
    if not own or change.author_id != user.pk or not _is_latest(own):
        return None
    savepoint = transaction.savepoint_create()
    try:
        decision = _undo(corpus, user, batch, own, partly=partly)
    except Conflict:
        if not corpus.allows(Role.LEAD):
            raise
    else:
        if decision.changes.filter(revisions__sentence__in=change.revisions.values("sentence")).exists():
            return decision
    transaction.savepoint_rollback(savepoint)
    return None


def _is_latest(decision: Decision) -> bool:
    """Tell whether a decision is in force, and all that it undid or restored is still as it left it."""
    chain = decision.chain()
    return not decision.undone and all(later.undone != earlier.undone for later, earlier in pairwise(chain))


def _undo(corpus: Corpus, user: User, batch: UUID, target: Decision, *, partly: bool = False) -> Decision:
    if not _is_latest(target):
        raise Refusal(UNDONE_ALREADY)
    chain = target.chain()
    original = chain[-1]
    was_a_leads = original.action == Action.REJECT or original.verdicts.filter(final=True).exists()
    if was_a_leads and not corpus.allows(Role.LEAD):
        raise Conflict(LEADS_WORD)
    for each in chain:
        each.undone = not each.undone
        each.save(update_fields=["undone"])
    decision = corpus.decisions.create(author=user, action=Action.UNDO, batch=batch, undoes=target)
    _log_what_stands(decision, original)
    judged = set(decision.reached.occurrences)

    approval.withdraw(Approval.objects.filter(pk__in=target.approvals.values("approval")))
    for change in target.changes:
        if proposal := _proposal_of(change):  # it follows from the verdicts, so `conclude` sees to it
            if proposal.occurrence_id not in judged:
                take_back_if_objected(decision, proposal)
            decisions.bear_on(decision, [proposal.occurrence])
        elif changes := _not_withdrawn(reversal(change, partly=partly)):
            _reverse(decision, change, changes)
    conclude(decision)
    if original.undone and original.action in (Action.CORRECT, Action.FIX) and not was_a_leads:
        _check_trees_went(original)
    return decision


def _not_withdrawn(changes: Sequence[Change]) -> list[Change]:
    """Leave out the restoring of corrections whose authors have taken them back in the meantime."""
    withdrawn = set[int]()
    for ids in bulk.chunks(change.correction for change in changes if change.applies and change.correction):
        revisions = Revision.objects.filter(pk__in=ids, change__effect__decision__undone=True)
        withdrawn.update(revisions.values_list("id", flat=True))
    return [change for change in changes if change.correction not in withdrawn]


def _log_what_stands(decision: Decision, original: Decision) -> None:
    """Add a verdict for each that was undone or restored, so that a person's latest in the list is what stands."""
    for some in bulk.chunks(list(original.verdicts.select_related("occurrence"))):
        decisions.bear_on(decision, [each.occurrence for each in some])
        own = Verdict.objects.in_force().filter(occurrence__in=[each.occurrence_id for each in some])
        latest = {(each.occurrence_id, each.final): each for each in own if each.author_id == decision.author_id}
        entries = []
        for verdict in some:
            stands = latest.get((verdict.occurrence_id, verdict.final))
            entries.append(
                Verdict(
                    corpus_id=decision.corpus_id,
                    decision=decision,
                    author_id=decision.author_id,
                    occurrence_id=verdict.occurrence_id,
                    final=verdict.final,
                    blind=verdict.blind,
                    finding_id=(stands or verdict).finding_id,
                    kind=stands.kind if stands else Kind.CLEARED,
                    whole_rule=stands.whole_rule if stands else False,
                    proposal_id=stands.proposal_id if stands else None,
                )
            )
        Verdict.objects.bulk_create(entries)


def _check_trees_went(undone: Decision) -> None:
    """Refuse an undo that would leave its own tree in the corpus on a lead's word, or under a later correction."""
    offered = undone.offers()
    for pk, standing in records.standings(offered).items():
        offered_by_others = any(opinion.proposal == offered[pk] for opinion in standing.opinions)
        if offered[pk] in standing.applied and (standing.ruling or not offered_by_others):
            raise Conflict(TREE_STAYS)


def _overturn(corpus: Corpus, user: User, batch: UUID, change: ChangeSet, partly: bool) -> Decision:
    """Undo a change set by itself. From a lead, that is their word on its flag."""
    leads, proposal = corpus.allows(Role.LEAD), _proposal_of(change)
    decision = corpus.decisions.create(author=user, action=Action.REJECT if leads else Action.REVERT, batch=batch)
    changes = reversal(change, partly=partly)
    if not proposal:
        _reverse(decision, change, changes)
        conclude(decision)
        return decision

    occurrence, restores = decisions.occurrences_of(corpus).get(pk=proposal.occurrence_id), changes[0].applies
    if leads and restores:
        decisions.give(decision, [Judgement(occurrence, Kind.ERROR, final=True, proposal_id=proposal.pk)])
    elif leads:
        objections.check(decision, changes, exempt=occurrence.pk)
        decisions.save(decision, changes, undoes=change)
    elif restores:
        decisions.give(decision, [Judgement(occurrence, Kind.ERROR, proposal_id=proposal.pk)])
    else:
        decisions.give(decision, [Judgement(occurrence, Kind.CLEARED)])
    decisions.bear_on(decision, [occurrence])
    conclude(decision)
    return decision


def _reverse(decision: Decision, change: ChangeSet, changes: Sequence[Change]) -> None:
    if not decision.corpus.allows(Role.LEAD) and _was_switched_by_a_lead(changes):
        raise Conflict(LEADS_WORD)
    objections.check(decision, changes)
    decisions.save(decision, changes, undoes=change)


def _was_switched_by_a_lead(changes: Sequence[Change]) -> bool:
    """Tell whether a lead's undo is what last took back or restored any of these corrections."""
    for corrections in bulk.chunks(change.correction for change in changes):
        switches = Revision.objects.filter(correction__in=corrections).order_by("id")
        latest = dict(switches.values_list("correction", "change__effect__decision__action"))
        if Action.REJECT in latest.values():
            return True
    return False


def _proposal_of(change: ChangeSet) -> Proposal | None:
    """Return the proposal that a change set applied, took back or restored."""
    first = change.revisions.values_list("correction__change", flat=True).first() if change.undoes_id else None
    return Proposal.objects.filter(change=first or change.pk).first()
