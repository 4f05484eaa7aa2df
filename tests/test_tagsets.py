"""A corpus's own tag set: editing it, what follows from that, and the questions about labels."""

from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from detection.treebank import tagset
from detection.treebank.forest import NodeKey
from tests.helpers import Person, run_jobs
from tests.samples import SOUND_TREES, TOO_LOW, WITH_AUX, framed
from vtbreview.scans import labels, scanning
from vtbreview.scans.tracking import Comparisons


def edit(lead, status=None, version=None, **changes):
    """Save the tag set with these keys added to, or replaced if they are no tables."""
    read = lead.get("tagset/")
    for key, value in changes.items():
        read["definition"][key] = read["definition"][key] | value if isinstance(value, dict) else value
    return lead.post("tagset/", status, version=version or read["version"], definition=read["definition"])


def as_file(content):
    return SimpleUploadedFile("ours.toml", content)


def flagged(lead):
    return sorted(each["label"] for each in lead.occurrences(state="open"))


@pytest.fixture
def aux(lead):
    return lead.new_corpus({"a.mrg": WITH_AUX}, detector="form")


def test_flags_follow_an_edit_and_verdicts_stay(lead, mistyped):
    judged = lead.occurrences()[0]
    lead.judge(judged, "error")
    assert edit(lead, phrases={"PPLOC": "cụm nơi chốn"})["scan"]["state"] == "queued"
    run_jobs()
    assert flagged(lead) == []
    assert lead.state(judged) == "error"
    assert lead.get("scans/")["results"][0]["settings"]["detector"] == "form"


def test_a_new_meaning_needs_no_scan_and_several_edits_share_one(lead, mistyped):
    scan = edit(lead, phrases={"PPLOC": ""})["scan"]
    assert edit(lead, words={"Q": ""})["scan"]["id"] == scan["id"]
    run_jobs()
    assert edit(lead, title="Ours", words={"N": "Overview"})["scan"] is None
    lead.client.credentials(HTTP_ACCEPT_LANGUAGE="vi")
    assert '"N": "Overview"' in lead.page("review/")  # the lead's text, though it has a translation


def test_an_edited_set_outlives_every_kind_of_scan(lead):
    corpus = lead.new_corpus({"a.prd": TOO_LOW}, detector="form", tagset="vtb")
    lead.post(f"jobs/{edit(lead, phrases={'PPLOC': ''})['scan']['id']}/cancel/")
    for scan_again in [
        lambda: lead.post("checks/", name="none", query="ZP"),  # repeats the last settings, which named a set
        lambda: lead.upload({"b.prd": TOO_LOW.replace("cô", "dì")}, detector="form"),
        lambda: lead.call("delete", f"files/{corpus.files.last().pk}/"),
        lambda: lead.scan(detector="form", tagset=lead.get("")["tagset"]),
    ]:
        scan_again()
        run_jobs()
        assert lead.get("scans/")["results"][0]["tagset"] == "project"
        assert flagged(lead) == []


def test_a_scan_that_names_another_set_puts_the_edited_one_aside(lead, aux):
    edit(lead, title="Ours")
    lead.scan(detector="form", tagset="penn")
    read = lead.get("tagset/")
    assert (lead.get("")["tagset"], read["definition"]["title"], read["questions"]) == ("penn", "Ours", [])
    assert "named another tag set" in lead.page("tagset/")
    lead.scan(detector="form")
    assert lead.get("")["tagset"] == "project"


def test_an_edit_during_a_scan_stays_in_force(lead, mistyped, monkeypatch):
    def edit_meanwhile(*arguments):
        monkeypatch.undo()
        lead.post(f"jobs/{edit(lead, title='Ours')['scan']['id']}/cancel/")
        return scanning.count_labels(*arguments)

    monkeypatch.setattr(scanning, "count_labels", edit_meanwhile)
    lead.scan(detector="form")
    assert lead.get("")["tagset"] == "project"


def test_two_leads_do_not_overwrite_each_other(lead, corpus):
    other, read = Person("other", corpus, "lead"), lead.get("tagset/")
    content = lead.get("tagset/file/")
    lead.post("scans/", detector="form", tagset_file=content.decode())
    edit(other, title="Theirs")
    assert "in the meantime" in edit(lead, 409, read["version"], title="Mine")["detail"]
    lead.call("post", "tagset/file/", {"file": as_file(content), "version": read["version"]}, 409, "multipart")
    run_jobs()
    assert lead.get("tagset/")["definition"]["title"] == "Theirs"


def test_a_downloaded_file_serves_another_corpus(lead, mistyped):
    edit(lead, phrases={"PPLOC": 'a "quoted" \\ meaning'})
    content = lead.get("tagset/file/")
    lead.new_corpus({"a.prd": TOO_LOW}, detector="form", tagset_file=as_file(content))
    assert (lead.get("tagset/file/"), flagged(lead)) == (content, [])

    lead.call("post", "tagset/file/", {"file": as_file(lead.get("tagset/file/", start="vtb"))}, form="multipart")
    run_jobs()
    assert flagged(lead) == ["PPLOC"]


def test_what_is_refused_leaves_the_set_as_it_was(lead, corpus):
    before, penn = lead.get("tagset/"), lead.get("tagset/file/", start="penn")
    assert edit(lead, 400, heads={"NP": ["Nn"]})["detail"] == "heads.NP: Nn is not among the word tags."
    assert "Line 1" in lead.call("post", "tagset/file/", {"file": as_file(b"N noun")}, 400, "multipart")["detail"]
    assert "not both" in lead.post("scans/", 400, tagset="vtb", tagset_file=penn.decode())["detail"]
    assert lead.upload({"b.prd": b"(S (N \xff))"}, tagset_file=as_file(penn))[0]["state"] == "failed"
    assert lead.get("tagset/") == before


def test_searches_and_previews_notice_each_edit(lead):
    lead.new_corpus({"a.prd": "(S (NP (N a)) (NP (Np b)) (VP (V c)))"})
    edit(lead, title="Ours")
    before = lead.get("search/", kind="rule", query="NP -> N")
    edit(lead, merged={"N": ["Nc"]})
    after = lead.get("search/", kind="rule", query="NP -> N")
    assert (before["count"], after["count"]) == (2, 1)
    assert before["as_of"] != after["as_of"]

    sentence = lead.get("sentences/")["results"][0]
    draft = {"text": sentence["text"].replace("(V ", "(Vx ")}
    assert lead.post(f"sentences/{sentence['id']}/preview/", **draft)["unknown_labels"] == ["Vx"]
    edit(lead, words={"Vx": ""})
    assert lead.post(f"sentences/{sentence['id']}/preview/", **draft)["unknown_labels"] == []


def test_a_comparison_that_is_kept_reads_rules_with_the_set_of_the_moment():
    pair, vtb = ("(NP (N a))", "(NP (Np a))"), tagset.load("vtb")
    comparisons, node = Comparisons([pair]), NodeKey(0, 1, "NP", 0)
    assert comparisons.rule_now(pair, node, vtb) == "NP → N"
    assert comparisons.rule_now(pair, node, replace(vtb, merged={})) == "NP → Np"


@pytest.mark.parametrize("detector", ["form", "published"])
@pytest.mark.parametrize("scanned_with", ["own", "vtb"])
def test_the_corpuss_own_labels_come_without_their_typos(lead, scanned_with, detector):
    typos = [SOUND_TREES[0].replace("NP-SUB", "NPSUB"), SOUND_TREES[1].replace("NP-DOB", "NP-dob")]
    lead.new_corpus({"a.prd": framed([*SOUND_TREES, *typos])}, detector=detector, tagset=scanned_with)
    read = lead.get("tagset/", start="own")
    assert list(read["definition"]["phrases"]) == ["AP", "NP", "PP", "S", "VP"]
    assert list(read["definition"]["functions"]) == ["DOB", "H", "LOC", "PRD", "SUB"]
    lead.post("tagset/", version=read["version"], definition=read["definition"])
    run_jobs()
    lead.scan(detector="form")
    assert flagged(lead) == ["NP-dob", "NPSUB"]


def test_an_own_label_stays_once_its_flag_is_a_false_alarm(lead):
    trees = [*SOUND_TREES, SOUND_TREES[0].replace("NP-SUB", "NPSUB")]
    lead.new_corpus({"a.prd": framed(trees)}, detector="form", tagset="own")
    lead.judge(lead.occurrences()[0], "false_alarm")
    assert "NPSUB" in lead.get("tagset/")["definition"]["phrases"]


def test_a_label_that_no_set_can_hold_does_not_stand_in_the_way(lead):
    lead.new_corpus({"a.prd": "(S (NP\u00a0 (N a)) (VP- (V b)))"}, tagset="own")
    edit(lead)
    assert lead.get("")["tagset"] == "project"


def test_each_count_is_what_its_link_finds(lead):
    lead.new_corpus({"a.prd": '(S (NP-SUB-1 (S a-H) (N-H NP)) (NP=2 *T*-1) (S-H (-NONE- *) (PRP$-H b) (" ") (/ /)))'})
    counts = lead.get("tagset/")["counts"]
    assert (counts["phrases"], counts["functions"]) == ({"S": 2, "NP": 1}, {"SUB": 1, "H": 3})
    for table, by_name in counts.items():
        for name, count in by_name.items():
            assert lead.get("search/", query=labels.pattern_for(table, name))["count"] == count, name


def test_a_regular_label_is_one_question_until_it_is_accepted(lead, aux):
    assert lead.get("tagset/")["questions"] == [{"name": "AUX", "table": "words", "count": 6}]
    assert "belong in the tag set" not in Person("an", aux, "annotator").page("")
    lead.post("tagset/answer/", name="AUX", table="words", accept=True)
    assert "belong in the tag set" not in lead.page("")
    lead.post("tagset/answer/", 409, name="AUX", table="words", accept=False)
    run_jobs()
    read = lead.get("tagset/")
    assert (read["definition"]["words"]["AUX"], read["questions"], flagged(lead)) == ("", [], [])


def test_a_rejected_label_is_flagged_and_not_asked_about_again(lead, aux):
    lead.post("tagset/answer/", name="AUX", table="words", accept=False)
    run_jobs()
    assert (lead.get("tagset/")["questions"], flagged(lead)) == ([], ["AUX"] * 6)


def test_a_word_tag_can_be_rejected_although_a_function_tag_has_its_name(lead, aux):
    edit(lead, functions={"AUX": ""})
    run_jobs()
    lead.post("tagset/answer/", name="AUX", table="words", accept=False)
    run_jobs()
    assert flagged(lead) == ["AUX"] * 6


def test_the_page_says_when_the_set_does_not_fit(lead, aux):
    assert "knows only" not in lead.page("tagset/?start=own")
    assert "knows only" in lead.page("tagset/?start=vtb")


def test_no_tag_set_is_named_without_a_readable_tree(lead):
    lead.new_corpus({"a.prd": framed(["(S (NP (N a)"])})
    assert lead.corpus.jobs.filter(kind="scan").get().outcome[0] == "There is no readable tree to scan."
    assert "Tag set:" not in lead.page("")
