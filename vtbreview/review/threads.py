"""Questions for the guidelines, with the threads that they stand in."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from detection.treebank.labels import fold
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus
from vtbreview.review import blindness
from vtbreview.review.matching import with_arrows
from vtbreview.review.models import Note


class Question(NamedTuple):
    """A thread with a question in it."""

    occurrence: int
    notes: Sequence[Note]

    @property
    def asked(self) -> Note:
        return [note for note in self.notes if note.question][-1]

    @property
    def is_answered(self) -> bool:
        """Somebody else, or a lead, has written since the last question."""
        asked = self.asked
        replies = (note for note in self.notes if note.pk > asked.pk)
        return any(note.author_id != asked.author_id or note.from_lead for note in replies)


def by_occurrence(notes: Iterable[Note]) -> dict[int, list[Note]]:
    threads: dict[int, list[Note]] = defaultdict(list)
    for note in notes:
        threads[note.occurrence_id].append(note)
    return threads


def questions(corpus: Corpus, user: User, search: str = "") -> list[Question]:
    """Return the questions that the user may read, the newest first. `search` looks in rules and file names too."""
    readable = blindness.notes_for(corpus, user).filter(corpus=corpus)
    notes = readable.filter(occurrence__in=readable.filter(question=True).values("occurrence"))
    found = [Question(*thread) for thread in by_occurrence(notes).items()]
    if wanted := fold(with_arrows(search.strip())):
        about = notes.values_list("occurrence", "occurrence__finding__flag__rule", "occurrence__sentence__file__name")
        rules = {occurrence: f"{rule} {file}" for occurrence, rule, file in about}
        found = [each for each in found if wanted in fold(_searchable(each, rules[each.occurrence]))]
    return sorted(found, key=lambda question: -question.asked.pk)


def _searchable(question: Question, rule: str) -> str:
    return with_arrows(" ".join([rule, *(f"{note.author} {note.text}" for note in question.notes)]))
