"""Edits of labels, head marks and co-indices."""

import re

from nltk import Tree

from detection import limits
from detection.messages import Refusal, _
from detection.treebank.edits import Edit
from detection.treebank.labels import INDEX, Label, without_index
from detection.treebank.trees import holds_word, is_empty_element, node_at


def checked(label: str) -> str:
    if not re.fullmatch(rf"[^\s()\0]{{1,{limits.LABEL_LENGTH}}}", label) or label in ("ROOT", "TOP"):
        raise Refusal(_("“{label}” cannot be a label. A label has no spaces or brackets."), label=label[:60])
    return label


def relabel(tree: Tree, edit: Edit) -> Tree:
    """Replace category and function tags. The co-index stays, unless the new label has its own."""
    node = tree[edit.path]
    node.set_label(checked(edit.text) + ("" if INDEX.search(edit.text) else Label.parse(node.label()).coindex))
    return node


def set_category(tree: Tree, edit: Edit) -> Tree:
    """Replace the category alone. Text that brings function tags replaces those too."""
    node, new = tree[edit.path], Label.parse(checked(edit.text))
    if new.functions or new.coindex or not edit.text[0].isalpha():
        return relabel(tree, edit)
    node.set_label(checked(str(Label.parse(node.label())._replace(category=edit.text))))
    return node


def unglue(tree: Tree, edit: Edit) -> Tree:
    """Take apart a label that has run into the next label or into its word. `text` is what should stand in its place.

    That is `NP-DOB(N-H` for `NP-DOBN-H`, and `N-H bánh_` for `N-Hbánh`: a syllable comes with its joiner.
    """
    node = tree[edit.path]
    labels, _space, start = edit.text.partition(" ")
    mother, _bracket, label = labels.rpartition("(")
    if start:
        fits = holds_word(node) and start[-1] in " _" and node.label().endswith(start[:-1])
    else:
        fits = bool(mother) and without_index(node.label()) in (mother, mother + label, f"{mother}-{label}")
    if not fits:
        raise Refusal(_("This label does not hold what the edit would take out of it."))
    index = "" if start else Label.parse(node.label()).coindex
    node.set_label(checked(mother or label) + index)
    if start:
        node[0] = start + node[0]
    if mother:
        node[:] = [Tree(checked(label), list(node))]
    return node


def toggle_function(tree: Tree, edit: Edit) -> Tree:
    has_them = set(_functions(edit.text)) <= set(Label.parse(tree[edit.path].label()).functions)
    return remove_function(tree, edit) if has_them else add_function(tree, edit)


def add_function(tree: Tree, edit: Edit) -> Tree:
    node, names = tree[edit.path], _functions(edit.text)
    if not node.label()[0].isalpha():
        raise Refusal(_("Punctuation takes no function tag."))
    for name in names:
        _set_function(node, name, True)
    return node


def remove_function(tree: Tree, edit: Edit) -> Tree:
    node = tree[edit.path]
    for name in _functions(edit.text):
        _set_function(node, name, False)
    return node


def _functions(text: str) -> list[str]:
    """Read function tags as they are read in a label, where `TMP-LOC` is two."""
    names = re.split("[-=]+", checked(text.strip("-=")))
    if any(name.isdecimal() for name in names):
        raise Refusal(_("A number is an index, and cannot be a function tag."))
    return names


def toggle_head(tree: Tree, edit: Edit) -> Tree:
    """Make a node the head, or take the mark (`text`, by default H) off one that has it."""
    edit = edit._replace(text=edit.text or "H")
    is_head = edit.text in Label.parse(tree[edit.path].label()).functions
    return remove_function(tree, edit) if is_head else make_head(tree, edit)


def make_head(tree: Tree, edit: Edit) -> Tree:
    """Move the head mark (`text`, by default H) here from the sisters. One of several heads stays as it is."""
    node, mark = tree[edit.path], checked(edit.text or "H")
    if mark not in Label.parse(node.label()).functions:
        for sister in tree[edit.path[:-1]]:
            _set_function(sister, mark, False)
    return add_function(tree, edit._replace(text=mark))


def _set_function(node: Tree, name: str, present: bool) -> None:
    label = Label.parse(node.label())
    if present != (name in label.functions):
        functions = (*label.functions, name) if present else tuple(each for each in label.functions if each != name)
        node.set_label(checked(str(label._replace(functions=functions))))


def coindex(tree: Tree, edit: Edit) -> Tree:
    """Give a node the index of `target`, which gets a new one if it has none. With no target, remove the index."""
    node = tree[edit.path]
    if not edit.target or edit.target == edit.path:
        _write_index(node, "")
        return node
    partner = node_at(tree, edit.target)
    used = [int(number) for each in tree.subtrees() for number in re.findall(r"\d{1,9}", _index(each))]
    index = _index(partner) or _index(node) or f"-{max(used, default=0) + 1}"
    _write_index(node, index)
    _write_index(partner, index)
    return node


def _index(node: Tree) -> str:
    match = INDEX.search(node[0] if is_empty_element(node) else node.label())
    return match[0] if match else ""


def _write_index(node: Tree, index: str) -> None:
    """A trace carries its index on its word; any other node, on its label."""
    if is_empty_element(node) and node[0].startswith("*"):
        node[0] = without_index(node[0]) + index
    else:
        node.set_label(without_index(node.label()) + index)
