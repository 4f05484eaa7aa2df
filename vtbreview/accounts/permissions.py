from typing import Any

from django.utils.translation import gettext
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

AUTHOR_HEADER = "X-Author"


class IsThePagesUser(IsAuthenticated):
    """A page names the person that it was opened for. A browser's tabs share one sign-in, which may change under it."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if not super().has_permission(request, view):
            return False
        if request.headers.get(AUTHOR_HEADER, str(request.user.pk)) != str(request.user.pk):
            raise AuthenticationFailed(gettext("Somebody else has signed in on this browser."))
        return True
