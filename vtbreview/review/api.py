from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import Count, Min, QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from detection.messages import Refusal, _
from detection.scan import Settings
from detection.treebank.archives import File
from vtbreview.accounts.api import SignedInViewSet
from vtbreview.corpora import api as corpora
from vtbreview.corpora.access import InCorpus
from vtbreview.corpora.api import A_FILE, CorpusSerializer, JobSerializer
from vtbreview.corpora.models import Role
from vtbreview.review import deciding, queue, services, sheets, verdicts
from vtbreview.review import serializers as forms
from vtbreview.review.items import items
from vtbreview.review.models import Flag, Occurrence, Scan, Verdict
from vtbreview.web.downloads import spreadsheet
from vtbreview.web.schema import checked


class DemoViewSet(SignedInViewSet):
    @extend_schema(request=None, responses={201: CorpusSerializer})
    def create(self, request: Request) -> Response:
        """Make a corpus of model-written Vietnamese trees with planted errors."""
        return Response(CorpusSerializer(services.load_demo(user=self.user)).data, 201)


class UploadViewSet(InCorpus):
    parser_classes = [MultiPartParser]
    pagination_class = None

    @extend_schema(request=forms.UploadForm, responses={202: JobSerializer(many=True)})
    def create(self, request: Request, corpus_id: int) -> Response:
        """Import files and scan the corpus. The answer holds the two jobs."""
        if int(request.META.get("CONTENT_LENGTH") or 0) > settings.UPLOAD_BYTES:
            template = _("The upload is larger than the limit of {mb} MB. Pack it, or send it in parts.")
            raise Refusal(template, mb=settings.UPLOAD_BYTES >> 20)
        data = checked(forms.UploadForm, request.data)
        uploaded, paths, encoding = data.pop("files"), data.pop("paths"), data.pop("encoding")
        if paths and len(paths) != len(uploaded):
            raise Refusal(_("Give one path for each file, or none."))
        files = (File(paths[i] if paths else file.name, file.read()) for i, file in enumerate(uploaded))
        jobs = services.upload(
            corpus=self.corpus, user=self.user, files=files, encoding=encoding, settings=Settings(**data)
        )
        return Response(JobSerializer(jobs, many=True).data, 202)


class FileViewSet(mixins.DestroyModelMixin, corpora.FileViewSet):
    """A corpus's files. One without an encoding holds no trees. A removed one comes back, with its work, by upload."""

    def perform_destroy(self, file: Any) -> None:
        services.remove_file(corpus=self.corpus, user=self.user, file=file)


class ScanViewSet(mixins.ListModelMixin, InCorpus):
    """Finished scans, the newest first."""

    queryset = Scan.objects.none()
    serializer_class = forms.ScanSerializer

    def get_queryset(self) -> QuerySet[Scan]:
        return self.corpus.scans.all()

    @extend_schema(request=forms.ScanSettings, responses={202: JobSerializer})
    def create(self, request: Request, corpus_id: int) -> Response:
        """Scan again. Verdicts are kept."""
        options = Settings(**checked(forms.ScanSettings, request.data))
        return Response(
            JobSerializer(services.start_scan(corpus=self.corpus, user=self.user, settings=options)).data, 202
        )


class FlagViewSet(mixins.ListModelMixin, InCorpus):
    """Suspicious rules and patterns, the most suspicious first."""

    queryset = Flag.objects.none()
    serializer_class = forms.FlagSerializer

    def get_queryset(self) -> QuerySet[Flag]:
        flagged = self.corpus.flags.filter(occurrences__state__in=[*queue.STATES["flagged"], "quiet"])
        return flagged.annotate(count=Count("occurrences"), rank=Min("occurrences__rank")).order_by("rank", "id")

    @extend_schema(responses=A_FILE)
    @action(detail=False)
    def spreadsheet(self, request: Request, corpus_id: int) -> FileResponse:
        """Download every flagged occurrence with its verdicts."""
        return spreadsheet(f"{self.corpus.name}-flags", *sheets.flags(self.corpus, self.user))


class OccurrenceViewSet(InCorpus):
    """Flagged nodes, in the order of the queue."""

    queryset = Occurrence.objects.none()
    serializer_class = forms.OccurrenceSerializer

    @extend_schema(parameters=[forms.OccurrenceFilter])
    def list(self, request: Request, corpus_id: int) -> Response:
        found = queue.filtered(self.corpus, **checked(forms.OccurrenceFilter, request.query_params))
        ids = self.paginate_queryset(found.values_list("id", flat=True))  # sorting whole rows takes far longer
        page = (
            Occurrence.objects.filter(pk__in=ids or []).select_related("flag", "sentence__file").order_by("rank", "id")
        )
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    @extend_schema(responses=forms.ItemSerializer)
    def retrieve(self, request: Request, corpus_id: int, pk: int) -> Response:
        """One occurrence, with its tree and all else that the triage screen shows."""
        occurrence = get_object_or_404(self.corpus.occurrences, pk=pk)
        return Response(forms.ItemSerializer(items([occurrence.pk], self.user)[0]).data)


class QueueViewSet(InCorpus):
    roles = {"create": Role.VIEWER}
    pagination_class = None

    @extend_schema(request=forms.QueueForm, responses={200: forms.ItemSerializer(many=True)})
    def create(self, request: Request, corpus_id: int) -> Response:
        """Draw your next occurrences."""
        ids = queue.take(corpus=self.corpus, user=self.user, **checked(forms.QueueForm, request.data))
        return Response(forms.ItemSerializer(items(ids, self.user), many=True).data)

    @extend_schema(responses=forms.ItemSerializer(many=True))
    @action(detail=False)
    def recent(self, request: Request, corpus_id: int) -> Response:
        """The occurrences that you judged last."""
        return Response(forms.ItemSerializer(items(queue.recent(self.corpus, self.user), self.user), many=True).data)


class VerdictViewSet(mixins.ListModelMixin, InCorpus):
    """Verdicts, the oldest first. A person's latest on an occurrence is the one that stands."""

    roles = {"create": Role.ANNOTATOR, "undo": Role.ANNOTATOR}
    queryset = Verdict.objects.none()
    serializer_class = forms.VerdictSerializer

    def get_queryset(self) -> QuerySet[Verdict]:
        return self.corpus.verdicts.filter(verdicts.unblinded(self.corpus, self.user)).select_related("author")

    @extend_schema(request=forms.VerdictForm, responses={201: forms.Receipt})
    def create(self, request: Request, corpus_id: int) -> Response:
        data = checked(forms.VerdictForm, request.data)
        occurrence = get_object_or_404(self.corpus.occurrences, pk=data.pop("occurrence"))
        deciding.decide(corpus=self.corpus, user=self.user, occurrence=occurrence, **data)
        return self._receipt(data["batch"])

    @extend_schema(request=forms.UndoForm, responses={201: forms.Receipt})
    @action(["post"], detail=False)
    def undo(self, request: Request, **kwargs: Any) -> Response:
        """Put back what you had said before."""
        data = checked(forms.UndoForm, request.data)
        deciding.undo(corpus=self.corpus, user=self.user, **data)
        return self._receipt(data["batch"])

    @extend_schema(request=forms.AdjudicationForm, responses={201: forms.Receipt})
    @action(["post"], detail=False)
    def adjudicate(self, request: Request, **kwargs: Any) -> Response:
        """Give a lead's last word on an occurrence."""
        data = checked(forms.AdjudicationForm, request.data)
        occurrence = get_object_or_404(self.corpus.occurrences, pk=data.pop("occurrence"))
        chosen = get_object_or_404(occurrence.verdicts, pk=data.pop("verdict")) if "verdict" in data else None
        deciding.adjudicate(corpus=self.corpus, user=self.user, occurrence=occurrence, chosen=chosen, **data)
        return self._receipt(data["batch"])

    def _receipt(self, batch: UUID) -> Response:
        return Response({"batch": batch, "count": Verdict.objects.filter(batch=batch).count()}, 201)
