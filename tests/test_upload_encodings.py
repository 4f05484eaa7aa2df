"""A corpus takes its own export back, and no file changes its encoding unnoticed."""

import pytest

from detection.treebank.splicing import encode
from tests.processes import command
from tests.samples import TOO_LOW
from tests.test_limits import zipped
from tests.test_upload_discarding import rows
from tests.test_upload_questions import upload

SHORT = "(S (N tôi) (V đi))\n"  # its UTF-8 is also valid windows-1258
LEGACY = encode(TOO_LOW, "windows-1258", "a.prd")
STORED = {"x/a.prd": "utf-8", "x/b.prd": "utf-16le", "y/a.prd": "windows-1258", "y/a.raw": ""}


def encodings(lead):
    return {file["name"]: file["encoding"] for file in lead.get("files/")["results"]}


def sentences(lead):
    return {each["id"]: each["text"] for each in lead.get("sentences/")["results"]}


@pytest.fixture
def mixed(lead):
    lead.new_corpus({"x/a.prd": SHORT, "x/b.prd": SHORT.encode("utf-16")})
    upload(lead, {"y/a.prd": LEGACY, "y/a.raw": "tôi"}, encoding="windows-1258", stored_encoding="change")
    lead.correct(lead.occurrences(rule="PPLOC^VP")[0], "PPLOC", "PP-LOC")
    assert encodings(lead) == STORED


@pytest.mark.parametrize("folder", ["", "export/"])
@pytest.mark.parametrize(("encoding", "other"), [("utf-8", "y/a.prd"), ("cp1258", "x/a.prd")])
def test_an_export_goes_back_in_whole(lead, mixed, folder, encoding, other):
    export, before = lead.export(), (rows(), sentences(lead))
    files = {f"{folder}corrected.zip": zipped(export)}
    asked = upload(lead, files, encoding=encoding)
    assert (asked["question"]["field"], rows()) == ("stored_encoding", before[0])
    assert asked["outcome"].splitlines()[1:] == [f"{folder}{other}: {STORED[other]}"]
    job = upload(lead, files, encoding=encoding, stored_encoding="keep", copies="replace")
    assert job["outcome"] == "No sentence was added, changed or removed."
    assert (encodings(lead), lead.export(), sentences(lead)) == (STORED, export, before[1])


def test_a_file_without_its_folder_has_its_namesakes_encoding_and_a_new_one_the_uploads(lead):
    lead.new_corpus({"y/a.prd": LEGACY}, encoding="windows-1258")
    upload(lead, {"a.prd": LEGACY, "b.prd": SHORT}, stored_encoding="keep")
    assert encodings(lead) == {"y/a.prd": "windows-1258", "b.prd": "utf-8"}


def test_another_name_of_the_same_encoding_is_no_question(lead):
    lead.new_corpus({"a.prd": LEGACY}, encoding="windows-1258")
    assert upload(lead, {"a.prd": LEGACY}, encoding="CP1258")["state"] == "done"


@pytest.mark.parametrize(("mark", "answer"), [("", "change"), ("\ufeff", "")])
def test_a_converted_file_is_taken_and_listed(lead, mark, answer):
    lead.new_corpus({"a.prd": SHORT.encode("cp1258")}, encoding="windows-1258")
    before = sentences(lead)
    job = upload(lead, {"a.prd": mark + SHORT}, stored_encoding=answer)
    assert (encodings(lead), sentences(lead)) == ({"a.prd": "utf-8"}, before)
    assert job["outcome"].endswith("Files whose encoding changed: 1.")
    assert "Now in utf-8." in lead.page("files/")


def test_a_wrongly_named_encoding_is_mended(lead):
    lead.new_corpus({"a.prd": SHORT}, encoding="windows-1258")
    assert upload(lead, {"a.prd": SHORT})["question"]["field"] == "stored_encoding"
    upload(lead, {"a.prd": SHORT}, stored_encoding="change", losses="replace")
    assert (encodings(lead), list(sentences(lead).values())) == ({"a.prd": "utf-8"}, [SHORT.strip()])


def test_the_command_names_the_option_that_keeps_an_encoding(tmp_path):
    (tmp_path / "a.prd").write_bytes(LEGACY)

    def run(*options):
        return command("import", "c", tmp_path / "a.prd", "--detector", "ec", *options, data=tmp_path / "data")

    run("--encoding", "windows-1258")
    assert "--stored-encoding keep" in run().stderr
    assert "Passed over, as already here (1):" in run("--stored-encoding", "keep").stdout
