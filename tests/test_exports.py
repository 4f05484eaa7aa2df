"""What is exported opens rightly in the programs that it is meant for."""

import codecs
import csv
import io
import json
import subprocess
from unicodedata import normalize

import pytest
from django.db import connection
from nltk import Tree

from detection.messages import Refusal
from detection.treebank import splicing
from detection.treebank.archives import File
from detection.treebank.documents import read_document
from detection.treebank.edits import Edit
from detection.treebank.edits.apply import apply
from tests.helpers import cells
from tests.processes import command
from tests.samples import ODD, SOUND, SOUND_TREES, TOO_LOW, framed
from vtbreview.web.cells import CELL_LENGTH, CUT_MARK, fitted

NAMES = ["a.prd", "báo cũ/bài 1.prd", 'nói "thế".prd']
TALL = SOUND.replace("(. .)", "\n".join(["(R rồi)"] * 8) + "(. .)")


@pytest.mark.parametrize("program", [["git", "apply"], ["patch", "-p1", "--fuzz=0"]], ids=["git", "patch"])
@pytest.mark.parametrize("folder", [".", "dữ liệu/cây"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_patch_applies_anywhere_in_a_repository(lead, tmp_path, program, folder, newline):
    text = framed([*SOUND_TREES[:3], TALL.format("ta"), *SOUND_TREES[:3], TALL.format("họ")]).replace("\n", newline)
    lead.new_corpus(dict.fromkeys(NAMES, text))
    lead.fix('"." $ R', "PUNC")  # in the last of a tree's many lines
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    for name in NAMES:
        (tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / name).write_bytes(text.encode())
    subprocess.run(program, input=lead.get("export/", format="patch"), cwd=tmp_path / folder, check=True)
    corrected = text.replace("(R rồi)(. .)", "(R rồi)(PUNC .)").encode()
    assert {name: (tmp_path / folder / name).read_bytes() for name in NAMES} == dict.fromkeys(NAMES, corrected)


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_windows_1258_holds_every_vietnamese_letter(form):
    tones = ["", "\u0300", "\u0301", "\u0303", "\u0309", "\u0323"]
    letters = normalize("NFC", "đ" + "".join(vowel + tone for vowel in "aăâeêioôơuưy" for tone in tones))
    written = splicing.encode(normalize(form, letters + letters.upper()), "windows-1258", "a.prd")
    assert normalize("NFC", written.decode("cp1258")) == letters + letters.upper()
    with pytest.raises(Refusal, match="cannot hold “ǖ”"):
        splicing.encode("việt ǖ", "windows-1258", "a.prd")


def test_a_word_of_a_windows_1258_file_is_split_and_respelt(lead):
    lead.new_corpus({"a.prd": "(S (N ho\u0323c viê\u0323n) (V x))\n".encode("cp1258")}, encoding="windows-1258")
    (sentence,) = lead.get("sentences/")["results"]
    edit = {"op": "split", "path": [0, 0], "text": "học|viện"}
    text = lead.post(f"sentences/{sentence['id']}/preview/", text=sentence["text"], edit=edit)["text"]
    lead.post(f"sentences/{sentence['id']}/correct/", text=text.replace("x", "đọc"), version=0, change_words=True)
    assert lead.export()["a.prd"] == "(S (N ho\u0323c) (N viê\u0323n) (V đo\u0323c))\n".encode("cp1258")
    lead.upload(lead.export(), encoding="windows-1258")
    assert lead.get("conflicts/")["count"] == 0


def test_a_word_that_is_only_composed_otherwise_makes_no_patch():
    file = File("a.prd", "(S (N ho\u0323c))\n".encode("cp1258"))
    start, end, _line = read_document(file, "windows-1258").places[0]
    assert splicing.splices(file, "windows-1258", [(start, end, "(S (N học))")]) == []


@pytest.mark.parametrize("text", ["hoc|viện", "ho|\u0323c viện", "học|việnx"])
def test_a_split_changes_no_letter(text):
    with pytest.raises(Refusal, match="change no letter"):
        apply(Tree("", [Tree("S", [Tree("N", [normalize("NFD", "học viện")])])]), Edit("split", (0, 0), text=text))


@pytest.fixture
def linguistic_order(transactional_db):
    """Make PostgreSQL sort the names of files as it does on most servers."""

    def collate(name):
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(f'ALTER TABLE corpora_file ALTER name TYPE varchar(1500) COLLATE "{name}"')

    collate("en-x-icu")
    yield
    collate("default")


def test_files_come_in_one_order_on_every_database(lead, linguistic_order):
    names = ["B.prd", "a-1.prd", "a/1.prd", "a_1.prd", "e.prd", "đ.prd"]
    files = {name: framed([*SOUND_TREES, ODD.format("ta")]) for name in reversed(names)}
    lead.new_corpus(files, detector="form")
    assert list(lead.export()) == names
    assert [file["name"] for file in lead.get("files/")["results"]] == names
    table = lead.page("files/").partition("<tbody>")[2]
    assert sorted(names, key=lambda name: table.index(f">{name}<")) == names
    lines = lead.get("export/", format="jsonl").splitlines()
    assert list(dict.fromkeys(json.loads(line)["file"] for line in lines)) == names
    assert [row["name"] for row in lead.get("report/")["files"]] == names
    assert [each["value"] for each in lead.get("assignments/choices/", scope="file")] == names


def test_the_csv_tells_excel_its_encoding_and_fits_its_cells(tmp_path):
    (tmp_path / "bài.prd").write_text(TOO_LOW.replace("chợ", "ợ" * CELL_LENGTH), encoding="utf-8")
    output = command("detect", tmp_path, "--detector", "form", "--format", "csv").stdout.encode()
    assert output.startswith(codecs.BOM_UTF8)
    (row,) = csv.DictReader(io.StringIO(output.decode("utf-8-sig")))
    assert row["file"].endswith("bài.prd")
    assert (len(row["suggestion"]), row["suggestion"][-len(CUT_MARK) :]) == (CELL_LENGTH, CUT_MARK)


def test_a_long_cell_of_a_workbook_is_cut_with_a_mark(lead):
    lead.new_corpus({"a.prd": TOO_LOW.replace("chợ", "ợ" * CELL_LENGTH)}, detector="form")
    (long,) = [cell for cell in cells(lead.get("flags/spreadsheet/")) if "ợợ" in str(cell)]
    assert (len(long), long[-len(CUT_MARK) :]) == (CELL_LENGTH, CUT_MARK)


def test_a_cell_is_measured_as_excel_does():
    assert fitted("a" * CELL_LENGTH) == "a" * CELL_LENGTH
    assert fitted("𡨸" * 20_000) == "𡨸" * ((CELL_LENGTH - len(CUT_MARK)) // 2) + CUT_MARK
