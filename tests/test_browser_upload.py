"""The upload form, and the pages that tell of an upload."""

import threading

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.processes import as_bytes, wait_for
from tests.samples import TOO_LOW
from tests.test_keeping import MENDED
from tests.test_limits import zipped
from tests.test_upload_discarding import rows
from tests.test_upload_questions import GUEST, OTHER, texts
from tests.test_upload_reading import NOT_TEXT, TCVN3
from vtbreview.corpora import importing
from vtbreview.corpora.models import Corpus
from vtbreview.jobs.services import enqueue

ALERT = "#upload [role=alert]"
NOTHING = [0] * 6


def upload(page, files):
    chosen = [{"name": name, "mimeType": "text/plain", "buffer": as_bytes(content)} for name, content in files.items()]
    page.set_input_files("[type=file]", chosen)
    page.locator("#upload [name=detector]").evaluate("select => { select.value = 'published'; }")
    page.click("text=Upload and scan")


@pytest.fixture
def go_on(monkeypatch, site):
    """Hold imports at their start until this event is set."""
    event, read = threading.Event(), importing.read_uploads
    monkeypatch.setattr(importing, "read_uploads", lambda *arguments: event.wait() and read(*arguments))
    yield event
    event.set()


def test_a_refused_upload_stays_on_the_form_and_the_next_one_works(site):
    page = site("lead")
    upload(page, {"old.prd": TCVN3})
    expect(page.locator(ALERT)).to_contain_text("old.prd, line 2: this is not utf-8 text. The legacy TCVN3")
    assert rows() == NOTHING
    upload(page, {"a.prd": TOO_LOW, "b<blink>.jpg": NOT_TEXT["ảnh.jpg"]})
    expect(page.locator(".last-upload li:visible")).to_have_text("b<blink>.jpg It holds no bracketed trees.")
    assert Corpus.objects.get().name == "a"


def test_cancel_during_the_import(site, go_on):
    page = site("lead")
    upload(page, {"a.prd": TOO_LOW})
    expect(page.locator("#upload [role=status]")).to_have_text("Reading the files")
    page.click("#upload >> text=Cancel")
    expect(page.locator(ALERT)).to_contain_text("cancelled")
    assert rows() == NOTHING


def test_cancel_or_close_while_the_files_are_sent(site):
    page = site("lead")
    page.route("**/api/imports/", lambda _route: None)  # the request never gets through
    upload(page, {"a.prd": TOO_LOW})
    page.click("#upload >> text=Cancel")
    expect(page.locator(ALERT)).to_contain_text("cancelled")
    page.click("text=Upload and scan")
    page.reload()
    expect(page.locator(ALERT)).to_contain_text("interrupted")
    assert rows() == NOTHING


def test_a_lost_answer_does_not_make_two_corpora(site):
    def lose_the_answer(route):
        route.fetch(post_data=multipart_with_file(route.request))
        route.abort()

    def multipart_with_file(request):
        """Chromium does not show Playwright the content of a chosen file."""
        return request.post_data_buffer.replace(b"text/plain\r\n\r\n\r\n", b"text/plain\r\n\r\n(S (N a))\r\n")

    page = site("lead")
    page.route("**/api/imports/", lose_the_answer, times=1)
    upload(page, {"a.prd": "(S (N a))"})
    expect(page.locator(ALERT)).to_contain_text("The connection is lost.")
    first = Corpus.objects.get()
    page.click("text=Upload and scan")
    page.wait_for_url(f"/corpora/{first.pk}/?uploaded")
    assert Corpus.objects.count() == 1


def test_a_refusal_after_the_tab_was_closed_is_told_once(site, go_on):
    page = site("lead")
    upload(page, {"a.prd": TCVN3})
    expect(page.locator("#upload [role=status]")).to_have_text("Reading the files")
    page.close(run_before_unload=True)
    go_on.set()
    wait_for(lambda: rows() == NOTHING, 15)
    page = page.context.new_page()
    page.goto("/")
    expect(page.locator(ALERT)).to_contain_text("a.prd, line 2")
    page.reload(wait_until="networkidle")
    expect(page.locator(ALERT)).to_be_empty()


def test_the_form_asks_and_nothing_changes_until_the_answer(site, lead):
    stored = {"v1/a.prd": TOO_LOW, "v1/b.prd": OTHER}
    corpus, page = lead.new_corpus(stored), site("lead")
    page.goto(f"/corpora/{corpus.pk}/")
    upload(page, {"v2.zip": zipped({"v2/a.prd": MENDED, "v2/b.prd": ""})})
    expect(page.locator(ALERT)).to_contain_text("v2/a.prd → v1/a.prd")
    expect(page.locator("#upload > .row button:visible")).to_have_text(
        ["Take as the newer version", "Add beside it", "Cancel"]
    )
    violations = Axe().run(page, options={"preload": False}).response["violations"]
    assert [each["id"] for each in violations if each["impact"] in ("serious", "critical")] == []
    page.click("text=Take as the newer version")
    expect(page.locator(ALERT)).to_contain_text("v1/b.prd: would lose 12 of 12 sentences")
    page.click("#upload >> button:text-is('Cancel')")
    assert texts(lead) == stored

    page.click("text=Upload and scan")  # the cancelled answer no longer counts
    page.click("text=Take as the newer version")
    page.click("text=Keep the stored version")
    expect(page.locator(".last-upload")).to_contain_text("Sentences changed: 1.")
    assert texts(lead) == stored | {"v1/a.prd": MENDED}


def test_the_end_of_a_scan_does_not_take_an_open_question_away(site, lead):
    corpus, page = lead.new_corpus({"v1/a.prd": TOO_LOW}), site("lead")
    scan = enqueue("scan", subject=corpus.pk, owner=lead.user, delay=3600)
    page.goto(f"/corpora/{corpus.pk}/")
    upload(page, {"v2.zip": zipped({"v2/a.prd": MENDED})})
    page.wait_for_selector("text=Add beside it")
    with page.expect_response(lambda answer: f"jobs/{scan.pk}/" in answer.url and answer.json()["finished"]):
        lead.post(f"jobs/{scan.pk}/cancel/")
    page.wait_for_timeout(500)
    page.click("text=Add beside it")
    expect(page.locator(".last-upload")).to_contain_text("Sentences added: 51.")


@pytest.mark.parametrize("path", ["?uploaded", "files/"])
def test_the_tables_fit_a_phone(site, lead, path):
    name = "tuoi_tre_2019_phong_su_dieu_tra_" * 3 + ".prd"
    corpus, page = lead.new_corpus({name: GUEST + f"<s>\n(S (N {'a' * 80})\n</s>\n"}), site("lead")
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"/corpora/{corpus.pk}/{path}")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("tbody tr > *").first.bounding_box()["width"] > 250
