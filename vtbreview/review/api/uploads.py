"""The API for bringing files in and taking them out."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from detection.messages import Refusal, _
from detection.treebank.archives import File
from detection.treebank.documents import check_encoding
from vtbreview.accounts.api import SignedInViewSet
from vtbreview.corpora import api as corpora
from vtbreview.corpora import discarding
from vtbreview.corpora.access import InCorpus, imports_of
from vtbreview.corpora.api import CorpusSerializer, JobSerializer
from vtbreview.corpora.api_jobs import JobDetailsSerializer
from vtbreview.corpora.questions import CHOICES, Answers, CopyAnswer, EncodingAnswer, LossAnswer
from vtbreview.jobs.models import Job
from vtbreview.review.services import uploads
from vtbreview.scans.serializers import ScanSettings, settings_from
from vtbreview.web.schema import checked


class FilesForm(ScanSettings):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)
    paths = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False), default=list, help_text="Each file's name with its folders."
    )
    encoding = serializers.CharField(default="utf-8", max_length=40)
    batch = serializers.UUIDField(required=False, help_text="An upload that is sent again with this id counts once.")

    def validate_encoding(self, name: str) -> str:
        try:
            check_encoding(name)
        except Refusal as refusal:
            raise serializers.ValidationError(refusal.message.text(gettext)) from None
        return name


class UploadForm(FilesForm):
    stored_encoding = serializers.ChoiceField(
        EncodingAnswer.choices, required=False, help_text="For files that are stored in another encoding."
    )
    copies = serializers.ChoiceField(
        CopyAnswer.choices, required=False, help_text="For copies of stored files under another folder name."
    )
    losses = serializers.ChoiceField(
        LossAnswer.choices, required=False, help_text="For files that lack most of the stored version's sentences."
    )


class NewCorpusForm(FilesForm):
    name = serializers.CharField(max_length=100)


def _received(request: Request, form: type[FilesForm]) -> dict[str, Any]:
    if int(request.META.get("CONTENT_LENGTH") or 0) > settings.UPLOAD_BYTES:
        template = _("The upload is larger than the limit of {mb} MB. Pack it, or send it in parts.")
        raise Refusal(template, mb=settings.UPLOAD_BYTES >> 20)
    data = checked(form, request.data)
    if data["paths"] and len(data["paths"]) != len(data["files"]):
        raise Refusal(_("Give one path for each file, or none."))
    return data


def _files(data: dict[str, Any]) -> Iterator[File]:
    names = data["paths"] or [file.name for file in data["files"]]
    return (File(name, file.read()) for name, file in zip(names, data["files"], strict=True))


def _options(data: dict[str, Any]) -> uploads.Options:
    return uploads.Options(
        encoding=data["encoding"],
        answers=Answers(**{field: data.get(field, "") for field in CHOICES}),
        settings=settings_from(data),
        batch=data.get("batch"),
    )


class DemoViewSet(SignedInViewSet):
    @extend_schema(request=None, responses={201: CorpusSerializer})
    def create(self, request: Request) -> Response:
        """Make a corpus of model-written Vietnamese trees with planted errors."""
        return Response(CorpusSerializer(uploads.load_demo(user=self.user)).data, 201)


class UploadViewSet(InCorpus):
    parser_classes = [MultiPartParser]
    pagination_class = None

    @extend_schema(request=UploadForm, responses={202: JobSerializer(many=True)})
    def create(self, request: Request, corpus_id: int) -> Response:
        """Import files and scan the corpus. The answer holds the two jobs.

        Where `stored_encoding`, `copies` or `losses` is needed and missing, the import fails with a `question` and
        changes nothing.
        """
        data = _received(request, UploadForm)
        jobs = uploads.upload(corpus=self.corpus, user=self.user, files=_files(data), options=_options(data))
        return Response(JobSerializer(jobs, many=True).data, 202)


class ImportViewSet(mixins.RetrieveModelMixin, SignedInViewSet):
    """The jobs of your own uploads, whether or not their corpus exists yet."""

    queryset = Job.objects.none()
    serializer_class = JobDetailsSerializer
    parser_classes = [MultiPartParser]
    pagination_class = None

    def get_queryset(self) -> QuerySet[Job]:
        return imports_of(self.user)

    @extend_schema(request=NewCorpusForm, responses={202: JobDetailsSerializer(many=True)})
    def create(self, request: Request) -> Response:
        """Make a corpus of these files, and scan it. It appears only if the first of the two jobs succeeds."""
        data = _received(request, NewCorpusForm)
        jobs = uploads.upload_new_corpus(name=data["name"], user=self.user, files=_files(data), options=_options(data))
        return Response(JobDetailsSerializer(jobs, many=True).data, 202)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def cancel(self, request: Request, pk: int) -> Response:
        """Stop a job. An import's files are discarded."""
        discarding.cancel(self.get_object())
        return self.retrieve(request)


class FileViewSet(mixins.DestroyModelMixin, corpora.FileViewSet):
    """A corpus's files. One without an encoding holds no trees. A removed one comes back, with its work, by upload."""

    def perform_destroy(self, file: Any) -> None:
        uploads.remove_file(corpus=self.corpus, user=self.user, file=file)
