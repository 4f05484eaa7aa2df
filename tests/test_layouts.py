"""Reading and writing the layouts of public treebanks. All samples are model-written."""

import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk import Tree

from detection.messages import Refusal
from detection.treebank import round_brackets, splicing, tagset
from detection.treebank.archives import File
from detection.treebank.brackets import masked, parts, unmasked
from detection.treebank.difference import real_words
from detection.treebank.documents import read_documents
from detection.treebank.edits import Edit
from detection.treebank.edits.apply import apply
from detection.treebank.layouts import notations
from detection.treebank.merging import merge
from detection.treebank.reader import read_forest
from detection.treebank.search.index import Index
from detection.treebank.trees import one_line, parse, tree_at, words_of
from detection.treebank.words import words_in
from detection.treebank.writer import write_like
from tests.helpers import read
from tests.samples import lay_out, trees

RAIN, SUN = "(S (NP (N mưa)) (VP (V rơi)))", "(S (NP (N nắng))\n   (VP (V lên)))"
WITH_LEMMAS = """( (META (ID-LOCAL veður,.1)
        (URL http://example.org/a_(b))
        (COMMENT ))
  (S0 (NP (lo_ft Stórir (lemma stór))
          (no_ft vindar (lemma vindur) (exp_seg vind-ar)))
      (VP (so_ft
  blása
  (lemma blása)))
      (grm .)))
"""
IN_BRACKETS = "7\t(S (NP (NN\t(air)) (NN\t(minum))) (VP (VB\t(kata)) (SBAR (0) (S (NP (*)) (JJ\t(sudah habis))))))\n"
WITH_FEATURES = "( (SENT (NP (D##lem=un|n=s## Un) (N##lem=arc-en-ciel|n=s## arc-en-ciel)) (V##lem=luire## luit)))\n"


def leaves(content, name="a.txt"):
    forest = read(content, name)
    return [None if i in forest.problems else forest.leaves(i) for i in range(len(forest.sizes))]


def corrected(content, *edits):
    """Return a file after edits of its first tree."""
    file = File("a.txt", content.encode())
    (document,) = read_documents([file])
    text = document.texts[0]
    for edit in edits:
        text = write_like(apply(parse(text), edit)[0], text)
    start, end, _line = document.places[0]
    return splicing.spliced(
        file.content, splicing.splices(file, "utf-8", [(start, end, text)], document.notations)
    ).decode()


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "layout",
    [
        "SNT.4.1\t{}\n",
        "first\t{}\n",
        "12 {}\n",
        "bài_7:  {}\n",
        "doc one\t3\t{}\n",
        "-41.5\t{}\n",
        "a.1,{}\n",
        "doc1\t7\t{}\n",
        "#2\t{}\n",
        "; ) hết\n{}\n",
        "a.1\t{}\t-41.5\tchecked\n",
        "```\n{}\n```\n",
        "a-17\n{}\n\n",
        "2 story_one\n-7.5\t-31.25\n{}\n\n",
        "-1.5e+02\n{}\n",
        "score: -3,5\n{}\n",
        "logprob=-Infinity\n{}\n",
        "; Mưa (to) rơi :)\n{}\n\n",
        "%% a comment (\n// another\n{}\n",
        "# sent_id = 4\n# text = (a\n{}\n",
        "<DOC>\n<DOCNO> 17 </DOCNO>\n<DATE> 2004\n<P>\n<S ID=4>\n{}\n</S>\n</P>\n</DOC>\n",
        "<TEXT><P><S ID=4>\n{}\n</S></P></TEXT>\n",
        '<?xml version="1.0"?>\n<head>\n\t<h>Tin (2)</h>\n\t<note>\nhai\ndòng\n</note>\n</head>\n{}\n',
        '<!-- a\nremark -->\n<seg id="4">{}</seg>\n',
        "<s id=4>\n; a comment\n-2.5\n{}\n</s>\n",
    ],
)
def test_what_stands_between_trees_is_no_sentence(layout, newline):
    content = "".join(map(layout.format, [RAIN, SUN, RAIN])).replace("\n", newline)
    assert leaves(content) == [["mưa", "rơi"], ["nắng", "lên"], ["mưa", "rơi"]]
    assert corrected(content, Edit("relabel", (0, 0), text="XP")) == content.replace("(NP", "(XP", 1)


@pytest.mark.parametrize("text", ["Câu chưa có cây", "2004", "; và rồi", "# 1", "<b>Tin</b> mới", "Điều\t(5) sai"])
def test_plain_text_in_a_frame_is_an_unparsed_sentence(text):
    (document,) = read_documents([File("a.prd", f"<s>\n{RAIN}\n</s>\n<s>\n{text}\n</s>\n".encode())])
    assert document.texts == [RAIN, text]


@pytest.mark.parametrize(
    "text",
    [
        "Câu chưa có cây .",
        "Năm 2004 mưa nhiều",
        "5 con mèo",
        "Mèo (con) ngủ",
        "S (N a))",
        "Tel: 8234567",
        "Nan",
        "<unk> là gì",
        "7\t",
        "<P>\nS (N a))\n</P>",
        "<seg id=2>\ntuyết rơi\n</seg>",
        "<seg id=2>tuyết rơi</seg>",
    ],
)
def test_a_line_of_text_among_trees_is_still_a_sentence(text):
    assert leaves(f"{RAIN}\n{text}\n{RAIN}\n") == [["mưa", "rơi"], None, ["mưa", "rơi"]]


def test_an_identifier_without_a_tree_is_a_sentence_even_at_the_top():
    assert leaves(f"a.1\tChưa có cây\na.2\t\na.3\t{RAIN}\n") == [None, None, ["mưa", "rơi"]]


def test_a_sentence_without_a_tree_keeps_its_identifier_out_of_its_text():
    (document,) = read_documents(
        [File("a.txt", f"a.1\t{RAIN}\na.2\tChưa có cây\na.3\t{RAIN[:-1]}\na.4\t{RAIN}".encode())]
    )
    assert document.texts == [RAIN, "Chưa có cây", RAIN[:-1], RAIN]


@pytest.mark.parametrize("word", [";", "#", "5", "<b>"])
def test_a_word_that_starts_its_line_is_no_comment(word):
    assert leaves(f"(S\n(N mưa)\n(X\n {word})\n)\n(S (N a) (X\n {word}))\n", "a.mrg") == [["mưa", word], ["a", word]]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (WITH_LEMMAS, ["Stórir", "vindar", "blása", "."]),
        ("(NP (NN (kue lapis)))", ["kue lapis"]),
        ("(S (VP (V-H (Sàng lọc))) (. (.)))", ["Sàng lọc", "."]),
        ("(S (NP (n a)) (VP (v b)))", ["a", "b"]),
        ("(sentence (sn (grup.nom (nc a))) (grup.verb (vm b)))", ["a", "b"]),
        ("(NP (M 1) (M 2))", ["1", "2"]),
        ("( (META (NP (N a) (N b)) (. .)) (ID x,.1))", ["a", "b", "."]),
        ("( (META (AUTHOR x) (DATE y)) (S (N a)))", ["a"]),
        ("( (META (URL x) (COMMENT see 1)))\n  (S (N a)))", ["a"]),
        ("( (META (URL x) (COMMENT )\n  (S (N a)))", ["a"]),
        (IN_BRACKETS, ["air", "minum", "kata", "0", "*", "sudah habis"]),
        (WITH_FEATURES, ["Un", "arc-en-ciel", "luit"]),
        ("(S (grm \\( (lemma \\()) (no a (lemma a)) (grm \\) (lemma \\))))", ["\\(", "a", "\\)"]),
        ("(S (grm ( (lemma ()) (no a (lemma a)) (grm ) (lemma ))))", ["(", "a", ")"]),
        ("(S (Z (()) (NN (a)) (NN (b)) (NN (c)) (Z ())))", ["(", "a", "b", "c", ")"]),
        ("(S (P##lem=(## -LRB-) (N##lem=#|a=b c## #) (###lem=### #))", ["-LRB-", "#", "#"]),
        ("(S (N ##ing) (## ##) (N a##b##))", ["##ing", "##", "a##b##"]),
        ("(IP (PU \u3000) (N 雨) (PU \u3000\u3000))", ["\u3000", "雨", "\u3000\u3000"]),
        ("(S (M 1) (CH )) (N mưa))", ["1", ")", "mưa"]),
        ("(S (CH () (N mưa))", ["(", "mưa"]),
        ("(S (CH )) (N mưa) (CH ( ))", [")", "mưa", "("]),
        ("(S (M 1\\)) (N mưa))", ["1\\)", "mưa"]),
        ("(S (N student(s)) (SYM \\))", ["student(s)", "\\"]),
        ("(NP (NP 물/NNG + (/SS + 차/NNG + )/SS) (R )/SS))", ["물/NNG + (/SS + 차/NNG + )/SS", ")/SS"]),
    ],
)
def test_words_are_read_whole(content, words):
    assert leaves(f"{content}\n" * 3) == [words] * 3


def test_a_tree_of_one_node_is_no_text_of_its_element():
    assert leaves("<P>\n(NP 책/NNG)\n</P>\n<P>(N a)</P>\n", "a.mrg") == [["책/NNG"], ["a"]]


@pytest.mark.parametrize(
    ("content", "old", "new", "plain"),
    [
        (IN_BRACKETS, "(air))", "(air)", "(NP (NN air (NN minum))"),
        (IN_BRACKETS, "(NN\t(minum", "NN (minum", "(NP (NN air) NN minum))"),
        (WITH_LEMMAS, "(lemma stór))", "(lemma stór) (grm ,))", "(lo_ft Stórir (grm ,))"),
    ],
)
def test_damage_in_a_notation_is_the_same_damage_without_it(content, old, new, plain):
    (document,) = read_documents([File("a.txt", (content + content.replace(old, new)).encode())])
    assert plain in document.texts[1]
    assert list(read_forest(document.texts).problems) == [1]


@pytest.mark.parametrize(
    ("new", "lemmas"),
    [
        ("(A to_lớn) (N ngựa) (V nằm)", "1 2|3|4"),
        ("(A to) (A lớn) (N ngự) (N a) (V nằm)", "1|2|3||4"),
        ("(A to) (N trâu) (V ngủ)", "1|3|4"),
        ("(A to) (A lớn) (M hai) (N trâu) (V ngủ)", "1|2||3|4"),
        ("(A to) (A lớn) (N ngựa) (N ngựa) (V ngủ)", "1|2|3||4"),
        ("(A to) (-NONE- lớn) (N ngựa) (V ngủ)", "1|2|3|4"),
        ("(X to) (X lớn_ngựa) (X ngủ)", "1|2 3|4"),
    ],
)
def test_lemmas_follow_their_words_through_several_changes(new, lemmas):
    original = "(S (A to (lemma 1)) (A lớn (lemma 2)) (N ngựa (lemma 3)) (V ngủ (lemma 4)))"
    written = notations.written(f"(S {new})", original, ["lemmas"])
    assert "|".join(re.findall(r"\(\S+ [^\s()]+(?: \(lemma ([\d ]+)\))?\)", written)) == lemmas


def test_a_slip_into_the_usual_notation_is_read_in_that():
    slipped = "8\t(S (NP (JJ b c) (NNP (PT Air))) (VP (VB d)))\n"
    assert leaves(IN_BRACKETS * 2 + slipped)[2] == ["b c", "PT Air", "d"]


def test_a_word_search_finds_a_bracket_in_any_spelling():
    forest = read("(S (CH () (CH \\() (CH -LRB-) (LBKT LBKT) (N a))\n(S (CH -RRB-))")
    assert len(Index(forest, tagset.choose(forest)).search("word", "(")) == 4


def test_a_sentence_of_compounds_alone_follows_its_file():
    assert leaves(IN_BRACKETS * 2 + "8\t(NP (NNP (Bank Desa)))\n")[2] == ["Bank Desa"]


@pytest.mark.parametrize(
    "broken",
    [
        "(S (NP (N mưa)) (VP (V)))",
        "(S (NP (N mưa)) (VP ))",
        "(S (M 1)) (N mưa))",  # either word could have the bracket
        "(S (CH )) (X a\\)) (N mưa)",
        "(S (CH \\() (N mưa) (CH \\))",
    ],
)
def test_a_broken_tree_is_not_taken_for_a_layout(broken):
    assert leaves(broken, "a.mrg") == [None]
    assert leaves(f"{RAIN}\n{broken}\n{RAIN}") == [["mưa", "rơi"], None, ["mưa", "rơi"]]


def test_a_phrase_called_meta_is_a_phrase():
    assert leaves(f"( (META (SYM =)) {RAIN})\n( {RAIN})\n( {RAIN})")[0] == ["=", "mưa", "rơi"]


@pytest.mark.parametrize(
    ("content", "edit", "old", "new"),
    [
        (WITH_FEATURES, Edit("relabel", (0, 0, 1), text="A"), "(N##", "(A##"),
        (WITH_FEATURES, Edit("respell", (0, 1), text="luisait"), "luit)", "luisait)"),
        (WITH_FEATURES, Edit("wrap", (0, 1), text="VN"), "(V##lem=luire## luit)", "(VN (V##lem=luire## luit))"),
        (WITH_FEATURES, Edit("split", (0, 0, 1), text="arc|-en-ciel"), " arc-en-ciel)", " arc) (N -en-ciel)"),
        (WITH_LEMMAS.replace("(COMMENT ))", "(COMMENT ))/"), Edit("relabel", (0,), text="S1"), "(S0", "(S1"),
        (WITH_LEMMAS, Edit("relabel", (0, 0, 1), text="no_et"), "no_ft", "no_et"),
        (WITH_LEMMAS, Edit("respell", (0, 1, 0), text="blésu"), "  blása\n", "  blésu\n"),
        (
            WITH_LEMMAS,
            Edit("join", (0, 0, 0)),
            "Stórir (lemma stór))\n          (no_ft vindar (lemma vindur) (exp_seg vind-ar))",
            "Stórir vindar (lemma stór vindur))",
        ),
        (IN_BRACKETS, Edit("relabel", (0, 0, 1), text="VB"), "(NN\t(minum", "(VB\t(minum"),
        (IN_BRACKETS, Edit("join", (0, 0, 0)), "air)) (NN\t(minum", "air minum"),
        (IN_BRACKETS, Edit("empty_before", (0, 0), text="NP *T*"), "(S (NP (NN", "(S (NP (*T*)) (NP (NN"),
        (IN_BRACKETS, Edit("wrap", (0, 1, 1, 0), text="WHNP"), "(0)", "(WHNP (-NONE- (0)))"),
        ("(S (N a) (CH ))\n   (PU \u3000))\n", Edit("relabel", (0, 1), text="RB"), "(CH", "(RB"),
    ],
)
def test_a_correction_changes_nothing_else(content, edit, old, new):
    assert corrected(content * 2, edit) == content.replace(old, new) + content


def test_a_word_keeps_its_features_when_an_empty_element_or_its_twin_changes():
    content = "(S (NP *) (N##a## x) (N##b## x) (N##c## x))"
    assert corrected(content, Edit("respell", (0, 1), text="y")) == content.replace("a## x", "a## y")
    moved = notations.written("(S (N x) (NP *) (N x) (N x))", content, ["features"])
    assert moved == "(S (N##a## x) (NP *) (N##b## x) (N##c## x))"


def test_a_repaired_tree_keeps_its_lemmas():
    broken = WITH_LEMMAS.replace("(lemma stór))", "(lemma stór)").strip()
    (document,) = read_documents([File("a.gld", f"{WITH_LEMMAS}\n{broken}".encode())])
    assert list(read_forest(document.texts).problems) == [1]
    assert notations.written(document.texts[0], broken, document.notations) == WITH_LEMMAS.strip()


def test_two_corrections_of_a_tree_with_a_bracket_word_are_joined():
    base = "(S (NP (N a) (CH ))) (VP (V b)))"
    merged = merge(base, base.replace("(NP", "(XP"), base.replace("(V b", "(A b"))
    assert one_line(parse(merged)[0]) == "(S (XP (N a) (CH ))) (VP (A b)))"


@pytest.mark.parametrize(
    ("typed", "spelling", "written"),
    [
        ("(", round_brackets.PENN, "-LRB-"),
        ("a\\)", round_brackets.PENN, "a-RRB-"),
        (")", round_brackets.ESCAPED, "\\)"),
        ("\\(", round_brackets.ESCAPED, "\\("),
        (")", round_brackets.BARE, ")"),
        ("1)", round_brackets.BARE, "1-RRB-"),
    ],
)
def test_a_typed_bracket_is_spelt(typed, spelling, written):
    assert round_brackets.spelt(typed, spelling) == written


UNSUPPORTED = {
    "discontinuous": "(S (VP (N 0=Cơm) (V 2=nấu)) (P 1=tôi))\n",
    "discontinuous ": "(S (VP (N 0) (V 2)) (P 1))\tCơm tôi nấu\n",
    "NEGRA": "%% word tag\n#FORMAT 4\n#BOS 7 0 0 1\nRegen\tNN\t--\tSB\t500\n(\t$(\t--\t--\t0\n#EOS 7\n",
    "TIGER-XML": '<corpus><s id="s7">\n<graph root="s7_500"><terminals><t word="Regen"/></terminals></graph></s>',
    "CoNLL-U": "# constituency = (S (N mưa))\r\n1\tMưa\tmưa\tNOUN\tN\t_\t0\troot\t_\t_\r\n",
    "no tags": "( (S (NP-SBJ A cold rain)\n  (VP fell\n  (PP-TMP at (NP night))) .))\n( (NP Grey skies))\n",
    "discontinuous  ": '(S ($( 0=") (N 2=cơm) (V 1=nấu))\n(S (N 0=a))\n',
    "no tags  ": "( (S (NP-SBJ He) (VP left) .))\n( (HEADING Results))\n",
    "quotation marks": '"a.1","(S (N mưa) (CH ""))"\n',
    "no tags ": "(S (NP học sinh) (VP ngủ))",
}


@pytest.mark.parametrize("name", ["a.txt", "a.mrg", "a.xml"])
@pytest.mark.parametrize("named", UNSUPPORTED)
def test_what_cannot_be_represented_is_refused_by_name(named, name):
    notes = [File(f"{number}.txt", b"notes") for number in range(9)]
    file = File(name, UNSUPPORTED[named].encode())
    with pytest.raises(Refusal, match=f"{name}: .*{named.strip()}"):
        read_documents([*notes, file])
    passed_over, _trees = read_documents([file, File("b.mrg", RAIN.encode())])
    assert (passed_over.texts, named.strip() in passed_over.unread.text()) == ([], True)


def test_a_format_is_named_whatever_its_encoding():
    with pytest.raises(Refusal, match="NEGRA"):
        read("#BOS 1\nStraße\tNN\t--\t--\t0\n#EOS 1\n".encode("latin-1"), "a.export")


def in_notation(tree, notation):
    """Write a tree with a lemma, features or brackets for each word, which name the word's place."""
    tree = tree.copy(deep=True)
    for number, leaf in enumerate(tree.subtrees(lambda node: isinstance(node[0], str))):
        if "features" in notation:
            leaf.set_label(f"{leaf.label()}##n={number}##")
        if "lemmas" in notation:
            leaf[0] += f" (lemma n={number})"
        if "brackets" in notation:
            leaf[0] = f"({leaf[0]})"
    return tree


WORDS = ("mưa", "gió", "bão", "học sinh", "*T*-1", "#", "\\(", "\\)", "5")


@settings(max_examples=300)
@given(
    st.lists(trees(WORDS), min_size=1, max_size=3),
    st.sampled_from([["features"], ["lemmas"], ["brackets"], ["features", "lemmas"]]),
    st.sampled_from(["line", "tight", "indented"]),
    st.sampled_from(["{}\n", "s.1\t{}\n", "<s>\n{}\n</s>\n", "; (\n-1.5\n{}\n\n"]),
    st.data(),
)
def test_any_notation_is_read_and_outlives_a_new_structure(sample, notation, style, frame, data):
    sample = [*sample, parse(f"(S {'(N mưa) ' * 20})")]
    content = "".join(frame.format(lay_out(in_notation(tree, notation), style)) for tree in sample)
    (document,) = read_documents([File("a.txt", content.encode())])
    assert [parse(text) for text in document.texts] == sample
    assert notations.written(document.texts[0], document.written[0], document.notations) == document.written[0]

    tags = st.sampled_from(["N", "V-H"])
    flat = Tree("", [Tree("XP", [Tree(data.draw(tags), [word]) for word in sample[0].leaves()])])
    written = notations.written(write_like(flat, document.texts[0]), document.written[0], document.notations)
    assert "".join(written.split()) == "".join(one_line(in_notation(flat, notation)).split())


@settings(max_examples=300)
@given(trees(("mưa", "(", ")", "\\(", "\\)", "(/SS", ")/SS", "a(b)", "\u3000")), st.sampled_from(["line", "indented"]))
def test_brackets_and_wide_spaces_as_words_are_read_and_written(tree, style):
    text = lay_out(tree, style)
    forest = read(f"{RAIN}\n{text}\n{text}\n{RAIN}")
    assert [tree_at(forest, i) for i in range(len(forest.sizes))] == [parse(RAIN), tree, tree, parse(RAIN)]
    assert write_like(tree, text) == text


@given(trees(("mưa", "*T*", "*", "0", "a b")), st.data())
def test_trees_texts_and_forests_agree_on_the_words(tree, data):
    for node in list(tree.subtrees())[1:]:
        node.set_label(data.draw(st.sampled_from([node.label(), node.label(), "CODE", "ID", "C", "-NONE-"])))
    text = one_line(tree)
    assert words_of(tree) == words_in(text) == real_words(read_forest([text]), 0)


NOISE = [*"(()) \n\t\\#;1/a\u3000", "(S ", "(N x)", "(lemma y)", "##f##", "(META ", "<p>", "</p>", "<s>", "/SS", "0="]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(NOISE), max_size=40).map("".join))
def test_no_noise_breaks_the_reader_or_the_writer(noise):
    assert unmasked(masked(noise)) == noise
    assert "".join(unmasked("".join(parts(noise))).split()) == "".join(noise.split())
    (document,) = read_documents([File("a.prd", f"{RAIN}\n{RAIN}\n{RAIN}\n\n{noise}".encode())])
    forest = read_forest(document.texts)
    assert document.texts[:2] == [RAIN, RAIN]
    for i, text in enumerate(document.texts):
        if i not in forest.problems:
            assert parse(write_like(tree_at(forest, i), text)) == tree_at(forest, i)
            assert parts(notations.written(text, document.written[i], document.notations)) == parts(document.written[i])


def test_the_shared_layouts(shared):
    command = f"{sys.executable} -m vtbreview convert --to jsonl"
    check = [sys.executable, shared / "cases/check.py", command, shared / "cases/layouts"]
    assert subprocess.run(check, capture_output=True).returncode == 0
