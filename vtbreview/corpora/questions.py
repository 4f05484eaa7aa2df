"""What an import asks the lead. It fails with the question, and the files are sent again with the answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext_lazy

from detection.messages import Refusal, _
from vtbreview.jobs.models import Job

NAMED = 5  # files that a question gives as examples


class CopyAnswer(models.TextChoices):
    REPLACE = "replace", gettext_lazy("Take as the newer version")
    ADD = "add", gettext_lazy("Add beside it")


class EmptyAnswer(models.TextChoices):
    SKIP = "skip", gettext_lazy("Keep the stored version")
    REPLACE = "replace", gettext_lazy("Replace with the empty one")


CHOICES: dict[str, type[models.TextChoices]] = {"copies": CopyAnswer, "empty": EmptyAnswer}


@dataclass(frozen=True)
class Answers:
    """Each is blank until the lead has chosen."""

    copies: str = ""
    empty: str = ""


class Question(Refusal):
    def __init__(self, field: str, template: str, names: Sequence[str]) -> None:
        examples = [*names[:NAMED], "…"] if len(names) > NAMED else names
        super().__init__(template, n=len(names), files="".join(f"\n{name}" for name in examples))
        self.field = field  # the one of `Answers` that settles it


def about_copies(stored_names: Mapping[str, str]) -> Question:
    """`stored_names` leads from each copy's name to the name of the file that it would replace."""
    template = _(
        "Nothing was changed. These files look like copies of ones that are here under another folder name, "
        "and would double them ({n}):{files}"
    )
    return Question("copies", template, [f"{name} → {stored}" for name, stored in stored_names.items()])


def about_empty_files(names: Sequence[str]) -> Question:
    template = _(
        "Nothing was changed. These files are empty or have no readable tree, and would replace good ones ({n}):{files}"
    )
    return Question("empty", template, names)


def asked_by(job: Job) -> str | None:
    """Return the field whose answer an import lacked."""
    return job.result.get("question") if job.kind == "import" and job.result else None
