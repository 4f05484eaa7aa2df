"""Judge a flag, as a reviewer or with a lead's last word."""

from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.shortcuts import get_object_or_404

from detection.messages import _
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, FileState, Role
from vtbreview.review import assignments, demands, queue
from vtbreview.review.models import Action, Decision, Kind, Verdict
from vtbreview.review.records import standing_of, standings
from vtbreview.review.services import decisions, notes
from vtbreview.review.services.decisions import Judgement
from vtbreview.review.services.proposals import conclude
from vtbreview.review.state import Standing
from vtbreview.scans import tracking
from vtbreview.scans.models import CONTESTED, Occurrence, Outcome, Repair, State
from vtbreview.web.errors import Conflict

GONE = _("This sentence is no longer in the corpus: its file was replaced or removed.")
UNMADE = _("This node is gone: the correction that made it has been undone.")
CHANGED = _("This node was changed after it was shown to you. Look at it again.")
RESCANNED = _("The corpus was scanned again after this flag was shown to you. Look at it again.")
REVISED = _("{name} has changed this verdict since it was shown to you. Look at it again.")
MENDED = _("This node has been corrected. If it was right as it was, undo that correction in History first.")
ASSIGNED = _("This flag is assigned to somebody else.")


@transaction.atomic
def judge(
    *,
    corpus: Corpus,
    user: User,
    occurrence_id: int,
    kind: str,
    batch: UUID,
    finding_id: int | None = None,
    version: int | None = None,
    whole_rule: bool = False,
    note: str = "",
) -> Decision:
    """Give a verdict on one occurrence or, with `whole_rule`, on the others of its rule too."""
    if earlier := decisions.sent_before(corpus, user, batch, [Action.JUDGE], occurrence_id):
        return earlier
    occurrence = as_shown(corpus, occurrence_id, finding_id, version)
    standing, flag = standing_of(occurrence), occurrence.current.flag
    check_assignment(corpus, user, occurrence, standing)
    decision = corpus.decisions.create(
        author=user, action=Action.JUDGE, batch=batch, occurrence=occurrence, whole_rule=flag if whole_rule else None
    )
    rules = corpus.allows(Role.LEAD) and _is_a_ruling(user, occurrence, standing, kind)
    judgements = [decisions.ruling(occurrence, standing, kind) if rules else Judgement(occurrence, kind)]
    if whole_rule:
        judgements += [Judgement(other, kind) for other in _rest_of_the_rule(corpus, user, occurrence)]
    if note:
        notes.add(decision, occurrence, standing, note)
    _decide(decision, judgements)
    queue.release(flag, user)
    return decision


@transaction.atomic
def rule(
    *,
    corpus: Corpus,
    user: User,
    occurrence_id: int,
    kind: str,
    batch: UUID,
    version: int | None = None,
    verdict_id: int | None = None,
) -> Decision:
    """Overrule the reviewers. With a `verdict_id`, the tree that its author proposes is chosen too."""
    if earlier := decisions.sent_before(corpus, user, batch, [Action.RULE], occurrence_id):
        return earlier
    occurrence = as_shown(corpus, occurrence_id, None, version)
    standing = standing_of(occurrence)
    judgement = decisions.ruling(occurrence, standing, kind)
    proposal = _tree_of(get_object_or_404(occurrence.verdicts, pk=verdict_id), standing) if verdict_id else None
    if proposal and kind == Kind.ERROR:
        judgement = judgement._replace(proposal_id=proposal)
    decision = corpus.decisions.create(author=user, action=Action.RULE, batch=batch, occurrence=occurrence)
    _decide(decision, [judgement])
    return decision


def _tree_of(verdict: Verdict, standing: Standing) -> int | None:
    """Return the proposal that goes with a verdict. Refuse if its author has said something else since."""
    if verdict.final:
        return verdict.proposal_id
    now = standing.opinion_of(verdict.author_id)
    is_older = now and now.proposed_in > verdict.decision_id and now.proposal != verdict.proposal_id
    if not now or now.kind != verdict.kind or is_older or verdict.proposal_id not in (None, now.proposal):
        raise Conflict(REVISED, name=verdict.author.username)
    return now.proposal


def _decide(decision: Decision, judgements: list[Judgement]) -> None:
    """A node that stays mended cannot be a false alarm, or the state and the export would disagree."""
    decisions.give(decision, judgements)
    conclude(decision)
    occurrence, kind = judgements[0][:2]
    if kind == Kind.FALSE_ALARM and occurrence.repair == Repair.NODE and not occurrence.sample_id:
        occurrence.refresh_from_db(fields=["repair", "outcome"])
        if occurrence.repair == Repair.NODE and occurrence.outcome != Outcome.DISPUTED:
            raise Conflict(MENDED)


def as_shown(corpus: Corpus, occurrence_id: int, finding_id: int | None, version: int | None) -> Occurrence:
    """Return an occurrence with the finding that was shown. Refuse if its node has changed or gone since."""
    occurrence = get_object_or_404(decisions.occurrences_of(corpus), pk=occurrence_id)
    sentence = occurrence.sentence
    if sentence.file.state != FileState.CURRENT:
        raise Conflict(GONE)
    if occurrence.repair == Repair.UNMADE:
        raise Conflict(UNMADE)
    if finding_id and finding_id != occurrence.finding_id:
        if not (shown := occurrence.findings.filter(pk=finding_id).first()):
            raise Conflict(RESCANNED)
        occurrence.finding = shown
    if version is not None and version != sentence.version:
        since = sentence.revisions.filter(version=version + 1).first()
        touches = tracking.touches([occurrence], {sentence.pk: since.before}) if since else None
        if not touches or next(touches).concerns_the_flag:
            raise Conflict(CHANGED)
    return occurrence


def check_assignment(corpus: Corpus, user: User, occurrence: Occurrence, standing: Standing) -> None:
    is_second_review = standing.opinions and demands.awaits_review(standing, double=occurrence.double)
    if corpus.allows(Role.LEAD) or is_second_review or standing.opinion_of(user.pk):
        return
    if assignments.among_others(corpus, user.pk, [occurrence.pk]):
        raise Conflict(ASSIGNED)


def _is_a_ruling(lead: User, occurrence: Occurrence, standing: Standing, kind: str) -> bool:
    """A lead reviews like anybody else, until a flag has a ruling, is contested, or was decided otherwise by others."""
    if kind == Kind.UNSURE:
        return False
    if standing.ruling or kind == Kind.CLEARED:
        return standing.ruling is not None
    others = {opinion.kind for opinion in standing.opinions if opinion.author != lead.pk}
    if not others or standing.outcome == Outcome.HALFWAY:
        return False
    return occurrence.state in CONTESTED or others != {kind}


def _rest_of_the_rule(corpus: Corpus, user: User, occurrence: Occurrence) -> list[Occurrence]:
    """Return the rule's examples that wait for this person, and those that they judged only as a part of the rule."""
    examples = Occurrence.objects.filter(finding__flag=occurrence.current.flag_id).exclude(pk=occurrence.pk)
    judged_whole = Verdict.objects.filter(decision__whole_rule=occurrence.current.flag_id, author=user)
    of_others = Q(assignments.for_others(assignments.by_person(corpus), [user.pk]), first_reviewer=None)
    waiting = Q(state=State.OPEN) & ~of_others
    candidates = examples.filter(waiting | Q(pk__in=judged_whole.values("occurrence")))
    candidates = candidates.exclude(state=State.WITHDRAWN).exclude(repair=Repair.NODE)
    found = list(candidates.select_related("finding").order_by("id"))
    decided = standings(each.pk for each in found if each.outcome)

    def is_covered(example: Occurrence) -> bool:
        own = decided[example.pk].opinion_of(user.pk)
        if not own:
            return example.state == State.OPEN
        return own.whole_rule and not own.proposal and not decided[example.pk].ruling

    return list(filter(is_covered, found))
