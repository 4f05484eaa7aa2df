"""An upload that is refused or cancelled leaves its message and nothing else."""

from django.db import connection, transaction
from django.db.models import QuerySet

from detection.messages import Refusal, _
from vtbreview.corpora.models import Corpus, File, FileState, Sentence, Upload
from vtbreview.corpora.questions import Question
from vtbreview.jobs import services as jobs
from vtbreview.jobs.models import NO_SUBJECT, Job, JobState


def import_failed(job: Job, refusal: Refusal | None) -> None:
    """Where the server failed, and not the files, they wait for another try, if they have a corpus to wait in."""
    if isinstance(refusal, Question):
        Job.objects.filter(pk=job.pk).update(result={"question": refusal.field})
    if refusal or not Corpus.objects.filter(pk=job.subject, provisional=False).exists():
        discard(job)


@transaction.atomic
def cancel(job: Job) -> None:
    """Cancel a job. An import's files go too, even if it has failed already."""
    jobs.cancel(job)
    if job.kind == "import":
        discard(job)


@transaction.atomic
def retry(job: Job) -> None:
    jobs.retry(job)
    if job.kind == "import" and not job.uploads.exists():
        raise Refusal(_("The files of this upload were not kept. Upload them again."))


@transaction.atomic
def discard(job: Job) -> None:
    """Erase what an import has stored, if it has ended without success, and the corpus if it was made for it."""
    if not Job.objects.select_for_update().filter(pk=job.pk, state__in=[JobState.FAILED, JobState.CANCELLED]):
        return
    job.uploads.all().delete()
    erase_arriving(job.files.all())
    corpus = Corpus.objects.select_for_update().filter(pk=job.subject, provisional=True).first()
    if corpus and not Upload.objects.filter(job__subject=corpus.pk).exists():
        corpus.jobs.update(subject=NO_SUBJECT)  # a later corpus may get its id, after a restore
        corpus.delete()


def erase_arriving(files: QuerySet[File]) -> None:
    """Erase those files that nobody has seen. Django would load every sentence to look for work on it."""
    arriving = files.filter(state=FileState.ARRIVING)
    ids, parameters = arriving.order_by().values("id").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {Sentence._meta.db_table} WHERE file_id IN ({ids})", parameters)
    arriving.delete()
