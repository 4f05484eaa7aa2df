"""Breaches of the tag set and of the form of a tree. What the corpus does regularly is a convention, and no breach."""

from detection.detectors.form.heads import unusual_heads
from detection.detectors.form.mistyped import mistyped_labels
from detection.detectors.form.traces import lonely_traces
from detection.findings import Finding, Study
from detection.messages import _
from detection.ranking.suspects import Evidence


def find(study: Study) -> list[Finding]:
    """A mistyped label is mended first, so nothing that may only follow from one is flagged beside it."""
    labels = mistyped_labels(study)
    mistyped = [finding.node for finding in labels]
    findings = [*labels, *unusual_heads(study.features, mistyped), *lonely_traces(study.features, mistyped)]
    strongest: dict[int, Finding] = {}
    for finding in sorted(findings, key=lambda finding: (-finding.score, finding.node)):
        strongest.setdefault(finding.node, finding)
    return list(strongest.values())


EVIDENCE = Evidence("form", _("Tag set and form"), find=find)
MISTYPED = EVIDENCE._replace(find=mistyped_labels)
