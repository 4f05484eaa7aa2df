"""The library's front door: from a corpus to its findings."""

from dataclasses import dataclass

from detection.detectors import DEFAULT, DETECTORS
from detection.detectors.base import Finding, Study
from detection.detectors.published import METHODS
from detection.messages import Refusal, _
from detection.treebank import tagset
from detection.treebank.forest import Forest


@dataclass(frozen=True)
class Settings:
    detector: str = DEFAULT
    tagset: str = ""  # by default, the one that covers the corpus
    markov: int = 1
    max_score: float | None = None

    def __post_init__(self) -> None:
        if self.detector not in DETECTORS:
            raise Refusal(_("There is no detector {name}."), name=self.detector)
        if self.max_score is not None and self.detector not in METHODS:
            raise Refusal(_("A highest score applies to one detector only: ec, wds or bgs."))


def scan(forest: Forest, settings: Settings = Settings()) -> tuple[Study, list[Finding]]:
    """Return the study that was made, which names the tag set, and the findings, most suspicious first."""
    study = Study(forest, tagset.choose(forest, settings.tagset), settings.markov, settings.max_score)
    return study, DETECTORS[settings.detector].find(study) if len(forest) else []
