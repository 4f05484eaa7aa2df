"""The pages with one tree on the desk: a flag's, or any sentence's."""

from django.db.models import Q
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _

from detection.treebank.reader import read_forest
from vtbreview.accounts.views import SignedInRequest
from vtbreview.corpora.access import Context, corpus_page
from vtbreview.corpora.models import Corpus
from vtbreview.corrections.history import Status
from vtbreview.review import queue
from vtbreview.review.records import standings
from vtbreview.scans.models import KIND_TITLES, State
from vtbreview.scans.services import detector_titles

GROUPS = [
    ("true_error", _("True errors")),
    ("contested", _("For the lead to decide")),
    ("judged", _("Judged")),
    ("flagged", _("Flagged")),
    ("any", _("Any")),
]


@corpus_page("review/triage.html")
def triage(request: SignedInRequest, corpus: Corpus) -> Context:
    return {
        "today": queue.judged_today(corpus, request.user),
        "states": [*State.choices, *GROUPS],
        "kinds": KIND_TITLES.items(),
        "detectors": detector_titles().items(),
    }


@corpus_page("review/sentence.html")
def sentence(request: SignedInRequest, corpus: Corpus, pk: int) -> Context:
    shown = get_object_or_404(corpus.sentences.select_related("file"), pk=pk)
    near = dict(
        shown.file.sentences.filter(number__in=[shown.number - 1, shown.number + 1]).values_list("number", "id")
    )
    revisions = list(shown.revisions.select_related("change__author").order_by("-id"))
    proposed_to = [
        occurrence
        for occurrence, standing in standings(shown.occurrences.values_list("id", flat=True)).items()
        if standing.is_holding_back(request.user.pk)
    ]
    unreadable = corpus.sentences.filter(problem__isnull=False).exclude(pk=pk).order_by("file_id", "number")
    later = unreadable.filter(Q(file__gt=shown.file_id) | Q(file=shown.file_id, number__gt=shown.number))
    is_repair = shown.problem or (revisions and read_forest([revisions[0].before]).problems)
    return {
        "sentence": shown,
        "next_unreadable": is_repair and (later.first() or unreadable.first()),
        "previous": near.get(shown.number - 1),
        "next": near.get(shown.number + 1),
        "revisions": revisions,
        "waits": any(revision.status == Status.WAITING for revision in revisions),
        "proposed_to": proposed_to,
    }
