from collections.abc import Mapping
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from detection.detectors import DEFAULT, DETECTORS
from detection.messages import Refusal, _
from detection.scan import Settings
from detection.treebank import tagset, tagset_files
from detection.treebank.edits.apply import OPERATIONS
from detection.treebank.tagset import Tagset
from vtbreview.corrections.serializers import Query
from vtbreview.scans.models import Check, Scan
from vtbreview.web.schema import PathField


@extend_schema_field(OpenApiTypes.STR)
class TagsetFileField(serializers.Field):
    """A tag set's file: its text in JSON, or the file itself in a form."""

    def to_internal_value(self, data: Any) -> Tagset:
        if isinstance(data, UploadedFile):
            return tagset_files.read(data)
        return tagset_files.parse(serializers.CharField(trim_whitespace=False).run_validation(data).encode())


class ScanSettings(serializers.Serializer):
    detector = serializers.ChoiceField(list(DETECTORS), default=DEFAULT)
    tagset = serializers.ChoiceField(
        [*tagset.NAMES, tagset.OWN, tagset.PROJECT],
        default="",
        allow_blank=True,
        help_text="Blank or `project`: the corpus's edited one, or else the one that fits.",
    )
    tagset_file = TagsetFileField(required=False, help_text="A TOML file, which becomes the corpus's tag set.")
    markov = serializers.IntegerField(min_value=0, max_value=150, default=1)
    max_score = serializers.FloatField(min_value=0, max_value=1e9, default=None, allow_null=True)


def settings_from(data: Mapping[str, Any]) -> Settings:
    """Take the settings out of a form that has the fields of `ScanSettings`."""
    name = "" if data["tagset"] == tagset.PROJECT else data["tagset"]
    if name and "tagset_file" in data:
        raise Refusal(_("Name a tag set or send one, but not both."))
    return Settings(data["detector"], data.get("tagset_file", name), data["markov"], data["max_score"])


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
