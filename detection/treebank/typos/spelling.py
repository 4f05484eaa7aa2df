"""How likely one label is to come out as another: the channel of a noisy-channel spelling corrector.

See Kernighan, Church and Gale, "A Spelling Correction Program Based on a Noisy Channel Model" (1990).
"""

import math
import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import islice

from rapidfuzz import process
from rapidfuzz.distance import OSA

from detection.treebank.labels import Label
from detection.treebank.typos.usage import Level, Usage

# How much rarer each slip makes a spelling. Only the ratios between readings matter.
MARK_SLIP = 0.1  # of a hyphen, a space or case
LETTER_SLIP = 0.01  # a letter is missing, doubled, swapped or wrong
FOREIGN_LETTER = 0.1  # and it is one of the many letters that the label does not have

HOPELESS = 1e-6  # no tree makes up for a spelling that is this much less likely than the nearest
COMMONEST = 500  # labels in use that a mistyped one is compared with
NEAREST = 30  # of those, how many are weighed
NEAREST_PARTS = 4  # categories or function tags that are weighed for one mistyped part
MISPLACED_INDEX = re.compile(r"(=?)[-0]*([1-9]\d*)")
INTERROGATIVE = re.compile(r"WH|HW|W[A-Z]{2}", re.IGNORECASE)  # what may be left of a mistyped WH


@lru_cache(maxsize=2**16)
def letters(label: str) -> str:
    return re.sub("[-_=]", "", label).lower()


def letter_slips(typed: str, intended: str) -> int:
    """Count the edits between two labels, blind to case, hyphens, and the order and repetition of their parts."""
    if set(typed.upper().split("-")) == set(intended.upper().split("-")):
        return 0
    return OSA.distance(letters(typed), letters(intended))


def likelihood(typed: str, intended: str) -> float:
    """Return how likely `intended` is to be typed thus, from 1 for no slip down to 0."""
    if typed.endswith("-") and intended.startswith(typed):  # it breaks off before its function tag
        return LETTER_SLIP
    slips = letter_slips(typed, intended)
    if not slips:
        return 1 if typed == intended else MARK_SLIP
    caseless = OSA.distance(typed.lower(), intended.lower())
    marks = (caseless > slips) + (OSA.distance(typed, intended) > caseless)
    foreign = len(set(letters(typed)) - set(letters(intended)))
    return float(LETTER_SLIP**slips * MARK_SLIP**marks * FOREIGN_LETTER**foreign)


def is_swap_or_doubling(typed: str, intended: str) -> bool:
    """Tell whether two neighbouring letters are swapped or one is doubled, which is not how a tag set names labels."""
    places = range(len(intended))
    swapped = (intended[:at] + intended[at : at + 2][::-1] + intended[at + 2 :] for at in places)
    doubled = (intended[: at + 1] + intended[at:] for at in places)
    return typed in (*swapped, *doubled)


def split_index(typed: str) -> tuple[str, str]:
    """Take the co-index out of a label, wherever it stands: `NP-1-SBJ` and `NP-SBJ01` give `NP-SBJ` and `-1`."""
    index = "".join((sign or "-") + number for sign, number in MISPLACED_INDEX.findall(typed))
    return MISPLACED_INDEX.sub("", typed), index


def near_labels(typed: str, level: Level, usage: Usage) -> list[str]:
    """Return the legal labels that may have been meant. They keep whatever can be made out in the typed one."""
    used = list(islice(usage.legal[level], COMMONEST))
    near = _closest(typed, used, NEAREST)
    near += [label for label in used if label.startswith(typed) or not letter_slips(typed, label)]
    if usage.has_tagset:  # an unused label is offered only if it is nearer than any in use
        fewest = min((letter_slips(typed, label) for label in near), default=math.inf)
        near += [label for label in _composed(typed, level, usage) if letter_slips(typed, label) < fewest]
    asking = [label for label in (*near, *sorted(usage.categories[level])) if usage.tagset.is_interrogative(label)]
    if typed.startswith("WH"):
        near = asking
    elif INTERROGATIVE.match(typed):
        near = [label for label in asking if letter_slips(typed, label) <= 1] or near
    functions = _legible_functions(typed, near, usage)
    keeping = [label for label in near if functions.issubset(Label.parse(label).functions)]
    likelihoods = {label: likelihood(typed, label) for label in keeping or near}
    least = max(likelihoods.values(), default=0) * HOPELESS
    return [label for label in likelihoods if likelihoods[label] >= least]


def _legible_functions(typed: str, near: list[str], usage: Usage) -> set[str]:
    """Return the function tags and the head mark that were typed, if in the wrong case or without their hyphen."""
    alike = next((label for label in near if not letter_slips(typed, label)), typed.upper())
    return usage.functions.intersection(Label.parse(alike).functions)


def _composed(typed: str, level: Level, usage: Usage) -> Iterator[str]:
    """Mend a label part by part, which also gives legal labels that the corpus has not used."""
    hyphenated = [f"{typed[:place]}-{typed[place:]}" for place in range(1, len(typed))]
    for spelling in (typed, *hyphenated):
        category, *functions = re.findall("[^-=]+", spelling) or [""]
        if not usage.is_legal(category, level):
            category = _nearest(category, usage.categories[level])
        parts = [category, *dict.fromkeys(_nearest(name, usage.functions) for name in functions)]
        if all(parts):
            yield "-".join(parts)


def _nearest(part: str, legal: Collection[str]) -> str:
    """Return the likeliest of the legal parts that have half their letters right, or else nothing."""
    closest = _closest(part, sorted(legal), NEAREST_PARTS)
    near = [each for each in closest if 2 * letter_slips(part, each) <= max(len(part), len(each))]
    return max(near, key=lambda each: likelihood(part, each), default="")


def _closest(typed: str, choices: list[str], limit: int) -> list[str]:
    return [each for each, *_ in process.extract(typed, choices, scorer=OSA.distance, processor=letters, limit=limit)]
