from rest_framework import serializers

from detection.treebank.search.identifiers import BY_IDENTIFIER
from detection.treebank.search.index import KINDS
from vtbreview.corpora.api import SentenceSerializer
from vtbreview.corrections import exporting
from vtbreview.corrections.fixes import BULK_OPERATIONS
from vtbreview.corrections.models import ChangeSet, FileConflict, Revision
from vtbreview.corrections.same_fix import MENDED
from vtbreview.web.schema import Id, MessageField, PathField


class ChangeSerializer(serializers.ModelSerializer):
    author = serializers.CharField(source="author.username")
    pending = serializers.BooleanField(help_text="It stays out of exports until a lead approves it.")
    behind = serializers.BooleanField(help_text="It stays out of exports until an earlier one is approved.")
    in_force = serializers.IntegerField(help_text="Its sentences in which it has not been undone.")
    approved_by = serializers.CharField(source="approval.lead.username", allow_null=True)
    approved = serializers.DateTimeField(source="approval.created", allow_null=True)

    class Meta:
        model = ChangeSet
        fields = ["id", "author", "reason", "size", "in_force", "undoes", "created"]
        fields += ["pending", "behind", "approved_by", "approved"]


class RevisionSerializer(serializers.ModelSerializer):
    class Meta:
        model = Revision
        fields = ["id", "change", "sentence", "version", "status", "summary", "before", "after"]


class RepairSerializer(serializers.Serializer):
    title = MessageField()
    text = serializers.CharField(help_text="The tree in brackets. To take it, send it to `correct`.")
    tree = serializers.JSONField()
    path = PathField(help_text="The node that the repair concerns.")
    offsets = serializers.ListField(
        child=serializers.IntegerField(), help_text="The characters of the sentence's text at which it is changed."
    )


class Repairs(serializers.Serializer):
    version = serializers.IntegerField(help_text="Of the sentence.")
    offset = serializers.IntegerField(allow_null=True, help_text="The character at which reading the sentence fails.")
    repairs = RepairSerializer(many=True, help_text="The likeliest first.")


class ApprovalForm(serializers.Serializer):
    up_to = Id()


class Query(serializers.Serializer):
    kind = serializers.ChoiceField(KINDS, default="pattern")
    query = serializers.CharField(max_length=5000)


class EditedQuery(Query):
    """The fields of a search, its page and its fix, which must all read them alike."""

    op = serializers.ChoiceField(BULK_OPERATIONS, required=False, help_text="An edit to preview at each match.")
    text = serializers.CharField(default="", allow_blank=True, max_length=5000)
    mended = serializers.RegexField(MENDED, default="", allow_blank=True, help_text="From `same_fix`. It is left out.")
    preview = Id(required=False, help_text="From an earlier answer of `search`: keep to its matches.")


class SearchQuery(EditedQuery):
    kind = serializers.ChoiceField(
        [*KINDS, BY_IDENTIFIER], default="pattern", help_text="`id` finds whole sentences, and takes no edit."
    )


class SearchForm(SearchQuery):
    offset = serializers.IntegerField(min_value=0, max_value=10**9, default=0)
    limit = serializers.IntegerField(min_value=0, max_value=500, default=50)


class Match(serializers.Serializer):
    sentence = SentenceSerializer()
    node = serializers.IntegerField(help_text="Its number in the sentence, in reading order.")
    path = PathField()
    after = serializers.JSONField(allow_null=True)
    refusal = MessageField(
        help_text="Why the edit does not apply here. With an `after`, it depends on what is excluded."
    )


class SearchResults(serializers.Serializer):
    count = serializers.IntegerField()
    as_of = serializers.IntegerField(help_text="Names the state of the corpus that was searched, for `fixes`.")
    preview = serializers.IntegerField(allow_null=True, help_text="Names these matches with this edit, for `fixes`.")
    results = Match(many=True)


class ConflictSerializer(serializers.ModelSerializer):
    old = SentenceSerializer()
    new = SentenceSerializer(allow_null=True)

    class Meta:
        model = FileConflict
        fields = ["id", "old", "new"]


class ExportForm(serializers.Serializer):
    format = serializers.ChoiceField(list(exporting.FORMATS), default="files")
    original = serializers.BooleanField(default=False, help_text="Leave the corrections out.")
