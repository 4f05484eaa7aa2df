"""Write a corpus out again, as it stood at one moment."""

import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from django.utils import timezone

from detection.treebank import archives, formats, splicing
from detection.treebank.documents import read_document
from detection.treebank.reader import read_forest
from vtbreview.corpora.models import Corpus, File, Original
from vtbreview.corrections import history
from vtbreview.corrections.models import Revision
from vtbreview.web.ordering import ByCodePoint

FORMATS = {"files": "zip", "penn": "mrg", "jsonl": "jsonl", "patch": "patch"}


class Exported(NamedTuple):
    original: archives.File
    encoding: str
    splices: list[splicing.Splice]

    @property
    def corrected(self) -> archives.File:
        return archives.File(self.original.name, splicing.spliced(self.original.content, self.splices))


def exported(corpus: Corpus, *, corrections: bool = True) -> Iterator[Exported]:
    files, texts = _moment(corpus)
    for start in range(0, len(files), 20):
        originals = Original.objects.in_bulk([file.pk for file in files[start : start + 20]])
        for file in files[start : start + 20]:
            original = archives.File(file.name, originals[file.pk].content)
            news = [(*place, text) for place, text in texts[file.pk].items()] if corrections else []
            yield Exported(original, file.encoding, splicing.splices(original, file.encoding, news) if news else [])


def _moment(corpus: Corpus) -> tuple[list[File], dict[int, dict[tuple[int, int], str]]]:
    """Return the files and their approved corrections. One query reads them all, so no change set is seen in part."""
    edition = Corpus.objects.filter(pk=corpus.pk).values_list("edition", flat=True)
    while True:
        before, files = edition.get(), list(corpus.files.order_by(ByCodePoint("name")))
        place = ("sentence__file", "sentence__start", "sentence__end")
        histories = Revision.objects.filter(change__corpus=corpus, sentence__file__in=corpus.files).histories(*place)
        if edition.get() == before:  # or else an import has just moved sentences to newer files
            break
    texts: dict[int, dict[tuple[int, int], str]] = defaultdict(dict)
    for (file, start, end), steps in histories.items():
        if (text := history.exported_text(steps)) is not None:
            texts[file][start, end] = text
    return files, texts


def write(files: Iterable[Exported], form: str, stream: IO[bytes]) -> None:
    if form == "files":
        now = timezone.localtime().timetuple()[:6]
        with zipfile.ZipFile(stream, "w") as archive:
            for name, content in (file.corrected for file in files):
                archive.writestr(zipfile.ZipInfo(name, now), content, zipfile.ZIP_DEFLATED, compresslevel=1)
        return
    for file in files:
        if form == "patch":
            stream.writelines(splicing.patch(file.original, file.splices) if file.splices else ())
        elif file.encoding:
            document = read_document(file.corrected, file.encoding)
            origins = [(document.name, line) for _start, _end, line in document.places]
            stream.writelines(formats.convert(read_forest(document.texts), document.texts, origins, form))
