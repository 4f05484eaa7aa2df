"""Count what a newer version does to a file's sentences."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from detection.treebank.labels import fold
from detection.treebank.reader import read_forest
from vtbreview import bulk
from vtbreview.corpora.models import File
from vtbreview.corpora.replacing import Replacement

MARKUP = re.compile(r"\(\s*+[^\s()]*+|\)")  # all of a tree but its words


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

    already_unreadable = set(map(wording, old.sentences.filter(problem__isnull=False).values_list("text", flat=True)))
    successors = Counter(words for words, readable in _read(coming) if readable or words in already_unreadable)
    changed = (Counter(map(wording, leaving)) & successors).total()
    return Difference(added=len(coming) - changed, changed=changed, removed=len(leaving) - changed)


def wording(text: str) -> str:
    """Return a sentence's words, which outlast a new annotation."""
    return fold(" ".join(MARKUP.sub(" ", text).split()))


def _read(texts: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Yield each sentence's words, and whether its tree can be read."""
    for some in bulk.chunks(texts):
        problems = read_forest(some).problems
        yield from ((wording(text), index not in problems) for index, text in enumerate(some))
