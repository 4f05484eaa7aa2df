"""Count the matches that a preview's fix will change, a part with each request."""

import time
from typing import NamedTuple

from django.db import transaction

from vtbreview import bulk
from vtbreview.corrections import searching
from vtbreview.corrections.as_of import AsOf
from vtbreview.corrections.searching import Matches, NodeId
from vtbreview.review.models import FixPreview
from vtbreview.review.services import previews, skipping
from vtbreview.review.services.skipping import STEP
from vtbreview.web.errors import Conflict

SECONDS = 0.5  # after which a request takes no further step


class Count(NamedTuple):
    changing: int  # at most, until the count is finished
    skipped: int
    finished: bool


def count(preview: FixPreview, unticked: set[NodeId]) -> Count:
    """Try the edit at the next matches, and say how many will change. Call it again until it is finished."""
    matches, now = previews.matches_of(preview), AsOf.now(preview.corpus, preview.kind)
    unticked = set(matches.take(matches.among(unticked)).node_ids())
    if unticked != skipping.unticked_in(preview) or now.number != preview.counted_as_of:
        _catch_up(preview, matches, unticked, now)
    deadline = time.monotonic() + SECONDS
    while preview.tried < preview.size and time.monotonic() < deadline:
        rows = matches.whole_sentences(preview.tried, preview.tried + STEP)
        if not skipping.try_and_note(preview, matches.take(rows)):
            break
        FixPreview.objects.filter(pk=preview.pk, tried=preview.tried).update(tried=rows.stop)
        preview.tried = rows.stop
    skipped = preview.skipped.count()
    changing = preview.size - skipped - len(_not_skipped(preview, unticked))
    return Count(changing, skipped, preview.tried == preview.size)


@transaction.atomic
def _catch_up(preview: FixPreview, matches: Matches, unticked: set[NodeId], now: AsOf) -> None:
    """Try again in the sentences that were corrected or have other ticks. After new files, start the count again."""
    preview.corpus.lock()
    preview.refresh_from_db(fields=["job", "decision", "tried", "unticked", "counted_as_of"])
    if preview.job_id or preview.decision_id:
        raise Conflict(previews.NO_PREVIEW)
    counted = AsOf.from_number(preview.counted_as_of)
    reticked = {sentence for sentence, _node in unticked ^ skipping.unticked_in(preview)}
    stale = matches.in_sentences(reticked | searching.corrected_since(preview.corpus, counted))
    if counted.checksum != now.checksum or len(stale.node) > STEP:
        skipping.forget_clashes(preview)
        preview.tried = 0
    else:
        skipping.forget_clashes(preview, stale.sentence.tolist())
        skipping.note(preview, skipping.try_at(preview, stale, unticked).skips)
    preview.unticked, preview.counted_as_of = sorted(map(list, unticked)), now.number
    preview.save(update_fields=["tried", "unticked", "counted_as_of"])


def _not_skipped(preview: FixPreview, node_ids: set[NodeId]) -> set[NodeId]:
    skipped: set[NodeId] = set()
    for sentences in bulk.chunks({sentence for sentence, _node in node_ids}):
        skipped.update(preview.skipped.filter(sentence__in=sentences).values_list("sentence", "node"))
    return node_ids - skipped
