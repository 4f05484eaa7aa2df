"""The report's tables, written once for the page and for the workbook."""

from collections.abc import Iterable
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.utils.translation import gettext as _

from vtbreview.reports.report import Report
from vtbreview.review.filters import with_own_reason
from vtbreview.scans.models import KIND_TITLES
from vtbreview.scans.services import detector_titles

Row = dict[str, Any]


class Cell(NamedTuple):
    value: Any
    link: str = ""  # from the dashboard to the items behind a number
    digits: int | None = None


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[Cell]]


def _items(value: int, **filters: Any) -> Cell:
    return Cell(value, f"../review/?{urlencode(filters)}" if value else "")


def _rounded(row: Row, *names: str, digits: int | None = 1) -> list[Cell]:
    return [Cell(None if row[name] is None else round(row[name], digits), digits=digits) for name in names]


def set_name(name: str) -> str:
    return _("Combined") if name.startswith("combined") else name.removesuffix("_markov").upper()


def _precision(title: str, rows: Iterable[tuple[str, Row, dict[str, str]]]) -> Table:
    header = ["", _("Detected"), _("Corrected"), _("Precision, %"), _("Judged true or false"), _("True errors")]
    cells = [
        [
            Cell(name),
            _items(row["detected"], **filters),
            _items(row["corrected"], **filters, changed="true"),
            *_rounded(row, "precision"),
            _items(row["decided"], **filters | {"state": "decided"}, reviewed="true"),
            _items(row["errors"], **filters | {"state": "true_error"}, reviewed="true"),
            *_rounded(row, "share", "low", "high"),
        ]
        for name, row, filters in rows
    ]
    return Table(title, [*header, _("True of judged, %"), _("95% from"), _("95% to")], cells)


def _published(title: str, report: Report, *, markovized: bool) -> Table:
    rows = (row for row in report["published"] if row["name"].endswith("_markov") == markovized)
    return _precision(title, ((set_name(r["name"]), r, {"state": "detected", "published": r["name"]}) for r in rows))


def counts() -> dict[str, str]:
    return {
        "flagged": _("Flagged"),
        "judged": _("Judged"),
        "true_error": _("True errors"),
        "corrected": _("Corrected"),
        "error": _("Still uncorrected"),
    }


def tables(report: Report) -> dict[str, Table]:
    titles = detector_titles()
    verdicts = {"error": _("True error"), "false_alarm": _("False alarm"), "unsure": _("Unsure")}
    detectors = (
        (titles.get(r["name"], r["name"]), r, {"state": "flagged", "detector": with_own_reason(r["name"])})
        for r in report["detectors"]
    )
    kinds = ((str(KIND_TITLES[r["name"]]), r, {"state": "flagged", "kind": r["name"]}) for r in report["kinds"])
    return {
        "days": Table(
            _("By day"),
            [_("Day"), *counts().values()],
            [[Cell(str(r["day"])), *(Cell(r[name]) for name in counts())] for r in report["days"]],
        ),
        "files": Table(
            _("By file"),
            [_("File"), *counts().values()],
            [
                [Cell(r["name"]), *(_items(r[name], state=name, file_id=r["id"]) for name in counts())]
                for r in report["files"]
            ],
        ),
        "plain": _published(_("Plain"), report, markovized=False),
        "markovized": _published(_("Markovized"), report, markovized=True),
        "detectors": _precision(_("By detector"), detectors),
        "kinds": _precision(_("By kind"), kinds),
        "curve": Table(
            _("When to stop"),
            [_("Judged"), _("True errors per hundred flags")],
            [[Cell(r["judged"]), *_rounded(r, "errors")] for r in report["curve"]],
        ),
        "samples": Table(
            _("Random samples"),
            ["", _("Sentences"), _("Judged"), _("True errors"), _("Trees with an error"), _("95% from"), _("95% to")],
            [
                [
                    Cell(str(number)),
                    *(
                        _items(r[name], state=state, sample=r["name"])
                        for name, state in (("detected", "any"), ("decided", "decided"), ("errors", "true_error"))
                    ),
                    *_rounded(r, "trees_share", "trees_low", "trees_high", digits=None),
                ]
                for number, r in enumerate(report["samples"], 1)
            ],
        ),
        "agreement": Table(
            _("Agreement"),
            ["", _("Both judged"), _("Same verdict, %"), _("Cohen's κ")],
            [
                [Cell(" & ".join(r["names"])), Cell(r["count"]), *_rounded(r, "same"), *_rounded(r, "kappa", digits=2)]
                for r in report["agreement"]["pairs"]
            ],
        ),
        "alpha": Table(
            _("Krippendorff's α"),
            [_("Both judged"), "α"],
            [[Cell(report["agreement"]["count"]), *_rounded(report["agreement"], "alpha", digits=2)]],
        ),
        "people": Table(
            _("Each person's work"),
            [
                "",
                _("Judged"),
                *verdicts.values(),
                _("Waiting for a second review"),
                _("Sentences corrected"),
                _("Hours"),
            ],
            [
                [
                    Cell(r["name"]),
                    _items(r["judged"], state="flagged", author=r["name"]),
                    *(Cell(r[name]) for name in (*verdicts, "blind", "sentences")),
                    *_rounded(r, "hours"),
                ]
                for r in report["people"]
            ],
        ),
        "corrections": Table(
            _("Commonest corrections"),
            [_("Labels"), _("Sentences")],
            [
                [Cell(r["summary"]), Cell(r["count"], f"../history/?{urlencode({'summary': r['summary']})}")]
                for r in report["corrections"]
            ],
        ),
    }
