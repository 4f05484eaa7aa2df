from rest_framework import serializers

from detection.detectors import DEFAULT, DETECTORS
from detection.treebank import tagset
from detection.treebank.edits.apply import OPERATIONS
from vtbreview.corrections.serializers import Query
from vtbreview.scans.models import Check, Scan
from vtbreview.web.schema import PathField


class ScanSettings(serializers.Serializer):
    detector = serializers.ChoiceField(list(DETECTORS), default=DEFAULT)
    tagset = serializers.ChoiceField([*tagset.NAMES, tagset.OWN], default="", allow_blank=True)
    markov = serializers.IntegerField(min_value=0, max_value=150, default=1)
    max_score = serializers.FloatField(min_value=0, max_value=1e9, default=None, allow_null=True)


class ScanSerializer(serializers.ModelSerializer):
    class Meta:
        model = Scan
        fields = ["id", "settings", "tagset", "found", "created"]


class CheckSerializer(Query, serializers.ModelSerializer):
    class Meta:
        model = Check
        fields = ["id", "name", "kind", "query"]


class SampleForm(serializers.Serializer):
    size = serializers.IntegerField(min_value=1, max_value=2000)
    sample = serializers.CharField(read_only=True, help_text="Finds its occurrences.")


class EditForm(serializers.Serializer):
    op = serializers.ChoiceField(list(OPERATIONS))
    path = PathField()
    width = serializers.IntegerField(min_value=1, max_value=5000, default=1)
    text = serializers.CharField(default="", allow_blank=True, trim_whitespace=False, max_length=5000)
    target = PathField(default=list)


class PreviewForm(serializers.Serializer):
    text = serializers.CharField(allow_blank=True, help_text="The draft, in brackets.")
    edit = EditForm(required=False)


class Preview(serializers.Serializer):
    text = serializers.CharField()
    tree = serializers.JSONField()
    before = serializers.JSONField(allow_null=True)
    path = PathField(allow_null=True)
    changed = serializers.BooleanField()
    words_changed = serializers.BooleanField()
    rules = serializers.JSONField(help_text="The new rules, each with its count in the last scan.")
    unknown_labels = serializers.ListField(child=serializers.CharField())
