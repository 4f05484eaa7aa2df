"""One key press is one decision, and undo takes back exactly that."""

import uuid

import pytest

from tests.samples import ODD, SOUND_TREES, TOO_LOW, framed


@pytest.fixture
def examples(lead):
    """Three examples of one rule."""
    lead.new_corpus({"a.prd": framed([*SOUND_TREES, *map(ODD.format, ("ta", "tôi", "nó"))])}, detector="form")
    return lead.occurrences()


def states(person, flags):
    return [person.state(flag) for flag in flags]


def test_a_verdict_on_the_whole_rule_leaves_a_single_one_standing(lead, examples):
    lead.judge(examples[0], "error")
    lead.judge(examples[1], "false_alarm", whole_rule=True)
    assert states(lead, examples) == ["error", "false_alarm", "false_alarm"]
    assert not lead.get("flags/")["results"][0]["valid"]
    lead.judge(examples[1], "unsure", whole_rule=True)
    assert states(lead, examples) == ["error", "unsure", "unsure"]


def test_undo_knows_the_last_decision_and_names_it(lead, examples):
    first, second, _third = examples
    lead.judge(first, "error")
    lead.correct(second, "PPLOC", "PP-LOC")
    lead.post("notes/", occurrence=first["id"], text="xem lại")
    receipt = lead.undo()
    assert receipt["notice"] == f"Undone: your correction of PPLOC ⇒ PP-LOC at a.prd:{second['line']}."
    assert (receipt["occurrence"], receipt["sentences"]) == (second["id"], [second["sentence"]])
    assert (states(lead, examples), lead.exported().count("PPLOC")) == (["error", "open", "open"], 3)
    assert lead.undo()["notice"] == f"Undone: “True error” on PPLOC ⇒ PP-LOC at a.prd:{first['line']}."
    assert lead.undo(status=400)["detail"] == "There is nothing to undo."
    assert lead.get("notes/")["count"] == 1


def test_undo_restores_a_changed_verdict_and_a_whole_rule(lead, examples):
    lead.judge(examples[0], "false_alarm", whole_rule=True)
    lead.judge(examples[1], "error")
    lead.undo()
    assert states(lead, examples) == ["false_alarm"] * 3
    assert lead.undo()["count"] == 3
    assert states(lead, examples) == ["open"] * 3


def test_undoing_an_earlier_decision_leaves_the_later_one(lead, odd):
    first = lead.judge(odd, "unsure")
    lead.judge(odd, "error")
    lead.undo(undone=first)
    assert lead.state(odd) == lead.get("verdicts/")["results"][-1]["kind"] == "error"
    lead.undo()
    assert lead.state(odd) == "open"
    assert "undone already" in lead.undo(status=400, undone=first)["detail"]


def test_an_undo_can_be_undone_and_can_be_sent_twice(lead, odd):
    lead.judge(odd, "unsure")
    lead.correct(odd, "PPLOC", "PP-LOC")
    batch = str(uuid.uuid4())
    assert lead.undo(batch=batch) == lead.undo(batch=batch)
    assert lead.state(odd) == "unsure"
    assert lead.undo(undone=batch)["notice"].startswith("Restored: your correction")
    assert (lead.state(odd), lead.exported()) == ("corrected", TOO_LOW.replace("PPLOC", "PP-LOC"))


def test_nobody_undoes_anothers_decision(lead, an, odd):
    lead.undo(status=400, undone=an.judge(odd, "error"))
    lead.undo(status=400)
    assert lead.state(odd) == "error"


def test_history_and_the_dashboard_say_what_is_in_force(lead, examples):
    def counted():
        report = lead.get("report/")
        by_kind = {row["summary"]: row["count"] for row in report["corrections"]}
        return (
            lead.get(f"changes/{fix['id']}/")["in_force"],
            by_kind.get("PPLOC ⇒ PP-LOC"),
            report["people"][0]["sentences"],
        )

    fix = lead.fix("PPLOC", "PP-LOC")
    lead.edit(examples[0], "NP-SUB", "NP")
    undoing = lead.undo(fix, partly=True)
    assert counted() == (1, 1, 2)
    assert "In force in 1 of 3 sentences" in lead.page(f"history/{fix['id']}/")
    lead.undo(undoing)
    assert counted() == (3, 3, 4)
    assert "Undone" not in lead.page(f"history/{fix['id']}/")
    lead.undo(fix)
    assert counted() == (0, None, 1)
    assert lead.exported().count("PPLOC") == 3


def test_my_verdicts_come_newest_first(lead, examples):
    for i in (1, 0, 2, 1):
        lead.judge(examples[i], "error")
    assert [each["id"] for each in lead.draw(mine=True, state="any")] == [examples[i]["id"] for i in (1, 2, 0)]


def test_a_correction_is_undone_even_after_a_newer_file_took_its_sentence(lead, an, odd):
    an.correct(odd, "PPLOC", "PP-LOC")
    lead.upload({"a.prd": TOO_LOW.replace("PPLOC", "PP-DIR")}, detector="published")
    an.undo()
    assert (lead.get("conflicts/")["count"], lead.exported()) == (0, TOO_LOW.replace("PPLOC", "PP-DIR"))


def test_what_its_author_took_back_does_not_return_with_a_leads_undo(lead, an, odd):
    lead.undo(an.edit(odd, "(N-H cô)", "(P-H cô)")["change"])
    an.undo()
    lead.undo()
    assert lead.exported() == TOO_LOW
