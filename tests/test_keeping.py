"""Newer versions of files, and deleting a corpus."""

import pytest

from tests.helpers import run_jobs
from tests.samples import ODD, PLAIN, SOUND, TOO_LOW, framed
from vtbreview.corpora.models import Corpus, Original, Sentence
from vtbreview.review.models import Verdict

MENDED = TOO_LOW.replace("PPLOC", "PP-LOC")


def worked_on(lead):
    low, odd = lead.occurrences(rule="AP^NP")[0], lead.occurrences(rule="PPLOC^VP")[0]
    lead.judge(low, "error")
    lead.correct(odd, "PPLOC", "PP-LOC")
    return low, odd


def upload(lead, text, **answers):
    imported, scanned = lead.upload({"a.prd": text}, detector="published", **answers)
    assert scanned["state"] == "done"
    return imported["outcome"]


def test_the_same_file_twice_doubles_nothing(lead, corpus):
    before = lead.occurrences(), lead.get("sentences/")
    assert upload(lead, TOO_LOW) == "No sentence was added, changed or removed."
    assert (lead.occurrences(), lead.get("sentences/")) == before


def test_a_newer_file_keeps_the_work_on_unchanged_sentences(lead, corpus):
    low, odd = worked_on(lead)
    added = framed([PLAIN.format("khách")])
    assert "Sentences added: 1." in upload(lead, (added + TOO_LOW).replace("\n", "\r\n"))
    assert (lead.state(low), lead.state(odd)) == ("error", "corrected")
    assert lead.export() == {"a.prd": (added + MENDED).replace("\n", "\r\n").encode()}
    assert lead.get("search/", query="PPLOC")["count"] == 0


def test_a_correction_takes_the_newer_files_line_ends(lead):
    text = framed([SOUND.format("ta").replace("PP-LOC", "PPLOC")])
    lead.new_corpus({"a.prd": text})
    lead.correct(lead.occurrences(rule="PPLOC^")[0], "PPLOC", "PP")
    upload(lead, text.replace("\n", "\r\n"))
    assert b"\n" not in lead.export()["a.prd"].replace(b"\r\n", b"")


def test_an_export_can_be_uploaded_again(lead, corpus):
    _low, odd = worked_on(lead)
    assert upload(lead, lead.export()["a.prd"]) == "No sentence was added, changed or removed."
    assert (lead.state(odd), lead.export()) == ("corrected", {"a.prd": MENDED.encode()})


def test_a_conflict_is_shown_and_either_side_can_win(lead, corpus):
    worked_on(lead)
    theirs = framed([PLAIN.format("khách")]) + TOO_LOW.replace("PPLOC", "PP-DIR")
    assert "Conflicts with corrections: 1." in upload(lead, theirs)
    assert lead.export() == {"a.prd": theirs.encode()}
    assert b"Use our correction" in lead.get(f"/corpora/{corpus.pk}/conflicts/")
    (clash,) = lead.get("conflicts/")["results"]
    assert clash["new"]["text"] == ODD.format("cô").replace("PPLOC", "PP-DIR")
    lead.post(f"sentences/{clash['new']['id']}/correct/", text=clash["old"]["text"], version=0)
    assert lead.get("conflicts/")["count"] == 0
    assert lead.export()["a.prd"].endswith(MENDED.encode())


def test_a_wrong_file_of_the_same_name_is_put_right_by_the_right_one(lead, corpus):
    low, odd = worked_on(lead)
    upload(lead, framed([PLAIN.format("khách")]), losses="replace")
    assert (lead.state(low), lead.get("sentences/")["count"]) == ("withdrawn", 1)
    upload(lead, TOO_LOW, losses="replace")
    assert (lead.state(low), lead.state(odd), lead.get("conflicts/")["count"]) == ("error", "corrected", 0)
    assert lead.export() == {"a.prd": MENDED.encode()}


def test_deleting_needs_the_name_and_can_be_undone_until_the_purge(lead, corpus, an):
    worked_on(lead)
    lead.post("trash/", status=400, name="Báo")
    lead.post("trash/", name=corpus.name)
    an.get("occurrences/", status=404)
    an.post("restore/", status=404)
    lead.post("restore/")
    assert lead.export() == {"a.prd": MENDED.encode()}
    lead.post("purge/", status=404, name=corpus.name)
    lead.post("trash/", name=corpus.name)
    lead.post("purge/", name=corpus.name)
    run_jobs(hurry=True)
    assert [model.objects.count() for model in (Corpus, Sentence, Original, Verdict)] == [0] * 4


def test_an_undone_correction_does_not_overwrite_a_newer_file(lead, corpus):
    change = lead.correct(lead.occurrences(rule="PPLOC^VP")[0], "PPLOC", "PP-LOC")
    lead.post(f"changes/{change['id']}/undo/")
    upload(lead, MENDED)
    assert lead.export() == {"a.prd": MENDED.encode()}


def test_a_sample_and_the_counts_follow_a_file_that_goes_and_comes_back(lead, corpus):
    worked_on(lead)
    lead.post("samples/", size=20)
    before = lead.get("report/")["progress"]
    upload(lead, framed([PLAIN.format("khách")]), losses="replace")
    assert lead.get("report/")["progress"]["corrected"] == 0
    upload(lead, TOO_LOW, losses="replace")
    assert len(lead.occurrences(sample="sample 1", state="open")) == 20
    assert lead.get("report/")["progress"]["judged"] == before["judged"]


def test_a_newer_file_may_come_without_its_folder(lead):
    lead.new_corpus({"báo/a.prd": TOO_LOW, "sách/a.prd": framed([PLAIN.format("khách")])})
    upload(lead, MENDED)
    assert lead.export() == {"báo/a.prd": MENDED.encode(), "sách/a.prd": framed([PLAIN.format("khách")]).encode()}


def test_a_removed_file_comes_back_with_its_work(lead, corpus):
    low, _odd = worked_on(lead)
    lead.call("delete", f"files/{corpus.files[0].pk}/")
    run_jobs()
    assert (lead.export(), lead.occurrences()) == ({}, [])
    upload(lead, TOO_LOW)
    assert (lead.state(low), lead.export()) == ("error", {"a.prd": MENDED.encode()})


@pytest.mark.parametrize("changed", [0, 1])
@pytest.mark.parametrize("before", ["", framed([PLAIN.format("khách")])])
def test_a_correction_stays_with_its_own_of_two_identical_trees(lead, changed, before):
    trees = [ODD.format("cô")] * 2
    lead.new_corpus({"a.prd": framed(trees)}, detector="form", tagset="vtb")
    lead.edit({"sentence": lead.get("sentences/")["results"][0]["id"]}, "PPLOC", "PP-LOC")
    trees[changed] = trees[changed].replace("PPLOC", "PP-DIR")
    upload(lead, before + framed(trees))
    conflicts = lead.get("conflicts/")["results"]
    if changed:
        assert (conflicts, lead.exported()) == ([], before + framed(trees).replace("PPLOC", "PP-LOC"))
    else:
        assert ([each["new"]["text"] for each in conflicts], lead.exported()) == ([trees[0]], before + framed(trees))


def test_a_conflict_follows_its_sentence_through_newer_files(lead, corpus):
    worked_on(lead)
    upload(lead, TOO_LOW.replace("PPLOC", "PP-DIR"))
    upload(lead, framed([PLAIN.format("khách")]) + TOO_LOW.replace("PPLOC", "PP-TMP"))
    (conflict,) = lead.get("conflicts/")["results"]
    saved = lead.post(f"sentences/{conflict['new']['id']}/correct/", text=conflict["old"]["text"], version=0)
    assert (lead.exported().endswith(MENDED), lead.get("conflicts/")["count"]) == (True, 0)
    lead.undo(saved["change"])
    assert lead.get("conflicts/")["count"] == 1
    assert 'name="version" value="2"' in lead.page("conflicts/")
