"""The API for members, assignments, samples and checks, which all shape the queue."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from vtbreview.corpora import api_members
from vtbreview.corpora.access import InCorpus
from vtbreview.corpora.models import Member
from vtbreview.review import assignments
from vtbreview.review import serializers as forms
from vtbreview.review.models import Assignment
from vtbreview.review.services import team
from vtbreview.scans import api as scans_api
from vtbreview.scans.models import Check
from vtbreview.scans.serializers import SampleForm
from vtbreview.web.schema import checked


class MemberViewSet(mixins.DestroyModelMixin, api_members.MemberViewSet):
    """A corpus's people. Removing one keeps their verdicts and corrections."""

    def update(self, request: Request, **kwargs: Any) -> Response:
        """Change a role."""
        team.set_role(member=self.get_object(), **checked(api_members.MemberSerializer, request.data))
        return Response(api_members.MemberSerializer(self.get_queryset().get(pk=kwargs["pk"])).data)

    def perform_destroy(self, member: Member) -> None:
        team.set_role(member=member, role=None)


class AssignmentViewSet(mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, InCorpus):
    """Parts of the queue that go to one person first, and to nobody else."""

    queryset = Assignment.objects.none()
    serializer_class = forms.AssignmentSerializer

    def get_queryset(self) -> QuerySet[Assignment]:
        return assignments.in_corpus(self.corpus)

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = team.assign(corpus=self.corpus, **serializer.validated_data)

    def perform_destroy(self, assignment: Assignment) -> None:
        team.unassign(corpus=self.corpus, assignment=assignment)

    @extend_schema(parameters=[forms.ChoicesForm], responses=forms.Choice(many=True))
    @action(detail=False, pagination_class=None)
    def choices(self, request: Request, corpus_id: int) -> Response:
        """The files, detectors or rules that have the most waiting flags."""
        found = assignments.choices(self.corpus, **checked(forms.ChoicesForm, request.query_params))
        return Response(forms.Choice(found, many=True).data)


class SampleViewSet(InCorpus):
    serializer_class = SampleForm

    def create(self, request: Request, corpus_id: int) -> Response:
        """Put sentences drawn at random at the head of the queue."""
        data = checked(SampleForm, request.data)
        return Response({**data, "sample": team.draw_sample(corpus=self.corpus, **data).name}, 201)


class CheckViewSet(mixins.DestroyModelMixin, scans_api.CheckViewSet):
    """Saved searches, whose matches join the queue in every scan."""

    def perform_destroy(self, check: Check) -> None:
        team.remove_check(corpus=self.corpus, check=check)
