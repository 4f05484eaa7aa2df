"""How far the work has come: by day, by file and by person, and when it may end."""

from collections import Counter, defaultdict
from datetime import datetime
from itertools import pairwise
from typing import Any

from django.db.models import Count, QuerySet
from django.utils import timezone

from vtbreview.corpora.models import Corpus
from vtbreview.corrections.models import Revision
from vtbreview.review.models import Kind
from vtbreview.review.progress import DAILY, totals
from vtbreview.scans.models import FLAGGED
from vtbreview.web.ordering import ByCodePoint

Row = dict[str, Any]
BREAK_SECONDS = 600  # a longer gap between two verdicts is not work


def by_day(corpus: Corpus) -> list[Row]:
    """Return the totals as they stood at the end of each day on which they moved, and today."""
    moves = {row.pop("day"): row for row in corpus.daily_counts.values("day", *DAILY)}
    rows, total = [], Counter[str]()
    for day in sorted({*moves, timezone.localdate()}):
        total.update(moves.get(day, {}))
        counts = {name: total[name] for name in DAILY}
        rows.append({"day": day, **counts, "error": total["true_error"] - total["corrected"]})
    return rows


def by_file(corpus: Corpus) -> list[Row]:
    """Return the files that have flags, those with the most work left first."""
    counts: dict[int, dict[str, int]] = defaultdict(dict)
    flagged = corpus.occurrences.filter(state__in=FLAGGED)
    for file, state, count in flagged.values_list("sentence__file", "state").annotate(Count("id")):
        counts[file][state] = count
    rows = [
        {"id": pk, "name": name, **totals(counts[pk])}
        for pk, name in corpus.files.values_list("id", "name")
        if pk in counts
    ]
    return sorted(rows, key=lambda row: (-row["open"] - row["error"], row["name"]))


def people(corpus: Corpus, standing: dict[tuple[int, str], str]) -> list[Row]:
    """Return each person's work. `standing` maps an occurrence and a name to a kind of verdict."""
    kinds, presses = (
        Counter((name, kind) for (_pk, name), kind in standing.items()),
        defaultdict[str, list[datetime]](list),
    )
    for name, created in corpus.verdicts.order_by("id").values_list("author__username", "created"):
        presses[name].append(created)
    corrected = dict(_in_force(corpus).values_list("change__author__username").annotate(Count("id")))
    rows = []
    for name in sorted(presses.keys() | corrected.keys()):
        gaps = ((later - earlier).total_seconds() for earlier, later in pairwise(presses[name]))
        counts = {kind: kinds[name, kind] for kind in Kind.values if kind != Kind.CLEARED}
        counts["blind"] = kinds[name, ""]
        work = {"sentences": corrected.get(name, 0), "hours": sum(gap for gap in gaps if gap < BREAK_SECONDS) / 3600}
        rows.append({"name": name, "judged": sum(counts.values()), **counts, **work})
    return rows


def pace(workers: list[Row], waiting: int, double_share: int) -> Row:
    """Return verdicts for each hour of work, and the hours that the waiting flags would take at that rate."""
    judged, hours = (sum(row[name] for row in workers) for name in ("judged", "hours"))
    if judged < 10 or not hours:
        return {"per_hour": None, "hours_left": None}
    return {"per_hour": judged / hours, "hours_left": waiting * (1 + double_share / 100) * hours / judged}


def commonest_corrections(corpus: Corpus) -> list[Row]:
    counted = _in_force(corpus).values("summary").annotate(count=Count("id"))
    return list(counted.order_by("-count", ByCodePoint("summary"))[:12])  # type: ignore[arg-type]


def _in_force(corpus: Corpus) -> QuerySet[Revision]:
    return Revision.objects.corrections().in_force().filter(change__corpus=corpus).order_by()
