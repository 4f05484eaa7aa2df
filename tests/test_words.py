"""Errors in words and missing head marks, each judged by the corpus's own usage."""

import unicodedata

import pytest

from detection.findings import Kind
from detection.messages import Refusal
from detection.scan import Settings, scan, suggested
from detection.treebank.edits import Edit
from detection.treebank.edits.apply import apply
from detection.treebank.search.index import Index
from detection.treebank.trees import one_line, parse
from tests.helpers import read

CLAUSE = "(S (NP-SUB (N-H mẹ)) (VP (V-H mua) {}) (. .))"
USUAL = [
    "(NP-DOB (M 1.000) (N-H xe đạp))",
    "(NP-DOB (Nc cô) (N-H gái))",
    "(NP-DOB (N-H điện thoại di động) (AP (R rất) (A-H đẹp)))",
    "(NP-DOB (L một số) (N-H hoa))",
    "(NP-DOB (M một) (N-H anh hùng))",
    "(NP-DOB (M hai) (N-H số))",
    "(PP-LOC (E-H ở) (NP (Np-H Đà Nẵng)))",
    "(NP-DOB *E*)",
]


def corpus(*phrases):
    return "\n".join(CLAUSE.format(phrase) for phrase in [*phrases, *USUAL * 12])


def underscored(text):
    tree = parse(f"(X {text})")
    for node in tree.subtrees(lambda node: isinstance(node[0], str)):
        node[0] = node[0].replace(" ", "_")
    return "\n".join(map(one_line, tree[0]))


def mended(text, detector="word"):
    """Return each flagged tree after its first fix, having checked the counts in its reason."""
    study, findings = scan(read(text), Settings(detector))
    forest, index = study.forest, Index(study.forest, study.tagset)
    for finding in findings:
        assert finding.kind == {"word": Kind.WORD, "head": Kind.HEAD_MARK}[detector]
        assert finding.fixes[0].title.text().startswith("Change the words") == (detector == "word")
        for name in ("times", "usual_times"):
            assert len(index.search(*finding.reason.links[name])) == finding.reason.values[name]
    return [suggested(forest, each, forest.path(each.node))[2:-1] for each in findings]


@pytest.mark.parametrize("write", [str, underscored])
@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("(NP (N-H xe) (V đạp))", "(NP (N-H xe đạp))"),
        ("(NP (Nc Xe) (V-H-1 đạp))", "(NP (N-H-1 Xe đạp))"),
        ("(NP (N-H điện thoại) (V di) (V động))", "(NP (N-H điện thoại di động))"),
        ("(NP (N-H Cô gái))", "(NP (Nc Cô) (N-H gái))"),
        ("(NP (N-H áo) (N cô gái))", "(NP (N-H áo) (Nc cô) (N gái))"),
        ("(NP (N-H _hoa))", "(NP (N-H hoa))"),
        ("(NP (Ny-H TP.__HCM))", "(NP (Ny-H TP. HCM))"),
        ("(NP (M-H 2 . 500))", "(NP (M-H 2.500))"),
        ("(NP (Np-H \u00d0à Lạt))", "(NP (Np-H Đà Lạt))"),
        ("(NP (N-H h\u043e\u0430))", "(NP (N-H hoa))"),
        ("(NP-DOB *E)", "(NP-DOB *E*)"),
        ("(NP-DOB E*-1)", "(NP-DOB *E*-1)"),
    ],
)
def test_a_damaged_word_is_written_as_the_corpus_writes_it(wrong, right, write):
    assert mended(write(corpus(wrong))) == [write(CLAUSE.format(right))]


@pytest.mark.parametrize(
    "sound",
    [
        ["(PP (E-H lên) (NP (N-H xe))) (V đạp)"],
        ["(NP-DOB (M một) (N-H số))"],
        ["(NP (N-H anh) (Np Hùng))"],
        ["(NP (N-H xe) (V đạp))"] * 3,
        [unicodedata.normalize("NFD", "(NP (N-H xe đạp))"), "(NP (N-H hoà) (N hòa) (N xe_đạp))"],
        ["(NP (N-H Москва) (N NF-κΒ) (N μm) (N ___))"],
        ["(NP (M-H 2 . 500))"] * 70,
    ],
)
def test_other_constructions_spellings_and_conventions_are_no_errors(sound):
    assert mended(corpus(*sound)) == []


def test_eth_is_right_in_icelandic():
    text = "(IP (PRO það) (VB verða))\n" * 20 + "(IP (PRO þ\u0430ð) (NPR Đorđe))"
    assert mended(text) == ["(IP (PRO það) (NPR Đorđe))"]


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("(AP (A đẹp))", "(AP (A-H đẹp))"),
        ("(NP-DOB (Nc cô) (N-1 gái))", "(NP-DOB (Nc cô) (N-H-1 gái))"),
        ("(NP (M ba) (N áo) (N len))", "(NP (M ba) (N-H áo) (N len))"),
    ],
)
def test_the_daughter_that_lacks_its_head_mark_gets_it(wrong, right):
    assert mended(corpus(wrong), "head") == [CLAUSE.format(right)]


@pytest.mark.parametrize(
    "sound",
    [
        ["(NP (NP (N-H áo)) (C và) (NP (N-H mũ)))"],
        ["(NP (N áo) (C và) (N mũ))"] * 3,
        ["(NP (N *E*))"],
        ["(NP (NH áo) (N len))"],
    ],
)
def test_phrases_that_take_no_head_mark_are_left_alone(sound):
    assert mended(corpus(*sound), "head") == []


def test_heads_are_found_by_the_corpus_own_mark_and_only_if_it_has_one():
    text = "(SATZ (AJP (ADV sehr) (ADJD-HD gut)))\n" * 9 + "(SATZ (AJP (ADV so) (ADJD alt)))"
    assert mended(text, "head") == ["(SATZ (AJP (ADV so) (ADJD-HD alt)))"]
    assert mended(text.replace("-HD", ""), "head") == []


@pytest.mark.parametrize(
    "edit",
    [
        Edit("resegment", (0, 0), 2, "(N-H xe)"),
        Edit("resegment", (0, 0), 2, "(N xe đạp)"),
        Edit("resegment", (0, 0), 2, "(NP (N-H xe đạp))"),
        Edit("insert_after", (0, 0), text="mới"),
        Edit("insert_after", (0, 0), text="(A mới)) (X (A cũ)"),
        Edit("remove_word", (0, 0), text="đạp"),
    ],
)
def test_an_edit_of_words_refuses_to_lose_text_or_a_head_mark(edit):
    with pytest.raises(Refusal):
        apply(parse("(NP (N-H xe) (V đạp))"), edit)
