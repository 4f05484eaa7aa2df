"""How often flags are right: the paper's tables, each detector and kind, the fall along the queue, and samples."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import Count, Q
from scipy.stats import binomtest

from vtbreview.corpora.models import Corpus
from vtbreview.review import filters
from vtbreview.scans.models import FLAGGED, KIND_TITLES, TRUE_ERRORS, Outcome, Sample, State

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
            "decided": reviewed and state in filters.STATES["decided"],
            "errors": reviewed and state in TRUE_ERRORS,
        }
        total.update({name: count * fact for name, fact in facts.items()})
    counts = {name: total[name] for name in ("detected", "corrected", "decided", "errors")}
    precision = 100 * total["corrected"] / total["detected"] if total["detected"] else None
    return counts | {"precision": precision} | proportion(total["errors"], total["decided"])


def published(corpus: Corpus) -> list[Row]:
    detected = corpus.occurrences.filter(state__in=filters.STATES["detected"], finding__ec__isnull=False)
    sizes = {f"in_{name}": Count("id", filter=members) for name, members in filters.PUBLISHED.items()}
    groups: list[Any] = list(detected.values("state", "changed", reviewed=REVIEWED).annotate(**sizes))
    return [
        {
            "name": name,
            **_measures((each["state"], each["changed"], each["reviewed"], each[f"in_{name}"]) for each in groups),
        }
        for name in filters.PUBLISHED
    ]


def detectors(corpus: Corpus) -> list[Row]:
    """Each flagged occurrence counts for the detector whose reason it shows, which a verdict fixes."""
    return [{"name": name, **measures} for name, measures in sorted(_measures_by(corpus, "finding__detector").items())]


def kinds(corpus: Corpus) -> list[Row]:
    """The flags of the project's checks have no kind, and are left out."""
    measures = _measures_by(corpus, "finding__kind")
    return [{"name": kind, **measures[kind]} for kind in KIND_TITLES if kind in measures]


def _measures_by(corpus: Corpus, field: str) -> dict[str, Row]:
    flagged = corpus.occurrences.filter(state__in=FLAGGED, sample=None).annotate(reviewed=REVIEWED)
    groups = defaultdict(list)
    counts = flagged.values_list(field, "state", "changed", "reviewed").annotate(Count("id"))
    for name, *counted in counts:
        groups[name].append(tuple(counted))
    return {name: _measures(counted) for name, counted in groups.items()}


def curve(corpus: Corpus) -> list[Row]:
    """Return true errors per hundred verdicts, in the order in which the flags were decided."""
    decided = filters.filtered(corpus, state="decided").filter(REVIEWED, filters.FROM_DETECTORS)
    decided = decided.order_by("judged", "id")
    errors = [state != State.FALSE_ALARM for state in decided.values_list("state", flat=True)]
    step = STEP * max(1, len(errors) // (60 * STEP))
    runs = [(start, errors[start : start + step]) for start in range(0, len(errors), step)]
    return [
        {"judged": start + len(run), "errors": 100 * sum(run) / len(run)}
        for start, run in runs
        if not start or len(run) >= step / 4
    ]


def samples(corpus: Corpus) -> list[Row]:
    """Estimate, for each sample, how many trees had an error among those that it was drawn from."""
    return [_estimate(sample) for sample in corpus.samples.all()]


def _estimate(sample: Sample) -> Row:
    """The verdicts count whatever has become of their sentences since."""
    groups = sample.occurrences.values_list("outcome", "changed").annotate(Count("id"))
    row = _measures((outcome, changed, outcome != Outcome.NONE, count) for outcome, changed, count in groups)
    for end in ("share", "low", "high"):
        row[f"trees_{end}"] = round(row[end] * sample.population / 100) if row["decided"] else None
    return {"name": sample.name, "population": sample.population, **row}
