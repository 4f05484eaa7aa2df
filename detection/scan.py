"""The library's front door: from a corpus to its findings."""

import math
from dataclasses import dataclass
from typing import Any

from detection.detectors import DEFAULT, DETECTORS
from detection.detectors.published import METHODS
from detection.findings import Finding, Study
from detection.messages import Refusal, _
from detection.treebank import tagset
from detection.treebank.forest import Forest, Path
from detection.treebank.tagset import Tagset
lazy from detection.treebank.edits.apply import apply_in_place  # NLTK takes a second to load
lazy from detection.treebank.trees import one_line, tree_at


@dataclass(frozen=True)
class Settings:
    detector: str = DEFAULT
    tagset: str | Tagset = ""  # a set or its name; by default, the one that covers the corpus
    markov: int = 1
    max_score: float | None = None

    def __post_init__(self) -> None:
        if self.detector not in DETECTORS:
            raise Refusal(_("There is no detector {name}."), name=self.detector)
        if self.max_score is not None and (self.detector not in METHODS or math.isnan(self.max_score)):
            raise Refusal(_("A highest score applies to one detector only: ec, wds or bgs."))


def scan(forest: Forest, settings: Settings | None = None, **options: Any) -> tuple[Study, list[Finding]]:
    """Return the study, which names the tag set, and the findings, most suspicious first.

    `options` go to the study. With `raw_files`, as `raw_files.among` gives them, words are checked against those.
    """
    settings = settings or Settings()
    study = Study(forest, tagset.choose(forest, settings.tagset), settings.markov, settings.max_score, **options)
    return study, DETECTORS[settings.detector].find(study) if len(forest) else []


def suggested(forest: Forest, finding: Finding, path: Path) -> str | None:
    """Return the finding's tree after its first suggestion, on one line."""
    if not finding.fixes:
        return None

    tree = tree_at(forest, int(forest.sentence[finding.node]))
    try:
        apply_in_place(tree, finding.fixes[0].edit._replace(path=path))
    except Refusal:
        return None
    return one_line(tree)
