from datetime import timedelta

import pytest
from django.utils import timezone

from tests.helpers import cells
from tests.samples import ODD, TOO_LOW, framed


def test_two_people_never_meet_the_same_flag_until_it_is_abandoned(corpus, an, binh):
    (first,) = an.draw(count=1)
    assert first["flag"] not in [each["flag"] for each in binh.draw()]
    corpus.flags.update(held_until=timezone.now() - timedelta(seconds=1))
    assert binh.draw()[0] == first


def test_an_assigned_file_goes_to_its_person_first_and_to_nobody_else(lead, an, binh):
    lead.upload({"b.prd": framed([ODD.format("ta").replace("PPLOC", "XP")])}, detector="published")
    lead.post("assignments/", member=lead.get("members/")["results"][2]["id"], scope="file", value="b.prd")
    assert {each["file"] for each in an.draw(count=50)} == {"a.prd"}
    an.draw(count=0)
    assert binh.draw()[0]["file"] == "b.prd"


def test_the_second_review_is_blind_and_agreement_settles(lead, an, binh, doubled):
    an.draw()
    an.judge(doubled, "false_alarm", note="bí mật")
    assert doubled["id"] not in [each["id"] for each in an.draw()]
    assert doubled in binh.draw()
    for path in ("verdicts/", "notes/", f"occurrences/{doubled['id']}/"):
        assert "'an'" not in str(binh.get(path))
    assert [(each["judged"], each["false_alarm"]) for each in binh.get("report/")["people"]] == [(1, 0)]
    assert not [cell for cell in cells(binh.get("flags/spreadsheet/")) if str(cell).startswith("an:")]
    lead.scan()
    binh.judge(doubled, "false_alarm")
    assert lead.state(doubled) == "false_alarm"
    assert binh.get("notes/")["results"][0]["text"] == "bí mật"


@pytest.mark.parametrize("second_corrects", [True, False])
def test_a_proposed_tree_is_saved_when_both_agree(lead, an, binh, doubled, second_corrects):
    assert an.correct(doubled, "PPLOC", "PP-LOC") is None
    assert b"PPLOC" in lead.export()["a.prd"]
    binh.correct(doubled, "PPLOC", "PP-LOC") if second_corrects else binh.judge(doubled, "error")
    assert lead.state(doubled) == "corrected"
    assert b"PPLOC" not in lead.export()["a.prd"]


def test_different_trees_go_to_the_lead_who_can_undo(lead, an, binh, doubled):
    an.correct(doubled, "PPLOC", "PP-LOC")
    binh.correct(doubled, "PPLOC", "PP-DIR")
    assert lead.state(doubled) == "disputed"
    lead.post(
        "verdicts/adjudicate/",
        occurrence=doubled["id"],
        kind="error",
        verdict=lead.get("verdicts/")["results"][1]["id"],
    )
    assert lead.state(doubled) == "corrected"
    assert "(PP-DIR (E-H tới)" in lead.export()["a.prd"].decode()
    lead.post(f"changes/{lead.get('changes/')['results'][0]['id']}/undo/")
    assert lead.state(doubled) == "disputed"


def test_a_proposal_never_overwrites_a_later_correction(lead, an, binh, doubled):
    an.correct(doubled, "PPLOC", "PP-LOC")
    sentence = lead.get(f"sentences/{doubled['sentence']}/")
    lead.post(f"sentences/{sentence['id']}/correct/", text=sentence["text"].replace("PPLOC", "NP-TPC"), version=0)
    binh.judge(doubled, "error")
    assert lead.get("changes/")["count"] == 1
    assert b"NP-TPC" in lead.export()["a.prd"]


def test_corrections_can_wait_for_approval(lead, an):
    lead.call("patch", "", {"needs_approval": True})
    (flag,) = lead.occurrences(rule="PPLOC^VP")
    change = an.correct(flag, "PPLOC", "PP-LOC")
    lead.correct(flag, "NP-SUB", "NP-TPC")  # the lead's own tree holds the change that waits
    assert lead.export()["a.prd"] == TOO_LOW.encode()
    lead.post("changes/approve/", up_to=change["id"])
    assert "(NP-TPC (N-H cô)) (VP (V-H đi) (PP-LOC" in lead.export()["a.prd"].decode()


def test_questions_are_gathered_with_their_threads_and_trees(lead, corpus, an):
    flag = lead.occurrences(rule="PPLOC^VP")[0]
    an.post("notes/", occurrence=flag["id"], text="LOC hay DIR?", question=True)
    lead.post("notes/", occurrence=flag["id"], text="DIR")
    assert cells(an.get("notes/questions/"))[-3:] == ["an: LOC hay DIR?\nlead: DIR", ODD.format("cô"), ""]
    assert "LOC hay DIR?" in an.get(f"/corpora/{corpus.pk}/questions/").decode()


def test_saying_true_error_again_keeps_ones_proposal(lead, an, binh, doubled):
    an.correct(doubled, "PPLOC", "PP-LOC")
    an.judge(doubled, "error", whole_rule=True)
    binh.judge(doubled, "error")
    assert b"PPLOC" not in lead.export()["a.prd"]


@pytest.mark.parametrize("undoes", [True, False])
def test_an_agreement_that_ends_takes_its_tree_back(lead, an, binh, doubled, undoes):
    an.correct(doubled, "PPLOC", "PP-LOC")
    batch = binh.judge(doubled, "error")
    if undoes:
        binh.post("verdicts/undo/", undone=batch)
        assert lead.state(doubled) == "open"
    binh.judge(doubled, "false_alarm")
    assert lead.state(doubled) == "disputed"
    assert b"PPLOC" in lead.export()["a.prd"]


def test_unsure_is_no_way_round_the_second_review(an, doubled):
    an.judge(doubled, "unsure")
    assert an.correct(doubled, "PPLOC", "PP-LOC") is None


def test_an_agreed_tree_stays_agreed_after_other_edits(lead, an, binh, doubled):
    an.correct(doubled, "NP-SUB", "NP-TPC")
    binh.judge(doubled, "error")
    sentence = lead.get(f"sentences/{doubled['sentence']}/")
    lead.post(f"sentences/{sentence['id']}/correct/", text=sentence["text"].replace("N-H cô", "P-H cô"), version=1)
    assert lead.state(doubled) == "error"


def test_neither_a_note_nor_a_valid_rule_gives_the_first_opinion_away(an, binh, doubled):
    an.post("notes/", occurrence=doubled["id"], text="sai")
    assert binh.get("notes/")["count"] == 0
    an.judge(doubled, "false_alarm", whole_rule=True)
    assert not any(flag["valid"] for flag in binh.get("flags/")["results"])
    binh.judge(doubled, "false_alarm")
    assert any(flag["valid"] for flag in binh.get("flags/")["results"])


def test_a_verdict_on_a_whole_rule_leaves_others_assignments_alone(lead, an, binh):
    lead.upload({"b.prd": framed([ODD.format("ta")])}, detector="ec", max_score=2)
    lead.post("assignments/", member=lead.get("members/")["results"][2]["id"], scope="file", value="b.prd")
    an.judge(lead.occurrences(rule="PPLOC^VP", file="a.prd")[0], "error", whole_rule=True)
    assert [each["file"] for each in lead.occurrences(rule="PPLOC^VP", state="open")] == ["b.prd"]


def test_rejecting_a_change_never_exports_it(lead, an):
    lead.call("patch", "", {"needs_approval": True})
    flag = lead.occurrences(rule="PPLOC^VP")[0]
    first, *_ = [an.correct(flag, old, new) for old, new in [("PPLOC", "XP"), ("XP", "YP"), ("YP", "XP")]]
    assert "in the way" in lead.post(f"changes/{first['id']}/undo/", 409)["detail"]
    for change in lead.get("changes/")["results"]:
        lead.post(f"changes/{change['id']}/undo/")
    lead.post("changes/approve/", up_to=2**40)
    assert b"PPLOC" in lead.export()["a.prd"]


def test_two_proposals_in_one_sentence_both_get_saved(lead, an, binh, doubled):
    other = next(each for each in lead.occurrences(rule="VP^S") if each["sentence"] == doubled["sentence"])
    an.correct(doubled, "PPLOC", "PP-LOC")
    an.correct(other, "(V-H đi)", "(VP (V-H đi))")
    binh.judge(other, "error")
    binh.judge(doubled, "error")
    assert "(VP (VP (V-H đi)) (PP-LOC (E-H tới)" in lead.export()["a.prd"].decode()
    assert lead.occurrences(state="contested") == []


def test_a_leads_correction_adjudicates(lead, an, doubled):
    an.judge(doubled, "unsure")
    assert lead.correct(doubled, "PPLOC", "PP-LOC")
    assert lead.get("verdicts/")["results"][-1]["final"]
