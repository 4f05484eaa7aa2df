"""Make one edit at every match of a search."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any
from uuid import UUID

import numpy as np
from django.db import transaction

from detection.messages import Message, Refusal, _
from detection.treebank.edits import Edit
from detection.treebank.edits.apply import WORD_OPERATIONS, apply, apply_at
from detection.treebank.edits.repeat import generalise
from detection.treebank.forest import NodeKey
from detection.treebank.outline import outline
from detection.treebank.reader import read_forest
from detection.treebank.trees import one_line, parse, tree_at
from vtbreview.accounts.models import User
from vtbreview.corpora import revisions, searching
from vtbreview.corpora.comparing import compared
from vtbreview.corpora.models import ChangeSet, Corpus, Revision, Sentence
from vtbreview.jobs.models import Job
from vtbreview.jobs.running import Run
from vtbreview.jobs.services import enqueue
from vtbreview.review import corrections
from vtbreview.review.models import State

AT_ONCE = 100  # sentences; a larger fix runs as a job
BATCH = 500
Places = dict[int, list[int]]  # sentence -> node numbers


def same_fix(corpus: Corpus, change: ChangeSet) -> dict[str, Any] | None:
    """Return the search and the edit that would repeat a correction."""
    revision = change.revisions.all()[0]
    with suppress(Refusal):  # the repair of an unreadable sentence
        if fix := generalise(parse(revision.before), parse(revision.after), corpus.tagset):
            return {"kind": "pattern", "query": fix[0], "op": fix[1].op, "text": fix[1].text}
    return None


def results(matches: searching.Matches, rows: slice, edit: Edit | None) -> list[dict[str, Any]]:
    """Describe some of the matches, each with the tree that the edit would give."""
    ids, versions, nodes = (column[rows].tolist() for column in matches[:3])
    stored = Sentence.objects.select_related("file").in_bulk(ids)
    found = [
        (stored[pk], n) for pk, version, n in zip(ids, versions, nodes, strict=True) if stored[pk].version == version
    ]
    forest = read_forest([sentence.text for sentence, _node in found])
    described = []
    for i, (sentence, node) in enumerate(found):
        path = forest.path(int(forest.first[i]) + node)
        result = {
            "sentence": sentence,
            "node": node,
            "path": path,
            "tree": outline(forest, i),
            "words": forest.leaves(i),
        }
        result |= {"after": None, "refusal": None}
        try:
            if edit:
                edited = apply(tree_at(forest, i), edit._replace(path=path))[0]
                result["after"] = compared([(sentence.text, one_line(edited))])[0]["after"]
        except Refusal as refusal:
            result["refusal"] = refusal.message
        described.append(result)
    return described


def false_alarms(corpus: Corpus, matches: searching.Matches) -> list[str]:
    """Name the matches, each as "sentence,node", that somebody has judged to be right as they are."""
    cleared = corpus.occurrences.filter(state=State.FALSE_ALARM, corrected=False)
    matching = set(matches.sentence.tolist())
    keys = {(pk, tuple(key)) for pk, *key in cleared.values_list("sentence", *NodeKey._fields) if pk in matching}
    texts = {pk: each.text for pk, each in Sentence.objects.in_bulk({pk for pk, _key in keys}).items()}
    forest, order = read_forest(list(texts.values())), {pk: i for i, pk in enumerate(texts)}
    places = [
        (pk, n)
        for pk, n in zip(matches.sentence.tolist(), matches.node.tolist(), strict=True)
        if pk in order and n < forest.sizes[order[pk]]
    ]
    nodes = np.array([forest.first[order[pk]] + n for pk, n in places], int)
    return [f"{pk},{n}" for (pk, n), key in zip(places, forest.keys(nodes), strict=True) if (pk, key) in keys]


def start(*, corpus: Corpus, user: User, batch: UUID, **fix: Any) -> ChangeSet | Job:
    if fix["op"] in WORD_OPERATIONS - {"respell"} and fix["kind"] != "word":
        raise Refusal(_("Search by word to split or join words."))
    sent_before = corpus.changes.filter(batch=batch).first() or corpus.jobs.filter(arguments__batch=str(batch)).first()
    if sent_before:
        return sent_before
    places = _places(corpus, fix)
    if len(places) > AT_ONCE:
        return enqueue("fix", subject=corpus.pk, owner=user, batch=str(batch), **fix)
    changes = [change for some in _changes(places, fix) for change in some]
    with transaction.atomic():
        return _save(corpus, user, changes, fix, batch)


def run_fix(run: Run, batch: str, **fix: Any) -> None:
    corpus = Corpus.objects.get(pk=run.job.subject)
    run.report(_("Searching"), 0)
    places, changes = _places(corpus, fix), []
    for number, some in enumerate(_changes(places, fix)):
        changes += some
        run.report(_("Correcting the trees"), 0.8 * number * BATCH / len(places))
    with run.writing():
        change = _save(corpus, run.job.owner, changes, fix, UUID(batch))
        run.finish(Message(_("Sentences corrected: {n}."), {"n": change.size}))


def _places(corpus: Corpus, fix: dict[str, Any]) -> Places:
    matches, places = searching.search(corpus, fix["kind"], fix["query"]), defaultdict(list)
    excluded = {tuple(each) for each in fix["excluded"]}
    for place in zip(matches.sentence.tolist(), matches.node.tolist(), strict=True):
        if place not in excluded:
            places[place[0]].append(place[1])
    return places


def _changes(places: Places, fix: dict[str, Any]) -> Iterator[list[revisions.Change]]:
    ids, edit = list(places), Edit(fix["op"], text=fix["text"])
    for first in range(0, len(ids), BATCH):
        sentences = list(
            Sentence.objects.filter(pk__in=ids[first : first + BATCH]).select_related("file").order_by("id")
        )
        forest, changes = read_forest([sentence.text for sentence in sentences]), []
        for i, sentence in enumerate(sentences):
            with suppress(Refusal):
                tree = tree_at(forest, i)
                nodes = np.array([node for node in places[sentence.pk] if node < forest.sizes[i]], int)
                edited = apply_at(tree, edit, forest.paths(forest.first[i] + nodes))
                if edited != tree:
                    changes.append(revisions.Change(sentence, revisions.laid_out(sentence, edited)))
        broken = read_forest([change.text for change in changes]).problems
        changes = [change for i, change in enumerate(changes) if i not in broken]
        for change in changes:
            revisions.check_storable(*change)
        yield changes


def _save(
    corpus: Corpus, user: User, changes: Sequence[revisions.Change], fix: dict[str, Any], batch: UUID
) -> ChangeSet:
    """Sentences that were corrected after the preview are left as they are."""
    corpus.lock()
    if saved := corpus.changes.filter(batch=batch).first():
        return saved
    moved_on = set(
        Revision.objects.filter(change__corpus=corpus, change__gt=fix["as_of"]).values_list("sentence", flat=True)
    )
    current = set(corpus.files.values_list("id", flat=True))
    changes = [each for each in changes if each.sentence.pk not in moved_on and each.sentence.file_id in current]
    if not changes:
        raise Refusal(_("The edit changes none of the chosen trees."))
    return corrections.save(corpus=corpus, user=user, changes=changes, reason=fix["reason"], batch=batch)
