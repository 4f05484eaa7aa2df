"""Bring files and scans into a corpus, and keep the flags in step in the same transaction."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files as package_files
from uuid import UUID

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
from vtbreview.corpora.questions import Answers
from vtbreview.corrections.services import conflicts
from vtbreview.jobs.models import Job
from vtbreview.jobs.running import Run
from vtbreview.review import learning
from vtbreview.review.services import refreshing
from vtbreview.scans import scanning
from vtbreview.scans import services as scans
from vtbreview.scans.models import Occurrence


@dataclass(frozen=True)
class Options:
    """How files are read and scanned."""

    encoding: str = "utf-8"
    answers: Answers = field(default_factory=Answers)
    settings: Settings = field(default_factory=Settings)
    batch: UUID | None = None  # an upload that is sent again under this id counts once


def upload(*, corpus: Corpus, user: User, files: Iterable[File], options: Options) -> list[Job]:
    """Import files, then scan the whole corpus."""
    uploads = corpora.pack_uploads(files)
    with transaction.atomic():
        return _sent_before(user, options.batch) or _start(corpus, user, uploads, options)


def upload_new_corpus(*, name: str, user: User, files: Iterable[File], options: Options) -> list[Job]:
    """Like `upload`, to a corpus that appears only once the files are imported."""
    uploads = corpora.pack_uploads(files)
    with transaction.atomic():
        if earlier := _sent_before(user, options.batch):
            return earlier
        return _start(corpora.create_corpus(name=name, lead=user, provisional=True), user, uploads, options)


def _sent_before(user: User, batch: UUID | None) -> list[Job]:
    if not batch:
        return []
    User.objects.select_for_update(no_key=True).get(pk=user.pk)  # the same request may be arriving just now
    imported = Job.objects.filter(kind="import", owner=user, arguments__batch=str(batch)).first()
    return [imported, *imported.followers.all()] if imported else []


def _start(corpus: Corpus, user: User, uploads: list[models.Upload], options: Options) -> list[Job]:
    imported = corpora.start_import(
        corpus=corpus,
        user=user,
        uploads=uploads,
        encoding=options.encoding,
        answers=options.answers,
        batch=options.batch,
    )
    return [imported, scans.start_scan(corpus=corpus, user=user, settings=options.settings, after=imported)]


@transaction.atomic
def load_demo(*, user: User) -> Corpus:
    corpus = corpora.create_corpus(name=gettext("Demo (model-written, with planted errors)"), lead=user, demo=True)
    upload(corpus=corpus, user=user, files=_demo_files(), options=Options())
    return corpus


def _demo_files() -> list[File]:
    folder = package_files("vtbreview.corpora") / "demo"
    return sorted(File(path.name, path.read_bytes()) for path in folder.iterdir())


def run_import(run: Run, encoding: str, answers: Answers) -> None:
    with importing(run, encoding, answers, conflicts.corrected_trees) as done:
        if done.corpus.demo:
            demo = {hashlib.sha256(file.content).hexdigest() for file in _demo_files()}
            if done.corpus.files.exclude(digest__in=demo).exists():
                Corpus.objects.filter(pk=done.corpus.pk).update(demo=False)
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
