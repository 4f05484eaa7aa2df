"""Decide what becomes of each uploaded file. Where an upload may be a mistake, ask before anything is stored."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy

from detection.messages import Refusal, _
from detection.treebank.documents import Document
from detection.treebank.raw_files import comparable, name_beside
from vtbreview.corpora import copies, questions, replacing
from vtbreview.corpora.differences import Difference, difference
from vtbreview.corpora.models import File
from vtbreview.corpora.questions import Answers, CopyAnswer, LossAnswer
from vtbreview.corpora.replacing import CorrectedTrees, Replacement
from vtbreview.corpora.stored_files import StoredFiles


class FileAction(models.TextChoices):
    ADDED = "added", gettext_lazy("Added")
    REPLACED = "replaced", gettext_lazy("Replaced")
    KEPT = "kept", gettext_lazy("Kept, with no trees to scan")
    UNCHANGED = "unchanged", gettext_lazy("Passed over, as already here")
    SKIPPED = "skipped", gettext_lazy("Passed over, to keep the stored version")


class Arrival(NamedTuple):
    document: Document
    file: File  # not saved yet; it may belong in another folder than the document came in
    action: FileAction
    replaces: File | None = None
    plan: Replacement | None = None  # None for a file that is passed over
    sentences: Difference = Difference()


def decide(
    documents: Sequence[Document], stored: StoredFiles, answers: Answers, corrected_trees: CorrectedTrees
) -> list[Arrival]:
    """Raise a `Question` that `answers` leaves open."""
    moves = copies.without_folders(documents, stored, corrected_trees)
    if answers.copies != CopyAnswer.ADD:
        unplaced = [each for each in documents if each.name not in moves and not stored.named(each.name)]
        moves |= _into_stored_folders(unplaced, stored, answers)

    arrivals = [_arrival(each, moves.get(each.name, each.name), stored, corrected_trees) for each in documents]
    arrivals = _one_of_each_name(arrivals)
    _refuse_clashes_with_folders({comparable(each.file.name) for each in arrivals} | stored.current.keys())
    _note_unread(arrivals, stored)

    if answers.losses == LossAnswer.SKIP:
        return [
            Arrival(each.document, each.file, FileAction.SKIPPED) if _is_a_loss(each) else each for each in arrivals
        ]
    losses = [(each.replaces, each.sentences.removed) for each in arrivals if each.replaces and _is_a_loss(each)]
    if losses and not answers.losses:
        raise questions.about_losses(dict(losses))
    return arrivals


def _into_stored_folders(documents: Sequence[Document], stored: StoredFiles, answers: Answers) -> Mapping[str, str]:
    found = copies.in_other_folders(documents, stored)
    neighbours = copies.neighbours(found, documents, stored)
    if found and not answers.copies:
        replacing_too = {
            each.name: old.name
            for each in documents
            if each.name in neighbours and (old := stored.named(neighbours[each.name])) and old.digest != _digest(each)
        }
        raise questions.about_copies(found, replacing_too)
    return found | neighbours


def _arrival(document: Document, name: str, stored: StoredFiles, corrected_trees: CorrectedTrees) -> Arrival:
    old = stored.named(name)
    file = File(
        corpus=stored.corpus,
        name=name,
        digest=_digest(document),
        encoding=document.encoding,
        notations=document.notations,
        size=len(document.content),
        sentence_count=len(document.places),
    )
    if old and (old.digest, old.encoding) == (file.digest, file.encoding) and _was_read_alike(old, document):
        return Arrival(document, file, FileAction.UNCHANGED)

    plan = replacing.plan(file, document, stored.versions(name), corrected_trees)
    if old:
        return Arrival(document, file, FileAction.REPLACED, old, plan, difference(old, plan))
    action = FileAction.ADDED if document.places else FileAction.KEPT
    return Arrival(document, file, action, None, plan, Difference(added=file.sentence_count))


def _was_read_alike(old: File, document: Document) -> bool:
    """An earlier release may have found other sentences in the same bytes, or not have known their notation."""
    places = old.sentences.order_by("number").values_list("start", "end", "line")
    return old.notations == document.notations and list(places) == document.places


def _note_unread(arrivals: Sequence[Arrival], stored: StoredFiles) -> None:
    """The `.raw` file of a treebank file gives no sentences either, but scans read it."""
    files = [*stored.current.values(), *(each.file for each in arrivals)]
    raw_names = {name_beside(file.name) for file in files if file.sentence_count}
    for each in arrivals:
        if comparable(each.file.name) not in raw_names:
            each.file.unread = each.document.unread


def _digest(document: Document) -> str:
    return hashlib.sha256(document.content).hexdigest()


def _is_a_loss(arrival: Arrival) -> bool:
    """Tell whether over half of a stored file's sentences would go or, if it has none, all its bytes."""
    old = arrival.replaces
    if not old:
        return False
    if old.sentence_count:
        return arrival.sentences.removed > old.sentence_count / 2
    return old.size > 0 and arrival.file.size == 0


def _one_of_each_name(arrivals: Sequence[Arrival]) -> list[Arrival]:
    """A file may come twice. It may also come unchanged beside its newer copy, which then takes its place."""
    digests: dict[str, str] = {}
    by_name: dict[str, Arrival] = {}
    for arrival in arrivals:
        uploaded_as, file = arrival.document.name, arrival.file
        if digests.setdefault(comparable(uploaded_as), file.digest) != file.digest:
            template = _("Two different files are named {file}. Rename one, or put it in a folder.")
            raise Refusal(template, file=uploaded_as)
        other = by_name.get(comparable(file.name))
        if not other or other.action == FileAction.UNCHANGED:
            by_name[comparable(file.name)] = arrival
        elif arrival.action != FileAction.UNCHANGED and file.digest != other.file.digest:
            template = _("{first} and {second} are both versions of {file}. Upload only one of them.")
            raise Refusal(template, first=other.document.name, second=uploaded_as, file=file.name)
    return list(by_name.values())


def _refuse_clashes_with_folders(names: set[str]) -> None:
    if clashes := names & {str(folder) for name in names for folder in PurePosixPath(name).parents}:
        raise Refusal(_("{file} is the name of both a file and a folder. Rename one."), file=min(clashes))
