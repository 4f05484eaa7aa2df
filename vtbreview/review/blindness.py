"""Who may read which verdicts and notes.

What is said about a flag that waits for its second review is stored as blind, and is hidden from whoever may yet give
that review. The second verdict or a ruling lifts that for good.
"""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q, QuerySet

from detection.arrays import mix
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, Role
from vtbreview.review.models import Note, Verdict, VerdictQuerySet
from vtbreview.scans.models import Occurrence


def takes_two(corpus: Corpus, occurrence: Occurrence) -> bool:
    """The corpus's share applies until somebody has judged an occurrence. From then on its lot stays."""
    if occurrence.outcome:
        return occurrence.double
    return int(mix(occurrence.pk)[0]) % 100 < corpus.double_share


def reveal(occurrences: Collection[int]) -> None:
    Verdict.objects.filter(occurrence__in=occurrences, blind=True).update(blind=False)
    Note.objects.filter(occurrence__in=occurrences, blind=True).update(blind=False)


def _reads_all(corpus: Corpus, *, reviewing: bool) -> bool:
    """A viewer never reviews, and a lead does so only when drawing from the queue."""
    return corpus.role == Role.VIEWER or (corpus.role == Role.LEAD and not reviewing)


def verdicts_for(corpus: Corpus, user: User, *, reviewing: bool = False) -> VerdictQuerySet:
    """Choose the corpus or the occurrences from the result."""
    verdicts = Verdict.objects.all()
    return verdicts if _reads_all(corpus, reviewing=reviewing) else verdicts.filter(Q(blind=False) | Q(author=user))


def notes_for(corpus: Corpus, user: User, *, reviewing: bool = False) -> QuerySet[Note]:
    """Choose the corpus or the occurrences from the result."""
    notes = Note.objects.filter(decision__undone=False).select_related("author")
    if _reads_all(corpus, reviewing=reviewing):
        return notes
    wrote = Exists(Note.objects.filter(occurrence=OuterRef("occurrence"), author=user))
    wrote_before = Exists(Note.objects.filter(occurrence=OuterRef("occurrence"), author=user, pk__lt=OuterRef("pk")))
    judged = Exists(Verdict.objects.filter(occurrence=OuterRef("occurrence"), decision__author=user))
    if corpus.role == Role.LEAD:  # questions are for them, and a thread that they have answered is no secret
        return notes.filter(Q(blind=False) | Q(question=True) | wrote | judged)
    answers = Q(from_lead=True) & (wrote_before | judged)
    return notes.filter(Q(blind=False) | Q(author=user) | answers)
