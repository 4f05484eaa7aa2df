from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import Count, Sum
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from detection.detectors import DEFAULT, DETECTORS
from detection.scan import Settings
from detection.treebank import tagset
from vtbreview.accounts.views import SignedInRequest
from vtbreview.corpora.access import Context, corpus_page
from vtbreview.corpora.models import Corpus
from vtbreview.jobs.models import Job, JobState
from vtbreview.review.models import SAMPLE, State
from vtbreview.review.progress import progress

GROUPS = [
    ("true_error", gettext_lazy("True errors")),
    ("contested", gettext_lazy("For the lead to decide")),
    ("judged", gettext_lazy("Judged")),
    ("flagged", gettext_lazy("Flagged")),
]


def finders() -> dict[str, str]:
    """Name all that a flag can come from."""
    titles = {name: gettext(detector.title) for name, detector in DETECTORS.items() if name != DEFAULT}
    return titles | {"check": gettext("The project's checks"), SAMPLE: gettext("Random samples")}


def _scan_form(corpus: Corpus | None = None) -> Context:
    last = corpus.scans.first() if corpus else None
    return {
        "scan": last,
        "chosen": last.settings if last else vars(Settings()),
        "detectors": [(name, gettext(detector.title)) for name, detector in DETECTORS.items()],
        "tagsets": [(name, gettext(tagset.load(name).title)) for name in tagset.NAMES],
        "upload_bytes": settings.UPLOAD_BYTES,
    }


def corpora(request: SignedInRequest) -> HttpResponse:
    context = {
        "corpora": Corpus.objects.open_to(request.user),
        "deleted": Corpus.objects.open_to(request.user, deleted=True),
        **_scan_form(),
    }
    return render(request, "review/corpora.html", context)


@corpus_page("review/overview.html")
def overview(request: SignedInRequest, corpus: Corpus) -> Context:
    unreadable = corpus.sentences.filter(problem__isnull=False).select_related("file").order_by("file_id", "number")
    jobs = corpus.jobs.exclude(kind="learn")
    latest = list(jobs.order_by("-id")[:2])
    if latest and latest[0].state == JobState.DONE:
        latest = []
    return {
        **corpus.files.aggregate(files=Count("id"), sentences=Sum("sentence_count", default=0)),
        "progress": progress(corpus),
        "clashes": corpus.clashes.count(),
        "pending": corpus.changes.filter(pending=True).count(),
        "page": Paginator(unreadable, 20).get_page(request.GET.get("page")),
        "jobs": [job for job in latest[::-1] if job.state != JobState.DONE and not _blocked(job.after)],
        "tagset_title": gettext(corpus.tagset.title) if corpus.labels else "",
        **_scan_form(corpus),
    }


def _blocked(earlier: Job | None) -> bool:
    return earlier is not None and earlier.state in (JobState.FAILED, JobState.CANCELLED)


@corpus_page("review/triage.html")
def triage(request: SignedInRequest, corpus: Corpus) -> Context:
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    today = corpus.verdicts.filter(
        author=request.user, final=False, created__gte=midnight, occurrence__first_reviewer__isnull=False
    )
    return {
        "today": today.values("occurrence").distinct().count(),
        "states": [*State.choices, *GROUPS],
        "detectors": finders().items(),
    }
