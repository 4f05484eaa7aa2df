"""The list of detectors. A new one is a file with an `EVIDENCE`, named here."""

from functools import partial

from detection.detectors import attachment, form, heads, labels, mothers, ngrams, published, tags, words
from detection.findings import Detector
from detection.messages import _
from detection.ranking.queue import rank

EVIDENCE = [module.EVIDENCE for module in (form, tags, labels, mothers, ngrams, attachment, words, heads)]
DEFAULT = "all"
DETECTORS = {
    detector.name: detector
    for detector in [
        Detector(DEFAULT, _("All the evidence, in one queue"), partial(rank, [*EVIDENCE, published.EVIDENCE])),
        *published.DETECTORS,
        *(Detector(each.name, each.title, partial(rank, [each])) for each in EVIDENCE),
    ]
}
