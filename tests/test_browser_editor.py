from playwright.sync_api import expect

from tests.browsing import press
from tests.samples import ODD, SOUND_TREES, UNDER_AP, framed


def test_correct_repeat_undo_repair_and_export(site, lead):
    text = framed([*SOUND_TREES, *(UNDER_AP.format(name) for name in ("cậu", "mợ", "thím")), "Mưa rơi"])
    corpus = lead.new_corpus({"a.prd": text}, detector="ec", max_score=3)
    page = site("lead")
    page.goto(f"/corpora/{corpus.pk}/review/?rule=AP^NP")
    page.wait_for_selector("#canvas .flagged")
    press(page, "e", "l", "Enter")
    expect(page.locator("#told")).to_contain_text("The same fix applies in 2 more places.")
    press(page, "s")
    page.locator("[data-match]").last.uncheck()
    page.click("text=Apply to the ticked matches (1)")
    page.wait_for_url("**/history/*/")
    assert lead.export()["a.prd"].count("(A-H mới)) (PP-LOC".encode()) == 2
    page.get_by_role("button", name="Undo").click()
    page.wait_for_url("**/history/")

    page.click("text=Overview")
    page.click("td >> text=a.prd")
    page.fill("#brackets", "(S (NP (N Mưa)) (VP (V rơi))")
    expect(page.locator("#edit-problem")).to_contain_text("not closed")
    press(page, "End", ")", "Control+Enter")
    expect(page.locator("#told")).to_contain_text("Saved")
    fixed = text.replace(
        "(A-H mới) (PP-LOC (E-H ở) (NP (N-H nhà)))))", "(A-H mới)) (PP-LOC (E-H ở) (NP (N-H nhà))))", 1
    )
    assert lead.export()["a.prd"].decode() == fixed.replace("Mưa rơi", "(S (NP (N Mưa))\n   (VP (V rơi)))")


def test_a_bulk_fix_leaves_false_alarms_unticked(site, lead):
    corpus = lead.new_corpus({"a.prd": framed([*SOUND_TREES, ODD.format("ta"), ODD.format("mình")])}, detector="form")
    lead.judge(lead.occurrences()[0], "false_alarm")
    page = site("lead")
    page.goto(f"/corpora/{corpus.pk}/search/?query=PPLOC&op=relabel&text=PP")
    page.click("text=Apply to the ticked matches (1)")
    page.wait_for_url("**/history/*/")
    assert lead.export()["a.prd"].count(b"PPLOC") == 1
