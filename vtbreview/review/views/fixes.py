"""The page of one bulk fix: how it went, and what it leaves alone, by reason."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.db.models import Count, Min
from django.shortcuts import get_object_or_404
from django.utils.http import urlencode

from vtbreview.accounts.views import SignedInRequest
from vtbreview.corpora.access import Context, corpus_page
from vtbreview.corpora.models import Corpus
from vtbreview.corrections import fixes
from vtbreview.review import receipts
from vtbreview.review.models import Cause, FixPreview, SkippedMatch
from vtbreview.review.services import previews
from vtbreview.review.services.previews import Search
from vtbreview.review.views.search import EDITS, WITHOUT_TEXT

REASONS_A_PAGE, EXAMPLES, MATCHES_A_PAGE = 20, 5, 100


class Group(NamedTuple):
    """The matches that share a reason."""

    first: int  # the lowest of their ids, which names the group in an address
    reason: list[Any]  # a stored message
    size: int
    is_held: bool
    shown: list[SkippedMatch]


@corpus_page("review/fix.html")
def fix(request: SignedInRequest, corpus: Corpus, pk: int) -> Context:
    """List each reason with a few of its matches, or with `?reason=` all the matches of one."""
    preview = get_object_or_404(previews.visible_to(corpus, request.user), pk=pk)
    again = {name: getattr(preview, name) for name in Search._fields}
    context: Context = {
        "current_tab": "search",
        "preview": preview,
        "edit": EDITS.get(preview.op, preview.op),
        "text": "" if preview.op in WITHOUT_TEXT else preview.text,
        "search": urlencode(again | {"preview": preview.pk}),
        "unchanged": preview.skipped.unchanged().count(),
    }
    if preview.decision:
        context |= {"report": receipts.fix_report(preview.decision), "change": receipts.own_change(preview.decision)}
    return context | _by_reason(preview, request.GET.get("reason"), request.GET.get("page"))


def _by_reason(preview: FixPreview, chosen: str | None, page_number: str | None) -> Context:
    counts = preview.skipped.values("cause", "reason").annotate(first=Min("id"), size=Count("id"))
    groups = [
        Group(each["first"], each["reason"], each["size"], each["cause"] == Cause.HELD, [])
        for each in counts.order_by("-size", "first")
    ]
    groups.sort(key=lambda group: not group.is_held)
    skipped = preview.skipped.select_related("sentence__file")
    if opened := next((group for group in groups if str(group.first) == chosen), None):
        matches = Paginator(skipped.filter(reason=opened.reason), MATCHES_A_PAGE).get_page(page_number)
        return {
            "page": matches,
            "groups": _with_phrases(preview, [opened._replace(shown=list(matches))]),
            "opened": True,
        }
    page = Paginator(groups, REASONS_A_PAGE).get_page(page_number)
    groups = [group._replace(shown=list(skipped.filter(reason=group.reason)[:EXAMPLES])) for group in page]
    return {"page": page, "groups": _with_phrases(preview, groups)}


def _with_phrases(preview: FixPreview, groups: Sequence[Group]) -> list[tuple[Group, list[Any]]]:
    """Give each group its rows: a match, with the label and the words that it had."""
    matches = previews.matches_of(preview)
    shown = {(match.sentence_id, match.node) for group in groups for match in group.shown}
    phrases = fixes.phrases(matches.take(matches.among(shown)))
    return [(group, [(match, *phrases[match.sentence_id, match.node]) for match in group.shown]) for group in groups]
