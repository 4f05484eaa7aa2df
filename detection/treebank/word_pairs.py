"""Find the old words that a corrected sentence's words continue."""

from collections.abc import Sequence
from difflib import SequenceMatcher


def earlier_words(old: Sequence[str], new: Sequence[str]) -> list[range]:
    """Return, for each new word, the places of the old ones that it stands for.

    That is one for a word that was kept or respelt, several for a joined one, and none for one that was added or is the
    later part of a split.
    """
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    matched = sum(block.size for block in matcher.get_matching_blocks())
    if len(old) == len(new) and sum(map(str.__eq__, old, new, strict=True)) >= matched:  # repeats mislead the matcher
        return [range(place, place + 1) for place in range(len(new))]
    earlier = []
    for _operation, start, end, new_start, new_end in matcher.get_opcodes():
        for step in range(new_end - new_start):
            is_last = new_start + step + 1 == new_end
            earlier.append(range(start + step, end if is_last else min(end, start + step + 1)))
    return earlier
