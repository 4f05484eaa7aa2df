"""Pair the sentences of two versions of a text, either of which may lack some or have more."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

lazy from rapidfuzz.distance import Indel, Levenshtein

Sentence = Sequence[str]  # its syllables
Pair = tuple[int, int]

LEAST_SIMILARITY = 0.6  # the share of their syllables that two versions of one sentence have in common
REACH = 20  # how many sentences from its expected place a changed sentence is looked for
SAME_TEXT = 0.5  # the share of the shorter version's sentences that must have a partner


def changed_sentences(ours: Sequence[Sentence], theirs: Sequence[Sentence]) -> list[Pair]:
    """Return the places of the pairs whose letters differ, or nothing if these are plainly two texts.

    Equal sentences are anchors, and the others are paired by similarity in the gaps between those.
    """
    anchors = _anchors(list(map("".join, ours)), list(map("".join, theirs)))
    changed = []
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *anchors, (len(ours), len(theirs))]):
        gap = _pair_similar(ours[i + 1 : next_i], theirs[j + 1 : next_j])
        changed += [(i + 1 + our, j + 1 + their) for our, their in gap]
    shorter = min(sum(map(bool, ours)), sum(map(bool, theirs)))
    return changed if len(anchors) + len(changed) >= SAME_TEXT * shorter else []


def _anchors(ours: list[str], theirs: list[str]) -> list[Pair]:
    # Without the sentences that only one side has, the two are nearly equal, and aligning them takes linear time.
    shared = {text: number for number, text in enumerate(set(ours) & set(theirs)) if text}
    our_places, their_places = ([i for i, text in enumerate(side) if text in shared] for side in (ours, theirs))
    our_numbers, their_numbers = [shared[ours[i]] for i in our_places], [shared[theirs[j]] for j in their_places]
    return [
        (our_places[block.a + k], their_places[block.b + k])
        for block in Levenshtein.editops(our_numbers, their_numbers, score_hint=1).as_matching_blocks()
        for k in range(block.size)
    ]


def _pair_similar(ours: Sequence[Sentence], theirs: Sequence[Sentence]) -> list[Pair]:
    if "".join(map("".join, ours)) == "".join(map("".join, theirs)):  # only the sentences' ends have moved
        return []
    similar = [
        (similarity, i, j)
        for i, j in _candidates(len(ours), len(theirs))
        if ours[i] and (similarity := Indel.normalized_similarity(ours[i], theirs[j])) >= LEAST_SIMILARITY
    ]
    partners: dict[int, int] = {}
    taken = set()
    for _similarity, i, j in sorted(similar, key=lambda each: (-each[0], abs(each[1] - each[2]))):
        if i not in partners and j not in taken:
            partners[i] = j
            taken.add(j)
    return [
        (i, j)
        for i, j in sorted(partners.items())
        if not _holds_neighbour(theirs[j], ours, i) and not _holds_neighbour(ours[i], theirs, j)
    ]


def _candidates(ours: int, theirs: int) -> Iterator[Pair]:
    """Yield the pairs that stand about equally far from the start of their gap, or from its end."""
    for i in range(ours):
        near = {j for place in (i, i + theirs - ours) for j in range(place - REACH, place + REACH + 1)}
        yield from ((i, j) for j in sorted(near) if 0 <= j < theirs)


def _holds_neighbour(whole: Sentence, parts: Sequence[Sentence], place: int) -> bool:
    """Tell whether one side has as one sentence what the other has as several."""
    neighbours = ["".join(each) for each in parts[max(place - 1, 0) : place + 2]]
    return any(each in "".join(whole) and each not in "".join(parts[place]) for each in neighbours)
