"""The Celery application, which finds the `tasks` module of each app."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "vtbreview.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # `serve` runs Django's checks; they would load every page's code
app = Celery("vtbreview")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
