"""Errors of structure: a node attached too high or too low, a bracket too many or too few, an improbable phrase."""

from detection.findings import Study
from detection.messages import _
from detection.ranking.suspects import Evidence, Suspects


def suspects(study: Study) -> list[Suspects]:
    # Numba takes a second to load, which commands and servers that run no scan need not wait for.
    from detection.detectors.attachment.configurations import Configurations
    from detection.detectors.attachment.phrases import improbable_phrases
    from detection.detectors.attachment.repairs import likely_repairs

    configurations = Configurations(study.features)
    return [*likely_repairs(study.features, configurations), improbable_phrases(study.features, configurations)]


EVIDENCE = Evidence("attachment", _("Attachment and brackets"), suspects=suspects)
