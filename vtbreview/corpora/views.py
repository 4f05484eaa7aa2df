from typing import cast

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.db.models import Count, Exists, Min, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from detection.treebank.reader import read_forest
from vtbreview.accounts.models import User, digest
from vtbreview.accounts.views import BACKEND, AccountForm, SignedInRequest
from vtbreview.corpora import members
from vtbreview.corpora.access import Context, corpus_page
from vtbreview.corpora.comparing import compared, with_trees
from vtbreview.corpora.models import ChangeSet, Corpus, Revision


@corpus_page("corpora/files.html")
def files(request: SignedInRequest, corpus: Corpus) -> Context:
    return {"page": Paginator(corpus.files, 200).get_page(request.GET.get("page"))}


@corpus_page("corpora/file.html")
def file(request: SignedInRequest, corpus: Corpus, pk: int) -> Context:
    shown = get_object_or_404(corpus.files, pk=pk)
    page = Paginator(shown.sentences.order_by("number"), 100).get_page(request.GET.get("page"))
    forest = read_forest([each.text for each in page])
    return {"file": shown, "page": page, "rows": [(each, " ".join(forest.leaves(i))) for i, each in enumerate(page)]}


@corpus_page("corpora/sentence.html")
def sentence(request: SignedInRequest, corpus: Corpus, pk: int) -> Context:
    shown = get_object_or_404(corpus.sentences.select_related("file"), pk=pk)
    near = dict(
        shown.file.sentences.filter(number__in=[shown.number - 1, shown.number + 1]).values_list("number", "id")
    )
    return {
        "sentence": shown,
        "previous": near.get(shown.number - 1),
        "next": near.get(shown.number + 1),
        "revisions": shown.revisions.select_related("change__author").order_by("-id"),
    }


@corpus_page("corpora/history.html")
def history(request: SignedInRequest, corpus: Corpus) -> Context:
    undoings = ChangeSet.objects.filter(undoes=OuterRef("pk"))
    changes = corpus.changes.select_related("author").annotate(undone=Exists(undoings))
    if "pending" in request.GET:
        changes = changes.filter(pending=True)
    if summary := request.GET.get("summary", "").replace("\0", ""):
        changes = changes.filter(
            pk__in=Revision.objects.filter(change__corpus=corpus, summary=summary).values("change")
        )
    page = Paginator(changes, 10).get_page(request.GET.get("page"))
    firsts = Revision.objects.filter(change__in=[each.pk for each in page]).values("change").annotate(first=Min("id"))
    examples = (
        Revision.objects.filter(pk__in=firsts.values("first")).select_related("sentence__file").order_by("-change_id")
    )
    rows = list(zip(page, with_trees(examples), strict=True))
    return {"page": page, "rows": rows, "pending": corpus.changes.filter(pending=True).count()}


@corpus_page("corpora/change.html")
def change(request: SignedInRequest, corpus: Corpus, pk: int) -> Context:
    shown = get_object_or_404(corpus.changes.annotate(undone=Count("undoings")), pk=pk)
    page = Paginator(shown.revisions.select_related("sentence__file"), 20).get_page(request.GET.get("page"))
    return {"change": shown, "page": page, "pairs": with_trees(page)}


@corpus_page("corpora/conflicts.html")
def conflicts(request: SignedInRequest, corpus: Corpus) -> Context:
    page = Paginator(corpus.clashes.select_related("old__file", "new__file"), 10).get_page(request.GET.get("page"))
    pairs = compared([(clash.old.text, clash.new.text if clash.new else "") for clash in page])
    return {"page": page, "rows": list(zip(page, pairs, strict=True))}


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
