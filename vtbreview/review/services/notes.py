"""Write in an occurrence's thread. That works even when its flag or its sentence has gone."""

from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404

from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, Role
from vtbreview.review import blindness, demands
from vtbreview.review.models import Action, Decision
from vtbreview.review.records import standing_of
from vtbreview.review.services import decisions
from vtbreview.review.state import Standing
from vtbreview.scans.models import Occurrence


@transaction.atomic
def write(*, corpus: Corpus, user: User, occurrence_id: int, batch: UUID, text: str, question: bool) -> Decision:
    if earlier := decisions.sent_before(corpus, user, batch, [Action.NOTE], occurrence_id):
        return earlier
    occurrence = get_object_or_404(corpus.occurrences, pk=occurrence_id)
    decision = corpus.decisions.create(author=user, action=Action.NOTE, batch=batch, occurrence=occurrence)
    add(decision, occurrence, standing_of(occurrence), text, question=question)
    return decision


def add(decision: Decision, occurrence: Occurrence, standing: Standing, text: str, *, question: bool = False) -> None:
    corpus = decision.corpus
    decision.notes.create(
        corpus=corpus,
        author=decision.author,
        occurrence=occurrence,
        text=text,
        question=question,
        from_lead=corpus.allows(Role.LEAD),
        blind=demands.awaits_review(standing, double=blindness.takes_two(corpus, occurrence)),
    )
