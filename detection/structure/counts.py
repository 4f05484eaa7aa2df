"""How often each outcome occurs in each context, in a hash table from which a sentence can be taken out again."""

import numpy as np

from detection.arrays import Ints, Records
from detection.structure.compiling import compiled

# An entry counts a context, or one outcome in a context. Only a context has `outcomes`: how many distinct ones.
ENTRY = np.dtype([("key", np.int64), ("times", np.int32), ("outcomes", np.int32)])
FREE = 0  # the key of an unused entry
FULLEST = 2 / 3  # the share of a table that may be in use
MULTIPLIER = 0x5851F42D4C957F2D
NOVELTY = 3.0  # the weight that each distinct outcome gives to the shorter context
UNSEEN = 1e-3  # the probability of any outcome before a context is known


def new_table(keys: int) -> Records:
    """Return an empty table with room for this many keys. Its length is a power of 2."""
    return np.zeros(2 ** int(keys / FULLEST + 1).bit_length(), ENTRY)


def room(table: Records) -> int:
    return int(FULLEST * len(table)) - int(np.count_nonzero(table["key"]))


def with_room(table: Records, keys: int) -> Records:
    """Return a table with the same counts that can take this many more keys."""
    if room(table) >= keys:
        return table
    larger = new_table(int(FULLEST * len(table)) + keys)
    _copy(table, larger)
    return larger


@compiled
def _copy(old: Records, new: Records) -> None:
    for entry in old:
        if entry.key != FREE:
            new[_place(new, entry.key)] = entry


@compiled
def extended(key: int, value: int) -> int:
    """Hash one more value into a key of 64 bits, so that a collision is as good as impossible."""
    key = (key + value + 2) * MULTIPLIER
    return key ^ (key >> 29) ^ (key << 17)


@compiled
def _place(table: Records, key: int) -> int:
    """Return the place of a key, or the free place where it would go."""
    last = len(table) - 1
    place = (key >> 20) & last
    while table[place].key != key and table[place].key != FREE:
        place = (place + 1) & last
    return place


@compiled
def add(table: Records, context: int, outcome: int, times: int) -> int:
    """Count an outcome in a context, or take it out with `times` below 0. Return the number of new keys: 0 to 2."""
    pair = extended(~context, outcome)
    of_pair = table[_place(table, pair)]
    new_keys = int(of_pair.key == FREE)
    was_seen = of_pair.times > 0
    of_pair.key = pair
    of_pair.times += times

    of_context = table[_place(table, context)]
    new_keys += int(of_context.key == FREE)
    of_context.key = context
    of_context.times += times
    of_context.outcomes += int(of_pair.times > 0) - int(was_seen)
    return new_keys


@compiled
def add_all(table: Records, observed: Ints, times: int) -> int:
    """Do `add` for each row of `observed`, which holds a context and an outcome."""
    new_keys = 0
    for row in range(len(observed)):
        new_keys += add(table, observed[row, 0], observed[row, 1], times)
    return new_keys


@compiled
def smoothed(table: Records, context: int, outcome: int, in_shorter_context: float) -> float:
    """Return P(outcome | context), interpolated with its probability in a shorter context by Witten and Bell's rule."""
    of_context = table[_place(table, context)]
    if not of_context.times:
        return in_shorter_context
    times = table[_place(table, extended(~context, outcome))].times
    novelty = NOVELTY * of_context.outcomes
    return float((times + novelty * in_shorter_context) / (of_context.times + novelty))
