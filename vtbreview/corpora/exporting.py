"""Write a corpus out again."""

import zipfile
from collections.abc import Iterator
from typing import IO

from django.utils import timezone

from detection.treebank import archives
from vtbreview.corpora.models import Corpus


def corrected_files(corpus: Corpus) -> Iterator[archives.File]:
    for file in corpus.files.select_related("original").iterator(chunk_size=20):
        yield archives.File(file.name, file.original.content)


def write_zip(files: Iterator[archives.File], stream: IO[bytes]) -> None:
    now = timezone.localtime().timetuple()[:6]
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files:
            archive.writestr(zipfile.ZipInfo(name, now), content, zipfile.ZIP_DEFLATED, compresslevel=1)
