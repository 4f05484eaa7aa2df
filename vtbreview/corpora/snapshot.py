"""A corpus's trees as arrays, as they stand at one moment."""

from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet

from detection.arrays import Ints
from detection.treebank.forest import Forest
from detection.treebank.reader import read_forest
from vtbreview.corpora.models import Sentence


@dataclass(frozen=True)
class Snapshot:
    forest: Forest
    ids: Ints  # the forest's sentence -> the stored one
    versions: Ints


def take(sentences: QuerySet[Sentence]) -> Snapshot:
    rows = list(sentences.order_by("file_id", "number").values_list("id", "version", "text"))
    ids, versions, texts = zip(*rows, strict=True) if rows else ((), (), ())
    return Snapshot(read_forest(texts), np.array(ids, np.int64), np.array(versions, np.int32))
