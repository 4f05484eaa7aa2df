"""Errors of structure: a node attached too high or too low, a bracket too many or too few, an improbable phrase.

The imports are lazy because Numba takes a second to load, which commands and servers that run no scan can spare.
"""

from detection.findings import Study
from detection.messages import _
from detection.ranking.suspects import Evidence, Suspects
lazy from detection.detectors.attachment.configurations import Configurations
lazy from detection.detectors.attachment.phrases import improbable_phrases
lazy from detection.detectors.attachment.repairs import likely_repairs


def suspects(study: Study) -> list[Suspects]:
    configurations = Configurations(study.features)
    return [*likely_repairs(study.features, configurations), improbable_phrases(study.features, configurations)]


EVIDENCE = Evidence("attachment", _("Attachment and brackets"), suspects=suspects)
