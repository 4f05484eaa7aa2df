"""A verdict is about what was shown, and "corrected" means that this node was mended."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.helpers import Person, run_jobs
from tests.samples import DEMO, ODD, PLAIN, SOUND_TREES, TOO_LOW, framed


@pytest.fixture
def labels(lead):
    """The flags on two mistyped labels, a phrase's and its head's."""
    lead.new_corpus({"a.prd": framed([*SOUND_TREES, ODD.format("cô").replace("E-H", "Ex-H")])}, detector="form")
    return {each["label"]: each for each in lead.occurrences()}


@pytest.mark.parametrize("kind", ["error", "false_alarm", "unsure", None])
@pytest.mark.parametrize(("judged", "old", "new"), [("Ex-H", "PPLOC", "PP-LOC"), ("PPLOC", "Ex-H", "E-H")])
def test_mending_a_neighbour_leaves_a_flag_as_it_is(lead, labels, kind, judged, old, new):
    if kind:
        lead.judge(labels[judged], kind)
    lead.correct(labels[old], old, new)
    assert lead.state(labels[judged]) == (kind or "open")
    assert lead.occurrences(changed=True, rule=judged)[0]["id"] == labels[judged]["id"]  # the paper's measure
    lead.scan(detector="form")
    assert [(each["id"], each["state"]) for each in lead.occurrences(rule=f"{judged} ⇒")] == [
        (labels[judged]["id"], kind or "open")
    ]


def test_a_dispute_outlasts_the_mending_of_a_neighbour(lead, labels):
    Person("an", lead.corpus, "annotator").judge(labels["Ex-H"], "error")
    Person("binh", lead.corpus, "annotator").judge(labels["Ex-H"], "false_alarm")
    lead.correct(labels["PPLOC"], "PPLOC", "PP-LOC")
    assert lead.state(labels["Ex-H"]) == "disputed"


def test_an_illegal_label_is_mended_by_nothing_but_another_label(lead, labels):
    lead.correct(labels["Ex-H"], "PPLOC", "PP-LOC")
    lead.correct(labels["Ex-H"], "(Ex-H tới)", "(PP (Ex-H tới))")
    item = lead.item(labels["Ex-H"])
    assert (item["occurrence"]["state"], item["path"]) == ("error", [0, 1, 1, 0, 0])
    assert "(E-H tới)" in item["fixes"][0]["text"]


def test_a_rare_rule_is_mended_by_a_daughter_that_makes_it_common(lead):
    lead.new_corpus({"a.prd": framed([*SOUND_TREES, PLAIN.format("ta").replace("V-H", "E-H")])})
    (flag,) = lead.occurrences(rule="VP^S → E NP")
    lead.edit(flag, "E-H", "R-H")
    assert lead.state(flag) == "open"
    lead.edit(flag, "R-H", "V-H")
    assert lead.state(flag) == "corrected"


def test_each_verdict_keeps_its_rule_and_detector(lead):
    lead.new_corpus({"a.prd": DEMO}, detector="all")
    judged = lead.occurrences()[:60]
    for number, flag in enumerate(judged):
        lead.judge(flag, "false_alarm" if number % 3 else "error", whole_rule=number == 59)

    def seen():
        precision = {row["name"]: (row["decided"], row["errors"]) for row in lead.get("report/")["detectors"]}
        flags = sorted((each["id"], each["rule"], each["reason"]) for each in lead.occurrences(state="judged"))
        valid = [flag["rule"] for flag in lead.get("flags/", page_size=1000)["results"] if flag["valid"]]
        return flags, {name: counts for name, counts in precision.items() if counts[0]}, valid

    before = seen()
    for detector in ("published", "ngram", "label"):
        lead.scan(detector=detector)
        assert seen() == before
    lead.upload({"b.prd": TOO_LOW}, detector="all")
    assert seen() == before
    assert [each["rule"] for each in lead.get("verdicts/")["results"]][:60] == [each["rule"] for each in judged]


def test_a_finding_that_is_gone_is_refused(lead, odd):
    lead.scan(markov=2)
    refusal = lead.post("verdicts/", 409, occurrence=odd["id"], finding=odd["finding"], kind="error")
    assert "scanned again" in refusal["detail"]


def test_a_verdict_on_a_node_that_has_changed_is_refused(lead, an, odd):
    lead.edit(odd, "(N-H cô)", "(P-H cô)")
    an.judge(odd, "error", version=0)
    lead.edit(odd, "PPLOC", "PP-LOC")
    assert "changed after" in an.post("verdicts/", 409, occurrence=odd["id"], kind="unsure", version=1)["detail"]


def test_the_flags_of_removed_sentences_go_with_them_and_not_with_the_scan(lead, odd, monkeypatch):
    monkeypatch.setattr("tests.helpers.run_jobs", lambda: None)
    _imported, scan = lead.upload({"a.prd": framed(SOUND_TREES)})
    lead.post(f"jobs/{scan['id']}/cancel/")
    run_jobs()
    assert lead.get("report/")["progress"]["flagged"] == 0
    assert "no longer in the corpus" in lead.post("verdicts/", 409, occurrence=odd["id"], kind="error")["detail"]
    draft = {"text": ODD.format("ta"), "version": 0}
    assert "no longer in the corpus" in lead.post(f"sentences/{odd['sentence']}/correct/", 409, **draft)["detail"]


def test_a_removed_check_takes_its_unjudged_flags_with_it(lead, corpus):
    saved = {"name": "No PP in a subject", "query": "NP-SUB < PP"}
    check = lead.post("checks/", **saved)
    run_jobs()
    lead.judge(lead.occurrences(detector="check")[0], "error")
    lead.call("delete", f"checks/{check['id']}/")
    assert [each["state"] for each in lead.occurrences(detector="check")] == ["error"]
    lead.scan()
    assert (lead.draw(detector="check"), lead.get("checks/")["count"]) == ([], 0)
    lead.post("checks/", **saved)
    run_jobs()
    assert len(lead.occurrences(detector="check")) == 12


def test_a_samples_estimate_stays(lead):
    lead.new_corpus({"a.prd": framed(SOUND_TREES[:40])})
    for number, flag in enumerate(lead.draw(count=10, sample=lead.post("samples/", size=10)["sample"])):
        lead.judge(flag, "error" if number < 3 else "false_alarm")
    before = lead.get("report/")["samples"]
    assert before[0]["trees_share"] == 12
    lead.upload({"b.prd": TOO_LOW, "a.prd": framed(SOUND_TREES[:5])}, detector="published", losses="replace")
    assert lead.get("report/")["samples"] == before


def test_yesterdays_row_stays(lead, odd, monkeypatch):
    for flag in lead.draw(count=10, sample=lead.post("samples/", size=10)["sample"]):
        lead.judge(flag, "false_alarm")
    lead.correct(odd, "PPLOC", "PP-LOC")
    (yesterday,) = lead.get("report/")["days"]
    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    lead.undo()
    lead.upload({"a.prd": framed(SOUND_TREES[:9])}, detector="published", losses="replace")
    report = lead.get("report/")
    assert report["days"][0] == yesterday
    assert all(report["days"][1][name] == report["progress"][name] for name in yesterday.keys() - {"day"})
