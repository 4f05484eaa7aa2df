"""Apply a previewed edit to its matches, as one decision."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from uuid import UUID

import numpy as np
from django.db import transaction

from detection.messages import Message, Refusal, _
from vtbreview import bulk
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, Role, Sentence
from vtbreview.corrections import fixes
from vtbreview.corrections.fixes import Fix, Trial
from vtbreview.corrections.models import Revision
from vtbreview.corrections.searching import Matches, Place
from vtbreview.jobs.models import Job
from vtbreview.jobs.running import Run
from vtbreview.jobs.services import enqueue
from vtbreview.review import receipts
from vtbreview.review.models import Action, Decision, FixPreview
from vtbreview.review.services import corrections, previews
from vtbreview.review.services.previews import Search
from vtbreview.web.errors import Conflict

AT_ONCE = 100  # sentences; a larger fix runs as a job
UNTICKED = _("It was unticked.")
HELD = _("The edit waits for a second reviewer or the lead.")
NOTHING_CHANGES = _("The edit changes none of the chosen trees.")
NO_PREVIEW = _("This preview has expired, has been applied, or was of another edit. Preview again.")


def start(*, corpus: Corpus, user: User, batch: UUID, fix: Fix) -> Decision | Job:
    if earlier := _started_before(corpus, user, batch):
        return earlier
    preview = _preview_for(corpus, user, fix)
    ticked = previews.matches_of(preview).without(_unticked(fix))
    if len(np.unique(ticked.sentence)) > AT_ONCE:
        return _enqueue(preview, batch, fix)
    with transaction.atomic():
        corpus.lock()  # so that no newer file arrives between the trial and the save
        return _started_before(corpus, user, batch) or _save(preview, batch, fix, previews.try_at(preview, ticked))


def run_fix(run: Run, batch: UUID, fix: Fix) -> None:
    corpus = Corpus.objects.open_to(run.job.owner).filter(pk=run.job.subject).first()
    if not corpus or not corpus.allows(Role.ANNOTATOR):
        raise Refusal(_("Whoever started this fix may no longer correct this corpus."))
    run.report(_("Searching"), 0)
    preview, trials = _preview_for(corpus, run.job.owner, fix), []
    for some, share_done in _in_steps(previews.matches_of(preview).without(_unticked(fix))):
        tried = previews.try_at(preview, some)
        trials += [trial._replace(refusals={}) for trial in tried if trial.text]
        with run.writing():
            previews.skip(preview, previews.refusals_in(tried))
            run.report(_("Correcting the trees"), 0.8 * share_done)
    with run.writing():
        corpus.lock()
        run.finish(receipts.fix_report(_save(preview, batch, fix, trials)))


def _started_before(corpus: Corpus, user: User, batch: UUID) -> Decision | Job | None:
    job = corpus.jobs.filter(arguments__batch=str(batch), owner=user).first()
    return job or Decision.objects.filter(batch=batch, author=user, corpus=corpus, action=Action.FIX).first()


def _preview_for(corpus: Corpus, user: User, fix: Fix) -> FixPreview:
    """Return the preview that a fix names, or else its author's last one of this edit, or else a new one."""
    search = Search(fix.kind, fix.query, fix.mended, fix.op, fix.text)
    alike = previews.unapplied(corpus, user, search)
    if fix.preview:
        if preview := alike.filter(pk=fix.preview).first():
            return preview
        raise Conflict(NO_PREVIEW)
    if preview := alike.filter(as_of=fix.as_of, shown=True, job=None).last():
        return preview
    matches = search.matches(corpus)
    preview = previews.store(corpus, user, search, matches, shown=False)
    corrected = Revision.objects.filter(change__corpus=corpus, change__gt=fix.as_of).values_list("sentence", flat=True)
    unseen = matches.take(np.isin(matches.sentence, list(corrected)))
    previews.skip(preview, dict.fromkeys(unseen.places(), Message(fixes.CORRECTED_SINCE)))
    return preview


def _unticked(fix: Fix) -> set[Place]:
    return {(place[0], place[1]) for place in fix.excluded}


def _in_steps(matches: Matches) -> Iterator[tuple[Matches, float]]:
    done = 0
    while done < len(matches.node):
        rows = matches.whole_sentences(done, done + previews.STEP)
        done = rows.stop
        yield matches.take(rows), done / len(matches.node)


@transaction.atomic
def _enqueue(preview: FixPreview, batch: UUID, fix: Fix) -> Decision | Job:
    corpus, user = preview.corpus, preview.author
    corpus.lock()
    if earlier := _started_before(corpus, user, batch):
        return earlier
    if corpus.jobs.unfinished().filter(kind="fix", arguments__preview=preview.pk).exists():
        raise Conflict(NO_PREVIEW)
    arguments = asdict(replace(fix, preview=preview.pk))
    preview.job = enqueue("fix", subject=corpus.pk, owner=user, batch=str(batch), **arguments)
    preview.save(update_fields=["job"])
    return preview.job


def _save(preview: FixPreview, batch: UUID, fix: Fix, trials: Sequence[Trial]) -> Decision:
    """Save the trees, and list every match that stays as it is. The caller holds the corpus's lock."""
    corpus = preview.corpus
    if not corpus.previews.filter(pk=preview.pk, decision=None).exists():
        raise Conflict(NO_PREVIEW)
    trials = _still_current(trials)
    previews.skip(preview, previews.refusals_in(trials))
    trials = [trial for trial in trials if trial.text]
    if not trials:
        raise _nothing_changes(preview)

    decision = corpus.decisions.create(author=preview.author, action=Action.FIX, batch=batch, reason=fix.reason)
    theirs = corrections.submit(decision, [trial.change for trial in trials])
    if len(theirs) == len(trials):
        raise Refusal(_("Every one of these nodes has a flag that is assigned to somebody else."))
    reasons = dict.fromkeys(receipts.held_sentences(decision), HELD) | dict.fromkeys(theirs, previews.ASSIGNED)
    waiting = (trial.refused(Message(reasons[trial.sentence.pk])) for trial in trials if trial.sentence.pk in reasons)
    previews.skip(preview, previews.refusals_in(waiting))
    matches = previews.matches_of(preview)
    previews.skip(preview, dict.fromkeys(matches.take(matches.among(_unticked(fix))).places(), Message(UNTICKED)))

    decision.passed_over = preview.skipped.filter(reason__0=previews.ASSIGNED).values("sentence").distinct().count()
    decision.save(update_fields=["passed_over"])
    preview.decision = decision
    preview.save(update_fields=["decision"])
    return decision


def _nothing_changes(preview: FixPreview) -> Refusal:
    """A refusal stores nothing, so it carries the first reason itself."""
    refusal = Refusal(NOTHING_CHANGES)
    if first := preview.skipped.select_related("sentence__file").first():
        values = {"refusal": refusal.message, "place": first.sentence.place, "reason": first.reason}
        refusal.message = Message(_("{refusal} For example, {place}: {reason}"), values)
    return refusal


def _still_current(trials: Sequence[Trial]) -> list[Trial]:
    """Leave alone the sentences that were corrected or removed while a job worked on them."""
    checked = []
    for some in bulk.chunks(trials):
        rows = Sentence.objects.filter(pk__in=[trial.sentence.pk for trial in some])
        now = {pk: (state, version) for pk, state, version in rows.values_list("id", "file__state", "version")}
        for trial in some:
            reason = fixes.obstacle(*now[trial.sentence.pk], trial.sentence.version)
            checked.append(trial.refused(reason) if reason else trial)
    return checked
