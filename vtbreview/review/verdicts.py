"""Record verdicts, and take them back."""

from collections import defaultdict
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from detection.arrays import mix
from detection.messages import Refusal, _
from vtbreview import bulk
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, Role
from vtbreview.review import learning, queue
from vtbreview.review.models import Flag, Kind, Occurrence, State, Verdict
from vtbreview.review.states import settle, standing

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
        earlier = [v for v in history[verdict.occurrence_id] if v.pk < verdict.pk and v.final == verdict.final]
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
    left = flag.occurrences.filter(state=State.OPEN).exclude(first_reviewer=author)
    if flag.holder_id == author.pk and not left.exists():
        Flag.objects.filter(pk=flag.pk).update(holder=None, held_until=None)
    learning.start(corpus=verdicts[0].corpus, user=author)
