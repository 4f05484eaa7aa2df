"""The pages of working together: the team, adjudication, and questions for the guidelines."""

from django.core.paginator import Paginator

from vtbreview.accounts.views import SignedInRequest
from vtbreview.corpora import members
from vtbreview.corpora.access import Context, corpus_page
from vtbreview.corpora.comparing import compared
from vtbreview.corpora.models import Corpus, Role
from vtbreview.review import queue, sheets, states
from vtbreview.review.items import items
from vtbreview.review.models import CONTESTED, Kind, Scope, State
from vtbreview.review.views import finders


@corpus_page("review/team.html", Role.LEAD)
def team(request: SignedInRequest, corpus: Corpus) -> Context:
    return {
        "members": corpus.members.select_related("user"),
        "invitations": members.open_invitations().filter(corpus=corpus),
        "assignments": queue.assignments(corpus),
        "roles": Role.choices,
        "scopes": Scope.choices,
        "detectors": finders(),
    }


@corpus_page("review/adjudication.html", Role.LEAD)
def adjudication(request: SignedInRequest, corpus: Corpus) -> Context:
    contested = corpus.occurrences.filter(state__in=CONTESTED)
    halfway = corpus.occurrences.filter(state=State.OPEN, double=True, first_reviewer__isnull=False)
    listed = (halfway if "halfway" in request.GET else contested).order_by("flag", "id").values_list("id", flat=True)
    page = Paginator(listed, 1).get_page(request.GET.get("page"))
    last = corpus.verdicts.filter(author=request.user, final=True).select_related("occurrence__flag").last()
    context = {"page": page, "contested": contested.count(), "halfway": halfway.count()}
    if last and last.kind != Kind.CLEARED:
        context |= {"last": last, "last_change": corpus.changes.filter(batch=last.batch, undoings=None).first()}
    for item in items(list(page), request.user):
        occurrence, text = item["occurrence"], item["sentence"].text
        said = states.standing([occurrence.pk])[occurrence.pk]
        trees = compared(
            [
                (text, (verdict.proposal and (states.proposed_now(verdict) or verdict.proposal)) or text)
                for verdict in said
            ]
        )
        opinions = [(verdict, verdict.proposal and pair["after"]) for verdict, pair in zip(said, trees, strict=True)]
        context |= {"item": item, "opinions": opinions, "notes": occurrence.notes.select_related("author")}
    return context


@corpus_page("review/questions.html")
def questions(request: SignedInRequest, corpus: Corpus) -> Context:
    page = Paginator(sheets.questioned(corpus, request.user), 25).get_page(request.GET.get("page"))
    return {"page": page, "items": items([each.pk for each in page], request.user)}
