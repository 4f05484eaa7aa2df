"""The pages of working together: the team, adjudication, and questions for the guidelines."""

from django.core.paginator import Paginator
from django.db.models import Max, Q, QuerySet

from vtbreview.accounts.views import SignedInRequest
from vtbreview.corpora import members
from vtbreview.corpora.access import Context, corpus_page
from vtbreview.corpora.models import Corpus, Role
from vtbreview.review import assignments, filters, threads
from vtbreview.review.items import Item, items
from vtbreview.review.models import Kind, Proposal, Scope
from vtbreview.review.records import standing_of
from vtbreview.review.services.proposals import tree_now
from vtbreview.review.summaries import drawn_proposal
from vtbreview.scans.models import CONTESTED, JUDGED, Occurrence, Outcome, State


@corpus_page("review/team.html", Role.LEAD)
def team(request: SignedInRequest, corpus: Corpus) -> Context:
    assigned = assignments.progress(corpus, assignments.in_corpus(corpus))
    return {
        "members": corpus.members.select_related("user"),
        "invitations": members.open_invitations().filter(corpus=corpus),
        "assignments": [(each, assignments.overlaps(corpus, each.assignment)) for each in assigned],
        "roles": Role.choices,
        "scopes": Scope.choices,
    }


@corpus_page("review/adjudication.html", Role.LEAD)
def adjudication(request: SignedInRequest, corpus: Corpus) -> Context:
    rulings = corpus.verdicts.in_force().filter(final=True)
    by_rule = ("finding__flag", "id")
    lists: dict[str, QuerySet[Occurrence]] = {
        "contested": corpus.occurrences.filter(state__in=CONTESTED).order_by(*by_rule),
        "halfway": corpus.occurrences.filter(state=State.OPEN, double=True, outcome=Outcome.HALFWAY).order_by(*by_rule),
        "ruled": Occurrence.objects.filter(pk__in=rulings.values("occurrence"), state__in=JUDGED)
        .annotate(last=Max("verdicts", filter=Q(verdicts__final=True)))
        .order_by("-last"),
    }
    showing = next((name for name in lists if name in request.GET), "contested")
    listed, search = lists[showing], request.GET.get("search", "").replace("\0", "").strip()
    if search:
        listed = listed.filter(filters.condition("rule", search) | filters.condition("file", search))
    page = Paginator(listed.values_list("id", flat=True), 1).get_page(request.GET.get("page"))
    last = rulings.filter(author=request.user, whole_rule=False).select_related("decision", "finding__flag").last()
    counts = {name: each.count() for name, each in lists.items()}
    context: Context = {"page": page, "showing": showing, "counts": counts, "search": search}
    context["last"] = last if last and last.kind != Kind.CLEARED else None
    for item in items(corpus, request.user, list(page)):
        context |= {"item": item, "opinions": _opinions(item)}
    return context


def _opinions(item: Item) -> list[Context]:
    """Give each reviewer's verdict with the tree that choosing it would leave."""
    standing, sentence = standing_of(item["occurrence"]), item["sentence"]
    offered = {opinion.id: opinion.proposal for opinion in standing.opinions}
    proposals = Proposal.objects.in_bulk(filter(None, offered.values()))
    reviews = sorted((each for each in item["verdicts"] if not each.final), key=lambda each: each.author.username)
    opinions = []
    for verdict in reviews:
        is_new = standing.ruling is not None and verdict.decision_id > standing.ruling.decision
        opinion: Context = {"verdict": verdict, "is_new": is_new}
        if proposal := proposals.get(offered[verdict.pk]):
            opinion["tree"] = drawn_proposal(proposal, sentence)
            opinion["reasons"] = proposal.verdicts.filter(author=verdict.author).exclude(decision__reason="")
            opinion["outdated"] = tree_now(proposal, sentence) is None
            opinion["saved"], opinion["rejected"] = proposal.pk in standing.applied, proposal.pk in standing.rejected
        opinions.append(opinion)
    return opinions


@corpus_page("review/questions.html")
def questions(request: SignedInRequest, corpus: Corpus) -> Context:
    search = request.GET.get("search", "")
    found = threads.questions(corpus, request.user, search)
    if "unanswered" in request.GET:
        found = [question for question in found if not question.is_answered]
    page = Paginator(found, 25).get_page(request.GET.get("page"))
    shown = items(corpus, request.user, [question.occurrence for question in page])
    return {"page": page, "search": search, "rows": list(zip(page, shown, strict=True))}
