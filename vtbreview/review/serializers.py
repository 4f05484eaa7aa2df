import uuid

from rest_framework import serializers

from vtbreview.corpora.api import SentenceSerializer
from vtbreview.corrections.serializers import ChangeSerializer
from vtbreview.review import assignments, filters
from vtbreview.review.models import Assignment, Kind, Note, Scope, Verdict
from vtbreview.scans.models import KIND_TITLES, Flag, Occurrence
from vtbreview.web.schema import Id, MessageField

SCORE = (
    "The estimated chance of an error, from 0 to 1. Flags from a scan by the published method, its sets' members in "
    "reserve, and findings that an earlier version stored have scores on other scales."
)


class FlagSerializer(serializers.ModelSerializer):
    count = serializers.IntegerField(help_text="Its occurrences.")

    class Meta:
        model = Flag
        fields = ["id", "detector", "rule", "valid", "count"]


def _score(name: str) -> serializers.FloatField:
    return serializers.FloatField(source=f"finding.{name}", allow_null=True)


class OccurrenceSerializer(serializers.ModelSerializer):
    finding = serializers.IntegerField(source="finding_id", help_text="Names this rule and reason, for a verdict.")
    flag = serializers.IntegerField(source="finding.flag_id")
    rule = serializers.CharField(source="finding.flag.rule")
    detector = serializers.CharField(source="finding.detector")
    kind = serializers.CharField(
        source="finding.kind", allow_null=True, help_text="As in the filter `kind`. A check or a sample has none."
    )
    reason = MessageField(source="finding.reason")
    score = serializers.FloatField(source="finding.score", help_text=SCORE)
    ec, wds, bgs = map(_score, ("ec", "wds", "bgs"))
    ec_markov, wds_markov, bgs_markov = map(_score, ("ec_markov", "wds_markov", "bgs_markov"))
    file = serializers.CharField(source="sentence.file.name")
    line = serializers.IntegerField(source="sentence.line")
    identifier = serializers.CharField(source="sentence.identifier", allow_blank=True, help_text="Of the sentence.")
    start = serializers.IntegerField(source="last_key.start")
    end = serializers.IntegerField(source="last_key.end")

    class Meta:
        model = Occurrence
        fields = ["id", "finding", "flag", "rule", "detector", "kind", "state", "reason", "score"]
        fields += ["ec", "wds", "bgs", "ec_markov", "wds_markov", "bgs_markov"]
        fields += ["sentence", "file", "line", "identifier", "start", "end", "label"]


class KindFilter(serializers.Serializer):
    kind = serializers.ChoiceField(list(KIND_TITLES), required=False, help_text="What is thought to be wrong.")


class OccurrenceFilter(KindFilter):
    state = serializers.ChoiceField(list(filters.STATES), default="flagged")
    occurrence = Id(required=False)
    flag = Id(required=False)
    detector = serializers.CharField(required=False, max_length=20)
    rule = serializers.CharField(required=False, max_length=500, help_text="A part of the rule. Case matters.")
    file = serializers.CharField(required=False, max_length=500, help_text="A part of the file's name.")
    file_id = Id(required=False)
    sample = serializers.CharField(required=False, max_length=16, help_text="A sample, such as `sample 1`.")
    published = serializers.ChoiceField(list(filters.PUBLISHED), required=False, help_text="One of the paper's sets.")
    changed = serializers.BooleanField(
        required=False, allow_null=True, help_text="A correction changed the node or its rule."
    )
    reviewed = serializers.BooleanField(required=False, allow_null=True, help_text="It has a verdict of its own.")
    author = serializers.CharField(required=False, max_length=150, help_text="Somebody who judged it.")
    mine = serializers.BooleanField(default=False, help_text="Those that you judged, the newest first.")


class QueueForm(OccurrenceFilter):
    state = serializers.ChoiceField(list(filters.STATES), default="open")
    count = serializers.IntegerField(min_value=0, max_value=50, default=8)
    shown = serializers.ListField(child=Id(), max_length=5000, default=list, help_text="Ids not to be sent again.")


class Withheld(serializers.Serializer):
    held = serializers.IntegerField(help_text="Those that are on a colleague's screen.")
    assigned = serializers.IntegerField(help_text="Those that are assigned to others.")


class ItemsForm(serializers.Serializer):
    id = serializers.ListField(child=Id(), max_length=200, default=list)
    reviewing = serializers.BooleanField(default=False, help_text="Keep a lead blind, as the queue does.")


class Batched(serializers.Serializer):
    batch = serializers.UUIDField(default=uuid.uuid4, help_text="Choose one, and it is safe to send the request again.")


class NoteSerializer(serializers.ModelSerializer):
    author = serializers.CharField(source="author.username")

    class Meta:
        model = Note
        fields = ["id", "occurrence", "author", "text", "question", "created"]


class NoteForm(Batched):
    occurrence = Id(source="occurrence_id")
    text = serializers.CharField(max_length=5000)
    question = serializers.BooleanField(default=False, help_text="It is a question for the guidelines.")


class StandingVerdict(serializers.ModelSerializer):
    author = serializers.CharField(source="author.username")

    class Meta:
        model = Verdict
        fields = ["id", "author", "kind", "final", "created"]


class ItemSerializer(serializers.Serializer):
    occurrence = OccurrenceSerializer()
    sentence = SentenceSerializer()
    tree = serializers.JSONField(allow_null=True, help_text="Nested `{label, word or children}`.")
    path = serializers.ListField(child=serializers.IntegerField(), allow_null=True)
    reason = serializers.JSONField(help_text="The reason in pieces: `{text, kind?, query?}`.")
    example = serializers.IntegerField()
    examples = serializers.IntegerField()
    kind_title = serializers.CharField(
        source="occurrence.finding.get_kind_display", allow_null=True, help_text="The flag's kind, in words."
    )
    fixes = serializers.JSONField(
        help_text="Suggestions: `{title, text, tree, words}`. `words` is null, or the words that it changes: "
        "`{before, after}`. Such a suggestion is saved with `change_words`."
    )
    usual = serializers.JSONField(help_text="Sound examples: `{tree, path}`.")
    verdict = serializers.CharField(allow_null=True, help_text="Yours.")
    mark = serializers.CharField(allow_null=True, help_text="A state or your verdict; null while it waits for you.")
    verdicts = StandingVerdict(many=True, help_text="Those that stand and that you may read, the ruling last.")
    notices = serializers.ListField(child=serializers.CharField(), help_text="What else you should know of it.")
    proposed = serializers.JSONField(allow_null=True, help_text="Your own tree, while it waits.")
    proposed_text = serializers.CharField(allow_blank=True, help_text="The same in brackets, to go on editing.")
    notes = NoteSerializer(many=True)


class Screen(serializers.Serializer):
    items = ItemSerializer(many=True)
    today = serializers.IntegerField(help_text="The occurrences that you have judged today.")


def _finding_shown() -> Id:
    return Id(source="finding_id", required=False, help_text="The finding that you saw. By default, the present one.")


def _version_shown() -> serializers.IntegerField:
    meaning = "The version of the sentence that you saw. If the node has changed since, the request is refused."
    return serializers.IntegerField(min_value=0, max_value=2**30, required=False, help_text=meaning)


def _waiting_shown() -> serializers.CharField:
    meaning = "The flag's `proposed_text` that the draft started from, empty or not."
    return serializers.CharField(required=False, allow_blank=True, trim_whitespace=False, help_text=meaning)


class VerdictForm(Batched):
    occurrence = Id(source="occurrence_id")
    finding = _finding_shown()
    version = _version_shown()
    kind = serializers.ChoiceField(Kind.choices)
    whole_rule = serializers.BooleanField(default=False)
    note = serializers.CharField(default="", allow_blank=True, max_length=5000)


class AdjudicationForm(Batched):
    occurrence = Id(source="occurrence_id")
    version = _version_shown()
    kind = serializers.ChoiceField([Kind.ERROR.value, Kind.FALSE_ALARM.value])
    verdict = Id(source="verdict_id", required=False, help_text="The verdict whose proposed tree is to be saved.")


class UndoForm(Batched):
    undone = serializers.UUIDField(required=False, help_text="The batch to take back. By default, your last decision.")


class Receipt(serializers.Serializer):
    batch = serializers.UUIDField()
    count = serializers.IntegerField(help_text="The occurrences that it covers.")
    occurrence = serializers.IntegerField(allow_null=True, help_text="The first of them.")
    sentences = serializers.ListField(
        child=serializers.IntegerField(), help_text="The first 200 whose trees it changed."
    )
    notice = serializers.CharField(allow_blank=True, help_text="What it set off, or what an undo took back.")


class VerdictSerializer(serializers.ModelSerializer):
    author = serializers.CharField(source="author.username")
    batch = serializers.UUIDField(source="decision.batch")
    rule = serializers.CharField(source="finding.flag.rule", help_text="As it was shown.")
    detector = serializers.CharField(source="finding.detector")
    reason = MessageField(source="finding.reason")
    proposal = serializers.CharField(
        source="proposal.text", default="", allow_blank=True, help_text="Its tree, if any."
    )

    class Meta:
        model = Verdict
        fields = ["id", "occurrence", "author", "kind", "batch", "whole_rule", "final", "proposal", "created"]
        fields += ["rule", "detector", "reason"]


class CorrectionForm(Batched):
    version = serializers.IntegerField(min_value=0, help_text="The version that the draft started from.")
    text = serializers.CharField()
    reason = serializers.CharField(default="", allow_blank=True, max_length=5000)
    change_words = serializers.BooleanField(default=False)
    occurrence = Id(source="occurrence_id", required=False, help_text="The flag that this mends.")
    finding = _finding_shown()
    waiting = _waiting_shown()
    suggested = serializers.BooleanField(
        default=False,
        help_text="The text is a suggestion's. It outlasts a newer version while the flag still makes it.",
    )


class DraftForm(serializers.Serializer):
    version = serializers.IntegerField(min_value=0, help_text="The version that the draft started from.")
    text = serializers.CharField()
    occurrence = Id(source="occurrence_id", required=False, help_text="The flag that this mends.")
    waiting = _waiting_shown()
    take_theirs = serializers.ListField(
        child=serializers.BooleanField(), default=list, max_length=5000, help_text="For each clash. By default, false."
    )


class ClashSerializer(serializers.Serializer):
    mine = serializers.CharField(allow_blank=True)
    theirs = serializers.CharField(allow_blank=True)


class RebasedDraft(serializers.Serializer):
    sentence = SentenceSerializer(help_text="As it stands now.")
    waiting = serializers.CharField(allow_blank=True, help_text="The flag's `proposed_text` now.")
    text = serializers.CharField(help_text="A tree with the changes of both.")
    clashes = ClashSerializer(many=True, help_text="Where both changed the same nodes, in reading order.")


class Saved(serializers.Serializer):
    batch = serializers.UUIDField()
    change = ChangeSerializer(allow_null=True, help_text="Null while the tree waits for a second review or the lead.")
    notice = MessageField(help_text="That it is saved, or what it waits for.")
    same_fix = serializers.JSONField(
        allow_null=True, help_text="`{kind, query, op, text, mended}` for `search` and `fixes`."
    )


class ChangeUndoForm(Batched):
    partly = serializers.BooleanField(default=False, help_text="Pass over the sentences that were edited since.")


class AssignmentSerializer(serializers.ModelSerializer):
    member = Id(source="member_id")
    value = serializers.CharField(max_length=1500, help_text="A file, detector or rule, or a part of several names.")
    exact = serializers.BooleanField(read_only=True, help_text="The value is a whole name.")
    overlaps = serializers.SerializerMethodField(help_text="The flags that it shares with each other person.")

    class Meta:
        model = Assignment
        fields = ["id", "member", "scope", "value", "exact", "overlaps"]

    def get_overlaps(self, assignment: Assignment) -> dict[str, int]:
        return assignments.overlaps(assignment.member.corpus, assignment)


class ChoicesForm(serializers.Serializer):
    scope = serializers.ChoiceField(Scope.choices)
    search = serializers.CharField(default="", allow_blank=True, max_length=500, help_text="A part of the name.")


class Choice(serializers.Serializer):
    value = serializers.CharField()
    title = serializers.CharField()
    waiting = serializers.IntegerField(help_text="Its flags that wait for a review.")
    assigned_to = serializers.ListField(child=serializers.CharField(), help_text="Those who have some of them already.")
