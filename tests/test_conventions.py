"""Which labels are conventions of a corpus and which are slips, under each kind of tag set. Model-written trees."""

from dataclasses import replace
from itertools import product

import pytest

from detection.detectors import DETECTORS
from detection.findings import Study
from detection.treebank.own_labels import labels_in_use
from detection.treebank.reader import read_forest
from detection.treebank.tagset import choose, load
from detection.treebank.unlisted import Unlisted, regular_unlisted
from tests.helpers import read
from tests.test_form import BUYING, as_object, fixed

BOTH = pytest.mark.parametrize("tagset", ["penn", "own"])


def clause(subject="(NP-SBJ (DT the) (NN hen))", verb="(VBZ sees)", thing="egg"):
    return f"(S {subject} (VP {verb} (NP (DT a) (NN {thing}))) (. .))"


ENGLISH = [
    clause(f"(NP-SBJ (DT the) (NN {animal}))", f"(VBZ {verb})", thing)
    for animal, verb, thing in product(["hen", "fox", "owl", "ewe"], ["sees", "has"], ["egg", "nut", "pear"])
]
WITH_AUX = [clause(verb="(AUX has)")] * 5
KOREAN = [
    f"(S (NP_SBJ {who}/NNG + 이/JKS) (VP (NP_OBJ (DP 그/MM) (NP_OBJ {what}/NNG + 을/JKO)) (VP {verb}/VV + 다/EF)))"
    for who, what, verb in product(["학생", "동생", "손님"], ["책", "옷"], ["찾", "받", "읽"])
]


def studied(trees, tagset, rejected=()):
    forest = read("\n".join(trees))
    return Study(forest, replace(choose(forest, tagset), rejected=list(rejected)))


def flags(trees, tagset, rejected=(), detector="form"):
    return [each.flag.rule for each in DETECTORS[detector].find(studied(trees, tagset, rejected))]


def unlisted(trees, tagset="penn", rejected=()):
    study = studied(trees, tagset, rejected)
    return regular_unlisted(study.forest, study.tagset)


def suggested_labels(study):
    return [fix.edit.text for finding in DETECTORS["all"].find(study) for fix in finding.fixes]


@pytest.mark.parametrize(
    ("trees", "question"),
    [
        (WITH_AUX, Unlisted("AUX", "words", 5)),
        ([*WITH_AUX, clause(verb="(AUX-TPC-1 has)")], Unlisted("AUX", "words", 6)),
        ([clause("(NP-SBJ (DP (DT the) (NN hen)))")] * 3, Unlisted("DP", "phrases", 3)),
        (
            [clause(f"({name}-FOC (NN hen))") for name in ("NP", "NP-SBJ", "PP", "ADVP")],
            Unlisted("FOC", "functions", 4),
        ),
        ([clause("(NP-SBJ (NN hen)) (CND *)")] * 3, Unlisted("CND", "words", 3)),
    ],
)
def test_a_regular_label_is_one_question_and_no_flag(trees, question):
    assert unlisted([*ENGLISH, *trees]) == [question]
    assert flags([*ENGLISH, *trees], "penn") == []


def test_a_regular_label_near_a_commoner_one_is_told_by_its_own_words():
    verbs = ["being"] * 4 + [f"doing{number}" for number in range(6)]
    trees = [*ENGLISH * 3, *(clause(verb=f"(VBX {verb})") for verb in verbs)]
    assert (unlisted(trees), flags(trees, "penn")) == ([Unlisted("VBX", "words", 10)], [])


def test_a_label_in_the_places_of_a_commoner_one_is_regular_once_it_is_too_frequent_for_a_typo():
    second = clause("(NP-SB2 (DT the) (NN hen))")
    assert unlisted([*ENGLISH * 20, *[second] * 40]) == [Unlisted("SB2", "functions", 40)]
    assert unlisted([*ENGLISH * 20, *[second] * 10]) == []


@pytest.mark.parametrize("subjects", [["NPSBJ"] * 5, ["NP-SJB"] * 4, ["NP-SBK", "NP-SBK-1", "NP-SBK-TMP"], ["NP-QQQ"]])
def test_a_typo_is_a_flag_and_no_question_though_it_is_repeated(subjects):
    trees = [*ENGLISH, *(clause(f"({label} (DT the) (NN hen))") for label in subjects)]
    assert (unlisted(trees), len(flags(trees, "penn"))) == ([], len(subjects))


def test_nothing_is_asked_without_a_tag_set_without_trees_or_about_metadata():
    assert unlisted([*ENGLISH, *WITH_AUX], "own") == []
    assert regular_unlisted(read_forest([]), load("penn")) == []
    assert unlisted([f"( {tree} (CODE <p>) (ID hen,{number}))" for number, tree in enumerate(ENGLISH)]) == []


def test_a_corpus_of_one_regular_label_gets_no_suggestion_of_a_label_that_it_lacks():
    trees = [f"(S (NP (DT the) (NN {noun})) (VP (AUX was) (ADJP (JJ wet))) (. .))" for noun in ("hen", "fox", "owl")]
    assert suggested_labels(studied(trees, "penn")) == []
    assert suggested_labels(studied(trees, "penn", ["AUX"])) == []
    assert flags(trees, "penn", ["AUX"]) == ["AUX ⇒ ?"] * 3


@pytest.mark.parametrize(
    ("trees", "rejected", "flag"),
    [
        (WITH_AUX, "AUX", "AUX ⇒ VBZ"),
        ([clause("(NP-SBJ-FOC (DT the) (NN hen))")] * 5, "FOC", "NP-SBJ-FOC ⇒ NP-SBJ"),
        ([clause("(NP-SBJ (NN hen)) (CND *)")] * 5, "CND", "CND ⇒ ?"),
    ],
)
def test_a_rejected_label_is_flagged_with_what_the_corpus_has_in_its_place(trees, rejected, flag):
    assert unlisted([*ENGLISH, *trees], rejected=[rejected]) == []
    assert flags([*ENGLISH, *trees], "penn", [rejected]) == [flag] * 5


def test_a_rarer_label_is_not_suggested_for_a_rejected_one_by_its_spelling():
    trees = [*ENGLISH, *[clause(verb="(AUX is)")] * 9, *[clause(verb="(AUXG being)")] * 3]
    assert flags(trees, "penn", ["AUX"]) == ["AUX ⇒ ?"] * 9


def test_a_listed_label_is_legal_though_it_was_rejected():
    assert flags(ENGLISH, "penn", ["VBZ", "SBJ"]) == []


@pytest.mark.parametrize(
    ("usual", "odd", "label"),
    [
        (clause(verb="(AUX is)"), clause(verb="(VBZ is)"), "AUX"),
        (clause("(NP-SBJ (DP (JJ old) (NNS hens)) (RB too))"), clause("(NP-SBJ (JJ old) (NNS hens) (RB too))"), "DP"),
    ],
)
def test_no_detector_suggests_a_rejected_label(usual, odd, label):
    trees = [*ENGLISH * 5, *[usual] * 100, odd]
    assert any(label in text for text in suggested_labels(studied(trees, "penn")))
    assert not any(label in text for text in suggested_labels(studied(trees, "penn", [label])))


def test_a_regular_label_does_not_excuse_a_missing_head_mark():
    trees = [*BUYING, *[as_object("(NP-DOB (Det các) (N-H báo))")] * 5, as_object("(NP-DOB (Det các) (N báo))")]
    assert flags(trees, "vtb", detector="head") == ["N ⇒ N-H /NP"]


@pytest.mark.parametrize(
    ("subject", "flag"),
    [
        *[
            (f"({typed} (DT the) (NN hen))", f"{typed} ⇒ NP-SBJ")
            for typed in ("NP-SJB", "NP-SBJJ", "NPP-SBJ", "NP-SBK", "NP-SB", "NPSBJ", "NP-sbj")
        ],
        ("(NP-SBJ (TD the) (NN hen))", "TD ⇒ DT"),
        ("(NP-SBJ (DT the) (NM hen))", "NM ⇒ NN"),
        ("(NP-SBJ (DT the) (NNN zebra))", "NNN ⇒ NN"),
    ],
)
def test_a_small_corpus_has_near_misses_under_its_own_labels(subject, flag):
    assert flags([*ENGLISH, clause(subject)], "own") == [flag]


@pytest.mark.parametrize(
    "trees",
    [
        [clause("(NP-SBJ (DT the) (NNS hens))")],
        [clause("(NP-SBJ (DT the) (NN hen) (PP (IN of) (NP (DT a) (NN fox))))")],
        [clause(verb="(VBD has)")] * 12,  # a hundredth of VBZ, but too many for one typo
    ],
)
def test_a_rare_label_with_a_use_of_its_own_is_no_near_miss(trees):
    assert flags([*ENGLISH * 60, *trees], "own") == []


@pytest.mark.parametrize("tagset", ["vtb", "own"])
def test_a_typo_comes_first_among_word_tags_that_are_all_unlisted(tagset):
    frame = "(S ({} (Pro-H {})) (VP (Adv đã) (V-H về) (PP (Pre-H tới) (NP (N-H làng) (Adj xa)))) (PUNCT .))"
    trees = [frame.format("NP-SUB", who) for who in ("ta", "mình", "ai")] * 3
    assert flags([*trees, frame.format("NPSUB", "ta")], tagset, detector="all")[0] == "NPSUB ⇒ NP-SUB"


@pytest.mark.parametrize("tagset", ["vtb", "own"])
@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("(NP-DOB (M 2) (N-Háo dài))", "(NP-DOB (M 2) (N-H áo dài))"),
        ("(NP-DOB (M9 nghìn) (N-H báo))", "(NP-DOB (M 9 nghìn) (N-H báo))"),
        ("(NP-DOBN-H xe đạp)", "(NP-DOB (N-H xe đạp))"),
        ("(NP-SOB (M 2) (N-H báo))", "(NP-DOB (M 2) (N-H báo))"),
        ("(NP-DOB (M 2) (N-H áo) (A dài))", "(NP-DOB (M 2) (N-H áo dài))"),
    ],
)
def test_what_is_glued_or_split_gets_the_right_suggestion_first(typed, meant, tagset):
    study = studied([as_object(typed), *BUYING], tagset)
    assert fixed(study.forest, DETECTORS["all"].find(study)[0])[0] == as_object(meant)


@BOTH
@pytest.mark.parametrize(
    "subject",
    ["(NP-SBJ (NN hen)) (CND *)", "(NP-SBJ *が*) (SCON *)", "(NP-SBJ 0)", "(NP-SBJ (NN hen) (SBAR (WNP-1 0) (C 0)))"],
)
@pytest.mark.parametrize("times", [1, 2, 3])
def test_markers_and_zeros_are_no_errors(subject, tagset, times):
    assert flags([*ENGLISH * 20, *[clause(subject)] * times], tagset) == []


@BOTH
def test_a_label_of_empty_elements_may_have_a_word(tagset):
    empty, overt = (clause(f"(NP-SBJ (NN hen) (SBAR (C {text})))") for text in ("0", "that"))
    assert flags([*ENGLISH, *[empty] * 4, overt], tagset) == []


@BOTH
@pytest.mark.parametrize(
    ("usual", "slip", "flag"),
    [
        ("(NP-SBJ (NN hen)) (CND *)", "(NP-SBJ (NN hen)) (CDN *)", "CDN ⇒ CND"),
        ("(NP-SBJ 0)", "(NP-SJB 0)", "NP-SJB ⇒ NP-SBJ"),
        ("(NP-SBJ (NN hen))", "(NP-SBJ hen)", "NP-SBJ ⇒ [NP-SBJ NN]"),
    ],
)
def test_a_single_slip_of_such_a_kind_is_flagged(usual, slip, flag, tagset):
    assert flags([*ENGLISH * 5, *[clause(usual)] * 20, clause(slip)], tagset) == [flag]


@BOTH
def test_a_zero_or_a_star_under_a_word_tag_is_a_word(tagset):
    trees = [clause(f"(NP-SBJ (CD {number}) (NN hen))") for number in range(3)]
    assert flags([*ENGLISH * 5, *trees, clause("(NP-SBJ (SYM *) (NN hen))")], tagset) == []


@pytest.mark.parametrize("tagset", ["penn", "vtb", "own"])
def test_phrase_labels_may_be_the_word_tags_throughout(tagset):
    rare = "(S (NP_SBJ (NP 우리/NP) (NP_SBJ 형/NNG + 이/JKS)) (VP 웃/VV + 다/EF))"  # NP_SBJ is on no other phrase
    assert flags([*KOREAN, rare], tagset) == []
    assert flags([*KOREAN, "(S (NP_SJB 형/NNG + 이/JKS) (VP 웃/VV + 다/EF))"], tagset) == ["NP_SJB ⇒ NP_SBJ"]


@BOTH
def test_a_label_that_tags_no_other_word_is_flagged_there_too(tagset):
    (flag,) = flags([*KOREAN, "(S (NP_SBJ 형/NNG + 이/JKS) (S 웃/VV + 다/EF))"], tagset)
    assert flag.startswith("S ⇒ ")


def test_own_labels_that_become_a_tag_set_raise_no_question_and_no_flag():
    trees = [*ENGLISH, *[clause("(NP-SBJ *pro*) (CND *)")] * 3, clause("(NP-SBJ (NN hen) (SBAR (C 0)))")]
    study = studied(trees, "own")
    saved = replace(study.tagset, name="saved")
    assert "NP" not in labels_in_use(study.forest).words
    assert regular_unlisted(study.forest, saved) == []
    assert DETECTORS["form"].find(Study(study.forest, saved)) == []


def test_a_use_on_an_unseen_word_does_not_hide_a_near_miss():
    seen, unseen = (clause(f"(NP-SBJ (DT the) (NM {noun}))") for noun in ("hen", "zebra"))
    study = studied([seen, unseen, *ENGLISH * 5], "own")
    (finding,) = DETECTORS["form"].find(study)
    assert (finding.flag.rule, study.forest.sentence[finding.node]) == ("NM ⇒ NN", 0)


@pytest.mark.parametrize(
    ("trees", "rejected", "reason"),
    [
        (WITH_AUX, ["AUX"], "A lead has rejected the label AUX. AUX occurs 5 times."),
        ([clause("(NP-FOC (NN hen))")], ["FOC"], "A lead has rejected the label FOC. NP-FOC occurs once."),
        (
            [*WITH_AUX, clause(verb="(AXU has)")],
            [],
            "AXU is not in the tag set and occurs once; the nearest label in regular use, AUX, occurs 5 times.",
        ),
    ],
)
def test_a_reason_tells_rejected_regular_and_legal_labels_apart(trees, rejected, reason):
    findings = DETECTORS["form"].find(studied([*ENGLISH, *trees], "penn", rejected))
    assert {each.reason.text() for each in findings} == {reason}
