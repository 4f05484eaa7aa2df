import secrets

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.http import HttpRequest
from django.utils.http import urlsafe_base64_encode

from detection.treebank.labels import fold
from vtbreview.accounts.models import Token, User, digest


@transaction.atomic
def first_lead() -> User:
    """Return the first lead, who exists from the start so that corpora can be imported for them."""
    return User.objects.filter(is_superuser=True).first() or User.objects.create_superuser("lead")


def is_taken(name: str, *, apart_from: User) -> bool:
    """Names that differ only in case or spelling, such as `an` and `An`, would be taken for each other."""
    others = User.objects.exclude(pk=apart_from.pk or 0).values_list("username", flat=True)
    return fold(name) in map(fold, others)


def welcome_path(lead: User) -> str:
    """Return a link that signs the first lead in once, for as long as they have no password."""
    return f"/welcome/{default_token_generator.make_token(lead)}/"


def reset_path(user: User) -> str:
    return f"/reset/{urlsafe_base64_encode(str(user.pk).encode())}/{default_token_generator.make_token(user)}/"


def public_link(path: str, request: HttpRequest) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def create_token(*, user: User, name: str) -> tuple[Token, str]:
    key = secrets.token_urlsafe(32)
    return Token.objects.create(user=user, name=name, digest=digest(key)), key
