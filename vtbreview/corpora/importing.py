"""Store uploaded files. They arrive unseen, in short transactions, and appear all at once."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db.models import F

from detection.messages import _
from detection.treebank import archives
from detection.treebank.reader import read_forest
from vtbreview import bulk
from vtbreview.corpora import outcomes, replacing
from vtbreview.corpora.arrivals import decide
from vtbreview.corpora.discarding import erase_arriving
from vtbreview.corpora.models import Corpus, File, FileState, Original, Sentence
from vtbreview.corpora.questions import Answers
from vtbreview.corpora.reading import read_uploads
from vtbreview.corpora.stored_files import StoredFiles
from vtbreview.jobs.running import Run

BATCH = 2000
CHECKED = 20_000  # trees that are read at a time, which bounds the memory
GAP_SECONDS = 0.005  # between batches, so that a waiting verdict gets its turn on SQLite
COLUMNS = ("file", "number", "line", "identifier", "start", "end", "problem", "text")


@dataclass
class Import:
    corpus: Corpus
    replacements: list[replacing.Replacement]  # of the files that had earlier versions
    conflicts: int = 0  # for the caller to count


@contextmanager
def importing(run: Run, encoding: str, answers: Answers, corrected_trees: replacing.CorrectedTrees) -> Iterator[Import]:
    """Import a job's uploads, and give the import inside the transaction that shows its files."""
    corpus = Corpus.objects.get(pk=run.job.subject)
    run.report(_("Reading the files"), 0)
    with run.writing():  # what an earlier attempt left
        erase_arriving(File.objects.filter(corpus=corpus))
    stored = StoredFiles(corpus)
    uploads = run.job.uploads.order_by("id").iterator(chunk_size=20)
    sent = (archives.File(upload.name, upload.content) for upload in uploads)
    documents = read_uploads(sent, encoding, stored, answers.stored_encoding)
    arrivals = decide(documents, stored, answers, corrected_trees)
    news = [each.plan for each in arrivals if each.plan]
    for each in news:
        each.file.job = run.job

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
        Corpus.objects.filter(pk=corpus.pk).update(edition=F("edition") + 1, provisional=False)
        run.job.uploads.all().delete()
        yield done
        run.finish(outcomes.summary(arrivals, conflicts=done.conflicts), result=outcomes.as_result(arrivals))


def _rows(news: list[replacing.Replacement]) -> Iterator[bulk.Row]:
    texts = [text for each in news for text in each.document.texts]
    causes = {
        start + index: bulk.as_json(problem.message)
        for start in range(0, len(texts), CHECKED)
        for index, problem in read_forest(texts[start : start + CHECKED]).problems.items()
    }
    offset = 0
    for file, document, _earlier, kept, _successors in news:
        sentences = zip(document.places, document.identifiers, strict=True)
        for number, ((start, end, line), identifier) in enumerate(sentences):
            if number not in kept:
                problem = causes.get(offset + number)
                yield file.pk, number, line, identifier, start, end, problem, document.texts[number]
        offset += len(document.places)
