"""Keep what a bulk fix's preview showed: its matches, and those that it said would be left alone."""

import time
import zlib
from collections.abc import Collection, Iterable, Mapping
from datetime import timedelta
from typing import Any, NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from detection.messages import Message, _
from detection.treebank.edits import Edit
from vtbreview import bulk
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, Role
from vtbreview.corrections import fixes, searching
from vtbreview.corrections.fixes import Trial
from vtbreview.corrections.same_fix import without_mended
from vtbreview.corrections.searching import Matches, Place
from vtbreview.review.models import FixPreview, SkippedMatch
from vtbreview.review.services import corrections

STEP = 500  # matches that are tried at a time
COUNT_SECONDS = 0.5  # after which a request to count takes no further step
LIFETIME = timedelta(days=7)  # of a preview that is not applied
ASSIGNED = _("A flag on it is assigned to somebody else.")


class Search(NamedTuple):
    """A search, and perhaps an edit for its matches."""

    kind: str
    query: str
    mended: str = ""
    op: str = ""
    text: str = ""

    def matches(self, corpus: Corpus) -> Matches:
        return without_mended(corpus, searching.search(corpus, self.kind, self.query), self.mended)

    def edit(self, corpus: Corpus) -> Edit | None:
        return fixes.bulk_edit(corpus, self.kind, self.op, self.text) if self.op else None


class Found(NamedTuple):
    matches: Matches
    edit: Edit | None
    preview: FixPreview | None  # only for somebody who could apply the edit

    def results(self, start: int, stop: int) -> list[dict[str, Any]]:
        """Describe some of the matches. One that is shown as refused stays so."""
        refusals: dict[Place, Message] = {}
        if self.preview:
            around = self.matches.take(self.matches.whole_sentences(start, stop))
            _note_refusals(self.preview, around)
            refusals = skipped_among(self.preview, around)
        return fixes.results(self.matches.take(slice(start, stop)), self.edit, refusals)


def find(
    *, corpus: Corpus, user: User, search: Search, preview_id: int | None = None, continues: bool = False
) -> Found:
    """Keep to the named preview if it is of this search and edit, or else search anew.

    A program that `continues` through the pages without naming its preview keeps it while the matches are the same.
    """
    edit, earlier = search.edit(corpus), unapplied(corpus, user, search).filter(job=None, shown=True)
    if not edit or not corpus.allows(Role.ANNOTATOR):
        return Found(search.matches(corpus), edit, None)
    if preview_id and (preview := earlier.filter(pk=preview_id).first()):
        return Found(matches_of(preview), Edit(*preview.edit), preview)
    matches = search.matches(corpus)
    preview = earlier.filter(as_of=matches.as_of, packed=_packed(matches)).last() if continues else None
    return Found(matches, edit, preview or store(corpus, user, search, matches, shown=True))


def visible_to(corpus: Corpus, user: User) -> QuerySet[FixPreview]:
    """What a fix left waiting is an opinion, which a second reviewer must not see."""
    return corpus.previews.all() if corpus.allows(Role.LEAD) else corpus.previews.filter(author=user)


def unapplied(corpus: Corpus, user: User, search: Search) -> QuerySet[FixPreview]:
    return corpus.previews.filter(author=user, decision=None, **search._asdict())


def store(corpus: Corpus, user: User, search: Search, matches: Matches, *, shown: bool) -> FixPreview:
    corpus.previews.filter(decision=None, job=None, created__lt=timezone.now() - LIFETIME).defer("packed").delete()
    return corpus.previews.create(
        author=user,
        as_of=matches.as_of,
        edition=corpus.edition,
        edit=search.edit(corpus),
        shown=shown,
        packed=_packed(matches),
        size=len(matches.node),
        **search._asdict(),
    )


def _packed(matches: Matches) -> bytes:
    return zlib.compress(np.array([matches.sentence, matches.version, matches.node], "<i8").tobytes(), 1)


def matches_of(preview: FixPreview) -> Matches:
    sentence, version, node = np.frombuffer(zlib.decompress(preview.packed), "<i8").reshape(3, preview.size)
    return Matches(sentence, version, node, preview.as_of)


def try_at(preview: FixPreview, matches: Matches) -> list[Trial]:
    """Try the preview's edit at those of these matches that are not yet known to be left alone."""
    corpus, edit = preview.corpus, Edit(*preview.edit)
    trials = fixes.trials(matches.without(skipped_among(preview, matches)), edit)
    theirs = corrections.left_to_assignees(corpus, preview.author_id, [each.change for each in trials if each.text])
    return [each.refused(Message(ASSIGNED)) if each.sentence.pk in theirs else each for each in trials]


def refusals_in(trials: Iterable[Trial]) -> dict[Place, Message]:
    return {(trial.sentence.pk, node): reason for trial in trials for node, reason in trial.refusals.items()}


def skip(preview: FixPreview, reasons: Mapping[Place, Message]) -> None:
    """Note matches that are left alone. Each keeps its first reason."""
    rows = [
        SkippedMatch(preview=preview, sentence_id=sentence, node=node, reason=reason)
        for (sentence, node), reason in reasons.items()
    ]
    SkippedMatch.objects.bulk_create(rows, batch_size=STEP, ignore_conflicts=True)


def _note_refusals(preview: FixPreview, matches: Matches) -> None:
    """A fix that has started in the meantime keeps its own list."""
    if refusals := refusals_in(try_at(preview, matches)):
        with transaction.atomic():
            preview.corpus.lock()
            if FixPreview.objects.filter(pk=preview.pk, job=None, decision=None).exists():
                skip(preview, refusals)


def skipped_among(preview: FixPreview, matches: Matches) -> dict[Place, Message]:
    if not len(matches.node):
        return {}
    rows = preview.skipped.filter(sentence__gte=matches.sentence[0], sentence__lte=matches.sentence[-1])
    return {(pk, node): Message(*reason) for pk, node, reason in rows.values_list("sentence", "node", "reason")}


class Count(NamedTuple):
    changing: int  # at most, until the count is finished
    skipped: int
    finished: bool


def count(preview: FixPreview, excluded: Collection[Place]) -> Count:
    """Try the edit at the next matches, and say how many will change. Call it again until it is finished."""
    matches = matches_of(preview)
    deadline = time.monotonic() + COUNT_SECONDS
    while preview.tried < preview.size and time.monotonic() < deadline:
        rows = matches.whole_sentences(preview.tried, preview.tried + STEP)
        _note_refusals(preview, matches.take(rows))
        FixPreview.objects.filter(pk=preview.pk, tried__lt=rows.stop).update(tried=rows.stop)
        preview.tried = rows.stop
    skipped, skipped_and_unticked = preview.skipped.count(), 0
    for sentences in bulk.chunks({sentence for sentence, _node in excluded}):
        places = preview.skipped.filter(sentence__in=sentences).values_list("sentence", "node")
        skipped_and_unticked += sum(place in excluded for place in places)
    changing = preview.size - int(matches.among(excluded).sum()) - skipped + skipped_and_unticked
    return Count(changing, skipped, preview.tried == preview.size)
