"""Join two corrections of one tree that were made side by side."""

from difflib import SequenceMatcher
from itertools import accumulate

from detection.treebank.brackets import parts, unmasked


def merge(base: str, ours: str, theirs: str) -> str | None:
    """Return a tree with both sets of changes to `base`, or None where they clash.

    Changes in different subtrees always join. In one phrase they join if one set only changes labels.
    """
    old, first, second = parts(base), parts(ours), parts(theirs)
    if second in (old, first):
        return ours
    merged = _merged(old, first, second) if all(map(_is_one_node, (old, first, second))) else None
    return unmasked(" ".join(merged)) if merged else None


def _merged(old: list[str], first: list[str], second: list[str]) -> list[str] | None:
    if second in (old, first):
        return first
    if first == old:
        return second
    return _merged_by_daughter(old, first, second) or _relabelled(old, first, second) or _relabelled(old, second, first)


def _merged_by_daughter(old: list[str], first: list[str], second: list[str]) -> list[str] | None:
    """Merge the label and each daughter by itself, if no version has moved a word from one daughter to another."""
    if len(old) == 1:
        return None  # a word, or a label, that both have changed
    was, ours, theirs = _daughters(old), _daughters(first), _daughters(second)
    if not (_correspond(was, ours) and _correspond(was, theirs)):
        return None
    merged = []
    for versions in [(old[:1], first[:1], second[:1]), *zip(was, ours, theirs, strict=True)]:
        if not (piece := _merged(*versions)):
            return None
        merged += piece
    return [*merged, ")"]


def _daughters(node: list[str]) -> list[list[str]]:
    """Split what is inside a node's brackets: its daughters, or its word."""
    daughters: list[list[str]] = []
    depth = 0
    for part in node[1:-1]:
        if not depth:
            daughters.append([])
        daughters[-1].append(part)
        depth += _step(part)
    return daughters


def _correspond(old: list[list[str]], new: list[list[str]]) -> bool:
    """A word that moves changes the words of two daughters. If only one has other words, it was edited inside."""
    return len(old) == len(new) and sum(_words(a) != _words(b) for a, b in zip(old, new, strict=True)) <= 1


def _words(node: list[str]) -> list[str]:
    return [part for part in node if not _step(part)]


def _step(part: str) -> int:
    """Return by how much a part changes the depth."""
    return {"(": 1, ")": -1}.get(part[0], 0)


def _is_one_node(tree: list[str]) -> bool:
    depths = list(accumulate(map(_step, tree)))
    return len(depths) > 1 and depths[-1] == 0 and min(depths[:-1]) > 0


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
