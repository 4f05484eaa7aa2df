"""Make the corpus hold exactly the proposed trees that the team has decided on."""

from collections.abc import Mapping

from django.db.models import Q

from detection.messages import _
from detection.treebank.brackets import parts
from vtbreview import bulk
from vtbreview.corpora.models import Sentence
from vtbreview.corrections import history
from vtbreview.corrections.services import approval, saving, undoing
from vtbreview.review import demands, learning
from vtbreview.review.demands import Demand
from vtbreview.review.models import Decision, Obstacle, Proposal, RulingApproval
from vtbreview.review.records import standings
from vtbreview.review.services import decisions, objections, refreshing
from vtbreview.review.state import Standing
from vtbreview.scans.models import Occurrence
from vtbreview.web.errors import Conflict

OUTDATED = _("The sentence has changed since this tree was proposed. Correct it in the editor.")
IN_THE_WAY = _(
    "That would take back the correction of {place}, but a later edit builds on it. Undo that one in History first."
)


def tree_now(proposal: Proposal, sentence: Sentence) -> str | None:
    """Return a proposed tree with the corrections that were saved since, or None where the two clash."""
    if proposal.version == sentence.version:
        return proposal.text
    started_from = sentence.revisions.get(version=proposal.version + 1).before
    return history.rebased(started_from, proposal.text, sentence.text)


def propose(occurrence: Occurrence, standing: Standing, change: saving.Change, *, on_purpose: bool) -> Proposal:
    """Return the proposal of this tree, which somebody else may have made already."""
    builds_on = standing.applied[-1] if standing.applied else None
    for proposal in occurrence.proposals.filter(builds_on=builds_on):
        if parts(tree_now(proposal, change.sentence) or "") == parts(change.text):
            return proposal
    return occurrence.proposals.create(
        version=change.sentence.version, text=change.text, builds_on_id=builds_on, on_purpose=on_purpose
    )


def waiting_tree(standing: Standing, sentence: Sentence, author_id: int) -> str:
    """Return the tree that somebody has waiting for a flag, if they have one and it fits the sentence as it stands."""
    own = standing.opinion_of(author_id)
    if not own or not own.proposal or not standing.is_holding_back(author_id):
        return ""
    return tree_now(Proposal.objects.get(pk=own.proposal), sentence) or ""


def with_own_waiting_tree(change: saving.Change, standing: Standing, author_id: int) -> saving.Change:
    """Add a change to the tree that its author has waiting for a flag. Where the two clash, the later one counts."""
    waiting = "" if standing.ruling else waiting_tree(standing, change.sentence, author_id)
    both = waiting and history.rebased(change.sentence.text, change.text, waiting)
    return change._replace(text=both or change.text)


def conclude(decision: Decision) -> None:
    """End a decision: take back the trees that no longer stand, apply those that now do, and store the states."""
    for sentences in bulk.chunks(sorted(decision.reached.sentences)):
        proposals = Proposal.objects.filter(occurrence__sentence__in=sentences)
        decided = standings(set(proposals.values_list("occurrence", flat=True)))
        for pk in sorted(decided.keys() & decision.reached.occurrences):
            _take_back(decision, pk, decided[pk])
        # The decision may also have cleared the way for a tree that was agreed on earlier, in the same sentence.
        for pk in sorted(decided):
            _apply_missing(decision, decided[pk])
        _approve(decision, {pk: decided[pk] for pk in decided.keys() & decision.reached.occurrences})
        neighbours = Occurrence.objects.filter(sentence__in=sentences)
        refreshing.refresh(decision.corpus, neighbours, judged_anew=decision.reached.occurrences)
    learning.start(corpus=decision.corpus, user=decision.author)


def _take_back(decision: Decision, occurrence_id: int, standing: Standing) -> None:
    for pk in sorted(set(standing.applied) - set(standing.trees), reverse=True):
        proposal = Proposal.objects.select_related("change").get(pk=pk)
        assert proposal.change
        try:
            changes = undoing.reversal(proposal.change)
        except Conflict:
            raise Conflict(IN_THE_WAY, place=proposal.occurrence.sentence.place) from None
        objections.check(decision, changes, exempt=occurrence_id)
        decisions.save(decision, changes, undoes=proposal.change)


def take_back_if_objected(decision: Decision, proposal: Proposal) -> None:
    """An undone decision may have cleared the way for another flag's tree. That tree waits again."""
    assert proposal.change
    if proposal.pk not in standings([proposal.occurrence_id])[proposal.occurrence_id].trees:
        return  # `conclude` takes it back anyway
    without = undoing.reversal(proposal.change)
    against = objections.to([change._replace(applies=True) for change in without], exempt=proposal.occurrence_id)
    if any(
        each.touch.changes_the_node and each.touch.occurrence.pk in decision.reached.occurrences for each in against
    ):
        decisions.save(decision, without, undoes=proposal.change)


def _is_by_the_ruler(decision: Decision, standing: Standing) -> bool:
    """Tell whether a decision comes from the author of a flag's ruling, who is still a lead."""
    has_ruled = standing.ruling is not None and standing.ruling.author == decision.author_id
    return has_ruled and decision.corpus.is_led_by(decision.author_id)


def _approve(decision: Decision, decided: Mapping[int, Standing]) -> None:
    """A lead's ruling reaches the export. It approves what annotators had done and undone to the flag's trees."""
    for pk, standing in decided.items():
        if demands.is_ruled(standing) and _is_by_the_ruler(decision, standing):
            of_the_flag = Q(proposal__occurrence=pk) | Q(revisions__correction__change__proposal__occurrence=pk)
            waiting = decision.corpus.changes.filter(of_the_flag, pending=True)
            for given in approval.approve(corpus=decision.corpus, lead=decision.author, changes=waiting):
                RulingApproval.objects.create(approval=given, decision=decision)


def _apply_missing(decision: Decision, standing: Standing) -> None:
    for proposal in Proposal.objects.filter(pk__in=standing.missing) if standing.missing else ():
        obstacle = _apply(decision, proposal, standing)
        if obstacle == Obstacle.CLASH and standing.ruling and standing.ruling.decision == decision.pk:
            raise Conflict(OUTDATED)
        if obstacle == Obstacle.REDUNDANT:
            Proposal.objects.filter(pk=proposal.pk).update(obstacle=obstacle, redundant_since=decision)
        elif obstacle != proposal.obstacle:
            Proposal.objects.filter(pk=proposal.pk).update(obstacle=obstacle)
        if obstacle in (Obstacle.CLASH, Obstacle.REVIEW):
            return


def _apply(decision: Decision, proposal: Proposal, standing: Standing) -> Obstacle:
    sentence = Sentence.objects.select_related("file").get(occurrences=proposal.occurrence_id)
    text = tree_now(proposal, sentence)
    if text is None:
        return Obstacle.CLASH
    if parts(text) == parts(sentence.text):
        return Obstacle.REDUNDANT

    undone = proposal.change.revisions.select_related("sentence__file").get() if proposal.change else None
    change = (undone and undoing.restoration(undone)) or saving.Change(sentence, text)
    ruling = standing.ruling if standing.ruling and standing.ruling.proposal in standing.trees else None
    if not ruling and objections.repeat_a_rejection([change]):
        return Obstacle.CLASH
    against = objections.to([change], exempt=proposal.occurrence_id)
    if against and not (ruling and _is_by_the_ruler(decision, standing) and objections.overrule(decision, against)):
        return Obstacle.CLASH if any(each.demand == Demand.RULING for each in against) else Obstacle.REVIEW

    offered = list(proposal.verdicts.in_force().values_list("author", "decision__reason"))
    reason = "\n".join(dict.fromkeys(reason for _author, reason in offered if reason))
    if undone and change.correction:
        taken_back = sentence.revisions.filter(correction=undone).select_related("change").latest("id")
        decisions.save(decision, [change], reason=reason, undoes=taken_back.change)
    else:
        proposer = offered[0][0] if offered else decision.author_id
        decisions.save(
            decision, [change], author_id=ruling.author if ruling else proposer, reason=reason, applies=proposal
        )
    return Obstacle.NONE
