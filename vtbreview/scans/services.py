"""Start scans, and keep the project's checks."""

from dataclasses import asdict

from django.db import transaction
from django.utils.translation import gettext

from detection.detectors import DEFAULT, DETECTORS
from detection.scan import Settings
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus
from vtbreview.corrections import searching
from vtbreview.jobs.models import Job
from vtbreview.jobs.services import enqueue
from vtbreview.scans.models import SAMPLE, Check


def detector_titles() -> dict[str, str]:
    """Name all that a flag can come from."""
    titles = {name: gettext(detector.title) for name, detector in DETECTORS.items() if name != DEFAULT}
    return titles | {"check": gettext("The project's checks"), SAMPLE: gettext("Random samples")}


def start_scan(*, corpus: Corpus, user: User, settings: Settings, after: Job | None = None) -> Job:
    return enqueue("scan", subject=corpus.pk, owner=user, after=after, **asdict(settings))


def scan_again(*, corpus: Corpus, user: User) -> Job:
    last = corpus.scans.first()
    return start_scan(corpus=corpus, user=user, settings=Settings(**last.settings) if last else Settings())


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
