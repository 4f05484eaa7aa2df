"""Join two corrections of one tree that were made side by side."""

import re
from difflib import SequenceMatcher

PART = re.compile(r"\(\s*[^\s()]*|\)|[^\s()](?:[^()]*[^\s()])?")  # an opening bracket with its label, or a word


def parts(text: str) -> list[str]:
    """Return what a tree is made of, whatever its layout."""
    return ["".join(part.split()) if part[0] == "(" else part for part in PART.findall(text)]


def merge(base: str, ours: str, theirs: str) -> str | None:
    """Return a tree with both sets of changes to `base`, if they are the same or one set only changes labels."""
    old, first, second = parts(base), parts(ours), parts(theirs)
    if second in (old, first):
        return ours
    merged = _relabelled(old, first, second) or _relabelled(old, second, first)
    return " ".join(merged) if merged else None


def _relabelled(old: list[str], new: list[str], other: list[str]) -> list[str] | None:
    """Make in `other` the changes of label that lead from `old` to `new`."""
    if len(old) != len(new):
        return None
    place = {
        i + k: j + k
        for _tag, i, end, j, stop in SequenceMatcher(None, old, other, False).get_opcodes()
        for k in range(end - i)
        if end - i == stop - j
    }
    merged = list(other)
    for i, (was, now) in enumerate(zip(old, new, strict=True)):
        if was != now:
            if not was[0] == now[0] == "(" or i not in place or other[place[i]] not in (was, now):
                return None
            if other[place[i]] == was and other.count(was) != old.count(was):
                return None  # such a node has come or gone, so which one was meant is uncertain
            merged[place[i]] = now
    return merged
