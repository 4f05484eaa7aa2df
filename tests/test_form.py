"""The `form` detector: what it flags, what it leaves alone, and what it suggests. The trees are model-written."""

import random
import re
from itertools import product

import pytest

from detection.findings import Kind
from detection.messages import Refusal
from detection.scan import Settings, scan
from detection.treebank.edits import Edit
from detection.treebank.edits.apply import apply
from detection.treebank.search.index import Index
from detection.treebank.trees import one_line, parse, tree_at, words_of
from tests.helpers import read
from tests.samples import ODD, PEOPLE, SOUND_TREES

CLAUSE = "(S {subject} (VP (V-H mua) {object}) (. .))"
THINGS = ["bánh mì", "áo dài", "xe đạp", "báo"]
BUYING = [
    CLAUSE.format(subject=f"(NP-SUB (N-H {person}))", object=f"(NP-DOB (M 2) (N-H {thing}))")
    for person in PEOPLE[:6]
    for thing in THINGS
]
CORPUS = [*SOUND_TREES, *BUYING]
PENN = [f"(S (NP-SBJ (DT The) (NN {noun})) (VP (VBZ {verb})) (. .))" for noun in "abcde" for verb in ("runs", "is")]


def as_object(text):
    return CLAUSE.format(subject="(NP-SUB (N-H mẹ))", object=text)


def as_subject(text):
    return CLAUSE.format(subject=text, object="(NP-DOB (N-H báo))")


def scanned(trees, corpus=CORPUS, detector="form", tagset=""):
    """Return the forest and the findings in `trees`, after checking what holds of every finding."""
    forest = read("\n".join([*trees, *corpus]))
    study, findings = scan(forest, Settings(detector, tagset))
    findings = [each for each in findings if forest.sentence[each.node] < len(trees)]
    index = Index(forest, study.tagset)
    for finding in findings:
        assert finding.kind
        assert len(set(fixed(forest, finding))) == len(finding.fixes)
        for name, link in finding.reason.links.items():
            assert len(index.search(*link)) == finding.reason.values[name]
    return forest, findings


def fixed(forest, finding):
    tree, path = tree_at(forest, forest.sentence[finding.node]), forest.path(finding.node)
    return [one_line(apply(tree, fix.edit._replace(path=path))[0][0]) for fix in finding.fixes]


GLUED = [
    ("(NP-DOB (M 2) (N-Hbánh mì))", "(NP-DOB (M 2) (N-H bánh mì))"),
    ("(NP-DOB (M7 triệu) (N-H báo))", "(NP-DOB (M 7 triệu) (N-H báo))"),
    ("(NP-DOB (M-H5 triệu))", "(NP-DOB (M-H 5 triệu))"),
    ("(NP-DOB (M20-30 triệu) (N-H báo))", "(NP-DOB (M 20-30 triệu) (N-H báo))"),
    ("(NP-DOB (N-H báo) (Vđầu tư))", "(NP-DOB (N-H báo) (V đầu tư))"),
    ("(NP-DOB (Np-HHà Nội))", "(NP-DOB (Np-H Hà Nội))"),
    ("(NP-DOB (M 2) (bánh mì))", "(NP-DOB (M 2) (N-H bánh mì))"),
    ("(NP-DOBN-H áo dài)", "(NP-DOB (N-H áo dài))"),
    ("(NP-DOBN-Háo dài)", "(NP-DOB (N-H áo dài))"),
    ("(NP-DOB-N-H áo dài)", "(NP-DOB (N-H áo dài))"),
    ("(NP-DOBáo dài)", "(NP-DOB (N-H áo dài))"),
    ("(NP-DOB (NHbánh mì))", "(NP-DOB (N-H bánh mì))"),
    ("(NP-DOBNP (N-H báo))", "(NP-DOB (NP (N-H báo)))"),
]


@pytest.mark.parametrize("detector", ["form", "all"])
@pytest.mark.parametrize(("typed", "meant"), GLUED)
def test_what_is_glued_to_a_label_is_taken_apart(typed, meant, detector):
    forest, (finding, *_others) = scanned([as_object(typed)], detector=detector)
    assert (fixed(forest, finding)[0], finding.kind) == (as_object(meant), Kind.MISTYPED_LABEL)
    changes_words = words_of(parse(typed)) != words_of(parse(meant))
    assert finding.fixes[0].title.text().startswith("Change the word to") == changes_words


def test_a_syllable_is_joined_as_the_corpus_joins_them():
    corpus = [re.sub(r"(?<=[^\sA-Z.)]) (?=\w)", "_", tree) for tree in CORPUS]
    forest, (finding,) = scanned([as_object("(NP-DOB (N-Hbánh mì))")], corpus)
    assert "(N-H bánh_mì)" in fixed(forest, finding)[0]


@pytest.mark.parametrize("seed", range(5))
def test_no_suggestion_drops_glued_text(seed):
    tags = ["N", "N-H", "Np", "Np-H", "V", "M", "M-H", "A", "Nc", "NP-DOBN-H"]
    starts = ["bánh", "đầu", "thu", "an", "Hà", "Ý", "ở", "xe", "TP.", "UBND", "7", "1,5", "20-11", "“Sao"]
    glued = random.Random(seed).sample(list(product(tags, starts)), 40)
    trees = [as_object(f"(NP-DOB ({tag}{start} tiếng{number}))") for number, (tag, start) in enumerate(glued)]
    forest, findings = scanned(trees, tagset="vtb")
    on_words = {forest.sentence[each.node]: each for each in findings if not forest.is_phrase[each.node]}
    assert [tree for sentence, tree in enumerate(trees) if sentence not in on_words] == []
    for sentence, finding in on_words.items():
        word = f"{glued[sentence][1]} tiếng{sentence}"
        assert finding.fixes
        assert [text for text in fixed(forest, finding) if f"{word})" not in text] == []


@pytest.mark.parametrize(("tag", "text"), [*product(["N-H", "Np-H"], ["y", "a", "x", "km", "3"]), ("N", "3")])
def test_a_letter_or_digit_is_kept_though_the_corpus_lacks_the_word(tag, text):
    forest, (finding,) = scanned([as_object(f"(NP-DOB ({tag}{text} báo))")])
    assert fixed(forest, finding)[0] == as_object(f"(NP-DOB ({tag} {text} báo))")
    assert [each for each in fixed(forest, finding) if f" {text} báo)" not in each] == []


@pytest.mark.parametrize("detector", ["form", "all"])
@pytest.mark.parametrize("typed", ["Ve", "Au", "Mo"])
def test_a_vowel_that_may_be_a_slip_or_a_syllable_gets_no_suggestion(typed, detector):
    tree = as_object(f"(NP-DOB (N-H báo) ({typed} mua))")
    _forest, (finding, *_others) = scanned([tree], detector=detector)
    assert (finding.flag.rule, finding.fixes) == (f"{typed} ⇒ ?", ())


def test_a_consonant_that_may_belong_to_the_category_is_no_text():
    forest, (finding,) = scanned([as_object("(NP-DOB (N-Hp báo))")])
    assert fixed(forest, finding)[0] == as_object("(NP-DOB (N-H báo))")


@pytest.mark.parametrize("text", ["áo", "ô"])
def test_text_on_a_phrase_label_gets_no_suggestion_that_would_drop_it(text):
    _forest, (finding,) = scanned([as_object(f"(NP-DOB{text} (N-H dài))")])
    assert (finding.kind, finding.fixes) == (Kind.MISTYPED_LABEL, ())


def test_ungluing_refuses_a_label_that_has_changed():
    for text in ("N-H bánh ", "NP-DOB(N-H", "N-H"):
        with pytest.raises(Refusal):
            apply(parse("(NP (N-H bánh mì))"), Edit("unglue", (0, 0), text=text))


def test_the_tree_decides_among_near_spellings():
    _forest, findings = scanned([as_object("(NP-SOB (N-H báo))"), as_subject("(NP-SOB (N-H bà))")])
    assert [each.flag.rule for each in findings] == ["NP-SOB ⇒ NP-DOB", "NP-SOB ⇒ NP-SUB"]
    assert [each.fixes[0].edit.text for each in findings] == ["NP-DOB", "NP-SUB"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *[(typed, "NP-SUB") for typed in ("NPSUB", "NP--SUB", "NP-SUB-", "NP-sub", "NP_SUB", "SUB-NP", "NP-SUB-SUB")],
        *[(typed, "NP-SUB-1") for typed in ("NP-SUB01", "NP-SUB1", "NP-1-SUB", "NPSUB-1", "NP-SB1")],
        ("WHNPP", "WHNP"),
        ("WHN-SUB", "WHNP-SUB"),
        ("NP-SUB-TCP", "NP-SUB-TPC"),
        ("NPP-VOC", "NP-VOC"),
        ("NP-VOCC", "NP-VOC"),
        ("NPDOB", "NP-DOB"),
        ("NP_", "NP"),
    ],
)
def test_a_relabelling_keeps_what_was_typed(typed, meant):
    forest, (finding,) = scanned([as_subject(f"({typed} (N-H bà))")])
    assert fixed(forest, finding)[0] == as_subject(f"({meant} (N-H bà))")
    assert finding.score > 0.9


def test_wh_survives_in_a_tag_set_that_writes_it_otherwise():
    forest, (finding,) = scanned(["(SQ (WHNP (Pp-H ai)))"], ["(S (NP (Pp-H ai)))"] * 9, tagset="niivtb")
    assert fixed(forest, finding) == ["(SQ (QNP (Pp-H ai)))"]


def test_the_label_of_an_empty_element_is_checked_too():
    forest, (finding,) = scanned([as_subject("(NPSUB *E*)")])
    assert fixed(forest, finding)[0] == as_subject("(NP-SUB *E*)")


def test_a_phrase_label_on_a_word_keeps_its_function_tag():
    forest, (finding,) = scanned([as_subject("(NP-SUB bà)")])
    assert fixed(forest, finding)[0] == as_subject("(NP-SUB (N-H bà))")


@pytest.mark.parametrize("tagset", ["penn", "own"])
@pytest.mark.parametrize(
    "trees",
    [
        ["(S (NP-SBJ (NN a)) (CND *) (VP (VBZ runs)))"],
        ["(S (NP-SBJ 0) (VP (VBZ runs)))"],
        ["(S (NP-SBJ (NN a)) (VP (AUX has) (VP (VBZ runs))))"] * 4,
        ["(S (NP-SBJ (NN a)) (VP (VBZ runs) (NP-OBJ (NN b))))"] * 3,
        ["(S (NP-SBJ (NP Lan)) (VP (VBZ runs)))"] * 5,
        ["(S (NP-VOC (NN a)) (VP (VBZ runs)))"],
    ],
)
def test_a_convention_is_no_error(trees, tagset):
    assert scanned(trees, PENN * 4, tagset=tagset)[1] == []


def test_a_convention_is_suggested_for_its_own_typo():
    corpus = [*PENN, *["(S (NP-SBJ (NN a)) (VP (AUX has) (VP (VBZ runs))))"] * 4]
    _forest, (finding,) = scanned(["(S (NP-SBJ (NN a)) (VP (AXU has) (VP (VBZ runs))))"], corpus)
    assert finding.flag.rule == "AXU ⇒ AUX"


@pytest.mark.parametrize(
    ("tree", "times"),
    [(ODD.format("cô"), 20), (as_object("(NP-SOB (N-H báo))"), 3), (as_object("(NP-DOB (M7 triệu) (N-H báo))"), 3)],
)
def test_a_repeated_typo_is_still_flagged(tree, times):
    assert len(scanned([tree] * times)[1]) == times


def test_without_a_tag_set_only_a_near_miss_in_the_usual_place_is_flagged():
    frame = "(IP (NP-SBJ ({} {})) (VBD kom))"
    corpus = [frame.format("PRO-N", "hann"), frame.format("NS-D", "mönnum"), frame.format("N-G", "manns")] * 200
    trees = [frame.format(*each) for each in [("POR-N", "hann"), ("NS-G", "manna"), ("PRX-N", "sá"), ("NSD", "dögum")]]
    _forest, findings = scanned(trees, corpus, tagset="own")
    assert [each.flag.rule for each in findings] == ["NSD ⇒ NS-D", "POR-N ⇒ PRO-N"]
    assert findings[1].score < findings[0].score


@pytest.mark.parametrize(
    ("typed", "meant", "kind"),
    [
        ("(NP-DOB (V-H báo))", "(NP-DOB (N-H báo))", Kind.TAG),
        ("(NP-DOB (N sách) (A-H mới))", "(NP-DOB (N-H sách) (A mới))", Kind.HEAD_MARK),
        ("(NP-DOB (N-H sách) (A-H mới))", "(NP-DOB (N-H sách) (A mới))", Kind.HEAD_MARK),
        ("(AP-LOC (E-H ở) (NP (N-H nhà)))", "(PP-LOC (E-H ở) (NP (N-H nhà)))", Kind.CATEGORY),
    ],
)
def test_an_unusual_head_is_mended_where_the_fault_lies(typed, meant, kind):
    forest, (finding,) = scanned([as_object(typed)])
    assert (fixed(forest, finding), finding.kind) == ([as_object(meant)], kind)


def test_an_unusual_head_is_likelier_wrong_the_more_regularly_the_rule_is_kept():
    odd = as_object("(NP-DOB (V-H báo))")
    assert 0 < scanned([odd])[1][0].score < scanned([odd], CORPUS * 10)[1][0].score < 1
    assert scanned([odd] * 10)[1] == []


def test_a_trace_needs_a_partner_as_far_as_the_corpus_gives_it_one():
    frame = "(S ({} (N-H báo)) (NP-SUB (N-H mẹ)) (VP (V-H mua) (NP-DOB *T*-1)))"
    lonely, partnered = frame.format("NP-TPC"), frame.format("NP-TPC-1")
    few, many = (scanned([lonely], [*CORPUS, *[partnered] * times])[1][0] for times in (5, 200))
    assert (few.kind, few.flag.rule) == (Kind.STRUCTURE, "*T*-n ↛")
    assert 0 < few.score < many.score < 1
    assert scanned([lonely] * 5)[1] == []
    assert [each.flag.rule for each in scanned([frame.format("NP-TPC1")])[1]] == ["NP-TPC1 ⇒ NP-TPC-1"]
