"""Any rule that a page shows can be pasted into the search."""

import unicodedata
from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detection.detectors import checks
from detection.messages import Refusal
from detection.scan import Settings, scan
from detection.structure import sites
from detection.treebank import tagset
from detection.treebank.search import flag_names
from detection.treebank.search.index import Index
from tests.helpers import read
from tests.samples import DEMO, framed

TREES = [
    "(S (NP-SUB (N-H xe) (N đạp)) (VP (V-H đổ) (PP-LOC-1 (E-H ở) (NP (N-H chợ) (Np Bến_Thành)))) (. .))",
    "(S (NP-SUB (N-H Xe_đạp)) (VP (V-H đi) (NP-DOB (N-H phố) (PP-LOC (E ở) (NP (N-H nhà))))) (? ?))",
    "(S (NP (N-H Ðào_)) (VP (VP mua) (NP-DOB *T*-2) (AP (A mới)) (R rồi) (NP *E)))",
    "(S (NP-SUB-3 (N-Hbánh mì)) (VP (V-H hòa) (NP-DOB *T*-3)) (. .))",
]


def found(query, trees=TREES):
    """Return each match's label and first word."""
    forest = read(framed(trees))
    nodes = Index(forest, tagset.load("vtb")).search("rule", query)
    words = [next(word for word in forest.word[node:] if word) for node in nodes]
    return [f"{forest.labels[forest.label[n]]} {forest.words[word]}" for n, word in zip(nodes, words, strict=True)]


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ("NP -> N N", ["NP-SUB xe"]),
        ("NP->N Np", ["NP chợ"]),
        ("NP^PP → N", ["NP chợ", "NP nhà"]),  # a class
        ("NP^PP → N-H", ["NP nhà"]),
        ("NP^PP-LOC^VP → N-H ...", ["NP chợ"]),
        ("S -> NP VP .", ["S xe", "S mì"]),
        ("S -> ... VP ?", ["S Xe_đạp"]),
        ("PP -> E-H NP", ["PP-LOC-1 ở"]),
        ("PP-LOC-1 -> ...", ["PP-LOC-1 ở"]),
        ("VP → … NP-DOB … R …", ["VP mua"]),
        ("VP → … R … NP-DOB …", []),
        ("Np -> N N", []),
    ],
)
def test_a_rule_that_is_no_class_is_taken_as_written(query, matches):
    assert found(query) == matches


@pytest.mark.parametrize(
    ("name", "matches"),
    [
        ("PP-LOC ⇒ PP", ["PP-LOC-1 ở", "PP-LOC ở"]),
        ("N-Hbánh ⇒ N-H bánh…", ["N-Hbánh mì"]),
        ("VP ⇒ [VP V-H]", ["VP mua"]),
        ("VP ⇒ ?", ["VP mua"]),
        ("hoà: V-H ⇒ A-H /VP", ["V-H hòa"]),
        ("xe đạp: N-H ⇒ V-H /NP", []),
        ("NP ⇒ NP-SUB → N-H /S", ["NP Ðào_"]),
        ("NP-DOB ⇒ NP → *t* /VP", ["NP-DOB *T*-2", "NP-DOB *T*-3"]),
        ("A ⇒ A-H /AP", ["A mới"]),
        ("N ⇒ N-H /NP", ["N-Hbánh mì"]),  # the other phrases have a head
        ("PP → … E-H … ⇒ VP", ["PP-LOC-1 ở"]),
        ("PP → … E-H … ⇒ E", ["E-H ở"]),
        ("PP-LOC ↑ NP-DOB /VP", ["PP-LOC ở"]),
        ("PP-LOC ⇒ PP ↑ NP-DOB /S", ["PP-LOC ở"]),
        ("AP ↑ VP /S", []),  # it is at neither edge
        ("R ↓ AP /VP", ["R rồi"]),
        (". ↓ PP-LOC /S", [". ."]),
        ("N-H N ⇒ [NP N-H N] /NP-SUB", ["N-H xe"]),
        ("VP … R ⇒ [VP VP … R] /VP", ["VP mua"]),
        ("[NP N-H Np] ⇒ N-H Np /PP-LOC", ["NP chợ"]),
        ("VP → … AP R … ?", ["VP mua"]),
        ("S → NP … ?", ["S Ðào_"]),
        ("S → … VP ?", ["S Ðào_"]),
        ("xe | đạp ⇒ xe đạp", ["N-H xe"]),
        ("xe đạp ⇒ xe | đạp", ["N-H Xe_đạp"]),
        ("_x ⇒ x", ["N-H Ðào_"]),
        ("Ð (U+00D0) ⇒ Đ", ["N-H Ðào_"]),
        ("*E ⇒ *E*", ["NP *E"]),
        ("*T*-n ↛", ["NP-DOB *T*-2"]),
    ],
)
def test_the_name_of_a_flag_finds_the_nodes_that_stand_so(name, matches):
    assert found(name) == matches
    assert found(unicodedata.normalize("NFD", name.replace("⇒", "=>").replace("→", "->"))) == matches
    assert found(name, ["No tree."]) == []


def test_a_flag_about_raw_text_says_where_to_find_it():
    with pytest.raises(Refusal, match="filters of Review"):
        found("x ⇒ y (.raw)")


@pytest.mark.parametrize("query", [("pattern", "NP < Np"), ("word", "Bến Thành"), ("rule", "NP -> N N")])
def test_the_flag_of_a_check_finds_its_matches(query):
    index = Index(read(framed(TREES)), tagset.load("vtb"))
    (finding,) = checks.find(index, "Tên riêng", *query)
    assert index.search("rule", finding.flag.rule).tolist() == [finding.node]


def test_a_caret_may_be_a_part_of_a_label():
    assert found("N^A^S → N", ["(S (N^A (N a)))"]) == ["N^A a"]


def test_a_search_reaches_as_far_as_a_repair():
    assert flag_names.LEVELS == sites.LEVELS


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from([*"⇒→↑↓…?|:[]^∅", "NP", "N-H", "/S", "xe", "=>", "(.raw)", " ", " ", " "]), max_size=14)
)
def test_any_text_is_answered_or_refused(pieces):
    for text in ("".join(pieces), " ".join(pieces)):
        try:
            assert len(found(text, TREES[:1])) <= 12
        except Refusal as refusal:
            assert refusal.message.text()


def check_every_flag(forest, markov=1):
    study, findings = scan(forest, Settings(markov=markov))
    index, by_rule = Index(forest, study.tagset), defaultdict(set)
    for finding in findings:
        by_rule[finding.flag.rule].add(finding.node)
    assert by_rule
    assert [rule for rule, nodes in by_rule.items() if not nodes <= set(index.search("rule", rule).tolist())] == []
    counts = {link: each.reason.values[name] for each in findings for name, link in each.reason.links.items()}
    assert [link for link, n in counts.items() if link[0] == "rule" and len(index.search(*link)) != n] == []


@pytest.mark.parametrize("markov", [0, 1, 2])
def test_every_flag_of_the_demo_finds_its_nodes(markov):
    check_every_flag(read(DEMO), markov)


@pytest.mark.parametrize("name", ["ud-vtb.tar.gz", "icepahc.tar.gz"])
def test_every_flag_of_a_real_corpus_finds_its_nodes(shared, name):
    check_every_flag(read((shared / "corpora/native" / name).read_bytes(), name))


def test_a_flag_is_found_among_corrected_sentences_too(lead, odd):
    assert lead.get("search/", kind="rule", query="PPLOC => PP-LOC")["count"] == 1
    lead.correct(odd, "(N-H cô)", "(Np-H cô)")
    assert lead.get("search/", kind="rule", query="PPLOC => PP-LOC")["count"] == 1


def test_the_rules_that_the_editor_calls_attested_have_that_many_matches(lead, odd):
    sentence = lead.get(f"sentences/{odd['sentence']}/")
    rules = lead.post(f"sentences/{sentence['id']}/preview/", text=sentence["text"].replace("PPLOC", "PP"))["rules"]
    assert rules
    assert [lead.get("search/", kind="rule", query=each["rule"])["count"] for each in rules] == [
        each["count"] for each in rules
    ]
