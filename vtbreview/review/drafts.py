"""Bring a draft up to date with its sentence, which has been saved again since the draft was begun."""

from collections.abc import Sequence
from typing import NamedTuple

from nltk import Tree

from detection.messages import Refusal, _
from detection.treebank import rebasing
from detection.treebank.rebasing import Clash
from detection.treebank.trees import one_line, parse
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Sentence
from vtbreview.review.records import standing_of
from vtbreview.review.services.proposals import waiting_tree


class Rebased(NamedTuple):
    sentence: Sentence
    waiting: str
    text: str
    clashes: list[Clash]


def rebase(
    sentence: Sentence,
    user: User,
    *,
    version: int,
    text: str,
    occurrence_id: int | None = None,
    waiting: str = "",
    take_theirs: Sequence[bool] = (),
) -> Rebased:
    """Join the changes of a draft with those that were saved since it was begun. Nothing is stored.

    It was begun at the sentence's `version` or, if the user had one, at their tree that was `waiting` for the flag.
    """
    if version > sentence.version:
        raise Refusal(_("This sentence has no such version."))
    flag = sentence.occurrences.filter(pk=occurrence_id).first() if occurrence_id else None
    waiting_now = waiting_tree(standing_of(flag), sentence, user.pk) if flag else ""
    since = sentence.revisions.filter(version=version + 1).first()
    then, now = waiting or (since.before if since else sentence.text), waiting_now or sentence.text
    if then == now or (sentence.problem and not waiting_now):  # nobody's tree could be lost
        return Rebased(sentence, waiting_now, text, [])
    theirs = parse(now)
    tree, clashes = rebasing.rebase(_base(then, theirs), parse(text), theirs, take_theirs)
    return Rebased(sentence, waiting_now, one_line(tree), clashes)


def _base(text: str, theirs: Tree) -> Tree:
    """Two repairs of an unreadable sentence have no tree in common, so they are compared with one bare word."""
    try:
        return parse(text)
    except Refusal:
        return Tree(theirs.label(), [Tree("", [text or "…"])])
