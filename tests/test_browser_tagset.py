"""The tag set's page and the overview's questions, in a browser."""

from playwright.sync_api import expect

from tests.browsing import edit_sentence, press
from tests.helpers import Person, run_jobs
from tests.samples import SOUND_TREES, WITH_AUX, framed


def open_tagset(page, corpus):
    page.goto(f"/corpora/{corpus.pk}/tagset/")
    return page


def add_row(page, table, label, content=""):
    page.click(f"[data-table={table}] [data-add='']")
    page.keyboard.type(label)
    press(page, "Tab")
    page.keyboard.type(content)


def save(page):
    page.click("#tagset .primary")


def expect_saved(page):
    expect(page.get_by_role("status")).to_have_text("The tag set is saved.")


def test_a_lead_edits_the_set_and_the_editor_offers_it(site, lead, mistyped):
    page = site("lead")
    page.goto(f"/corpora/{mistyped.pk}/")
    page.get_by_role("link", name="Viet Treebank").click()
    add_row(page, "phrases", "PPLOC", "cụm <b>nơi chốn</b>")
    add_row(page, "heads", "PPLOC", "E Ex")
    page.fill("[name=empties]", "*PRO* *T*")
    page.get_by_label("Remove YP", exact=True).click()
    add_row(page, "words", "N")
    save(page)
    expect(page.locator("#problem")).to_have_text("words: N is listed twice.")
    page.locator("[data-table=words] input:focus").fill("Q")
    save(page)
    expect(page.locator("#problem")).to_have_text("heads.PPLOC: Ex is not among the word tags.")
    add_row(page, "words", "Ex")
    save(page)
    expect_saved(page)

    saved = lead.get("tagset/")["definition"]
    assert (saved["heads"]["PPLOC"], "YP" in saved["phrases"]) == (["E", "Ex"], False)
    run_jobs()
    assert lead.occurrences(state="open") == []

    edit_sentence(page, mistyped, lead.get("sentences/")["results"][0])
    press(page, "r")
    page.keyboard.type("PPL")
    expect(page.get_by_text("cụm <b>nơi chốn</b>")).to_be_visible()
    press(page, "Escape", "0")
    expect(page.locator("input:focus")).to_have_value("NP *PRO*")


def test_a_set_starts_from_a_shipped_one_and_travels_as_a_file(site, lead, mistyped, tmp_path):
    page = open_tagset(site("lead"), mistyped)
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    with page.expect_download() as downloading:
        page.get_by_role("link", name="Download").click()
    downloading.value.save_as(tmp_path / "ours.toml")

    page.select_option("[name=start]", "penn")
    page.get_by_role("button", name="Open").click()
    expect(page.locator("[name=title]")).to_have_value("Penn Treebank")
    assert lead.get("")["tagset"] == "vtb"
    save(page)
    expect_saved(page)

    page.set_input_files("#file", {"name": "bad.toml", "mimeType": "text/plain", "buffer": b"[words]\nN noun"})
    expect(page.locator("#problem")).to_contain_text("Line 2")
    page.set_input_files("#file", tmp_path / "ours.toml")
    expect(page.locator("[name=title]")).to_have_value("Viet Treebank")
    assert "No copy" in asked[-1]


def test_the_second_of_two_leads_keeps_their_typing_and_chooses(site, lead, mistyped):
    Person("other", mistyped, "lead")
    mine, theirs = open_tagset(site("lead"), mistyped), open_tagset(site("other"), mistyped)
    theirs.fill("[name=title]", "Theirs")
    save(theirs)
    expect_saved(theirs)
    mine.fill("[name=title]", "Mine")
    save(mine)
    expect(mine.locator("#problem")).to_contain_text("in the meantime")
    assert lead.get("tagset/")["definition"]["title"] == "Theirs"
    mine.click("#overwrite")
    expect_saved(mine)
    assert lead.get("tagset/")["definition"]["title"] == "Mine"


def test_meanings_that_were_shown_in_vietnamese_stay_translatable(site, lead, mistyped):
    page = site("lead")
    page.set_extra_http_headers({"Accept-Language": "vi"})
    expect(open_tagset(page, mistyped).locator("#phrases tr:has([value=NP]) textarea")).to_have_value("cụm danh từ")
    save(page)
    page.wait_for_url("**/?saved")
    assert lead.get("tagset/")["definition"] == lead.get("tagset/", start="vtb")["definition"]

    Person("reader", mistyped, "viewer")
    page = open_tagset(site("reader"), mistyped)
    expect(page.get_by_role("row", name="NP noun phrase").first).to_be_visible()
    expect(page.locator("main :is(input, textarea)")).to_have_count(0)


def test_one_click_accepts_a_label(site, lead):
    corpus = lead.new_corpus({"a.mrg": WITH_AUX}, detector="form")
    page = site("lead")
    page.goto(f"/corpora/{corpus.pk}/")
    page.get_by_role("link", name="Uses: 6").click()
    expect(page.locator("main .drawing")).to_have_count(6)
    page.go_back()
    page.get_by_role("button", name="Accept").click()
    expect(page.locator("#label-questions")).to_have_count(0)
    assert "AUX" in lead.get("tagset/")["definition"]["words"]


def test_a_label_that_was_left_out_as_a_typo_can_be_added(site, lead):
    trees = [*SOUND_TREES, SOUND_TREES[0].replace("NP-SUB", "NPSUB")]
    corpus = lead.new_corpus({"a.prd": framed(trees)}, detector="published", tagset="own")
    page = open_tagset(site("lead"), corpus)
    page.get_by_role("button", name="Add NPSUB").click()
    page.keyboard.type("subject")
    press(page, "Enter")
    expect_saved(page)
    assert lead.get("tagset/")["definition"]["phrases"]["NPSUB"] == "subject"


def test_a_refusal_shows_its_field_and_a_download_leaves_the_edits(site, mistyped):
    page, dialogs = open_tagset(site("lead"), mistyped), []
    page.on("dialog", lambda dialog: (dialogs.append(dialog.type), dialog.accept()))
    page.fill("[name=rejected]", "AUX, FOO")
    save(page)
    expect(page.locator("[name=rejected]")).to_be_focused()
    page.fill("[name=rejected]", "")
    page.locator("#words").get_by_label("Remove Nc", exact=True).click()
    save(page)
    expect(page.locator("#heads tr:has([value=NP]) textarea:focus")).to_be_in_viewport()
    with page.expect_download():
        page.get_by_role("link", name="Download the saved set").click()
    assert dialogs == []
