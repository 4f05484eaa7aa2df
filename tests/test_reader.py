import gzip
import io
import subprocess
import sys
import tarfile
import zipfile

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from nltk import Tree

from detection import limits
from detection.messages import Refusal
from detection.treebank.archives import File, unpack
from detection.treebank.documents import read_documents
from detection.treebank.formats import Source, convert
from detection.treebank.labels import fold
from detection.treebank.trees import forest_of, parse, tree_at, walk
from tests.helpers import read
from tests.samples import lay_out, trees

GOOD = "(S (NP (N mưa)) (VP (V rơi)))"
DAMAGE = {
    "unclosed": lambda text: text[:-1],
    "overclosed": lambda text: text + ")",
    "stray": lambda text: text[:-1] + " x)",
    "childless": lambda text: text[:-1] + " (NP ))",
}


@settings(max_examples=400)
@given(
    st.lists(trees(), min_size=1, max_size=4),
    st.sampled_from(["line", "tight", "indented", "flush"]),
    st.sampled_from(["<s>\n{}\n</s>\n", "<s id=7>{}</s>", "{}\n", "{}\n\n", "/* (a */\n{}\n"]),
    st.booleans(),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([None, *DAMAGE]),
    st.integers(0, 3),
)
def test_any_mix_of_layout_encoding_and_damage(sample, style, frame, wrapped, newline, encoding, damage, victim):
    texts = [lay_out(tree if wrapped else tree[0], style) for tree in sample]
    if style == "flush" and not wrapped and "<s" not in frame and damage:
        # Nothing could tell an inner S at the margin from the start of the next sentence.
        texts = [text.replace("\n(S\n", " (S\n") for text in texts]
    victim %= len(texts)
    assume(damage != "overclosed" or "\\)" not in texts[victim])  # that is a word which ends in an escaped bracket
    if damage:
        texts[victim] = DAMAGE[damage](texts[victim])
    forest = read("".join(map(frame.format, texts)).replace("\n", newline).encode(encoding))
    assert len(forest.sizes) == len(sample)
    assert list(forest.problems) == ([victim] if damage else [])
    for i, tree in enumerate(sample):
        assert i in forest.problems or tree_at(forest, i) == tree


@given(st.lists(trees(), min_size=1, max_size=3))
def test_the_arrays_describe_the_trees(sample):
    forest = forest_of(sample)
    nodes = [(tree, path, node) for tree in sample for path, node in walk(tree)]
    for i, (tree, path, node) in enumerate(nodes):
        assert forest.path(i) == path
        assert forest.after[i] - i == len(list(node.subtrees()))
        assert not path or nodes[forest.mother[i]][2] is tree[path[:-1]]
    assert all(len(forest.key_paths(i)) == forest.sizes[i] for i in range(len(sample)))


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"(()) \n\nab", "\n\t", "<s>", "</s>", "(S ", "(N x)"]), max_size=40).map("".join))
def test_no_text_is_lost_or_read_twice(noise):
    text = f"{GOOD}\n{noise}"
    (document,) = read_documents([File("a.prd", text.encode())])
    read(text)
    assert "".join("".join(document.texts).split()).replace("<s>", "").replace("</s>", "") == (
        "".join(text.replace("<s>", "").replace("</s>", "").split())
    )


@pytest.mark.parametrize("word", ["<s>", "<s>_mưa", "mưa </s> rơi", "<s>mưa</s>_to", "<S id=1> mưa"])
@pytest.mark.parametrize("frame", ["{}\n", "<s>\n{}\n</s>\n", "<s>{}</s>"])
def test_a_frame_inside_a_word_is_no_frame(word, frame):
    forest = read(frame.format(f"(S (N mưa) (S (N {word})))") * 2)
    assert [forest.leaves(i) for i in range(len(forest.sizes))] == [["mưa", word]] * 2


def test_a_frame_beside_a_loose_bracket_is_still_one():
    texts = ["a) Trời mưa", "(S (N mưa", "b) Trời nắng", GOOD]
    (document,) = read_documents([File("a.prd", "".join(f"<s>{text}</s>\n" for text in texts).encode())])
    assert list(document.texts) == texts


def test_an_unclosed_tree_does_not_swallow_a_later_overclosed_one():
    forest = read("\n".join([GOOD[:-1], GOOD, "(NP (N tin))", GOOD, GOOD + ")", GOOD]))
    assert (len(forest.sizes), sorted(forest.problems)) == (6, [0, 4])


@pytest.mark.parametrize(
    "text",
    [
        f"Treebank (version 2)\n\n{GOOD}\n{GOOD}",
        f"\ufeff{GOOD}\n\ufeff{GOOD}\n",
        f"{GOOD}\ufeff{GOOD}",
        f"<s>\n{GOOD}\n</s>\n{GOOD}",
        f"<s>\n{GOOD}\n<s>\n{GOOD}",
        f"  {GOOD}\n  {GOOD}\n\x1a",
        f"{GOOD}\n{GOOD}".replace(" ", "\xa0"),
    ],
)
def test_files_as_people_save_them(text):
    forest = read(text)
    assert [forest.leaves(i) for i in range(len(forest.sizes))] == [["mưa", "rơi"]] * 2


@pytest.mark.parametrize("content", ["(S (N café))".encode("cp1252"), "(S (N a))".encode("utf-16-le")])
def test_an_unnamed_encoding_is_refused(content):
    with pytest.raises(Refusal, match=r"a\.prd, line 1.*--encoding"):
        read(content)


def test_a_named_encoding_is_used():
    assert read("(S (N café))".encode("cp1252"), encoding="latin1").leaves(0) == ["café"]


def test_a_tree_past_the_limits_is_kept_as_unreadable():
    deep = "(S " * (limits.TREE_DEPTH + 200) + "x" + ")" * (limits.TREE_DEPTH + 200)
    forest = read(f"{deep}\n(S {'(N x)' * limits.TREE_NODES})\n{GOOD}")
    assert all("limits" in forest.problems[i].message.text() for i in (0, 1))
    assert forest.leaves(2) == ["mưa", "rơi"]


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def test_files_without_trees_are_listed_and_not_scanned():
    members = {"c/1.PRD": GOOD, "c/1.raw": "<s>\n(Ảnh minh họa)\n</s>", "README": GOOD, "__MACOSX/._1.prd": b"\0\xff"}
    documents = read_documents([File("x.ZIP", zipped(members | {"c/2.mrg.gz": gzip.compress(GOOD.encode())}))])
    counts = {document.name: len(document.texts) for document in documents}
    assert counts == {"c/1.PRD": 1, "c/1.raw": 0, "README": 0, "__MACOSX/._1.prd": 0, "c/2.mrg": 1}


def test_archives_cannot_leave_their_folder_or_follow_links():
    with pytest.raises(Refusal, match="outside its folder"):
        unpack([File("x.zip", zipped({"../a.prd": GOOD}))])
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        link = tarfile.TarInfo("a.prd")
        link.type, link.linkname = tarfile.SYMTYPE, "elsewhere"
        archive.addfile(link)
    with pytest.raises(Refusal, match="holds a link"):
        unpack([File("x.tar.gz", stream.getvalue())])


@pytest.mark.parametrize("name", ["x.zip", "x.tar.gz", "x.gz"])
def test_a_damaged_archive_is_named(name):
    with pytest.raises(Refusal, match=f"{name} cannot be unpacked"):
        unpack([File(name, gzip.compress(GOOD.encode() * 50)[:-12])])


@given(st.lists(trees(), min_size=1, max_size=3))
def test_conversions_read_back(sample):
    forest, blanks = forest_of(sample), [Source("", 0, "", "")] * len(sample)
    again = read(b"".join(convert(forest, blanks, "vtb")))
    assert [tree_at(again, i) for i in range(len(sample))] == sample
    for tree, line in zip(sample, convert(forest, blanks, "penn"), strict=True):
        assert Tree.fromstring(line.decode()).leaves() == [word.replace(" ", "_") for word in tree.leaves()]


def test_spellings_fold_together():
    assert fold("Hòa_bình") == fold("hoa\u0300 bi\u0300nh")
    assert fold("\u00d0à") == fold("Đà") != fold("Đá")
    assert parse("(NP (Np Hà Nội))")[0, 0, 0] == "Hà Nội"


def test_the_shared_cases(shared):
    check = [sys.executable, shared / "cases/check.py", f"{sys.executable} -m vtbreview convert --to jsonl"]
    assert "15 of 15" in subprocess.run(check, capture_output=True, text=True).stdout
