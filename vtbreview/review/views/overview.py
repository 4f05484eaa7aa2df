from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import Count, Sum
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext

from detection.detectors import DETECTORS
from detection.scan import Settings
from detection.treebank import tagset
from vtbreview.accounts.views import SignedInRequest
from vtbreview.corpora import outcomes
from vtbreview.corpora.access import Context, corpus_page
from vtbreview.corpora.models import Corpus, Role
from vtbreview.corrections.models import FileConflict
from vtbreview.jobs.models import Job, JobState
from vtbreview.review import assignments
from vtbreview.review.progress import progress
from vtbreview.scans import tagsets
from vtbreview.scans.labels import pattern_for
from vtbreview.scans.services import last_settings

LABELS_ASKED = 8  # at a time


def _scan_form(corpus: Corpus | None = None) -> Context:
    last = corpus.scans.first() if corpus else None
    return {
        "scan": last,
        "chosen": last_settings(corpus) if corpus else Settings(),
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
    latest = list(jobs.defer("result").order_by("-id")[:2])
    last_import = latest[-1] if latest and latest[0].after_id == latest[-1].pk else None  # its scan is the last job
    last_fix = None
    if latest and latest[0].state == JobState.DONE:
        last_fix = latest[0] if (latest[0].kind, latest[0].owner_id) == ("fix", request.user.pk) else None
        latest = []
    return {
        **corpus.files.aggregate(files=Count("id"), sentences=Sum("sentence_count", default=0)),
        "progress": progress(corpus),
        "conflicts": FileConflict.objects.open_in(corpus).count(),
        "pending": corpus.changes.filter(pending=True).count(),
        "assignments": assignments.progress(corpus, assignments.in_corpus(corpus).filter(member__user=request.user)),
        "last_fix": last_fix,
        "page": Paginator(unreadable, 20).get_page(request.GET.get("page")),
        "jobs": [job for job in latest[::-1] if _needs_a_card(job)],
        "refused": last_import
        if last_import and _discarded(last_import) and last_import.owner == request.user
        else None,
        "last_upload": outcomes.last_upload(corpus) if "uploaded" in request.GET else None,
        "has_tagset": bool(corpus.tagset.phrases or corpus.tagset.words),
        **(_label_questions(corpus) if corpus.allows(Role.LEAD) else {}),
        **_scan_form(corpus),
    }


def _label_questions(corpus: Corpus) -> Context:
    questions = tagsets.questions(corpus)
    return {
        "label_questions": [(each, pattern_for(each.table, each.name)) for each in questions[:LABELS_ASKED]],
        "more_label_questions": len(questions[LABELS_ASKED:]),
    }


def _needs_a_card(job: Job) -> bool:
    return job.state != JobState.DONE and not _stopped(job.after) and not _discarded(job)


def _discarded(job: Job) -> bool:
    """Tell an import of which only a message for the upload form is left."""
    return job.kind == "import" and _stopped(job) and not job.uploads.exists()


def _stopped(job: Job | None) -> bool:
    return job is not None and job.state in (JobState.FAILED, JobState.CANCELLED)
