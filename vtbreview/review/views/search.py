import numpy as np
from django.core.paginator import Paginator
from django.utils.translation import gettext_lazy as _

from detection.messages import Located, Refusal
from detection.treebank.reader import read_forest
from detection.treebank.search.identifiers import BY_IDENTIFIER
from detection.treebank.search.index import KINDS, how_read
from vtbreview.accounts.views import SignedInRequest
from vtbreview.corpora.access import Context, corpus_page
from vtbreview.corpora.models import Corpus, Sentence
from vtbreview.corrections import searching
from vtbreview.corrections.as_of import AsOf
from vtbreview.corrections.serializers import SearchQuery
from vtbreview.review.services import previews
from vtbreview.review.services.previews import Search
from vtbreview.scans.models import State

MATCHES_A_PAGE = 20
EDITS = {
    "relabel": _("Replace the label with…"),
    "category": _("Replace the category with…"),
    "function": _("Add the function tag…"),
    "remove_function": _("Remove the function tag…"),
    "head": _("Make it the head"),
    "remove_head": _("Remove its head mark"),
    "wrap": _("Wrap it in…"),
    "unwrap": _("Unwrap it"),
    "raise": _("Attach it higher"),
    "lower_left": _("Attach it to its left sister"),
    "lower_right": _("Attach it to its right sister"),
    "remove_empty": _("Remove the empty element"),
    "respell": _("Respell the word as…"),
    "rewrite": _("Rebuild it from a template…"),
}
WITHOUT_TEXT = ("", "head", "remove_head", "unwrap", "raise", "lower_left", "lower_right", "remove_empty")


@corpus_page("review/search.html")
def search(request: SignedInRequest, corpus: Corpus) -> Context:
    typed = {name: request.GET.get(name, "").replace("\0", "").strip() for name in (*Search._fields, "preview")}
    typed["kind"] = typed["kind"] if typed["kind"] in (*KINDS, BY_IDENTIFIER) else "pattern"
    if typed["kind"] == BY_IDENTIFIER:  # the form may still hold the edit of the search before
        typed |= {"op": "", "text": "", "mended": ""}
    context: Context = {
        **typed,
        "preview": None,
        "checks": corpus.checks.filter(removed=False),
        "edits": EDITS,
        "without_text": WITHOUT_TEXT,
    }
    if not typed["query"]:
        return context
    form = SearchQuery(data={name: value for name, value in typed.items() if value})
    if not form.is_valid():
        return context | {"errors": form.errors}
    data = dict(form.validated_data)
    preview_id = data.pop("preview", None)
    is_identifier = len(searching.search(corpus, BY_IDENTIFIER, data["query"]).sentence) > 0
    if is_identifier and _may_be_pasted(Search(**data)) and "as_pattern" not in request.GET:
        data["kind"] = BY_IDENTIFIER
    context |= {"is_identifier": is_identifier, "by_identifier": data["kind"] == BY_IDENTIFIER}
    try:
        found = previews.find(corpus=corpus, user=request.user, search=Search(**data), preview_id=preview_id)
    except Refusal as refusal:
        query, at = typed["query"], refusal.offset if isinstance(refusal, Located) else None
        return context | {"refusal": refusal.message, "at": None if at is None else (query[:at], query[at:] or " ")}

    page = Paginator(range(len(found.matches.node)), MATCHES_A_PAGE).get_page(request.GET.get("page"))
    context |= {"page": page, "results": found.results(max(0, page.start_index() - 1), page.end_index())}
    context["reading"] = how_read(data["kind"], data["query"], corpus.tagset)
    if preview := found.preview:
        context["preview"] = preview
        context["fix"] = data | {"as_of": preview.as_of, "preview": preview.pk}
        context["false_alarms"] = _false_alarms(corpus, found.matches)
        context["is_outdated"] = preview.as_of != AsOf.now(corpus, preview.kind).number
    return context


def _may_be_pasted(search: Search) -> bool:
    """The page starts with a search by pattern, so that kind alone may not have been chosen."""
    return search == Search("pattern", search.query)


def _false_alarms(corpus: Corpus, matches: searching.Matches) -> list[str]:
    """Name the matches, each as "sentence,node", that somebody has judged to be right as they are."""
    matching = set(np.unique(matches.sentence).tolist())
    cleared = corpus.occurrences.filter(state=State.FALSE_ALARM, sample=None)
    keys = {(each.sentence_id, each.key_now) for each in cleared if each.sentence_id in matching}
    texts = {pk: each.text for pk, each in Sentence.objects.in_bulk({pk for pk, _key in keys}).items()}
    forest, order = read_forest(list(texts.values())), {pk: i for i, pk in enumerate(texts)}
    node_ids = [(pk, n) for pk, n in matches.in_sentences(order).node_ids() if n < forest.sizes[order[pk]]]
    nodes = np.array([forest.first[order[pk]] + n for pk, n in node_ids], int)
    return [f"{pk},{n}" for (pk, n), key in zip(node_ids, forest.keys(nodes), strict=True) if (pk, key) in keys]
