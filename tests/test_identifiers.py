"""A sentence's identifier is read from its file, stored, shown and searched."""

import json
import sqlite3
import zlib
from contextlib import closing
from unicodedata import normalize

import pytest
from django.core.management import call_command
from playwright.sync_api import expect

from detection.treebank.archives import File
from detection.treebank.documents import read_documents
from detection.treebank.layouts.identifiers import LONGEST, identifiers
from tests.helpers import Person, cells
from tests.processes import command
from tests.samples import ODD, SOUND_TREES
from tests.test_upgrade import released_folder

TREE = "(S (N mưa))"
BROKEN = "(S (N gió"


def found_in(marked):
    """Read a text in which « and » enclose each sentence."""
    text, places = "", []
    for piece in marked.split("»")[:-1]:
        gap, sentence = piece.split("«")
        text += gap + sentence
        places.append((len(text) - len(sentence), len(text), 1))
    return identifiers(text + marked.rpartition("»")[2], places)


def named(trees):
    return "".join(f'<s id="{name}">\n{tree}\n</s>\n' for name, tree in trees.items())


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("SNT.7.1\t", "SNT.7.1"),
        ("  SNT.7.1   ", "SNT.7.1"),
        ("\ufeff7\t", "7"),
        ("bài 1, câu 2\t-3.5\t", "bài 1, câu 2"),
        ("<s id=12>\n", "12"),
        ("<s id=12> ", "12"),
        ('<P>\n<S lang="vi" ID="a 1">\n\n  ', "a 1"),
        ("<s docid=3 xml:id='b'>\n# text = mưa (to)\n", "b"),
        ("# newdoc id = d\n# sent_id = train-s1\n# text = mưa (to)\n", "train-s1"),
        ("; id: 5\n", "5"),
        ("/* sentence-id = x */\n", "x"),
        ("# sent_id = x\n7\t", "7"),
        ("a-17\n", "a-17"),
        ("0.25\n", ""),
        ("-23.5\t", ""),
        ("1 a\n-3.25 -20.5\n", "a"),
        ("-Infinity\t", ""),
        ("#2\t", "#2"),
        ("<seg id=3>\n", "3"),
        ("two words ", ""),
        ("<s> ", ""),
        ("<s docid=3>\n", ""),
        ("<section id=3>\n", ""),
        ("# newdoc id = d\n", ""),
        ("<s id=1>\ntext\n</s>\n<s>\n", ""),
        ("# sent_id = 1\n(S (N moved))\n", ""),
        ("x" * (LONGEST + 1) + "\t", ""),
    ],
)
def test_an_identifier_before_a_tree(before, expected, newline):
    marked = f"{before}«{TREE}»\n«{TREE}» «{TREE}»\n{before}«{BROKEN}»\n"
    assert found_in(marked.replace("\n", newline)) == [expected, "", "", expected]


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        ("( (IP (N a))\n  (ID 1150.SAGA,.1))", "1150.SAGA,.1"),
        ("(ROOT (ID a,1) (IP (ID word)))", "a,1"),
        ("( (IP (ID word)) (ID a,1) )", "a,1"),
        ("( (META (ID-CORPUS c.1) (ID-LOCAL demo,.1)\n (COMMENT )) (S0 (N a)))", "demo,.1"),
        ("( (META (URL x) (ID-CORPUS c.1)) (S0 (N a)))", "c.1"),
        ("( (S (META (ID-LOCAL x)) (N a)))", ""),
        ("((S (NP (ID nước đổ lá khoai)) (ID ba hoa)))", ""),
        ("(S (N a) (ID ba hoa))", ""),
        ("((S (N a) (ID ba hoa))", ""),
        ("((S (N a)) (ID ba hoa)))", ""),
        ("SNT.7.1\t(S (N a))", "SNT.7.1"),
        ("Hà (Nội) đẹp", ""),
    ],
)
def test_an_identifier_inside_a_sentence(tree, expected):
    assert found_in(f"«{tree}»") == [expected]


def test_an_identifier_after_a_tree():
    assert found_in(f"«{TREE}»\ta.1\n«{TREE}»\t-2.5\n«{TREE}»\tchecked\n") == ["a.1", "", ""]


def test_a_broken_tree_has_its_identifier_where_the_others_have_theirs():
    assert found_in("«( (IP (N a)) (ID a,1))»\n«( (IP (N b) (ID a,2))»") == ["a,1", "a,2"]


def test_real_corpora(shared):
    def all_in(name):
        documents = read_documents([File("x.tgz", (shared / f"corpora/native/{name}.tar.gz").read_bytes())])
        return [pair for each in documents for pair in zip(each.identifiers, each.texts, strict=True)]

    assert not any(identifier for name in ("niivtb", "craft", "ud-vtb") for identifier, _text in all_in(name))
    assert all(
        f"(ID {identifier})" in text if identifier else "(ID " not in text for identifier, text in all_in("icepahc")
    )


@pytest.fixture
def flag(lead):
    """A flag on the sentence `câu.7`, in a corpus where two sentences are called `12`."""
    sound = {f"s{number}": tree for number, tree in enumerate(SOUND_TREES)}
    files = {"a.prd": named(sound | {"câu.7": ODD.format("ta"), "12": TREE}), "b.prd": named({"12": BROKEN, "N": TREE})}
    lead.new_corpus(files | {"c.prd": TREE}, detector="form")
    return lead.occurrences(rule="PPLOC")[0]


def search(person, query):
    return [each["sentence"] for each in person.get("search/", kind="id", query=query)["results"]]


def test_the_api_finds_sentences_by_identifier(lead, flag):
    assert flag["identifier"] == lead.get(f"sentences/{flag['sentence']}/")["identifier"] == "câu.7"
    assert [each["id"] for each in search(lead, normalize("NFD", " câu.7 "))] == [flag["sentence"]]
    assert [(each["file_name"], bool(each["problem"])) for each in search(lead, "12")] == [
        ("a.prd", False),
        ("b.prd", True),
    ]
    assert search(lead, "câu") == search(lead, "%") == []
    other = Person("other")
    other.new_corpus({"a.prd": TREE})
    assert search(other, "12") == []


def test_a_search_by_identifier_takes_no_fix_and_is_no_check(lead, flag):
    query = {"kind": "id", "query": "12"}
    assert "search by pattern" in lead.get("search/", 400, **query, op="relabel", text="X")["detail"]
    lead.post("fixes/", 400, **query, op="relabel", text="X", as_of=lead.get("search/", **query)["as_of"])
    lead.post("checks/", 400, **query, name="x")
    page = lead.page("search/?kind=id&query=12&op=relabel&text=X")
    assert "Matches: 2" in page
    assert not any(offer in page for offer in ("Edit at every match", "Save as a check", "Apply"))


def test_a_query_that_is_also_an_identifier_can_be_had_either_way(lead, flag):
    assert "Matches: 1<" in lead.page("search/?kind=pattern&query=N")
    as_pattern = lead.page("search/?kind=pattern&query=N&as_pattern=1")
    assert f"Matches: {lead.get('search/', query='N')['count']}<" in as_pattern
    assert "Fix this one" in lead.page("search/?kind=pattern&query=N&op=relabel&text=V")
    assert "?kind=id&amp;query=12" in lead.page("search/?kind=word&query=12")


def test_lists_and_spreadsheets_show_it(lead, flag):
    lead.post("notes/", occurrence=flag["id"], text="LOC?", question=True)
    lead.correct(flag, "PPLOC", "PP-LOC")
    for sheet in ("flags/spreadsheet/", "changes/spreadsheet/", "notes/questions/"):
        assert {"Identifier", "câu.7"} <= set(cells(lead.get(sheet)))
    files = {file["name"]: file["id"] for file in lead.get("files/")["results"]}
    for page in (f"files/{files['a.prd']}/", "history/", "search/?query=PP-LOC&page=99"):
        assert ">câu.7<" in lead.page(page)
    assert "Identifier" not in lead.page(f"files/{files['c.prd']}/")


def test_a_pasted_identifier_leads_to_its_sentence(site, lead, flag):
    page = site("lead")
    page.goto(f"/corpora/{lead.corpus.pk}/search/")
    page.get_by_label("Query").fill("câu.7")
    page.keyboard.press("Enter")
    expect(page.locator(".identifier")).to_have_text("câu.7")
    page.get_by_role("link", name="a.prd:").click()
    expect(page.locator("#place .identifier")).to_have_text("câu.7")
    page.goto(f"/corpora/{lead.corpus.pk}/review/?occurrence={flag['id']}")
    expect(page.locator("#place .identifier")).to_have_text("câu.7")


def test_a_newer_file_renames_the_sentences_that_it_keeps(lead):
    lead.new_corpus({"a.prd": named({"1": TREE, "2": SOUND_TREES[0]})})
    (kept,) = search(lead, "1")
    lead.upload({"a.prd": named({"new": SOUND_TREES[1], "first": TREE, "": SOUND_TREES[0]})})
    assert [each["identifier"] for each in lead.get("sentences/")["results"]] == ["new", "first", ""]
    assert [each["id"] for each in search(lead, "first")] == [kept["id"]]
    assert search(lead, "1") == []


def test_the_command_searches_by_identifier(tmp_path):
    (tmp_path / "a.prd").write_text(named({"1": "(S\n  (N mưa))", "11": TREE}) + named({"1": BROKEN}), encoding="utf-8")
    assert command("search", "--by", "id", "1", tmp_path / "a.prd").stdout == f"a.prd:1\t{TREE}\na.prd:8\t{BROKEN}\n"
    assert command("search", "--by", "id", "--count", "", tmp_path / "a.prd").stdout == "0\n"


def test_the_upgrade_fills_in_stored_sentences(lead):
    lead.new_corpus({"a.prd": named({"câu.1": TREE, "2": BROKEN}).encode("utf-16"), "b.prd": TREE, "README": "x"})
    before = lead.get("sentences/")["results"]
    call_command("migrate", "corpora", "0004", verbosity=0)
    call_command("migrate", verbosity=0)
    assert [each["identifier"] for each in before] == ["câu.1", "2", ""]
    assert lead.get("sentences/")["results"] == before


def test_a_database_of_the_first_release_gets_its_identifiers(tmp_path):
    data = released_folder(tmp_path / "data", "small.sql")
    with closing(sqlite3.connect(data / "vtbreview.sqlite3")) as database, database:
        comment = b"# sent_id = tin-1\n"  # the release passed over such a line
        for file, packed in database.execute("SELECT file_id, packed FROM corpora_original").fetchall():
            packed = zlib.compress(comment + zlib.decompress(packed))
            database.execute("UPDATE corpora_original SET packed = ? WHERE file_id = ?", (packed, file))
        database.execute('UPDATE corpora_sentence SET start = start + :n, "end" = "end" + :n', {"n": len(comment)})
    assert command("migrate", data=data).returncode == 0
    rows = [row["fields"] for row in json.loads(command("dumpdata", "corpora.sentence", data=data).stdout)]
    assert {(row["number"], row["identifier"]) for row in rows} == {(0, "tin-1"), (1, ""), (2, "")}
