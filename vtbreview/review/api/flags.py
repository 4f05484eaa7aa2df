"""The API for flags, their occurrences, and the queue."""

from django.db.models import Count, Min, QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from vtbreview.corpora.access import InCorpus
from vtbreview.corpora.models import Role
from vtbreview.review import filters, queue, sheets
from vtbreview.review import serializers as forms
from vtbreview.review.items import items
from vtbreview.scans.models import FLAGGED, Flag, Occurrence, State
from vtbreview.web.downloads import spreadsheet
from vtbreview.web.schema import A_FILE, checked


class FlagViewSet(mixins.ListModelMixin, InCorpus):
    """Suspicious rules and patterns, the most suspicious first."""

    queryset = Flag.objects.none()
    serializer_class = forms.FlagSerializer

    def get_queryset(self) -> QuerySet[Flag]:
        flagged = self.corpus.flags.filter(findings__showing__state__in=[*FLAGGED, State.QUIET])
        return flagged.annotate(count=Count("findings"), rank=Min("findings__showing__rank")).order_by("rank", "id")

    @extend_schema(parameters=[forms.KindFilter], responses=A_FILE)
    @action(detail=False)
    def spreadsheet(self, request: Request, corpus_id: int) -> FileResponse:
        """Download every flagged occurrence with its verdicts."""
        chosen = checked(forms.KindFilter, request.query_params)
        return spreadsheet(f"{self.corpus.name}-flags", *sheets.flags(self.corpus, self.user, **chosen))


class OccurrenceViewSet(InCorpus):
    """Flagged nodes, in the order of the queue."""

    queryset = Occurrence.objects.none()
    serializer_class = forms.OccurrenceSerializer

    @extend_schema(parameters=[forms.OccurrenceFilter])
    def list(self, request: Request, corpus_id: int) -> Response:
        found = filters.filtered(self.corpus, self.user, **checked(forms.OccurrenceFilter, request.query_params))
        ids = self.paginate_queryset(found.values_list("id", flat=True)) or []  # sorting whole rows takes far longer
        by_id = Occurrence.objects.select_related("finding__flag", "sentence__file").in_bulk(ids)
        return self.get_paginated_response(self.get_serializer([by_id[pk] for pk in ids], many=True).data)

    @extend_schema(responses=forms.ItemSerializer)
    def retrieve(self, request: Request, corpus_id: int, pk: int) -> Response:
        """One occurrence, with its tree and all else that the triage screen shows."""
        occurrence = get_object_or_404(self.corpus.occurrences, pk=pk)
        return Response(forms.ItemSerializer(items(self.corpus, self.user, [occurrence.pk])[0]).data)


class QueueViewSet(InCorpus):
    roles = {"create": Role.VIEWER}
    pagination_class = None

    @extend_schema(request=forms.QueueForm, responses={200: forms.ItemSerializer(many=True)})
    def create(self, request: Request, corpus_id: int) -> Response:
        """Draw your next occurrences."""
        chosen = checked(forms.QueueForm, request.data)
        ids = queue.take(corpus=self.corpus, user=self.user, **chosen)
        return self._items(ids, reviewing=queue.is_drawing(self.corpus, chosen))

    @extend_schema(responses=forms.ItemSerializer(many=True))
    @action(detail=False)
    def recent(self, request: Request, corpus_id: int) -> Response:
        """The occurrences that you judged last."""
        return self._items(queue.recent(self.corpus, self.user), reviewing=False)

    @extend_schema(parameters=[forms.OccurrenceFilter], responses=forms.Withheld)
    @action(detail=False)
    def withheld(self, request: Request, corpus_id: int) -> Response:
        """Count the open occurrences that match the filters, but that your queue leaves to colleagues."""
        chosen = checked(forms.OccurrenceFilter, request.query_params)
        return Response(forms.Withheld(queue.withheld(self.corpus, self.user, **chosen)).data)

    @extend_schema(parameters=[forms.ItemsForm], responses=forms.Screen)
    @action(detail=False)
    def again(self, request: Request, corpus_id: int) -> Response:
        """Occurrences that you have on screen, as they stand now."""
        data = checked(forms.ItemsForm, request.query_params)
        owners = Occurrence.objects.filter(pk__in=data["id"]).values_list("id", "corpus")
        ids = [pk for pk, corpus in owners if corpus == self.corpus.pk]
        found = items(self.corpus, self.user, ids, reviewing=data["reviewing"])
        return Response(forms.Screen({"items": found, "today": queue.judged_today(self.corpus, self.user)}).data)

    def _items(self, ids: list[int], *, reviewing: bool) -> Response:
        return Response(forms.ItemSerializer(items(self.corpus, self.user, ids, reviewing=reviewing), many=True).data)
