from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from detection.treebank.reader import read_forest
from vtbreview.accounts.api import SignedInViewSet
from vtbreview.corpora import deleting, services
from vtbreview.corpora.access import InCorpus, corpus_for
from vtbreview.corpora.models import Corpus, File, Role, Sentence
from vtbreview.jobs.models import Job
from vtbreview.web.ordering import ByCodePoint
from vtbreview.web.schema import Id, MessageField, checked


class CorpusSerializer(serializers.ModelSerializer):
    role = serializers.ChoiceField(Role.choices, read_only=True)
    tagset = serializers.CharField(source="tagset.name", read_only=True)
    double_share = serializers.IntegerField(min_value=0, max_value=100, required=False, help_text="In per cent.")

    class Meta:
        model = Corpus
        fields = ["id", "name", "role", "tagset", "double_share", "needs_approval", "created"]
        read_only_fields = ["created"]


class Confirmation(serializers.Serializer):
    name = serializers.CharField(help_text="The corpus's name, to show that you mean this one.")


class CorpusViewSet(mixins.ListModelMixin, mixins.CreateModelMixin, mixins.RetrieveModelMixin, SignedInViewSet):
    """The corpora that you are a member of."""

    queryset = Corpus.objects.none()
    serializer_class = CorpusSerializer
    lookup_url_kwarg = "corpus_id"

    def get_queryset(self) -> QuerySet[Corpus]:
        return Corpus.objects.open_to(self.user)

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = services.create_corpus(lead=self.user, **serializer.validated_data)

    def partial_update(self, request: Request, corpus_id: int) -> Response:
        """Rename a corpus, or change how it is reviewed."""
        corpus = corpus_for(self.user, corpus_id, Role.LEAD)
        serializer = CorpusSerializer(corpus, request.data, partial=True)
        serializer.is_valid(raise_exception=True)
        self.get_queryset().filter(pk=corpus_id).update(**serializer.validated_data)
        return Response(CorpusSerializer(self.get_object()).data)

    @extend_schema(request=Confirmation)
    @action(["post"], detail=True)
    def trash(self, request: Request, corpus_id: int) -> Response:
        """Delete a corpus. Its leads can restore it until they purge it."""
        corpus = corpus_for(self.user, corpus_id, Role.LEAD)
        deleting.delete(corpus=corpus, **checked(Confirmation, request.data))
        return Response(CorpusSerializer(corpus).data)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def restore(self, request: Request, corpus_id: int) -> Response:
        """Bring a deleted corpus back."""
        deleting.restore(corpus=corpus_for(self.user, corpus_id, Role.LEAD, deleted=True))
        return self.retrieve(request)

    @extend_schema(request=Confirmation, responses={204: None})
    @action(["post"], detail=True)
    def purge(self, request: Request, corpus_id: int) -> Response:
        """Erase a deleted corpus for good."""
        corpus = corpus_for(self.user, corpus_id, Role.LEAD, deleted=True)
        deleting.start_purge(corpus=corpus, user=self.user, **checked(Confirmation, request.data))
        return Response(status=204)


class JobSerializer(serializers.ModelSerializer):
    stage = serializers.SerializerMethodField()
    outcome = MessageField(help_text="What was done, or why it failed.")
    unattended = serializers.BooleanField(help_text="No worker is there to take it.")

    class Meta:
        model = Job
        fields = ["id", "kind", "state", "stage", "progress", "outcome", "unattended", "created", "finished"]

    def get_stage(self, job: Job) -> str:
        return job.stage and gettext(job.stage)


class FileSerializer(serializers.ModelSerializer):
    unread = MessageField(help_text="Why no sentences were read from it.")

    class Meta:
        model = File
        fields = ["id", "name", "encoding", "size", "sentence_count", "unread", "created"]


class FileViewSet(mixins.ListModelMixin, InCorpus):
    queryset = File.objects.none()
    serializer_class = FileSerializer

    def get_queryset(self) -> QuerySet[File]:
        return self.corpus.files.order_by(ByCodePoint("name"))


class SentenceSerializer(serializers.ModelSerializer):
    file_name = serializers.CharField(source="file.name")
    identifier = serializers.CharField(allow_blank=True, help_text="What its file calls it, if anything.")
    problem = MessageField(help_text="Why it cannot be read.")

    class Meta:
        model = Sentence
        fields = ["id", "file", "file_name", "number", "line", "identifier", "version", "text", "problem"]


class SentenceFilter(serializers.Serializer):
    file = Id(required=False)
    number = serializers.IntegerField(required=False, help_text="Within its file, from 0.")
    unreadable = serializers.BooleanField(default=False)


class Neighbours(serializers.Serializer):
    before = serializers.CharField(allow_blank=True)
    after = serializers.CharField(allow_blank=True)


class SentenceViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, InCorpus):
    """Sentences as they stand now."""

    queryset = Sentence.objects.none()
    serializer_class = SentenceSerializer

    def get_queryset(self) -> QuerySet[Sentence]:
        return self.corpus.sentences.select_related("file").order_by("file_id", "number")

    @extend_schema(parameters=[SentenceFilter])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        filters = checked(SentenceFilter, request.query_params)
        if filters.pop("unreadable"):
            filters["problem__isnull"] = False
        page = self.paginate_queryset(self.get_queryset().filter(**filters))
        return self.get_paginated_response(SentenceSerializer(page, many=True).data)

    @extend_schema(responses=Neighbours)
    @action(detail=True)
    def context(self, request: Request, **kwargs: Any) -> Response:
        """The words of the sentences before and after."""
        sentence = self.get_object()
        near = sentence.file.sentences.filter(number__range=(sentence.number - 1, sentence.number + 1))
        texts = dict(near.values_list("number", "text"))
        forest = read_forest([texts.get(sentence.number + step, "") for step in (-1, 1)])
        return Response({"before": " ".join(forest.leaves(0)), "after": " ".join(forest.leaves(1))})
