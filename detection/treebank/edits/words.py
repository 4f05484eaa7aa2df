"""The only edits that change words."""

import re

from nltk import Tree

from detection.messages import Refusal, _
from detection.treebank.edits import Edit
from detection.treebank.labels import category
from detection.treebank.trees import holds_word


def _word_node(node: Tree) -> Tree:
    if not holds_word(node):
        raise Refusal(_("Select a word's tag."))
    return node


def _checked(word: str) -> str:
    word = word.strip()
    if not word or re.search(r"[()\0\r\n]", word):
        raise Refusal(_("A word cannot be empty or hold round brackets."))
    return word


def respell(tree: Tree, edit: Edit) -> Tree:
    node = _word_node(tree[edit.path])
    node[0] = _checked(edit.text)
    return node


def split(tree: Tree, edit: Edit) -> Tree:
    """Split a word where `text`, which is the same word, has a `|`."""
    node = _word_node(tree[edit.path])
    parts = [_checked(part.strip(" _")) for part in edit.text.split("|")]
    if len(parts) < 2 or re.sub("[ _]", "", "".join(parts)) != re.sub(r"[\s_]", "", node[0]):
        raise Refusal(_("Put a | where the word splits, and change no letter."))
    node[0], after = parts[0], edit.path[-1] + 1
    tree[edit.path[:-1]][after:after] = [Tree(category(node.label()), [part]) for part in parts[1:]]
    return node


def join(tree: Tree, edit: Edit) -> Tree:
    """Join the selected words, or a word and its next sister, with `text` between them: by default a space."""
    mother, first = tree[edit.path[:-1]], edit.path[-1]
    span = slice(first, first + max(edit.width, 2))
    if len(mother[span]) < 2 or edit.text not in ("", " ", "_"):
        raise Refusal(_("Joining takes two words that are sisters."))
    mother[first][0] = (edit.text or " ").join(_word_node(node)[0] for node in mother[span])
    del mother[first + 1 : span.stop]
    return mother[first]
