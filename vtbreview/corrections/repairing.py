"""Propose repairs for a stored sentence. Each process keeps what it has learnt from a sample of the corpus."""

from functools import lru_cache
from typing import Any

from detection.recovery.model import SAMPLE_TREES, Model, learn
from detection.recovery.repairs import propose
from detection.treebank.outline import outline
from detection.treebank.reader import read_forest
from detection.treebank.trees import parse
from vtbreview.corpora.models import Corpus, Sentence
from vtbreview.corrections import conventions
from vtbreview.corrections.services.saving import laid_out

KEPT = 3  # corpora in memory
BATCH = 200  # sentences fetched at a time, since long ones fill the sample early


def repairs_for(corpus: Corpus, sentence: Sentence) -> dict[str, Any]:
    problem = read_forest([sentence.text]).problems.get(0)
    described = []
    for repair in propose(sentence.text, model_of(corpus), corpus.tagset) if problem else []:
        tree = conventions.with_files_joiner(sentence, parse(repair.text))
        if conventions.allows_roots(sentence, tree):
            text = laid_out(sentence, tree, repair.text)
            described.append(repair._asdict() | {"text": text, "tree": outline(read_forest([text]), 0)})
    return {"version": sentence.version, "offset": problem.offset if problem else None, "repairs": described}


def model_of(corpus: Corpus) -> Model:
    return _model(corpus, (corpus.created, corpus.edition))


@lru_cache(maxsize=KEPT)
def _model(corpus: Corpus, _stamp: tuple[object, ...]) -> Model:
    """Learn from the same share of each file, and anew whenever the stamp says that the files have changed."""
    sample = conventions.spread_over_files(corpus, SAMPLE_TREES)
    return learn(sample.values_list("text", flat=True)[:SAMPLE_TREES].iterator(BATCH))
