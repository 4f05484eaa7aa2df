"""Decide what becomes of each uploaded file. Where an upload may be a mistake, ask before anything is stored."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from django.db import models
from django.utils.translation import gettext_lazy

from detection.messages import Refusal, _
from detection.treebank.documents import Document
from detection.treebank.raw_files import comparable
from detection.treebank.reader import read_forest
from vtbreview import bulk
from vtbreview.corpora import copies
from vtbreview.corpora.models import File
from vtbreview.corpora.questions import Answers, CopyAnswer, EmptyAnswer, about_copies, about_empty_files
from vtbreview.corpora.replacing import CorrectedTrees

TREES_AT_A_TIME = 100  # in the search for one readable tree


class FileAction(models.TextChoices):
    ADDED = "added", gettext_lazy("Added")
    REPLACED = "replaced", gettext_lazy("Replaced")
    KEPT = "kept", gettext_lazy("Kept, with no trees to scan")
    UNCHANGED = "unchanged", gettext_lazy("Passed over, as already here")
    SKIPPED = "skipped", gettext_lazy("Passed over, as empty")


@dataclass(frozen=True)
class Arrival:
    document: Document
    name: str  # in the corpus, where it may belong in another folder than it came in
    digest: str
    action: FileAction

    @property
    def is_stored(self) -> bool:
        return self.action not in (FileAction.UNCHANGED, FileAction.SKIPPED)


def decide(
    documents: Sequence[Document], current: Mapping[str, File], answers: Answers, corrected_trees: CorrectedTrees
) -> list[Arrival]:
    """`current` holds the corpus's files by their comparable names. Raise a `Question` that `answers` leaves open."""
    moves = copies.without_folders(documents, current, corrected_trees)
    unplaced = [each for each in documents if each.name not in moves and comparable(each.name) not in current]
    if answers.copies != CopyAnswer.ADD and (found := copies.in_other_folders(unplaced, current)):
        if not answers.copies:
            raise about_copies({name: stored for name, stored in found.items() if comparable(stored) in current})
        moves |= found

    arrivals = _one_of_each_name(
        [_arrival(each, moves.get(each.name, each.name), current, answers) for each in documents]
    )
    emptied = [each.name for each in arrivals if each.action == FileAction.SKIPPED]
    if emptied and not answers.empty:
        raise about_empty_files(emptied)

    names = {comparable(each.name) for each in arrivals} | current.keys()
    if clashes := names & {str(folder) for name in names for folder in PurePosixPath(name).parents}:
        raise Refusal(_("{file} is the name of both a file and a folder. Rename one."), file=min(clashes))
    return arrivals


def _arrival(document: Document, name: str, current: Mapping[str, File], answers: Answers) -> Arrival:
    stored, digest = current.get(comparable(name)), hashlib.sha256(document.content).hexdigest()
    if not stored:
        action = FileAction.ADDED if document.places else FileAction.KEPT
    elif (stored.digest, stored.encoding) == (digest, document.encoding):
        action = FileAction.UNCHANGED
    elif answers.empty != EmptyAnswer.REPLACE and _empties(document, stored):
        action = FileAction.SKIPPED
    else:
        action = FileAction.REPLACED
    return Arrival(document, name, digest, action)


def _empties(document: Document, stored: File) -> bool:
    """Tell whether a file has no readable tree where the stored one has or, for other files, nothing at all."""
    if not stored.sentences.filter(problem__isnull=True).exists():
        return not document.content and stored.size > 0
    return all(len(read_forest(some).problems) == len(some) for some in bulk.chunks(document.texts, TREES_AT_A_TIME))


def _one_of_each_name(arrivals: Sequence[Arrival]) -> list[Arrival]:
    """A file may come twice. It may also come unchanged beside its newer copy, which then takes its place."""
    as_uploaded: dict[str, Arrival] = {}
    by_name: dict[str, Arrival] = {}
    for arrival in arrivals:
        if as_uploaded.setdefault(comparable(arrival.document.name), arrival).digest != arrival.digest:
            template = _("Two different files are named {file}. Rename one, or put it in a folder.")
            raise Refusal(template, file=arrival.document.name)
        other = by_name.get(comparable(arrival.name))
        if not other or other.action == FileAction.UNCHANGED:
            by_name[comparable(arrival.name)] = arrival
        elif arrival.action != FileAction.UNCHANGED and arrival.digest != other.digest:
            template = _("{first} and {second} are both versions of {file}. Upload only one of them.")
            raise Refusal(template, first=other.document.name, second=arrival.document.name, file=arrival.name)
    return list(by_name.values())
