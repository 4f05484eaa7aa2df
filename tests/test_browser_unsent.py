"""Decisions and notes wait for their author, in sight, until they are saved or discarded on purpose."""

import pytest
from playwright.sync_api import expect

from tests.browsing import lose_the_answer, new_tab, press, review, sign_in, verdicts
from tests.helpers import Person
from tests.planted import HEADLESS, JOIN, plant

SLOWLY = 15_000  # milliseconds, for what takes several tries
THREE = [("lead", "error"), ("lead", "false_alarm"), ("lead", "unsure")]


@pytest.fixture
def page(site, mistyped):
    return review(site("lead"), mistyped)


def judge_three_in_vain(page):
    page.context.route("**/verdicts/", lambda route: route.abort())
    press(page, "t", "f", "u")
    expect(page.locator("#unsent")).to_have_text("Unsent: 3")


def test_verdicts_are_shown_on_any_page_and_sent_from_there(page, lead):
    judge_three_in_vain(page)
    page.click(".brand")
    page.click("#unsent")
    expect(page.locator("#unsent-list li b")).to_contain_text(["True error · PPLOC", "False alarm", "Unsure"])
    page.context.unroute("**/verdicts/")
    expect(page.locator("#unsent-list")).to_have_text("Everything is saved.")
    assert verdicts(lead) == THREE


def test_verdicts_wait_for_their_author_while_somebody_else_is_signed_in(page, lead, mistyped):
    Person("binh", mistyped, "annotator")
    judge_three_in_vain(page)
    other = new_tab(page)
    other.goto("/")
    other.click("text=Sign out")
    expect(other.locator("#unsent-signed-out")).to_be_visible()
    sign_in(other, "binh")
    page.context.unroute("**/verdicts/")
    expect(page.locator("#trouble")).to_contain_text("You are no longer signed in as lead.")
    expect(other.locator("#unsent")).to_be_hidden()
    assert verdicts(lead) == []

    page.close()
    other.click("text=Sign out")
    with other.expect_response(lambda answer: "unsure" in (answer.request.post_data or "")):
        sign_in(other, "lead")
    assert verdicts(lead) == THREE


def test_verdicts_outlast_a_corpus_that_is_deleted_and_restored(page, lead, mistyped):
    judge_three_in_vain(page)
    lead.post("trash/", name=mistyped.name)
    page.context.unroute("**/verdicts/")
    expect(page.locator("#trouble")).to_contain_text("The corpus has been deleted")
    lead.post("restore/")
    expect(page.locator("#unsent")).to_be_hidden()
    assert verdicts(lead) == THREE


def test_a_suggestion_and_its_undo_are_queued_in_order_like_verdicts(page, lead):
    page.context.set_offline(True)
    press(page, "f", "1", "1", "z", "t")
    expect(page.locator("#trouble")).to_contain_text("Decisions not saved yet: 5.")
    page.context.set_offline(False)
    expect(page.locator("#queue i")).to_have_text(["✓", "✎", "✗", "·", "·", "·"])
    expect(page.locator("#trouble")).to_be_empty()
    assert lead.exported().count("PPLOC") == 5


def test_two_suggestions_in_one_sentence_both_arrive(site, lead, monkeypatch):
    plant(lead, monkeypatch, HEADLESS, JOIN)
    page = review(site("lead"), lead.corpus)
    page.context.set_offline(True)
    press(page, "1", "1")
    page.context.set_offline(False)
    expect(page.locator("#queue i")).to_have_text(["✎", "✎"])
    assert [change["size"] for change in lead.changes()] == [1, 1]


def test_a_lost_connection_is_said_only_while_it_lasts(page):
    page.context.set_offline(True)
    press(page, "c")
    expect(page.locator("#trouble")).to_contain_text("The connection is lost.")
    page.context.set_offline(False)
    expect(page.locator("#trouble")).to_be_empty()


def test_a_verdict_that_always_fails_is_set_aside_and_can_be_sent_again(page, lead):
    def fail_errors(route):
        route.fulfill(status=500) if route.request.post_data_json["kind"] == "error" else route.continue_()

    page.route("**/verdicts/", fail_errors)
    press(page, "t", "f", "u")
    expect(page.locator("#queue i")).to_have_text(["·", "✓", "?", "·", "·", "·"], timeout=SLOWLY)
    page.unroute("**/verdicts/")
    page.reload()
    page.click("#unsent.bad")
    expect(page.locator("#unsent-list")).to_contain_text("Not saved: The server failed (500).")
    page.click("text=Send again")
    expect(page.locator("#unsent-list")).to_have_text("Everything is saved.")
    assert verdicts(lead) == [*THREE[1:], THREE[0]]


def test_a_note_outlasts_next_and_a_reload(page, lead):
    page.fill("#note", "từ này thuộc về VP")
    page.click("button:has-text('Next')")
    expect(page.locator("#note")).to_have_value("")
    page.reload()
    expect(page.locator("#note")).to_have_value("từ này thuộc về VP")
    press(page, "t", "k")
    expect(page.locator("#thread")).to_have_text("lead từ này thuộc về VP")
    expect(page.locator("#unsent")).to_be_hidden()


def test_a_question_stays_a_question(page, lead):
    press(page, "j", "q")
    page.keyboard.type("PP hay VP?")
    press(page, "Escape", "k", "j")
    expect(page.locator("#asking")).to_be_checked()
    tab = new_tab(page)
    page.close()
    tab.goto("/")
    tab.click("#unsent")
    tab.click("#unsent-list >> text=Open")
    expect(tab.locator("#note")).to_have_value("PP hay VP?")
    press(tab, "n", "Enter")
    expect(tab.locator("#thread")).to_have_text("lead Question PP hay VP?")


def test_a_reply_outlasts_a_reload_and_a_lost_connection(site, lead, odd):
    lead.post("notes/", occurrence=odd["id"], text="PP?", question=True)
    page = site("lead")
    page.goto(f"/corpora/{lead.corpus.pk}/questions/")
    page.fill("[name=text]", "Đúng vậy.")
    page.reload()
    expect(page.locator("[name=text]")).to_have_value("Đúng vậy.")
    page.context.set_offline(True)
    page.click("button:text('Send')")
    expect(page.locator("main [role=alert]")).to_contain_text("It is kept in this browser")
    page.context.set_offline(False)
    expect(page.locator("main .note")).to_contain_text(["PP?", "Đúng vậy."])


def test_an_empty_queue_says_that_colleagues_have_the_flags(site, lead, mistyped):
    an, binh = (Person(name, mistyped, "annotator") for name in ("an", "binh"))
    an.draw()
    page = site("binh")
    page.goto(f"/corpora/{mistyped.pk}/review/?rule=PPLOC")
    expect(page.locator("#canvas")).to_contain_text("Matching flags that colleagues are reviewing: 6.")
    lead.assign(an, "file", "a.prd")
    assert binh.get("queue/withheld/") == {"held": 0, "assigned": 6}
    assert binh.get("queue/withheld/", rule="XP") == an.get("queue/withheld/") == {"held": 0, "assigned": 0}


def test_an_undo_whose_answer_was_lost_takes_back_one_decision(page, lead):
    press(page, "t", "f", "u")
    expect(page.locator("#today")).to_have_text("3")
    page.reload()
    page.wait_for_selector("#canvas .flagged")
    page.route("**/undo/", lose_the_answer, times=1)
    press(page, "z")
    expect(page.locator("#told")).to_contain_text("Undone: “Unsure”")
    assert len(lead.occurrences(state="judged")) == 2


def test_an_undo_with_nothing_to_take_back_is_not_kept(page):
    press(page, "z")
    expect(page.locator("#trouble")).to_contain_text("There is nothing to undo.")
    expect(page.locator("#unsent")).to_be_hidden()


def test_a_flag_is_not_decided_again_over_its_unsaved_fix(page, lead):
    page.context.set_offline(True)
    press(page, "1", "k", "f")
    expect(page.locator("#hint")).to_contain_text("not saved yet")
    press(page, "z", "f")
    page.context.set_offline(False)
    expect(page.locator("#queue i")).to_have_text(list("✓·····"))
    expect(page.locator("#unsent")).to_be_hidden()
    assert lead.exported().count("PPLOC") == 6


def test_review_opens_while_a_verdict_hangs(page):
    page.context.route("**/verdicts/", lambda route: None)
    press(page, "t")
    page.reload()
    expect(page.locator("#canvas .flagged")).to_be_visible()
    expect(page.locator("#unsent")).to_have_text("Unsent: 1")


def test_a_half_written_note_is_not_sent_by_looking_into_the_editor(page, lead):
    page.fill("#note", "có lẽ")
    press(page, "Escape", "e", "Escape")
    expect(page.locator("#note")).to_have_value("có lẽ")
    assert lead.get("notes/")["count"] == 0


def test_back_shows_a_note_as_it_was_written_last(page, lead):
    page.fill("#note", "cũ")
    page.click("nav >> text=History")
    page.click("#unsent")
    page.click("#unsent-list >> text=Open")
    expect(page.locator("#note")).to_have_value("cũ")
    page.fill("#note", "mới và dài hơn")
    page.evaluate("history.go(-2)")
    page.wait_for_function("() => !location.search && document.querySelector('#note')?.value === 'mới và dài hơn'")


def test_a_ruling_counts_once_and_takes_its_reply_along(site, lead, odd, an):
    an.judge(odd, "unsure")
    page = site("lead")
    page.goto(f"/corpora/{lead.corpus.pk}/adjudication/")
    page.fill("[name=text]", "Đây là PP.")
    page.route("**/adjudicate/", lose_the_answer, times=1)
    page.context.set_offline(True)
    page.click("[data-press=t]")
    press(page, "f")
    expect(page.locator("#unsent")).to_have_text("Unsent: 2")
    page.context.set_offline(False)
    expect(page.locator("main")).to_contain_text("Nothing to decide", timeout=SLOWLY)
    assert verdicts(lead) == [("an", "unsure"), ("lead", "error")]
    assert [note["text"] for note in lead.get("notes/")["results"]] == ["Đây là PP."]


def test_an_undo_is_not_queued_without_knowing_its_decision(page, lead):
    lead.judge(lead.occurrences()[-1], "error")
    page.context.set_offline(True)
    press(page, "z")
    expect(page.locator("#trouble")).to_contain_text("The connection is lost.")
    expect(page.locator("#unsent")).to_be_hidden()
