"""Text as its letters and digits alone, which a tree and its plain sentence have in common."""

from typing import NamedTuple

import regex

from detection.treebank.labels import fold

# Letters that are taken for Latin ones on the screen: Icelandic, Cyrillic and Greek.
LOOK_ALIKES = {
    **dict(zip("Ðð", "Đđ", strict=True)),
    **dict(zip("АВЕІЈКМНОРЅСТХаеіјорѕсух", "ABEIJKMHOPSCTXaeijopscyx", strict=True)),
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "ABEZHIKMNOPTYXo", strict=True)),
}
TO_LATIN = str.maketrans(LOOK_ALIKES)
# Letters that are no text: the names of brackets, empty elements, and markup.
NOT_TEXT = r"-[LR][RCS]B-|[LR]B(?:KT|RK)|\*[A-Z0]+\*(?:-\d+)?|&(?:amp|quot|apos|lt|gt|nbsp);"
SYLLABLE = regex.compile(rf"(?:{NOT_TEXT})(*SKIP)(*FAIL)|\p{{L}}(?:(?!{NOT_TEXT})[\p{{L}}\p{{M}}])*|\p{{N}}+")


class Syllable(NamedTuple):
    folded: str
    start: int  # in the text that it comes from
    end: int


def syllables(text: str) -> list[Syllable]:
    """Return the runs of letters, and those of digits."""
    return [Syllable(fold(each[0].translate(TO_LATIN)), *each.span()) for each in SYLLABLE.finditer(text)]
