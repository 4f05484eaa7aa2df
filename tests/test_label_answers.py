"""What follows from a lead's answer about a label outside the tag set. The trees are model-written."""

from tests.helpers import Person, run_jobs
from tests.test_conventions import ENGLISH, WITH_AUX, clause
from vtbreview.scans.labels import pattern_for


def test_a_label_of_empty_elements_is_asked_about_as_it_is_counted(lead):
    empty, overt = (clause(f"(NP-SBJ (NN hen) (SBAR (WNP {text})))") for text in ("0", "(WP who)"))
    lead.new_corpus({"a.mrg": "\n".join([*ENGLISH, *[empty] * 5, overt])}, detector="form", tagset="penn")
    read = lead.get("tagset/")
    assert read["questions"] == [{"name": "WNP", "table": "words", "count": 5}]
    assert read["counts"]["words"]["WNP"] == lead.get("search/", query=pattern_for("words", "WNP"))["count"] == 5
    lead.post("tagset/answer/", name="WNP", table="words", accept=True)
    run_jobs()
    assert (lead.get("tagset/")["questions"], lead.occurrences(state="open")) == ([], [])


def test_a_judged_flag_says_that_its_label_has_joined_the_tag_set(lead):
    repeated = clause("(NP-SBJ-SBJ (DT the) (NN hen))")
    corpus = lead.new_corpus({"a.mrg": "\n".join([*ENGLISH, *WITH_AUX, repeated])}, detector="form", tagset="penn")
    first, second = Person("an", corpus, "annotator"), Person("binh", corpus, "annotator")
    lead.configure(double_share=100)
    lead.post("tagset/answer/", name="AUX", table="words", accept=False)
    run_jobs()
    flags = {each["label"]: each for each in lead.occurrences(state="open")}
    first.judge(flags["AUX"], "error")
    assert second.item(flags["AUX"])["notices"] == []

    read = lead.get("tagset/")
    read["definition"]["words"]["AUX"] = ""
    read["definition"]["rejected"] = []
    lead.post("tagset/", version=read["version"], definition=read["definition"])
    run_jobs()
    notice = "AUX is now in the tag set. This flag was raised before it was added."
    assert second.item(flags["AUX"])["notices"] == [notice]
    assert first.item(flags["AUX"])["verdict"] == "error"
    assert second.item(flags["NP-SBJ-SBJ"])["notices"] == []
