"""Count what a newer version does to a file's sentences."""

from collections import Counter
from typing import NamedTuple

from vtbreview.corpora.models import File
from vtbreview.corpora.replacing import Replacement
from vtbreview.corpora.wordings import wordings, words_of_each


class Difference(NamedTuple):
    added: int = 0
    changed: int = 0  # they have the same words, and another tree
    removed: int = 0


def difference(old: File, plan: Replacement) -> Difference:
    """Compare a file with its newer version. A tree that becomes unreadable is removed, though its words may stay."""
    texts = dict(old.sentences.values_list("id", "text"))
    staying = {number: pk for number, pk in plan.kept.items() if pk in texts}
    leaving = [texts[pk] for pk in texts.keys() - staying.values()]
    coming = [text for number, text in enumerate(plan.document.texts) if number not in staying]

    already_unreadable = set(words_of_each(old.sentences.filter(problem__isnull=False).values_list("text", flat=True)))
    successors = Counter(words for words, readable in wordings(coming) if readable or words in already_unreadable)
    changed = (Counter(words_of_each(leaving)) & successors).total()
    return Difference(added=len(coming) - changed, changed=changed, removed=len(leaving) - changed)
