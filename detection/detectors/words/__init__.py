"""Errors in the words themselves: their spelling, their segmentation, and their agreement with the raw text."""

from detection.detectors.words import raw_text, segmentation, spelling
from detection.findings import Finding, Study
from detection.messages import _
from detection.ranking.suspects import Evidence
from detection.treebank.vocabulary import Vocabulary


def find(study: Study) -> list[Finding]:
    """Return the likeliest finding on each word."""
    vocabulary = Vocabulary(study.forest)
    findings = [finding for part in (raw_text, spelling, segmentation) for finding in part.find(study, vocabulary)]
    likeliest: dict[int, Finding] = {}
    for finding in sorted(findings, key=lambda finding: -finding.score):
        likeliest.setdefault(finding.node, finding)
    return list(likeliest.values())


EVIDENCE = Evidence("word", _("Words"), find=find)
