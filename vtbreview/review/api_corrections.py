"""The API for editing, history, search and bulk fixes."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from detection.treebank.edits import Edit
from detection.treebank.edits.apply import OPERATIONS
from detection.treebank.search.index import KINDS
from vtbreview.corpora import api as corpora
from vtbreview.corpora import searching
from vtbreview.corpora.access import InCorpus
from vtbreview.corpora.models import ChangeSet, Revision, Role
from vtbreview.review import corrections, fixes, previews, services, sheets
from vtbreview.review.models import Check
from vtbreview.review.serializers import Batched, PathField
from vtbreview.web.downloads import spreadsheet
from vtbreview.web.schema import Id, MessageField, checked, one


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


class CorrectionForm(Batched):
    version = serializers.IntegerField(min_value=0, help_text="The version that the draft started from.")
    text = serializers.CharField()
    reason = serializers.CharField(default="", allow_blank=True, max_length=5000)
    change_words = serializers.BooleanField(default=False)
    occurrence = Id(required=False, help_text="The flag that this mends.")


class ChangeSerializer(serializers.ModelSerializer):
    author = serializers.CharField(source="author.username")

    class Meta:
        model = ChangeSet
        fields = ["id", "author", "reason", "size", "undoes", "pending", "created"]


class Saved(serializers.Serializer):
    change = ChangeSerializer(allow_null=True, help_text="Null while the tree waits for a second review.")
    same_fix = serializers.JSONField(allow_null=True, help_text="`{kind, query, op, text}` for `search` and `fixes`.")


class SentenceViewSet(corpora.SentenceViewSet):
    """Sentences as they stand now."""

    roles = {"preview": Role.VIEWER, "correct": Role.ANNOTATOR}

    @extend_schema(request=PreviewForm, responses=Preview)
    @action(["post"], detail=True)
    def preview(self, request: Request, **kwargs: Any) -> Response:
        """Try an edit on a draft. Nothing is stored."""
        data = checked(PreviewForm, request.data)
        edit = Edit(**data["edit"]) if "edit" in data else None
        return Response(previews.preview(self.corpus, self.get_object(), data["text"], edit))

    @extend_schema(request=CorrectionForm, responses={201: Saved})
    @action(["post"], detail=True)
    def correct(self, request: Request, corpus_id: int, pk: int) -> Response:
        """Save a tree as the sentence's next version."""
        data = checked(CorrectionForm, request.data)
        if "occurrence" in data:
            data["occurrence"] = get_object_or_404(self.corpus.occurrences, pk=data["occurrence"], sentence__id=pk)
        change = corrections.correct(corpus=self.corpus, user=self.user, sentence_id=pk, **data)
        return Response(Saved({"change": change, "same_fix": change and fixes.same_fix(self.corpus, change)}).data, 201)


class RevisionSerializer(serializers.ModelSerializer):
    class Meta:
        model = Revision
        fields = ["id", "change", "sentence", "version", "summary", "before", "after"]


class ChangeUndoForm(Batched):
    partly = serializers.BooleanField(default=False, help_text="Pass over the sentences that were edited since.")


class ApprovalForm(serializers.Serializer):
    up_to = Id()


class ChangeViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, InCorpus):
    """Change sets, the newest first."""

    roles = {"undo": Role.ANNOTATOR}
    queryset = ChangeSet.objects.none()
    serializer_class = ChangeSerializer

    def get_queryset(self) -> QuerySet[ChangeSet]:
        return self.corpus.changes.select_related("author")

    @extend_schema(responses=RevisionSerializer(many=True))
    @action(detail=True)
    def revisions(self, request: Request, **kwargs: Any) -> Response:
        page = self.paginate_queryset(self.get_object().revisions.all())
        return self.get_paginated_response(RevisionSerializer(page, many=True).data)

    @extend_schema(request=ChangeUndoForm, responses={201: ChangeSerializer})
    @action(["post"], detail=True)
    def undo(self, request: Request, **kwargs: Any) -> Response:
        """Restore what a change set replaced. Annotators undo their own; leads, anybody's."""
        change = self.get_object()
        if change.author != self.user and not self.corpus.allows(Role.LEAD):
            raise PermissionDenied
        undoing = corrections.undo(
            corpus=self.corpus, user=self.user, change=change, **checked(ChangeUndoForm, request.data)
        )
        return Response(ChangeSerializer(undoing).data, 201)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def approve(self, request: Request, **kwargs: Any) -> Response:
        """Let a change set into exports. To reject one, undo it."""
        self.corpus.changes.filter(pk=self.get_object().pk).update(pending=False)
        return self.retrieve(request)

    @extend_schema(request=ApprovalForm, responses={204: None}, operation_id="changes_approve_all")
    @action(["post"], detail=False, url_path="approve")
    def approve_all(self, request: Request, corpus_id: int) -> Response:
        """Approve all change sets up to the newest that you have seen."""
        self.corpus.changes.filter(pk__lte=checked(ApprovalForm, request.data)["up_to"], pending=True).update(
            pending=False
        )
        return Response(status=204)

    @extend_schema(responses=corpora.A_FILE, operation_id="changes_spreadsheet")
    @action(detail=False)
    def spreadsheet(self, request: Request, corpus_id: int) -> FileResponse:
        """Download the list of corrections."""
        return spreadsheet(f"{self.corpus.name}-corrections", *sheets.corrections(self.corpus))


class Query(serializers.Serializer):
    kind = serializers.ChoiceField(KINDS, default="pattern")
    query = serializers.CharField(max_length=5000)


class SearchForm(Query):
    op = serializers.ChoiceField(list(OPERATIONS), required=False, help_text="An edit to preview at each match.")
    text = serializers.CharField(default="", allow_blank=True, max_length=5000)
    offset = serializers.IntegerField(min_value=0, max_value=10**9, default=0)
    limit = serializers.IntegerField(min_value=0, max_value=500, default=50)


class Match(serializers.Serializer):
    sentence = corpora.SentenceSerializer()
    node = serializers.IntegerField(help_text="Its number in the sentence, in reading order.")
    path = PathField()
    after = serializers.JSONField(allow_null=True)
    refusal = MessageField(help_text="Why the edit does not apply here.")


class SearchResults(serializers.Serializer):
    count = serializers.IntegerField()
    as_of = serializers.IntegerField()
    results = Match(many=True)


class SearchViewSet(InCorpus):
    @extend_schema(parameters=[SearchForm], responses=one(SearchResults))
    def list(self, request: Request, corpus_id: int) -> Response:
        """Find nodes by tgrep pattern, word or rule."""
        data = checked(SearchForm, request.query_params)
        matches = searching.search(self.corpus, data["kind"], data["query"])
        edit = Edit(data["op"], text=data["text"]) if "op" in data else None
        found = fixes.results(matches, slice(data["offset"], data["offset"] + data["limit"]), edit)
        return Response(SearchResults({"count": len(matches.node), "as_of": matches.as_of, "results": found}).data)


class FixForm(Query, Batched):
    op = serializers.ChoiceField(list(OPERATIONS))
    text = serializers.CharField(default="", allow_blank=True, max_length=5000)
    as_of = serializers.IntegerField(min_value=0, max_value=2**53, help_text="From the search that you previewed.")
    excluded = serializers.ListField(child=PathField(), default=list, help_text="`[sentence, node]` to leave alone.")
    reason = serializers.CharField(default="", allow_blank=True, max_length=5000)


class FixViewSet(InCorpus):
    roles = {"create": Role.ANNOTATOR}

    @extend_schema(request=FixForm, responses={201: ChangeSerializer, 202: corpora.JobSerializer})
    def create(self, request: Request, corpus_id: int) -> Response:
        """Make an edit at every match, as one change set. A large fix runs as a job."""
        done = fixes.start(corpus=self.corpus, user=self.user, **checked(FixForm, request.data))
        if isinstance(done, ChangeSet):
            return Response(ChangeSerializer(done).data, 201)
        return Response(corpora.JobSerializer(done).data, 202)


class CheckSerializer(Query, serializers.ModelSerializer):
    class Meta:
        model = Check
        fields = ["id", "name", "kind", "query"]


class CheckViewSet(mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, InCorpus):
    """Saved searches, whose matches join the queue in every scan."""

    queryset = Check.objects.none()
    serializer_class = CheckSerializer

    def get_queryset(self) -> QuerySet[Check]:
        return self.corpus.checks.all()

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = services.save_check(corpus=self.corpus, user=self.user, **serializer.validated_data)
