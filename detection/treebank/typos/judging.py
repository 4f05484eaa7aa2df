"""Labels that are neither legal nor a convention of the corpus, each with what was probably meant."""

from typing import NamedTuple

from detection.arrays import Ints
from detection.chances import SLIP_RATE, slip_chance
from detection.treebank.features import NodeFeatures
from detection.treebank.forest import Forest
from detection.treebank.labels import category
from detection.treebank.typos.readings import Reader, Reading
from detection.treebank.typos.usage import CERTAIN, FEWEST_REGULAR, Level, Usage, is_regular

WORTH_FLAGGING = 0.1  # without a tag set, a rare label with a lower chance is just a rare label
TYPO_RARITY = 4  # a typo is at least this many times rarer than the labels near it
SLIP_RARITY = round(1 / SLIP_RATE)
HOUSE_SPELLING = 10  # other hyphens or case are a convention once they outnumber the legal category by this much
OPEN_ENDED = 2000  # a corpus with more labels than this coins them freely, so that a rare one is no surprise
SAMPLE = 20  # occurrences by which a repeated label is judged


class Typo(NamedTuple):
    """A node whose label is taken for mistyped."""

    node: int
    level: Level
    readings: dict[Reading, float]
    chance: float


def find_typos(features: NodeFeatures) -> tuple[Reader, list[Typo]]:
    """Return the typos, and the reader that weighed them."""
    usage = Usage(features)
    suspects = sort_out(usage)
    reader = Reader(usage)  # a new one, which knows every convention
    estimate = _chance_with_tagset if usage.has_tagset else _chance_without_tagset
    typos = []
    for label, level in suspects:
        for node in _judged_nodes(usage, label, level).tolist():
            readings = reader.weighed(node, level)
            chance = min(estimate(reader, node, level, next(iter(readings), None)), CERTAIN)
            if usage.has_tagset or chance >= WORTH_FLAGGING:
                typos.append(Typo(node, level, reader.safe(node, level, readings), chance))
    return reader, typos


def sort_out(usage: Usage) -> list[tuple[str, Level]]:
    """Accept the legal labels and the conventions, and return the rest. Each is judged beside the commoner ones."""
    used = usage.commonest_first()
    for label, level in used:
        if usage.is_legal(label, level):
            usage.accept(label, level)
    reader, suspects = Reader(usage), []
    for label, level in used:
        if usage.is_legal(label, level) or _is_convention(reader, label, level):
            usage.accept(label, level)
        else:
            suspects.append((label, level))
    return suspects


def _judged_nodes(usage: Usage, label: str, level: Level) -> Ints:
    """Leave out metadata, markers and, unless a tag set forbids them, words that are conjoined under their own tag."""
    features, nodes = usage.features, usage.nodes[level][label]
    nodes = nodes[features.real[nodes]]
    if level is Level.EMPTY:
        return nodes[~features.forest.is_word[nodes]]  # what the reader takes for a word here is a marker: `(CND *)`
    if not usage.has_tagset and usage.other_level(label, level) is Level.WORD:
        last = features.last_daughter[nodes]
        return nodes[(features.category[last] != features.category[nodes]) | (last == nodes + 1)]
    return nodes


def _is_convention(reader: Reader, label: str, level: Level) -> bool:
    usage, times = reader.usage, reader.usage.times(label, level)
    nodes = _judged_nodes(usage, label, level)
    if not len(nodes) or (not usage.has_tagset and len(usage.nodes[level]) > OPEN_ENDED):
        return True
    if other := usage.other_level(label, level):
        return is_regular(times, usage.category_times(category(label), other), SLIP_RARITY)
    if usage.has_tagset and times < FEWEST_REGULAR:
        return False
    if not usage.has_tagset and not _is_near_a_common_label(reader, int(nodes[0]), level):
        return True
    sample = nodes[:: len(nodes) // SAMPLE + 1].tolist()
    return sum(_is_typo(reader, node, level) for node in sample) <= len(sample) / 2


def _is_near_a_common_label(reader: Reader, node: int, level: Level) -> bool:
    """Most labels are not, and this spares weighing their trees."""
    usage, least = reader.usage, TYPO_RARITY * reader.usage.times(reader.features.shown(node), level)
    return any(each.slips <= 1 and usage.times(each.label, level) >= least for each in reader.readings(node, level))


def _is_typo(reader: Reader, node: int, level: Level) -> bool:
    """A typo is near a much commoner label, and stands where that one does. A convention has places of its own."""
    usage, contexts, typed = reader.usage, reader.contexts, reader.features.shown(node)
    reading = next(iter(reader.weighed(node, level)), None)
    if reading is None or reading.slips > 1:
        return False
    if not usage.has_tagset:
        return _chance_without_tagset(reader, node, level, reading) >= WORTH_FLAGGING
    times = usage.times(typed, level)
    is_rare = not is_regular(times, usage.times(reading.label, level), TYPO_RARITY)
    if reading.text:  # a digit or a sign may also make a tag of its own, as in `V2`
        return _is_plain_slip(reader, node, reading) and (is_rare or reading.text.isalpha())
    if _is_plain_slip(reader, node, reading):
        return times <= HOUSE_SPELLING * usage.category_times(category(reading.label), level)
    others_alike = contexts.times_alike(typed, level, node) - 1
    return is_rare and contexts.times_alike(reading.label, level, node) >= others_alike


def _is_plain_slip(reader: Reader, node: int, reading: Reading) -> bool:
    """Tell whether every letter is surely right, so that only a hyphen, a space or case is amiss."""
    if reading.text:
        follows_function_tag = "-" in reading.label and reading.text.islower()
        word = reader.forest.words[reader.forest.word[node]]
        return follows_function_tag or reader.lexicon.is_surely_one_word(reading.text, word)
    return not (reading.slips or reading.coindex or reading.mother)


def _chance_with_tagset(reader: Reader, node: int, level: Level, reading: Reading | None) -> float:
    """Only its other occurrences speak for a label that the tag set forbids, and all who keep the rule against it."""
    usage, typed = reader.usage, reader.features.shown(node)
    others = usage.times(typed, level) - 1
    if other := usage.other_level(typed, level):
        return slip_chance(others, usage.category_times(category(typed), other) + 1)
    if reading and _is_plain_slip(reader, node, reading):
        return 1
    return slip_chance(others, usage.legal[level].total() + 1)


def _chance_without_tagset(reader: Reader, node: int, level: Level, reading: Reading | None) -> float:
    """Any label may be legal, so a near miss is suspect only as far as the corpus has the usual label in its place."""
    if reading is None:
        return 0
    usage, typed = reader.usage, reader.features.shown(node)
    times, usual_times = usage.times(typed, level), usage.times(reading.label, level)
    if _is_plain_slip(reader, node, reading) and not usage.other_level(typed, level):
        return usual_times / (usual_times + times) if times * TYPO_RARITY <= usual_times else 0
    if reading.slips > 1 or reading.text or times * SLIP_RARITY > usual_times:
        return 0
    if reading.coindex and not _has_partner(reader.forest, node, reading.coindex):
        return 0
    return slip_chance(times, reader.contexts.times_alike(reading.label, level, node))


def _has_partner(forest: Forest, node: int, index: str) -> bool:
    """Without a trace to match, the number may belong to the label, as in `NP-OB2`."""
    return any(leaf[0] == "*" and leaf.endswith(index) for leaf in forest.leaves(forest.sentence[node]))
