"""Store uploaded files. They arrive unseen, in short transactions, and appear all at once."""

import hashlib
import re
import time
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from django.db.models import F

from detection.messages import Message, Refusal, _
from detection.treebank import archives
from detection.treebank.documents import Document, read_documents
from detection.treebank.reader import read_forest
from vtbreview import bulk
from vtbreview.corpora import replacing
from vtbreview.corpora.models import Corpus, File, FileState, Original, Sentence
from vtbreview.jobs.running import Run

BATCH = 2000
CHECKED = 20_000  # trees that are read at a time, which bounds the memory
GAP_SECONDS = 0.005  # between batches, so that a waiting verdict gets its turn on SQLite
COLUMNS = ("file", "number", "line", "start", "end", "problem", "text")
STORED = _("Files stored: {files}. New sentences: {sentences}. Files already here: {same}.{replaced}")
REPLACED = _(" Older versions replaced: {files}. Conflicts with corrections: {clashes}.")


@dataclass
class Import:
    corpus: Corpus
    replacements: list[replacing.Replacement]  # of the files that had earlier versions
    conflicts: int = 0  # for the caller to count


@contextmanager
def importing(run: Run, encoding: str, corrected_trees: replacing.CorrectedTrees) -> Iterator[Import]:
    """Import a job's uploads, and give the import inside the transaction that shows its files."""
    corpus = Corpus.objects.get(pk=run.job.subject)
    run.report(_("Reading the files"), 0)
    with run.writing():  # what an earlier attempt left
        File.objects.filter(corpus=corpus, state=FileState.ARRIVING).delete()
    uploads = run.job.uploads.order_by("id").iterator(chunk_size=20)
    documents = read_documents((archives.File(upload.name, upload.content) for upload in uploads), encoding)
    versions: dict[str, list[File]] = defaultdict(list)
    for file in File.objects.filter(corpus=corpus).order_by("-id"):
        versions[_same_name(file.name)].append(file)
    current = {name: files[0] for name, files in versions.items() if files[0].state == FileState.CURRENT}
    news = [
        replacing.plan(file, document, versions.get(_same_name(file.name), []), corrected_trees)
        for file, document in _new_files(corpus, _with_folders(documents, current, corrected_trees), current)
    ]

    for start in range(0, len(news), 100):
        files = [(each.file, Original.pack(each.document.content)) for each in news[start : start + 100]]
        with run.writing():
            File.objects.bulk_create(file for file, _packed in files)
            Original.objects.bulk_create(Original(file=file, packed=packed) for file, packed in files)
    rows = list(_rows(news))
    for start in range(0, len(rows), BATCH):
        with run.writing():
            bulk.insert(Sentence, COLUMNS, rows[start : start + BATCH])
            run.report(_("Storing the sentences"), 0.2 + 0.8 * start / len(rows))
        time.sleep(GAP_SECONDS)

    with run.writing():
        corpus.lock()
        done = Import(corpus, [each for each in news if each.earlier])
        for replacement in done.replacements:
            replacing.carry_out(replacement)
        File.objects.filter(corpus=corpus, state=FileState.ARRIVING).update(state=FileState.CURRENT)
        Corpus.objects.filter(pk=corpus.pk).update(edition=F("edition") + 1)
        run.job.uploads.all().delete()
        yield done
        counts = {"files": len(news), "sentences": len(rows), "same": len(documents) - len(news)}
        replaced = Message(REPLACED, {"files": len(done.replacements), "clashes": done.conflicts})
        run.finish(Message(STORED, {**counts, "replaced": replaced if done.replacements else ""}))


def _same_name(name: str) -> str:
    """Names that Windows or macOS cannot tell apart would overwrite each other in an export."""
    return unicodedata.normalize("NFC", name).lower()


def _with_folders(
    documents: list[Document], current: dict[str, File], corrected_trees: replacing.CorrectedTrees
) -> list[Document]:
    """A file chosen alone comes without its folders. It gets those of the stored file that it is a version of."""
    taken, by_ending = {_same_name(each.name) for each in documents}, defaultdict[str, list[File]](list)
    for name in current.keys() - taken:
        for slash in re.finditer("/", name):
            by_ending[name[slash.end() :]].append(current[name])

    def placed(document: Document) -> Document:
        namesakes = [] if _same_name(document.name) in current else by_ending[_same_name(document.name)]
        plans = [replacing.plan(old, document, [old], corrected_trees) for old in namesakes]
        alike = [plan.file for plan in plans if 2 * len(plan.kept) > plan.file.sentence_count]
        if len(alike) > 1:
            template = _("{file} could be a version of several files here. Upload it inside its folder.")
            raise Refusal(template, file=document.name)
        return replace(document, name=alike[0].name) if alike else document

    return list(map(placed, documents))


def _new_files(corpus: Corpus, documents: list[Document], current: dict[str, File]) -> list[tuple[File, Document]]:
    news: dict[str, tuple[File, Document]] = {}
    digests: dict[str, str] = {}
    for document in documents:
        name, digest = _same_name(document.name), hashlib.sha256(document.content).hexdigest()
        if digests.setdefault(name, digest) != digest:
            raise Refusal(
                _("Two different files are named {file}. Rename one, or put it in a folder."), file=document.name
            )
        if name not in current or (current[name].digest, current[name].encoding) != (digest, document.encoding):
            facts = {
                "encoding": document.encoding,
                "size": len(document.content),
                "sentence_count": len(document.places),
            }
            news[name] = File(corpus=corpus, name=document.name, digest=digest, **facts), document
    names = news.keys() | current.keys()
    if clashes := names & {str(folder) for name in names for folder in PurePosixPath(name).parents}:
        raise Refusal(_("{file} is the name of both a file and a folder. Rename one."), file=min(clashes))
    return list(news.values())


def _rows(news: list[replacing.Replacement]) -> Iterator[bulk.Row]:
    texts = [text for each in news for text in each.document.texts]
    causes = {
        start + index: bulk.as_json(problem.message)
        for start in range(0, len(texts), CHECKED)
        for index, problem in read_forest(texts[start : start + CHECKED]).problems.items()
    }
    offset = 0
    for file, document, _earlier, kept, _successors in news:
        for number, (start, end, line) in enumerate(document.places):
            if number not in kept:
                yield file.pk, number, line, start, end, causes.get(offset + number), document.texts[number]
        offset += len(document.places)
