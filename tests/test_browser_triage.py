import tarfile
from pathlib import Path

from playwright.sync_api import expect

from tests.helpers import unzip
from tests.planted import HEADLESS, JOIN, plant
from tests.samples import ODD, SOUND_TREES, framed


def test_upload_judge_reload_and_download(site, shared):
    page, archive = site("lead"), shared / "corpora/native/ud-vtb.tar.gz"
    page.set_input_files("[type=file]", archive)
    page.click("text=Upload and scan")
    page.click("text=Review the flags", timeout=90_000)
    page.wait_for_selector("#canvas .flagged")
    for key in "tfuz":
        page.keyboard.press(key)
    page.keyboard.press("n")
    page.keyboard.type("từ này thuộc về VP\n")
    page.keyboard.press("t")
    expect(page.locator("#queue i").first).to_have_text("✗")
    expect(page.locator("#queue i", has_text="…")).to_have_count(0)
    page.reload()
    expect(page.locator("#queue :is(.error, .false_alarm, .unsure) i")).to_have_text(["✗", "✓", "✗"])
    page.keyboard.press("k")
    expect(page.locator("#thread")).to_have_text("lead từ này thuộc về VP")

    page.click("text=Overview")
    with page.expect_download() as download:
        page.click("text=Corpus (.zip)")
    with tarfile.open(archive) as original:
        members = {member.name: original.extractfile(member).read() for member in original if member.isfile()}
    assert unzip(Path(download.value.path()).read_bytes()) == members


def test_a_lost_connection_loses_no_verdict(site, lead, corpus):
    page = site("lead")
    page.goto(f"/corpora/{corpus.pk}/review/")
    page.wait_for_selector("#canvas .flagged")
    first = page.inner_text("#rule")
    page.context.set_offline(True)
    page.keyboard.press("f")
    expect(page.locator("#rule")).not_to_have_text(first)  # the next item needs no request
    expect(page.locator("#trouble")).to_contain_text("The connection is lost. Decisions not saved yet: 1.")
    expect(page.locator("#queue i").first).to_have_text("…")
    page.goto("about:blank")
    page.context.set_offline(False)
    page.goto(f"/corpora/{corpus.pk}/review/")
    expect(page.locator("#queue i").first).to_have_text("✓")
    assert len(lead.occurrences(state="false_alarm")) == 1


def test_the_demo_loads_with_one_click_and_a_suggestion_takes_one_key(site):
    page = site("lead")
    page.click("text=Load the demo")
    expect(page.locator("h1")).to_contain_text("model-written")
    expect(page.locator("[data-job]")).to_have_count(0, timeout=60_000)
    page.click("text=Review the flags")
    expect(page.locator("#reason")).to_contain_text("is not in the tag set")
    page.keyboard.press("p")
    expect(page.locator("#canvas .marked")).to_have_count(1)
    page.keyboard.press("1")
    expect(page.locator("#queue .corrected")).to_have_count(1)
    page.click("text=History")
    expect(page.locator("main code")).to_have_text("PPLOC ⇒ PP-LOC")


def test_a_suggestion_that_changes_words_shows_them_and_takes_one_key(site, lead, monkeypatch):
    plant(lead, monkeypatch, HEADLESS, JOIN)
    page = site("lead")
    page.goto(f"/corpora/{lead.corpus.pk}/review/")
    expect(page.locator("#kind")).to_have_text("Head mark")
    expect(page.locator("#fixes")).not_to_contain_text("Changes the words")
    page.click("text=Filters")
    page.select_option("[name=kind]", label="Word")
    page.click("button:text('Apply')")
    expect(page.locator("#kind")).to_have_text("Word")
    expect(page.locator("#fixes")).to_contain_text("Changes the words")
    expect(page.locator("#fixes .word")).to_have_text(["xe", "đạp", "xe đạp"])
    page.keyboard.press("1")
    expect(page.locator("#queue i")).to_have_text(["✎"])
    assert "(NP-DOB (N-H xe đạp) (AP" in lead.exported()


def test_undo_after_a_reload_takes_back_the_last_decision_and_names_it(site, lead):
    corpus = lead.new_corpus({"a.prd": framed([*SOUND_TREES, *map(ODD.format, range(3))])}, detector="form")
    page = site("lead")
    page.goto(f"/corpora/{corpus.pk}/review/")
    page.wait_for_selector("#canvas .flagged")
    page.keyboard.press("t")
    page.keyboard.press("1")
    expect(page.locator("#queue i")).to_have_text(["✗", "✎", "·"])
    page.reload()
    page.wait_for_selector("#canvas .flagged")
    page.keyboard.press("z")
    expect(page.locator("#told")).to_contain_text("Undone: your correction of PPLOC ⇒ PP-LOC")
    expect(page.locator("#queue i")).to_have_text(["✗", "·", "·"])
    expect(page.locator("#today")).to_have_text("1")
    assert lead.exported().count("PPLOC") == 3

    page.keyboard.press("Shift+F")
    expect(page.locator("#queue i")).to_have_text(["✗", "✓", "✓"])
    page.click("text=My verdicts")
    expect(page.locator("#queue i")).to_have_text(["✓", "✓", "✗"])
    page.keyboard.press("z")
    expect(page.locator("#told")).to_contain_text("Undone: “False alarm” on all examples")
    expect(page.locator("#queue i")).to_have_text(["·", "·", "✗"])


def test_a_verdict_from_a_screen_that_is_out_of_date_is_refused(site, lead, corpus):
    page = site("lead")
    page.goto(f"/corpora/{corpus.pk}/review/")
    page.wait_for_selector("#canvas .flagged")
    lead.upload({"a.prd": framed(SOUND_TREES)}, detector="published")
    page.keyboard.press("t")
    expect(page.locator("#trouble")).to_contain_text("replaced or removed. Not saved: your decision on PPLOC")
    expect(page.locator("#queue i").first).to_have_text("–")
    assert lead.get("verdicts/")["count"] == 0


def test_undo_waits_for_a_correction_that_is_on_its_way(site, lead):
    corpus = lead.new_corpus({"a.prd": framed([*SOUND_TREES, *map(ODD.format, range(3))])}, detector="form")
    page = site("lead")
    page.goto(f"/corpora/{corpus.pk}/review/")
    page.wait_for_selector("#canvas .flagged")
    for key in "f1zz":
        page.keyboard.press(key)
    expect(page.locator("#told")).to_contain_text("Undone: “False alarm”")
    assert (lead.occurrences(state="judged"), lead.exported().count("PPLOC")) == ([], 3)
