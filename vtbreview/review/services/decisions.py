"""Start a decision, and write down what it says and does. The caller is inside a transaction."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from vtbreview import bulk
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus
from vtbreview.corrections.models import ChangeSet
from vtbreview.corrections.services import saving
from vtbreview.review import blindness
from vtbreview.review.models import Decision, Effect, Kind, Proposal, Verdict
from vtbreview.review.services import refreshing
from vtbreview.review.state import Standing
from vtbreview.scans.models import Finding, Occurrence


def sent_before(
    corpus: Corpus, user: User, batch: UUID, actions: Collection[str], occurrence_id: int | None = None
) -> Decision | None:
    """Take the corpus's lock, and return the decision that this request has made already, if it has."""
    corpus.lock()
    for decision in Decision.objects.filter(batch=batch).order_by():
        about = (decision.corpus_id, decision.author_id, decision.occurrence_id)
        if about == (corpus.pk, user.pk, occurrence_id) and decision.action in actions:
            return decision
    return None


def occurrences_of(corpus: Corpus) -> QuerySet[Occurrence]:
    return corpus.occurrences.select_related("finding__flag", "sentence__file")


class Judgement(NamedTuple):
    """A verdict that is about to be given, on the occurrence's `finding`."""

    occurrence: Occurrence
    kind: str
    final: bool = False
    proposal_id: int | None = None


def ruling(occurrence: Occurrence, standing: Standing, kind: str) -> Judgement:
    """A ruling on the tree as it is saved. "True error" keeps the proposals that are applied."""
    kept = standing.applied[-1] if standing.applied and kind == Kind.ERROR else None
    return Judgement(occurrence, kind, final=True, proposal_id=kept)


def bear_on(decision: Decision, occurrences: Iterable[Occurrence]) -> None:
    """Note occurrences whose trees and states `conclude` must look at again."""
    for occurrence in occurrences:
        decision.reached.occurrences.add(occurrence.pk)
        decision.reached.sentences.add(occurrence.sentence_id)


def give(decision: Decision, judgements: Sequence[Judgement]) -> None:
    """Store verdicts. An occurrence's first verdict fixes its finding, and whether it takes two."""
    bear_on(decision, (each.occurrence for each in judgements))
    for some in bulk.chunks(judgements):
        verdicts, first = [], []
        for occurrence, kind, final, proposal_id in some:
            double = blindness.takes_two(decision.corpus, occurrence)
            if not occurrence.outcome:
                first.append((double, occurrence.finding_id, occurrence.pk))
            verdicts.append(
                Verdict(
                    corpus=decision.corpus,
                    decision=decision,
                    author_id=decision.author_id,
                    created=decision.created,
                    whole_rule=decision.whole_rule_id is not None,
                    occurrence=occurrence,
                    finding=occurrence.current,
                    kind=kind,
                    final=final,
                    proposal_id=proposal_id,
                    blind=double,  # until the states are refreshed, which reveals it if the reviews are complete
                )
            )
        Verdict.objects.bulk_create(verdicts)
        bulk.update(Occurrence, ("double", "finding"), first)
        unseen = [each.occurrence.current.pk for each in some if not each.occurrence.current.shown]
        Finding.objects.filter(pk__in=unseen).update(shown=True)


def save(
    decision: Decision,
    changes: Sequence[saving.Change],
    *,
    author_id: int | None = None,
    reason: str = "",
    undoes: ChangeSet | None = None,
    applies: Proposal | None = None,
    for_the_lead: bool = False,
) -> ChangeSet:
    """Store a change set as an effect of the decision, and follow the flagged nodes of its sentences."""
    change_set = saving.record(
        corpus=decision.corpus,
        author_id=author_id or decision.author_id,
        changes=changes,
        reason=reason,
        undoes=undoes,
        for_the_lead=for_the_lead,
    )
    Effect.objects.create(change=change_set, decision=decision)
    if applies:
        Proposal.objects.filter(pk=applies.pk).update(change=change_set)
    sentences = [change.sentence.pk for change in changes]
    decision.reached.sentences.update(sentences)
    refreshing.track(decision.corpus, sentences)
    return change_set
