"""Previewing and applying a bulk fix in the browser."""

from playwright.sync_api import expect

from tests.samples import ODD, framed

PREVIEW = "search/?query=/^PP/&op=relabel&text=PP-LOC"


def open_preview(site, lead, copies):
    trees = [ODD.format(f"số {n}") for n in range(copies)]
    corpus = lead.new_corpus({"a.prd": framed([*trees, trees[0].replace("PPLOC", "PP-LOC")])})
    page = site("lead")
    page.goto(f"/corpora/{corpus.pk}/{PREVIEW}")
    return page, page.locator("#fix button")


def test_a_retyped_edit_must_be_previewed_before_it_is_applied(site, lead):
    page, apply = open_preview(site, lead, 2)
    expect(apply).to_have_text("Apply to the ticked matches (2)")
    page.fill("[name=text]", "PP-DIR ")
    expect(apply).to_be_disabled()
    expect(page.locator("#retyped")).to_be_visible()
    page.click("button:text-is('Preview')")
    page.click("text=Apply to the ticked matches (3)")
    page.wait_for_url("**/history/*/")
    assert lead.exported().count("(PP-DIR (") == 3


def test_an_edit_without_text_takes_none(site, lead):
    page, _apply = open_preview(site, lead, 1)
    page.select_option("[name=op]", label="Make it the head")
    expect(page.locator("[name=text]")).to_be_hidden()
    page.click("button:text-is('Preview')")
    page.click("text=Apply to the ticked matches (2)")
    page.wait_for_url("**/history/*/")
    assert (lead.exported().count("(PPLOC-H "), lead.exported().count("(PP-LOC-H ")) == (1, 1)


def test_a_job_keeps_to_its_preview_and_lists_what_it_left(site, lead):
    page, apply = open_preview(site, lead, 600)
    expect(apply).to_have_text("Apply to the ticked matches (600)", timeout=20_000)
    page.locator("[data-match]").first.uncheck()
    lead.upload({"b.prd": framed([ODD.format("mới")])})
    page.click("text=Next")
    page.locator("[data-match]").first.uncheck()
    page.reload()
    expect(page.locator(".notice.warn").first).to_contain_text("The corpus has changed")
    page.click("text=Apply to the ticked matches (598)")
    expect(page.locator("#fix")).to_contain_text("Sentences corrected: 598. Matches not changed: 3.", timeout=30_000)
    expect(page.locator(".reason h3")).to_have_text(["It was unticked. 2", "It is like that already. 1"])
    page.click("text=See the change set")
    page.wait_for_url("**/history/*/")
    assert {name: text.count(b"PPLOC") for name, text in lead.export().items()} == {"a.prd": 2, "b.prd": 1}


def test_unticking_one_sister_frees_the_other(site, lead):
    corpus = lead.new_corpus({"a.prd": "(S (NP (N nhà) (N cửa)))"})
    page = site("lead")
    page.goto(f"/corpora/{corpus.pk}/search/?query=N&op=head")
    reason = page.locator("[data-reason]").first
    expect(reason).to_contain_text("It clashes")
    page.locator("[data-match]").last.uncheck()
    expect(reason).to_be_hidden()
    page.click("text=Apply to the ticked matches (1)")
    page.wait_for_url("**/history/*/")
    assert lead.exported() == "(S (NP (N-H nhà) (N cửa)))"


def test_a_count_that_a_newer_file_has_lowered_is_shown_before_anything_is_applied(site, lead):
    page, apply = open_preview(site, lead, 5)
    expect(apply).to_have_text("Apply to the ticked matches (5)")
    lead.upload({"a.prd": framed([ODD.format(f"số {n}") for n in (0, 1, 7, 8, 9)])}, losses="replace")
    apply.click()
    expect(page.locator("#recounted")).to_be_visible()
    assert lead.changes() == []
    page.click("text=Apply to the ticked matches (2)")
    expect(page.locator("#fix")).to_contain_text("Sentences corrected: 2.")


def test_the_boxes_fit_a_phone(site, lead):
    page, apply = open_preview(site, lead, 1)
    page.set_viewport_size({"width": 390, "height": 800})
    expect(apply).to_be_enabled()
    for name in ("query", "text", "reason"):
        assert page.locator(f"input[name={name}]").bounding_box()["width"] > 250
    assert page.evaluate("document.documentElement.scrollWidth") == 390
