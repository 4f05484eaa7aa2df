"""How often flags are right: the paper's tables, each detector, the fall along the queue, and random samples."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import Count, Q
from scipy.stats import binomtest

from vtbreview.corpora.models import Corpus
from vtbreview.review import queue, sampling
from vtbreview.review.models import FLAGGED, SAMPLE, TRUE_ERRORS, State

Row = dict[str, Any]
REVIEWED = Q(first_reviewer__isnull=False)  # not merely changed along with a neighbour
STEP = 100  # flags for each point of the curve


def proportion(hits: int, trials: int) -> Row:
    """Return a percentage with its 95% Wilson interval."""
    if not trials:
        return {"share": None, "low": None, "high": None}
    low, high = binomtest(hits, trials).proportion_ci(method="wilson")
    return {"share": 100 * hits / trials, "low": 100 * float(low), "high": 100 * float(high)}


def _measures(groups: Iterable[tuple[str, bool, bool, int]]) -> Row:
    """Add up counts of occurrences, each with their state, whether they were changed, and whether reviewed."""
    total = Counter[str]()
    for state, changed, reviewed, count in groups:
        facts = {
            "detected": True,
            "corrected": changed,
            "decided": reviewed and state in queue.STATES["decided"],
            "errors": reviewed and state in TRUE_ERRORS,
        }
        total.update({name: count * fact for name, fact in facts.items()})
    counts = {name: total[name] for name in ("detected", "corrected", "decided", "errors")}
    precision = 100 * total["corrected"] / total["detected"] if total["detected"] else None
    return counts | {"precision": precision} | proportion(total["errors"], total["decided"])


def published(corpus: Corpus) -> list[Row]:
    detected = corpus.occurrences.filter(state__in=queue.STATES["detected"], ec__isnull=False)
    sizes = {f"in_{name}": Count("id", filter=members) for name, members in queue.PUBLISHED.items()}
    groups: list[Any] = list(detected.values("state", "corrected", reviewed=REVIEWED).annotate(**sizes))
    return [
        {
            "name": name,
            **_measures((each["state"], each["corrected"], each["reviewed"], each[f"in_{name}"]) for each in groups),
        }
        for name in queue.PUBLISHED
    ]


def _grouped(corpus: Corpus, field: str, condition: Q) -> dict[str, Row]:
    groups = defaultdict(list)
    for name, *counted in (
        corpus.occurrences.filter(condition)
        .annotate(reviewed=REVIEWED)
        .values_list(field, "state", "corrected", "reviewed")
        .annotate(Count("id"))
    ):
        groups[name].append(tuple(counted))
    return {name: {"name": name, **_measures(counted)} for name, counted in sorted(groups.items())}


def detectors(corpus: Corpus) -> list[Row]:
    """Each flagged occurrence counts for the detector whose reason it shows."""
    return list(_grouped(corpus, "flag__detector", Q(state__in=FLAGGED) & ~Q(flag__detector=SAMPLE)).values())


def curve(corpus: Corpus) -> list[Row]:
    """Return true errors per hundred verdicts, in the order in which the flags were decided."""
    decided = queue.filtered(corpus, "decided").filter(REVIEWED, source="").order_by("judged", "id")
    errors = [state != State.FALSE_ALARM for state in decided.values_list("state", flat=True)]
    step = STEP * max(1, len(errors) // (60 * STEP))
    runs = [(start, errors[start : start + step]) for start in range(0, len(errors), step)]
    return [
        {"judged": start + len(run), "errors": 100 * sum(run) / len(run)}
        for start, run in runs
        if not start or len(run) >= step / 4
    ]


def samples(corpus: Corpus) -> list[Row]:
    """Estimate, for each sample, how many of the corpus's trees had an error when it was judged."""
    if not (names := sampling.sources(corpus)):
        return []
    rows, trees = _grouped(corpus, "source", Q(source__in=names)), corpus.sentences.filter(problem__isnull=True).count()
    return [
        rows[name]
        | {
            f"trees_{end}": round(rows[name][end] * trees / 100) if rows[name]["decided"] else None
            for end in ("share", "low", "high")
        }
        for name in names
    ]
