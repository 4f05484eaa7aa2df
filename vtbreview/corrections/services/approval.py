"""Let change sets into exports."""

from django.db import transaction
from django.db.models import QuerySet

from vtbreview import bulk
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus
from vtbreview.corrections.models import Approval, ChangeSet, Revision
from vtbreview.corrections.services.saving import update_statuses


@transaction.atomic
def approve(*, corpus: Corpus, lead: User, changes: QuerySet[ChangeSet]) -> list[Approval]:
    """Approve those of the change sets that wait. This takes the lock, so one that was just undone is passed over."""
    corpus.lock()
    given = []
    for ids in bulk.chunks(sorted(set(changes.filter(pending=True).values_list("id", flat=True)))):
        given += Approval.objects.bulk_create(Approval(change_id=pk, lead=lead) for pk in ids)
        update_statuses(Revision.objects.filter(change__in=ids))
    return given


def withdraw(approvals: QuerySet[Approval]) -> None:
    if changes := list(approvals.values_list("change", flat=True)):
        approvals.delete()
        update_statuses(Revision.objects.filter(change__in=changes))
