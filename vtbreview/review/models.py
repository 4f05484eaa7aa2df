from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from detection.treebank.forest import NodeKey
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, Member, Sentence

SCORES = ("ec", "wds", "bgs", "ec_markov", "wds_markov", "bgs_markov")
FIRST_RANK = -(10**9)  # where checks and samples start, ahead of all that learning brings forward
SAMPLE = "sample"  # the source and the detector of sentences drawn at random


class Scan(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="scans")
    settings = models.JSONField()
    tagset = models.CharField(max_length=100)
    found = models.PositiveIntegerField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]


class RuleCounts(models.Model):
    """How often each plain rule occurred, which tells the editor whether a new one is attested."""

    scan = models.OneToOneField(Scan, models.CASCADE, primary_key=True)
    counts = models.JSONField()


class Check(models.Model):
    """A saved search that stands for one of the project's guidelines."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="checks")
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=10)
    query = models.TextField()

    class Meta:
        ordering = ["id"]


class Flag(models.Model):
    """A suspicious rule or pattern. It outlives the scan that found it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="flags")
    detector = models.CharField(max_length=20)
    rule = models.TextField()
    usual = models.JSONField()  # sound examples, each a sentence's id, its version and a node's number in it
    valid = models.BooleanField(db_default=False)  # judged sound as a whole, so new occurrences stay quiet
    holder = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")  # who has it on screen
    held_until = models.DateTimeField(null=True)


class State(models.TextChoices):
    OPEN = "open", _("Waiting")
    ERROR = "error", _("True error")
    CORRECTED = "corrected", _("Corrected")
    FALSE_ALARM = "false_alarm", _("False alarm")
    UNSURE = "unsure", _("Unsure")
    DISPUTED = "disputed", _("Disputed")
    QUIET = "quiet", _("Its rule is valid")
    WITHDRAWN = "withdrawn", _("No longer flagged")
    RESERVE = "reserve", _("Held in reserve")


JUDGED = (State.ERROR, State.CORRECTED, State.FALSE_ALARM, State.UNSURE, State.DISPUTED)
FLAGGED = (State.OPEN, *JUDGED)
CONTESTED = (State.UNSURE, State.DISPUTED)
TRUE_ERRORS = (State.ERROR, State.CORRECTED)


class Occurrence(models.Model):
    """A flagged node. Rescans update it and never delete it, so its verdicts stay."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="occurrences", db_index=False)
    flag = models.ForeignKey(Flag, models.CASCADE, related_name="occurrences")
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="occurrences")
    source = models.CharField(max_length=30, blank=True)  # blank for the detectors, which share one flag a node

    # The node, in the last version of the sentence that had it unchanged
    version = models.PositiveIntegerField()
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    label = models.CharField(max_length=200)
    place = models.PositiveIntegerField()

    # `state` follows from the verdicts and these facts: see `verdicts.settle`
    state = models.CharField(max_length=12, choices=State)
    listed = models.BooleanField(db_default=True)  # the last scan found it
    reserve = models.BooleanField(db_default=False)  # too weak to show, unless verdicts bring it forward
    corrected = models.BooleanField(db_default=False)  # a correction changed the node
    double = models.BooleanField(db_default=False)  # it takes two verdicts
    first_reviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    judged = models.DateTimeField(null=True)  # when it was first decided
    mended = models.DateTimeField(null=True)  # when it was corrected

    rank = models.IntegerField()  # its place in the queue
    score = models.FloatField()
    ec = models.FloatField(null=True)
    wds = models.FloatField(null=True)
    bgs = models.FloatField(null=True)
    ec_markov = models.FloatField(null=True)
    wds_markov = models.FloatField(null=True)
    bgs_markov = models.FloatField(null=True)
    reason = models.JSONField()  # a message
    fixes = models.JSONField()  # suggestions, each a title and an edit
    traits = models.BinaryField(null=True)  # what the queue learns from

    class Meta:
        indexes = [
            models.Index(fields=["corpus", "state", "rank"], name="queue_order"),
            models.Index(fields=["corpus", "state"], condition=models.Q(double=True), name="doubly_reviewed"),
        ]

    @property
    def key(self) -> NodeKey:
        return NodeKey(self.start, self.end, self.label, self.place)


class Kind(models.TextChoices):
    ERROR = "error", _("True error")
    FALSE_ALARM = "false_alarm", _("False alarm")
    UNSURE = "unsure", _("Unsure")
    CLEARED = "cleared", _("Taken back")


class Verdict(models.Model):
    """Verdicts are only ever added. A person's latest on an occurrence is the one that stands."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="verdicts", db_index=False)
    occurrence = models.ForeignKey(Occurrence, models.CASCADE, related_name="verdicts")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    kind = models.CharField(max_length=12, choices=Kind)
    batch = models.UUIDField()  # one key press: it is undone as a whole, and sending it twice adds nothing
    whole_rule = models.BooleanField(default=False)
    final = models.BooleanField(default=False)  # a lead's adjudication
    proposal = models.TextField(blank=True)  # a corrected tree, kept back while a second person reviews
    proposal_version = models.PositiveIntegerField(default=0)  # of the sentence that the proposal started from
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["batch", "occurrence"], name="once_a_batch")]
        indexes = [models.Index(fields=["corpus", "author", "created"], name="verdicts_by_person")]


class Note(models.Model):
    """One entry in an occurrence's thread."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="notes")
    occurrence = models.ForeignKey(Occurrence, models.CASCADE, related_name="notes")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    text = models.TextField()
    question = models.BooleanField(default=False)  # for the guidelines
    batch = models.UUIDField(unique=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]


class Scope(models.TextChoices):
    FILE = "file", _("File name contains")
    DETECTOR = "detector", _("Detector")
    RULE = "rule", _("Rule contains")


class Assignment(models.Model):
    """A part of the queue that goes to one person."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="assignments")
    scope = models.CharField(max_length=10, choices=Scope)
    value = models.CharField(max_length=500)

    class Meta:
        ordering = ["id"]
