"""Say what an import did: to the corpus's sentences in its outcome, and with each file in its result."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, NotRequired, TypedDict

from django.utils.translation import gettext, gettext_lazy

from detection.messages import Message, _, joined
from vtbreview.corpora.arrivals import Arrival, FileAction
from vtbreview.corpora.models import Corpus
from vtbreview.jobs.models import Job, JobState

REMOVED = _("Sentences removed: {n}.")
RAW_FILES = gettext_lazy("Kept, as the plain text of a file of trees")


class Entry(TypedDict):
    name: str
    uploaded_as: str
    action: str
    sentences_removed: int
    new_encoding: str  # blank unless it differs from the replaced file's
    unread: NotRequired[Message | None]  # why it gave no sentences. Earlier versions did not note that.


class Listed(NamedTuple):
    name: str
    note: str


class LastUpload(NamedTuple):
    job: Job
    groups: list[tuple[str, list[Listed]]]
    shown_open: str  # the title of the group that names files which were not read, if there is one


def summary(arrivals: Sequence[Arrival], *, conflicts: int) -> Message:
    def above_zero(counts: dict[str, int]) -> list[Message]:
        return [Message(template, {"n": count}) for template, count in counts.items() if count]

    sentences = {
        _("Sentences added: {n}."): sum(each.sentences.added for each in arrivals),
        _("Sentences changed: {n}."): sum(each.sentences.changed for each in arrivals),
        REMOVED: sum(each.sentences.removed for each in arrivals),
    }
    warnings = {
        _("Conflicts with corrections: {n}."): conflicts,
        _("Files not read: {n}."): sum(bool(_unread(each)) for each in arrivals),
        _("Files whose encoding changed: {n}."): sum(bool(_new_encoding(each)) for each in arrivals),
    }
    changes = above_zero(sentences) or [Message(_("No sentence was added, changed or removed."))]
    return joined(changes + above_zero(warnings), " ")


def as_result(arrivals: Sequence[Arrival]) -> dict[str, list[Entry]]:
    """Return what the job keeps."""
    return {"files": list(map(_entry, arrivals))}


def _entry(arrival: Arrival) -> Entry:
    return Entry(
        name=arrival.file.name,
        uploaded_as=arrival.document.name,
        action=arrival.action,
        sentences_removed=arrival.sentences.removed,
        new_encoding=_new_encoding(arrival),
        unread=_unread(arrival),
    )


def _unread(arrival: Arrival) -> Message | None:
    """A file that the lead chose to skip needs no other reason."""
    return None if arrival.action == FileAction.SKIPPED else arrival.file.unread


def _new_encoding(arrival: Arrival) -> str:
    old = arrival.replaces.encoding if arrival.replaces else ""
    return arrival.file.encoding if old and old != arrival.file.encoding else ""


def entries(job: Job) -> list[Entry]:
    return job.result.get("files", []) if job.kind == "import" and job.result else []


def by_action(job: Job) -> list[tuple[str, list[Listed]]]:
    """Return the title of each action that an import took, with its files."""
    groups: dict[str, list[Listed]] = {str(title): [] for title in [*FileAction.labels, RAW_FILES]}
    for entry in entries(job):
        title = RAW_FILES if _is_raw_file(entry) else FileAction(entry["action"]).label
        groups[str(title)].append(Listed(entry["name"], _note(entry)))
    return [(title, _notable_first(files)) for title, files in groups.items() if files]


def _is_raw_file(entry: Entry) -> bool:
    """It has no trees, and yet does not count as unread."""
    return entry["action"] == FileAction.KEPT and "unread" in entry and not entry["unread"]


def _notable_first(files: list[Listed]) -> list[Listed]:
    """Put the rarest notes first, so that one treebank in a foreign format is not lost among a thousand pictures."""
    counts = Counter(file.note for file in files)
    return sorted(files, key=lambda file: (not file.note, counts[file.note]))


def _note(entry: Entry) -> str:
    notes = []
    if unread := entry.get("unread"):
        notes.append(Message(*unread))
    if entry["uploaded_as"] != entry["name"]:
        notes.append(Message(_("Uploaded as {file}."), {"file": entry["uploaded_as"]}))
    if entry["sentences_removed"]:
        notes.append(Message(REMOVED, {"n": entry["sentences_removed"]}))
    if entry["new_encoding"]:
        notes.append(Message(_("Now in {encoding}."), {"encoding": entry["new_encoding"]}))
    return " ".join(note.text(gettext) for note in notes)


def last_upload(corpus: Corpus) -> LastUpload | None:
    job = corpus.jobs.filter(kind="import", state=JobState.DONE).order_by("finished").last()
    if not job:
        return None
    has_unread = any(entry.get("unread") and entry["action"] == FileAction.KEPT for entry in entries(job))
    return LastUpload(job, by_action(job), str(FileAction.KEPT.label) if has_unread else "")
