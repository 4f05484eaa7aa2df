"""Say what an import did with each file."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from detection.messages import Message, _
from vtbreview.corpora.arrivals import Arrival, FileAction
from vtbreview.corpora.models import Corpus
from vtbreview.jobs.models import Job, JobState

STORED = _(
    "Files added: {added}. Files replaced: {replaced}. Files already here: {unchanged}. "
    "New sentences: {sentences}.{kept}{skipped}{conflicts}"
)
KEPT = _(" Files kept, with no trees to scan: {n}.")
SKIPPED = _(" Empty files passed over: {n}.")
CONFLICTS = _(" Conflicts with corrections: {n}.")


class Entry(TypedDict):
    name: str
    uploaded_as: str
    action: str


class Receipt(NamedTuple):
    job: Job
    groups: list[tuple[str, list[Entry]]]


def summary(arrivals: Sequence[Arrival], *, sentences: int, conflicts: int) -> Message:
    counts = Counter(each.action for each in arrivals)
    kept, skipped, replaced = counts[FileAction.KEPT], counts[FileAction.SKIPPED], counts[FileAction.REPLACED]
    values = {
        "added": counts[FileAction.ADDED],
        "replaced": replaced,
        "unchanged": counts[FileAction.UNCHANGED],
        "sentences": sentences,
        "kept": Message(KEPT, {"n": kept}) if kept else "",
        "skipped": Message(SKIPPED, {"n": skipped}) if skipped else "",
        "conflicts": Message(CONFLICTS, {"n": conflicts}) if replaced or conflicts else "",
    }
    return Message(STORED, values)


def as_result(arrivals: Sequence[Arrival]) -> dict[str, list[Entry]]:
    """Return what the job keeps."""
    return {"files": [Entry(name=each.name, uploaded_as=each.document.name, action=each.action) for each in arrivals]}


def entries(job: Job) -> list[Entry]:
    return job.result.get("files", []) if job.kind == "import" and job.result else []


def by_action(job: Job) -> list[tuple[str, list[Entry]]]:
    """Return the title of each action that an import took, with its files."""
    groups = [(str(action.label), [each for each in entries(job) if each["action"] == action]) for action in FileAction]
    return [(title, files) for title, files in groups if files]


def latest(corpus: Corpus) -> Receipt | None:
    job = corpus.jobs.filter(kind="import", state=JobState.DONE).order_by("finished").last()
    return Receipt(job, by_action(job)) if job else None
