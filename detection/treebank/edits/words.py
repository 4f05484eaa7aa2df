"""The only edits that change words."""

import re
from unicodedata import normalize

from nltk import Tree

from detection.messages import Refusal, _
from detection.treebank.brackets import WIDE_SPACES
from detection.treebank.edits import Edit, WrongSelection
from detection.treebank.edits.labels import checked, make_head
from detection.treebank.head_marks import mark_of
from detection.treebank.labels import Label, category
from detection.treebank.letters import LETTER
from detection.treebank.trees import holds_word, parse
from detection.treebank.vocabulary import JOINERS


def _word_node(node: Tree) -> Tree:
    if not holds_word(node):
        raise WrongSelection(_("Select a word's tag."), cause=_("This edit is for words, not phrases."))
    return node


def _checked(word: str) -> str:
    word = word.strip() or "".join(re.findall(WIDE_SPACES, word))
    if not word or re.search(r"[\0\r\n]", word):
        raise Refusal(_("A word cannot be empty or hold a line break."))
    return word


def respell(tree: Tree, edit: Edit) -> Tree:
    node = _word_node(tree[edit.path])
    node[0] = _checked(edit.text)
    return node


def split(tree: Tree, edit: Edit) -> Tree:
    """Split a word where `text`, which is the same word, has a `|`. Its letters stay composed or not, as they were."""
    node = _word_node(tree[edit.path])
    parts = [_checked(part.strip(" _")) for part in edit.text.split("|")]
    old, typed = LETTER.findall(node[0]), [letter for part in parts for letter in LETTER.findall(part)]
    if len(parts) < 2 or [normalize("NFC", each) for each in typed] != [normalize("NFC", each) for each in old]:
        raise Refusal(_("Put a | where the word splits, and change no letter."))
    letters = iter(old)
    parts = [LETTER.sub(lambda _typed: next(letters), part) for part in parts]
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


def resegment(tree: Tree, edit: Edit) -> Tree:
    """Put the tagged words in `text`, such as `(N-H xe) (V đạp)`, in place of selected ones with the same letters."""
    mother, span = tree[edit.path[:-1]], slice(edit.path[-1], edit.path[-1] + edit.width)
    old, new = list(map(_word_node, mother[span])), _tagged_words(edit.text)
    if _letters(old) != _letters(new) or not _marks(old) <= _marks(new):
        raise Refusal(_("The new words must keep every letter, function tag and index of the old ones."))
    mother[span] = new
    return new[0]


def _tagged_words(text: str) -> list[Tree]:
    nodes = list(parse(f"(WORDS {text})")[0])
    if not all(isinstance(node, Tree) and holds_word(node) for node in nodes):
        raise Refusal(_("Give words with their tags, such as (N nhà) (A mới)."))
    return [Tree(checked(node.label()), [_checked(node[0])]) for node in nodes]


def _letters(nodes: list[Tree]) -> str:
    return JOINERS.sub("", "".join(node[0] for node in nodes))


def _marks(nodes: list[Tree]) -> set[str]:
    labels = [Label.parse(node.label()) for node in nodes]
    return {mark for label in labels for mark in (*label.functions, label.coindex) if mark}


def insert(tree: Tree, edit: Edit) -> Tree:
    """Add the tagged words in `text` as sisters."""
    new = _tagged_words(edit.text)
    position = edit.path[-1] if edit.op == "insert_before" else edit.path[-1] + edit.width
    tree[edit.path[:-1]][position:position] = new
    return new[0]


def remove(tree: Tree, edit: Edit) -> Tree:
    """Remove the word `text`, and the phrases that hold nothing else. A head mark passes to a sister."""
    if _word_node(tree[edit.path])[0] != edit.text:
        raise Refusal(_("Name the word that is to be removed."))
    path = edit.path
    while path and len(tree[path[:-1]]) == 1:
        path = path[:-1]
    if not path:
        raise Refusal(_("A tree cannot be left with nothing in it."))
    mother = tree[path[:-1]]
    label = mother.pop(path[-1]).label()
    heirs = [position for position, sister in enumerate(mother) if sister.label()[0].isalpha()]
    if mark_of(label) and heirs and not any(mark_of(sister.label()) for sister in mother):
        alike = [position for position in heirs if category(mother[position].label()) == category(label)]
        words = [position for position in heirs if holds_word(mother[position])]
        make_head(tree, Edit("make_head", (*path[:-1], (alike or words or heirs)[0]), text=mark_of(label)))
    return mother
