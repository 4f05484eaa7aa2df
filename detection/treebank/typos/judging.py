"""Labels that are neither legal nor a convention of the corpus, each with what was probably meant."""

from typing import NamedTuple

from detection.chances import slip_chance
from detection.treebank.features import NodeFeatures
from detection.treebank.labels import category
from detection.treebank.typos.conventions import accept_conventions, judged_nodes
from detection.treebank.typos.near_misses import WORTH_FLAGGING, near_miss_chance
from detection.treebank.typos.readings import Reader, Reading
from detection.treebank.typos.usage import CERTAIN, Level, Usage, rejects


class Typo(NamedTuple):
    """A node whose label is taken for mistyped."""

    node: int
    level: Level
    readings: dict[Reading, float]  # each with its probability, the likeliest first
    chance: float


class Typos(NamedTuple):
    found: list[Typo]
    reader: Reader  # which weighed them


def find_typos(features: NodeFeatures) -> Typos:
    usage = Usage(features)
    suspects = accept_conventions(usage)
    reader = Reader(usage)  # a new one, which knows every convention
    estimate = _chance_with_tagset if usage.has_tagset else near_miss_chance
    typos = []
    for label, level in suspects:
        for node in judged_nodes(usage, label, level).tolist():
            readings = reader.weighed(node, level)
            chance = min(estimate(reader, node, level, next(iter(readings), None)), CERTAIN)
            if usage.has_tagset or chance >= WORTH_FLAGGING:
                typos.append(Typo(node, level, reader.safe(node, level, readings), chance))
    return Typos(typos, reader)


def _chance_with_tagset(reader: Reader, node: int, level: Level, reading: Reading | None) -> float:
    """Only its other occurrences speak for a label that the tag set forbids, and all who keep the rule against it."""
    usage, typed = reader.usage, reader.features.shown(node)
    if rejects(usage.tagset, typed):
        return 1
    others = usage.times(typed, level) - 1
    if other := usage.other_level(typed, level):
        return slip_chance(others, usage.category_times(category(typed), other) + 1)
    if reading and reader.is_plain_slip(node, reading):
        return 1
    return slip_chance(others, usage.legal[level].total() + 1)
