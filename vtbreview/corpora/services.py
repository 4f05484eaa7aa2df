"""Make corpora, and hand them files."""

from collections.abc import Iterable

from django.db import transaction

from detection.treebank import archives
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, Role, Upload
from vtbreview.jobs.models import Job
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
def start_import(*, corpus: Corpus, user: User, uploads: list[Upload], encoding: str) -> Job:
    Corpus.objects.filter(pk=corpus.pk).update(demo=False)
    job = enqueue("import", subject=corpus.pk, owner=user, encoding=encoding)
    for upload in uploads:
        upload.job = job
    Upload.objects.bulk_create(uploads, batch_size=200)
    return job
