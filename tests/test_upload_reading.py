"""Which uploaded files are trees, which are only kept, and what is said of a wrong encoding."""

import random
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from detection.messages import Refusal
from detection.treebank.archives import File
from detection.treebank.documents import read_documents
from tests.processes import command
from tests.samples import TOO_LOW
from tests.test_limits import zipped
from vtbreview.corpora import models

NOISE = random.Random(0).randbytes(2_000_000)
NOT_TEXT = {
    "ảnh.jpg": b"\xff\xd8\xff\xe0" + NOISE,
    "no extension": NOISE,
    "without nul.dat": NOISE.replace(b"\0", b""),
    "screenshot.png": (Path(__file__).parents[1] / "docs/review.png").read_bytes(),
    "with a comment.jpg": b"\xff\xd8\xff\xfe\n(S (NP (N a)) (V b))\n" + NOISE[:5000],
    "dark.bmp": b"BM\0\0\0\0" + b">(((()))*+\xf0" * 1000,
    "photoshop.psd": b"8BPS\0\x01" + NOISE[:5000],
}
TCVN3 = b"<s>\n(S (NP-SUB (N-H h\xe4c sinh)) (VP (V-H \xae\xe4c)))\n</s>\n"  # học sinh đọc
VNI = b"<s>\n(S (NP-SUB (N-H ho\xefc sinh)) (VP (V-H \xf1o\xefc)))\n</s>\n"
ADVICE = "The legacy TCVN3 and VNI encodings are not read: convert such files"


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1258", "utf-16"])
@pytest.mark.parametrize("name", NOT_TEXT)
def test_a_file_that_is_not_text_holds_no_trees(name, encoding):
    trees, other = read_documents([File("a.prd", TOO_LOW.encode("utf-16")), File(name, NOT_TEXT[name])], encoding)
    assert (len(trees.texts), other.encoding, other.content) == (TOO_LOW.count("<s>"), "", NOT_TEXT[name])


def test_pictures_are_listed_and_exported_as_they_came(lead):
    files = {"báo/a.prd": TOO_LOW.encode()} | {f"báo/{name}": content for name, content in NOT_TEXT.items()}
    lead.new_corpus({"báo.zip": zipped(files)})
    assert lead.export() == files
    assert lead.page("files/").count("It holds no bracketed trees. Not scanned") == len(NOT_TEXT)
    assert lead.get("export/", format="jsonl").count(b"\n") == TOO_LOW.count("<s>")


@pytest.mark.parametrize("name", ["vtb.patch", "vtb.DIFF", "a.prd.rej", "a.prd.orig", "a.prd.bak", "a.prd~"])
def test_patches_and_backups_are_kept_and_not_read(lead, corpus, name):
    lead.correct(lead.occurrences(rule="PPLOC^VP")[0], "PPLOC", "PP-LOC")
    files = lead.export() | {name: lead.get("export/", format="patch")}
    imported, _scanned = lead.upload(files, detector="published")
    assert [file["action"] for file in imported["files"]] == ["replaced", "kept"]
    assert (lead.get("sentences/")["count"], lead.export()) == (TOO_LOW.count("<s>"), files)


def test_a_backup_that_was_once_stored_as_a_treebank_file_is_still_exported_as_one(lead, corpus):
    models.File.objects.update(name="a.prd.orig")
    assert lead.get("export/", format="jsonl").count(b"\n") == TOO_LOW.count("<s>")


@pytest.mark.parametrize("name", ["a.prd", "a.txt", "a", "a.jpg"])
@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (TCVN3, "utf-8"),
        (VNI, "utf-8"),
        (b"Caf\xe9 notes. " * 5000 + b"\n(S (N a))", "utf-8"),
        (b"(NP (Kera) (caf\xe9))", "utf-8"),
        (TOO_LOW.encode("utf-16-le"), "utf-8"),
        (TOO_LOW.encode("utf-16-be"), "utf-8"),
        (TOO_LOW.encode("utf-32-le"), "utf-8"),
        ("(S (N được đường))".encode("utf-16-le"), "utf-8"),
        ("(S (N được))".encode("utf-16-le"), "windows-1258"),
        (TOO_LOW.encode() + b"\0" * 4096, "utf-8"),
        (b"(S (N ab))", "utf-16"),
    ],
    ids=lambda value: value if isinstance(value, str) else len(value),
)
def test_trees_in_the_wrong_encoding_are_refused_under_any_name(name, content, encoding):
    with pytest.raises(Refusal, match=rf"{name}, line \d+: this is not {encoding} text"):
        read_documents([File("good.prd", TOO_LOW.encode("utf-16")), File(name, content)], encoding)


def test_utf_16_without_a_mark_is_read_once_it_is_named():
    (document,) = read_documents([File("a.txt", TOO_LOW.encode("utf-16-le"))], "utf-16")
    assert len(document.texts) == TOO_LOW.count("<s>")


@pytest.mark.parametrize(("content", "encoding"), [(TCVN3, "tcvn3"), (VNI, "VNI")])
def test_legacy_encodings_get_the_manuals_advice(lead, corpus, tmp_path, content, encoding):
    assert ADVICE in (Path(__file__).parents[1] / "docs/formats.md").read_text(encoding="utf-8")
    (tmp_path / "b.prd").write_bytes(content)
    named = {"files": [SimpleUploadedFile("b.prd", content)], "encoding": encoding}
    for said in (
        lead.upload({"b.prd": content})[0]["outcome"],
        lead.call("post", "uploads/", named, 400, "multipart")["detail"],
        command("import", "c", tmp_path / "b.prd", "--encoding", encoding, data=tmp_path / "data").stderr,
    ):
        assert ADVICE in said
        assert "1258" not in said
