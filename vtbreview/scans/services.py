"""Start scans, and keep the project's checks."""

from dataclasses import asdict, replace

from django.db import transaction
from django.utils.translation import gettext

from detection.detectors import DEFAULT, DETECTORS
from detection.scan import Settings
from detection.treebank import tagset_files
from detection.treebank.tagset import PROJECT, Tagset
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus
from vtbreview.corrections import searching
from vtbreview.jobs.models import Job, JobState
from vtbreview.jobs.services import enqueue
from vtbreview.scans.models import SAMPLE, Check


def detector_titles() -> dict[str, str]:
    """Name all that a flag can come from."""
    titles = {name: gettext(detector.title) for name, detector in DETECTORS.items() if name != DEFAULT}
    return titles | {"check": gettext("The project's checks"), SAMPLE: gettext("Random samples")}


def start_scan(*, corpus: Corpus, user: User, settings: Settings, after: Job | None = None) -> Job:
    """A tag set that is given whole becomes the corpus's when the scan starts, so a refused import changes nothing."""
    arguments = asdict(settings)
    if isinstance(settings.tagset, Tagset):
        sent = tagset_files.to_text(settings.tagset)
        arguments |= {"tagset": "", "tagset_file": sent, "tagset_version": corpus.tagset_version}
    return enqueue("scan", subject=corpus.pk, owner=user, after=after, **arguments)


def last_settings(corpus: Corpus) -> Settings:
    """Return the last scan's settings. A tag set that has been saved since takes the place of one that they name."""
    last = corpus.scans.first()
    settings = Settings(**last.settings) if last else Settings()
    return replace(settings, tagset="") if corpus.tagset.name == PROJECT else settings


def scan_again(*, corpus: Corpus, user: User) -> Job:
    return start_scan(corpus=corpus, user=user, settings=last_settings(corpus))


def scan_soon(*, corpus: Corpus, user: User) -> Job | None:
    """Like `scan_again`, but a scan that still waits serves as well, since it reads the tag set when it starts."""
    last = corpus.jobs.filter(kind="scan").last()
    if not last:
        return None  # nothing has been uploaded yet
    # The lock keeps a worker from starting it before the caller's transaction ends.
    waiting = Job.objects.select_for_update().filter(pk=last.pk, state=JobState.QUEUED, after=None).first()
    if waiting and waiting.arguments == asdict(last_settings(corpus)):
        return waiting
    return scan_again(corpus=corpus, user=user)


def save_check(*, corpus: Corpus, user: User, name: str, kind: str, query: str) -> Check:
    """Keep a search, and scan with the last settings so that its matches join the queue."""
    searching.search(corpus, kind, query)  # one that fails here would fail every scan
    with transaction.atomic():
        corpus.lock()
        # One that was removed and is saved again comes back with its verdicts.
        check = corpus.checks.filter(name=name, kind=kind, query=query).first()
        check = check or Check(corpus=corpus, name=name, kind=kind, query=query)
        check.removed = False
        check.save()
        scan_again(corpus=corpus, user=user)
    return check


def remove_check(*, check: Check) -> None:
    """The caller holds the corpus's lock."""
    Check.objects.filter(pk=check.pk).update(removed=True)
    check.occurrences.update(listed=False)
