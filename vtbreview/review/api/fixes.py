"""The API for searching, and for fixing in bulk."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from vtbreview.corpora.access import InCorpus
from vtbreview.corpora.api import JobSerializer
from vtbreview.corpora.models import Role
from vtbreview.corrections.fixes import BULK_OPERATIONS, Fix
from vtbreview.corrections.models import ChangeSet
from vtbreview.corrections.serializers import ChangeSerializer, EditedQuery, SearchForm, SearchResults
from vtbreview.jobs.models import Job
from vtbreview.review import receipts
from vtbreview.review.models import Decision, FixPreview, SkippedMatch
from vtbreview.review.serializers import Batched
from vtbreview.review.services import counting, fixes, previews
from vtbreview.web.errors import Conflict
from vtbreview.web.schema import Id, MessageField, PathField, checked, one


class Unticked(serializers.Serializer):
    excluded = serializers.ListField(
        child=PathField(min_length=2, max_length=2), default=list, help_text="`[sentence, node]` to leave alone."
    )


class FixForm(EditedQuery, Unticked, Batched):
    op = serializers.ChoiceField(BULK_OPERATIONS, help_text="`function` and `head` set their tag, and never toggle.")
    as_of = serializers.IntegerField(min_value=0, max_value=2**53, help_text="From the search that you previewed.")
    reason = serializers.CharField(default="", allow_blank=True, max_length=5000)


class SkippedSerializer(serializers.ModelSerializer):
    place = serializers.CharField(source="sentence.place")
    identifier = serializers.CharField(source="sentence.identifier", allow_blank=True)
    reason = MessageField()

    class Meta:
        model = SkippedMatch
        fields = ["sentence", "place", "identifier", "node", "cause", "reason"]


class CountForm(Unticked):
    sentences = serializers.ListField(
        child=Id(), max_length=500, default=list, help_text="Those to give `reasons` for."
    )


class CountSerializer(serializers.Serializer):
    changing = serializers.IntegerField(help_text="Ticked matches that will change: at most, until it is finished.")
    skipped = serializers.IntegerField(help_text="Matches that are known to be left alone.")
    finished = serializers.BooleanField()
    reasons = SkippedSerializer(many=True, help_text="The matches left alone in `sentences`, with these ticks.")


class FixResult(ChangeSerializer):
    id = serializers.IntegerField(allow_null=True, help_text="Null where every tree went to its flag.")
    held = serializers.IntegerField(help_text="Trees that wait for a second review or the lead.")
    passed_over = serializers.IntegerField(help_text="Sentences left alone, as their flags are assigned to others.")
    skipped = serializers.IntegerField(help_text="Matches that did not change and do not wait.")
    preview = serializers.IntegerField(allow_null=True, help_text="`previews/{id}/skipped/` lists them.")
    notice = MessageField()

    class Meta(ChangeSerializer.Meta):
        fields = [*ChangeSerializer.Meta.fields, "held", "passed_over", "skipped", "preview", "notice"]


class FixViewSet(InCorpus):
    roles = {"create": Role.ANNOTATOR}

    @extend_schema(request=FixForm, responses={201: FixResult, 202: JobSerializer})
    def create(self, request: Request, corpus_id: int) -> Response:
        """Make an edit at every previewed match, as one change set. A large fix runs as a job."""
        data = checked(FixForm, request.data)
        done = fixes.start(corpus=self.corpus, user=self.user, batch=data.pop("batch"), fix=Fix(**data))
        if isinstance(done, Job):
            return Response(JobSerializer(done).data, 202)
        return Response(_fix_result(done), 201)


class SearchViewSet(InCorpus):
    @extend_schema(parameters=[SearchForm], responses=one(SearchResults))
    def list(self, request: Request, corpus_id: int) -> Response:
        """Find nodes by tgrep pattern, word or rule, or sentences by their identifier."""
        data = checked(SearchForm, request.query_params)
        offset, limit, preview_id = data.pop("offset"), data.pop("limit"), data.pop("preview", None)
        search = previews.Search(**data)
        if not limit and not preview_id:  # only the count is wanted, so there is nothing to keep
            search = search._replace(op="")
        found = previews.find(
            corpus=self.corpus, user=self.user, search=search, preview_id=preview_id, continues=offset > 0
        )
        results = {
            "count": len(found.matches.node),
            "as_of": found.matches.as_of.number,
            "preview": found.preview and found.preview.pk,
            "results": found.results(offset, offset + limit),
        }
        return Response(SearchResults(results).data)


class PreviewViewSet(InCorpus):
    """Your previews of bulk fixes. `search` makes one when it is given an edit."""

    queryset = FixPreview.objects.none()
    roles = {"count": Role.ANNOTATOR}

    def get_queryset(self) -> QuerySet[FixPreview]:
        return previews.visible_to(self.corpus, self.user)

    @extend_schema(request=CountForm, responses=CountSerializer)
    @action(["post"], detail=True)
    def count(self, request: Request, corpus_id: int, pk: int) -> Response:
        """Try the edit at some more matches. Repeat this until it is `finished`."""
        data = checked(CountForm, request.data)
        preview = self.get_object()
        if preview.decision_id or preview.job_id or preview.author_id != self.user.pk:
            raise Conflict(previews.NO_PREVIEW)
        count = counting.count(preview, set(data["excluded"]))
        reasons = preview.skipped.filter(sentence__in=data["sentences"]).select_related("sentence__file")
        return Response(CountSerializer(count._asdict() | {"reasons": reasons}).data)

    @extend_schema(responses=SkippedSerializer(many=True))
    @action(detail=True)
    def skipped(self, request: Request, corpus_id: int, pk: int) -> Response:
        """List the matches that are left alone or wait, each with its reason."""
        page = self.paginate_queryset(self.get_object().skipped.select_related("sentence__file"))
        return self.get_paginated_response(SkippedSerializer(page, many=True).data)


def _fix_result(decision: Decision) -> dict[str, Any]:
    """Describe a fix's change set, or an empty one, with the counts of the sentences that are not in it."""
    empty = ChangeSet(author=decision.author, reason=decision.reason, size=0, created=decision.created)
    preview = FixPreview.objects.filter(decision=decision).first()
    return {
        **ChangeSerializer(receipts.own_change(decision) or empty).data,
        "held": len(receipts.held(decision)),
        "passed_over": decision.passed_over,
        "skipped": preview.skipped.unchanged().count() if preview else 0,
        "preview": preview and preview.pk,
        "notice": receipts.fix_report(decision).text(gettext),
    }
