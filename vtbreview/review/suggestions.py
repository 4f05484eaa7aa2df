"""A flag's stored suggestions, tried on its sentence as it stands."""

from collections import Counter
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from django.utils.translation import gettext
from nltk import Tree

from detection.messages import Message, Refusal
from detection.treebank.difference import Difference, real_words
from detection.treebank.edits import Edit
from detection.treebank.edits.apply import apply
from detection.treebank.forest import NodeKey, Path
from detection.treebank.reader import read_forest
from detection.treebank.syllables import syllables
from detection.treebank.trees import holds_word, one_line, tree_at
from vtbreview.corrections import conventions
from vtbreview.scans.models import Occurrence

MOVES = ("raise", "lower_left", "lower_right")
type Branch = tuple[str, str]  # the labels of a mother and her daughter
type Turnover[T] = tuple[Counter[T], Counter[T]]  # what goes, and what comes
type ChangedWords = dict[str, list[str]]  # before and after


def previewed(occurrence: Occurrence, tree: Tree, path: Path, as_found: str | None) -> list[dict[str, Any]]:
    """Return the suggestions that still apply, each with the tree that it gives. No two give the same tree.

    `as_found` is the sentence as the scan saw it, if it has been corrected since.
    """
    titles: dict[str, str] = {}  # by the text of the tree
    for title, stored in occurrence.current.fixes:
        with suppress(Refusal):
            edit = Edit(*stored)._replace(path=path)
            fixed = conventions.with_files_joiner(occurrence.sentence, apply(tree, edit)[0])
            conventions.check_roots(occurrence.sentence, fixed)
            if fixed != tree and (as_found is None or _does_the_same(edit, tree, as_found, occurrence.key)):
                titles.setdefault(one_line(fixed), Message(*title).text(gettext))
    if not titles:
        return []
    forest, previews = read_forest([occurrence.sentence.text, *titles]), []
    for i, (text, title) in enumerate(titles.items(), 1):
        _before, after = Difference(forest, 0, i).outlines()
        words = _changed_words(real_words(forest, 0), real_words(forest, i))
        previews.append({"title": title, "text": text, "tree": after, "words": words})
    return previews


def _does_the_same(edit: Edit, tree: Tree, as_found: str, key: NodeKey) -> bool:
    """After a correction nearby, an edit may reach other nodes than its title names, or overwrite that correction."""
    forest = read_forest([as_found])
    return _effect(tree_at(forest, 0), edit._replace(path=forest.key_paths(0)[key])) == _effect(tree, edit)


class Effect(NamedTuple):
    """What an edit changes. A correction elsewhere in the sentence leaves all of it the same."""

    words: ChangedWords | None
    syllables: ChangedWords | None  # tells a syllable that is added to a word, and so names its neighbours
    labels: Turnover[str]
    branches: Turnover[Branch] | None  # only for an edit that counts sisters or levels


def _effect(tree: Tree, edit: Edit) -> Effect:
    fixed, _path = apply(tree, edit)
    counts_nodes = edit.width > 1 or edit.op in MOVES
    return Effect(
        words=_changed_words(tree.leaves(), fixed.leaves()),
        syllables=_changed_words(_syllables(tree), _syllables(fixed)),
        labels=_turnover(_labels(tree), _labels(fixed)),
        branches=_turnover(_branches(tree), _branches(fixed)) if counts_nodes else None,
    )


def _turnover[T](before: Counter[T], after: Counter[T]) -> Turnover[T]:
    return before - after, after - before


def _syllables(tree: Tree) -> list[str]:
    return [syllable.folded for word in tree.leaves() for syllable in syllables(word)]


def _labels(tree: Tree) -> Counter[str]:
    return Counter(node.label() for node in tree.subtrees())


def _branches(tree: Tree) -> Counter[Branch]:
    phrases = (node for node in tree.subtrees() if not holds_word(node))
    return Counter((phrase.label(), daughter.label()) for phrase in phrases for daughter in phrase)


def _changed_words(before: list[str], after: list[str]) -> ChangedWords | None:
    """Return the words from the first change to the last. A word that comes or goes is shown with its neighbours."""
    changes = [each for each in SequenceMatcher(None, before, after, False).get_opcodes() if each[0] != "equal"]
    if not changes:
        return None
    _tag, start, _end, _new_start, _new_end = changes[0]
    _tag, _start, end, _new_start, new_end = changes[-1]
    if start in (end, new_end):
        start, end, new_end = max(start - 1, 0), end + 1, new_end + 1
    return {"before": before[start:end], "after": after[start:new_end]}
