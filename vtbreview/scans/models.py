from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from detection.findings import Kind
from detection.treebank.forest import NodeKey
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, Sentence

SCORES = ("ec", "wds", "bgs", "ec_markov", "wds_markov", "bgs_markov")
FIRST_RANK = -(10**9)  # where checks and samples start, ahead of all that learning brings forward
SAMPLE = "sample"  # the detector of sentences drawn at random
KIND_TITLES = {
    Kind.MISTYPED_LABEL.value: _("Mistyped label"),
    Kind.WORD.value: _("Word"),
    Kind.TAG.value: _("Word tag"),
    Kind.HEAD_MARK.value: _("Head mark"),
    Kind.CATEGORY.value: _("Phrase category"),
    Kind.FUNCTION_TAG.value: _("Function tag"),
    Kind.STRUCTURE.value: _("Structure"),
}


class Scan(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="scans")
    settings = models.JSONField()
    tagset = models.CharField(max_length=100)
    found = models.PositiveIntegerField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]


class RuleCounts(models.Model):
    """How often each plain rule occurred, which tells whether a new one is attested."""

    scan = models.OneToOneField(Scan, models.CASCADE, primary_key=True)
    counts = models.JSONField()


class LabelCounts(models.Model):
    """What the last scan saw of the labels, so that no page has to read the trees."""

    scan = models.OneToOneField(Scan, models.CASCADE, primary_key=True)
    counts = models.JSONField()  # by the tag set's table, and then by label
    unlisted = models.JSONField()  # the regular labels outside the tag set, each a name, a table and a count
    own_typos = models.JSONField(null=True)  # by table, if the scan went by the corpus's own labels


class Check(models.Model):
    """A saved search that stands for one of the project's guidelines."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="checks")
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=10)
    query = models.TextField()
    removed = models.BooleanField(db_default=False)  # its row stays for the sake of its judged flags

    class Meta:
        ordering = ["id"]


class Sample(models.Model):
    """Sentences drawn at random. Each is an occurrence that stands for its whole tree."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="samples")
    number = models.PositiveIntegerField()  # within the corpus, from 1
    population = models.PositiveIntegerField()  # the readable sentences that it was drawn from

    class Meta:
        ordering = ["id"]

    @property
    def name(self) -> str:
        return f"{SAMPLE} {self.number}"


class Flag(models.Model):
    """A suspicious rule or pattern. It outlives the scan that found it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="flags")
    detector = models.CharField(max_length=20)  # the last one to find it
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
    EXPLAINED = "explained", _("No longer suspicious")
    WITHDRAWN = "withdrawn", _("No longer flagged")
    RESERVE = "reserve", _("Held in reserve")


JUDGED = (State.ERROR, State.CORRECTED, State.FALSE_ALARM, State.UNSURE, State.DISPUTED)
FLAGGED = (State.OPEN, *JUDGED)
CONTESTED = (State.UNSURE, State.DISPUTED)
TRUE_ERRORS = (State.ERROR, State.CORRECTED)


class Outcome(models.TextChoices):
    """What the verdicts on an occurrence come to, whatever has become of its node."""

    NONE = ""
    HALFWAY = "halfway"  # one of two reviewers has judged it
    ERROR = "error"
    FALSE_ALARM = "false_alarm"
    UNSURE = "unsure"
    DISPUTED = "disputed"


class Repair(models.TextChoices):
    """What corrections have done to a flagged node."""

    NONE = ""  # nothing, or only to a neighbour
    CONTEXT = "context"  # its rule was rare only under its mother, who has changed
    RULE = "rule"  # its rule was rare, and a daughter's new label has made it a common one
    NODE = "node"  # the node itself was mended
    UNMADE = "unmade"  # it was flagged in a correction that has been undone since


MENDED = (Repair.RULE, Repair.NODE)


class Occurrence(models.Model):
    """A flagged node. Rescans never delete it, so its verdicts stay."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="occurrences", db_index=False)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="occurrences")
    # With neither, it comes from the detectors, which share one occurrence a node.
    saved_check = models.ForeignKey(Check, models.CASCADE, null=True, related_name="occurrences", db_index=False)
    sample = models.ForeignKey(Sample, models.CASCADE, null=True, related_name="occurrences", db_index=False)
    # The one that was judged or, until then, the latest. It is empty only while a scan is being stored.
    finding = models.ForeignKey("Finding", models.DO_NOTHING, null=True, related_name="showing")
    listed = models.BooleanField(db_default=True)  # the last scan found it
    reserve = models.BooleanField(db_default=False)  # too weak to show, unless verdicts bring it forward
    rank = models.IntegerField()  # its place in the queue

    # The node, in the version of the sentence in which it was found
    version = models.PositiveIntegerField()
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    label = models.CharField(max_length=200)
    place = models.PositiveIntegerField()

    # What has become of the node since: see `tracking`
    moved_to = models.JSONField(null=True)  # its key now, if that is another; an empty list if it is gone
    changed = models.BooleanField(db_default=False)  # it or its rule, which is the paper's wider measure
    repair = models.CharField(max_length=10, choices=Repair, db_default="")

    # The review's own facts, and its cache of what follows from them: see `review.state`
    double = models.BooleanField(db_default=False)  # it takes two verdicts
    outcome = models.CharField(max_length=12, choices=Outcome, db_default="")
    state = models.CharField(max_length=12, choices=State, db_default="reserve")
    first_reviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    judged = models.DateTimeField(null=True)  # when it was first decided

    class Meta:
        indexes = [
            models.Index(fields=["corpus", "state", "rank"], name="occurrence_queue"),
            models.Index(fields=["corpus", "state"], condition=models.Q(double=True), name="occurrence_double"),
            models.Index(fields=["sample"], condition=models.Q(sample__isnull=False), name="occurrence_sampled"),
        ]

    @property
    def key(self) -> NodeKey:
        return NodeKey(self.start, self.end, self.label, self.place)

    @property
    def key_now(self) -> NodeKey | None:
        """The node in the sentence as it stands, unless it is gone."""
        if self.moved_to is None:
            return self.key
        return NodeKey(*self.moved_to) if self.moved_to else None

    @property
    def last_key(self) -> NodeKey:
        return self.key_now or self.key

    @property
    def current(self) -> Finding:
        assert self.finding
        return self.finding


class Finding(models.Model):
    """What one scan said of an occurrence. It is never rewritten. A later scan deletes it unless it was shown."""

    occurrence = models.ForeignKey(Occurrence, models.CASCADE, related_name="findings")
    flag = models.ForeignKey(Flag, models.CASCADE, related_name="findings")
    detector = models.CharField(max_length=20)
    kind = models.CharField(max_length=20, choices=KIND_TITLES, null=True)  # noqa: DJ001 - a check or sample has none
    shown = models.BooleanField(db_default=False)
    digest = models.BigIntegerField(db_default=0)  # of all that it says, so that a scan does not store the same again
    score = models.FloatField()  # on the scale of the scan that found it, which is not always a chance
    ec = models.FloatField(null=True)
    wds = models.FloatField(null=True)
    bgs = models.FloatField(null=True)
    ec_markov = models.FloatField(null=True)
    wds_markov = models.FloatField(null=True)
    bgs_markov = models.FloatField(null=True)
    features = models.BinaryField(null=True)  # what the queue learns from, with its version
    reason = models.JSONField()  # a message
    fixes = models.JSONField()  # suggestions, each a title and an edit
