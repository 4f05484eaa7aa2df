"""Bring files and scans into a corpus, and keep the flags in step in the same transaction."""

from collections.abc import Iterable
from functools import partial
from importlib.resources import files as package_files

from django.db import transaction
from django.utils.translation import gettext

from detection.scan import Settings
from detection.treebank.archives import File
from vtbreview import bulk
from vtbreview.accounts.models import User
from vtbreview.corpora import deleting, models
from vtbreview.corpora import services as corpora
from vtbreview.corpora.importing import importing
from vtbreview.corpora.models import Corpus
from vtbreview.corrections.services import conflicts
from vtbreview.jobs.models import Job
from vtbreview.jobs.running import Run
from vtbreview.review import learning
from vtbreview.review.services import refreshing
from vtbreview.scans import scanning
from vtbreview.scans import services as scans
from vtbreview.scans.models import Occurrence


def upload(*, corpus: Corpus, user: User, files: Iterable[File], encoding: str, settings: Settings) -> list[Job]:
    """Import files, then scan the whole corpus."""
    uploads = corpora.pack_uploads(files)
    with transaction.atomic():
        imported = corpora.start_import(corpus=corpus, user=user, uploads=uploads, encoding=encoding)
        return [imported, scans.start_scan(corpus=corpus, user=user, settings=settings, after=imported)]


@transaction.atomic
def load_demo(*, user: User) -> Corpus:
    corpus = corpora.create_corpus(name=gettext("Demo (model-written, with planted errors)"), lead=user)
    folder = package_files("vtbreview.corpora") / "demo"
    files = sorted(File(path.name, path.read_bytes()) for path in folder.iterdir())
    upload(corpus=corpus, user=user, files=files, encoding="utf-8", settings=Settings())
    Corpus.objects.filter(pk=corpus.pk).update(demo=True)
    return corpus


def run_import(run: Run, encoding: str) -> None:
    with importing(run, encoding, conflicts.corrected_trees) as done:
        done.conflicts = sum(map(conflicts.record, done.replacements))
        files = [file.pk for each in done.replacements for file in (each.file, each.earlier[0])]
        for some in bulk.chunks(files):
            refreshing.refresh(done.corpus, Occurrence.objects.filter(sentence__file__in=some))


def run_scan(run: Run, settings: Settings) -> None:
    scanning.scan_corpus(run, settings, partial(_show_findings, run.job.owner))


def _show_findings(user: User, corpus: Corpus) -> None:
    refreshing.refresh(corpus, corpus.occurrences.all())
    learning.start(corpus=corpus, user=user)


@transaction.atomic
def remove_file(*, corpus: Corpus, user: User, file: models.File) -> None:
    deleting.remove_file(corpus=corpus, file=file)
    refreshing.refresh(corpus, Occurrence.objects.filter(sentence__file=file))
    scans.scan_again(corpus=corpus, user=user)
