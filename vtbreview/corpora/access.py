"""Every page and API route reaches its corpus through `corpus_for`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from vtbreview.accounts.api import SignedInViewSet
from vtbreview.accounts.models import User
from vtbreview.accounts.views import SignedInRequest
from vtbreview.corpora.models import Corpus, Role
from vtbreview.jobs.models import NO_SUBJECT, Job

Context = dict[str, Any]


def corpus_for(user: User, corpus_id: int, role: str, *, deleted: bool = False) -> Corpus:
    """To an outsider, a corpus does not exist."""
    corpus = get_object_or_404(Corpus.objects.open_to(user, deleted=deleted), pk=corpus_id)
    if not corpus.allows(role):
        raise PermissionDenied
    return corpus


def imports_of(user: User) -> QuerySet[Job]:
    """The jobs of a person's uploads, unless they have stopped leading the corpus. It need not be there yet."""
    led = user.memberships.filter(role=Role.LEAD, corpus__deleted=None).values("corpus")
    uploads = Job.objects.filter(Q(kind="import") | Q(after__kind="import"), owner=user)
    return uploads.filter(Q(subject__in=led) | Q(subject=NO_SUBJECT))


def corpus_page(
    template: str, role: str = Role.VIEWER
) -> Callable[[Callable[..., Context]], Callable[..., HttpResponse]]:
    """Make a page from a function that takes the request and the corpus, and returns the template's context."""

    def decorate(context: Callable[..., Context]) -> Callable[..., HttpResponse]:
        @wraps(context)
        def page(request: SignedInRequest, corpus_id: int, **kwargs: Any) -> HttpResponse:
            corpus = corpus_for(request.user, corpus_id, role)
            shared = {"corpus": corpus, "api": f"/api/corpora/{corpus.pk}/"}
            shared |= {"leads": corpus.allows(Role.LEAD), "annotates": corpus.allows(Role.ANNOTATOR)}
            return render(request, template, shared | context(request, corpus, **kwargs))

        return page

    return decorate


class InCorpus(SignedInViewSet):
    # Routes below a corpus. Viewers read and leads write, unless `roles` says otherwise for an action.
    roles: dict[str, str] = {}
    corpus: Corpus

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        role = self.roles.get(self.action, Role.VIEWER if request.method in SAFE_METHODS else Role.LEAD)
        self.corpus = corpus_for(self.user, kwargs["corpus_id"], role)
