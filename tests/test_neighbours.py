"""One error often raises several flags, and one edit can touch several."""

import pytest

from tests.helpers import Person
from tests.samples import ODD, SOUND_TREES, TOO_LOW, framed

MENDED = TOO_LOW.replace("PPLOC", "PP-LOC")
UNWRAP = "(NP (N-H chợ))", "(N-H chợ)"  # changes the brackets of the PPLOC, and not its label
RETAG = "(E-H tới)", "(E tới)"  # changes only its daughter


@pytest.fixture
def mother(lead, odd):
    return lead.occurrences(rule="VP^S → V PPLOC")[0]


@pytest.mark.parametrize(("second", "state"), [("false_alarm", "false_alarm"), ("error", "disputed")])
@pytest.mark.parametrize("editor", ["lead", "an"])
def test_a_daughters_new_label_leaves_two_verdicts_alone(lead, an, binh, doubled, second, state, editor):
    an.judge(doubled, "false_alarm")
    binh.judge(doubled, second)
    assert {"lead": lead, "an": an}[editor].edit(doubled, *RETAG)["change"]
    assert (lead.state(doubled), lead.get("verdicts/")["count"]) == (state, 2)


def test_two_waiting_edits_of_one_flag_are_both_kept(lead, an, binh, doubled):
    an.edit(doubled, "PPLOC", "PP-LOC")
    an.edit(doubled, *RETAG)
    binh.judge(doubled, "error")
    assert lead.exported() == MENDED.replace(*RETAG)


def test_a_waiting_edit_of_a_daughter_does_not_mend_the_node(lead, an, binh, doubled):
    assert an.edit(doubled, *RETAG)["change"] is None
    binh.judge(doubled, "error")
    assert (lead.state(doubled), lead.exported()) == ("error", TOO_LOW.replace(*RETAG))


def test_the_same_tree_agreed_on_two_flags_goes_when_it_is_undone(lead, an, binh, doubled, mother):
    for flag in (mother, doubled):
        an.correct(flag, "PPLOC", "PP-LOC")
    for flag in (doubled, mother):
        binh.judge(flag, "error")
    (change,) = lead.changes()
    an.undo(change)
    assert lead.exported() == TOO_LOW


def test_the_same_tree_chosen_on_two_flags_can_be_overruled(lead, an, doubled, mother):
    for flag in (doubled, mother):
        an.correct(flag, "PPLOC", "PP-LOC")
    for flag in (doubled, mother):
        lead.rule(flag, "error", verdict=lead.item(flag)["verdicts"][0]["id"])
    assert lead.exported() == MENDED
    lead.rule(doubled, "false_alarm")
    assert lead.exported() == TOO_LOW


def test_an_edit_of_two_flagged_labels_waits_for_both_reviews(lead):
    text = framed([*SOUND_TREES, ODD.format("cô").replace("(N-H cô)", "(Nx-H cô)")])
    corpus = lead.new_corpus({"a.prd": text}, detector="form")
    an, binh = Person("an", corpus, "annotator"), Person("binh", corpus, "annotator")
    lead.configure(double_share=100)
    first, second = lead.occurrences()
    an.correct(first, "(Nx-H cô)) (VP (V-H đi) (PPLOC", "(N-H cô)) (VP (V-H đi) (PP-LOC")
    binh.judge(first, "error")
    assert (lead.state(first), lead.exported()) == ("error", text)
    assert [each["id"] for each in binh.draw()] == [second["id"]]
    binh.judge(second, "false_alarm")
    assert ([lead.state(first), lead.state(second)], lead.exported()) == (["disputed"] * 2, text)
    binh.judge(second, "error")
    assert [lead.state(first), lead.state(second)] == ["corrected"] * 2
    binh.undo()
    assert ([lead.state(first), lead.state(second)], lead.exported()) == (["disputed"] * 2, text)


def test_an_agreed_tree_is_not_changed_by_one_reviewer_alone(lead, an, binh, doubled):
    an.correct(doubled, "PPLOC", "PP-LOC")
    binh.judge(doubled, "error")
    assert an.edit(doubled, "PP-LOC (E-H tới", "XP (E-H tới")["change"] is None
    assert (lead.state(doubled), lead.exported()) == ("disputed", MENDED)


def test_an_assigned_node_is_not_rebracketed_from_a_neighbour(lead, an, binh, odd, mother):
    lead.assign(binh, "rule", odd["rule"])
    assert "assigned" in an.edit(mother, *UNWRAP, 409, occurrence=mother["id"])["detail"]


@pytest.mark.parametrize("from_the_mother", [True, False])
def test_rebracketing_a_false_alarm_goes_to_the_lead(lead, an, binh, odd, mother, from_the_mother):
    binh.judge(odd, "false_alarm")
    assert an.edit(odd, *UNWRAP, **{"occurrence": mother["id"]} if from_the_mother else {})["change"] is None
    assert (lead.state(odd), lead.exported()) == ("disputed", TOO_LOW)
    lead.edit(odd, *UNWRAP)
    assert (lead.state(odd), lead.exported()) == ("corrected", TOO_LOW.replace(*UNWRAP))


@pytest.mark.parametrize(
    ("old", "new"),
    [("(E-H tới)", "(E-H đến)"), ("(V-H đi) (PPLOC (E-H tới) (NP (N-H chợ)))", "(PPLOC (V-H đi) (E-H tới)) (N-H chợ)")],
)
def test_an_illegal_label_outlasts_another_word_and_other_edges(lead, old, new):
    tree = ODD.format("cô").replace("E-H", "Ex-H")
    lead.new_corpus({"a.prd": framed([*SOUND_TREES, tree])}, detector="form")
    flags = lead.occurrences()
    lead.edit(flags[0], old.replace("E-H", "Ex-H"), new.replace("E-H", "Ex-H"), change_words=True)
    assert [lead.state(flag) for flag in flags] == ["open", "open"]
