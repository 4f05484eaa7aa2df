"""The one place where a refusal becomes an HTTP answer."""

import logging
from typing import Any

from django.core.exceptions import PermissionDenied, SuspiciousOperation
from django.db import InterfaceError, OperationalError
from django.http import Http404
from django.utils.translation import gettext
from rest_framework.exceptions import NotAuthenticated, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from detection.messages import Located, Refusal

logger = logging.getLogger(__name__)


class Conflict(Refusal):
    """The request was sound, but somebody else's work is in the way."""


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    """Answer every error with a sentence in `detail`."""
    if isinstance(error, Refusal):
        place = {"offset": error.offset} if isinstance(error, Located) else {}
        return Response({"detail": error.message.text(gettext), **place}, 409 if isinstance(error, Conflict) else 400)
    if isinstance(error, ValidationError):
        return Response({"detail": _flatten(error.detail), "fields": error.detail}, 400)
    if isinstance(error, SuspiciousOperation):
        return Response({"detail": gettext("The request holds too much. Pack many files into one archive.")}, 413)
    if isinstance(error, OperationalError | InterfaceError):
        logger.error("The database failed: %s", error)
        detail = gettext("The database is out of reach or its disk is full. Nothing was saved. Try again.")
        return Response({"detail": detail}, 503)
    response = exception_handler(error, context)
    plain = {
        NotAuthenticated: gettext("Sign in, or send a token."),
        PermissionDenied: gettext("Your role in this corpus does not allow this. Ask its lead."),
        Http404: gettext("There is no such page, or it is not yours to see."),
    }
    if response and type(error) in plain:
        response.data = {"detail": plain[type(error)]}
    return response


def _flatten(detail: Any) -> str:
    if isinstance(detail, dict):
        return " ".join(f"{name}: {_flatten(value)}" for name, value in detail.items())
    return " ".join(map(_flatten, detail)) if isinstance(detail, list) else str(detail)
