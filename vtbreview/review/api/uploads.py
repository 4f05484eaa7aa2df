"""The API for bringing files in and taking them out."""

from typing import Any

import webencodings
from django.conf import settings
from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from detection.messages import Refusal, _
from detection.scan import Settings
from detection.treebank.archives import File
from vtbreview.accounts.api import SignedInViewSet
from vtbreview.corpora import api as corpora
from vtbreview.corpora.access import InCorpus
from vtbreview.corpora.api import CorpusSerializer, JobSerializer
from vtbreview.review.services import uploads
from vtbreview.scans.serializers import ScanSettings
from vtbreview.web.schema import checked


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
        """Import files and scan the corpus. The answer holds the two jobs."""
        if int(request.META.get("CONTENT_LENGTH") or 0) > settings.UPLOAD_BYTES:
            template = _("The upload is larger than the limit of {mb} MB. Pack it, or send it in parts.")
            raise Refusal(template, mb=settings.UPLOAD_BYTES >> 20)
        data = checked(UploadForm, request.data)
        uploaded, paths, encoding = data.pop("files"), data.pop("paths"), data.pop("encoding")
        if paths and len(paths) != len(uploaded):
            raise Refusal(_("Give one path for each file, or none."))
        files = (File(paths[i] if paths else file.name, file.read()) for i, file in enumerate(uploaded))
        jobs = uploads.upload(
            corpus=self.corpus, user=self.user, files=files, encoding=encoding, settings=Settings(**data)
        )
        return Response(JobSerializer(jobs, many=True).data, 202)


class FileViewSet(mixins.DestroyModelMixin, corpora.FileViewSet):
    """A corpus's files. One without an encoding holds no trees. A removed one comes back, with its work, by upload."""

    def perform_destroy(self, file: Any) -> None:
        uploads.remove_file(corpus=self.corpus, user=self.user, file=file)
