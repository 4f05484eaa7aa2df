import numpy as np
from django.core.paginator import Paginator
from django.utils.translation import gettext as _

from detection.messages import Located, Refusal
from detection.treebank.edits import Edit
from detection.treebank.reader import read_forest
from detection.treebank.search.index import KINDS
from vtbreview.accounts.views import SignedInRequest
from vtbreview.corpora.access import Context, corpus_page
from vtbreview.corpora.models import Corpus, Sentence
from vtbreview.corrections import fixes, searching
from vtbreview.scans.models import State


@corpus_page("review/search.html")
def search(request: SignedInRequest, corpus: Corpus) -> Context:
    kind, query, op, text = (request.GET.get(name, "").replace("\0", "") for name in ("kind", "query", "op", "text"))
    kind = kind if kind in KINDS else "pattern"
    context: Context = {
        "kind": kind,
        "query": query,
        "op": op,
        "text": text,
    }
    context["checks"] = corpus.checks.filter(removed=False)
    context["operations"] = {
        "relabel": _("Replace the label with…"),
        "category": _("Replace the category with…"),
        "function": _("Add or remove the function tag…"),
        "head": _("Make it the head"),
        "wrap": _("Wrap it in…"),
        "unwrap": _("Unwrap it"),
        "raise": _("Attach it higher"),
        "lower_left": _("Attach it to its left sister"),
        "lower_right": _("Attach it to its right sister"),
        "remove_empty": _("Remove the empty element"),
        "respell": _("Respell the word as…"),
        "rewrite": _("Rebuild it from a template…"),
    }
    if not query.strip():
        return context
    try:
        matches = searching.search(corpus, kind, query)
    except Refusal as refusal:
        at = refusal.offset if isinstance(refusal, Located) else None
        return context | {"refusal": refusal.message, "at": None if at is None else (query[:at], query[at:] or " ")}
    page = Paginator(range(len(matches.node)), 20).get_page(request.GET.get("page"))
    rows = slice(max(0, page.start_index() - 1), page.end_index())
    return context | {
        "page": page,
        "false_alarms": _false_alarms(corpus, matches) if op else [],
        "as_of": matches.as_of,
        "results": fixes.results(matches, rows, Edit(op, text=text) if op else None),
    }


def _false_alarms(corpus: Corpus, matches: searching.Matches) -> list[str]:
    """Name the matches, each as "sentence,node", that somebody has judged to be right as they are."""
    matching = set(matches.sentence.tolist())
    cleared = corpus.occurrences.filter(state=State.FALSE_ALARM, sample=None)
    keys = {(each.sentence_id, each.key_now) for each in cleared if each.sentence_id in matching}
    texts = {pk: each.text for pk, each in Sentence.objects.in_bulk({pk for pk, _key in keys}).items()}
    forest, order = read_forest(list(texts.values())), {pk: i for i, pk in enumerate(texts)}
    places = [
        (pk, n)
        for pk, n in zip(matches.sentence.tolist(), matches.node.tolist(), strict=True)
        if pk in order and n < forest.sizes[order[pk]]
    ]
    nodes = np.array([forest.first[order[pk]] + n for pk, n in places], int)
    return [f"{pk},{n}" for (pk, n), key in zip(places, forest.keys(nodes), strict=True) if (pk, key) in keys]
