"""The API for fixing in bulk."""

from typing import Any

from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from detection.treebank.edits.apply import OPERATIONS
from vtbreview.corpora.access import InCorpus
from vtbreview.corpora.api import JobSerializer
from vtbreview.corpora.models import Role
from vtbreview.corrections.fixes import Fix
from vtbreview.corrections.models import ChangeSet
from vtbreview.corrections.serializers import ChangeSerializer, Query
from vtbreview.jobs.models import Job
from vtbreview.review import receipts
from vtbreview.review.models import Decision
from vtbreview.review.serializers import Batched
from vtbreview.review.services import fixes
from vtbreview.web.schema import MessageField, PathField, checked


class FixForm(Query, Batched):
    op = serializers.ChoiceField(list(OPERATIONS))
    text = serializers.CharField(default="", allow_blank=True, max_length=5000)
    as_of = serializers.IntegerField(min_value=0, max_value=2**53, help_text="From the search that you previewed.")
    excluded = serializers.ListField(child=PathField(), default=list, help_text="`[sentence, node]` to leave alone.")
    reason = serializers.CharField(default="", allow_blank=True, max_length=5000)


class FixResult(ChangeSerializer):
    id = serializers.IntegerField(allow_null=True, help_text="Null where every tree went to its flag.")
    held = serializers.IntegerField(help_text="Trees that wait for a second review or the lead.")
    passed_over = serializers.IntegerField(help_text="Sentences left alone, as their flags are assigned to others.")
    notice = MessageField()

    class Meta(ChangeSerializer.Meta):
        fields = [*ChangeSerializer.Meta.fields, "held", "passed_over", "notice"]


class FixViewSet(InCorpus):
    roles = {"create": Role.ANNOTATOR}

    @extend_schema(request=FixForm, responses={201: FixResult, 202: JobSerializer})
    def create(self, request: Request, corpus_id: int) -> Response:
        """Make an edit at every match, as one change set. A large fix runs as a job."""
        data = checked(FixForm, request.data)
        done = fixes.start(corpus=self.corpus, user=self.user, batch=data.pop("batch"), fix=Fix(**data))
        if isinstance(done, Job):
            return Response(JobSerializer(done).data, 202)
        return Response(_fix_result(done), 201)


def _fix_result(decision: Decision) -> dict[str, Any]:
    """Describe a fix's change set, or an empty one, with the counts of the sentences that are not in it."""
    empty = ChangeSet(author=decision.author, reason=decision.reason, size=0, created=decision.created)
    return {
        **ChangeSerializer(receipts.own_change(decision) or empty).data,
        "held": len(receipts.held(decision)),
        "passed_over": decision.passed_over,
        "notice": receipts.fix_report(decision).text(gettext),
    }
