"""How likely a label is to be mistyped where there is no tag set, so that any label may be legal."""

from detection.chances import slip_chance
from detection.treebank.forest import Forest
from detection.treebank.labels import category
from detection.treebank.typos import spelling
from detection.treebank.typos.readings import Reader, Reading
from detection.treebank.typos.usage import SLIP_RARITY, TYPO_RARITY, Level, is_regular

WORTH_FLAGGING = 0.1  # a rare label with a lower chance is just a rare label
REPEATED_RARITY = 30  # few repeat a typo often: one made n times is at least n times this much rarer than its label


def near_miss_chance(reader: Reader, node: int, level: Level, reading: Reading | None) -> float:
    """Return the chance, from 0 to 1, that `reading` was meant."""
    usage, typed = reader.usage, reader.features.shown(node)
    times = usage.times_with_variants(typed, level)
    other = usage.other_level(typed, level)
    if other is Level.PHRASE:  # the reverse may be a word in several parts, which is rare and yet right
        usual_times = usage.category_times(category(typed), other)
        return slip_chance(times - 1, usual_times) if times * TYPO_RARITY <= usual_times else 0
    if reading is None:
        return 0
    usual_times = usage.times(reading.label, level)
    if times * TYPO_RARITY > usual_times:
        return 0
    if reader.is_plain_slip(node, reading) and not other:
        return usual_times / (usual_times + times)
    if reading.slips > 1 or reading.text:
        return 0
    if reading.coindex and not _has_partner(reader.forest, node, reading.coindex):
        return 0
    return _wrong_letter_chance(reader, node, level, reading, times)


def _wrong_letter_chance(reader: Reader, node: int, level: Level, reading: Reading, times: int) -> float:
    """A tag set has near neighbours of its own, such as `NN` and `NNS`, and the more so the more labels it has.

    So a near miss is suspect only as far as the corpus has the usual label in its place, unless letters
    are swapped or doubled.
    """
    usage, contexts, typed = reader.usage, reader.contexts, reader.features.shown(node)
    usual_times, alike = usage.times(reading.label, level), contexts.times_alike(reading.label, level, node)
    has_own_place = contexts.times_alike(typed, level, node) - 1 > alike
    is_swap_or_doubling = spelling.is_swap_or_doubling(typed, reading.label) and not has_own_place
    rarity = times * (TYPO_RARITY if is_swap_or_doubling else REPEATED_RARITY)
    if is_regular(times, usual_times, rarity):
        return 0
    support = usual_times if is_swap_or_doubling else alike
    return support / (support + times * min(len(usage.nodes[level]), SLIP_RARITY))


def _has_partner(forest: Forest, node: int, index: str) -> bool:
    """Without a trace to match, the number may belong to the label, as in `NP-OB2`."""
    return any(leaf[0] == "*" and leaf.endswith(index) for leaf in forest.leaves(forest.sentence[node]))
