"""The top bar, the dashboard and the team's page in small windows."""

from datetime import timedelta
from itertools import combinations

import pytest
from django.utils import timezone

from tests.browsing import review
from tests.helpers import Person
from tests.samples import DEMO

LONG_NAME = "nguyễn_thị_hoàng_phương_thảo_" * 3
TWO_ROWS = 72  # pixels
SMALLEST_TEXT = 10
BOXES = "nodes => nodes.map(node => node.getBoundingClientRect().toJSON())"


@pytest.fixture
def corpus(lead):
    """Long names everywhere, and a month of work."""
    corpus = lead.new_corpus({f"{LONG_NAME}.prd": DEMO}, name="Ngữ liệu báo Tuổi Trẻ và Thanh Niên, bản đã soát")
    colleague = Person(LONG_NAME, corpus, "lead")
    for flag in lead.occurrences()[:3]:
        lead.judge(flag, "error")
    lead.correct(lead.occurrences(rule="SABR")[0], "SABR", "SBAR")
    for ago in range(1, 30):
        corpus.daily_counts.create(day=timezone.localdate() - timedelta(ago), judged=400, true_error=150, corrected=90)
    lead.assign(colleague, "file", f"{LONG_NAME}.prd")
    lead.assign(lead, "detector", "published")
    return corpus


@pytest.fixture(params=["en", "vi"])
def page(site, corpus, request):
    page = site(LONG_NAME)
    page.set_extra_http_headers({"Accept-Language": request.param})
    return page


def at_each_width(page, *widths):
    for width in widths:
        page.set_viewport_size({"width": width, "height": 768})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        yield width


def check_laid_out(boxes, left, right):
    """All are between two edges, and none covers another."""
    assert boxes
    assert [box for box in boxes if box["left"] < left - 1 or box["right"] > right + 1] == []
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(across, down) <= 1, (a, b)


def test_the_top_bar_shows_everything_in_two_rows(page, corpus):
    review(page, corpus).fill("#note", "chưa gửi")
    page.goto(f"/corpora/{corpus.pk}/dashboard/")
    for width in at_each_width(page, 360, 390, 659, 660, 683, 999, 1000, 1200, 1366):
        controls = page.locator(".top :is(a, button)").evaluate_all(BOXES)
        check_laid_out(controls, 0, width)
        assert min(box["width"] for box in controls) >= 24
        assert page.locator("header.top").bounding_box()["height"] <= TWO_ROWS


def test_the_labels_of_charts_can_be_read(page, corpus):
    page.goto(f"/corpora/{corpus.pk}/dashboard/?fresh")
    for _width in at_each_width(page, 360, 390, 560, 683, 980, 1366):
        charts = page.locator(".pygal-chart:visible").all()
        assert len(charts) == 3
        for chart in charts:
            frame = chart.bounding_box()
            check_laid_out(chart.locator("text:visible").evaluate_all(BOXES), frame["x"], frame["x"] + frame["width"])
            size = "svg => svg.getScreenCTM().a * parseFloat(getComputedStyle(svg).fontSize)"
            assert chart.evaluate(size) >= SMALLEST_TEXT


def test_the_team_page_fits_beside_a_long_name(page, corpus):
    page.goto(f"/corpora/{corpus.pk}/team/")
    page.wait_for_selector("#assign [name=value] option", state="attached")
    for width in at_each_width(page, 360, 390, 683, 1366):
        check_laid_out(page.locator("main :is(select, input, button, tbody th)").evaluate_all(BOXES), 0, width)
        assert min(box["width"] for box in page.locator("#assign select").evaluate_all(BOXES)) >= 80
