from django.core.paginator import Paginator
from django.db.models import Exists, Min, OuterRef, QuerySet
from django.shortcuts import get_object_or_404

from vtbreview.accounts.views import SignedInRequest
from vtbreview.corpora.access import Context, corpus_page
from vtbreview.corpora.models import Corpus
from vtbreview.corrections.comparing import compared, with_trees
from vtbreview.corrections.models import ChangeSet, FileConflict, Revision


def _for_display(changes: QuerySet[ChangeSet]) -> QuerySet[ChangeSet]:
    undoing_waits = Exists(ChangeSet.objects.filter(undoes=OuterRef("pk"), pending=True))
    return changes.select_related("author", "approval__lead").annotate(undoing_waits=undoing_waits)


@corpus_page("corrections/history.html")
def history(request: SignedInRequest, corpus: Corpus) -> Context:
    changes = corpus.changes.filter(pending=True) if "pending" in request.GET else corpus.changes.all()
    if summary := request.GET.get("summary", "").replace("\0", ""):
        alike = Revision.objects.corrections().in_force().filter(change__corpus=corpus, summary=summary)
        changes = changes.filter(pk__in=alike.values("change"))
    page = Paginator(_for_display(changes), 10).get_page(request.GET.get("page"))
    firsts = Revision.objects.filter(change__in=[each.pk for each in page]).values("change").annotate(first=Min("id"))
    examples = (
        Revision.objects.filter(pk__in=firsts.values("first")).select_related("sentence__file").order_by("-change_id")
    )
    rows = list(zip(page, with_trees(examples), strict=True))
    return {"page": page, "rows": rows, "pending": corpus.changes.filter(pending=True).count()}


@corpus_page("corrections/change.html")
def change(request: SignedInRequest, corpus: Corpus, pk: int) -> Context:
    shown = get_object_or_404(_for_display(corpus.changes.all()), pk=pk)
    page = Paginator(shown.revisions.select_related("sentence__file"), 20).get_page(request.GET.get("page"))
    return {"current_tab": "history", "change": shown, "page": page, "pairs": with_trees(page)}


@corpus_page("corrections/conflicts.html")
def conflicts(request: SignedInRequest, corpus: Corpus) -> Context:
    listed = FileConflict.objects.open_in(corpus).select_related("old__file", "new__file")
    page = Paginator(listed, 10).get_page(request.GET.get("page"))
    pairs = compared([(conflict.old.text, conflict.new.text if conflict.new else "") for conflict in page])
    corrections = Revision.objects.corrections().in_force().filter(sentence__in=[each.old_id for each in page])
    made_by = {each.sentence_id: each.change for each in corrections.select_related("change__author")}
    rows = [(conflict, pair, made_by.get(conflict.old_id)) for conflict, pair in zip(page, pairs, strict=True)]
    return {"page": page, "rows": rows}
