"""Record verdicts, and work out what follows from them."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Q, QuerySet

from detection.messages import Refusal, _
from vtbreview import bulk
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus
from vtbreview.review import learning
from vtbreview.review.models import Flag, Kind, Occurrence, State, Verdict


@transaction.atomic
def judge(
    *,
    corpus: Corpus,
    user: User,
    occurrence: Occurrence,
    kind: str,
    batch: UUID,
    whole_rule: bool = False,
    note: str = "",
) -> None:
    """Give a verdict on one occurrence, or with it on all of its flag's that are not somebody else's business."""
    corpus.lock()
    if corpus.verdicts.filter(batch=batch, occurrence=occurrence).exists():
        return
    chosen = Q(pk=occurrence.pk)
    if whole_rule:
        mine = Verdict.objects.filter(occurrence__flag=occurrence.flag_id, author=user).values("occurrence")
        chosen |= Q(state=State.OPEN) | Q(pk__in=mine, corrected=False)
    targets = list(Occurrence.objects.filter(chosen, flag=occurrence.flag_id).values_list("id", flat=True))
    shared = {"corpus": corpus, "author": user, "kind": kind, "batch": batch, "whole_rule": whole_rule}
    _append([Verdict(occurrence_id=pk, note=note if pk == occurrence.pk else "", **shared) for pk in targets])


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
        earlier = [each for each in history[verdict.occurrence_id] if each.pk < verdict.pk]
        copy = earlier[-1] if earlier else Verdict(kind=Kind.CLEARED)
        facts = {name: getattr(copy, name) for name in ("kind", "whole_rule", "final", "proposal")}
        restored.append(Verdict(corpus=corpus, occurrence_id=verdict.occurrence_id, author=user, batch=batch, **facts))
    _append(restored)


def _append(verdicts: list[Verdict]) -> None:
    Verdict.objects.bulk_create(verdicts)
    affected = Q(pk__in=Verdict.objects.filter(batch=verdicts[0].batch).values("occurrence"))
    flag = Flag.objects.get(occurrences=verdicts[0].occurrence_id)
    if flag.valid or any(verdict.whole_rule for verdict in verdicts):
        # A rule is valid while a verdict on all of it stands, and none of its occurrences is called an error.
        said = [v for each in standing(flag.occurrences.all()).values() for v in each]
        valid = any(v.whole_rule and v.kind == Kind.FALSE_ALARM for v in said) and all(
            v.kind != Kind.ERROR for v in said
        )
        if valid != flag.valid:
            Flag.objects.filter(pk=flag.pk).update(valid=valid)
            affected |= Q(flag=flag)
    settle(Occurrence.objects.filter(affected))
    learning.start(corpus=verdicts[0].corpus, user=verdicts[0].author)


def standing(occurrences: QuerySet[Occurrence] | Sequence[int]) -> dict[int, list[Verdict]]:
    """Return each occurrence's standing verdicts, one a person, the oldest first."""
    latest: dict[int, dict[int, Verdict]] = defaultdict(dict)
    for verdict in Verdict.objects.filter(occurrence__in=occurrences).select_related("author"):
        latest[verdict.occurrence_id].pop(verdict.author_id, None)
        if verdict.kind != Kind.CLEARED:
            latest[verdict.occurrence_id][verdict.author_id] = verdict
    return defaultdict(list, {pk: list(by_author.values()) for pk, by_author in latest.items()})


def settle(occurrences: QuerySet[Occurrence]) -> None:
    """Bring the stored state of occurrences into line with their verdicts and corrections."""
    said, rows = standing(occurrences), []
    for occurrence in occurrences.select_related("flag").defer("reason", "flag__usual"):
        verdicts = said[occurrence.pk]
        first = verdicts[0] if verdicts else None
        when = connection.ops.adapt_datetimefield_value(first.created if first else None)
        rows.append((str(_state(occurrence, verdicts)), first and first.author_id, when, occurrence.pk))
    bulk.update(Occurrence, ("state", "first_reviewer", "judged"), rows)


def _state(occurrence: Occurrence, verdicts: list[Verdict]) -> State:
    kinds = {verdict.kind for verdict in verdicts}
    if occurrence.reserve and not kinds:
        return State.RESERVE if occurrence.listed else State.WITHDRAWN
    if occurrence.corrected and kinds != {Kind.FALSE_ALARM}:
        return State.CORRECTED
    if not kinds:
        return State.WITHDRAWN if not occurrence.listed else State.QUIET if occurrence.flag.valid else State.OPEN
    return State(kinds.pop()) if len(kinds) == 1 else State.DISPUTED
