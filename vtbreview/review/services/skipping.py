"""Try a preview's edit, and list the matches that it leaves alone."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from detection.messages import Message, _
from detection.treebank.edits import Edit
from vtbreview.corrections import fixes
from vtbreview.corrections.fixes import BulkEdit, Trial
from vtbreview.corrections.searching import Matches, NodeId
from vtbreview.review.models import Cause, FixPreview, SkippedMatch
from vtbreview.review.services import corrections

STEP = 500  # matches that are tried at a time
ASSIGNED = _("A flag on it is assigned to somebody else.")


class Skip(NamedTuple):
    cause: Cause
    reason: Message


class Tried(NamedTuple):
    changing: list[Trial]  # one for each sentence that changes
    skips: dict[NodeId, Skip]


def bulk_edit_of(preview: FixPreview) -> BulkEdit:
    return BulkEdit(Edit(*preview.edit), preview.kind, preview.query)


def unticked_in(preview: FixPreview) -> set[NodeId]:
    return {(sentence, node) for sentence, node in preview.unticked}


def try_at(preview: FixPreview, matches: Matches, unticked: Collection[NodeId]) -> Tried:
    """Try the edit in some sentences, given all their matches. Those that were refused before stay so."""
    kept = {*matches.take(matches.among(unticked)).node_ids(), *refusals(preview, matches)}
    trials = fixes.trials(matches, bulk_edit_of(preview), kept)
    changes = [trial.change for trial in trials if trial.text]
    theirs = corrections.left_to_assignees(preview.corpus, preview.author_id, changes)
    tried = Tried([], {})
    for trial in trials:
        pk = trial.sentence.pk
        tried.skips.update({(pk, node): Skip(Cause.REFUSED, reason) for node, reason in trial.refusals.items()})
        if pk in theirs:
            nodes = [*trial.edited, *trial.clashes]
            tried.skips.update({(pk, node): Skip(Cause.ASSIGNED, Message(ASSIGNED)) for node in nodes})
            continue
        tried.skips.update({(pk, node): Skip(Cause.CLASH, reason) for node, reason in trial.clashes.items()})
        if trial.text:
            tried.changing.append(trial._replace(refusals={}, clashes={}))
    return tried


def try_and_note(preview: FixPreview, matches: Matches) -> bool:
    """Note what is left alone in some sentences, with the ticks that the preview's count holds for.

    Return False if that came too late: the fix has started, or another request has changed the count's terms.
    """
    skips = try_at(preview, matches, unticked_in(preview)).skips
    as_read = FixPreview.objects.filter(
        pk=preview.pk, job=None, decision=None, unticked=preview.unticked, counted_as_of=preview.counted_as_of
    )
    if not skips:
        return as_read.exists()
    with transaction.atomic():
        preview.corpus.lock()
        if is_in_time := as_read.exists():
            note(preview, skips)
    return is_in_time


def note(preview: FixPreview, skips: Mapping[NodeId, Skip]) -> None:
    """Each match keeps its first reason."""
    rows = [
        SkippedMatch(preview=preview, sentence_id=sentence, node=node, cause=cause, reason=reason)
        for (sentence, node), (cause, reason) in skips.items()
    ]
    SkippedMatch.objects.bulk_create(rows, batch_size=STEP, ignore_conflicts=True)


def note_all(preview: FixPreview, node_ids: Iterable[NodeId], cause: Cause, reason: Message) -> None:
    note(preview, dict.fromkeys(node_ids, Skip(cause, reason)))


def forget_clashes(preview: FixPreview, sentences: Collection[int] | None = None) -> None:
    """By default, in every sentence."""
    rows = preview.skipped.filter(cause=Cause.CLASH)
    (rows if sentences is None else rows.filter(sentence__in=sentences)).delete()


def refusals(preview: FixPreview, matches: Matches) -> dict[NodeId, Message]:
    """Return the reasons that hold whatever is ticked, from the first of these matches' sentences to the last."""
    return _reasons(preview.skipped.exclude(cause=Cause.CLASH), matches)


def clashes(preview: FixPreview, matches: Matches) -> dict[NodeId, Message]:
    return _reasons(preview.skipped.filter(cause=Cause.CLASH), matches)


def _reasons(rows: QuerySet[SkippedMatch], matches: Matches) -> dict[NodeId, Message]:
    if not len(matches.node):
        return {}
    rows = rows.filter(sentence__gte=matches.sentence[0], sentence__lte=matches.sentence[-1])
    return {(pk, node): Message(*reason) for pk, node, reason in rows.values_list("sentence", "node", "reason")}
