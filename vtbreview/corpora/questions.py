"""What an import asks the lead. It fails with the question, and the files are sent again with the answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext_lazy

from detection.messages import Message, Refusal, _, joined
from vtbreview.corpora.models import File
from vtbreview.jobs.models import Job

LISTED = 20  # files in a question; the rest are counted


class EncodingAnswer(models.TextChoices):
    KEEP = "keep", gettext_lazy("Keep the stored encoding")
    CHANGE = "change", gettext_lazy("Change to the upload's encoding")


class CopyAnswer(models.TextChoices):
    REPLACE = "replace", gettext_lazy("Take as the newer version")
    ADD = "add", gettext_lazy("Add beside it")


class LossAnswer(models.TextChoices):
    SKIP = "skip", gettext_lazy("Keep the stored version")
    REPLACE = "replace", gettext_lazy("Replace anyway")


CHOICES: dict[str, type[models.TextChoices]] = {
    "stored_encoding": EncodingAnswer,
    "copies": CopyAnswer,
    "losses": LossAnswer,
}


@dataclass(frozen=True)
class Answers:
    """Each is blank until the lead has chosen."""

    stored_encoding: str = ""
    copies: str = ""
    losses: str = ""


class Question(Refusal):
    def __init__(self, field: str, message: Message) -> None:
        super().__init__(message.template, **message.values)
        self.field = field  # the one of `Answers` that settles it


def about_encodings(encoding: str, stored_encodings: Mapping[str, str]) -> Question:
    template = _(
        "Nothing was changed. This upload is to be read as {encoding}, but files of these names are stored in another "
        "encoding. Keep that for files that come from an export. Change it if you have converted them, or if it was "
        "named wrongly.\n{files}"
    )
    files = _listed([f"{name}: {stored}" for name, stored in stored_encodings.items()])
    return Question("stored_encoding", Message(template, {"encoding": encoding, "files": files}))


def about_copies(copies: Mapping[str, str], neighbours: Mapping[str, str]) -> Question:
    """Both lead from an uploaded file's name to the name of the stored file that it would replace."""

    def paragraph(template: str, moves: Mapping[str, str]) -> Message:
        files = _listed([f"{name} → {stored}" for name, stored in moves.items()])
        return Message(template, {"n": len(moves), "files": files})

    template = _(
        "Nothing was changed. These files look like copies of ones that are here under another folder name, "
        "and would double them ({n}):\n{files}"
    )
    paragraphs = [paragraph(template, copies)]
    if neighbours:
        template = _("Taking those as the newer version also replaces these files of their folders ({n}):\n{files}")
        paragraphs.append(paragraph(template, neighbours))
    return Question("copies", joined(paragraphs, "\n\n"))


def about_losses(removed: Mapping[File, int]) -> Question:
    """`removed` counts the sentences that each stored file would lose."""

    def line(file: File) -> Message:
        if not file.sentence_count:
            return Message(_("{file}: would be empty"), {"file": file.name})
        values = {"file": file.name, "n": removed[file], "total": file.sentence_count}
        return Message(_("{file}: would lose {n} of {total} sentences"), values)

    template = _("Nothing was changed. The upload lacks most of what these stored files hold ({n}):\n{files}")
    worst_first = sorted(removed, key=lambda file: -removed[file])
    return Question("losses", Message(template, {"n": len(removed), "files": _listed(list(map(line, worst_first)))}))


def _listed(lines: Sequence[Message | str]) -> Message:
    if len(lines) > LISTED:
        lines = [*lines[:LISTED], Message(_("and {n} more"), {"n": len(lines) - LISTED})]
    return joined(lines, "\n")


def asked_by(job: Job) -> str | None:
    """Return the field whose answer an import lacked."""
    return job.result.get("question") if job.kind == "import" and job.result else None
