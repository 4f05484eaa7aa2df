from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from vtbreview.accounts.models import User

NO_SUBJECT = 0  # of a finished job that has outlived its corpus


class JobState(models.TextChoices):
    QUEUED = "queued", _("Waiting")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> JobQuerySet:
        return self.filter(state__in=[JobState.QUEUED, JobState.RUNNING])

    def due(self) -> JobQuerySet:
        """The jobs that may be claimed: each subject's next one, and those whose worker has gone silent."""
        now = timezone.now()
        peers = Job.objects.filter(subject=OuterRef("subject"))
        ahead = peers.filter(Q(state=JobState.RUNNING) | Q(state=JobState.QUEUED, due__lte=now, id__lt=OuterRef("id")))
        silent = Q(state=JobState.RUNNING, heartbeat__lt=now - timedelta(seconds=settings.JOB_STALE_SECONDS))
        return self.filter(Q(~Exists(ahead), state=JobState.QUEUED, due__lte=now) | silent)


class Job(models.Model):
    """The truth about a piece of background work. A Celery message is only a nudge to look here."""

    kind = models.CharField(max_length=20)  # the name of its task
    subject = models.BigIntegerField(db_index=True)  # a corpus's id; its jobs run one at a time, in order
    arguments = models.JSONField(default=dict)
    owner = models.ForeignKey(User, models.PROTECT)
    after = models.ForeignKey("self", models.CASCADE, null=True, related_name="followers")
    state = models.CharField(max_length=10, choices=JobState, default=JobState.QUEUED, db_index=True)
    stage = models.CharField(max_length=100, blank=True)
    progress = models.FloatField(default=0)
    attempts = models.PositiveIntegerField(default=0)
    claim = models.UUIDField(null=True)  # names the run that may write this job's results
    outcome = models.JSONField(null=True)  # a message: what was done, or why it failed
    result = models.JSONField(null=True)  # the outcome's details, in a form that depends on the kind
    created = models.DateTimeField(default=timezone.now)
    due = models.DateTimeField(default=timezone.now)  # it does not start before this
    heartbeat = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["subject"], condition=Q(state="running"), name="one_job_at_a_time")
        ]

    @property
    def unattended(self) -> bool:
        """Whether it could have started some time ago, and no worker is at work at all."""
        lately = timezone.now() - timedelta(seconds=min(10, settings.JOB_STALE_SECONDS))
        waiting = self.state in (JobState.QUEUED, JobState.RUNNING) and self.due < lately
        return waiting and not Job.objects.filter(heartbeat__gte=lately).exists()
