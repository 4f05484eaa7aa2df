"""Record verdicts, and work out what follows from them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db import connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from detection.arrays import mix
from detection.messages import Refusal, _
from detection.treebank.merging import merge, parts
from vtbreview import bulk
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, FileState, Revision, Role, Sentence
from vtbreview.review import learning, queue
from vtbreview.review.models import JUDGED, SAMPLE, Flag, Kind, Occurrence, State, Verdict

BLIND = Q(occurrence__state=State.OPEN, occurrence__double=True)


@transaction.atomic
def judge(
    *, corpus: Corpus, user: User, occurrence: Occurrence, kind: str, batch: UUID, whole_rule: bool = False, **more: Any
) -> None:
    """Give a verdict on one occurrence, or with it on all of its flag's that are not somebody else's business.

    `more` holds the verdict's further fields: `final`, or a proposal.
    """
    corpus.lock()
    if Verdict.objects.filter(batch=batch, occurrence=occurrence).exists():
        return
    occurrence.refresh_from_db(fields=["flag"])  # a scan may have held the lock, and moved it to another flag
    chosen = Q(pk=occurrence.pk)
    if whole_rule:
        mine = Verdict.objects.filter(occurrence__flag=occurrence.flag_id, author=user).values("occurrence")
        chosen |= (Q(state=State.OPEN) & queue.not_for_others(corpus, user)) | Q(pk__in=mine, corrected=False)
    targets = Occurrence.objects.filter(chosen, flag=occurrence.flag_id)
    draw_lots(corpus, targets)
    shared = {"corpus": corpus, "author": user, "kind": kind, "batch": batch, "whole_rule": whole_rule, **more}
    verdicts = {pk: Verdict(occurrence_id=pk, **shared) for pk in targets.values_list("id", flat=True)}
    if kind == Kind.ERROR and not more:  # saying "true error" again does not withdraw one's proposed tree
        for pk, said in standing(targets, Q(author=user, final=False)).items():
            for earlier in said:
                verdicts[pk].proposal, verdicts[pk].proposal_version = earlier.proposal, earlier.proposal_version
    _append(list(verdicts.values()))


def draw_lots(corpus: Corpus, occurrences: QuerySet[Occurrence]) -> None:
    """Settle which of the occurrences that nobody has judged yet fall in the share that two people review."""
    fresh = occurrences.filter(first_reviewer=None).values_list("id", flat=True)
    bulk.update(Occurrence, ("double",), [(int(mix(pk)[0]) % 100 < corpus.double_share, pk) for pk in fresh])


def unblinded(corpus: Corpus, user: User) -> Q:
    """The verdicts and notes that a person may read: not others' on what still waits for a second review."""
    return Q() if corpus.allows(Role.LEAD) else Q(author=user) | ~BLIND


@transaction.atomic
def undo(*, corpus: Corpus, user: User, undone: UUID, batch: UUID) -> None:
    """Put back what the user had said before one of their key presses."""
    corpus.lock()
    taken_back = list(Verdict.objects.filter(batch=undone, corpus=corpus, author=user))
    if not taken_back:
        raise Refusal(_("There is no such verdict of yours to undo."))
    if Verdict.objects.filter(batch=batch).exists():
        return
    related = Verdict.objects.filter(batch=undone).values("occurrence")
    history: dict[int, list[Verdict]] = defaultdict(list)
    for verdict in Verdict.objects.filter(occurrence__in=related, author=user):
        history[verdict.occurrence_id].append(verdict)
    restored = []
    for verdict in taken_back:
        earlier = [
            each for each in history[verdict.occurrence_id] if each.pk < verdict.pk and each.final == verdict.final
        ]
        copy = earlier[-1] if earlier else Verdict(kind=Kind.CLEARED, final=verdict.final)
        facts = {name: getattr(copy, name) for name in ("kind", "whole_rule", "final", "proposal", "proposal_version")}
        restored.append(Verdict(corpus=corpus, occurrence_id=verdict.occurrence_id, author=user, batch=batch, **facts))
    _append(restored)


def _append(verdicts: list[Verdict]) -> None:
    Verdict.objects.bulk_create(verdicts)
    settle(Occurrence.objects.filter(verdicts__batch=verdicts[0].batch))
    flag = Flag.objects.get(occurrences=verdicts[0].occurrence_id)
    if flag.valid or Verdict.objects.filter(occurrence__flag=flag, whole_rule=True).exists():
        # A rule is valid while a verdict on all of it stands, and none of its occurrences is called an error.
        said = [v for each in standing(flag.occurrences.all(), ~BLIND).values() for v in each]
        cleared = any(v.whole_rule and v.kind == Kind.FALSE_ALARM for v in said)
        if (valid := cleared and all(v.kind != Kind.ERROR for v in said)) != flag.valid:
            Flag.objects.filter(pk=flag.pk).update(valid=valid)
            settle(flag.occurrences.all())
    author = verdicts[0].author
    if (
        flag.holder_id == author.pk
        and not flag.occurrences.filter(state=State.OPEN).exclude(first_reviewer=author).exists()
    ):
        Flag.objects.filter(pk=flag.pk).update(holder=None, held_until=None)
    learning.start(corpus=verdicts[0].corpus, user=author)


def standing(occurrences: QuerySet[Occurrence] | Sequence[int], visible: Q | None = None) -> dict[int, list[Verdict]]:
    """Return each occurrence's standing verdicts, the oldest first: one a person, and a lead's adjudication besides."""
    latest: dict[int, dict[tuple[int, bool], Verdict]] = defaultdict(dict)
    for verdict in Verdict.objects.filter(visible or Q(), occurrence__in=occurrences).select_related("author"):
        latest[verdict.occurrence_id].pop((verdict.author_id, verdict.final), None)
        if verdict.kind != Kind.CLEARED:
            latest[verdict.occurrence_id][verdict.author_id, verdict.final] = verdict
    return defaultdict(list, {pk: list(by_author.values()) for pk, by_author in latest.items()})


def settle(occurrences: QuerySet[Occurrence]) -> None:
    """Bring the stored state of occurrences into line with their verdicts and corrections."""
    said, rows, now = standing(occurrences), [], timezone.now()
    facts = occurrences.annotate(valid=F("flag__valid"), file_state=F("sentence__file__state"))
    for occurrence in facts.defer("reason", "fixes", "traits"):
        verdicts = said[occurrence.pk]
        state = _state(occurrence, verdicts, valid=occurrence.valid, gone=occurrence.file_state != FileState.CURRENT)
        times = (
            (occurrence.judged or now if state in JUDGED else None),
            (occurrence.mended or now if state == State.CORRECTED else None),
        )
        first = verdicts[0].author_id if verdicts else None
        rows.append((str(state), first, *map(connection.ops.adapt_datetimefield_value, times), occurrence.pk))
    bulk.update(Occurrence, ("state", "first_reviewer", "judged", "mended"), rows)


def _state(occurrence: Occurrence, verdicts: list[Verdict], *, valid: bool, gone: bool) -> State:
    finals = [verdict for verdict in verdicts if verdict.final]
    kinds = {verdict.kind for verdict in finals[-1:] or verdicts}
    if gone or not (kinds or occurrence.listed):
        return State.WITHDRAWN
    if occurrence.reserve and not kinds:
        return State.RESERVE
    if occurrence.source.startswith(SAMPLE) and not kinds:
        return State.OPEN  # or the sample would be decided by its errors alone
    if occurrence.corrected and kinds != {Kind.FALSE_ALARM}:
        return State.CORRECTED
    if not kinds:
        return State.QUIET if valid else State.OPEN
    if not finals and occurrence.double and len(verdicts) == 1 and kinds != {Kind.UNSURE}:
        return State.OPEN
    unapplied = not finals and any(each.proposal and not is_applied(each) for each in verdicts)
    return State.DISPUTED if unapplied or len(kinds) > 1 else State(kinds.pop())


def proposed_now(verdict: Verdict) -> str | None:
    """Return a proposed tree with the corrections that were saved since, or None where the two clash."""
    sentence = Sentence.objects.get(occurrences=verdict.occurrence_id)
    since = sentence.revisions.filter(version=verdict.proposal_version + 1).first()
    return merge(since.before, verdict.proposal, sentence.text) if since else verdict.proposal


def is_applied(verdict: Verdict) -> bool:
    """Tell whether a correction that still stands has made the proposed change."""
    later = Revision.objects.filter(sentence__occurrences=verdict.occurrence_id, version__gt=verdict.proposal_version)
    if not (first := later.first()):
        return False
    texts = later.filter(change__undoings=None).values_list("after", flat=True)
    return any(parts(merge(first.before, verdict.proposal, text) or "") == parts(text) for text in texts)
