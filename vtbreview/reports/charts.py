"""The dashboard's charts. Their colours come from the page's style sheet, so they follow its theme."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple
from xml.etree import ElementTree

import pygal
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from pygal.style import Style

from vtbreview.reports.report import Report
from vtbreview.reports.tables import counts, set_name
from vtbreview.web.filters import number


class Size(NamedTuple):
    """Text shrinks with its drawing, so each chart is drawn in several sizes, and the style sheet shows one."""

    name: str
    width: int
    legend_columns: int
    most_labels: int  # along the x axis


SIZES = [Size("wide", 1040, 5, 8), Size("medium", 560, 2, 5), Size("narrow", 300, 2, 2)]
OPTIONS = {
    "height": 260,
    "margin": 10,
    "margin_bottom": 26,
    "legend_at_bottom": True,
    "truncate_legend": -1,
    "truncate_label": -1,
    "max_scale": 5,
    "include_x_axis": True,
    "value_formatter": lambda value: number(value, 1 if value % 1 else None),
    "css": [],
    "js": [],
    "style": Style(label_font_size=12, major_label_font_size=12, legend_font_size=13, title_font_size=13),
}


def charts(report: Report) -> dict[str, SafeString]:
    drawn = {}
    if report["progress"]["judged"]:
        drawn["days"] = _in_each_size(_days, report, _("By day"))
    if any(row["precision"] for row in report["published"]):
        drawn["published"] = _in_each_size(_published, report, _("Precision, %"))
    if report["curve"]:
        drawn["curve"] = _in_each_size(_curve, report, _("True errors per hundred flags"))
    return drawn


def _in_each_size(chart: Callable[[Report, Size], pygal.Graph], report: Report, title: str) -> SafeString:
    return mark_safe("".join(_drawn(chart(report, size), title, size) for size in SIZES))


def _drawn(chart: pygal.Graph, title: str, size: Size) -> str:
    tree = chart.render_tree()
    tree.remove(tree.find("defs"))  # the content security policy forbids inline styles and scripts
    for styled in tree.iterfind(".//*[@style]"):
        del styled.attrib["style"]
    tree.find("title").text = title
    tree.set("role", "img")
    tree.set("data-size", size.name)
    return ElementTree.tostring(tree, "unicode")


def _options(size: Size) -> dict[str, Any]:
    return OPTIONS | {"width": size.width, "legend_at_bottom_columns": size.legend_columns}


def _lines(labels: list[str], size: Size, **options: object) -> pygal.Line:
    """The labels are evenly spaced, and end with the last."""
    shown = labels[:: -math.ceil(len(labels) / size.most_labels)]
    sparse = {"x_labels_major": shown, "show_minor_x_labels": False}
    return pygal.Line(x_labels=labels, dots_size=3, margin_right=40, **sparse, **_options(size) | options)


def _days(report: Report, size: Size) -> pygal.Graph:
    days = _lines([str(row["day"]) for row in report["days"]], size, order_min=0)
    for name, title in list(counts().items())[1:]:  # the flagged are so many that they would flatten the rest
        days.add(title, [row[name] for row in report["days"]])
    return days


def _published(report: Report, size: Size) -> pygal.Graph:
    precision = {row["name"]: row["precision"] and round(row["precision"], 1) for row in report["published"]}
    sets = [name.removesuffix("_markov") for name in precision if name.endswith("_markov")]
    bars = pygal.Bar(x_labels=list(map(set_name, sets)), y_title=_("Precision, %"), **_options(size))
    bars.add(_("Plain"), [precision[name] for name in sets])
    bars.add(_("Markovized"), [precision[f"{name}_markov"] for name in sets])
    return bars


def _curve(report: Report, size: Size) -> pygal.Graph:
    labels = [str(row["judged"]) for row in report["curve"]]
    curve = _lines(labels, size, range=(0, 100), show_legend=False, x_title=_("Judged"), y_title=_("True errors, %"))
    curve.add(_("True errors per hundred flags"), [round(row["errors"]) for row in report["curve"]])
    return curve
