"""The API for a corpus's tag set."""

from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from detection import limits
from detection.treebank import tagset, tagset_files
from detection.treebank.label_counts import TABLES
from vtbreview.corpora.access import InCorpus
from vtbreview.corpora.api import JobSerializer
from vtbreview.jobs.models import Job
from vtbreview.scans import labels, tagsets
from vtbreview.web.downloads import download
from vtbreview.web.schema import A_FILE, checked, one

VERSION = "The version that you read. If somebody has saved another since, the answer is 409."
DEFINITION = "The keys of a tag set's file."


class Start(serializers.Serializer):
    start = serializers.ChoiceField(
        [*tagset.NAMES, tagset.OWN], default="", allow_blank=True, help_text="Give this set, and not the corpus's."
    )


class LabelQuestion(serializers.Serializer):
    name = serializers.CharField()
    table = serializers.ChoiceField(TABLES)
    count = serializers.IntegerField()


@one
class TagsetSerializer(serializers.Serializer):
    version = serializers.CharField()
    definition = serializers.DictField(help_text=DEFINITION)
    counts = serializers.DictField(help_text="How often the last scan saw each label, by table.")
    questions = LabelQuestion(many=True, help_text="Labels outside the set that the corpus uses regularly.")


class TagsetForm(serializers.Serializer):
    version = serializers.CharField(help_text=VERSION)
    definition = serializers.DictField(help_text=DEFINITION)


class TagsetFileForm(serializers.Serializer):
    file = serializers.FileField(allow_empty_file=True)
    version = serializers.CharField(required=False, help_text=VERSION)


class LabelAnswer(serializers.Serializer):
    name = serializers.CharField(max_length=limits.LABEL_LENGTH)
    table = serializers.ChoiceField(TABLES)
    accept = serializers.BooleanField(help_text="If false, the label's uses are flagged.")


class TagsetSaved(serializers.Serializer):
    version = serializers.CharField()
    scan = JobSerializer(allow_null=True, help_text="Brings the flags up to date, where they depend on the change.")


class TagsetViewSet(InCorpus):
    pagination_class = None

    @extend_schema(parameters=[Start], responses=TagsetSerializer)
    def list(self, request: Request, corpus_id: int) -> Response:
        """The corpus's tag set."""
        shown = labels.starting_point(self.corpus, checked(Start, request.query_params)["start"])
        answer = {
            "version": self.corpus.tagset_version,
            "definition": tagset_files.definition_of(shown),
            "counts": labels.counts_of(self.corpus),
            "questions": [each._asdict() for each in tagsets.questions(self.corpus)],
        }
        return Response(answer)

    @extend_schema(request=TagsetForm, responses={200: TagsetSaved})
    def create(self, request: Request, corpus_id: int) -> Response:
        """Replace the tag set, and scan again. Verdicts are kept."""
        data = checked(TagsetForm, request.data)
        edited = tagset_files.from_definition(data["definition"])
        return self._saved(tagsets.save(corpus=self.corpus, user=self.user, tagset=edited, version=data["version"]))

    @extend_schema(parameters=[Start], responses=A_FILE)
    @action(["get"], detail=False, parser_classes=[MultiPartParser])
    def file(self, request: Request, corpus_id: int) -> FileResponse:
        """Download the tag set as a TOML file."""
        shown = labels.starting_point(self.corpus, checked(Start, request.query_params)["start"])
        content = tagset_files.to_text(shown).encode()
        return download(f"{self.corpus.name}.tagset.toml", lambda stream: stream.write(content))

    @extend_schema(request=TagsetFileForm, responses={200: TagsetSaved})
    @file.mapping.post
    def upload(self, request: Request, corpus_id: int) -> Response:
        """Replace the tag set with a file's, and scan again."""
        data = checked(TagsetFileForm, request.data)
        sent = tagset_files.read(data["file"])
        return self._saved(tagsets.save(corpus=self.corpus, user=self.user, tagset=sent, version=data.get("version")))

    @extend_schema(request=LabelAnswer, responses={200: TagsetSaved})
    @action(["post"], detail=False)
    def answer(self, request: Request, corpus_id: int) -> Response:
        """Accept or reject the label of one of the `questions`."""
        return self._saved(tagsets.answer(corpus=self.corpus, user=self.user, **checked(LabelAnswer, request.data)))

    def _saved(self, scan: Job | None) -> Response:
        self.corpus.refresh_from_db(fields=["tagset_file"])
        return Response(TagsetSaved({"version": self.corpus.tagset_version, "scan": scan}).data)
