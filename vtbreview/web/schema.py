"""The OpenAPI description, and the fields and helpers that API views share."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field, extend_schema_serializer
from rest_framework import serializers

from detection.messages import Message

A_FILE = {(200, "*/*"): OpenApiTypes.BINARY}
ERRORS = {
    "400": "Refused: `detail` says why",
    "401": "Not signed in",
    "403": "Your role does not allow this",
    "404": "There is no such thing, or it is not yours to see",
    "409": "Somebody else's work is in the way",
    "429": "Too many requests",
}
ERROR = {"type": "object", "properties": {"detail": {"type": "string"}}, "required": ["detail"]}


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        for status, meaning in ERRORS.items() if operation else ():
            assert operation
            operation["responses"][status] = {
                "description": meaning,
                "content": {"application/json": {"schema": ERROR}},
            }
        return operation


@extend_schema_field({"type": "string", "nullable": True})
class MessageField(serializers.ReadOnlyField):
    """A stored message, in the reader's language."""

    def to_representation(self, value: Any) -> str:
        return Message(*value).text(gettext)


def checked(form: type[serializers.Serializer], data: Mapping[str, Any] | list[Any]) -> dict[str, Any]:
    serializer = form(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=2**53, **options)


class PathField(serializers.ListField):
    child = serializers.IntegerField(min_value=0, max_value=2**53)

    def to_internal_value(self, data: Any) -> Any:
        return tuple(super().to_internal_value(data))


def one(serializer: type[serializers.Serializer]) -> Any:
    """Describe the answer of a `list` route that is a single object."""
    return extend_schema_serializer(many=False)(serializer)
