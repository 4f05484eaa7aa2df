"""Remove a file, and delete a corpus. Only the purge cannot be undone."""

import time

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from detection.messages import Message, Refusal, _
from detection.treebank.labels import respelled
from vtbreview.accounts.models import User
from vtbreview.corpora.importing import BATCH, GAP_SECONDS
from vtbreview.corpora.models import Corpus, File, FileState, Sentence
from vtbreview.jobs.running import Run
from vtbreview.jobs.services import enqueue


@transaction.atomic
def remove_file(*, corpus: Corpus, file: File) -> None:
    """Its sentences stay stored, so uploading it again brings their work back."""
    corpus.lock()
    File.objects.filter(pk=file.pk).update(state=FileState.REPLACED)
    Corpus.objects.filter(pk=corpus.pk).update(edition=F("edition") + 1)


def _confirm(corpus: Corpus, name: str) -> None:
    if respelled(name) != respelled(corpus.name):
        raise Refusal(_("That is not the corpus's name. Nothing was deleted."))


def delete(*, corpus: Corpus, name: str) -> None:
    _confirm(corpus, name)
    Corpus.objects.filter(pk=corpus.pk).update(deleted=timezone.now())


def restore(*, corpus: Corpus) -> None:
    Corpus.objects.filter(pk=corpus.pk).update(deleted=None)


@transaction.atomic
def start_purge(*, corpus: Corpus, user: User, name: str) -> None:
    _confirm(corpus, name)
    if not Corpus.objects.select_for_update().filter(pk=corpus.pk, deleted__isnull=False):
        raise Refusal(_("Somebody has just restored this corpus."))
    corpus.members.all().delete()  # from here on nobody can reach it, so nobody sees it half erased
    enqueue("purge", subject=corpus.pk, owner=user)


def purge(run: Run) -> None:
    """Erase in short transactions, so that work on other corpora goes on."""
    sentences = Sentence.objects.filter(file__corpus=run.job.subject)
    while ids := list(sentences.values_list("id", flat=True)[:BATCH]):
        with run.writing():
            Sentence.objects.filter(pk__in=ids).delete()
        time.sleep(GAP_SECONDS)
    with run.writing():
        corpus = Corpus.objects.get(pk=run.job.subject)
        corpus.jobs.exclude(pk=run.job.pk).delete()
        corpus.delete()
        run.finish(Message(_("The corpus is erased.")))
