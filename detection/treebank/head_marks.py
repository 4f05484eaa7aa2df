"""The function tag that marks the head of a phrase."""

from detection.treebank.forest import Forest
from detection.treebank.labels import Label
from detection.treebank.tagset import Tagset

HEAD_MARKS = ("H", "HD", "HEAD", "hd", "head")  # Viet Treebank's, TIGER's and the like


def mark_of(label: str) -> str:
    """Return a label's head mark, or nothing."""
    return next((name for name in Label.parse(label).functions if name in HEAD_MARKS), "")


def corpus_mark(forest: Forest, tagset: Tagset) -> str:
    """Return the tag set's head mark, or else the one that most of the corpus's labels have, or else nothing."""
    marks = [mark for mark in map(mark_of, forest.labels) if mark]
    return tagset.head_mark or max(dict.fromkeys(marks), key=marks.count, default="")
