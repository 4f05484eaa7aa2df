"""What a key press sets off: a verdict with its note, a proposal that both agree on, a lead's last word."""

from contextlib import suppress
from typing import Any
from uuid import UUID, uuid5

from django.db import transaction

from detection.messages import Refusal
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus
from vtbreview.review import corrections, states, verdicts
from vtbreview.review.models import Kind, Note, Occurrence, Verdict


@transaction.atomic
def decide(*, corpus: Corpus, user: User, occurrence: Occurrence, batch: UUID, note: str = "", **verdict: Any) -> None:
    verdicts.judge(corpus=corpus, user=user, occurrence=occurrence, batch=batch, **verdict)
    if note:
        write_note(corpus=corpus, user=user, occurrence=occurrence, batch=batch, text=note)
    _follow_agreement(corpus, user, batch)


@transaction.atomic
def undo(*, corpus: Corpus, user: User, undone: UUID, batch: UUID) -> None:
    verdicts.undo(corpus=corpus, user=user, undone=undone, batch=batch)
    _follow_agreement(corpus, user, batch)


def _follow_agreement(corpus: Corpus, user: User, batch: UUID) -> None:
    """Save a proposed tree when a verdict makes the reviewers agree, and take it back when one ends the agreement."""
    touched = Verdict.objects.filter(batch=batch).values("occurrence")
    for occurrence in Occurrence.objects.filter(pk__in=touched, verdicts__proposal__gt="").distinct():
        if any(verdict.final for verdict in states.standing([occurrence.pk])[occurrence.pk]):
            continue
        own, agreed = uuid5(batch, str(occurrence.pk)), corrections.agreed_proposal(occurrence)
        presses = list(occurrence.verdicts.filter(final=False).values_list("batch", flat=True))
        saved = corpus.changes.filter(batch__in=[*presses, *(uuid5(each, str(occurrence.pk)) for each in presses)])
        with suppress(Refusal):  # a later edit is in the way, which is for the lead to sort out
            if agreed and not states.is_applied(agreed) and not corpus.changes.filter(batch=own).exists():
                corrections.apply_proposal(corpus, agreed, author=agreed.author, batch=own)
            elif not agreed and (change := saved.filter(undoes=None, undoings=None).first()):
                corrections.take_back(corpus=corpus, user=user, change=change, batch=own)


def write_note(*, corpus: Corpus, user: User, occurrence: Occurrence, batch: UUID, **note: Any) -> None:
    with transaction.atomic():
        corpus.lock()
        verdicts.draw_lots(corpus, Occurrence.objects.filter(pk=occurrence.pk))  # a note can give an opinion away too
        Note.objects.get_or_create(
            batch=batch, defaults={"corpus": corpus, "author": user, "occurrence": occurrence, **note}
        )


@transaction.atomic
def adjudicate(
    *, corpus: Corpus, user: User, occurrence: Occurrence, batch: UUID, kind: str, chosen: Verdict | None
) -> None:
    """Overrule the reviewers. With a `chosen` verdict, its proposed tree is saved too."""
    verdicts.judge(corpus=corpus, user=user, occurrence=occurrence, batch=batch, kind=kind, final=True)
    if (
        chosen
        and chosen.proposal
        and kind == Kind.ERROR
        and not states.is_applied(chosen)
        and not corpus.changes.filter(batch=batch).exists()
    ):
        corrections.apply_proposal(corpus, chosen, author=user, batch=batch)
