"""Run a job so that it is safe to deliver twice, to cancel, and to kill at any moment."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from celery import Task
from django.conf import settings
from django.db import Error, IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F
from django.utils import timezone

from detection.messages import Message, Refusal, _
from vtbreview.celery import app
from vtbreview.jobs.models import Job, JobState

ATTEMPTS = 3
CUT_SHORT = _("The work was cut short {times}. The server may be out of memory or disk.")
OnFailure = Callable[[Job, Refusal | None], None]  # gets the work's refusal, or None where the server failed
logger = logging.getLogger(__name__)


class Superseded(Exception):
    """The job was cancelled, or another worker has taken it over."""


class Run:
    """One worker's claim on a job. Every write checks that the claim still holds."""

    def __init__(self, job: Job) -> None:
        self.job = job

    def report(self, stage: str, progress: float) -> None:
        self._update(stage=stage, progress=progress)

    def announce(self, outcome: Message) -> None:
        """Say that a part of the results can be used already."""
        self._update(outcome=outcome)

    @contextmanager
    def writing(self) -> Iterator[None]:
        with transaction.atomic():
            self._update()
            yield

    def finish(self, outcome: Message, state: JobState = JobState.DONE, result: Any = None) -> None:
        """End the job. Call this in the transaction that shows its results, so that both happen or neither."""
        with self.writing():
            self._update(state=state, outcome=outcome, result=result, progress=1, finished=timezone.now(), claim=None)
            if state != JobState.DONE:
                self.job.followers.update(state=JobState.CANCELLED, finished=timezone.now())

    def _update(self, **fields: Any) -> None:
        if not Job.objects.filter(pk=self.job.pk, claim=self.job.claim).update(heartbeat=timezone.now(), **fields):
            raise Superseded

    @contextmanager
    def beating(self) -> Iterator[None]:
        def beat() -> None:
            while not stop.wait(min(3, settings.JOB_STALE_SECONDS / 5)):
                with suppress(Error, Superseded):
                    self._update()
                connection.close()

        stop = threading.Event()
        threading.Thread(target=beat, daemon=True).start()
        try:
            yield
        finally:
            stop.set()


def job_task(kind: str, on_failure: OnFailure | None = None) -> Callable[[Callable[..., None]], Task]:
    """Make a Celery task that takes a job's id. The work gets a `Run` and the job's arguments, and must finish it.

    If the job fails instead, `on_failure` is called in the transaction that ends it.
    """

    def register(work: Callable[..., None]) -> Task:
        def task(job_id: int) -> None:
            if run := _claim(job_id):
                with run.beating(), suppress(Superseded):
                    _attempt(run, work, on_failure)

        return app.task(name=kind)(task)

    return register


def _claim(job_id: int) -> Run | None:
    claim = uuid.uuid4()
    with suppress(IntegrityError):  # another job of this subject has just started
        due = Job.objects.filter(pk=job_id).due()
        if due.update(state=JobState.RUNNING, claim=claim, attempts=F("attempts") + 1, heartbeat=timezone.now()):
            job = Job.objects.filter(pk=job_id, claim=claim).first()
            return Run(job) if job else None
    return None


def _attempt(run: Run, work: Callable[..., None], on_failure: OnFailure | None) -> None:
    job = run.job
    start, name = time.monotonic(), f"Job {job.pk} ({job.kind} of corpus {job.subject}, attempt {job.attempts})"

    @transaction.atomic
    def fail(outcome: Message, refusal: Refusal | None = None) -> None:
        run.finish(outcome, JobState.FAILED)
        if on_failure:
            on_failure(job, refusal)

    if job.attempts > ATTEMPTS:
        logger.info("%s is given up", name)
        fail(Message(CUT_SHORT, {"times": ATTEMPTS}))
        return
    try:
        work(run, **job.arguments)
        logger.info("%s is done after %.1f s", name, time.monotonic() - start)
    except Superseded:
        logger.info("%s was cancelled or taken over", name)
    except Refusal as refusal:
        logger.info("%s was refused: %s", name, refusal)
        fail(refusal.message, refusal)
    except Exception as error:
        logger.exception("%s failed", name)
        connection.close_if_unusable_or_obsolete()
        if isinstance(error, OperationalError | InterfaceError) and job.attempts < ATTEMPTS:
            return  # the database may come back: the job goes stale, and is taken over
        cause = f"{type(error).__name__}: {error}"[:300]
        fail(Message(_("The work failed: {cause}"), {"cause": cause}))
