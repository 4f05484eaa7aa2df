"""How the words of a tree differ from the plain text of its sentence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from detection.treebank.syllables import Syllable, syllables


class Changed(NamedTuple):
    place: int  # of the word
    text: str  # what the plain text has instead, with the word's own punctuation around it; empty if it has nothing


class Lost(NamedTuple):
    text: str
    after: int | None  # the place of the word that it follows; None at the start, or if punctuation parts them
    before: int | None


def differences(words: Sequence[str], text: str) -> Iterator[Changed | Lost]:
    places = [place for place, word in enumerate(words) for _syllable in syllables(word)]
    ours = [syllable.folded for word in words for syllable in syllables(word)]
    theirs = syllables(text)
    folded = [syllable.folded for syllable in theirs]
    counterparts: dict[int, list[Syllable]] = defaultdict(list)  # a word's place -> its syllables in the text
    touched = set()
    for _tag, i, i_end, j, j_end in SequenceMatcher(None, ours, folded, autojunk=False).get_opcodes():
        owners = places[i:i_end]
        if not owners:
            after, before = places[i - 1] if i else None, places[i] if i < len(places) else None
            if after is not None and (after == before or _are_attached(theirs[j - 1], theirs[j], text)):
                owners = [after]
            elif before is not None and _are_attached(theirs[j_end - 1], theirs[j_end], text):
                owners = [before]
            else:
                yield _lost(text, theirs, range(j, j_end), after, before)
                continue
        for step, syllable in enumerate(theirs[j:j_end]):
            counterparts[owners[min(step, len(owners) - 1)]].append(syllable)
        if "".join(ours[i:i_end]) != "".join(folded[j:j_end]):
            touched.update(owners)
    for place in sorted(touched):
        own, others = syllables(words[place]), counterparts[place]
        if not others:
            yield Changed(place, "")
        elif [each.folded for each in own] != [each.folded for each in others]:
            middle = text[others[0].start : others[-1].end]
            yield Changed(place, words[place][: own[0].start] + middle + words[place][own[-1].end :])


def _are_attached(left: Syllable, right: Syllable, text: str) -> bool:
    """Tell the pieces of `U23` or of `1.000`, which are never two words."""
    between = text[left.end : right.start]
    return not between or (between in (".", ",") and (left.folded + right.folded).isdigit())


def _lost(text: str, theirs: list[Syllable], lost: range, after: int | None, before: int | None) -> Lost:
    """Keep the neighbours that no punctuation parts from the lost text, or both if it parts both."""
    start, end = theirs[lost.start].start, theirs[lost.stop - 1].end
    follows = after is not None and not text[theirs[lost.start - 1].end : start].strip()
    precedes = before is not None and not text[end : theirs[lost.stop].start].strip()
    if follows or precedes:
        return Lost(text[start:end], after if follows else None, before if precedes else None)
    return Lost(text[start:end], after, before)
