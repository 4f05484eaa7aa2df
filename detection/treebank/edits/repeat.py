"""Turn one correction into a pattern that finds the same mistake, and an edit that mends it."""

import re
from typing import NamedTuple

from nltk import Tree

from detection.treebank.edits import Edit
from detection.treebank.edits.structure import KEEP
from detection.treebank.forest import Path
from detection.treebank.labels import category, without_index
from detection.treebank.search.pattern import escaped, quoted
from detection.treebank.tagset import Tagset
from detection.treebank.trees import holds_word, is_empty_element, path_of, walk, words_of


class Repeat(NamedTuple):
    pattern: str
    edit: Edit
    mended: Path  # the node that the pattern matches in the tree before the correction


def generalise(before: Tree, after: Tree, tagset: Tagset) -> Repeat | None:
    """Return None for a correction that is not to be repeated blindly, such as one that changes words."""
    if before == after or words_of(before) != words_of(after):
        return None
    old, new, mother = before, after, None
    while old.label() == new.label() and len(old) == len(new) and not holds_word(old) and not holds_word(new):
        changed = [pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]]
        if len(changed) > 1:
            break
        (old, new), mother = changed[0], old
    under = f" > /^{escaped(category(mother.label()))}([-=]|$)/" if mother is not None and mother is not before else ""

    if list(old) == list(new):
        if without_index(old.label()) == without_index(new.label()):
            return None
        edit = Edit("relabel", text=without_index(new.label()))
        in_context = _fragment(old, (), {(i,) for i in range(len(old))}) + under
        return Repeat(in_context if tagset.allows(old.label()) else _label(old), edit, path_of(before, old) or ())
    if holds_word(old) or holds_word(new):
        if mother is None:
            return None
        old, new, under = mother, Tree(mother.label(), [new if each is old else each for each in mother]), ""
    if raised := _raised(old, new):
        pattern, node = raised
        return Repeat(pattern, Edit("raise"), path_of(before, node) or ())
    kept: set[Path] = set()
    template = _template(
        new, _by_position(old), {id(node): position for position, (_p, node) in _by_position(new).items()}, kept, True
    )
    if re.search(r"[-=]\d+[ )]", template):  # co-indices mean nothing in another sentence
        return None
    return Repeat(_fragment(old, (), kept) + under, Edit("rewrite", text=template), path_of(before, old) or ())


def _raised(old: Tree, new: Tree) -> tuple[str, Tree] | None:
    """If a last daughter was attached higher, return it, described by its mother and grandmother alone."""
    for i, mother in enumerate(old):
        if len(mother) > 1 and list(new) == [*old[:i], Tree(mother.label(), mother[:-1]), mother[-1], *old[i + 1 :]]:
            return f"{_label(mother[-1])} >- ({_label(mother)} <2 * > {_label(old)})", mother[-1]
    return None


def _label(node: Tree) -> str:
    label = without_index(node.label())
    return quoted(label) if label == node.label() else rf"/^{escaped(label)}([-=]\d+)*$/"


def _fragment(node: Tree, path: Path, kept: set[Path]) -> str:
    """Describe a subtree in full, down to the kept nodes, of which only the label matters."""
    if path in kept:
        return _label(node)
    if holds_word(node):
        return f"{_label(node)} < {quoted(node[0])}"
    parts = [_fragment(daughter, (*path, i), kept) for i, daughter in enumerate(node)]
    daughters = " ".join(f"<{i} ({part})" if " " in part else f"<{i} {part}" for i, part in enumerate(parts, 1))
    return f"{_label(node)} {daughters} !<{len(node) + 1} *"


Position = tuple[int, int, bool]  # words before the node, its height, and whether it is an empty element


def _by_position(top: Tree) -> dict[Position, tuple[Path, Tree]]:
    positions, words = {}, 0
    for path, node in walk(top):
        positions[words, node.height(), is_empty_element(node)] = path, node
        words += holds_word(node) and not is_empty_element(node)
    return positions


def _template(
    node: Tree, old: dict[Position, tuple[Path, Tree]], positions: dict[int, Position], kept: set[Path], top: bool
) -> str:
    path, twin = old.get(positions.get(id(node), (0, 0, False)), ((), None))
    reference = ".".join(map(str, path))
    if path and twin == node and not top:
        kept.add(path)
        return f"({KEEP} {reference})"
    if holds_word(node):
        return f"({node.label()} {node[0] if is_empty_element(node) else KEEP + reference})"
    return f"({node.label()} {' '.join(_template(daughter, old, positions, kept, False) for daughter in node)})"
