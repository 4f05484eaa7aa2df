"""Make corpora, and hand them files."""

from collections.abc import Iterable
from dataclasses import asdict
from uuid import UUID

from django.db import transaction

from detection.treebank import archives
from vtbreview.accounts.models import User
from vtbreview.corpora.discarding import discard
from vtbreview.corpora.models import Corpus, Role, Upload
from vtbreview.corpora.questions import Answers
from vtbreview.jobs.models import Job, JobState
from vtbreview.jobs.services import enqueue


@transaction.atomic
def create_corpus(*, name: str, lead: User, **options: int) -> Corpus:
    corpus = Corpus.objects.create(name=name, **options)
    corpus.members.create(user=lead, role=Role.LEAD)
    corpus.role = Role.LEAD
    return corpus


def pack_uploads(files: Iterable[archives.File]) -> list[Upload]:
    """Prepare files for `start_import`. This is the slow part, so it belongs outside a transaction."""
    return [Upload(name=archives.safe_name(name), packed=Upload.pack(content)) for name, content in files]


@transaction.atomic
def start_import(
    *, corpus: Corpus, user: User, uploads: list[Upload], encoding: str, answers: Answers, batch: UUID | None
) -> Job:
    for failed in corpus.jobs.filter(state__in=[JobState.FAILED, JobState.CANCELLED], uploads__isnull=False).distinct():
        discard(failed)  # tried again later, it would put its older files over these
    corpus.lock()
    job = enqueue(
        "import", subject=corpus.pk, owner=user, encoding=encoding, answers=asdict(answers), batch=batch and str(batch)
    )
    for upload in uploads:
        upload.job = job
    Upload.objects.bulk_create(uploads, batch_size=200)
    return job
