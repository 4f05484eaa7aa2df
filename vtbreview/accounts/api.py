from typing import Any, cast

from django.db.models import QuerySet
from rest_framework import mixins, serializers, viewsets

from vtbreview.accounts import services
from vtbreview.accounts.models import Token, User


class SignedInViewSet(viewsets.GenericViewSet):
    lookup_value_converter = "int"

    @property
    def user(self) -> User:
        return cast(User, self.request.user)


class TokenSerializer(serializers.ModelSerializer):
    key = serializers.CharField(read_only=True, allow_null=True, help_text="Shown once, when the token is made.")

    class Meta:
        model = Token
        fields = ["id", "name", "created", "key"]


class TokenViewSet(mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, SignedInViewSet):
    """Your API tokens. Send one as `Authorization: Token KEY`."""

    queryset = Token.objects.none()
    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[Token]:
        return self.user.tokens.all()

    def perform_create(self, serializer: Any) -> None:
        serializer.instance, key = services.create_token(user=self.user, **serializer.validated_data)
        serializer.instance.key = key
