from django.utils.translation import gettext
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from vtbreview.accounts.models import Token, User, digest


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        token = Token.objects.select_related("user").filter(digest=digest(key), user__is_active=True).first()
        if not token:
            raise AuthenticationFailed(gettext("This token is unknown or has been revoked."))
        return token.user, token
