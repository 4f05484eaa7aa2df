"""A `jsonl` export says of each sentence what it is called, where it was uploaded, and whether it was corrected."""

import json

import pytest

from tests.helpers import Person
from tests.processes import command
from vtbreview.corpora.models import Sentence

RAIN, WIND, SUN = "(S (N mưa) (V rơi))", "(S (N gió) (V thổi))", "(S (N nắng) (V lên))"
TALL = "(S (NP (N mưa))\n   (VP (V rơi)))"


def named(*trees):
    return "".join(f"<s id=s{number}>\n{tree}\n</s>\n" for number, tree in enumerate(trees))


def records(person, *fields, **options):
    lines = person.get("export/", format="jsonl", **options).splitlines()
    return [tuple(record[field] for field in fields) for record in map(json.loads, lines)]


def correct(person, number, text):
    sentence = person.get("sentences/")["results"][number]
    draft = {"text": text, "version": sentence["version"], "change_words": True}
    return person.post(f"sentences/{sentence['id']}/correct/", **draft)["change"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lines_are_those_of_the_upload(lead, encoding, newline):
    trees = [WIND.replace(" (V", "\n(V"), "nắng\nlên\nrồi", SUN, "", RAIN]
    lead.new_corpus({"a.prd": named(*trees).replace("\n", newline).encode(encoding), "README": "x"})
    uploaded = records(lead, "identifier", "line", "corrected", "text")
    assert [row[:3] for row in uploaded] == [(f"s{n}", line, False) for n, line in enumerate([1, 5, 10, 13, 16])]
    changes = [correct(lead, 1, SUN), correct(lead, 3, WIND), correct(lead, 4, TALL)]
    assert records(lead, "identifier", "line") == [row[:2] for row in uploaded]
    assert records(lead, "corrected", "problem") == [(each, None) for each in (False, True, False, True, True)]
    corrected_file = lead.export()["a.prd"].decode(encoding)
    assert all(
        f"<s id={name}>{newline}{text}{newline}" in corrected_file for name, text in records(lead, "identifier", "text")
    )
    assert records(lead, "identifier", "line", "corrected", "text", original=True) == uploaded
    for change in changes:
        lead.undo(change)
    assert records(lead, "identifier", "line", "corrected", "text") == uploaded


def test_a_correction_counts_once_it_is_approved(lead):
    corpus = lead.new_corpus({"a.prd": named(RAIN, WIND)})
    lead.configure(needs_approval=True)
    change = correct(Person("an", corpus, "annotator"), 1, WIND.replace("(V", "(A"))
    assert records(lead, "corrected", "text") == [(False, RAIN), (False, WIND)]
    lead.post(f"changes/{change['id']}/approve/")
    assert records(lead, "corrected", "text") == [(False, RAIN), (True, WIND.replace("(V", "(A"))]


def test_the_newest_file_is_the_upload(lead):
    lead.new_corpus({"a.prd": named(RAIN, WIND)})
    change = correct(lead, 0, TALL)
    lead.upload({"a.prd": named(SUN, RAIN, WIND)})
    assert records(lead, "identifier", "line", "corrected") == [("s0", 1, False), ("s1", 4, True), ("s2", 7, False)]
    lead.upload(lead.export())
    assert records(lead, "corrected") == [(False,)] * 3
    lead.undo(change)
    assert records(lead, "corrected", "text") == [(False, SUN), (True, RAIN), (False, WIND)]


def test_exports_keep_to_the_stored_sentences(lead):
    """An earlier version may have divided a file otherwise than the reader does now."""
    lead.new_corpus({"a.prd": f"{RAIN}\n{WIND}\n{SUN}\n"})
    first, second, _third = Sentence.objects.order_by("number")
    Sentence.objects.filter(pk=first.pk).update(end=second.end)
    second.delete()
    assert records(lead, "line", "text") == [(1, f"{RAIN}\n{WIND}"), (3, SUN)]
    assert lead.get("export/", format="penn").decode() == f"( {SUN})\n"


def test_convert_writes_what_an_export_does(lead, tmp_path):
    (tmp_path / "a.prd").write_text(named(TALL, "nắng lên", WIND), encoding="utf-8")
    lead.new_corpus({"a.prd": (tmp_path / "a.prd").read_bytes()})
    converted = command("convert", tmp_path / "a.prd", "--to", "jsonl").stdout
    assert converted == lead.get("export/", format="jsonl").decode()
    assert json.loads(converted.splitlines()[2]).items() >= {"identifier": "s2", "corrected": False, "line": 8}.items()
