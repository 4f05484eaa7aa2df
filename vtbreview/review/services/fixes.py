"""Apply a previewed edit to its matches, as one decision."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from uuid import UUID

from django.db import transaction

from detection.messages import Message, Refusal, _
from vtbreview import bulk
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, Role, Sentence
from vtbreview.corrections import as_of, fixes, searching
from vtbreview.corrections.as_of import AsOf
from vtbreview.corrections.fixes import Fix, Trial
from vtbreview.corrections.searching import Matches, NodeId
from vtbreview.jobs.models import Job
from vtbreview.jobs.running import Run
from vtbreview.jobs.services import enqueue
from vtbreview.review import receipts
from vtbreview.review.models import Action, Cause, Decision, FixPreview
from vtbreview.review.services import corrections, previews, skipping
from vtbreview.review.services.previews import NO_PREVIEW, Search
from vtbreview.review.services.skipping import Skip
from vtbreview.web.errors import Conflict

AT_ONCE = 100  # sentences; a larger fix runs as a job
UNTICKED = _("It was unticked.")
HELD = _("The edit was sent to a second reviewer or the lead.")
NOTHING_CHANGES = _("The edit changes none of the chosen trees.")
SEARCH_AGAIN = _("The corpus's files or its tag set have changed since that search. Search again.")


def start(*, corpus: Corpus, user: User, batch: UUID, fix: Fix) -> Decision | Job:
    if earlier := _started_before(corpus, user, batch):
        return earlier
    preview = _preview_for(corpus, user, fix)
    matches = previews.matches_of(preview)
    sentences = set(matches.without(fix.unticked).sentence.tolist())
    if len(sentences) > AT_ONCE:
        return _enqueue(preview, batch, fix)
    with transaction.atomic():
        corpus.lock()  # so that no newer file arrives between the trial and the save
        if earlier := _started_before(corpus, user, batch):
            return earlier
        skipping.forget_clashes(preview)
        tried = skipping.try_at(preview, matches.in_sentences(sentences), fix.unticked)
        skipping.note(preview, tried.skips)
        return _apply(preview, batch, fix, tried.changing)


def run_fix(run: Run, batch: UUID, fix: Fix) -> None:
    corpus = Corpus.objects.open_to(run.job.owner).filter(pk=run.job.subject).first()
    if not corpus or not corpus.allows(Role.ANNOTATOR):
        raise Refusal(_("Whoever started this fix may no longer correct this corpus."))
    run.report(_("Searching"), 0)
    preview, unticked, changing = _preview_for(corpus, run.job.owner, fix), fix.unticked, []
    with run.writing():
        skipping.forget_clashes(preview)
    for some, share_done in _in_steps(previews.matches_of(preview)):
        tried = skipping.try_at(preview, some, unticked)
        changing += tried.changing
        with run.writing():
            skipping.note(preview, tried.skips)
            run.report(_("Correcting the trees"), 0.8 * share_done)
    with run.writing():
        corpus.lock()
        run.finish(receipts.fix_report(_apply(preview, batch, fix, changing)))


def _started_before(corpus: Corpus, user: User, batch: UUID) -> Decision | Job | None:
    job = corpus.jobs.filter(arguments__batch=str(batch), owner=user).first()
    return job or Decision.objects.filter(batch=batch, author=user, corpus=corpus, action=Action.FIX).first()


def _preview_for(corpus: Corpus, user: User, fix: Fix) -> FixPreview:
    """Return the preview that a fix names, or else its author's last one with that `as_of`, or else a new one."""
    search = Search(fix.kind, fix.query, fix.mended, fix.op, fix.text)
    alike = previews.unapplied(corpus, user, search)
    if fix.preview:
        if preview := alike.filter(pk=fix.preview).first():
            return preview
        raise Conflict(NO_PREVIEW)
    preview = alike.filter(as_of=fix.as_of, shown=True, job=None).last()
    return preview or _search_again(corpus, user, search, AsOf.from_number(fix.as_of))


def _search_again(corpus: Corpus, user: User, search: Search, seen: AsOf) -> FixPreview:
    """Find the matches of a search that kept none. They are the same, but for the sentences corrected since."""
    matches = search.matches(corpus)
    corpus.refresh_from_db(fields=["edition"])  # a file may have arrived during the search
    if seen.checksum not in (as_of.UNKNOWN, AsOf.now(corpus, search.kind).checksum):
        raise Conflict(SEARCH_AGAIN)
    preview = previews.store(corpus, user, search, matches, shown=False)
    unseen = matches.in_sentences(searching.corrected_since(corpus, seen))
    skipping.note_all(preview, unseen.node_ids(), Cause.REFUSED, Message(fixes.CORRECTED_SINCE))
    return preview


def _in_steps(matches: Matches) -> Iterator[tuple[Matches, float]]:
    done = 0
    while done < len(matches.node):
        rows = matches.whole_sentences(done, done + skipping.STEP)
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


def _apply(preview: FixPreview, batch: UUID, fix: Fix, trials: Sequence[Trial]) -> Decision:
    """Save the trees, and close the preview. The caller holds the corpus's lock."""
    if not preview.corpus.previews.filter(pk=preview.pk, decision=None).exists():
        raise Conflict(NO_PREVIEW)
    trials = _drop_outdated(preview, trials)
    if not trials:
        raise _nothing_changes(preview)
    decision = preview.corpus.decisions.create(author=preview.author, action=Action.FIX, batch=batch, reason=fix.reason)
    _submit(preview, decision, trials)
    _close(preview, decision, fix.unticked)
    return decision


def _drop_outdated(preview: FixPreview, trials: Sequence[Trial]) -> list[Trial]:
    """Leave alone the sentences that were corrected or removed while a job worked on them."""
    current, skips = [], {}
    for some in bulk.chunks(trials):
        rows = Sentence.objects.filter(pk__in=[trial.sentence.pk for trial in some])
        now = {pk: (state, version) for pk, state, version in rows.values_list("id", "file__state", "version")}
        for trial in some:
            if reason := fixes.obstacle(*now[trial.sentence.pk], trial.sentence.version):
                skips.update(dict.fromkeys(_edited([trial]), Skip(Cause.REFUSED, reason)))
            else:
                current.append(trial)
    skipping.note(preview, skips)
    return current


def _nothing_changes(preview: FixPreview) -> Refusal:
    """A refusal stores nothing, so it carries the first reason itself."""
    refusal = Refusal(NOTHING_CHANGES)
    if first := preview.skipped.select_related("sentence__file").first():
        values = {"refusal": refusal.message, "place": first.sentence.place, "reason": first.reason}
        refusal.message = Message(_("{refusal} For example, {place}: {reason}"), values)
    return refusal


def _submit(preview: FixPreview, decision: Decision, trials: Sequence[Trial]) -> None:
    """Send the trees through their flags, and note those that are not saved at once."""
    theirs = corrections.submit(decision, [trial.change for trial in trials])
    if len(theirs) == len(trials):
        raise Refusal(_("Every one of these nodes has a flag that is assigned to somebody else."))
    held = receipts.held_sentences(decision)
    for sentences, cause, reason in [(theirs, Cause.ASSIGNED, skipping.ASSIGNED), (held, Cause.HELD, HELD)]:
        node_ids = _edited([trial for trial in trials if trial.sentence.pk in sentences])
        skipping.note_all(preview, node_ids, cause, Message(reason))


def _close(preview: FixPreview, decision: Decision, unticked: set[NodeId]) -> None:
    """Complete the list of what was left alone, and make it the decision's."""
    matches = previews.matches_of(preview)
    skipping.note_all(preview, matches.take(matches.among(unticked)).node_ids(), Cause.UNTICKED, Message(UNTICKED))
    decision.passed_over = preview.skipped.filter(cause=Cause.ASSIGNED).values("sentence").distinct().count()
    decision.save(update_fields=["passed_over"])
    preview.decision = decision
    preview.save(update_fields=["decision"])


def _edited(trials: Sequence[Trial]) -> list[NodeId]:
    return [(trial.sentence.pk, node) for trial in trials for node in trial.edited]
