"""Edits of a tree's shape."""

from nltk import Tree

from detection.messages import Refusal, _
from detection.treebank.edits import Edit, WrongSelection
from detection.treebank.edits.labels import checked, relabel
from detection.treebank.forest import Path
from detection.treebank.trees import holds_word, is_empty_element, node_at, parse, path_of, walk

KEEP = "@"  # in a template, `(@ 1.0)` is the old subtree at that path, and `(N @1.0)` is its word


def _selection(tree: Tree, edit: Edit) -> tuple[Tree, slice]:
    return tree[edit.path[:-1]], slice(edit.path[-1], edit.path[-1] + edit.width)


def _relabel_moved(tree: Tree, edit: Edit, path: Path) -> None:
    if edit.label:
        relabel(tree, Edit("relabel", path, text=edit.label))


def wrap(tree: Tree, edit: Edit) -> Tree:
    _relabel_moved(tree, edit, edit.path)
    mother, span = _selection(tree, edit)
    mother[span] = [Tree(checked(edit.text), mother[span])]
    return mother[span.start]


def unwrap(tree: Tree, edit: Edit) -> Tree:
    mother, span = _selection(tree, edit._replace(width=1))
    if holds_word(node := tree[edit.path]):
        raise WrongSelection(_("A word cannot lose its tag. Select a phrase."), cause=_("A word cannot lose its tag."))
    _relabel_moved(tree, edit, (*edit.path, 0))
    mother[span] = list(node)
    return mother[span.start]


def attach_higher(tree: Tree, edit: Edit) -> Tree:
    if len(edit.path) <= edit.levels:
        raise Refusal(_("This node is already at the top."))
    return move(tree, edit._replace(target=edit.path[: -1 - edit.levels]))


def raise_last_daughter(tree: Tree, edit: Edit) -> Tree:
    if holds_word(node := tree[edit.path]):
        raise WrongSelection(_("A word has no daughters. Select a phrase."), cause=_("A word has no daughters."))
    return attach_higher(tree, Edit("raise", (*edit.path, len(node) - 1)))


def lower_left(tree: Tree, edit: Edit) -> Tree:
    return _lower(tree, edit, edit.path[-1] - 1, leftwards=True)


def lower_right(tree: Tree, edit: Edit) -> Tree:
    return _lower(tree, edit, edit.path[-1] + edit.width, leftwards=False)


def _lower(tree: Tree, edit: Edit, sister: int, *, leftwards: bool) -> Tree:
    """Move into a sister, and on down its near edge."""
    if not 0 <= sister < len(tree[edit.path[:-1]]):
        raise Refusal(_("There is no sister on that side."))
    target = (*edit.path[:-1], sister)
    for _level in range(1, edit.levels):
        target = (*target, len(node_at(tree, target)) - 1 if leftwards else 0)
    return move(tree, edit._replace(target=target))


def move(tree: Tree, edit: Edit) -> Tree:
    """Make `target` the mother. The order of the words settles the place among its daughters."""
    (mother, span), target = _selection(tree, edit), node_at(tree, edit.target)
    moved = mother[span]
    if holds_word(target) or any(path_of(node, target) is not None for node in moved):
        raise Refusal(_("The new mother must be a phrase outside the nodes that move."))
    order = {id(node): number for number, (_path, node) in enumerate(walk(tree))}
    position = sum(order[id(next(daughter.subtrees(holds_word)))] < order[id(moved[0])] for daughter in target)
    before = [id(node) for node in tree.subtrees(holds_word) if not is_empty_element(node)]
    _relabel_moved(tree, edit, edit.path)
    if target is not mother:
        del mother[span]
        target[position:position] = moved
        _prune(tree)
    if before != [id(node) for node in tree.subtrees(holds_word) if not is_empty_element(node)]:
        raise WrongSelection(
            _("Branches would cross. With Shift and the arrows, select the sisters up to the phrase's edge."),
            cause=_("Branches would cross."),
        )
    return moved[0]


def _prune(node: Tree) -> None:
    """Remove the phrases that are left without daughters."""
    if node and not holds_word(node):
        for daughter in node:
            _prune(daughter)
        node[:] = [daughter for daughter in node if daughter]


def add_empty(tree: Tree, edit: Edit) -> Tree:
    """Add an empty element, such as `(NP-SUB *E*)`, as a sister."""
    text = edit.text.strip()
    new = parse(text if text.startswith("(") else f"({text})")[0]
    if not all(map(is_empty_element, new.subtrees(holds_word))):
        raise Refusal(_("Give a label and an empty element, such as NP-SUB *E*."))
    mother, span = _selection(tree, edit)
    mother.insert(span.start if edit.op == "empty_before" else span.stop, new)
    return new


def remove_empty(tree: Tree, edit: Edit) -> Tree:
    mother, span = _selection(tree, edit)
    if not all(is_empty_element(leaf) for node in mother[span] for leaf in node.subtrees(holds_word)):
        raise Refusal(_("Only empty elements can be removed."))
    del mother[span]
    _prune(tree)
    if not tree:
        raise Refusal(_("A tree cannot be left with nothing in it."))
    return mother


def rewrite(tree: Tree, edit: Edit) -> Tree:
    """Rebuild a subtree from a template, which is how one correction is repeated elsewhere."""
    old, used = tree[edit.path], set[Path]()

    def find(reference: str) -> Tree:
        steps = reference.split(".") if reference else []
        path = tuple(int(step) if step.isdecimal() and len(step) < 6 else -1 for step in steps)
        if not path or any(path[: len(other)] == other[: len(path)] for other in used):
            raise Refusal(_("There is no such node in this tree."))
        used.add(path)
        return node_at(old, path)

    def build(part: Tree) -> Tree:
        if not holds_word(part):
            return Tree(part.label(), [build(daughter) for daughter in part])
        if part.label() == KEEP:
            return find(part[0])
        return Tree(part.label(), list(find(part[0][1:])) if part[0].startswith(KEEP) else [part[0]])

    template = parse(edit.text)
    new = build(template[0] if edit.path else template)
    old.set_label(new.label())
    old[:] = list(new)
    return old
