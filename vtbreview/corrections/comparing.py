"""Versions of sentences, ready to be drawn side by side."""

from collections.abc import Iterable, Sequence
from typing import Any

from detection.treebank.difference import Difference
from detection.treebank.reader import read_forest
from vtbreview.corrections.models import Revision


def compared(pairs: Sequence[tuple[str, str]]) -> list[dict[str, Any]]:
    forest = read_forest([text for pair in pairs for text in pair])
    trees = (Difference(forest, 2 * i, 2 * i + 1).outlines() for i in range(len(pairs)))
    return [
        {"before": before, "after": after, "texts": pair} for pair, (before, after) in zip(pairs, trees, strict=True)
    ]


def with_trees(revisions: Iterable[Revision]) -> list[dict[str, Any]]:
    listed = list(revisions)
    trees = compared([(revision.before, revision.after) for revision in listed])
    return [{"revision": revision, **pair} for revision, pair in zip(listed, trees, strict=True)]
