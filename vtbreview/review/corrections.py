"""Save and undo corrections, and keep the flags of their sentences in step."""

from collections import defaultdict
from functools import partial
from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404

from detection.messages import _
from detection.treebank.difference import Difference
from detection.treebank.merging import parts
from detection.treebank.reader import read_forest
from vtbreview import bulk
from vtbreview.accounts.models import User
from vtbreview.corpora import revisions
from vtbreview.corpora.models import ChangeSet, Corpus, Revision, Role
from vtbreview.review import learning, states, verdicts
from vtbreview.review.models import CONTESTED, SAMPLE, Kind, Occurrence, State, Verdict
from vtbreview.web.errors import Conflict


@transaction.atomic
def correct(
    *,
    corpus: Corpus,
    user: User,
    sentence_id: int,
    version: int,
    text: str,
    batch: UUID,
    reason: str = "",
    change_words: bool = False,
    occurrence: Occurrence | None = None,
) -> ChangeSet | None:
    """Save a tree. With an occurrence, that is also the verdict that it was a true error.

    Under double review the tree is only a proposal until the two reviewers agree, and None is returned.
    A lead's correction of a contested occurrence is its adjudication.
    """
    corpus.lock()
    if saved := corpus.changes.filter(batch=batch).first():
        return saved
    sentence = get_object_or_404(corpus.sentences.select_related("file"), pk=sentence_id)
    if sentence.version != version:
        raise Conflict(_("This sentence was changed while you were editing it. Your draft is kept."))
    change = revisions.prepare(sentence, text, change_words=change_words)
    if occurrence:
        judge = partial(verdicts.judge, corpus=corpus, user=user, occurrence=occurrence, kind=Kind.ERROR, batch=batch)
        if corpus.allows(Role.LEAD) and corpus.occurrences.filter(pk=occurrence.pk, state__in=CONTESTED).exists():
            judge(final=True)
        elif _is_blind(corpus, occurrence):
            judge(proposal=change.text, proposal_version=version)
            if not agreed_proposal(occurrence):
                return None
        else:
            judge()
    return save(corpus=corpus, user=user, changes=[change], reason=reason, batch=batch)


def _is_blind(corpus: Corpus, occurrence: Occurrence) -> bool:
    this = Occurrence.objects.filter(pk=occurrence.pk)
    verdicts.draw_lots(corpus, this)
    return this.filter(double=True, state__in=[State.OPEN, *CONTESTED]).exists()


def agreed_proposal(occurrence: Occurrence) -> Verdict | None:
    """Return a proposal once two people call it an error, and no two propose different trees."""
    said = [verdict for verdict in states.standing([occurrence.pk])[occurrence.pk] if not verdict.final]
    proposed = [verdict for verdict in said if verdict.proposal]
    agreed = len(said) > 1 and all(verdict.kind == Kind.ERROR for verdict in said)
    trees = {tuple(parts(states.proposed_now(each) or each.proposal)) for each in proposed}
    return proposed[-1] if agreed and len(trees) == 1 else None


def apply_proposal(corpus: Corpus, verdict: Verdict, *, author: User, batch: UUID) -> ChangeSet:
    sentence = corpus.sentences.select_related("file").filter(occurrences=verdict.occurrence_id).first()
    if not sentence or not (text := states.proposed_now(verdict)):
        raise Conflict(_("The sentence has changed since this tree was proposed. Correct it in the editor."))
    change = revisions.prepare(sentence, text, change_words=True)
    return save(corpus=corpus, user=author, changes=[change], reason="", batch=batch)


def save(*, corpus: Corpus, user: User, changes: list[revisions.Change], reason: str, batch: UUID) -> ChangeSet:
    return _follow(revisions.record(corpus=corpus, user=user, changes=changes, reason=reason, batch=batch))


@transaction.atomic
def undo(*, corpus: Corpus, user: User, change: ChangeSet, batch: UUID, partly: bool = False) -> ChangeSet:
    corpus.lock()
    if saved := corpus.changes.filter(batch=batch).first():
        return saved
    change.refresh_from_db()
    undoing = take_back(corpus=corpus, user=user, change=change, batch=batch, partly=partly)
    if Verdict.objects.filter(batch=change.batch, corpus=corpus, author=user).exists():
        verdicts.undo(corpus=corpus, user=user, undone=change.batch, batch=batch)
    return undoing


def take_back(*, corpus: Corpus, user: User, change: ChangeSet, batch: UUID, partly: bool = False) -> ChangeSet:
    return _follow(revisions.undo(corpus=corpus, user=user, change=change, batch=batch, partly=partly))


def _follow(change: ChangeSet) -> ChangeSet:
    """Move each occurrence's key to the new version. One whose node is gone or changed counts as corrected.

    A corrected occurrence keeps the key of the last version that had it, so that an undo finds it again.
    """
    sentences = change.revisions.values("sentence")
    occurrences = Occurrence.objects.filter(sentence__in=sentences)
    by_version: dict[tuple[int, int], list[Occurrence]] = defaultdict(list)
    for occurrence in occurrences.only("sentence", "source", "version", "start", "end", "label", "place"):
        by_version[occurrence.sentence_id, occurrence.version].append(occurrence)
    history = Revision.objects.filter(sentence__in=occurrences.values("sentence"))
    revised = {(revision.sentence_id, revision.version): revision for revision in history}
    latest = {revision.sentence_id: revision for revision in revised.values()}
    forest = read_forest([t for pk, version in by_version for t in (revised[pk, version + 1].before, latest[pk].after)])
    rows = []
    for i, ((pk, version), flagged) in enumerate(by_version.items()):
        survivors = Difference(forest, 2 * i, 2 * i + 1).survivors()
        for each in flagged:
            key = survivors.get(each.key)
            if each.source.startswith(SAMPLE):  # it stands for the whole tree
                key = each.key if revised[pk, version + 1].before == latest[pk].after else None
            rows.append((not key, latest[pk].version if key else version, *(key or each.key), each.pk))
    if change.undoes and not change.undoes.undoes:  # nodes that an undone correction made were no errors of the corpus
        unjudged = occurrences.filter(corrected=False, first_reviewer=None).exclude(source__startswith=SAMPLE)
        live = set(unjudged.values_list("id", flat=True))
        bulk.update(Occurrence, ("listed",), [(False, pk) for gone, *_key, pk in rows if gone and pk in live])
    bulk.update(Occurrence, ("corrected", "version", "start", "end", "label", "place"), rows)
    states.settle(occurrences)
    learning.start(corpus=change.corpus, user=change.author)
    return change
