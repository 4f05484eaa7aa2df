"""The API for saving trees, and undoing change sets."""

from typing import Any

from django.core.exceptions import PermissionDenied
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from vtbreview.corpora.models import Role
from vtbreview.corrections import api as corrections_api
from vtbreview.corrections.repairing import repairs_for
from vtbreview.corrections.same_fix import same_fix
from vtbreview.corrections.serializers import ChangeSerializer, Repairs
from vtbreview.review import drafts, receipts
from vtbreview.review import serializers as forms
from vtbreview.review.services import corrections, suggestions, undoing
from vtbreview.scans import api as scans_api
from vtbreview.web.schema import checked


class SentenceViewSet(scans_api.SentenceViewSet):
    """Sentences as they stand now."""

    roles = scans_api.SentenceViewSet.roles | {"correct": Role.ANNOTATOR, "rebase": Role.VIEWER}

    @extend_schema(responses=Repairs)
    @action(detail=True)
    def repairs(self, request: Request, **kwargs: Any) -> Response:
        """Propose trees for an unreadable sentence. There are none where none is likely. Nothing is stored."""
        return Response(Repairs(repairs_for(self.corpus, self.get_object())).data)

    @extend_schema(request=forms.DraftForm, responses=forms.RebasedDraft)
    @action(["post"], detail=True)
    def rebase(self, request: Request, **kwargs: Any) -> Response:
        """Join a draft with what others have saved since it was begun. Nothing is stored."""
        rebased = drafts.rebase(self.get_object(), self.user, **checked(forms.DraftForm, request.data))
        return Response(forms.RebasedDraft(rebased).data)

    @extend_schema(request=forms.CorrectionForm, responses={201: forms.Saved})
    @action(["post"], detail=True)
    def correct(self, request: Request, corpus_id: int, pk: int) -> Response:
        """Save a tree as the sentence's next version, or propose it to a flag that must agree first."""
        data = checked(forms.CorrectionForm, request.data)
        if data.pop("suggested") and "occurrence_id" in data:
            data |= suggestions.carried_over(
                self.corpus, self.user, occurrence_id=data["occurrence_id"], version=data["version"], text=data["text"]
            )
        decision = corrections.correct(corpus=self.corpus, user=self.user, sentence_id=pk, **data)
        change = receipts.own_change(decision)
        saved = {
            "batch": decision.batch,
            "change": change,
            "notice": receipts.save_report(self.corpus, decision, change),
            "same_fix": change and same_fix(self.corpus, change),
        }
        return Response(forms.Saved(saved).data, 201)


class ChangeViewSet(corrections_api.ChangeViewSet):
    """Change sets, the newest first."""

    roles = {"undo": Role.ANNOTATOR}

    @extend_schema(request=forms.ChangeUndoForm, responses={201: ChangeSerializer})
    @action(["post"], detail=True)
    def undo(self, request: Request, **kwargs: Any) -> Response:
        """Restore what a change set replaced. Annotators undo their own; leads, anybody's."""
        change, data = self.get_object(), checked(forms.ChangeUndoForm, request.data)
        if change.author != self.user and not self.corpus.allows(Role.LEAD):
            raise PermissionDenied
        undone_by = undoing.undo_change(corpus=self.corpus, user=self.user, change=change, **data)
        return Response(ChangeSerializer(self.get_queryset().get(pk=undone_by.pk)).data, 201)
