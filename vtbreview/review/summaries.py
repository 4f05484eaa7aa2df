"""Tell one person what has been decided about occurrences, as far as they may know it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from detection.treebank.outline import Outline
from vtbreview import bulk
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, FileState, Sentence
from vtbreview.corrections.comparing import compared
from vtbreview.corrections.history import Status
from vtbreview.corrections.models import Revision
from vtbreview.review import assignments, blindness
from vtbreview.review.models import Proposal, Verdict
from vtbreview.review.receipts import WAITS_FOR_REVIEW
from vtbreview.review.records import standings
from vtbreview.review.services.proposals import tree_now, waiting_tree
from vtbreview.review.services.verdicts import ASSIGNED, GONE
from vtbreview.review.state import Standing
from vtbreview.scans.models import Occurrence, Outcome, Repair, State

UNDECIDED = (State.OPEN, State.QUIET, State.RESERVE)
CLOSED = (State.CORRECTED, State.EXPLAINED, State.WITHDRAWN)


class Summary(NamedTuple):
    verdict: str | None  # the person's own
    mark: str | None  # what their list shows: a state, or their verdict. Without one, it waits for them.
    verdicts: list[Verdict]  # those that stand, the ruling last
    notices: list[str]
    proposed: Outline | None  # their own tree, while it waits
    proposed_text: str  # the same in brackets, if it fits the sentence as it stands


def standing_verdicts(
    corpus: Corpus, user: User, decided: Mapping[int, Standing], *, reviewing: bool = False
) -> dict[int, list[Verdict]]:
    """Return the verdicts that stand on each occurrence and that the user may read, the ruling last."""
    stand = (each.id for standing in decided.values() for each in (*standing.opinions, standing.ruling) if each)
    readable = blindness.verdicts_for(corpus, user, reviewing=reviewing).select_related("author")
    by_id = {verdict.pk: verdict for ids in bulk.chunks(stand) for verdict in readable.filter(pk__in=ids)}
    verdicts: dict[int, list[Verdict]] = defaultdict(list)
    for verdict in sorted(by_id.values(), key=lambda verdict: (verdict.final, verdict.pk)):
        verdicts[verdict.occurrence_id].append(verdict)
    return verdicts


def summaries(corpus: Corpus, user: User, occurrences: Sequence[Occurrence], *, reviewing: bool) -> dict[int, Summary]:
    decided = standings(each.pk for each in occurrences if each.outcome)
    verdicts = standing_verdicts(corpus, user, decided, reviewing=reviewing)
    edited = [each.sentence_id for each in occurrences if each.sentence.version]
    unapproved = Revision.objects.filter(sentence__in=edited, status=Status.WAITING)
    waiting = set(unapproved.values_list("sentence", flat=True))
    of_others = assignments.among_others(corpus, user.pk, [each.pk for each in occurrences if not each.outcome])

    def summary(occurrence: Occurrence) -> Summary:
        standing = decided[occurrence.pk]
        own = standing.opinion_of(user.pk)
        verdict = own.kind if own else None
        notices = list(_notices(occurrence, standing, user))
        if occurrence.sentence_id in waiting:
            notices.append(_("A change to this sentence waits for approval."))
        if occurrence.pk in of_others:
            notices.append(_(ASSIGNED))
        drawn, text = None, waiting_tree(standing, occurrence.sentence, user.pk)
        if own and own.proposal and standing.is_holding_back(user.pk):
            drawn = drawn_proposal(Proposal.objects.get(pk=own.proposal), occurrence.sentence)
        return Summary(verdict, _mark(occurrence, standing, verdict), verdicts[occurrence.pk], notices, drawn, text)

    return {each.pk: summary(each) for each in occurrences}


def drawn_proposal(proposal: Proposal, sentence: Sentence) -> Outline | None:
    """Return the tree that a proposal would leave, with what it changes marked."""
    drawn: Outline | None = compared([(sentence.text, tree_now(proposal, sentence) or proposal.text)])[0]["after"]
    return drawn


def _mark(occurrence: Occurrence, standing: Standing, verdict: str | None) -> str | None:
    if verdict and not standing.ruling and occurrence.state not in CLOSED:
        return verdict
    return None if occurrence.state in UNDECIDED else occurrence.state


def _notices(occurrence: Occurrence, standing: Standing, user: User) -> Iterator[str]:
    own = standing.opinion_of(user.pk)
    if occurrence.sentence.file.state != FileState.CURRENT:
        yield _(GONE)
    elif occurrence.changed and occurrence.repair in (Repair.NONE, Repair.CONTEXT):
        yield _("A neighbour of this node has been corrected since it was flagged.")
    if standing.ruling and standing.outcome == Outcome.DISPUTED:
        yield _("The ruling stands, and what was said since has gone back to the lead.")
    if standing.rejected:
        yield _("A lead has undone a correction of this flag.")
    if standing.is_holding_back(user.pk) and not standing.ruling:
        yield _(WAITS_FOR_REVIEW)
    elif own and standing.outcome == Outcome.HALFWAY:
        yield _("Waiting for a second review")
