from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from detection.treebank.edits import Edit
from vtbreview.corpora import api as corpora
from vtbreview.corpora.access import InCorpus
from vtbreview.corpora.models import Role
from vtbreview.scans import previews, services
from vtbreview.scans import serializers as forms
from vtbreview.scans.models import Check, Scan
from vtbreview.web.schema import checked


class ScanViewSet(mixins.ListModelMixin, InCorpus):
    """Finished scans, the newest first."""

    queryset = Scan.objects.none()
    serializer_class = forms.ScanSerializer

    def get_queryset(self) -> QuerySet[Scan]:
        return self.corpus.scans.all()

    @extend_schema(request=forms.ScanSettings, responses={202: corpora.JobSerializer})
    def create(self, request: Request, corpus_id: int) -> Response:
        """Scan again. Verdicts are kept."""
        settings = forms.settings_from(checked(forms.ScanSettings, request.data))
        job = services.start_scan(corpus=self.corpus, user=self.user, settings=settings)
        return Response(corpora.JobSerializer(job).data, 202)


class CheckViewSet(mixins.ListModelMixin, mixins.CreateModelMixin, InCorpus):
    queryset = Check.objects.none()
    serializer_class = forms.CheckSerializer

    def get_queryset(self) -> QuerySet[Check]:
        return self.corpus.checks.filter(removed=False)

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = services.save_check(corpus=self.corpus, user=self.user, **serializer.validated_data)


class SentenceViewSet(corpora.SentenceViewSet):
    roles: dict[str, str] = {"preview": Role.VIEWER}

    @extend_schema(request=forms.PreviewForm, responses=forms.Preview)
    @action(["post"], detail=True)
    def preview(self, request: Request, **kwargs: Any) -> Response:
        """Try an edit on a draft. Nothing is stored."""
        data = checked(forms.PreviewForm, request.data)
        edit = Edit(**data["edit"]) if "edit" in data else None
        return Response(previews.preview(self.corpus, self.get_object(), data["text"], edit))
