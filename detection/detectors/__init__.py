"""The list of detectors. A new one is a file with an `EVIDENCE`, named here."""

from collections.abc import Callable
from functools import partial

from detection.detectors import attachment, form, heads, labels, mothers, ngrams, published, tags, words
from detection.findings import Detector, Finding, Study
from detection.messages import _
from detection.ranking.queue import rank
from detection.ranking.suspects import Evidence


def _alone(evidence: Evidence) -> Callable[[Study], list[Finding]]:
    """Even alone, a detector leaves the mistyped labels to `form`."""
    return partial(rank, [evidence], unshown=[] if evidence is form.EVIDENCE else [form.MISTYPED])


EVIDENCE = [module.EVIDENCE for module in (form, tags, labels, mothers, ngrams, attachment, words, heads)]
DEFAULT = "all"
DETECTORS = {
    detector.name: detector
    for detector in [
        Detector(DEFAULT, _("All the evidence, in one queue"), partial(rank, [*EVIDENCE, published.EVIDENCE])),
        *published.DETECTORS,
        *(Detector(each.name, each.title, _alone(each)) for each in EVIDENCE),
    ]
}
