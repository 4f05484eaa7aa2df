"""Write a corpus out again, as it stood at one moment."""

import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import IO, NamedTuple

from django.utils import timezone

from detection.treebank import archives, formats, splicing
from detection.treebank.documents import decode
from detection.treebank.layouts import notations
from detection.treebank.reader import read_forest
from vtbreview.corpora.models import Corpus, File, Original
from vtbreview.corrections import history
from vtbreview.corrections.models import Revision
from vtbreview.web.ordering import ByCodePoint

FORMATS = {"files": "zip", "penn": "mrg", "jsonl": "jsonl", "patch": "patch"}


class Uploaded(NamedTuple):
    """A stored sentence's place in the uploaded file."""

    start: int
    end: int
    line: int
    identifier: str


class Moment(NamedTuple):
    files: list[File]
    corrections: dict[int, list[tuple[int, int, str]]]  # a file's id -> each approved text, after its start and end
    sentences: dict[int, list[Uploaded]]  # by a file's id; empty unless they were asked for


class Exported(NamedTuple):
    file: File
    original: archives.File
    splices: list[splicing.Splice]

    @property
    def corrected(self) -> archives.File:
        return archives.File(self.original.name, splicing.spliced(self.original.content, self.splices))


def exported(corpus: Corpus, *, corrections: bool = True) -> Iterator[Exported]:
    return _files(_moment(corpus, corrections=corrections))


def write(corpus: Corpus, form: str, stream: IO[bytes], *, corrections: bool = True) -> None:
    if form == "files":
        now = timezone.localtime().timetuple()[:6]
        with zipfile.ZipFile(stream, "w") as archive:
            for name, content in (each.corrected for each in exported(corpus, corrections=corrections)):
                archive.writestr(zipfile.ZipInfo(name, now), content, zipfile.ZIP_DEFLATED, compresslevel=1)
    elif form == "patch":
        for each in exported(corpus, corrections=corrections):
            stream.writelines(splicing.patch(each.original, each.splices) if each.splices else ())
    else:
        moment = _moment(corpus, corrections=corrections, sentences=True)
        for each in _files(moment):
            if sentences := moment.sentences.get(each.file.pk):
                sources = _sources(each, sentences)
                plain_texts = [notations.plain(source.written, each.file.notations) for source in sources]
                stream.writelines(formats.convert(read_forest(plain_texts), sources, form))


def _moment(corpus: Corpus, *, corrections: bool, sentences: bool = False) -> Moment:
    edition = Corpus.objects.filter(pk=corpus.pk).values_list("edition", flat=True)
    while True:
        before = edition.get()
        files = list(corpus.files.order_by(ByCodePoint("name")))
        moment = Moment(files, _approved(corpus) if corrections else {}, _uploaded(corpus) if sentences else {})
        if edition.get() == before:  # or else an import has just moved sentences to newer files
            return moment


def _approved(corpus: Corpus) -> dict[int, list[tuple[int, int, str]]]:
    """One query reads all the revisions, so no change set is seen in part."""
    revisions = Revision.objects.filter(change__corpus=corpus, sentence__file__in=corpus.files)
    texts = defaultdict(list)
    for (file, start, end), steps in revisions.histories("sentence__file", "sentence__start", "sentence__end").items():
        if (text := history.exported_text(steps)) is not None:
            texts[file].append((start, end, text))
    return texts


def _uploaded(corpus: Corpus) -> dict[int, list[Uploaded]]:
    """The stored places hold, even where today's reader would divide a file otherwise."""
    sentences = defaultdict(list)
    rows = corpus.sentences.order_by("file_id", "number").values_list("file_id", *Uploaded._fields)
    for file, *place in rows.iterator():
        sentences[file].append(Uploaded(*place))
    return sentences


def _files(moment: Moment) -> Iterator[Exported]:
    for start in range(0, len(moment.files), 20):
        files = moment.files[start : start + 20]
        originals = Original.objects.in_bulk([file.pk for file in files])
        for file in files:
            original = archives.File(file.name, originals[file.pk].content)
            news = moment.corrections.get(file.pk)
            splices = splicing.splices(original, file.encoding, news, file.notations) if news else []
            yield Exported(file, original, splices)


def _sources(export: Exported, sentences: list[Uploaded]) -> list[formats.Source]:
    """Describe each sentence as the corrected file has it. One is corrected just where that file differs."""
    text, _encoding = decode(export.original, export.file.encoding)
    spliced = {splice.character: splice.text for splice in export.splices}
    return [
        formats.Source(export.file.name, line, identifier, spliced.get(start, text[start:end]), start in spliced)
        for start, end, line, identifier in sentences
    ]
