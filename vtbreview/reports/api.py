from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from vtbreview.corpora.access import InCorpus
from vtbreview.reports.report import report
from vtbreview.reports.tables import tables
from vtbreview.web.downloads import workbook
from vtbreview.web.schema import A_FILE, one


def _rows(meaning: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.DictField(), help_text=meaning)


class ReportSerializer(serializers.Serializer):
    progress = serializers.DictField(child=serializers.IntegerField(), help_text="Flagged occurrences by state.")
    pace = serializers.DictField(help_text="`per_hour` of work, and `hours_left`.")
    days = _rows("Running totals.")
    files = _rows("Occurrences by state.")
    published = _rows("The paper's sets. `precision` is corrected over detected; `share` is errors over decided.")
    detectors = _rows("The same measures for each detector.")
    kinds = _rows("The same measures for each kind of flag.")
    curve = _rows("`errors` per hundred flags after so many were `judged`.")
    samples = _rows("`trees_share` estimates the trees with an error, between `trees_low` and `trees_high`.")
    agreement = serializers.DictField(help_text="Krippendorff's `alpha`, and `pairs` with Cohen's `kappa`.")
    people = _rows("Each person's verdicts, corrected sentences and hours.")
    corrections = _rows("The commonest.")


class ReportViewSet(InCorpus):
    pagination_class = None

    @extend_schema(responses=one(ReportSerializer))
    def list(self, request: Request, corpus_id: int) -> Response:
        """The dashboard's figures. Shares are percentages, and intervals are 95% Wilson intervals."""
        return Response(report(self.corpus))

    @extend_schema(responses=A_FILE)
    @action(detail=False)
    def spreadsheet(self, request: Request, corpus_id: int) -> FileResponse:
        """Download the dashboard's tables, one a sheet."""
        each = tables(report(self.corpus)).values()
        sheets = {title: (header, ([cell.value for cell in row] for row in rows)) for title, header, rows in each}
        return workbook(f"{self.corpus.name}-report", sheets)
