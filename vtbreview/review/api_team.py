"""The API for notes, assignments and random samples."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from detection.messages import Refusal, _
from vtbreview.corpora.access import InCorpus
from vtbreview.corpora.api import A_FILE
from vtbreview.corpora.models import Role
from vtbreview.review import deciding, queue, sampling, sheets, verdicts
from vtbreview.review.models import Assignment, Note
from vtbreview.review.serializers import Batched, NoteForm, NoteSerializer
from vtbreview.web.downloads import spreadsheet
from vtbreview.web.schema import Id, checked


class NoteViewSet(mixins.ListModelMixin, InCorpus):
    """Notes and questions on occurrences, the oldest first."""

    roles = {"create": Role.ANNOTATOR}
    queryset = Note.objects.none()
    serializer_class = NoteSerializer

    def get_queryset(self) -> QuerySet[Note]:
        return self.corpus.notes.filter(verdicts.unblinded(self.corpus, self.user)).select_related("author")

    @extend_schema(request=NoteForm, responses={201: Batched})
    def create(self, request: Request, corpus_id: int) -> Response:
        data = checked(NoteForm, request.data)
        data["occurrence"] = get_object_or_404(self.corpus.occurrences, pk=data["occurrence"])
        deciding.write_note(corpus=self.corpus, user=self.user, **data)
        return Response({"batch": data["batch"]}, 201)

    @extend_schema(responses=A_FILE)
    @action(detail=False)
    def questions(self, request: Request, corpus_id: int) -> FileResponse:
        """Download the questions for the guidelines, with their threads and trees."""
        return spreadsheet(f"{self.corpus.name}-questions", *sheets.questions(self.corpus, self.user))


class AssignmentSerializer(serializers.ModelSerializer):
    member = Id(source="member_id")

    class Meta:
        model = Assignment
        fields = ["id", "member", "scope", "value"]


class AssignmentViewSet(mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, InCorpus):
    """Parts of the queue that go to one person first, and to nobody else."""

    queryset = Assignment.objects.none()
    serializer_class = AssignmentSerializer

    def get_queryset(self) -> QuerySet[Assignment]:
        return queue.assignments(self.corpus)

    def perform_create(self, serializer: Any) -> None:
        data = serializer.validated_data
        get_object_or_404(self.corpus.members.exclude(role=Role.VIEWER), pk=data["member_id"])
        if not self.corpus.occurrences.filter(queue.condition(data["scope"], data["value"])).exists():
            raise Refusal(_("No flag matches “{value}”."), value=data["value"])
        serializer.save()


class Sample(serializers.Serializer):
    size = serializers.IntegerField(min_value=1, max_value=2000)
    sample = serializers.CharField(read_only=True, help_text="Finds its occurrences.")


class SampleViewSet(InCorpus):
    serializer_class = Sample

    def create(self, request: Request, corpus_id: int) -> Response:
        """Put sentences drawn at random at the head of the queue."""
        data = checked(Sample, request.data)
        return Response({**data, "sample": sampling.draw(corpus=self.corpus, **data)}, 201)
