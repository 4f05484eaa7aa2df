"""The API for members and invitations."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from vtbreview.accounts.services import public_link
from vtbreview.corpora import members
from vtbreview.corpora.access import InCorpus
from vtbreview.corpora.models import Invitation, Member, Role


class MemberSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="user.username", read_only=True)

    class Meta:
        model = Member
        fields = ["id", "name", "role"]


class Link(serializers.Serializer):
    link = serializers.CharField(read_only=True, allow_null=True, help_text="Shown once. It works once.")


class MemberViewSet(mixins.ListModelMixin, InCorpus):
    queryset = Member.objects.none()
    serializer_class = MemberSerializer

    def get_queryset(self) -> QuerySet[Member]:
        return self.corpus.members.select_related("user")

    @extend_schema(request=None, responses=Link)
    @action(["post"], detail=True)
    def reset(self, request: Request, **kwargs: Any) -> Response:
        """Make a link with which this person chooses a new password."""
        return Response({"link": public_link(members.password_link(member=self.get_object(), lead=self.user), request)})


class InvitationSerializer(Link, serializers.ModelSerializer):
    class Meta:
        model = Invitation
        fields = ["id", "role", "label", "expires", "link"]
        read_only_fields = ["expires"]


class InvitationViewSet(mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, InCorpus):
    """Links that have not been used and have not expired."""

    roles = {"list": Role.LEAD}
    queryset = Invitation.objects.none()
    serializer_class = InvitationSerializer

    def get_queryset(self) -> QuerySet[Invitation]:
        return members.open_invitations().filter(corpus=self.corpus)

    def perform_create(self, serializer: Any) -> None:
        serializer.instance, path = members.invite(corpus=self.corpus, user=self.user, **serializer.validated_data)
        serializer.instance.link = public_link(path, self.request)
