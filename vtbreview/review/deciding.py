"""What a key press sets off: a verdict with its note, a proposal that both agree on, a lead's last word."""

from typing import Any
from uuid import UUID

from django.db import transaction

from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus
from vtbreview.review import corrections, verdicts
from vtbreview.review.models import Kind, Note, Occurrence, State, Verdict


@transaction.atomic
def decide(*, corpus: Corpus, user: User, occurrence: Occurrence, batch: UUID, note: str = "", **verdict: Any) -> None:
    verdicts.judge(corpus=corpus, user=user, occurrence=occurrence, batch=batch, **verdict)
    if note:
        write_note(corpus=corpus, user=user, occurrence=occurrence, batch=batch, text=note)
    for disputed in Occurrence.objects.filter(verdicts__batch=batch, state=State.DISPUTED):
        corrections.apply_if_agreed(corpus, disputed)


def write_note(*, corpus: Corpus, user: User, batch: UUID, **note: Any) -> None:
    Note.objects.get_or_create(batch=batch, defaults={"corpus": corpus, "author": user, **note})


@transaction.atomic
def adjudicate(
    *, corpus: Corpus, user: User, occurrence: Occurrence, batch: UUID, kind: str, chosen: Verdict | None
) -> None:
    """Overrule the reviewers. With a `chosen` verdict, its proposed tree is saved too."""
    verdicts.judge(corpus=corpus, user=user, occurrence=occurrence, batch=batch, kind=kind, final=True)
    if chosen and chosen.proposal and kind == Kind.ERROR and not corpus.changes.filter(batch=batch).exists():
        corrections.apply_proposal(corpus, chosen, author=user, batch=batch)
