"""A corpus's trees as arrays, as they stand at one moment."""

from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet

from detection.arrays import Ints
from detection.treebank.archives import File
from detection.treebank.forest import Forest
from detection.treebank.raw_files import RawFile, comparable, name_beside, read_raw
from detection.treebank.reader import read_forest
from vtbreview.corpora.models import Corpus, Sentence


@dataclass(frozen=True)
class Snapshot:
    forest: Forest
    ids: Ints  # the forest's sentence -> the stored one
    versions: Ints
    files: Ints  # the forest's sentence -> its stored file, in ascending order


def take(sentences: QuerySet[Sentence]) -> Snapshot:
    rows = list(sentences.order_by("file_id", "number").values_list("id", "version", "file_id", "text"))
    ids, versions, files, texts = zip(*rows, strict=True) if rows else ((), (), (), ())
    return Snapshot(
        read_forest(texts), np.array(ids, np.int64), np.array(versions, np.int32), np.array(files, np.int64)
    )


def raw_files(corpus: Corpus, taken: Snapshot) -> list[RawFile]:
    """Read the corpus's raw files that lie beside files of the snapshot."""
    files = list(corpus.files)
    plain = {comparable(file.name): file for file in files if not file.encoding}
    found = []
    for file in files:
        sentences = range(*np.searchsorted(taken.files, [file.pk, file.pk + 1]))
        if sentences and (raw := plain.get(name_beside(file.name))):
            found.append(read_raw(File(raw.name, raw.original.content), file.encoding, sentences))
    return found
