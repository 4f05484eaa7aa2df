"""The editor saves what is on the screen, and a draft belongs to its tab."""

import re

import pytest
from playwright.sync_api import expect

from tests.browsing import edit_sentence, lose_the_answer, new_tab, press, relabel, review
from tests.helpers import Person
from tests.samples import PLAIN, SOUND_TREES, framed
from tests.test_corrections import correct

SAFARI = """addEventListener("mousedown", (event) => {
  if (!event.target.closest("button")) return;
  event.preventDefault();
  document.activeElement.blur();
}, true)"""  # there a button that is clicked takes no focus


@pytest.fixture
def sentence(lead, corpus):
    """(S (NP-SUB (N-H học sinh)) (VP (V-H mua) (NP-DOB (N-H báo))) (. .))"""
    return lead.get("sentences/", number=12)["results"][0]


@pytest.fixture
def page(site, corpus, sentence):
    """In the editor, with the subject selected."""
    page = edit_sentence(site("lead"), corpus, sentence)
    press(page, "ArrowDown")
    return page


@pytest.fixture
def first_reviewer(site, lead, mistyped):
    """An annotator under double review, and their page on the first flag."""
    lead.configure(double_share=100)
    return Person("an", mistyped, "annotator"), review(site("an"), mistyped)


def expect_brackets(page, *pieces):
    for piece in pieces:
        expect(page.locator("#brackets")).to_have_value(re.compile(re.escape(piece)))


def saved(page, lead, sentence):
    expect(page.locator("#told")).to_contain_text("Saved")
    return lead.get(f"sentences/{sentence['id']}/")["text"]


def test_each_of_two_tabs_keeps_its_draft(page, lead, corpus, sentence):
    other = edit_sentence(new_tab(page), corpus, sentence)
    relabel(page, "XP")
    relabel(other, "SQ")
    for tab, start in [(page, "(S (XP-SUB"), (other, "(SQ (NP-SUB")]:
        tab.reload()
        expect_brackets(tab, start)
        expect(tab.locator("#unsent")).to_have_text("Unsent: 2")
    press(page, "Enter")
    assert saved(page, lead, sentence).startswith("(S (XP-SUB")
    other.reload()
    expect(other.locator("#joined")).to_be_visible()
    press(other, "Enter")
    assert saved(other, lead, sentence).startswith("(SQ (XP-SUB")
    expect(page.locator("#unsent")).to_be_hidden()


def test_a_closed_tabs_draft_is_offered_but_not_forced(page, corpus, sentence):
    relabel(page, "XP")
    other = new_tab(page)
    page.close()
    edit_sentence(other, corpus, sentence)
    expect(other.locator("#brackets")).to_have_value(sentence["text"])
    other.click("#told >> text=Open")
    expect_brackets(other, "XP-SUB")


def test_two_peoples_changes_to_different_nodes_are_both_kept_even_after_undo(page, lead, an, sentence):
    relabel(page, "XP")
    page.drag_and_drop("#canvas .node[data-path='0.1.1']", "#canvas .node[data-path='0']")
    expect(page.locator("#attested")).to_contain_text("S → XP VP NP is not attested")
    correct(an, sentence, "V-H", "A-H")
    press(page, "Enter")
    expect_brackets(page, "(XP-SUB", "(VP (A-H mua)) (NP-DOB")
    press(page, "z")
    expect_brackets(page, "V-H")
    press(page, "Enter")
    expect_brackets(page, "A-H")
    press(page, "Enter")
    assert saved(page, lead, sentence) == "(S (XP-SUB (N-H học sinh)) (VP (A-H mua)) (NP-DOB (N-H báo)) (. .))"


def test_the_author_chooses_only_where_two_changes_clash(page, lead, an, sentence):
    page.fill("#brackets", "(SQ (XP-SUB (N-H học sinh)) (VP (R-H mua) (NP-DOB (N-H báo))) (. .))")
    theirs = "(S (YP-SUB (N-H học sinh)) (VP (A-H mua) (NP-DOB (Np-H báo))) (. .))"
    correct(an, sentence, sentence["text"], theirs)
    press(page, "Control+Enter")
    expect(page.locator("#clashes code")).to_have_text(["(XP-SUB học sinh)", "(YP-SUB học sinh)"])
    press(page, "Enter")
    expect(page.locator("#hint")).to_contain_text("Choose between")
    press(page, "1")
    expect(page.locator("#clashes")).to_contain_text("Clash 2 of 2")
    page.click("text=Take theirs")
    expect(page.locator("#joined")).to_be_visible()
    press(page, "Enter")
    assert saved(page, lead, sentence) == "(SQ (XP-SUB (N-H học sinh)) (VP (A-H mua) (NP-DOB (Np-H báo))) (. .))"


def test_save_takes_the_label_in_the_prompt(page, lead, sentence):
    press(page, "r")
    page.keyboard.type("xp")
    page.click("button:has-text('Save')")
    assert "(XP-SUB" in saved(page, lead, sentence)


def test_nothing_is_saved_without_a_label_that_was_refused(page, lead, sentence):
    relabel(page, "XP")
    press(page, "w")
    page.keyboard.type("a b")
    page.click("button:has-text('Save')")
    expect(page.locator("#edit-problem")).to_contain_text("cannot be a label")
    expect(page.locator("#answer")).to_have_value("a b")
    assert lead.changes() == []


def test_apply_works_where_a_button_takes_no_focus(page):
    page.evaluate(SAFARI)
    page.click("text=Relabel")
    page.keyboard.type("xp")
    page.click("#prompt button")
    expect_brackets(page, "(XP-SUB")


def test_a_function_tag_that_is_deleted_in_the_prompt_goes(page):
    press(page, "r", "End", *["Backspace"] * len("-SUB"), "Enter")
    expect_brackets(page, "(S (NP (N-H học sinh))")


def test_typing_is_undone_a_step_at_a_time_and_redone(page, sentence):
    page.click("#brackets")
    press(page, "Control+End", "ArrowLeft")
    page.keyboard.type("(X a)(X b)")
    press(page, "Escape", "z")
    expect_brackets(page, "(X a)(X )")
    press(page, "z")
    expect_brackets(page, "(X a))")
    expect(page.locator("#words")).to_contain_text(". a")
    press(page, "Shift+Z", "Shift+Z")
    expect_brackets(page, "(X a)(X b))")


def test_a_reload_leads_to_the_draft_and_its_reason(site, lead, mistyped):
    page = review(site("lead"), mistyped)
    press(page, "j", "j", "j")
    place = page.inner_text("#place")
    press(page, "e")
    relabel(page, "PP")
    page.fill("#why", "theo hướng dẫn")
    page.reload()
    expect(page.locator("#why")).to_have_value("theo hướng dẫn")
    expect(page.locator("#place")).to_have_text(place)
    expect_brackets(page, "(PP (E-H")

    review(page, mistyped, "?kind=mistyped_label")
    press(page, "j", "j", "j", "j", "k")
    expect(page.locator("#place")).to_have_text(place)
    expect(page.locator("#brackets")).to_be_hidden()
    press(page, "e", "Enter")
    expect(page.locator("#queue .corrected")).to_have_count(1)
    assert lead.changes()[0]["reason"] == "theo hướng dẫn"


def test_a_draft_can_be_read_after_its_file_has_gone(page, lead, corpus):
    relabel(page, "XP")
    lead.call("delete", f"files/{corpus.files[0].pk}/")
    page.reload()
    page.click("#unsent")
    expect(page.locator("#unsent-list pre")).to_contain_text("(XP-SUB")
    page.on("dialog", lambda question: question.accept())
    page.click("#unsent-list >> text=Discard")
    expect(page.locator("#unsent")).to_be_hidden()


def test_a_save_whose_answer_was_lost_counts_once(page, lead, sentence):
    relabel(page, "XP")
    page.route("**/correct/", lose_the_answer, times=1)
    press(page, "Enter")
    expect(page.locator("#edit-problem")).to_contain_text("Your draft is kept")
    press(page, "Enter")
    assert "XP-SUB" in saved(page, lead, sentence)
    assert len(lead.changes()) == 1


def test_a_label_that_could_not_be_sent_stays_in_the_prompt(page):
    page.context.set_offline(True)
    press(page, "r")
    page.keyboard.type("xp\n")
    expect(page.locator("#edit-problem")).to_contain_text("The connection is lost.")
    expect(page.locator("#answer")).to_have_value("XP-SUB")
    page.context.set_offline(False)
    press(page, "Enter")
    expect_brackets(page, "(XP-SUB")


def test_a_tree_that_is_being_saved_cannot_be_discarded(page, lead, sentence):
    held = []
    relabel(page, "XP")
    page.route("**/correct/", lambda route: held.append(route))
    press(page, "Enter", "Escape")
    expect(page.locator("#hint")).to_contain_text("still being saved")
    expect(page.locator(".while-saving")).to_be_visible()
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    assert "XP-SUB" in saved(page, lead, sentence)


def test_another_tab_cannot_discard_a_draft_that_is_on_this_screen(page):
    relabel(page, "XP")
    other = new_tab(page)
    other.on("dialog", lambda question: question.accept())
    other.goto("/")
    other.click("#unsent")
    other.click("#unsent-list >> text=Discard")
    expect(other.locator("#unsent-list")).to_contain_text("Another tab still had this on its screen")
    page.close()
    other.click("#unsent-list >> text=Open")
    expect_brackets(other, "(XP-SUB")


def test_a_second_edit_goes_on_from_the_tree_that_waits_for_review(lead, mistyped, first_reviewer):
    an, page = first_reviewer
    press(page, "e")
    relabel(page, "PP")
    press(page, "Enter")
    expect(page.locator("#queue .proposed")).to_have_count(1)
    press(page, "k", "e", "f")
    page.keyboard.type("loc\n\n")
    expect(page.locator("#brackets")).to_be_hidden()
    assert "(PP-LOC (E-H" in an.get("verdicts/")["results"][-1]["proposal"]


def test_another_repair_replaces_an_edited_one_only_if_agreed_and_outlasts_a_reload(site, lead):
    corpus = lead.new_corpus(
        {"a.prd": framed([*SOUND_TREES, PLAIN.format("cô").replace("(N-H báo)", "(N-H báo) xyz")])}
    )
    (broken,) = lead.get("sentences/", unreadable=True)["results"]
    page = site("lead")
    page.goto(f"/corpora/{corpus.pk}/sentences/{broken['id']}/")
    page.wait_for_selector("#canvas .selected")
    expect(page.locator("#repairs button").nth(1)).to_be_visible()
    relabel(page, "X")
    edited = page.input_value("#brackets")
    page.once("dialog", lambda question: question.dismiss())
    press(page, "2")
    expect(page.locator("#repairs button").first).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#brackets")).to_have_value(edited)
    page.once("dialog", lambda question: question.accept())
    press(page, "2")
    expect(page.locator("#brackets")).not_to_have_value(edited)
    page.reload()
    expect(page.locator("#repairs button").nth(1)).to_have_attribute("aria-pressed", "true")


def test_a_sentences_page_undoes_its_save(page, lead, sentence):
    relabel(page, "XP")
    press(page, "Enter")
    saved(page, lead, sentence)
    press(page, "z")
    expect(page.locator("#evidence")).to_contain_text("Undone")
    assert "XP" not in lead.exported()


def test_two_tabs_changes_to_a_tree_that_waits_for_review_are_joined(lead, mistyped, first_reviewer):
    an, page = first_reviewer
    other = review(new_tab(page), mistyped)
    press(page, "e")
    relabel(page, "PP")
    press(other, "e", "ArrowDown")
    relabel(other, "C")
    press(page, "Enter")
    expect(page.locator("#queue .proposed")).to_have_count(1)
    press(other, "Enter")
    expect(other.locator("#joined")).to_be_visible()
    press(other, "Enter")
    expect(other.locator("#brackets")).to_be_hidden()
    assert "(PP (C-H" in an.get("verdicts/")["results"][-1]["proposal"]


def test_a_duplicated_tab_saves_its_draft_after_its_twin_has_saved_and_undone_it(lead, mistyped, first_reviewer):
    an, page = first_reviewer
    press(page, "e")
    relabel(page, "PP")
    with page.expect_popup() as opened:
        page.evaluate("void open(location.href)")
    twin = opened.value
    expect_brackets(twin, "(PP (E-H")
    press(page, "Enter")
    expect(page.locator("#queue .proposed")).to_have_count(1)
    press(page, "z")
    expect(page.locator("#told")).to_contain_text("Undone")
    press(twin, "Enter")
    expect(twin.locator("#queue .proposed")).to_have_count(1)
    assert "(PP (E-H" in an.item(lead.occurrences()[0])["proposed_text"]


def test_discarding_takes_back_a_save_whose_answer_was_lost(site, lead, mistyped):
    page = review(site("lead"), mistyped)
    press(page, "u", "e")
    relabel(page, "PP")
    page.route("**/correct/", lose_the_answer, times=1)
    press(page, "Enter")
    expect(page.locator("#edit-problem")).to_contain_text("The connection is lost.")
    page.once("dialog", lambda question: question.accept())
    with page.expect_response("**/undo/"):
        press(page, "Escape")
    assert lead.exported().count("PPLOC") == 6
    assert [each["state"] for each in lead.occurrences(state="judged")] == ["unsure"]


def test_leaving_asks_first_while_a_label_is_not_yet_in_the_draft(page):
    press(page, "r", "x")
    with page.expect_event("dialog") as asked:
        page.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
