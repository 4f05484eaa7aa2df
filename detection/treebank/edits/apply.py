"""Carry out an edit. Only the word operations may change the words."""

from collections.abc import Callable

from nltk import Tree

from detection.messages import Refusal, _
from detection.treebank.edits import Edit, WrongSelection, labels, structure, words
from detection.treebank.forest import Path
from detection.treebank.trees import node_at, path_of, words_of

# Each changes the tree in place, and returns the node to select next.
OPERATIONS: dict[str, Callable[[Tree, Edit], Tree]] = {
    "relabel": labels.relabel,
    "category": labels.set_category,
    "function": labels.toggle_function,
    "add_function": labels.add_function,
    "remove_function": labels.remove_function,
    "head": labels.toggle_head,
    "make_head": labels.make_head,
    "coindex": labels.coindex,
    "unglue": labels.unglue,
    "wrap": structure.wrap,
    "unwrap": structure.unwrap,
    "raise": structure.attach_higher,
    "raise_last": structure.raise_last_daughter,
    "lower_left": structure.lower_left,
    "lower_right": structure.lower_right,
    "move": structure.move,
    "empty_before": structure.add_empty,
    "empty_after": structure.add_empty,
    "remove_empty": structure.remove_empty,
    "rewrite": structure.rewrite,
    "split": words.split,
    "join": words.join,
    "respell": words.respell,
    "resegment": words.resegment,
    "insert_before": words.insert,
    "insert_after": words.insert,
    "remove_word": words.remove,
}
WORD_OPERATIONS = {"split", "join", "respell", "resegment", "insert_before", "insert_after", "remove_word", "unglue"}


def apply(tree: Tree, edit: Edit) -> tuple[Tree, Path]:
    """Return the edited copy of a tree, and the path of the node that was worked on."""
    tree = tree.copy(deep=True)
    return tree, path_of(tree, apply_in_place(tree, edit)) or (0,)


def apply_in_place(tree: Tree, edit: Edit) -> Tree:
    if edit.op not in OPERATIONS:
        raise Refusal(_("There is no edit called {name}."), name=edit.op)
    if not edit.path and edit.op != "rewrite":
        raise WrongSelection(
            _("Select a node below the outer bracket."), cause=_("The outer bracket cannot be edited.")
        )
    node_at(tree, edit.path)
    if edit.path:
        node_at(tree, (*edit.path[:-1], edit.path[-1] + edit.width - 1))
    if edit.op != "rewrite":  # the others cannot touch a word, or are meant to
        return OPERATIONS[edit.op](tree, edit)
    before, selected = words_of(tree), OPERATIONS[edit.op](tree, edit)
    if words_of(tree) != before:
        raise Refusal(_("That would change or reorder the words."))
    return selected
