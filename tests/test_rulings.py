"""A lead's word stands until a lead changes it, and the export holds what was decided."""

import pytest

from tests.helpers import Person, cells, run_jobs
from tests.samples import ODD, SOUND_TREES, TOO_LOW, framed

MENDED = TOO_LOW.replace("PPLOC", "PP-LOC")


def verdict_of(lead, name):
    return [each for each in lead.get("verdicts/")["results"] if each["author"] == name][-1]


@pytest.fixture
def disputed(lead, an, binh, doubled):
    an.correct(doubled, "PPLOC", "PP-LOC")
    binh.judge(doubled, "false_alarm")
    return doubled


def test_a_ruling_is_seen_and_outlasts_a_second_try(lead, an, disputed):
    lead.rule(disputed, "false_alarm")
    item = an.item(disputed)
    assert (item["mark"], item["verdicts"][-1]["author"], item["verdicts"][-1]["final"]) == (
        "false_alarm",
        "lead",
        True,
    )
    assert an.correct(disputed, "PPLOC", "PP-LOC") is None
    assert (lead.state(disputed), lead.exported()) == ("disputed", TOO_LOW)
    assert "The ruling stands" in " ".join(an.item(disputed)["notices"])


@pytest.mark.parametrize("route", ["page", "bulk", "neighbour"])
def test_no_other_route_leads_round_a_ruling(lead, an, odd, route):
    lead.rule(odd, "false_alarm")
    if route == "page":
        assert "goes to the lead" in an.edit(odd, "PPLOC", "PP-LOC")["notice"]
    elif route == "bulk":
        assert an.fix("PPLOC", "PP-LOC")["held"] == 1
    else:
        assert an.correct(lead.occurrences(rule="VP^S → V PPLOC")[0], "PPLOC", "PP-LOC") is None
    assert (lead.exported(), len(lead.occurrences(state="disputed"))) == (TOO_LOW, 1)


def test_a_ruled_tree_is_not_edited_or_undone_by_an_annotator(lead, an, disputed):
    lead.rule(disputed, "error", verdict=verdict_of(lead, "an")["id"])
    assert "A lead can undo it" in an.undo(status=409)["detail"]
    assert an.edit(disputed, "PP-LOC (E-H tới", "PP-DIR (E-H tới")["change"] is None
    assert (lead.state(disputed), lead.exported()) == ("disputed", MENDED)


def test_true_error_without_a_tree_leaves_the_mending_to_others(lead, an, disputed):
    lead.rule(disputed, "error")
    an.judge(disputed, "error")
    assert (lead.state(disputed), lead.exported()) == ("error", TOO_LOW)
    assert an.correct(disputed, "PPLOC", "PP-LOC")
    assert (lead.state(disputed), lead.exported()) == ("corrected", MENDED)


def test_what_a_lead_undid_stays_undone(lead, an, binh, doubled):
    an.correct(doubled, "PPLOC", "PP-LOC")
    binh.judge(doubled, "error")
    lead.undo(lead.changes()[0])
    binh.judge(doubled, "error")
    assert (lead.state(doubled), lead.exported()) == ("error", TOO_LOW)
    assert "A lead has undone" in " ".join(an.item(doubled)["notices"])
    assert an.correct(doubled, "PPLOC", "PP-LOC") is None
    assert (lead.state(doubled), lead.exported()) == ("disputed", TOO_LOW)
    lead.rule(doubled, "error", verdict=verdict_of(lead, "an")["id"])
    assert (lead.state(doubled), lead.exported()) == ("corrected", MENDED)


def test_an_edit_that_a_lead_undid_waits_when_it_is_made_again(lead, an, odd):
    lead.undo(an.edit(odd, "(. .)", "(. !)", change_words=True)["change"])
    assert an.edit(odd, "(. .)", "(. !)", change_words=True)["change"]["pending"]
    assert lead.exported() == TOO_LOW


@pytest.mark.parametrize("route", ["page", "bulk"])
def test_a_flagged_node_waits_for_its_second_review_wherever_it_is_changed(lead, an, binh, doubled, route):
    if route == "page":
        assert an.edit(doubled, "PPLOC", "PP-LOC", reason="gõ sai")["change"] is None
    else:
        done = an.fix("PPLOC", "PP-LOC", reason="gõ sai")
        assert (done["id"], done["size"], done["held"]) == (None, 0, 1)
    assert lead.exported() == TOO_LOW
    assert "Your correction waits" in an.page(f"sentences/{doubled['sentence']}/")
    assert "Your correction waits" not in binh.page(f"sentences/{doubled['sentence']}/")
    assert doubled["id"] in [each["id"] for each in binh.draw()]
    binh.judge(doubled, "error")
    assert lead.exported() == MENDED
    assert [(each["author"], each["reason"]) for each in lead.changes()] == [("an", "gõ sai")]


def test_a_large_fix_holds_back_just_the_doubly_reviewed(lead):
    corpus = lead.new_corpus({"a.prd": framed(SOUND_TREES + [ODD.format(n) for n in range(150)])}, detector="form")
    an = Person("an", corpus, "annotator")
    lead.configure(double_share=40)
    job = an.fix("PPLOC", "PP-LOC", 202)
    run_jobs()
    held = len(lead.occurrences(state="open"))
    assert 30 < held == lead.exported().count("PPLOC") < 90
    assert f"Sentences corrected: {150 - held}. Waiting for" in an.get(f"jobs/{job['id']}/")["outcome"]
    assert an.undo()["notice"].startswith("Undone: your bulk fix")
    assert (lead.exported().count("PPLOC"), lead.occurrences(reviewed=True)) == (150, [])


def test_an_edit_elsewhere_in_the_sentence_does_not_wait(an, doubled):
    assert an.edit(doubled, "(N-H cô)", "(P-H cô)")["change"]


def test_any_ruling_can_be_changed(lead, an, disputed):
    other = lead.occurrences(rule="AP^NP")[0]
    an.judge(other, "unsure")
    lead.rule(disputed, "false_alarm")
    lead.rule(other, "false_alarm")
    assert "PPLOC^VP" in lead.page("adjudication/?ruled&page=2")
    lead.judge(disputed, "error")
    assert (lead.state(disputed), lead.state(other)) == ("error", "false_alarm")
    assert lead.undo()["notice"].startswith("Undone: your ruling “True error” on PPLOC^VP")
    assert lead.state(disputed) == "false_alarm"


@pytest.mark.parametrize("from_the_flag", [True, False])
def test_a_leads_edit_of_a_half_reviewed_flag_is_a_ruling(lead, an, doubled, from_the_flag):
    an.judge(doubled, "false_alarm")
    saved = lead.edit(doubled, "PPLOC", "PP-LOC", **{"occurrence": doubled["id"]} if from_the_flag else {})
    assert saved["notice"] == "Saved as your ruling."
    assert (lead.state(doubled), lead.exported()) == ("corrected", MENDED)
    assert verdict_of(lead, "lead")["final"]
    assert lead.get("report/")["agreement"]["pairs"] == []


def test_a_lead_can_be_the_second_reviewer(lead, an, doubled):
    an.judge(doubled, "false_alarm", note="bí mật")
    (item,) = lead.post("queue/", rule="PPLOC^VP")
    assert (item["verdicts"], item["notes"]) == ([], [])
    lead.judge(doubled, "error")
    assert (lead.state(doubled), lead.get("report/")["agreement"]["count"]) == ("disputed", 1)


def test_one_dispute_in_two_tabs(lead, disputed):
    lead.rule(disputed, "error", verdict=verdict_of(lead, "an")["id"], version=0)
    assert "changed after it was shown" in lead.rule(disputed, "false_alarm", 409, version=0)["detail"]
    assert (lead.state(disputed), lead.exported()) == ("corrected", MENDED)
    lead.rule(disputed, "false_alarm")
    assert (lead.state(disputed), lead.exported()) == ("false_alarm", TOO_LOW)
    lead.undo()
    assert (lead.state(disputed), lead.exported()) == ("corrected", MENDED)


def test_overruling_a_tree_keeps_the_other_corrections_of_its_sentence(lead, an, binh, doubled):
    an.correct(doubled, "PPLOC", "PP-LOC")
    binh.judge(doubled, "error")
    binh.edit(doubled, "(N-H cô)", "(P-H cô)")
    lead.rule(doubled, "false_alarm")
    assert lead.exported() == TOO_LOW.replace("(N-H cô)", "(P-H cô)")


def test_a_mended_node_is_not_called_a_false_alarm(lead, an, odd):
    change = an.edit(odd, "PPLOC", "PP-LOC")["change"]
    assert "undo that correction" in lead.rule(odd, "false_alarm", 409)["detail"]
    lead.undo(change)
    lead.rule(odd, "false_alarm")
    assert (lead.state(odd), lead.exported()) == ("false_alarm", TOO_LOW)


def test_calling_ones_own_correction_a_false_alarm_takes_it_back(lead, an, odd):
    an.correct(odd, "PPLOC", "PP-LOC")
    assert "taken back" in an.post("verdicts/", occurrence=odd["id"], kind="false_alarm")["notice"]
    assert lead.exported() == TOO_LOW
    an.undo()
    assert (lead.state(odd), lead.exported()) == ("corrected", MENDED)


def test_both_reviewers_reasons_reach_the_history(lead, an, binh, doubled):
    an.correct(doubled, "PPLOC", "PP-LOC", reason="gõ sai")
    binh.correct(doubled, "PPLOC", "PP-LOC", reason="thiếu gạch nối")
    assert lead.changes()[0]["reason"] == "gõ sai\nthiếu gạch nối"


@pytest.mark.parametrize("newest_first", [True, False])
def test_nothing_waits_once_the_lead_has_undone_it_all(lead, an, odd, newest_first):
    lead.configure(needs_approval=True)
    made = [an.correct(odd, "PPLOC", "PP-LOC"), an.edit(odd, "(N-H cô)", "(P-H cô)")["change"]]
    for change in made[:: -1 if newest_first else 1]:
        lead.undo(change)
    assert [each["pending"] for each in lead.changes()] == [False] * 4
    for change in lead.changes():
        assert lead.post(f"changes/{change['id']}/approve/")["approved_by"] is None
    assert lead.exported() == TOO_LOW


def test_an_approval_is_recorded_and_a_save_says_that_it_waits(lead, an, odd):
    lead.configure(needs_approval=True)
    saved = an.edit(odd, "PPLOC", "PP-LOC")
    assert "until a lead approves" in saved["notice"]
    assert "waits for approval" in an.page(f"sentences/{odd['sentence']}/")
    on_top = lead.edit(odd, "(N-H cô)", "(P-H cô)")
    assert (on_top["change"]["behind"], "earlier correction" in on_top["notice"]) == (True, True)
    assert lead.post(f"changes/{saved['change']['id']}/approve/")["approved_by"] == "lead"
    assert lead.exported() == MENDED.replace("(N-H cô)", "(P-H cô)")
    assert "waits for approval" not in an.page(f"sentences/{odd['sentence']}/")
    assert cells(lead.get("changes/spreadsheet/")).count("lead") == 2  # one change made, one approved


def test_undoing_an_approved_change_needs_approval_too(lead, an, odd):
    lead.configure(needs_approval=True)
    change = an.correct(odd, "PPLOC", "PP-LOC")
    lead.post(f"changes/{change['id']}/approve/")
    assert "once a lead approves" in an.undo()["notice"]
    undoing = lead.changes()[0]
    assert (undoing["pending"], lead.exported()) == (True, MENDED)
    assert "Its undoing waits" in lead.page(f"history/{change['id']}/")
    lead.undo(undoing)
    assert ([each["pending"] for each in lead.changes()], lead.exported()) == ([False] * 3, MENDED)
    assert lead.state(odd) == "corrected"


def test_a_ruling_reaches_the_export_under_approval(lead, an, binh, odd):
    lead.configure(needs_approval=True)
    an.correct(odd, "PPLOC", "PP-LOC")
    binh.judge(odd, "false_alarm")
    lead.rule(odd, "error", verdict=verdict_of(lead, "an")["id"])
    assert lead.exported() == MENDED
    lead.undo()
    binh.undo()
    assert (lead.state(odd), lead.exported()) == ("corrected", TOO_LOW)

    lead.post("changes/approve/", up_to=2**40)
    binh.judge(odd, "false_alarm")
    assert lead.exported() == MENDED  # the lead approved it
    lead.rule(odd, "false_alarm")
    assert (lead.exported(), [each for each in lead.changes() if each["pending"]]) == (TOO_LOW, [])


def test_a_part_of_what_a_lead_undid_goes_to_the_lead_too(lead, an, odd):
    lead.undo(an.correct(odd, "(V-H đi) (PPLOC", "(A-H đi) (PP-DIR"))
    assert an.correct(odd, "PPLOC", "PP-DIR") is None
    assert an.correct(odd, "PPLOC", "PP-LOC")


def test_a_ruling_on_a_sampled_tree_stands(lead, an):
    lead.configure(double_share=100)
    (sampled,) = lead.draw(sample=lead.post("samples/", size=1)["sample"])
    lead.correct(sampled, "NP-SUB", "NP-TPC")
    assert an.edit(sampled, "NP-TPC", "NP-SUB")["change"] is None
    assert (lead.state(sampled), "NP-TPC" in lead.exported()) == ("disputed", True)


@pytest.mark.parametrize("new", ["PP-DIR", None])
def test_a_verdict_that_its_author_has_changed_is_not_chosen(lead, an, disputed, new):
    shown = verdict_of(lead, "an")["id"]
    an.correct(disputed, "PPLOC", new) if new else an.judge(disputed, "false_alarm")
    assert "an has changed this verdict" in lead.rule(disputed, "error", 409, verdict=shown)["detail"]
