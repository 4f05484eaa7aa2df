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
