"""`attachment`: whole repairs, their edits, and their reasons."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detection.detectors.attachment.changes import Change
from detection.findings import Kind, Study
from detection.scan import Settings, scan, suggested
from detection.structure import models, proposals
from detection.structure.trees import RELABEL, Treebank, load, repaired
from detection.treebank import tagset
from detection.treebank.edits.apply import apply
from detection.treebank.forest import NONE
from detection.treebank.labels import without_index
from detection.treebank.reader import read_forest
from detection.treebank.search.index import Index
from detection.treebank.trees import forest_of, holds_word, one_line, parse, tree_at, walk
from tests.helpers import read
from tests.samples import DEMO, framed, trees

SUBJECT, PLACE = "(NP-SUB (N-H Mẹ))", "(PP-LOC (E-H ở) (NP (N-H chợ)))"
SOUND = f"(S {SUBJECT} (VP (R đã) (V-H mua) (NP-DOB (M hai) (Nc-H con) (N cá)) {PLACE}) (. .))"


def first_findings(tree, corpus=DEMO):
    """Return the forest, and the findings in `tree` among the first of a scan of it with the corpus."""
    forest = read(framed([tree]) + corpus)
    return forest, [each for each in scan(forest, Settings("attachment"))[1][:15] if forest.sentence[each.node] == 0]


@pytest.mark.parametrize(
    ("spoilt", "rule", "title"),
    [
        (
            f"(S {SUBJECT} (VP (R đã) (V-H mua) (NP-DOB (M hai) (Nc-H con) (N cá) {PLACE})) (. .))",
            "PP-LOC ↑ NP-DOB /VP",
            "Raise PP-LOC from NP-DOB to VP",
        ),
        (
            f"(S {SUBJECT} (VP (R đã) (V-H mua) (NP-DOB (M hai) (Nc-H con) (N cá)) {PLACE[:-2]} (. .)))))",
            ". ↑ NP /S",
            "Raise “.” from NP to S, by 3 levels",
        ),
        (
            SOUND.replace(f"{PLACE})", "(PP-LOC (E-H ở))) (NP (N-H chợ))"),
            "NP ↓ PP-LOC /S",
            "Lower NP into the PP-LOC before it, by 2 levels",
        ),
        (
            f"(S {SUBJECT} (R đã) (VP (V-H mua) (NP-DOB (M hai) (Nc-H con) (N cá)) {PLACE}) (. .))",
            "R ↓ VP /S",
            "Lower R into the VP after it",
        ),
        (
            f"(S (VP {SUBJECT} (R đã) (V-H mua) (NP-DOB (M hai) (Nc-H con) (N cá)) {PLACE}) (. .))",
            "NP-SUB ↑ VP /S",
            "Raise NP-SUB from VP to S",
        ),
        (
            f"(S (VP (NP-DOB (N-H Mẹ)) (R đã) (V-H mua) (NP-DOB (M hai) (Nc-H con) (N cá)) {PLACE}) (. .))",
            "NP-DOB ⇒ NP-SUB ↑ VP /S",
            "Raise NP-DOB from VP to S, and relabel NP-DOB as NP-SUB",
        ),
        (
            f"(S {SUBJECT} (VP (R đã) (V-H mua) (M hai) (Nc-H con) (N cá) {PLACE}) (. .))",
            "M Nc-H N ⇒ [NP-DOB M Nc-H N] /VP",
            "Wrap M Nc-H N in NP-DOB",
        ),
        (
            f"(S (NP-SUB (NP (N-H Mẹ))) (VP (R đã) (V-H mua) (NP-DOB (M hai) (Nc-H con) (N cá)) {PLACE}) (. .))",
            "[NP N-H] ⇒ N-H /NP-SUB",
            "Unwrap NP",
        ),
    ],
)
def test_a_slip_gets_one_flag_whose_first_fix_restores_the_tree(spoilt, rule, title):
    forest, (finding,) = first_findings(spoilt)
    assert (finding.flag.rule, finding.fixes[0].title.text(), finding.kind) == (rule, title, Kind.STRUCTURE)
    assert suggested(forest, finding, forest.path(finding.node)) == one_line(parse(SOUND))


@pytest.mark.parametrize(
    "tree",
    [
        SOUND,
        SOUND.replace("(S ", "(S-EXC "),
        SOUND.replace("(S ", "(S (NP-VOC (N-H Con)) (, ,) "),
        SOUND.replace("(E-H ở)", "(V-H ở)"),
        SOUND.replace("(NP-DOB", "(NP-DBO"),
    ],
)
def test_a_rare_or_wrong_label_is_no_reason_to_change_brackets(tree):
    assert [each.flag.rule for each in first_findings(tree)[1] if each.fixes] == []


def test_a_phrase_with_an_index_is_not_unwrapped():
    findings = first_findings(SOUND.replace(SUBJECT, "(NP-SUB (NP-1 (N-H Mẹ)))"))[1]
    assert "Unwrap NP" not in [fix.title.text() for each in findings for fix in each.fixes]


def test_a_garbled_phrase_is_flagged_though_no_repair_mends_it():
    garbled = f"(S {SUBJECT} (VP (NP-DOB (N-H cá)) (R đã) {PLACE} (R sẽ) (NP-DOB (N-H rau)) (V-H mua) (V-H bán)) (. .))"
    forest = read(framed([garbled]) + DEMO)
    findings = scan(forest, Settings("attachment"), with_reserve=True)[1]
    (whole,) = [each for each in findings if each.node < forest.first[1] and forest.path(each.node) == (0, 1)]
    assert whole.flag.rule.startswith("VP → ")
    assert whole.fixes == ()
    assert [each for each in findings[:15] if forest.sentence[each.node] == 0 and not each.reserve]


def test_a_sentence_is_no_witness_for_itself():
    forest = read_forest([f"(S {' '.join(['(NP (X (N a)))'] * 30)})", *["(S (NP (N a)) (NP (N a)))"] * 30])
    of = Study(forest, tagset.choose(forest)).features
    treebank, chains = Treebank.of(of), models.chains_of(models.MODELS)
    table, repairs = models.counted(treebank, chains), proposals.proposals(of, treebank)
    before = table.copy()
    gains = models.gains(treebank, chains, table, repairs)
    unwrappings = [
        i
        for i, each in enumerate(repairs)
        if each["operation"] != RELABEL and Change(of, each).rule() == "[X N] ⇒ N /NP"
    ]
    assert len(unwrappings) == 30
    assert (gains[unwrappings, 0, 0] > 5).all()
    assert np.array_equal(table, before)


def shape(tree, of, number=0):
    """Write a compiled tree with the labels and depths that `walk` gives."""
    rows, daughter = [], tree[number]["first"]
    while daughter != NONE:
        rows += [
            (0, of.labels[tree[daughter]["label"]]),
            *((depth + 1, name) for depth, name in shape(tree, of, daughter)),
        ]
        daughter = tree[daughter]["right"]
    return rows


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(trees(words=("mưa", "a", "*T*-1")), min_size=2, max_size=5))
def test_a_fix_makes_the_tree_that_was_scored(corpus):
    forest = forest_of(corpus * 2)
    of = Study(forest, tagset.choose(forest)).features
    treebank = Treebank.of(of)
    for repair in proposals.proposals(of, treebank):
        if repair["operation"] != RELABEL:
            change, before = Change(of, repair), tree_at(forest, repair["sentence"])
            edit, path = change.fix().edit, forest.path(forest.first[repair["sentence"]] + repair["first"])
            after = apply(before, edit._replace(path=path[:-1] if edit.op == "unwrap" else path))[0]
            scored = shape(repaired(treebank, load(treebank, repair["sentence"]), repair), of)
            assert [(len(path) - 1, without_index(node.label())) for path, node in walk(after) if path] == scored
            assert after.leaves() == before.leaves()
            rules = [[without_index(each.label()) for each in node] for _p, node in walk(after) if not holds_word(node)]
            for phrase in change.phrases_after():
                assert [of.labels[each.label] for each in phrase.daughters] in rules


@pytest.mark.parametrize("size", [1, 10])
def test_a_few_trees_give_no_confident_flag(size):
    corpus = "".join(f"<s>{each}" for each in DEMO.split("<s>")[1 : size + 1])
    assert max((each.score for each in scan(read(corpus), Settings("attachment"))[1]), default=0) < 0.2


def test_no_move_is_suggested_that_metadata_stands_in_the_way_of():
    sound = "( (IP (V c) (PP (P d) (NP (N e))) (CP (C f) (V g)) (. .)) (ID t,1))"
    spoilt = "( (IP (V c) (PP (P d) (NP (N e)) (CP (C f) (V g)) (CODE x)) (. .)) (ID t,2))"
    forest = read_forest([spoilt, spoilt.replace(" (CODE x)", ""), *[sound] * 300])
    with_fixes = [each for each in scan(forest, Settings("attachment"))[1] if each.fixes]
    assert all(suggested(forest, each, forest.path(each.node)) for each in with_fixes)
    assert [forest.sentence[each.node] for each in with_fixes if each.flag.rule == "CP ↑ PP /IP"] == [1]


def test_a_suggestion_is_withdrawn_while_a_correction_nearby_gives_it_another_meaning(lead):
    bare = SOUND.replace("(NP-DOB (M hai) (Nc-H con) (N cá))", "(M hai) (Nc-H con) (N cá)")
    lead.new_corpus({"a.prd": framed([bare]) + DEMO}, detector="attachment")
    (flag,) = lead.occurrences(rule="M Nc-H N ⇒ [NP-DOB")

    def titles():
        return [fix["title"] for fix in lead.item(flag)["fixes"]]

    lead.edit(flag, "(N-H Mẹ)", "(P-H Mẹ)")
    assert titles()[0] == "Wrap M Nc-H N in NP-DOB"
    change = lead.edit(flag, "(Nc-H con) (N cá)", "(NP (Nc-H con) (N cá))")["change"]
    assert "Wrap M Nc-H N in NP-DOB" not in titles()
    lead.undo(change)
    assert titles()[0] == "Wrap M Nc-H N in NP-DOB"


def test_a_repair_retags_only_a_word_that_speaks_for_the_new_tag():
    def rules(spell):
        sound = ["(S (NP (N {n})) (VP (V {v}) (R {r})))", "(S (NP (N {n})) (VP (V {v}) (AP (A {a}) (N {n}))))"] * 150
        spoilt = "(S (NP (N {n})) (VP (V {v}) (NP (M {r}))))"
        forest = read_forest([each.format(**{name: spell(name) for name in "nvra"}) for each in (spoilt, *sound)])
        return [each.flag.rule for each in scan(forest, Settings("attachment"))[1] if forest.sentence[each.node] == 0]

    assert rules(lambda name: name) == ["[NP M] ⇒ R /VP"]
    assert all("⇒ R" not in rule and "⇒ V" not in rule for rule in rules(lambda _name: "x"))


def test_metadata_is_passed_over_and_every_count_is_what_its_link_finds():
    sound = "( (IP (NP (D a) (CODE x) (N b)) (V c) (PP (P d) (NP (N e))) (. .)) (ID t,1))"
    spoilt = "( (IP (D a) (CODE x) (N b) (V c) (PP (P d) (NP (N e))) (. .)) (ID t,2))"
    study, findings = scan(read_forest([spoilt, *[sound] * 40]), Settings("attachment"), with_reserve=True)
    first, index = findings[0], Index(study.forest, study.tagset)
    assert suggested(study.forest, first, study.forest.path(first.node)) == one_line(parse(sound.replace("t,1", "t,2")))
    counts = {link: each.reason.values[name] for each in findings for name, link in each.reason.links.items()}
    assert {link: len(index.search(*link)) for link in counts} == counts
