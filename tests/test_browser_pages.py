"""Every page, full of hostile text: none becomes markup, and axe-core finds nothing serious in either theme."""

import io

import openpyxl
import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.helpers import Person
from tests.samples import ODD, SOUND_TREES, framed

MARKUP = "=<blink>\"'&amp;{x}%s"


@pytest.fixture
def pages(lead):
    odd = [ODD.format(MARKUP).replace("PPLOC", f"PP{MARKUP}{i}") for i in range(5)]
    name = f"{MARKUP}.prd"
    corpus = lead.new_corpus({name: framed([*SOUND_TREES, *odd, MARKUP])}, name=MARKUP, detector="all")
    first, second, third, *_ = lead.occurrences(detector="form")
    change = lead.correct(first, "N-H", "Np-H", reason=MARKUP)
    lead.correct(third, third["label"], "PP")
    lead.upload(
        {name: framed([*SOUND_TREES, *(tree.replace(third["label"], "NP") for tree in odd), MARKUP])}, detector="all"
    )
    Person("an", corpus, "annotator").judge(second, "unsure")
    lead.post("notes/", occurrence=second["id"], text=MARKUP, question=True)
    lead.rule(first, "error")
    lead.post("invitations/", role="viewer", label=MARKUP)
    lead.post("checks/", name=MARKUP, query="PP")
    lead.post("/api/tokens/", name=MARKUP)
    lead.post("assignments/", member=corpus.members.last().pk, scope="rule", value=second["label"])
    below = [
        "",
        "review/",
        "adjudication/",
        "adjudication/?ruled",
        "questions/",
        "dashboard/",
        "team/",
        "files/",
        "history/",
        "conflicts/",
        "tagset/?start=own",
    ]
    below += [f"files/{corpus.files[0].pk}/", f"sentences/{second['sentence']}/", f"history/{change['id']}/"]
    below += ["search/", "search/?query=/blink/&op=relabel&text=<blink>", "search/?query=<blink>(", "nowhere/"]
    fix = {"query": "/blink/", "op": "relabel", "text": f"{MARKUP} x"}
    below.append(f"fixes/{lead.get('search/', **fix)['preview']}/")
    return ["/", "/account/", "/sign-in/", *(f"/corpora/{corpus.pk}/{page}" for page in below)]


@pytest.mark.parametrize(("theme", "language"), [("light", "en"), ("dark", "vi")])
def test_every_page(site, pages, theme, language):
    page, found = site("lead"), []
    page.emulate_media(color_scheme=theme)
    page.set_extra_http_headers({"Accept-Language": language})

    def inspect():
        page.wait_for_load_state("networkidle")
        assert page.locator("blink").count() == 0, page.url
        assert page.evaluate("document.documentElement.scrollWidth") <= 1366, page.url
        violations = Axe().run(page, options={"preload": False}).response["violations"]
        found.extend(
            (page.url, each["id"], each["nodes"][0]["html"])
            for each in violations
            if each["impact"] in ("serious", "critical")
        )

    for path in pages:
        assert page.goto(path).status == (404 if "nowhere" in path else 200)
        inspect()
        if path.endswith("review/"):
            page.keyboard.press("e")
            inspect()
    assert found == []


def test_text_stays_text_in_downloads(lead, pages):
    for path in ("flags/spreadsheet/", "changes/spreadsheet/", "notes/questions/", "report/spreadsheet/"):
        book = openpyxl.load_workbook(io.BytesIO(lead.get(path)))
        typed = [cell for sheet in book for row in sheet for cell in row if str(cell.value).startswith(MARKUP)]
        assert {cell.data_type for cell in typed} == {"s"}
    header = lead.client.get(f"/api/corpora/{lead.corpus.pk}/export/")["Content-Disposition"]
    assert header == 'attachment; filename="=<blink>_\'&amp;{x}%s.zip"'
