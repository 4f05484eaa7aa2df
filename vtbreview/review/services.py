"""Start the work that leads to flags."""

from collections.abc import Iterable
from dataclasses import asdict
from importlib.resources import files as package_files

from django.db import transaction
from django.utils.translation import gettext

from detection.scan import Settings
from detection.treebank.archives import File
from vtbreview.accounts.models import User
from vtbreview.corpora import deleting, models, searching
from vtbreview.corpora import services as corpora
from vtbreview.corpora.models import Corpus
from vtbreview.jobs.models import Job
from vtbreview.jobs.services import enqueue
from vtbreview.review.models import Check


def start_scan(*, corpus: Corpus, user: User, settings: Settings, after: Job | None = None) -> Job:
    return enqueue("scan", subject=corpus.pk, owner=user, after=after, **asdict(settings))


def upload(*, corpus: Corpus, user: User, files: Iterable[File], encoding: str, settings: Settings) -> list[Job]:
    """Import files, then scan the whole corpus."""
    uploads = corpora.pack_uploads(files)
    with transaction.atomic():
        imported = corpora.start_import(corpus=corpus, user=user, uploads=uploads, encoding=encoding)
        return [imported, start_scan(corpus=corpus, user=user, settings=settings, after=imported)]


@transaction.atomic
def load_demo(*, user: User) -> Corpus:
    corpus = corpora.create_corpus(name=gettext("Demo (model-written, with planted errors)"), lead=user)
    folder = package_files("vtbreview.corpora") / "demo"
    files = sorted(File(path.name, path.read_bytes()) for path in folder.iterdir())
    upload(corpus=corpus, user=user, files=files, encoding="utf-8", settings=Settings())
    return corpus


def save_check(*, corpus: Corpus, user: User, name: str, kind: str, query: str) -> Check:
    """Keep a search, and scan with the last settings so that its matches join the queue."""
    searching.search(corpus, kind, query)  # one that fails here would fail every scan
    with transaction.atomic():
        check = corpus.checks.create(name=name, kind=kind, query=query)
        _scan_again(corpus, user)
    return check


@transaction.atomic
def remove_file(*, corpus: Corpus, user: User, file: models.File) -> None:
    deleting.remove_file(corpus=corpus, file=file)
    _scan_again(corpus, user)


def _scan_again(corpus: Corpus, user: User) -> None:
    last = corpus.scans.first()
    start_scan(corpus=corpus, user=user, settings=Settings(**last.settings) if last else Settings())
