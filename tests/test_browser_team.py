from playwright.sync_api import expect

from tests.helpers import Person


def test_invite_disagree_adjudicate_and_read_the_dashboard(site, lead, corpus):
    total = len(lead.occurrences())
    boss = site("lead")
    boss.goto(f"/corpora/{corpus.pk}/team/")
    boss.fill("[name=double_share]", "100")
    with boss.expect_navigation():
        boss.click("button:text('Save')")

    for name, keys in {"an": "ttf", "bình": "ftf"}.items():
        boss.reload()
        boss.click("text=Make a link")
        page = site()
        page.goto(boss.input_value("[data-answer] input"))
        page.fill("[name=username]", name)
        for field in ("password1", "password2"):
            page.fill(f"[name={field}]", Person.PASSWORD)
        page.keyboard.press("Enter")
        page.click("text=Review the flags")
        page.wait_for_selector("#canvas .flagged")
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator("#queue :is(.error, .false_alarm)")).to_have_count(3)

    boss.click("nav >> text=Adjudication")
    expect(boss.locator("h3")).to_have_text(["As it is saved", "an True error", "bình False alarm"])
    boss.wait_for_load_state()
    boss.keyboard.press("1")
    expect(boss.locator("main")).to_contain_text("Nothing to decide")

    boss.click("nav >> text=Dashboard")
    expect(boss.locator(".figures b")).to_have_text([str(total), "3", "2", "0", "2", "1"])
    observed, chance = 2 / 3, (2 / 3) * (1 / 3) + (1 / 3) * (2 / 3)
    kappa, alpha = (observed - chance) / (1 - chance), 1 - (1 / 3) / (2 * 3 * 3 / (6 * 5))
    expect(boss.locator("tr:has-text('an & bình') td")).to_have_text(["3", "66.7", f"{kappa:.2f}"])
    expect(boss.locator("#alpha")).to_have_text(f"{alpha:.2f}")
    wilson = ["20.8", "93.9"]  # of 2 in 3
    expect(boss.locator("tr:has-text('The published method') td")).to_have_text(
        [str(total), "0", "0.0", "3", "2", "66.7", *wilson]
    )
    expect(boss.locator("svg.pygal-chart:visible")).to_have_count(2)


def test_the_api_documentation_needs_no_internet(site, live_server):
    page, asked = site("lead"), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/docs/")
    expect(page.locator(".opblock").first).to_be_visible()
    assert all(url.startswith((live_server.url, "data:")) for url in asked)


def test_a_lead_edits_from_the_adjudication_page_and_returns(site, lead, corpus, an):
    an.judge(lead.occurrences(rule="PPLOC^VP")[0], "unsure")
    page = site("lead")
    page.goto(f"/corpora/{corpus.pk}/adjudication/")
    page.keyboard.press("e")
    page.wait_for_selector("#canvas .selected")
    page.keyboard.press("u")
    expect(page.locator("#difference")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("Nothing to decide")
    assert b"PPLOC" not in lead.export()["a.prd"]


def test_an_annotator_sees_the_ruling_and_the_lead_can_change_it(site, lead, corpus, an, binh):
    lead.scan(detector="form")
    lead.configure(double_share=100)
    (flag,) = lead.occurrences()
    an.correct(flag, "PPLOC", "PP-LOC")
    binh.judge(flag, "false_alarm")
    lead.rule(flag, "false_alarm")
    page = site("an")
    page.goto(f"/corpora/{corpus.pk}/review/")
    page.click("#queue button")
    expect(page.locator("#decided .row")).to_have_text(["anTrue error", "binhFalse alarm", "leadruledFalse alarm"])
    page.keyboard.press("1")
    expect(page.locator("#told")).to_contain_text("goes to the lead")
    assert "PPLOC" in lead.exported()

    boss = site("lead")
    boss.goto(f"/corpora/{corpus.pk}/adjudication/?ruled")
    expect(boss.locator("main")).to_contain_text("lead ruled “False alarm”")
    boss.wait_for_load_state()
    boss.keyboard.press("1")
    expect(boss.locator("main")).to_contain_text("lead ruled “True error”")
    assert "PPLOC" not in lead.exported()


def test_a_lead_assigns_from_a_list_and_is_warned_of_an_overlap(site, lead, corpus, an, binh):
    lead.assign(an, "file", "a.prd")
    page = site("lead")
    page.goto(f"/corpora/{corpus.pk}/team/")
    page.select_option("#assign [name=member]", label="binh")
    page.select_option("#assign [name=scope]", "rule")
    page.fill("#find", "PPLOC^")
    expect(page.locator("#assign [name=value] option")).to_have_text(["PPLOC^VP → E NP · 1 waiting · an"])
    expect(page.locator("#overlap")).to_contain_text("assigned to an already")
    page.click("#assign button")
    expect(page.locator("tr:has-text('PPLOC^VP')")).to_contain_text("Shared with an: 1")


def test_a_bulk_fix_says_what_waits_for_a_second_review(site, lead, corpus, an, doubled):
    page = site("an")
    page.goto(f"/corpora/{corpus.pk}/search/?query=PPLOC&op=relabel&text=PP")
    page.click("text=Apply to the ticked matches (1)")
    expect(page.locator("#fix")).to_contain_text("Sentences corrected: 0. Waiting for a second reviewer")
