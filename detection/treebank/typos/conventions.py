"""Tell the labels that a corpus uses on purpose from those that may be mistyped."""

from collections import Counter
from enum import Enum, auto

from detection.arrays import Ints
from detection.treebank.labels import Label, category
from detection.treebank.typos.near_misses import WORTH_FLAGGING, near_miss_chance
from detection.treebank.typos.readings import Reader, Reading
from detection.treebank.typos.spelling import is_swap_or_doubling
from detection.treebank.typos.usage import (
    FEWEST_REGULAR,
    OTHER_LEVEL_RARITY,
    SLIP_RARITY,
    TYPO_RARITY,
    Level,
    Usage,
    is_regular,
    rejects,
)

HOUSE_SPELLING = 10  # other hyphens or case are a convention once they outnumber the legal spelling by this much
OPEN_ENDED = 2000  # a corpus with more labels than this coins them freely, so that a rare one is no surprise
SAMPLE = 20  # occurrences by which a repeated label is judged


class Vote(Enum):
    """What one use of a label says about the label."""

    TYPO = auto()
    CONVENTION = auto()
    ABSTAIN = auto()  # the corpus has neither this label nor the usual one in such a place anywhere else


def accept_conventions(usage: Usage) -> list[tuple[str, Level]]:
    """Accept the legal labels and the conventions, and return the rest. Each is judged beside the commoner ones."""
    used = usage.commonest_first()
    for label, level in used:
        if usage.is_legal(label, level):
            usage.accept(label, level)
    reader, suspects = Reader(usage), dict[tuple[str, Level], None]()
    for label, level in used:
        if (label, level) in suspects:
            continue
        if usage.is_legal(label, level) or _is_convention(reader, label, level):
            usage.accept(label, level)
        else:
            suspects |= dict.fromkeys(usage.variants(label, level))
    for label, level in suspects:
        if usage.is_legal(label, level):  # by a convention that was accepted after it
            usage.accept(label, level)
    return [(label, level) for label, level in suspects if label not in usage.legal[level]]


def judged_nodes(usage: Usage, label: str, level: Level) -> Ints:
    """Leave out metadata and, unless a tag set forbids them, words that are conjoined under their own tag."""
    features, nodes = usage.features, usage.nodes[level][label]
    nodes = nodes[features.real[nodes]]
    if not usage.has_tagset and usage.other_level(label, level) is Level.WORD:
        last = features.last_daughter[nodes]
        return nodes[(features.category[last] != features.category[nodes]) | (last == nodes + 1)]
    return nodes


def _is_convention(reader: Reader, label: str, level: Level) -> bool:
    """Decide the clear cases by counts alone, and the rest by a vote among the label's uses."""
    usage, nodes = reader.usage, judged_nodes(reader.usage, label, level)
    if not len(nodes):
        return True
    if rejects(usage.tagset, label):
        return False
    if not usage.has_tagset and len(usage.nodes[level]) > OPEN_ENDED:
        return True
    if other := usage.other_level(label, level):
        return _belongs_on_both_levels(usage, label, level, other)
    if usage.has_tagset and not _is_marker(usage, nodes, level):
        if usage.times_with_variants(label, level) < FEWEST_REGULAR:
            return _is_known_from_empties(usage, label, level)
    elif not _is_near_a_common_label(reader, int(nodes[0]), level):
        return True
    votes = Counter(_vote(reader, node, its_level) for node, its_level in _sample(usage, label, level))
    if not votes[Vote.TYPO] and not votes[Vote.CONVENTION]:
        return not usage.has_tagset  # only a tag set speaks against a label of which nothing is known
    return votes[Vote.CONVENTION] >= votes[Vote.TYPO]


def _belongs_on_both_levels(usage: Usage, label: str, level: Level, other: Level) -> bool:
    """Judge a phrase label on words, or a word tag on phrases."""
    times, usual_times = (usage.category_times(category(label), each) for each in (level, other))
    if level is Level.PHRASE and not usual_times and usage.category_times(category(label), Level.EMPTY):
        return True  # it is listed as a word tag only for its empty elements, as in `(WNP 0)`
    if usage.tags_words_as_phrases and (level is Level.PHRASE or times * OTHER_LEVEL_RARITY > usual_times):
        return True
    return is_regular(times, usual_times, SLIP_RARITY)


def _is_marker(usage: Usage, nodes: Ints, level: Level) -> bool:
    """Tell whether the leaves are all markers or zeros, such as `(CND *)` and `(C 0)`, whose labels need no listing.

    A marker looks like an empty element, but the reader takes it for a word.
    """
    if level is not Level.EMPTY:
        return False
    forest = usage.features.forest
    return all(forest.is_word[node] or forest.words[forest.word[node]] == "0" for node in nodes)


def _is_known_from_empties(usage: Usage, label: str, level: Level) -> bool:
    """Tell whether a label is now and then overt, as `(C that)` is beside `(C 0)`."""
    times, empty_times = usage.times(label, level), usage.category_times(category(label), Level.EMPTY)
    return usage.is_legal(label, Level.EMPTY) and times * OTHER_LEVEL_RARITY > empty_times


def _sample(usage: Usage, label: str, level: Level) -> list[tuple[int, Level]]:
    """Return some nodes of a label and its variants, evenly spread."""
    variants = usage.variants(label, level)
    step = usage.times_with_variants(label, level) // SAMPLE + 1
    return [(node, each[1]) for each in variants for node in judged_nodes(usage, *each).tolist()][::step]


def _is_near_a_common_label(reader: Reader, node: int, level: Level) -> bool:
    """Most labels are not, and this spares weighing their trees."""
    usage, least = reader.usage, TYPO_RARITY * reader.usage.times(reader.features.shown(node), level)
    return any(each.slips <= 1 and usage.times(each.label, level) >= least for each in reader.readings(node, level))


def _vote(reader: Reader, node: int, level: Level) -> Vote:
    """A typo is near a much commoner label, and stands where that one does. A convention has places of its own."""
    reading = next(iter(reader.weighed(node, level)), None)
    if reading is None or reading.slips > 1:
        return Vote.CONVENTION
    if reader.usage.has_tagset:
        return _vote_with_tagset(reader, node, level, reading)
    if near_miss_chance(reader, node, level, reading) >= WORTH_FLAGGING:
        return Vote.TYPO
    return Vote.CONVENTION if any(_uses_in_like_places(reader, node, level, reading)) else Vote.ABSTAIN


def _vote_with_tagset(reader: Reader, node: int, level: Level, reading: Reading) -> Vote:
    usage, typed = reader.usage, reader.features.shown(node)
    usual_times = usage.times(reading.label, level)
    if reading.text:  # a digit or a sign may also make a tag of its own, as in `V2`
        is_rare = not is_regular(usage.times(typed, level), usual_times, TYPO_RARITY)
        is_glued = reader.is_plain_slip(node, reading) and (is_rare or reading.text.isalpha())
        return Vote.TYPO if is_glued else Vote.CONVENTION
    times = usage.times_with_variants(typed, level)
    if reader.is_plain_slip(node, reading):
        is_house_spelling = times > HOUSE_SPELLING * _times_spelt_like(usage, reading.label, level)
        return Vote.CONVENTION if is_house_spelling else Vote.TYPO
    # Few repeat a wrong letter often, so the more uses a label has, the rarer it must be to count as a typo.
    rarity = TYPO_RARITY if is_swap_or_doubling(typed, reading.label) else max(TYPO_RARITY, times)
    if is_regular(times, usual_times, rarity):
        return Vote.CONVENTION
    of_usual, of_typed = _uses_in_like_places(reader, node, level, reading)
    if not of_usual and not of_typed:
        return Vote.ABSTAIN
    return Vote.TYPO if of_usual >= of_typed else Vote.CONVENTION


def _uses_in_like_places(reader: Reader, node: int, level: Level, reading: Reading) -> tuple[int, int]:
    """Count the other nodes on the same word, or in a like phrase, with the usual label and with the typed one."""
    contexts, typed = reader.contexts, reader.features.shown(node)
    return contexts.times_alike(reading.label, level, node), contexts.times_alike(typed, level, node) - 1


def _times_spelt_like(usage: Usage, label: str, level: Level) -> int:
    """Count the uses of a label's category, but no more than show that the corpus writes function tags as it does."""
    times = usage.category_times(category(label), level)
    if not Label.parse(label).functions:
        return times
    return min(times, sum(count for each, count in usage.legal[level].items() if Label.parse(each).functions))
