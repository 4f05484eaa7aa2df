"""Make the corpus hold exactly the proposed trees that the team has decided on."""

from detection.messages import _
from detection.treebank.merging import parts
from vtbreview import bulk
from vtbreview.corpora.models import FileState, Sentence
from vtbreview.corrections import history
from vtbreview.corrections.services import saving, undoing
from vtbreview.review import learning
from vtbreview.review.models import Decision, Proposal
from vtbreview.review.records import standings
from vtbreview.review.services import decisions, objections, states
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


def propose(occurrence: Occurrence, standing: Standing, change: saving.Change) -> Proposal:
    """Return the proposal of this tree, which somebody else may have made already."""
    builds_on = standing.applied[-1] if standing.applied else None
    for proposal in occurrence.proposals.filter(builds_on=builds_on):
        if parts(tree_now(proposal, change.sentence) or "") == parts(change.text):
            return proposal
    return occurrence.proposals.create(version=change.sentence.version, text=change.text, builds_on_id=builds_on)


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
        states.refresh(decision.corpus, Occurrence.objects.filter(sentence__in=sentences))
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


def _apply_missing(decision: Decision, standing: Standing) -> None:
    missing = [tree for tree in standing.trees if tree not in standing.applied]
    for proposal in Proposal.objects.filter(pk__in=missing) if missing else ():
        blocked = not _apply(decision, proposal, standing)
        if blocked and standing.ruling and standing.ruling.decision == decision.pk:
            raise Conflict(OUTDATED)
        if blocked != proposal.blocked:
            Proposal.objects.filter(pk=proposal.pk).update(blocked=blocked)
        if blocked:
            return


def _apply(decision: Decision, proposal: Proposal, standing: Standing) -> bool:
    """Return False if other work is in the way, which leaves the flag to the lead."""
    sentence = Sentence.objects.select_related("file").get(occurrences=proposal.occurrence_id)
    text = tree_now(proposal, sentence)
    if text is None or sentence.file.state != FileState.CURRENT:
        return False
    if parts(text) == parts(sentence.text):
        return True  # another correction has made the same change

    undone = proposal.change.revisions.select_related("sentence__file").get() if proposal.change else None
    change = (undone and undoing.restoration(undone)) or saving.Change(sentence, text)
    ruling = standing.ruling if standing.ruling and standing.ruling.proposal in standing.trees else None
    if not ruling and objections.repeat_a_rejection([change]):
        return False
    against = objections.to([change], exempt=proposal.occurrence_id)
    if not objections.overcome(decision, against, by_lead=bool(ruling and ruling.author == decision.author_id)):
        return False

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
    return True
