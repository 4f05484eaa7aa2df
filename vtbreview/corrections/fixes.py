"""Work out what one edit does at every match of a search."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from detection.messages import Refusal, _
from detection.treebank.edits import Edit
from detection.treebank.edits.apply import WORD_OPERATIONS, apply, apply_at
from detection.treebank.edits.repeat import generalise
from detection.treebank.outline import outline
from detection.treebank.reader import read_forest
from detection.treebank.trees import one_line, tree_at
from vtbreview.corpora.models import Corpus, Sentence
from vtbreview.corrections import searching
from vtbreview.corrections.comparing import compared, read_pairs
from vtbreview.corrections.models import ChangeSet, Revision
from vtbreview.corrections.services import saving

BATCH = 500
Places = dict[int, list[int]]  # sentence -> node numbers


@dataclass(frozen=True)
class Fix:
    kind: str  # of the search
    query: str
    op: str
    text: str
    as_of: int  # the last change set that the preview saw
    excluded: Sequence[Sequence[int]]  # each a sentence and a node
    reason: str

    def __post_init__(self) -> None:
        if self.op in WORD_OPERATIONS - {"respell"} and self.kind != "word":
            raise Refusal(_("Search by word to split or join words."))


def same_fix(corpus: Corpus, change: ChangeSet) -> dict[str, Any] | None:
    """Return the search and the edit that would repeat a correction."""
    forest = read_pairs(tuple(change.revisions.values_list("before", "after")[:1]))
    with suppress(Refusal):  # the repair of an unreadable sentence
        if fix := generalise(tree_at(forest, 0), tree_at(forest, 1), corpus.tagset):
            return {"kind": "pattern", "query": fix[0], "op": fix[1].op, "text": fix[1].text}
    return None


def results(matches: searching.Matches, rows: slice, edit: Edit | None) -> list[dict[str, Any]]:
    """Describe some of the matches, each with the tree that the edit would give."""
    ids, versions, nodes = (column[rows].tolist() for column in matches[:3])
    stored = Sentence.objects.select_related("file").in_bulk(ids)
    found = [
        (stored[pk], n) for pk, version, n in zip(ids, versions, nodes, strict=True) if stored[pk].version == version
    ]
    forest = read_forest([sentence.text for sentence, _node in found])
    described = []
    for i, (sentence, node) in enumerate(found):
        path = forest.path(int(forest.first[i]) + node)
        result = {
            "sentence": sentence,
            "node": node,
            "path": path,
            "tree": outline(forest, i),
            "words": forest.leaves(i),
        }
        result |= {"after": None, "refusal": None}
        try:
            if edit:
                edited = apply(tree_at(forest, i), edit._replace(path=path))[0]
                result["after"] = compared([(sentence.text, one_line(edited))])[0]["after"]
        except Refusal as refusal:
            result["refusal"] = refusal.message
        described.append(result)
    return described


def places_of(corpus: Corpus, fix: Fix) -> Places:
    matches, places = searching.search(corpus, fix.kind, fix.query), defaultdict(list)
    excluded = {tuple(each) for each in fix.excluded}
    for place in zip(matches.sentence.tolist(), matches.node.tolist(), strict=True):
        if place not in excluded:
            places[place[0]].append(place[1])
    return places


def changes_at(places: Places, fix: Fix) -> Iterator[list[saving.Change]]:
    ids, edit = list(places), Edit(fix.op, text=fix.text)
    for first in range(0, len(ids), BATCH):
        sentences = list(
            Sentence.objects.filter(pk__in=ids[first : first + BATCH]).select_related("file").order_by("id")
        )
        forest, changes = read_forest([sentence.text for sentence in sentences]), []
        for i, sentence in enumerate(sentences):
            with suppress(Refusal):
                tree = tree_at(forest, i)
                nodes = np.array([node for node in places[sentence.pk] if node < forest.sizes[i]], int)
                edited = apply_at(tree, edit, forest.paths(forest.first[i] + nodes))
                if edited != tree:
                    changes.append(saving.Change(sentence, saving.laid_out(sentence, edited)))
        broken = read_forest([change.text for change in changes]).problems
        changes = [change for i, change in enumerate(changes) if i not in broken]
        for change in changes:
            saving.check_storable(change.sentence, change.text)
        yield changes


def still_current(corpus: Corpus, changes: Sequence[saving.Change], fix: Fix) -> list[saving.Change]:
    """Leave out the sentences that were corrected or replaced after the preview."""
    later = Revision.objects.filter(change__corpus=corpus, change__gt=fix.as_of)
    corrected = set(later.values_list("sentence", flat=True))
    files = set(corpus.files.values_list("id", flat=True))
    return [each for each in changes if each.sentence.pk not in corrected and each.sentence.file_id in files]
