"""What every detector is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from detection.messages import Message
from detection.treebank.edits import Edit
from detection.treebank.features import NodeFeatures
from detection.treebank.forest import Forest
from detection.treebank.raw_files import RawFile
from detection.treebank.rules import Classes, rule_classes
from detection.treebank.tagset import Tagset
lazy from detection.treebank.typos.judging import Typos, find_typos


@dataclass(frozen=True, eq=False)
class Study:
    """A corpus under examination."""

    forest: Forest
    tagset: Tagset
    markov: int = 1
    max_score: float | None = None
    with_reserve: bool = False  # whether to return the findings that only verdicts can bring forward
    report: Callable[[float], object] = lambda share: None  # is told how much of the work is done
    raw_files: Sequence[RawFile] = ()  # the plain text of its sentences, where that is at hand
    _classes: dict[int, Classes] = field(default_factory=dict)

    @cached_property
    def features(self) -> NodeFeatures:
        return NodeFeatures(self.forest, self.tagset)

    @cached_property
    def typos(self) -> Typos:
        return find_typos(self.features)

    @cached_property
    def mistyped(self) -> frozenset[int]:
        """The nodes whose labels are illegal. A label outside the tag set that the corpus uses regularly is not."""
        return frozenset(typo.node for typo in self.typos.found)

    def classes(self, markov: int) -> Classes:
        if markov not in self._classes:
            self._classes[markov] = rule_classes(self.forest, self.tagset, markov)
        return self._classes[markov]


class Kind(StrEnum):
    """What is thought to be wrong, whichever detector thinks so."""

    MISTYPED_LABEL = "mistyped_label"
    WORD = "word"
    TAG = "tag"
    HEAD_MARK = "head_mark"
    CATEGORY = "category"
    FUNCTION_TAG = "function_tag"
    STRUCTURE = "structure"


class Flag(NamedTuple):
    """A suspicious rule or pattern."""

    detector: str
    rule: str  # names the flag in every scan
    usual: tuple[int, ...] = ()  # nodes that show how the corpus usually does it


class Fix(NamedTuple):
    """A suggestion: an edit to make at the flagged node."""

    title: Message
    edit: Edit


class Finding(NamedTuple):
    """One occurrence of a flag."""

    node: int
    score: float  # the chance of an error, from 0 to 1; the published detectors give their own scores
    flag: Flag
    reason: Message
    fixes: tuple[Fix, ...] = ()
    reserve: bool = False  # too weak, or too close to a stronger one, to be shown for now
    features: bytes | None = None  # what the queue learns from: see `ranking.families`
    kind: Kind | None = None  # only a project's own check has none


class Detector(NamedTuple):
    name: str
    title: str
    find: Callable[[Study], list[Finding]]  # the most suspicious first
