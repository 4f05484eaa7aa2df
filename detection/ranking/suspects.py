"""What the detectors hand to the queue."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from detection.arrays import Floats, Ints
from detection.chances import log_odds_of
from detection.findings import Finding, Kind, Study
from detection.treebank.features import codes

KINDS = list(Kind)
PUBLISHED = "published"  # the source whose suspects are all flagged, though they come last


class Suspects(NamedTuple):
    """Scored nodes, as arrays with one entry a suspect. Describing one costs far more, so it waits until wanted."""

    source: str  # the model or rule that found them
    nodes: Ints
    log_odds: Floats  # of an error
    kinds: Ints  # places in KINDS
    repairs: Ints  # equal, in every scan, for suspects with one label that would be mended alike
    describe: Callable[[int], Finding]  # the queue gives the finding its score and kind
    targets: Ints | None = None  # for repairs of structure: the phrase that each changes, besides the node's mother


def of_findings(source: str, findings: Sequence[Finding]) -> Suspects:
    """Each finding's score is its chance of being an error."""
    return Suspects(
        source,
        np.array([each.node for each in findings], int),
        log_odds_of(np.array([each.score for each in findings], float)),
        np.array([KINDS.index(each.kind or Kind.STRUCTURE) for each in findings], int),
        codes([each.reason.template for each in findings]),
        findings.__getitem__,
    )


class Context(NamedTuple):
    """Nodes that agree in these features are expected to agree in their label."""

    question: str
    features: str  # names from the question's `features`, with spaces between
    reason: str = ""  # only a context that a linguist can check by a search has one


class Evidence(NamedTuple):
    """What one detector brings to the queue. It has one of the last three."""

    name: str
    title: str
    contexts: Sequence[Context] = ()  # for the models of tags and labels
    suspects: Callable[[Study], list[Suspects]] | None = None  # from a model of its own
    find: Callable[[Study], list[Finding]] | None = None  # by a rule; each score is the chance of an error
