from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from detection.messages import Refusal, _
from vtbreview.accounts.models import User
from vtbreview.jobs.models import Job, JobState


def enqueue(
    kind: str, /, *, subject: int, owner: User, after: Job | None = None, delay: float = 0, **arguments: Any
) -> Job:
    """Add a job. One that comes `after` another is cancelled if that one does not succeed."""
    due = timezone.now() + timedelta(seconds=delay)
    return Job.objects.create(kind=kind, subject=subject, owner=owner, after=after, due=due, arguments=arguments)


@transaction.atomic
def cancel(job: Job) -> None:
    ending = {"state": JobState.CANCELLED, "finished": timezone.now(), "claim": None}
    if Job.objects.filter(pk=job.pk).unfinished().update(**ending):
        job.followers.update(**ending)


@transaction.atomic
def retry(job: Job) -> None:
    fresh = {"state": JobState.QUEUED, "due": timezone.now(), "finished": None, "outcome": None}
    fresh |= {"attempts": 0, "progress": 0, "stage": ""}
    if not Job.objects.filter(pk=job.pk, state__in=[JobState.FAILED, JobState.CANCELLED]).update(**fresh):
        raise Refusal(_("Only a job that failed or was cancelled can be tried again."))
    job.followers.filter(state=JobState.CANCELLED).update(**fresh)
