"""The API for following, cancelling and retrying background work."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from vtbreview.corpora import discarding, outcomes, questions
from vtbreview.corpora.access import InCorpus
from vtbreview.corpora.api import JobSerializer
from vtbreview.corpora.arrivals import FileAction
from vtbreview.jobs.models import NO_SUBJECT, Job
from vtbreview.web.schema import MessageField


class ImportedFile(serializers.Serializer):
    name = serializers.CharField(help_text="In the corpus.")
    uploaded_as = serializers.CharField()
    action = serializers.ChoiceField(FileAction.choices)
    sentences_removed = serializers.IntegerField()
    new_encoding = serializers.CharField(allow_blank=True, help_text="Blank unless the file's encoding changed.")
    unread = MessageField(allow_null=True, help_text="Why it was not read.")


class ImportAnswer(serializers.Serializer):
    value = serializers.CharField()
    title = serializers.CharField()


class ImportQuestion(serializers.Serializer):
    field = serializers.CharField(help_text="Send the upload again, with this field set to the value of an answer.")
    answers = ImportAnswer(many=True)


class JobDetailsSerializer(JobSerializer):
    corpus = serializers.SerializerMethodField(help_text="Null if an upload made it, and was then not imported.")
    files = serializers.SerializerMethodField(help_text="What an import did with each file.")
    question = serializers.SerializerMethodField(help_text="What a failed import needs to know.")

    class Meta(JobSerializer.Meta):
        fields = [*JobSerializer.Meta.fields, "corpus", "files", "question"]

    def get_corpus(self, job: Job) -> int | None:
        return None if job.subject == NO_SUBJECT else job.subject

    @extend_schema_field(ImportedFile(many=True))
    def get_files(self, job: Job) -> list[dict[str, Any]]:
        return list(ImportedFile(outcomes.entries(job), many=True).data)

    @extend_schema_field(ImportQuestion(allow_null=True))
    def get_question(self, job: Job) -> dict[str, Any] | None:
        if not (field := questions.asked_by(job)):
            return None
        answers = [{"value": value, "title": str(title)} for value, title in questions.CHOICES[field].choices]
        return {"field": field, "answers": answers}


class JobViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, InCorpus):
    """Imports, scans and other background work, the newest first."""

    queryset = Job.objects.none()

    def get_serializer_class(self) -> type[JobSerializer]:
        return JobSerializer if self.action == "list" else JobDetailsSerializer

    def get_queryset(self) -> QuerySet[Job]:
        return self.corpus.jobs.exclude(kind="learn").defer("result").order_by("-id")

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def cancel(self, request: Request, **kwargs: Any) -> Response:
        """Stop a job. An import's files are discarded, even if it has failed already."""
        discarding.cancel(self.get_object())
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def retry(self, request: Request, **kwargs: Any) -> Response:
        """Run a failed or cancelled job again. An import that was refused or cancelled must be uploaded again."""
        discarding.retry(self.get_object())
        return self.retrieve(request)
