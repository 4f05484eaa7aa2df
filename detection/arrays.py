"""Array helpers that the corpus, the detectors and the ranking share."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[Any]
Floats = NDArray[Any]
Mask = NDArray[np.bool_]
Records = NDArray[Any]  # with named fields


def intern[T: Hashable](values: Iterable[T]) -> tuple[list[T], Ints]:
    """Return the distinct values in order of appearance, and each value's place among them."""
    ids: defaultdict[T, int] = defaultdict(count().__next__)
    places = np.fromiter(map(ids.__getitem__, values), np.int32)
    return list(ids), places


def mix(*columns: Ints | int) -> Ints:
    """Hash each row of whole numbers to 64 bits, so that a collision is as good as impossible."""
    key: Ints = np.zeros(1, np.uint64)
    for column in columns:
        key = key + np.asarray(column).astype(np.uint64)
        key += np.uint64(0x9E3779B97F4A7C15)
        key *= np.uint64(0xBF58476D1CE4E5B9)
        key ^= key >> np.uint64(29)
        key *= np.uint64(0x94D049BB133111EB)
        key ^= key >> np.uint64(32)
    return key


def group(keys: Ints) -> tuple[Ints, Ints]:
    """Number the distinct keys. Return each key's number, and the place of one key of each number."""
    order = np.argsort(keys)
    ordered = keys[order]
    begins = np.ones(len(keys), bool)
    begins[1:] = ordered[1:] != ordered[:-1]
    number = np.empty(len(keys), np.int32)
    number[order] = np.cumsum(begins, dtype=np.int32) - 1
    return number, np.minimum.reduceat(order, np.flatnonzero(begins)) if len(keys) else order


def places_in_runs(lengths: Ints) -> Ints:
    """Count from 0 within each run: lengths 2, 3 give 0, 1, 0, 1, 2."""
    ends = np.cumsum(lengths, dtype=np.int32)
    return np.arange(ends[-1] if len(ends) else 0, dtype=np.int32) - np.repeat(ends - lengths.astype(np.int32), lengths)


def places_in_groups(keys: Ints) -> Ints:
    """Count from 0 among equal keys, in the order given: keys 7, 3, 7, 7 give 0, 0, 1, 2."""
    places = np.empty(len(keys), np.int32)
    places[np.argsort(keys, kind="stable")] = places_in_runs(np.unique(keys, return_counts=True)[1])
    return places
