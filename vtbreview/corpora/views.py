from typing import cast

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from detection.treebank.reader import read_forest
from vtbreview.accounts.models import User, digest
from vtbreview.accounts.views import BACKEND, AccountForm, SignedInRequest
from vtbreview.corpora import members, outcomes
from vtbreview.corpora.access import Context, corpus_page
from vtbreview.corpora.models import Corpus
from vtbreview.web.ordering import ByCodePoint


@corpus_page("corpora/files.html")
def files(request: SignedInRequest, corpus: Corpus) -> Context:
    pages = Paginator(corpus.files.order_by(ByCodePoint("name")), 200)
    return {"page": pages.get_page(request.GET.get("page")), "last_upload": outcomes.last_upload(corpus)}


@corpus_page("corpora/file.html")
def file(request: SignedInRequest, corpus: Corpus, pk: int) -> Context:
    shown = get_object_or_404(corpus.files, pk=pk)
    page = Paginator(shown.sentences.order_by("number"), 100).get_page(request.GET.get("page"))
    forest = read_forest([each.text for each in page])
    return {"file": shown, "page": page, "rows": [(each, " ".join(forest.leaves(i))) for i, each in enumerate(page)]}


@login_not_required
def join(request: HttpRequest, key: str) -> HttpResponse:
    if invitation := members.open_invitations().filter(digest=digest(key)).first():
        form = None if request.user.is_authenticated else AccountForm(request.POST or None)
        if invitation.corpus.members.filter(user__pk=request.user.pk or 0).exists():
            return redirect("overview", invitation.corpus_id)  # a lead who tries their own link does not use it up
        if request.method != "POST" or (form and not form.is_valid()):
            return render(request, "corpora/join.html", {"invitation": invitation, "form": form})
        user = cast(User, form.save(commit=False) if form else request.user)
        if members.join(invitation=invitation, user=user):
            login(request, user, BACKEND)
            return redirect("overview", invitation.corpus_id)
    return render(request, "accounts/expired.html", status=410)
