import subprocess
from contextlib import suppress

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from detection.messages import Refusal
from detection.treebank import splicing, tagset
from detection.treebank.archives import File
from detection.treebank.documents import read_document
from detection.treebank.edits import Edit
from detection.treebank.edits.apply import OPERATIONS, WORD_OPERATIONS, apply
from detection.treebank.edits.repeat import generalise
from detection.treebank.merging import merge
from detection.treebank.search.index import Index
from detection.treebank.trees import forest_of, one_line, parse, walk, words_of
from detection.treebank.writer import write_like
from tests.helpers import read
from tests.samples import LOW, framed, lay_out, trees

TEXTS = {"empty_before": "NP *E*", "empty_after": "NP *T*", "split": "học|sinh", "join": "_", "head": "H"}
TREE = "(S (NP (N-H học sinh) (A giỏi)) (VP (V-H đi) (NP *T*) (PP (E ra) (N phố))))"


@st.composite
def edited(draw):
    tree = draw(trees())
    paths = st.sampled_from([path for path, _node in walk(tree)])
    op = draw(st.sampled_from(sorted(OPERATIONS)))
    edit = Edit(op, draw(paths), draw(st.sampled_from([1, 1, 2])), TEXTS.get(op, "XP"), draw(paths))
    try:
        return tree, edit, apply(tree, edit)[0]
    except Refusal:
        assume(False)


@settings(max_examples=400)
@given(edited(), st.sampled_from(["line", "tight", "indented"]), st.booleans())
def test_an_edit_reads_back_keeps_its_words_and_undoes(case, style, wrapped):
    tree, edit, result = case
    original = lay_out(tree if wrapped else tree[0], style)
    assert write_like(tree, original) == original
    written = write_like(result, original)
    assert parse(written) == result
    assert len(read(f"{written}\n{written}").sizes) == 2
    assert ("\n" in written) <= ("\n" in original)
    assert edit.op in WORD_OPERATIONS or words_of(result) == words_of(tree)
    assert parse(write_like(tree, written)) == tree


@settings(max_examples=300)
@given(edited())
def test_a_repeated_fix_finds_and_mends_its_own_example(case):
    tree, _edit, result = case
    if fix := generalise(tree, result, tagset.load("vtb")):
        forest = forest_of([tree])
        paths = forest.paths(Index(forest, tagset.load("vtb")).search("pattern", fix[0]))
        mended = one_line(apply(tree, fix.edit._replace(path=fix.mended))[0])
        assert fix.mended in paths
        assert one_line(result).replace("-1", "") == mended.replace("-1", "")


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (Edit("category", (0, 0, 0), text="Np"), "(N-H học", "(Np-H học"),
        (Edit("function", (0, 0), text="SUB"), "(S (NP", "(S (NP-SUB"),
        (Edit("head", (0, 0, 1)), "(N-H học sinh) (A ", "(N học sinh) (A-H "),
        (Edit("wrap", (0, 0, 1), text="AP"), "(A giỏi)", "(AP (A giỏi))"),
        (Edit("unwrap", (0, 1, 2)), "(PP (E ra) (N phố))", "(E ra) (N phố)"),
        (Edit("raise", (0, 1, 2)), " (PP (E ra) (N phố))))", ") (PP (E ra) (N phố)))"),
        (Edit("lower_right", (0, 1, 1)), "(NP *T*) (PP", "(PP (NP *T*)"),
        (Edit("remove_empty", (0, 1, 1)), " (NP *T*)", ""),
        (Edit("split", (0, 0, 0), text="học|sinh"), "học sinh)", "học) (N sinh)"),
        (Edit("join", (0, 1, 2, 0)), "ra) (N phố", "ra phố"),
        (Edit("coindex", (0, 1, 1), target=(0, 0)), TREE, TREE.replace("*T*", "*T*-1").replace("(S (NP", "(S (NP-1")),
    ],
)
def test_each_edit(edit, old, new):
    assert write_like(apply(parse(TREE), edit)[0], TREE) == TREE.replace(old, new)


def test_branches_cannot_cross():
    with pytest.raises(Refusal, match="cross"):
        apply(parse(TREE), Edit("move", (0, 0, 0), target=(0, 1)))


def test_a_raised_phrase_is_indented_under_its_new_sisters():
    text = LOW.format("tôi")
    assert write_like(apply(parse(text), Edit("raise", (0, 1, 1, 1)))[0], text).splitlines()[2:5] == [
        "       (NP-DOB (N-H truyện))",
        "       (PP-LOC (E-H ở)",
        "               (NP (N-H trường))))",
    ]


@pytest.mark.parametrize("name", ["craft", "icepahc", "niivtb", "ud-vtb"])
def test_real_trees_are_written_as_they_were(shared, name):
    from detection.treebank.documents import read_documents

    documents = read_documents([File("x.tgz", (shared / f"corpora/native/{name}.tar.gz").read_bytes())])
    for text in documents[0].texts[:150]:
        assert write_like(parse(text), text) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_git_applies_the_patch(tmp_path, encoding, newline):
    text = framed([LOW.format(n) for n in range(6)]).strip().replace("\n", newline)
    file = File("bài 1.prd", text.encode(encoding))
    document = read_document(file, "utf-8")
    news = {0: "(S (N một))", 1: f"(S (N hai){newline} (N ba))", 5: LOW.format("x").replace("\n", newline)}
    changes = splicing.splices(file, document.encoding, [(*document.places[i][:2], new) for i, new in news.items()])
    for i, new in news.items():
        text = text.replace(document.texts[i], new)
    assert splicing.spliced(file.content, changes) == text.encode(encoding)
    (tmp_path / file.name).write_bytes(file.content)
    subprocess.run(["git", "apply"], input=b"".join(splicing.patch(file, changes)), cwd=tmp_path, check=True)
    assert (tmp_path / file.name).read_bytes() == text.encode(encoding)


@given(trees(), st.data())
def test_a_change_of_label_and_any_other_edit_merge_to_both_or_not_at_all(tree, data):
    paths = [path for path, _node in walk(tree) if path]
    relabel = Edit("relabel", data.draw(st.sampled_from(paths)), text="NEW")
    other = Edit(
        data.draw(st.sampled_from(["wrap", "unwrap", "raise", "lower_left"])),
        data.draw(st.sampled_from(paths)),
        text="NP",
    )
    with suppress(Refusal):
        ours, theirs = apply(tree, relabel)[0], apply(tree, other)[0]
        if merged := merge(one_line(tree), one_line(ours), one_line(theirs)):
            assert parse(merged) == apply(ours, other)[0]
