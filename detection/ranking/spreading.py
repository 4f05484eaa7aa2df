"""Keep any one family or kind from flooding the queue."""

import heapq

import numpy as np

from detection.arrays import Ints, mix, places_in_groups
from detection.ranking.merging import Merged
from detection.treebank.forest import NONE

FAMILY_SHARE = 1 / 5  # of any start of the queue, while others wait
KIND_SHARE = 2 / 3
FIRST_FREE = 5  # members of a group that take their places whatever its share


def spread(merged: Merged, label: Ints) -> Ints:
    """Return the order in which to show suspects that come strongest first. `label` has each node's.

    A family has one kind, label and repair. All that rules find counts as a kind too, since rules are sure of much.
    """
    order = np.arange(len(merged.nodes))
    family = mix(merged.kinds, label[merged.nodes], merged.repairs)
    by_rule = np.where(merged.by_rule, NONE, order)
    for groups, share in ((family, FAMILY_SHARE), (merged.kinds, KIND_SHARE), (by_rule, KIND_SHARE)):
        order = order[_in_turn((places_in_groups(groups[order]) - FIRST_FREE) / share)]
    return order


def _in_turn(earliest: Ints) -> list[int]:
    """Give each place to the first whose earliest place has come or, if there is none, to the next whose will."""
    waiting = np.argsort(earliest, kind="stable")[::-1].tolist()
    ready: list[int] = []
    order: list[int] = []
    while waiting or ready:
        while waiting and (not ready or earliest[waiting[-1]] <= len(order)):
            heapq.heappush(ready, waiting.pop())
        order.append(heapq.heappop(ready))
    return order
