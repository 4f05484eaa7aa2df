import io
import json

import openpyxl
import pytest
from nltk import Tree

from tests.helpers import Person, run_jobs
from tests.samples import ODD, SOUND_TREES, TOO_LOW, framed


def sentence_of(person, occurrence):
    return person.get(f"sentences/{occurrence['sentence']}/")


def correct(person, sentence, old, new, status=None, **more):
    text = sentence["text"].replace(old, new)
    return person.post(f"sentences/{sentence['id']}/correct/", status, text=text, version=sentence["version"], **more)


def test_a_correction_settles_its_flags_and_undo_brings_them_back(lead, odd):
    change = correct(lead, sentence_of(lead, odd), "PPLOC", "PP-LOC", occurrence=odd["id"], reason="=gõ sai")["change"]
    assert {each["rule"]: each["state"] for each in lead.occurrences(rule="PPLOC", state="any")} == {
        "PPLOC^VP → E NP": "corrected",
        "NP^PPLOC → N": "explained",  # it was rare only under that mother
        "VP^S → V PPLOC": "open",  # no other VP is a V and a PP
    }
    assert lead.export() == {"a.prd": TOO_LOW.replace("PPLOC", "PP-LOC").encode()}
    assert lead.export(original=True) == {"a.prd": TOO_LOW.encode()}
    assert lead.get("search/", query="PPLOC")["count"] == 0
    cell = openpyxl.load_workbook(io.BytesIO(lead.get("changes/spreadsheet/"))).active["D2"]
    assert (cell.value, cell.data_type) == ("=gõ sai", "s")
    lead.post(f"changes/{change['id']}/undo/")
    assert {each["state"] for each in lead.occurrences(rule="PPLOC")} == {"open"}
    assert lead.export() == {"a.prd": TOO_LOW.encode()}
    assert lead.get("search/", query="PPLOC")["count"] == 1


@pytest.mark.parametrize(
    ("old", "new", "summary"),
    [
        ("chợ", "trường", "chợ ⇒ trường"),
        ("(V-H đi) (PPLOC (E-H tới)", "(V-H đi tới) (PPLOC", "đi | tới ⇒ đi tới"),
        (" (. .)", "", ". ⇒ ∅"),
        ("PPLOC", "PP-LOC", "PPLOC ⇒ PP-LOC"),
    ],
)
def test_a_correction_is_named_by_its_words_or_else_its_labels(lead, odd, old, new, summary):
    lead.edit(odd, old, new, change_words=True)
    assert [row["summary"] for row in lead.get("report/")["corrections"]] == [summary]


def test_splitting_a_word_moves_the_keys_along(lead, odd):
    lead.judge(odd, "unsure")
    correct(lead, sentence_of(lead, odd), "(N-H cô)", "(N-H c) (N ô)", status=400)
    correct(lead, sentence_of(lead, odd), "(N-H cô)", "(N-H c) (N ô)", change_words=True)
    lead.scan()
    (now,) = lead.occurrences(rule="PPLOC^VP")
    assert (now["id"], now["state"], now["start"]) == (odd["id"], "unsure", odd["start"] + 1)


def test_nobody_overwrites_anybody(lead, corpus, odd):
    sentence, other = sentence_of(lead, odd), Person("an", corpus, "annotator")
    first = correct(lead, sentence, "PPLOC", "PP")["change"]
    correct(other, sentence, "NP-SUB", "NP", status=409)
    correct(other, sentence_of(other, odd), "NP-SUB", "NP")
    on_top = correct(other, sentence_of(other, odd), "(PP ", "(PP-DIR ")["change"]
    assert "in the way" in lead.post(f"changes/{first['id']}/undo/", 409)["detail"]
    other.post(f"changes/{on_top['id']}/undo/")
    lead.post(f"changes/{first['id']}/undo/")
    assert sentence_of(lead, odd)["text"] == sentence["text"].replace("NP-SUB", "NP")


def test_the_preview_says_whether_new_rules_are_attested(lead, odd):
    edit = {"op": "relabel", "path": [0, 1, 1], "text": "PP-LCO"}
    preview = lead.post(f"sentences/{odd['sentence']}/preview/", text=sentence_of(lead, odd)["text"], edit=edit)
    assert preview["rules"] == [{"rule": "VP → V PP", "count": 0}, {"rule": "PP → E NP", "count": 37}]
    assert preview["unknown_labels"] == ["PP-LCO"]
    assert lead.post(f"sentences/{odd['sentence']}/preview/", 400, text="(S (N a) (V))")["offset"] == 9


def test_a_correction_keeps_the_files_encoding_or_is_refused(lead):
    lead.new_corpus({"a.mrg": "( (S (N café)\r\n     (V x)) )\r\n".encode("cp1252")}, encoding="windows-1252")
    sentence = lead.get("sentences/")["results"][0]
    assert "cannot hold “ệ”" in correct(lead, sentence, "x", "Việt", 400, change_words=True)["detail"]
    lead.post(f"sentences/{sentence['id']}/correct/", text="(S (N café)\n(A x))", version=0)
    assert lead.export()["a.mrg"] == "( (S (N café)\r\n     (A x)) )\r\n".encode("cp1252")


@pytest.mark.parametrize("copies", [3, 150])
def test_a_bulk_fix_is_one_change_set(lead, copies):
    trees = [ODD.format(n) for n in range(copies)]
    lead.new_corpus({"a.prd": framed(SOUND_TREES + trees)})
    found = lead.get("search/", query="PPLOC")
    unticked, edited = found["results"][:2]
    correct(lead, edited["sentence"], "NP-SUB", "NP")
    excluded = [[unticked["sentence"]["id"], unticked["node"]]]
    fix = {"query": "PPLOC", "op": "relabel", "text": "PP-LOC", "as_of": found["as_of"], "excluded": excluded}
    lead.post("fixes/", 201 if copies == 3 else 202, **fix)
    run_jobs()
    change = lead.get("changes/")["results"][0]
    assert (change["size"], lead.get("search/", query="PPLOC")["count"]) == (copies - 2, 2)
    lead.post(f"changes/{change['id']}/undo/")
    assert lead.get("search/", query="PPLOC")["count"] == copies


def test_a_check_joins_the_queue(lead, corpus):
    lead.post("checks/", 400, name="bad", query="NP <")
    lead.post("checks/", name="No PP in a subject", query="NP-SUB < PP")
    run_jobs()
    assert len(lead.occurrences(detector="check")) == 12


def test_other_export_formats(lead, odd):
    correct(lead, sentence_of(lead, odd), "PPLOC", "PP-LOC")
    penn = [Tree.fromstring(line) for line in lead.get("export/", format="penn").decode().splitlines()]
    lines = [json.loads(line) for line in lead.get("export/", format="jsonl").splitlines()]
    assert [tree.leaves() for tree in penn] == [[w.replace(" ", "_") for w in each["words"]] for each in lines[:-1]]
    assert lines[-1]["problem"]
    assert b"\n+(S (NP-SUB (N-H c\xc3\xb4)) (VP (V-H \xc4\x91i) (PP-LOC" in lead.get("export/", format="patch")


def test_a_change_of_the_spaces_inside_a_word_is_exported(lead):
    lead.new_corpus({"a.prd": "(S (N học\xa0sinh))\n"})
    sentence = lead.get("sentences/")["results"][0]
    lead.post(f"sentences/{sentence['id']}/correct/", text="(S (N học sinh))", version=0, change_words=True)
    assert lead.export() == {"a.prd": "(S (N học sinh))\n".encode()}
