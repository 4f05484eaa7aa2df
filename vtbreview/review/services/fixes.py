"""Make one edit at every match of a search, as one decision."""

from collections.abc import Sequence
from dataclasses import asdict
from uuid import UUID

from django.db import transaction

from detection.messages import Refusal, _
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, Role
from vtbreview.corrections import fixes
from vtbreview.corrections.fixes import Fix
from vtbreview.corrections.services.saving import Change
from vtbreview.jobs.models import Job
from vtbreview.jobs.running import Run
from vtbreview.jobs.services import enqueue
from vtbreview.review import receipts
from vtbreview.review.models import Action, Decision
from vtbreview.review.services import corrections, decisions

AT_ONCE = 100  # sentences; a larger fix runs as a job


def start(*, corpus: Corpus, user: User, batch: UUID, fix: Fix) -> Decision | Job:
    job = corpus.jobs.filter(arguments__batch=str(batch), owner=user).first()
    if earlier := job or Decision.objects.filter(batch=batch, author=user, corpus=corpus, action=Action.FIX).first():
        return earlier
    places = fixes.places_of(corpus, fix)
    if len(places) > AT_ONCE:
        return enqueue("fix", subject=corpus.pk, owner=user, batch=str(batch), **asdict(fix))
    changes = [change for some in fixes.changes_at(places, fix) for change in some]
    with transaction.atomic():
        return _save(corpus, user, batch, fix, changes)


def run_fix(run: Run, batch: UUID, fix: Fix) -> None:
    corpus = Corpus.objects.open_to(run.job.owner).filter(pk=run.job.subject).first()
    if not corpus or not corpus.allows(Role.ANNOTATOR):
        raise Refusal(_("Whoever started this fix may no longer correct this corpus."))
    run.report(_("Searching"), 0)
    places, changes = fixes.places_of(corpus, fix), []
    for number, some in enumerate(fixes.changes_at(places, fix)):
        changes += some
        run.report(_("Correcting the trees"), 0.8 * number * fixes.BATCH / len(places))
    with run.writing():
        run.finish(receipts.fix_report(_save(corpus, run.job.owner, batch, fix, changes)))


def _save(corpus: Corpus, user: User, batch: UUID, fix: Fix, changes: Sequence[Change]) -> Decision:
    if earlier := decisions.sent_before(corpus, user, batch, [Action.FIX]):
        return earlier
    if not (changes := fixes.still_current(corpus, changes, fix)):
        raise Refusal(_("The edit changes none of the chosen trees."))
    decision = corpus.decisions.create(author=user, action=Action.FIX, batch=batch, reason=fix.reason)
    decision.passed_over = corrections.submit(decision, changes)
    if decision.passed_over == len(changes):
        raise Refusal(_("Every one of these nodes has a flag that is assigned to somebody else."))
    decision.save(update_fields=["passed_over"])
    return decision
