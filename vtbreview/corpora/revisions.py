"""Write corrections as revisions, and take them back. Callers hold the corpus's lock."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q
from nltk import Tree

from detection.messages import Refusal, _
from detection.treebank.difference import Difference
from detection.treebank.forest import Forest
from detection.treebank.reader import read_forest
from detection.treebank.sentences import find_sentences
from detection.treebank.splicing import encode
from detection.treebank.trees import parse
from detection.treebank.writer import write_like
from vtbreview import bulk
from vtbreview.accounts.models import User
from vtbreview.corpora.models import ChangeSet, Corpus, FileState, Revision, Role, Sentence
from vtbreview.web.errors import Conflict


class Change(NamedTuple):
    sentence: Sentence  # as it was read, with its file
    text: str


def laid_out(sentence: Sentence, tree: Tree) -> str:
    """Write a tree as its file would. A sentence that never had brackets follows another of the file."""
    like = sentence.text
    if not like.startswith("("):
        like = sentence.file.sentences.filter(problem__isnull=True).values_list("text", flat=True).first() or ""
    return write_like(tree, like)


def check_storable(sentence: Sentence, text: str) -> None:
    """Refuse a text that would not come back as this one sentence from an export."""
    encode(text, sentence.file.encoding, sentence.file.name)
    if find_sentences(text) != [(0, len(text), 1)]:
        raise Refusal(_("This tree would not be read back as one sentence. Check its words for <s> and /* marks."))


def prepare(sentence: Sentence, text: str, *, change_words: bool) -> Change:
    written = laid_out(sentence, parse(text))
    check_storable(sentence, written)
    if not sentence.problem:
        if parse(written) == parse(sentence.text):
            raise Refusal(_("Nothing has changed."))
        if not change_words and Difference(read_forest([sentence.text, written]), 0, 1).words_changed:
            raise Refusal(_("The words have changed. Confirm that you mean to change them."))
    return Change(sentence, written)


def record(
    *, corpus: Corpus, user: User, changes: Sequence[Change], reason: str, batch: UUID, undoes: ChangeSet | None = None
) -> ChangeSet:
    pending = corpus.needs_approval and not corpus.members.filter(user=user, role=Role.LEAD).exists()
    facts = {"reason": reason, "batch": batch, "undoes": undoes, "pending": pending, "size": len(changes)}
    change = corpus.changes.create(author=user, **facts)
    forest = read_forest([text for sentence, new in changes for text in (sentence.text, new)])
    revisions, sentences = [], []
    for i, (sentence, text) in enumerate(changes):
        problem = forest.problems.get(2 * i + 1)
        revisions.append((change.pk, sentence.pk, sentence.version + 1, _summary(forest, 2 * i), sentence.text, text))
        sentences.append((text, sentence.version + 1, problem and bulk.as_json(problem.message), sentence.pk))
    bulk.insert(Revision, ("change", "sentence", "version", "summary", "before", "after"), revisions)
    bulk.update(Sentence, ("text", "version", "problem"), sentences)
    return change


def _summary(forest: Forest, old: int) -> str:
    """Name the labels that went and came. For a phrase that moved, that is its mother's, on both sides."""
    if old in forest.problems or old + 1 in forest.problems:
        return "( ) ⇒ ( )"
    before, after = (Counter(key[:3] for key in forest.key_paths(sentence)) for sentence in (old, old + 1))
    sides = (" ".join(key[2] for key in list(keys)[:4]) or "∅" for keys in (before - after, after - before))
    return " ⇒ ".join(sides)[:200]


def undo(*, corpus: Corpus, user: User, change: ChangeSet, batch: UUID, partly: bool) -> ChangeSet:
    """Add a change set that restores what another replaced. Later edits are never overwritten."""
    revisions = list(change.revisions.select_related("sentence__file"))
    undone = set(Revision.objects.filter(change__undoes=change).values_list("sentence", flat=True))
    left = [r for r in revisions if not (r.sentence_id in undone and r.sentence.text == r.before)]
    free = [r for r in left if r.sentence.text == r.after and r.sentence.file.state == FileState.CURRENT]
    if not left:
        raise Refusal(_("This has been undone already."))
    if not free or (len(free) < len(left) and not partly):
        blocked = next(r.sentence for r in left if r not in free)
        template = _("Later edits are in the way in {n} of {total} sentences, such as {place}. Nothing was undone.")
        raise Conflict(template, n=len(left) - len(free), total=len(left), place=f"{blocked.file.name}:{blocked.line}")
    changes = [Change(revision.sentence, revision.before) for revision in free]
    undoing = record(corpus=corpus, user=user, changes=changes, reason="", batch=batch, undoes=change)
    if change.pending:  # together the two change nothing, so neither needs approval unless others lie between
        settled = len(free) == len(left) and all(r.version == r.sentence.version for r in free)
        corpus.changes.filter(Q(pk=change.pk) | Q(undoes=change)).update(pending=not settled)
    return undoing
