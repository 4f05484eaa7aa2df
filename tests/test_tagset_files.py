"""Tag sets as files: the shipped ones, what is refused and why, and `--tagset`."""

import json
from dataclasses import replace

import pytest

from detection import limits
from detection.messages import Refusal
from detection.scan import Settings, scan
from detection.treebank import tagset, tagset_files
from tests.helpers import read
from tests.processes import command
from tests.samples import TOO_LOW

TABLES = '[phrases]\nNP = "cụm danh từ"\n[words]\nN = "danh từ"\nNp = ""\n'
NEWER = "(S (NP-SUB (Pro-H Tôi)) (VP (Adv đang) (V-H ngồi) (PP (Pre-H ở) (NP (N-H quán) (Adj nhỏ)))) (PUNCT .))\n"


@pytest.mark.parametrize("name", tagset.NAMES)
def test_a_shipped_set_passes_the_checks_and_is_written_without_loss(name):
    shipped = tagset.load(name)
    again = tagset_files.parse(tagset_files.to_text(shipped).encode())
    assert again == replace(shipped, name=tagset.PROJECT)
    assert list(again.words) == list(shipped.words)


@pytest.mark.parametrize(
    ("trees", "chosen"),
    [
        (NEWER, "vlsp"),
        ("(S (NP-SUB (N-H mưa)) (VP (V-H rơi)) (. .))", "vtb"),  # both know every label
        ("(S (NP (NNP Lan) (CC and) (NNP Nam)))", "penn"),
        ("(S (NP", "own"),
    ],
)
def test_the_newer_word_tags_are_chosen_only_where_they_fit_better(trees, chosen):
    assert tagset.choose(read(trees)).name == chosen


def test_the_newer_word_tags_find_a_mistyped_label_first(shared):
    study, findings = scan(read((shared / "cases/flags/vlsp2022-tags.csv").read_bytes()), Settings())
    assert (study.tagset.name, findings[0].flag.rule) == ("vlsp", "NPSUB ⇒ NP-SUB")
    assert "not checked" in study.tagset.title


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_may_be_saved_as_notepad_does(encoding):
    assert tagset_files.parse(TABLES.replace("\n", "\r\n").encode(encoding)).phrases == {"NP": "cụm danh từ"}


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("", "phrases: a tag set needs at least one label"),
        (TABLES + "V = verb", "Line 6 of the tag set is not valid TOML: Invalid value. It reads: V = verb"),
        (TABLES + 'N = "again"\n', "Line 6 of the tag set is not valid TOML"),
        (TABLES.encode() + b'V = "\xf0\xf4ng"', "Line 6 of the tag set is not UTF-8"),
        ("a = " + "[" * 5000, "not a tag set"),
        ("#" * (limits.TAGSET_BYTES + 1), "limit of 1 MB"),
        (TABLES + "".join(f'T{n} = ""\n' for n in range(10_000)), "words: this has more than the limit of 10,000"),
        (TABLES + "[function]", "function: a tag set has no such key"),
        ('words = ["N"]', "words: this must be a table"),
        ('empties = "*"\n' + TABLES, "empties: this must be a list"),
        ("empties = [0]\n" + TABLES, "empties: a label must be a text"),
        (TABLES + "V = 1", "words.V: this must be a text"),
        (TABLES + r'V = "a\u0000"', "words.V: this must be one line"),
        (TABLES + '"V 2" = ""', "words: “V 2” is no label"),
        (TABLES + 'N-H = ""', "words: N-H has a - or ="),
        (TABLES + '[functions]\n-SUB = ""', "functions: -SUB has a - or ="),
        ('head_mark = "H"\n' + TABLES, "head_mark: H is not among the function tags"),
        ('rejected = ["AUX,", "FOO"]\n' + TABLES, "rejected: “AUX,” has a comma"),
        ('empties = ["*;"]\n' + TABLES, "empties: “*;” has a comma or semicolon"),
        (TABLES + '[heads]\nNP = ["N,Np"]', "heads.NP: “N,Np” has a comma"),
        ('rejected = ["NP-FOC"]\n' + TABLES, "rejected: NP-FOC has a - or ="),
        ('ignored = ["NP-VOC"]\n' + TABLES, "ignored: NP-VOC has a - or ="),
        ('rejected = ["Np"]\n' + TABLES, "rejected: the tag set allows Np"),
        ('rejected = ["-NONE-"]\n' + TABLES, "rejected: the tag set allows -NONE-"),
        ('rejected = ["H"]\n' + TABLES + '[functions]\nH = ""', "rejected: the tag set allows H"),
        (TABLES + 'head_mark = "H"', "words: head_mark is a setting"),
        (TABLES + 'title = "Ours"', "words: title is a setting"),
        (TABLES + 'PRP$ = ""', 'Put the label in quotes: "PRP$"'),
        (TABLES + '[heads]\nVP = ["N"]', "heads: VP is not among the phrase labels"),
        (TABLES + '[heads]\nNP = ["NN"]', "heads.NP: NN is not among the word tags"),
        (TABLES + '[merged]\nN = ["Nc"]', "merged.N: Nc is not among the word tags"),
        (TABLES + '[merged]\nN = ["Np"]\nNp = ["N"]', "merged.Np: Np is in another group"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(content, says):
    with pytest.raises(Refusal) as refused:
        tagset_files.parse(content if isinstance(content, bytes) else content.encode())
    assert says in str(refused.value)


def test_commas_and_semicolons_may_be_tags():
    read = tagset_files.parse(('ignored = [",", ";", "$,", "-LRB-"]\n' + TABLES).encode())
    assert read.ignored == [",", ";", "$,", "-LRB-"]


def test_a_name_may_be_listed_in_one_role_and_rejected_in_the_other():
    read = tagset_files.parse(('rejected = ["ADV-", "-NP", "-FOC"]\n' + TABLES + '[functions]\nADV = ""').encode())
    assert read.rejected == ["ADV", "NP", "FOC"]
    assert tagset_files.definition_of(read)["rejected"] == ["ADV-", "-NP", "FOC"]


@pytest.fixture
def files(tmp_path):
    """A corpus with the mistyped label PPLOC, and a tag set that allows it."""
    vtb = tagset.load("vtb")
    ours = replace(vtb, title="Của chúng tôi", phrases=vtb.phrases | {"PPLOC": ""})
    (tmp_path / "a.prd").write_bytes(TOO_LOW.encode())
    (tmp_path / "ours.toml").write_bytes(tagset_files.to_text(ours).encode())
    return tmp_path / "a.prd", tmp_path / "ours.toml"


def test_detect_takes_a_file(files):
    trees, ours = files
    assert "PPLOC is not in the tag set" in command("detect", trees, "--detector", "form").stdout
    done = command("detect", trees, "--detector", "form", "--tagset", ours)
    assert "PPLOC" not in done.stdout
    assert "Tag set: project (Của chúng tôi)" in done.stderr

    assert "one of: niivtb, penn, vtb, vlsp, own" in command("detect", trees, "--tagset", "vbt").stderr
    refused = command("detect", trees, "--tagset", trees)
    assert refused.returncode == 2
    assert "a.prd: Line 1 of the tag set is not valid TOML" in refused.stderr


def test_an_imported_set_outlives_later_imports_and_a_backup(files, tmp_path):
    trees, ours = files
    first, second = tmp_path / "first", tmp_path / "second"
    assert (
        "Tag set: project" in command("import", "a", trees, "--tagset", ours, "--detector", "form", data=first).stdout
    )
    assert command("backup", tmp_path / "backup", data=first).returncode == 0
    assert command("restore", tmp_path / "backup", data=second).returncode == 0
    assert "flagged: 0. Tag set: project" in command("import", "a", trees, "--detector", "form", data=second).stdout
    (corpus,) = json.loads(command("dumpdata", "corpora.corpus", data=second).stdout)
    assert corpus["fields"]["tagset_file"].encode() == ours.read_bytes()


def test_import_says_when_it_replaces_an_edited_set(files, tmp_path):
    trees, ours = files
    words, data = ("import", "a", trees, "--detector", "ec", "--tagset", ours), tmp_path / "data"
    assert "replaced" not in command(*words, data=data).stderr
    ours.write_bytes(TABLES.encode())
    assert "edited tag set, “Của chúng tôi”, was replaced" in command(*words, data=data).stderr
