"""Trees compared with the `.raw` file beside them."""

import json
import unicodedata

import pytest

from detection.scan import Settings, scan, suggested
from detection.treebank import raw_files
from detection.treebank.archives import File
from detection.treebank.documents import read_documents
from detection.treebank.reader import read_forest
from detection.treebank.trees import parse, words_of
from tests.processes import as_bytes, command
from tests.samples import SOUND_TREES, framed

TREE = "(S (NP-SUB (N-H học sinh)) (VP (R đã) (V-H mua) (NP-DOB (M 1.000) (N-H báo) (AP (A-H mới)))) (. .))"
TEXT = "học sinh đã mua 1.000 báo mới."
OTHERS = [*SOUND_TREES, "(S (NP-SUB (N-H tôi)) (VP (R đã) (V-H ngủ)) (. .))"]
TEXTS = [" ".join(words_of(parse(tree))) for tree in OTHERS]
DAMAGED = framed([TREE.replace("(R đã) ", ""), *OTHERS])
RAW = framed([TEXT, *TEXTS])


def mended(trees, raw, name="x/a.raw"):
    files = {"0.prd": OTHERS[0], "x/a.prd": trees, name: raw}
    documents = read_documents([File(name, as_bytes(content)) for name, content in files.items()])
    forest = read_forest([text for document in documents for text in document.texts])
    findings = scan(forest, Settings("word"), raw_files=raw_files.among(documents))[1]
    return [suggested(forest, each, forest.path(each.node))[2:-1] for each in findings]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("(R đã) ", ""),
        ("(V-H mua) ", ""),
        ("học sinh", "sinh"),
        ("1.000", "1"),
        ("báo", "bão"),
        ("báo", "báo chí"),
        ("(R đã)", "(R đã) (RP (R-H không))"),
        ("(N-H báo)", "(N-H tờ) (N báo)"),
    ],
)
def test_lost_added_and_changed_syllables_are_mended(right, wrong):
    assert mended(framed([TREE.replace(right, wrong), *OTHERS]), RAW) == [TREE]


@pytest.mark.parametrize(
    ("tree", "text"),
    [
        ("(S (NP *T*-1) (N học_sinh) (LBKT LBKT) (N hòa) (-RRB- -RRB-) (. ...))", "học  sinh (hoà)…"),
        ("(S (V đến) (Ny TP. HCM) (M 5) (Nu km) (V do) (R n't))", "đến TP.HCM 5km don't"),
        ("(S (N người) (Np Đà Nẵng))", unicodedata.normalize("NFD", "người \u00d0à Nẵng")),
        ("(S (N mẹ) (V mua) (N-Hbánh mì))", "mẹ mua bánh mì"),
    ],
)
def test_what_is_no_difference(tree, text):
    assert mended(framed([tree, *OTHERS]), framed([text, *TEXTS])) == []


@pytest.mark.parametrize(
    ("trees", "texts"),
    [
        (OTHERS, TEXTS[30:]),
        (OTHERS[30:], TEXTS),
        (OTHERS[:5], TEXTS),
        ([*OTHERS, "(S (N hỏng", "Chưa có cây ."], [*TEXTS, "hỏng", "Chưa có cây."]),
        ([*OTHERS[:12], OTHERS[-1]], [*TEXTS[:11], f"{TEXTS[11]} {TEXTS[-1]}"]),
    ],
)
def test_missing_extra_unreadable_and_merged_sentences_shift_nothing(trees, texts):
    assert mended(framed([*trees, TREE.replace("báo", "bão"), *OTHERS]), framed([*texts, TEXT, *TEXTS])) == [TREE]


@pytest.mark.parametrize("raw", [RAW.encode("utf-16"), RAW.replace("\n", "\r\n"), "\n".join([TEXT, *TEXTS])])
def test_raw_files_as_people_save_them(raw):
    assert mended(DAMAGED, raw, "x/A.RAW") == [TREE]


def test_another_text_or_another_folder_says_nothing():
    assert mended(DAMAGED, framed([TEXT, *(f"Trời mưa {n} ngày." for n in range(40))])) == []
    assert mended(DAMAGED, RAW, "y/a.raw") == []


def test_the_command_compares_and_says_when_it_cannot(tmp_path):
    trees, raw = tmp_path / "a.prd", tmp_path / "a.raw"
    trees.write_bytes(DAMAGED.encode())
    raw.write_bytes(RAW.encode())
    for paths in ([tmp_path], [trees, raw]):
        done = command("detect", *map(str, paths), "--detector", "word", "--format", "jsonl")
        assert json.loads(done.stdout)["suggestion"] == f"( {TREE})"
    raw.write_bytes(b"\xff")
    assert "a.raw: not compared" in command("detect", str(tmp_path), "--detector", "word").stderr


def test_an_upload_is_compared_and_a_rescan_sees_the_fix(lead):
    files = {"0.prd": OTHERS[0], "0.raw": b"\xff\0", "x/a.prd": DAMAGED, "x/a.raw": RAW}
    lead.new_corpus(files, detector="word")
    lead.scan(detector="word")
    (flag,) = lead.occurrences(state="open")
    item = lead.item(flag)
    assert item["fixes"][0]["title"] == "Change the words: insert “đã” before “mua”"
    draft = {"text": item["fixes"][0]["text"], "version": item["sentence"]["version"]}
    lead.post(f"sentences/{flag['sentence']}/correct/", occurrence=flag["id"], change_words=True, **draft)
    lead.scan(detector="word")
    assert lead.occurrences(state="open") == []
    assert lead.exported("x/a.prd") == framed([TREE, *OTHERS])
