"""Get due jobs done: here by default, and by Celery workers where there is a Redis."""

import logging
import os
import sys
import threading
import time

from django.conf import settings
from django.db import close_old_connections
from django.utils.module_loading import autodiscover_modules

from vtbreview.celery import app
from vtbreview.jobs.models import Job

POLL_SECONDS = 0.2
logger = logging.getLogger(__name__)


def run_here(job: Job) -> None:
    """Run a job in this process, if it is still due."""
    autodiscover_modules("tasks")
    app.tasks[job.kind].apply([job.pk])


def run_forever() -> None:
    """Work until standard input closes, which it does when the parent ends, however that happens."""

    def end_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
    sent: dict[int, float] = {}
    while True:
        try:
            close_old_connections()
            due = list(Job.objects.due())
            sent = {job.pk: sent[job.pk] for job in due if sent.get(job.pk, 0) > time.time()}
            for job in due:
                if not settings.REDIS_URL:
                    run_here(job)
                elif job.pk not in sent:  # Redis may lose a message, so it is sent again until it is claimed
                    app.send_task(job.kind, [job.pk], expires=settings.JOB_STALE_SECONDS, ignore_result=True)
                    sent[job.pk] = time.time() + settings.JOB_STALE_SECONDS
        except Exception as error:
            logger.error("Jobs cannot be started just now: %s", error)
            time.sleep(2)
        time.sleep(POLL_SECONDS)
