"""Bring a draft up to date with its sentence, which has been saved again since the draft was begun."""

from collections.abc import Sequence
from typing import NamedTuple

from nltk import Tree

from detection.messages import Refusal, _
from detection.treebank import rebasing
from detection.treebank.rebasing import Clash
from detection.treebank.trees import one_line, parse
from vtbreview.corpora.models import Sentence


class Rebased(NamedTuple):
    sentence: Sentence
    text: str
    clashes: list[Clash]


def rebase(sentence: Sentence, *, version: int, text: str, take_theirs: Sequence[bool] = ()) -> Rebased:
    """Join the changes of a draft, begun at `version`, with those that were saved since. Nothing is stored."""
    if version > sentence.version:
        raise Refusal(_("This sentence has no such version."))
    mine, since = parse(text), sentence.revisions.filter(version=version + 1).first()
    if not since or sentence.problem:  # nobody's tree could be lost
        return Rebased(sentence, text, [])
    theirs = parse(sentence.text)
    tree, clashes = rebasing.rebase(_base(since.before, theirs), mine, theirs, take_theirs)
    return Rebased(sentence, one_line(tree), clashes)


def _base(text: str, theirs: Tree) -> Tree:
    """Two repairs of an unreadable sentence have no tree in common, so they are compared with one bare word."""
    try:
        return parse(text)
    except Refusal:
        return Tree(theirs.label(), [Tree("", [text or "…"])])
