from collections import defaultdict
from typing import Any

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, FileState, Sentence
from vtbreview.corrections.history import Status, Step


class ChangeSet(models.Model):
    """Corrections that were saved together, or the undoing of some."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="changes")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    reason = models.TextField(blank=True)
    undoes = models.ForeignKey("self", models.CASCADE, null=True, related_name="undoings")
    needs_approval = models.BooleanField(default=False)
    size = models.PositiveIntegerField()  # its sentences
    created = models.DateTimeField(default=timezone.now)

    # A cache of its revisions' statuses
    pending = models.BooleanField(default=False)  # it stays out of exports until a lead approves it
    behind = models.BooleanField(default=False)  # it stays out of exports until an earlier one is approved
    undone = models.PositiveIntegerField(default=0)  # its sentences in which it is no longer in force

    class Meta:
        ordering = ["-id"]

    @property
    def in_force(self) -> int:
        return self.size - self.undone


class Approval(models.Model):
    """A lead let a change set into exports. A rejection is a lead's change set that undoes it."""

    change = models.OneToOneField(ChangeSet, models.CASCADE, related_name="approval")
    lead = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    created = models.DateTimeField(default=timezone.now)


class RevisionQuerySet(models.QuerySet["Revision"]):
    def in_force(self) -> RevisionQuerySet:
        return self.exclude(status=Status.UNDONE)

    def corrections(self) -> RevisionQuerySet:
        """Leave out the revisions that only take back or restore others."""
        return self.filter(correction=None)

    def histories(self, *key: str) -> dict[Any, list[Step]]:
        """Return each sentence's steps, by its id or by these fields. Select whole sentences."""
        columns = ("id", "correction", "applies", "change__needs_approval", "change__approval", "before", "after")
        histories: dict[Any, list[Step]] = defaultdict(list)
        rows = self.order_by("id").values_list(*columns, *(key or ["sentence"]))
        for pk, correction, applies, needs_approval, approval, before, after, *names in rows:
            step = Step(pk, correction or pk, applies, bool(approval) or not needs_approval, before, after)
            histories[tuple(names) if key else names[0]].append(step)
        return dict(histories)


class Revision(models.Model):
    """One version of a sentence. Only its status ever changes."""

    change = models.ForeignKey(ChangeSet, models.CASCADE, related_name="revisions")
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="revisions", db_index=False)
    version = models.PositiveIntegerField()
    correction = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")  # taken back or restored
    applies = models.BooleanField(default=True)  # false where it takes a correction back
    status = models.CharField(max_length=10, choices=Status)  # a cache of `history.statuses`
    summary = models.CharField(max_length=200)  # the words or labels that went and came: `V ⇒ E`
    before = models.TextField()
    after = models.TextField()

    objects = RevisionQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["sentence", "version"], name="one_revision_per_version")]


class FileConflictQuerySet(models.QuerySet["FileConflict"]):
    def open_in(self, corpus: Corpus) -> FileConflictQuerySet:
        """A conflict is settled while the new sentence has a correction in force, or the old one has none."""
        corrections = Revision.objects.corrections().in_force()
        unsettled = Exists(corrections.filter(sentence=OuterRef("old"))) & ~Exists(
            corrections.filter(sentence=OuterRef("new"))
        )
        at_hand = Q(new=None) | Q(new__file__state=FileState.CURRENT)
        return self.filter(at_hand, unsettled, old__file__corpus=corpus, old__file__state=FileState.REPLACED)


class FileConflict(models.Model):
    """A corrected sentence that a newer version of its file changed in another way, or dropped."""

    old = models.OneToOneField(Sentence, models.CASCADE, related_name="+")
    new = models.ForeignKey(Sentence, models.CASCADE, null=True, related_name="+")  # the one that has its place now

    objects = FileConflictQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
