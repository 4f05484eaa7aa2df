"""Versions of sentences, ready to be compared and drawn side by side."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from detection.treebank.difference import Difference
from detection.treebank.forest import Forest
from detection.treebank.reader import read_forest
from vtbreview.corrections.models import Revision


@lru_cache(maxsize=1)  # a save looks at its two trees several times
def read_pairs(pairs: tuple[tuple[str, str], ...]) -> Forest:
    """Return a forest in which pair `i` is the sentences `2 * i` and `2 * i + 1`."""
    return read_forest([text for pair in pairs for text in pair])


def compared(pairs: Sequence[tuple[str, str]]) -> list[dict[str, Any]]:
    forest = read_pairs(tuple(pairs))
    trees = (Difference(forest, 2 * i, 2 * i + 1).outlines() for i in range(len(pairs)))
    return [
        {"before": before, "after": after, "texts": pair} for pair, (before, after) in zip(pairs, trees, strict=True)
    ]


def with_trees(revisions: Iterable[Revision]) -> list[dict[str, Any]]:
    listed = list(revisions)
    trees = compared([(revision.before, revision.after) for revision in listed])
    return [{"revision": revision, **pair} for revision, pair in zip(listed, trees, strict=True)]
