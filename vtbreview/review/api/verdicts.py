"""The API for verdicts, rulings, undo and notes."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from vtbreview.corpora.access import InCorpus
from vtbreview.corpora.models import Role
from vtbreview.corrections.models import Revision
from vtbreview.review import blindness, receipts, sheets
from vtbreview.review import serializers as forms
from vtbreview.review.models import Decision, Note, Verdict
from vtbreview.review.services import notes, undoing, verdicts
from vtbreview.web.downloads import spreadsheet
from vtbreview.web.schema import A_FILE, checked

SENTENCES_NAMED = 200


class VerdictViewSet(mixins.ListModelMixin, InCorpus):
    """Verdicts, the oldest first. A person's latest on an occurrence is the one that stands."""

    roles = {"create": Role.ANNOTATOR, "undo": Role.ANNOTATOR}
    queryset = Verdict.objects.none()
    serializer_class = forms.VerdictSerializer

    def get_queryset(self) -> QuerySet[Verdict]:
        readable = blindness.verdicts_for(self.corpus, self.user).filter(corpus=self.corpus)
        return readable.select_related("author", "decision", "finding__flag", "proposal")

    @extend_schema(request=forms.VerdictForm, responses={201: forms.Receipt})
    def create(self, request: Request, corpus_id: int) -> Response:
        """Judge an occurrence. A lead's verdict on one that is ruled on, contested or decided otherwise is a ruling."""
        decision = verdicts.judge(corpus=self.corpus, user=self.user, **checked(forms.VerdictForm, request.data))
        return self._receipt(decision)

    @extend_schema(request=forms.UndoForm, responses={201: forms.Receipt})
    @action(["post"], detail=False)
    def undo(self, request: Request, **kwargs: Any) -> Response:
        """Take back one of your decisions, with all that it caused."""
        decision = undoing.undo(corpus=self.corpus, user=self.user, **checked(forms.UndoForm, request.data))
        return self._receipt(decision)

    @extend_schema(responses=forms.Batched)
    @action(detail=False, pagination_class=None)
    def last(self, request: Request, **kwargs: Any) -> Response:
        """The batch of your last decision. An undo that names it takes back that one, however late it arrives."""
        return Response({"batch": undoing.last_decision(self.corpus, self.user).batch})

    @extend_schema(request=forms.AdjudicationForm, responses={201: forms.Receipt})
    @action(["post"], detail=False)
    def adjudicate(self, request: Request, **kwargs: Any) -> Response:
        """Give a lead's last word on an occurrence."""
        decision = verdicts.rule(corpus=self.corpus, user=self.user, **checked(forms.AdjudicationForm, request.data))
        return self._receipt(decision)

    def _receipt(self, decision: Decision) -> Response:
        covered = list(decision.verdicts.values_list("occurrence", flat=True))
        changed = Revision.objects.filter(change__effect__decision=decision).values_list("sentence", flat=True)
        sentences = list(changed[:SENTENCES_NAMED])
        if decision.undoes:
            notice, on_screen = receipts.undo_report(decision), decision.undoes.occurrence_id
        else:
            notice, on_screen = receipts.verdict_report(decision) if sentences else "", decision.occurrence_id
        receipt = {
            "batch": decision.batch,
            "count": len(covered),
            "occurrence": on_screen or next(iter(covered), None),
            "sentences": sentences,
            "notice": notice,
        }
        return Response(receipt, 201)


class NoteViewSet(mixins.ListModelMixin, InCorpus):
    """Notes and questions on occurrences, the oldest first."""

    roles = {"create": Role.ANNOTATOR}
    queryset = Note.objects.none()
    serializer_class = forms.NoteSerializer

    def get_queryset(self) -> QuerySet[Note]:
        return blindness.notes_for(self.corpus, self.user).filter(corpus=self.corpus)

    @extend_schema(request=forms.NoteForm, responses={201: forms.Batched})
    def create(self, request: Request, corpus_id: int) -> Response:
        decision = notes.write(corpus=self.corpus, user=self.user, **checked(forms.NoteForm, request.data))
        return Response({"batch": decision.batch}, 201)

    @extend_schema(responses=A_FILE)
    @action(detail=False)
    def questions(self, request: Request, corpus_id: int) -> FileResponse:
        """Download the questions for the guidelines, with their threads and trees."""
        return spreadsheet(f"{self.corpus.name}-questions", *sheets.questions(self.corpus, self.user))
