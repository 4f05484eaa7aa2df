"""A tree as the events that generate it: each phrase takes its daughters from left to right, and then stops.

An event is a row of attributes. A model predicts one attribute from others: see `models`.
"""

from enum import IntEnum, auto

import numpy as np

from detection.arrays import Ints, Records
from detection.structure.compiling import compiled
from detection.structure.counts import extended
from detection.structure.trees import WRAPPER, Treebank, head_leaf, label_of
from detection.treebank.forest import NONE


class Of(IntEnum):
    """The attributes of an event. Where a node is missing, such as the daughter of a stop, they are NONE."""

    SORTS = 0  # the bits below
    MOTHER = auto()  # its label, as for every node named here
    MOTHER_CATEGORY = auto()
    GRANDMOTHER = auto()
    AUNT = auto()  # the mother's left sister
    HEAD_TAG = auto()  # of the mother's head word
    HEAD_WORD = auto()
    PAST_HEAD = auto()  # whether the head daughter has been generated
    LEFT = auto()
    LEFT_CATEGORY = auto()
    LEFT_LENGTH = auto()
    SECOND_LEFT = auto()
    ALL_LEFT = auto()  # the earlier daughters, in order
    PHRASES_LEFT = auto()  # the set of the earlier phrases and head
    TAG_BEFORE = auto()  # of the left sister's last word
    WORD_BEFORE = auto()
    RIGHT = auto()
    DAUGHTER = auto()
    DAUGHTER_CATEGORY = auto()
    DAUGHTER_LENGTH = auto()
    DAUGHTER_TAG = auto()  # of its head word
    DAUGHTER_WORD = auto()
    FIRST_TAG = auto()  # of the daughter's first word
    FIRST_WORD = auto()
    JUNCTION = auto()  # the categories of mother, left sister and daughter


ATTRIBUTES = len(Of)

# The sorts of event. Each word is once a DEPENDENT's head, and each gap between words is once a JUNCTION,
# so any two trees of a sentence have equally many of those.
ANY, DEPENDENT, JUNCTION, WORD, PHRASE = 1, 2, 4, 8, 16


@compiled
def events_of(treebank: Treebank, tree: Records) -> Ints:
    """Return the events, of shape (2 × nodes, ATTRIBUTES). Row 2n generates node n, and row 2n + 1 stops it.

    So an event has the same row in a repaired tree. A row of zeros is no event.
    """
    events = np.zeros((2 * len(tree), ATTRIBUTES), np.int64)
    for phrase in range(len(tree)):
        if tree[phrase].first != NONE:
            _generate(treebank.category, tree, phrase, events)
    return events


@compiled
def _generate(category: Ints, tree: Records, phrase: int, events: Ints) -> None:
    mother, head = tree[phrase], tree[head_leaf(tree, phrase)]
    left = second_left = NONE
    all_left = phrases_left = past_head = 0
    number = mother.first
    while True:
        row = 2 * phrase + 1 if number == NONE else 2 * number
        for attribute in range(ATTRIBUTES):
            events[row, attribute] = NONE
        events[row, Of.SORTS] = ANY
        events[row, Of.MOTHER] = mother.label
        events[row, Of.MOTHER_CATEGORY] = category[mother.label]
        events[row, Of.GRANDMOTHER] = label_of(tree, mother.mother)
        events[row, Of.AUNT] = label_of(tree, mother.left)
        events[row, Of.HEAD_TAG] = head.label
        events[row, Of.HEAD_WORD] = head.word
        events[row, Of.PAST_HEAD] = past_head
        events[row, Of.SECOND_LEFT] = label_of(tree, second_left)
        events[row, Of.ALL_LEFT] = all_left
        events[row, Of.PHRASES_LEFT] = phrases_left
        if left != NONE:
            sister = tree[left]
            events[row, Of.LEFT] = sister.label
            events[row, Of.LEFT_CATEGORY] = category[sister.label]
            events[row, Of.LEFT_LENGTH] = _rough(sister.length)
            events[row, Of.TAG_BEFORE] = tree[sister.last_leaf].label
            events[row, Of.WORD_BEFORE] = tree[sister.last_leaf].word
        if number == NONE:
            return

        daughter, its_head = tree[number], tree[head_leaf(tree, number)]
        events[row, Of.SORTS] |= WORD if daughter.word else PHRASE
        if number != mother.head or phrase == WRAPPER:
            events[row, Of.SORTS] |= DEPENDENT
        if left != NONE:
            events[row, Of.SORTS] |= JUNCTION
        events[row, Of.RIGHT] = label_of(tree, daughter.right)
        events[row, Of.DAUGHTER] = daughter.label
        events[row, Of.DAUGHTER_CATEGORY] = category[daughter.label]
        events[row, Of.DAUGHTER_LENGTH] = _rough(daughter.length)
        events[row, Of.DAUGHTER_TAG] = its_head.label
        events[row, Of.DAUGHTER_WORD] = its_head.word
        events[row, Of.FIRST_TAG] = tree[daughter.first_leaf].label
        events[row, Of.FIRST_WORD] = tree[daughter.first_leaf].word
        both = extended(extended(0, category[mother.label]), events[row, Of.LEFT_CATEGORY])
        events[row, Of.JUNCTION] = extended(both, category[daughter.label])

        all_left = extended(all_left, daughter.label)
        if not daughter.word or number == mother.head:
            phrases_left |= 1 << (daughter.label % 64)  # labels that share a bit are taken for one
        if number == mother.head:
            past_head = 1
        second_left, left, number = left, number, daughter.right


@compiled
def _rough(length: int) -> int:
    """Tell apart the lengths 1, 2, up to 4, up to 8, and more."""
    return int(length > 1) + int(length > 2) + int(length > 4) + int(length > 8)
