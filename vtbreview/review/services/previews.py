"""Keep the matches that a bulk fix's preview showed."""

import zlib
from datetime import timedelta
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone

from detection.messages import _
from detection.treebank.edits import Edit
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, Role
from vtbreview.corrections import fixes, searching
from vtbreview.corrections.as_of import AsOf
from vtbreview.corrections.fixes import BulkEdit
from vtbreview.corrections.same_fix import without_mended
from vtbreview.corrections.searching import Matches
from vtbreview.review.models import FixPreview
from vtbreview.review.services import skipping

LIFETIME = timedelta(days=7)  # of a preview that is not applied
NO_PREVIEW = _("This preview has expired, has been applied, or was of another edit. Preview again.")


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
    bulk: BulkEdit | None
    preview: FixPreview | None  # only for somebody who could apply the edit

    def results(self, start: int, stop: int) -> list[dict[str, Any]]:
        """Describe some of the matches. One that is shown as refused stays so.

        One that only clashes is shown with its new tree too, since other ticks may free it.
        """
        shown = self.matches.take(slice(start, stop))
        if not self.preview:
            return fixes.results(shown, self.bulk, {})
        skipping.try_and_note(self.preview, self.matches.take(self.matches.whole_sentences(start, stop)))
        results = fixes.results(shown, self.bulk, skipping.refusals(self.preview, shown))
        clashes = skipping.clashes(self.preview, shown)
        for node_id, result in zip(shown.node_ids(), results, strict=True):
            result["refusal"] = result["refusal"] or clashes.get(node_id)
        return results


def find(
    *, corpus: Corpus, user: User, search: Search, preview_id: int | None = None, continues: bool = False
) -> Found:
    """Keep to the named preview if it is of this search and edit, or else search anew.

    A program that `continues` through the pages without naming its preview keeps it while the matches are the same.
    """
    edit = search.edit(corpus)
    if not edit or not corpus.allows(Role.ANNOTATOR):
        return Found(search.matches(corpus), edit and BulkEdit(edit, search.kind, search.query), None)
    earlier = unapplied(corpus, user, search).filter(job=None, shown=True)
    preview = earlier.filter(pk=preview_id).first() if preview_id else None
    if not preview and continues:
        preview = earlier.filter(as_of=AsOf.now(corpus, search.kind).number).last()
    preview = preview or store(corpus, user, search, search.matches(corpus), shown=True)
    return Found(matches_of(preview), skipping.bulk_edit_of(preview), preview)


def visible_to(corpus: Corpus, user: User) -> QuerySet[FixPreview]:
    """What a fix left waiting is an opinion, which a second reviewer must not see."""
    return corpus.previews.all() if corpus.allows(Role.LEAD) else corpus.previews.filter(author=user)


def unapplied(corpus: Corpus, user: User, search: Search) -> QuerySet[FixPreview]:
    return corpus.previews.filter(author=user, decision=None, **search._asdict())


def store(corpus: Corpus, user: User, search: Search, matches: Matches, *, shown: bool) -> FixPreview:
    corpus.previews.filter(decision=None, job=None, created__lt=timezone.now() - LIFETIME).defer("packed").delete()
    return corpus.previews.create(
        author=user,
        as_of=matches.as_of.number,
        counted_as_of=matches.as_of.number,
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
    return Matches(sentence, version, node, AsOf.from_number(preview.as_of))
