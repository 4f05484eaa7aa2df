from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, Member, Sentence
from vtbreview.corrections.models import Approval, ChangeSet
from vtbreview.jobs.models import Job
from vtbreview.scans.models import Finding, Flag, Occurrence


class Action(models.TextChoices):
    JUDGE = "judge"
    RULE = "rule"
    CORRECT = "correct"
    FIX = "fix"
    NOTE = "note"
    UNDO = "undo"  # of one's own decision
    REVERT = "revert"  # an annotator undoes a change set of theirs that is no whole decision
    REJECT = "reject"  # a lead undoes a change set


class Reached(NamedTuple):
    """What a decision has borne on so far, while it is being made."""

    occurrences: set[int]
    sentences: set[int]


class Decision(models.Model):
    """One key press. Its verdicts, note and effects point to it, and count only while it is not undone."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="decisions", db_index=False)
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    action = models.CharField(max_length=10, choices=Action)
    batch = models.UUIDField(db_index=True)  # chosen by the sender, so that sending it twice adds nothing
    occurrence = models.ForeignKey(Occurrence, models.CASCADE, null=True, related_name="+")  # the one on screen
    whole_rule = models.ForeignKey(Flag, models.CASCADE, null=True, related_name="+")  # it judged all examples of this
    reason = models.TextField(blank=True)  # for its trees
    passed_over = models.PositiveIntegerField(default=0)  # sentences that a bulk fix left to their assignees
    undoes = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    undone = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["corpus", "author", "id"], name="decisions_by_person")]

    @property
    def changes(self) -> models.QuerySet[ChangeSet]:
        """The change sets that it caused, the newest first."""
        return ChangeSet.objects.filter(effect__decision=self)

    def chain(self) -> list[Decision]:
        """Return this decision, the one that it undid, the one that that undid, and so on."""
        chain = [self]
        while chain[-1].undoes:
            chain.append(chain[-1].undoes)
        return chain

    def offers(self) -> dict[int, int]:
        """Return the proposal that it offered for each occurrence."""
        return dict(self.verdicts.exclude(proposal=None).values_list("occurrence", "proposal"))

    @cached_property
    def reached(self) -> Reached:
        return Reached(set(), set())


class Effect(models.Model):
    """Ties a change set to the decision that caused it."""

    change = models.OneToOneField(ChangeSet, models.CASCADE, related_name="effect")
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="effects")


class FixPreview(models.Model):
    """The matches that somebody was shown with an edit. A bulk fix applies one, and touches nothing else."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="previews")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    kind = models.CharField(max_length=10)  # of the search
    query = models.TextField()
    mended = models.CharField(max_length=40, blank=True)  # the span that "the same fix" leaves out
    op = models.CharField(max_length=20)
    text = models.TextField(blank=True)
    edit = models.JSONField()  # what `op` and `text` meant then, since a scan may change the head mark
    as_of = models.BigIntegerField()  # the state of the corpus that the search saw: an `AsOf`, as a number
    shown = models.BooleanField(default=True)  # false where a program asked for the fix straight away
    packed = models.BinaryField()  # each match's sentence, version and node
    size = models.PositiveIntegerField()  # its matches
    tried = models.PositiveIntegerField(default=0)  # how many of them the count has reached
    counted_as_of = models.BigIntegerField()  # the state that the count holds for
    unticked = models.JSONField(default=list)  # the matches that it leaves out, each a sentence and a node
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    decision = models.OneToOneField(Decision, models.CASCADE, null=True, related_name="preview")  # that applied it
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]


class Cause(models.TextChoices):
    """The kinds of reason for which a match is not edited."""

    REFUSED = "refused"  # there is nothing to do, the edit cannot be made, or the sentence has changed
    CLASH = "clash"  # with another match. Only this kind is worked out again when the ticks change.
    UNTICKED = "unticked"
    ASSIGNED = "assigned"  # to somebody else
    HELD = "held"  # the edit was proposed to a flag, which must agree first


class SkippedMatchQuerySet(models.QuerySet["SkippedMatch"]):
    def unchanged(self) -> SkippedMatchQuerySet:
        """Leave out the edits that only wait, which are counted apart."""
        return self.exclude(cause=Cause.HELD)


class SkippedMatch(models.Model):
    """A match of a preview that its fix does not edit, or not at once."""

    preview = models.ForeignKey(FixPreview, models.CASCADE, related_name="skipped", db_index=False)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="+")
    node = models.PositiveIntegerField()
    cause = models.CharField(max_length=10, choices=Cause)
    reason = models.JSONField()  # a message

    objects = SkippedMatchQuerySet.as_manager()

    class Meta:
        ordering = ["sentence_id", "node"]
        constraints = [models.UniqueConstraint(fields=["preview", "sentence", "node"], name="one_reason_per_match")]


class RulingApproval(models.Model):
    """Ties an approval to the ruling that gave it, so that undoing the ruling withdraws it."""

    approval = models.OneToOneField(Approval, models.CASCADE, related_name="+")
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="approvals")


class Obstacle(models.TextChoices):
    """Why a proposal was not applied at the last try."""

    NONE = ""
    REVIEW = "review"  # it also changes a node whose flag waits for its second review
    CLASH = "clash"  # with other work, which the lead must sort out
    REDUNDANT = "redundant"  # another correction had made the same change, and answers for it


class Proposal(models.Model):
    """A tree offered for a flag. People who offer the same tree share one proposal."""

    occurrence = models.ForeignKey(Occurrence, models.CASCADE, related_name="proposals")
    version = models.PositiveIntegerField()  # of the sentence that it started from
    text = models.TextField()
    builds_on = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")  # the one applied by then
    change = models.OneToOneField(ChangeSet, models.CASCADE, null=True, related_name="proposal")  # that applied it
    on_purpose = models.BooleanField(default=True)  # made from its flag, and not on a page or by a bulk fix
    obstacle = models.CharField(max_length=10, choices=Obstacle, blank=True)
    redundant_since = models.ForeignKey(Decision, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["id"]


class Kind(models.TextChoices):
    ERROR = "error", _("True error")
    FALSE_ALARM = "false_alarm", _("False alarm")
    UNSURE = "unsure", _("Unsure")
    CLEARED = "cleared", _("Taken back")


# Not undone, nor one of the verdicts by which an undo only logs what stands again
IN_FORCE = models.Q(decision__undone=False, decision__undoes=None)


class VerdictQuerySet(models.QuerySet["Verdict"]):
    def in_force(self) -> VerdictQuerySet:
        return self.filter(IN_FORCE)

    def today(self) -> VerdictQuerySet:
        midnight = datetime.combine(timezone.localdate(), datetime.min.time(), timezone.get_current_timezone())
        return self.filter(created__gte=midnight)


class Verdict(models.Model):
    """Verdicts are only ever added. What they come to is for `state.standing` to say."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="verdicts", db_index=False)
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="verdicts")
    occurrence = models.ForeignKey(Occurrence, models.CASCADE, related_name="verdicts")
    finding = models.ForeignKey(Finding, models.DO_NOTHING, related_name="+")  # the one that was shown
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    kind = models.CharField(max_length=12, choices=Kind)
    whole_rule = models.BooleanField(default=False)
    final = models.BooleanField(default=False)  # a lead's ruling
    proposal = models.ForeignKey(Proposal, models.CASCADE, null=True, related_name="verdicts")
    blind = models.BooleanField(default=False)  # the second reviewer must not see it yet
    created = models.DateTimeField(default=timezone.now)

    objects = VerdictQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["corpus", "author", "created"], name="verdicts_by_person")]


class Note(models.Model):
    """One entry in an occurrence's thread."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="notes")
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="notes")
    occurrence = models.ForeignKey(Occurrence, models.CASCADE, related_name="notes")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    text = models.TextField()
    question = models.BooleanField(default=False)  # for the guidelines
    from_lead = models.BooleanField(default=False)
    blind = models.BooleanField(default=False)  # the second reviewer must not see it yet
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]


class Scope(models.TextChoices):
    FILE = "file", _("File")
    DETECTOR = "detector", _("Detector")
    RULE = "rule", _("Rule")


class Assignment(models.Model):
    """A part of the queue that goes to one person."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="assignments")
    scope = models.CharField(max_length=10, choices=Scope)
    value = models.CharField(max_length=1500)
    exact = models.BooleanField(default=True)  # or else the value is a part of the names

    class Meta:
        ordering = ["id"]


class DailyCount(models.Model):
    """By how much the totals moved on one day. Only today's row changes."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="daily_counts", db_index=False)
    day = models.DateField()
    flagged = models.IntegerField(default=0)
    judged = models.IntegerField(default=0)
    true_error = models.IntegerField(default=0)
    corrected = models.IntegerField(default=0)

    class Meta:
        ordering = ["day"]
        constraints = [models.UniqueConstraint(fields=["corpus", "day"], name="one_count_a_day")]
