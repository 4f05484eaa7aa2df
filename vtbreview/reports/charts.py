"""The dashboard's charts. Their colours come from the page's style sheet, so they follow its theme."""

from xml.etree import ElementTree

import pygal
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from pygal.style import Style

from vtbreview.reports.report import Report
from vtbreview.reports.tables import counts, set_name
from vtbreview.web.filters import number

OPTIONS = {
    "height": 260,
    "width": 1040,
    "margin": 10,
    "margin_bottom": 26,
    "legend_at_bottom": True,
    "legend_at_bottom_columns": 5,
    "truncate_legend": -1,
    "truncate_label": -1,
    "max_scale": 5,
    "include_x_axis": True,
    "value_formatter": lambda value: number(value, 1 if value % 1 else None),
    "css": [],
    "js": [],
    "style": Style(label_font_size=12, major_label_font_size=12, legend_font_size=13, title_font_size=13),
}


def _drawn(chart: pygal.Graph, title: str) -> SafeString:
    tree = chart.render_tree()
    tree.remove(tree.find("defs"))  # the content security policy forbids inline styles and scripts
    for styled in tree.iterfind(".//*[@style]"):
        del styled.attrib["style"]
    tree.find("title").text = title
    tree.set("role", "img")
    return mark_safe(ElementTree.tostring(tree, "unicode"))


def _lines(labels: list[str], **options: object) -> pygal.Line:
    sparse = {"x_labels_major_count": min(8, len(labels)), "show_minor_x_labels": False} if len(labels) > 8 else {}
    return pygal.Line(x_labels=labels, dots_size=3, **sparse, **OPTIONS | options)


def charts(report: Report) -> dict[str, SafeString]:
    drawn = {}
    if report["progress"]["judged"]:
        days = _lines([str(row["day"]) for row in report["days"]], margin_right=40, order_min=0)
        for name, title in list(counts().items())[1:]:  # the flagged are so many that they would flatten the rest
            days.add(title, [row[name] for row in report["days"]])
        drawn["days"] = _drawn(days, _("By day"))
    precision = {row["name"]: row["precision"] and round(row["precision"], 1) for row in report["published"]}
    if any(precision.values()):
        sets = [name.removesuffix("_markov") for name in precision if name.endswith("_markov")]
        bars = pygal.Bar(x_labels=list(map(set_name, sets)), y_title=_("Precision, %"), **OPTIONS)
        bars.add(_("Plain"), [precision[name] for name in sets])
        bars.add(_("Markovized"), [precision[f"{name}_markov"] for name in sets])
        drawn["published"] = _drawn(bars, _("Precision, %"))
    if report["curve"]:
        curve = _lines(
            [str(row["judged"]) for row in report["curve"]],
            range=(0, 100),
            show_legend=False,
            x_title=_("Judged"),
            y_title=_("True errors, %"),
            margin_right=40,
        )
        curve.add(_("True errors per hundred flags"), [round(row["errors"]) for row in report["curve"]])
        drawn["curve"] = _drawn(curve, _("True errors per hundred flags"))
    return drawn
