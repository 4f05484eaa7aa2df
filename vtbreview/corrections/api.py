from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from vtbreview.corpora.access import InCorpus
from vtbreview.corrections import exporting, sheets
from vtbreview.corrections import serializers as forms
from vtbreview.corrections.models import ChangeSet, FileConflict
from vtbreview.corrections.services.approval import approve
from vtbreview.web.downloads import download, spreadsheet
from vtbreview.web.schema import A_FILE, checked


class ChangeViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, InCorpus):
    queryset = ChangeSet.objects.none()
    serializer_class = forms.ChangeSerializer

    def get_queryset(self) -> QuerySet[ChangeSet]:
        return self.corpus.changes.select_related("author", "approval__lead")

    @extend_schema(responses=forms.RevisionSerializer(many=True))
    @action(detail=True)
    def revisions(self, request: Request, **kwargs: Any) -> Response:
        page = self.paginate_queryset(self.get_object().revisions.all())
        return self.get_paginated_response(forms.RevisionSerializer(page, many=True).data)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def approve(self, request: Request, **kwargs: Any) -> Response:
        """Let a change set into exports. To reject one, undo it."""
        approve(corpus=self.corpus, lead=self.user, changes=self.corpus.changes.filter(pk=self.get_object().pk))
        return self.retrieve(request)

    @extend_schema(request=forms.ApprovalForm, responses={204: None}, operation_id="changes_approve_all")
    @action(["post"], detail=False, url_path="approve")
    def approve_all(self, request: Request, corpus_id: int) -> Response:
        """Approve all change sets up to the newest that you have seen."""
        seen = self.corpus.changes.filter(pk__lte=checked(forms.ApprovalForm, request.data)["up_to"])
        approve(corpus=self.corpus, lead=self.user, changes=seen)
        return Response(status=204)

    @extend_schema(responses=A_FILE, operation_id="changes_spreadsheet")
    @action(detail=False)
    def spreadsheet(self, request: Request, corpus_id: int) -> FileResponse:
        """Download the list of corrections."""
        return spreadsheet(f"{self.corpus.name}-corrections", *sheets.corrections(self.corpus))


class ConflictViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, InCorpus):
    """Corrected sentences that a newer file changed. Correct the new sentence, or delete the conflict to keep it."""

    queryset = FileConflict.objects.none()
    serializer_class = forms.ConflictSerializer

    def get_queryset(self) -> QuerySet[FileConflict]:
        return FileConflict.objects.open_in(self.corpus).select_related("old__file", "new__file")


class ExportViewSet(InCorpus):
    pagination_class = None

    @extend_schema(parameters=[forms.ExportForm], responses=A_FILE)
    def list(self, request: Request, corpus_id: int) -> FileResponse:
        """Download the corpus: its own files in a zip, Penn format, JSON Lines, or a patch."""
        data = checked(forms.ExportForm, request.query_params)
        write = partial(exporting.write, self.corpus, data["format"], corrections=not data["original"])
        name = f"{self.corpus.name}.{exporting.FORMATS[data['format']]}"
        return download(name, write)
