from playwright.sync_api import expect

from tests.helpers import Person
from tests.samples import ODD, SOUND_TREES, UNDER_AP, framed
from tests.test_corrections import correct


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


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


def test_a_draft_survives_a_reload_and_somebody_elses_save(site, lead, corpus):
    sentence = lead.get("sentences/", number=12)["results"][0]
    page = site("lead")
    page.goto(f"/corpora/{corpus.pk}/sentences/{sentence['id']}/")
    page.wait_for_selector("#canvas svg")
    press(page, "e", "ArrowDown", "r")
    page.keyboard.type("xp\n")
    expect(page.locator("#brackets")).to_have_value(sentence["text"].replace("NP-SUB", "XP-SUB"))
    page.drag_and_drop("#canvas .node[data-path='0.1.1']", "#canvas .node[data-path='0']")
    expect(page.locator("#attested")).to_contain_text("S → XP VP NP is not attested")
    page.reload()
    expect(page.locator("#attested")).to_contain_text("S → XP VP NP")
    correct(Person("an", corpus, "annotator"), sentence, "V-H", "A-H")
    press(page, "Enter")
    expect(page.locator("#conflict")).to_be_visible()
    expect(page.locator("#before")).to_contain_text("A-H")
    page.click("#keep-mine")
    press(page, "Enter")
    expect(page.locator("#told")).to_contain_text("Saved")
    assert lead.get(f"sentences/{sentence['id']}/")["version"] == 2


def test_a_bulk_fix_leaves_false_alarms_unticked(site, lead):
    corpus = lead.new_corpus({"a.prd": framed([*SOUND_TREES, ODD.format("ta"), ODD.format("mình")])}, detector="form")
    lead.judge(lead.occurrences()[0], "false_alarm")
    page = site("lead")
    page.goto(f"/corpora/{corpus.pk}/search/?query=PPLOC&op=relabel&text=PP")
    page.click("text=Apply to the ticked matches (1)")
    page.wait_for_url("**/history/*/")
    assert lead.export()["a.prd"].count(b"PPLOC") == 1
