"""Search a stored corpus. Each process keeps its arrays, and reads again only the sentences corrected since."""

import threading
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from detection.arrays import Ints, Mask
from detection.treebank.search.identifiers import BY_IDENTIFIER, spellings
from detection.treebank.search.index import Index
from vtbreview.corpora import snapshot
from vtbreview.corpora.models import Corpus, Sentence
from vtbreview.corrections.as_of import AsOf, last_change
from vtbreview.corrections.models import Revision

KEPT = 3  # corpora in memory
CORRECTED = 3000  # sentences; past this, the whole corpus is read again
type NodeId = tuple[int, int]  # a sentence's id, and a node's number in it


class Matches(NamedTuple):
    """Matching nodes in the order of their sentences' ids."""

    sentence: Ints
    version: Ints
    node: Ints  # counted within its sentence
    as_of: AsOf

    def take(self, rows: slice | Mask) -> Matches:
        return Matches(self.sentence[rows], self.version[rows], self.node[rows], self.as_of)

    def node_ids(self) -> list[NodeId]:
        return list(zip(self.sentence.tolist(), self.node.tolist(), strict=True))

    def among(self, node_ids: Collection[NodeId]) -> Mask:
        found = np.isin(self.sentence, [sentence for sentence, _node in node_ids])
        found[np.flatnonzero(found)] = [node_id in node_ids for node_id in self.take(found).node_ids()]
        return found

    def without(self, node_ids: Collection[NodeId]) -> Matches:
        return self.take(~self.among(node_ids))

    def in_sentences(self, sentences: Collection[int]) -> Matches:
        return self.take(np.isin(self.sentence, list(sentences)))

    def whole_sentences(self, start: int, stop: int) -> slice:
        """Widen a range of rows, so that it holds all the matches of its sentences."""
        ids = self.sentence[start:stop]
        if not len(ids):
            return slice(start, start)
        return slice(int(np.searchsorted(self.sentence, ids[0])), int(np.searchsorted(self.sentence, ids[-1], "right")))


@dataclass(frozen=True)
class _Base:
    stamp: tuple[object, ...]
    last_change: int
    taken: snapshot.Snapshot
    index: Index


_bases: dict[int, _Base] = {}
_reading: dict[int, threading.Lock] = {}


def corrected_since(corpus: Corpus, as_of: AsOf) -> set[int]:
    later = Revision.objects.filter(change__corpus=corpus, change__gt=as_of.change)
    return set(later.values_list("sentence", flat=True))


def search(corpus: Corpus, kind: str, query: str) -> Matches:
    if kind == BY_IDENTIFIER:
        return _by_identifier(corpus, query)
    as_of, base = AsOf.now(corpus, kind), _base(corpus)
    later = Revision.objects.filter(change__corpus=corpus, change__gt=base.last_change)
    corrected = snapshot.take(Sentence.objects.filter(pk__in=later.values("sentence")))
    parts = []
    for taken, index in [(base.taken, base.index), (corrected, Index(corrected.forest, corpus.tagset))]:
        nodes = index.search(kind, query)
        nodes = nodes[np.diff(nodes, prepend=-1) > 0]
        sentence = taken.forest.sentence[nodes]
        parts.append(np.stack([taken.ids[sentence], taken.versions[sentence], nodes - taken.forest.first[sentence]]))
    found = np.hstack([parts[0][:, ~np.isin(parts[0][0], corrected.ids)], parts[1]])
    sentences, versions, numbers = found[:, np.argsort(found[0], kind="stable")]
    return Matches(sentences, versions, numbers, as_of)


def _by_identifier(corpus: Corpus, query: str) -> Matches:
    """Ask the database, so that no tree is read. Each match is a sentence's outer bracket, its node 0."""
    as_of = AsOf.now(corpus, BY_IDENTIFIER)
    rows = sorted(corpus.sentences.filter(identifier__in=spellings(query)).values_list("id", "version"))
    sentences, versions = np.array(rows, np.int64).reshape(-1, 2).T
    return Matches(sentences, versions, np.zeros_like(sentences), as_of)


def _base(corpus: Corpus) -> _Base:
    stamp = (corpus.created, corpus.edition)
    with _reading.setdefault(corpus.pk, threading.Lock()):
        base = _bases.pop(corpus.pk, None)
        later = Revision.objects.filter(change__corpus=corpus, change__gt=base.last_change if base else 0)
        if not base or base.stamp != stamp or later.count() > CORRECTED:
            change = last_change(corpus)
            taken = snapshot.take(corpus.sentences)
            base = _Base(stamp, change, taken, Index(taken.forest, corpus.tagset))
        elif base.index.tagset != corpus.tagset:
            base = replace(base, index=Index(base.taken.forest, corpus.tagset))
        _bases[corpus.pk] = base
    for oldest in list(_bases)[:-KEPT]:
        _bases.pop(oldest, None)
    return base
