import uuid
from typing import Any

import webencodings
from django.utils.translation import gettext
from rest_framework import serializers

from detection.detectors import DEFAULT, DETECTORS
from detection.treebank import tagset
from vtbreview.corpora.api import SentenceSerializer
from vtbreview.review import queue
from vtbreview.review.models import SCORES, Flag, Kind, Note, Occurrence, Scan, Verdict
from vtbreview.web.schema import Id, MessageField


class PathField(serializers.ListField):
    child = serializers.IntegerField(min_value=0, max_value=2**53)

    def to_internal_value(self, data: Any) -> Any:
        return tuple(super().to_internal_value(data))


class ScanSettings(serializers.Serializer):
    detector = serializers.ChoiceField(list(DETECTORS), default=DEFAULT)
    tagset = serializers.ChoiceField([*tagset.NAMES, tagset.OWN], default="", allow_blank=True)
    markov = serializers.IntegerField(min_value=0, max_value=150, default=1)
    max_score = serializers.FloatField(min_value=0, max_value=1e9, default=None, allow_null=True)


class UploadForm(ScanSettings):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)
    paths = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False), default=list, help_text="Each file's name with its folders."
    )
    encoding = serializers.CharField(default="utf-8", max_length=40)

    def validate_encoding(self, name: str) -> str:
        if not webencodings.lookup(name):
            raise serializers.ValidationError(gettext("Unknown. Try utf-8, windows-1258 or utf-16."))
        return name


class ScanSerializer(serializers.ModelSerializer):
    class Meta:
        model = Scan
        fields = ["id", "settings", "tagset", "found", "created"]


class FlagSerializer(serializers.ModelSerializer):
    count = serializers.IntegerField(help_text="Its occurrences.")

    class Meta:
        model = Flag
        fields = ["id", "detector", "rule", "valid", "count"]


class OccurrenceSerializer(serializers.ModelSerializer):
    rule = serializers.CharField(source="flag.rule")
    detector = serializers.CharField(source="flag.detector")
    file = serializers.CharField(source="sentence.file.name")
    line = serializers.IntegerField(source="sentence.line")
    reason = MessageField()

    class Meta:
        model = Occurrence
        fields = ["id", "flag", "rule", "detector", "state", "reason", "score", *SCORES]
        fields += ["sentence", "file", "line", "start", "end", "label"]


class OccurrenceFilter(serializers.Serializer):
    state = serializers.ChoiceField(list(queue.STATES), default="flagged")
    occurrence = Id(required=False)
    flag = Id(required=False)
    detector = serializers.CharField(required=False, max_length=20)
    rule = serializers.CharField(required=False, max_length=500, help_text="A part of the rule.")
    file = serializers.CharField(required=False, max_length=500, help_text="A part of the file's name.")
    file_id = Id(required=False)
    sample = serializers.CharField(required=False, max_length=30, help_text="A sample, such as `sample 1`.")
    published = serializers.ChoiceField(list(queue.PUBLISHED), required=False, help_text="One of the paper's sets.")
    changed = serializers.BooleanField(required=False, allow_null=True, help_text="A correction changed the node.")
    reviewed = serializers.BooleanField(required=False, allow_null=True, help_text="It has a verdict of its own.")
    author = serializers.CharField(required=False, max_length=150, help_text="Somebody who judged it.")


class QueueForm(OccurrenceFilter):
    state = serializers.ChoiceField(list(queue.STATES), default="open")
    count = serializers.IntegerField(min_value=0, max_value=50, default=8)
    shown = serializers.ListField(child=Id(), max_length=5000, default=list, help_text="Ids not to be sent again.")


class Batched(serializers.Serializer):
    batch = serializers.UUIDField(default=uuid.uuid4, help_text="Choose one, and it is safe to send the request again.")


class NoteSerializer(serializers.ModelSerializer):
    author = serializers.CharField(source="author.username")

    class Meta:
        model = Note
        fields = ["id", "occurrence", "author", "text", "question", "created"]


class NoteForm(Batched):
    occurrence = Id()
    text = serializers.CharField(max_length=5000)
    question = serializers.BooleanField(default=False, help_text="It is a question for the guidelines.")


class ItemSerializer(serializers.Serializer):
    occurrence = OccurrenceSerializer()
    sentence = SentenceSerializer()
    tree = serializers.JSONField(allow_null=True, help_text="Nested `{label, word or children}`.")
    path = serializers.ListField(child=serializers.IntegerField(), allow_null=True)
    reason = serializers.JSONField(help_text="The reason in pieces: `{text, kind?, query?}`.")
    example = serializers.IntegerField()
    examples = serializers.IntegerField()
    fixes = serializers.JSONField(help_text="Suggestions: `{title, text, tree}`.")
    usual = serializers.JSONField(help_text="Sound examples: `{tree, path}`.")
    verdict = serializers.CharField(allow_null=True, help_text="Yours.")
    notes = NoteSerializer(many=True)


class VerdictForm(Batched):
    occurrence = Id()
    kind = serializers.ChoiceField(Kind.choices)
    whole_rule = serializers.BooleanField(default=False)
    note = serializers.CharField(default="", allow_blank=True, max_length=5000)


class AdjudicationForm(Batched):
    occurrence = Id()
    kind = serializers.ChoiceField([Kind.ERROR.value, Kind.FALSE_ALARM.value])
    verdict = Id(required=False, help_text="The verdict whose proposed tree is to be saved.")


class UndoForm(Batched):
    undone = serializers.UUIDField(help_text="The batch to take back.")


class Receipt(serializers.Serializer):
    batch = serializers.UUIDField()
    count = serializers.IntegerField(help_text="The occurrences that it covers.")


class VerdictSerializer(serializers.ModelSerializer):
    author = serializers.CharField(source="author.username")

    class Meta:
        model = Verdict
        fields = ["id", "occurrence", "author", "kind", "batch", "whole_rule", "final", "proposal", "created"]
