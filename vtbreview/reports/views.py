import time
from typing import NamedTuple

from django.core.cache import cache
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import get_language

from vtbreview.accounts.views import SignedInRequest
from vtbreview.corpora.access import Context, corpus_page
from vtbreview.corpora.models import Corpus
from vtbreview.reports.charts import charts
from vtbreview.reports.report import report
from vtbreview.reports.tables import tables

QUICK_SECONDS = 0.25
FILES_SHOWN = 15


class Rendered(NamedTuple):
    html: str
    seconds: float


@corpus_page("reports/dashboard.html")
def dashboard(request: SignedInRequest, corpus: Corpus) -> Context:
    """Where the figures are slow to work out, the page opens with the last ones and then fetches fresh ones."""
    key = f"dashboard/{corpus.pk}/{corpus.created.timestamp()}/{get_language()}"
    last = cache.get(key)
    if last and last.seconds > QUICK_SECONDS and "fresh" not in request.GET:
        return {"figures": last.html, "cached": True}
    start, figures = time.perf_counter(), report(corpus)
    shown = tables(figures)
    shown["files"] = shown["files"]._replace(rows=shown["files"].rows[:FILES_SHOWN])
    context = {"corpus": corpus, "tables": shown, "charts": charts(figures), "now": timezone.now()}
    html = render_to_string("reports/figures.html", figures | context)
    cache.set(key, Rendered(html, time.perf_counter() - start), None)
    return {"figures": html}
