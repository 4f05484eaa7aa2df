"""Find the old words that a corrected sentence's words continue."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

lazy from rapidfuzz.distance import Indel

LONGEST_CHANGE = 40  # words in a row; more are paired in their order
MOST_PARTS = 5  # of a word that was joined or split
SAME_LETTERS = 0.8  # the similarity from which some words count as one word's parts
SAME_PLACE, SAME_TAG = 0.1, 0.4  # what these add to the similarity of two words, which is from 0 to 1


class Word(NamedTuple):
    tag: str
    text: str


class Pairing(NamedTuple):
    score: float
    earlier: tuple[range, ...]  # for each new word so far


def earlier_words(old: Sequence[Word], new: Sequence[Word]) -> list[range]:
    """Return, for each new word, the places of the old ones that it stands for.

    That is one for a word that was kept or respelt, several for a joined one, and none for one that was added or is a
    later part of a split.
    """
    if [word.text for word in old] == [word.text for word in new]:
        return _one_by_one(range(len(old)), len(new))
    earlier = []
    for old_places, new_places in _stretches(old, new):
        was, now = [old[place] for place in old_places], [new[place] for place in new_places]
        if was == now or max(len(was), len(now)) > LONGEST_CHANGE:
            earlier += _one_by_one(old_places, len(now))
        else:
            earlier += [old_places[each.start : each.stop] for each in _likeliest(was, now)]
    return earlier


def _one_by_one(places: range, count: int) -> list[range]:
    return [places[step : step + 1] for step in range(count)]


def _stretches(old: Sequence[Word], new: Sequence[Word]) -> Iterator[tuple[range, range]]:
    """Cut both versions into stretches that are the same or changed. Ends go first, as repeats mislead a matcher."""
    start = _same_at_start(old, new)
    same_at_end = _same_at_start(old[start:][::-1], new[start:][::-1])
    old_middle, new_middle = range(start, len(old) - same_at_end), range(start, len(new) - same_at_end)
    yield range(start), range(start)
    matcher = SequenceMatcher(None, old[start : old_middle.stop], new[start : new_middle.stop], autojunk=False)
    for _operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        yield old_middle[old_start:old_end], new_middle[new_start:new_end]
    yield range(old_middle.stop, len(old)), range(new_middle.stop, len(new))


def _same_at_start(old: Sequence[Word], new: Sequence[Word]) -> int:
    differences = (place for place, (was, now) in enumerate(zip(old, new, strict=False)) if was != now)
    return next(differences, min(len(old), len(new)))


def _likeliest(old: list[Word], new: list[Word]) -> tuple[range, ...]:
    """Align two runs of words by dynamic programming. A step removes, adds, respells, joins or splits one."""
    several = range(2, MOST_PARTS + 1)
    steps = [(1, 0), (0, 1), (1, 1), *((parts, 1) for parts in several), *((1, parts) for parts in several)]
    best = {(0, 0): Pairing(0.0, ())}  # for the first so many old and new words
    for i, j in product(range(len(old) + 1), range(len(new) + 1)):
        for taken, given in steps:
            if before := best.get((i - taken, j - given)):
                score = before.score + _likeness(old[i - taken : i], new[j - given : j])
                if (i, j) not in best or score > best[i, j].score:
                    step = [range(i - taken, i), *[range(0)] * given][:given]
                    best[i, j] = Pairing(score, (*before.earlier, *step))
    return best[len(old), len(new)].earlier


def _likeness(old: list[Word], new: list[Word]) -> float:
    if not old or not new:
        return 0.0
    similarity = float(Indel.normalized_similarity(_letters(old), _letters(new)))
    if len(old) + len(new) > 2 and similarity < SAME_LETTERS:
        return -1.0
    return SAME_PLACE + SAME_TAG * (old[0].tag == new[0].tag) + similarity


def _letters(words: list[Word]) -> str:
    return "".join(word.text for word in words).replace(" ", "").replace("_", "").lower()
