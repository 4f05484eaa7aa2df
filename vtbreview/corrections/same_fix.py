"""Offer to repeat a correction everywhere else."""

from contextlib import suppress

import numpy as np

from detection.messages import Refusal
from detection.treebank.edits.repeat import generalise
from detection.treebank.reader import read_forest
from detection.treebank.trees import tree_at
from vtbreview.corpora.models import Corpus
from vtbreview.corrections.comparing import read_pairs
from vtbreview.corrections.models import ChangeSet
from vtbreview.corrections.searching import Matches

MENDED = r"^\d{1,15},\d{1,9},\d{1,9}$"  # a sentence, and a span of words, which outlives later edits of the tree


def same_fix(corpus: Corpus, change: ChangeSet) -> dict[str, str] | None:
    """Return the search and the edit that would repeat a correction, and the span of words that has had it."""
    sentence, before, after = change.revisions.values_list("sentence", "before", "after")[0]
    forest = read_pairs(((before, after),))
    with suppress(Refusal):  # the repair of an unreadable sentence
        if repeat := generalise(tree_at(forest, 0), tree_at(forest, 1), corpus.tagset):
            key = next(key for key, path in forest.key_paths(0).items() if path == repeat.mended)
            search = {"kind": "pattern", "query": repeat.pattern, "mended": f"{sentence},{key.start},{key.end}"}
            return search | {"op": repeat.edit.op, "text": repeat.edit.text}
    return None


def without_mended(corpus: Corpus, matches: Matches, mended: str) -> Matches:
    """Leave out the matches over the words that `mended` names."""
    if not mended:
        return matches
    sentence, start, end = map(int, mended.split(","))
    starts, ends = read_forest(list(corpus.sentences.filter(pk=sentence).values_list("text", flat=True))).span
    return matches.without({(sentence, node) for node in np.flatnonzero((starts == start) & (ends == end)).tolist()})
