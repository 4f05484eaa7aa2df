"""Stray joiners, damaged empty elements and look-alike letters, where the corpus usually writes otherwise."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import regex

from detection.chances import slip_chance
from detection.detectors.usage import NEARLY_ALWAYS
from detection.findings import Finding, Fix, Flag, Kind, Study
from detection.messages import Message, _
from detection.treebank.edits import Edit
from detection.treebank.labels import without_index
from detection.treebank.search.pattern import escaped
from detection.treebank.syllables import LOOK_ALIKES, TO_LATIN
from detection.treebank.vocabulary import JOINERS, STRAY_JOINERS, Vocabulary

RESPELL = _("Change the words: write “{usual}” for “{found}”")
LOOK_ALIKE = _("“{found}” has the look-alike {letter}, as words do {times}. They have {usual} {usual_times}.")
EMPTY = _("The empty element is written {usual} {usual_times}, but {found} {times}.")


class Stray(NamedTuple):
    """A place where no joiner belongs."""

    rule: str
    replacement: str
    usual: str  # the pattern of words that are written without it
    reason: str

    @property
    def pattern(self) -> str:
        return STRAY_JOINERS[self.rule]


JOINED = r"[^\s_][\s_]+[^\s_]"
STRAYS = [
    Stray(
        "_x ⇒ x",
        "",
        JOINED,
        _("“{found}” has a joiner at its edge. Words have one there {times}, and inside {usual_times}."),
    ),
    Stray(
        "x_._y ⇒ x.y",
        r"\1",
        r"[\p{L}\p{M}\p{N}][.,]",
        _("“{found}” has a joiner before punctuation, as words do {times}. A joiner belongs between syllables."),
    ),
    Stray(
        "x__y ⇒ x_y",
        " ",
        JOINED,
        _("“{found}” has a doubled joiner. Words have a doubled one {times}, and any joiner {usual_times}."),
    ),
]
LATIN_WORD = regex.compile(r"[\p{Latin}\P{L}]*")
LATIN_LETTER = regex.compile(r"\p{Latin}")


class Family(NamedTuple):
    """Words that are misspelt in one way."""

    rule: str
    corrections: dict[str, str]
    reason: Message  # with the counts `times` and `usual_times`, and all but the word that is `found`
    chance: float  # 0 if the corpus means to write them so


def find(study: Study, vocabulary: Vocabulary) -> Iterator[Finding]:
    forest = study.forest
    for rule, corrections, reason, chance in [*_strays(vocabulary), *_look_alikes(vocabulary), *_empties(vocabulary)]:
        if not corrections or not chance:
            continue
        is_misspelt = np.array([word in corrections for word in forest.words])[forest.word] & ~forest.is_metadata
        for node in np.flatnonzero(is_misspelt).tolist():
            found = forest.words[forest.word[node]]
            fix = respelling(found, corrections[found])
            worded = reason._replace(values={"found": found, **reason.values})
            yield Finding(node, chance, Flag("word", rule), worded, (fix,), kind=Kind.WORD)


def respelling(found: str, usual: str) -> Fix:
    return Fix(Message(RESPELL, {"found": found, "usual": usual}), Edit("respell", text=usual))


def _matching(vocabulary: Vocabulary, pattern: str) -> dict[str, int]:
    """Return the words in which a regular expression is found, with their counts."""
    search = regex.compile(pattern).search
    return {word: count for word, count in vocabulary.counts.items() if search(word)}


def _link(pattern: str, conditions: str = "") -> tuple[str, str]:
    return "pattern", f"* < (/{pattern}/ !< *){conditions}"


def _strays(vocabulary: Vocabulary) -> Iterator[Family]:
    if not vocabulary.joins_syllables:
        return
    joined = sum(_matching(vocabulary, JOINED).values())
    # Of `TP.HCM` and `TP._HCM`, which are both tidy, the corpus chooses.
    spellings = sorted(_matching(vocabulary, "[.,]").items(), key=lambda each: each[1])
    preferred = {JOINERS.sub("", word): word for word, _count in spellings if word == _tidied(word, vocabulary)}
    for stray in STRAYS:
        words = _matching(vocabulary, stray.pattern)
        corrections = {word: preferred.get(JOINERS.sub("", word), _tidied(word, vocabulary)) for word in words}
        times, usual_times = sum(words.values()), sum(_matching(vocabulary, stray.usual).values())
        links = {"times": _link(stray.pattern), "usual_times": _link(stray.usual)}
        reason = Message(stray.reason, {"times": times, "usual_times": usual_times}, links)
        # Any joiner can slip, but the corpus may also put one in this place on purpose.
        usual_share = (usual_times + 1) / (usual_times + 1 + times)
        if words and times < NEARLY_ALWAYS * (usual_times + 1):
            yield Family(stray.rule, corrections, reason, slip_chance(times, joined) * usual_share)


def _tidied(word: str, vocabulary: Vocabulary) -> str:
    for stray in STRAYS:
        word = regex.sub(stray.pattern, stray.replacement, word)
    return vocabulary.joined(word)


def _look_alikes(vocabulary: Vocabulary) -> Iterator[Family]:
    suspects = [word for word in _matching(vocabulary, f"[{''.join(LOOK_ALIKES)}]") if _is_meant_as_latin(word)]
    letters = sorted(set("".join(suspects)) & LOOK_ALIKES.keys())
    reasons = {letter: _look_alike_reason(vocabulary, letter) for letter in letters}
    wrong = {letter: LOOK_ALIKES[letter] for letter, reason in reasons.items() if _chance(reason)}
    for letter, latin in wrong.items():
        corrections = {word: word.translate(str.maketrans(wrong)) for word in suspects if letter in word}
        yield Family(f"{_named(letter)} ⇒ {latin}", corrections, reasons[letter], _chance(reasons[letter]))


def _look_alike_reason(vocabulary: Vocabulary, letter: str) -> Message:
    latin = LOOK_ALIKES[letter]
    either_case, latin_either_case = (f"[{each.upper()}{each.lower()}]" for each in (letter, latin))
    words = _matching(vocabulary, either_case)
    usual = [count for word, count in _matching(vocabulary, latin_either_case).items() if word not in words]
    values = {"letter": _named(letter), "usual": _named(latin), "times": sum(words.values()), "usual_times": sum(usual)}
    # A search takes Ð for Đ, unless it is told not to.
    links = {"times": _link(either_case), "usual_times": _link(latin_either_case, f" !< /{either_case}/")}
    return Message(LOOK_ALIKE, values, links)


def _chance(reason: Message) -> float:
    """Return the chance that a reason's counts give, or 0 if they show two conventions."""
    times, usual_times = reason.values["times"], reason.values["usual_times"]
    return slip_chance(times, usual_times) if usual_times >= NEARLY_ALWAYS * times else 0


def _is_meant_as_latin(word: str) -> bool:
    """A word with no Latin letter is foreign, and so is one such as `NF-κΒ`, with a letter that looks like none."""
    return bool(LATIN_LETTER.search(word) and LATIN_WORD.fullmatch(word.translate(TO_LATIN)))


def _named(letter: str) -> str:
    return f"{letter} (U+{ord(letter):04X})"


def _empties(vocabulary: Vocabulary) -> Iterator[Family]:
    """Find `*E`, `E*` and `**E*` where the corpus has `*E*`."""
    starred = _matching(vocabulary, r"\*")
    forms: dict[str, dict[str, int]] = {}
    for word, count in starred.items():
        forms.setdefault(without_index(word), {})[word] = count
    for found, words in forms.items():
        usual = f"*{found.strip('*-_')}*"
        if usual != found and usual != "**" and usual in forms and _share_a_tag(vocabulary, words, forms[usual]):
            corrections = {word: usual + word.removeprefix(found) for word in words}
            counts = {"times": sum(words.values()), "usual_times": sum(forms[usual].values())}
            links = {"times": _link(_with_any_index(found)), "usual_times": _link(_with_any_index(usual))}
            reason = Message(EMPTY, {"found": found, "usual": usual, **counts}, links)
            yield Family(f"{found} ⇒ {usual}", corrections, reason, _chance(reason))


def _share_a_tag(vocabulary: Vocabulary, words: Iterable[str], others: Iterable[str]) -> bool:
    tags, other_tags = (
        {tag for word in each for tag in vocabulary.forest.category[vocabulary.nodes(word)].tolist()}
        for each in (words, others)
    )
    return bool(tags & other_tags)


def _with_any_index(word: str) -> str:
    return rf"^{escaped(word)}([-=]\d+)*$"
