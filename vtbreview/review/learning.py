"""Reorder what is still waiting, in the background, from the verdicts and corrections so far."""

from typing import Any

import numpy as np
from django.db.models import Min, Q

from detection.messages import Message, _
from detection.ranking import families
from detection.ranking.learning import next_up
from vtbreview import bulk
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus
from vtbreview.jobs.models import JobState
from vtbreview.jobs.running import Run
from vtbreview.jobs.services import enqueue
from vtbreview.review.filters import FROM_DETECTORS
from vtbreview.review.services.refreshing import refresh
from vtbreview.scans.models import FLAGGED, TRUE_ERRORS, Occurrence, State

PAUSE = 5  # seconds: verdicts that come within it share one round
AHEAD = 300  # occurrences that a round puts in order
PROMOTED = 50  # the reserve can take only these first places


def start(*, corpus: Corpus, user: User) -> None:
    rounds = corpus.jobs.filter(kind="learn")
    if not rounds.filter(state=JobState.QUEUED).exists():
        enqueue("learn", subject=corpus.pk, owner=user, delay=PAUSE)


def learn(run: Run) -> None:
    corpus = Corpus.objects.get(pk=run.job.subject)
    suspects = corpus.occurrences.filter(finding__features__isnull=False)
    suspects = suspects.exclude(state__in=[State.WITHDRAWN, State.QUIET])
    rows = list(suspects.order_by("id").values_list("id", "sentence", "state", "changed", "finding__features"))
    of_valid_rules = corpus.occurrences.filter(finding__flag__valid=True).values_list("id", flat=True)
    chosen = _choose(rows, set(of_valid_rules)) if rows else []
    with run.writing():
        corpus.lock()
        waiting = Q(state=State.OPEN) | Q(state=State.RESERVE, changed=False, pk__in=chosen[:PROMOTED])
        still = set(Occurrence.objects.filter(waiting, pk__in=chosen).values_list("id", flat=True))
        first = corpus.occurrences.filter(FROM_DETECTORS, state=State.OPEN).aggregate(rank=Min("rank", default=0))
        places = [(first["rank"] - AHEAD + i, False, pk) for i, pk in enumerate(chosen) if pk in still]
        bulk.update(Occurrence, ("rank", "reserve"), places)
        refresh(corpus, Occurrence.objects.filter(pk__in=still))
        corpus.jobs.filter(kind="learn", finished__isnull=False).delete()
        run.finish(Message(_("The queue is in its new order.")))


def _choose(rows: list[tuple[int, int, str, bool, Any]], of_valid_rules: set[int]) -> list[int]:
    ids, sentences, states, corrected = (np.array([row[i] for row in rows]) for i in range(4))
    reserve, errors = states == State.RESERVE, np.isin(states, TRUE_ERRORS)
    features = families.read(row[4] for row in rows)
    # A correction also tells which of the sentence's other suspects were wrong, and which were right.
    mended = reserve & families.is_instructive(features) & np.isin(sentences, sentences[states == State.CORRECTED])
    judged = np.flatnonzero(errors | mended | (states == State.FALSE_ALARM))
    if not len(judged):
        return []
    free = ~np.isin(sentences, sentences[np.isin(states, FLAGGED)]) & ~np.isin(ids, list(of_valid_rules))
    waiting = (states == State.OPEN) | (reserve & free & ~corrected)
    order = np.array(next_up(features, judged, (errors | (mended & corrected))[judged], waiting, reserve, AHEAD), int)
    firsts = np.isin(np.arange(len(order)), np.unique(sentences[order], return_index=True)[1])
    return list(ids[order[firsts | ~reserve[order]]].tolist())  # one error makes one flag
