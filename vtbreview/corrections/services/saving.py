"""Write trees as the next versions of their sentences."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from django.db.models import Count, QuerySet
from nltk import Tree

from detection.messages import Refusal, _
from detection.recovery.repairs import is_plain
from detection.treebank.brackets import parts
from detection.treebank.difference import brackets, real_words
from detection.treebank.forest import Forest
from detection.treebank.layouts import notations
from detection.treebank.layouts.sentences import find_sentences
from detection.treebank.letters import spelt_for
from detection.treebank.splicing import encode
from detection.treebank.writer import write_like
from vtbreview import bulk
from vtbreview.corpora.models import Corpus, Sentence
from vtbreview.corrections import conventions, history
from vtbreview.corrections.comparing import read_pairs
from vtbreview.corrections.history import Status
from vtbreview.corrections.models import ChangeSet, Revision

AT_MARGIN = re.compile(r"(?<=[\r\n])\(")
BATCH = 1000  # sentences that are read at a time, which bounds the memory
MOST_NAMED = 4  # words or labels on each side of a summary


class Change(NamedTuple):
    sentence: Sentence  # as it was read, with its file
    text: str
    correction: int | None = None  # the revision that this takes back or restores
    applies: bool = True  # false where it takes one back


def laid_out(sentence: Sentence, tree: Tree, draft: str = "") -> str:
    """Write a tree as its file would. A sentence that never had brackets follows another of the file.

    The depths in a broken tree mislead, so a `draft` that mends it within its own lines is followed instead.
    """
    like = sentence.text
    if sentence.problem and is_plain(like):
        like = sentence.file.sentences.filter(problem__isnull=True).values_list("text", flat=True).first() or ""
    elif sentence.problem and len(draft.splitlines()) == len(like.splitlines()):
        like = draft
    text = spelt_for(write_like(conventions.in_files_spelling(sentence, tree), like), sentence.file.encoding)
    if sentence.problem and len(find_sentences(text)) > 1:  # a line at the margin would start a sentence of its own
        return AT_MARGIN.sub(" (", text)
    return text


def check_storable(sentence: Sentence, text: str) -> None:
    """Refuse a text that would not come back as this one sentence from an export."""
    encode(text, sentence.file.encoding, sentence.file.name)
    if find_sentences(text) != [(0, len(text), 1)]:
        raise Refusal(_("This tree would not be read back as one sentence. Check its words for <s> and /* marks."))
    names = sentence.file.notations
    if names and parts(notations.plain(notations.written(text, "", names), names)) != parts(text):
        raise Refusal(
            _("This tree cannot be written in its file's layout. Check its labels for ## and its words for brackets.")
        )


def record(
    *,
    corpus: Corpus,
    author_id: int,
    changes: Sequence[Change],
    reason: str = "",
    undoes: ChangeSet | None = None,
    for_the_lead: bool = False,
) -> ChangeSet:
    """Save changes as one set. With `for_the_lead`, an annotator's waits for approval whatever the corpus's setting."""
    waits = (corpus.needs_approval or for_the_lead) and not corpus.is_led_by(author_id)
    change_set = corpus.changes.create(
        author_id=author_id, reason=reason, undoes=undoes, needs_approval=waits, pending=waits, size=len(changes)
    )
    for some in bulk.chunks(changes, BATCH):
        _write(change_set, some)
    if any(change.sentence.version for change in changes):
        update_statuses(change_set.revisions.filter(version__gt=1))
        change_set.refresh_from_db(fields=["pending", "behind", "undone"])
    return change_set


def _write(change_set: ChangeSet, changes: Sequence[Change]) -> None:
    status = Status.WAITING if change_set.needs_approval else Status.EXPORTED
    forest = read_pairs(tuple((change.sentence.text, change.text) for change in changes))
    revisions, sentences = [], []
    for i, (sentence, text, correction, applies) in enumerate(changes):
        version, summary, problem = sentence.version + 1, _summary(forest, 2 * i), forest.problems.get(2 * i + 1)
        revisions.append(
            (change_set.pk, sentence.pk, version, correction, applies, status.value, summary, sentence.text, text)
        )
        sentences.append((text, version, problem and bulk.as_json(problem.message), sentence.pk))
    columns = ("change", "sentence", "version", "correction", "applies", "status", "summary", "before", "after")
    bulk.insert(Revision, columns, revisions)
    bulk.update(Sentence, ("text", "version", "problem"), sentences)


def update_statuses(revisions: QuerySet[Revision]) -> None:
    """Bring the stored status of all revisions of these revisions' sentences into line with their histories."""
    related = Revision.objects.filter(sentence__in=revisions.values("sentence"))
    statuses: dict[int, Status] = {}
    for steps in related.histories().values():
        statuses |= history.statuses(steps)
    stored = related.values_list("id", "change", "status")
    outdated = {pk: change for pk, change, status in stored if status != statuses[pk]}
    bulk.update(Revision, ("status",), [(statuses[pk].value, pk) for pk in outdated])
    for change_sets in bulk.chunks(set(outdated.values())):
        _add_up_statuses(change_sets)


def _add_up_statuses(change_sets: Sequence[int]) -> None:
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    revisions = Revision.objects.filter(change__in=change_sets).order_by()
    for change, status, count in revisions.values_list("change", "status").annotate(Count("id")):
        counts[change][status] = count
    rows = [(n[Status.WAITING] > 0, n[Status.BEHIND] > 0, n[Status.UNDONE], pk) for pk, n in counts.items()]
    bulk.update(ChangeSet, ("pending", "behind", "undone"), rows)


def _summary(forest: Forest, old: int) -> str:
    """Name the words that went and came, or else the labels, or else the empty elements."""
    new = old + 1
    if old in forest.problems or new in forest.problems:
        return "( ) ⇒ ( )"
    summary = (
        _changed_words(real_words(forest, old), real_words(forest, new))
        or _changed_labels(forest, old, new)
        or _changed_words(forest.leaves(old), forest.leaves(new))
        or "∅ ⇒ ∅"
    )
    return summary[:200]


def _changed_words(before: list[str], after: list[str]) -> str:
    if before == after:
        return ""
    gone, added = [], []
    for operation, i, end, j, stop in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if operation != "equal":
            gone += before[i:end]
            added += after[j:stop]
    return _contrast(gone, added, " | ")


def _changed_labels(forest: Forest, old: int, new: int) -> str:
    """For a phrase that moved, that is its mother's label, on both sides."""
    before, after = (Counter(node[:3] for node in brackets(forest, each).elements()) for each in (old, new))
    if before == after:
        return ""
    return _contrast([key[2] for key in before - after], [key[2] for key in after - before], " ")


def _contrast(gone: list[str], added: list[str], separator: str) -> str:
    return " ⇒ ".join(separator.join(side[:MOST_NAMED]) or "∅" for side in (gone, added))
