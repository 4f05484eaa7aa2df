"""Propose repairs for a stored sentence. Each process keeps what it has learnt from a sample of the corpus."""

from functools import lru_cache
from typing import Any

from django.db.models import F, Sum

from detection.recovery.model import SAMPLE_TREES, Model, learn
from detection.recovery.repairs import propose
from detection.treebank.outline import outline
from detection.treebank.reader import read_forest
from detection.treebank.trees import tree_at
from vtbreview.corpora.models import Corpus, Sentence
from vtbreview.corrections.services.saving import laid_out

KEPT = 3  # corpora in memory
BATCH = 200  # sentences fetched at a time, since long ones fill the sample early


def repairs_for(corpus: Corpus, sentence: Sentence) -> dict[str, Any]:
    problem = read_forest([sentence.text]).problems.get(0)
    repairs = propose(sentence.text, _model(corpus, (corpus.created, corpus.edition)), corpus.tagset) if problem else []
    forest = read_forest([repair.text for repair in repairs])
    described = [
        repair._asdict() | {"text": laid_out(sentence, tree_at(forest, i), repair.text), "tree": outline(forest, i)}
        for i, repair in enumerate(repairs)
    ]
    return {"version": sentence.version, "offset": problem.offset if problem else None, "repairs": described}


@lru_cache(maxsize=KEPT)
def _model(corpus: Corpus, _stamp: tuple[object, ...]) -> Model:
    """Learn from the same share of each file, and anew whenever the stamp says that the files have changed."""
    size = corpus.files.aggregate(size=Sum("sentence_count"))["size"] or 1
    sample = corpus.sentences.filter(number__lt=F("file__sentence_count") * (SAMPLE_TREES / size), problem__isnull=True)
    return learn(sample.values_list("text", flat=True)[:SAMPLE_TREES].iterator(BATCH))
