"""Suggestions that change words, and what mends a flag of each kind."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import Tree

from detection.findings import Kind
from detection.messages import Refusal
from detection.treebank.difference import Difference
from detection.treebank.edits import Edit
from detection.treebank.edits.apply import apply
from detection.treebank.trees import forest_of, parse, walk
from tests.helpers import Person
from tests.planted import DETECTOR, HEADLESS, JOIN, RESPELL, SPLIT, SPLIT_WORD, Planted, plant, press_1
from tests.samples import trees
from vtbreview.scans.mending import THRESHOLDS, Comparison

WORD_FIXES = [
    (JOIN, ["xe", "đạp"], ["xe đạp"]),
    (SPLIT, ["chợ lớn"], ["chợ", "lớn"]),
    (RESPELL, ["Ðào"], ["Đào"]),
]
BYSTANDERS = [
    HEADLESS,
    Planted(Kind.TAG, "E-H", "ở"),
    Planted(Kind.STRUCTURE, "NP-SUB", "Ðào"),
    Planted(Kind.STRUCTURE, "NP-DOB", "xe đạp mới"),
    Planted(Kind.STRUCTURE, "PP", "ở chợ lớn"),
    Planted(Kind.FUNCTION_TAG, "NP", "chợ lớn"),
]


def node_of(person, flag):
    item = person.item(flag)
    return parse(item["sentence"]["text"])[item["path"]]


@pytest.mark.parametrize(("planted", "before", "after"), WORD_FIXES)
def test_a_fix_of_words_is_marked_saved_exported_and_undone(lead, monkeypatch, planted, before, after):
    (flag,) = plant(lead, monkeypatch, planted)
    original, (fix,) = lead.exported(), lead.item(flag)["fixes"]
    assert fix["words"] == {"before": before, "after": after}
    unconfirmed = {"text": fix["text"], "version": 0, "occurrence": flag["id"]}
    assert "words have changed" in lead.post(f"sentences/{flag['sentence']}/correct/", 400, **unconfirmed)["detail"]
    press_1(lead, flag)
    lead.scan(detector=DETECTOR)
    assert [(each["id"], each["state"]) for each in lead.occurrences()] == [(flag["id"], "corrected")]
    assert parse(lead.exported().split("<s>")[-1].removesuffix("</s>\n")) == parse(fix["text"])
    lead.undo()
    lead.scan(detector=DETECTOR)
    assert (lead.state(flag), lead.exported()) == ("open", original)


def test_a_fix_of_words_waits_for_the_second_review_and_for_approval(lead, monkeypatch):
    (flag,) = plant(lead, monkeypatch, RESPELL)
    lead.configure(double_share=100, needs_approval=True)
    an, binh = (Person(name, lead.corpus, "annotator") for name in ("an", "binh"))
    assert press_1(an, flag)["change"] is None
    assert lead.state(flag) == "open"
    press_1(binh, flag)
    assert lead.state(flag) == "corrected"
    assert "Đào" not in lead.exported()
    lead.post("changes/approve/", up_to=2**40)
    assert "Đào" in lead.exported()


def test_a_respelling_from_the_sentences_page_waits_for_the_flags_second_review(lead, monkeypatch):
    (flag,) = plant(lead, monkeypatch, RESPELL)
    lead.configure(double_share=100)
    an = Person("an", lead.corpus, "annotator")
    assert an.edit(flag, "Ðào", "Đào", change_words=True)["change"] is None


def test_the_sentences_other_flags_stay_on_their_nodes_and_stay_open(lead, monkeypatch):
    flags = plant(lead, monkeypatch, JOIN, SPLIT, RESPELL, *BYSTANDERS)
    labels = [node_of(lead, each).label() for each in flags]
    for done, flag in enumerate(flags[:3], 1):
        press_1(lead, flag)
        assert [lead.state(each) for each in flags] == ["corrected"] * done + ["open"] * (len(flags) - done)
        assert [node_of(lead, each).label() for each in flags] == labels
    lead.scan(detector=DETECTOR)
    assert [each["id"] for each in lead.occurrences(state="open", kind="head_mark")] == [flags[3]["id"]]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(NP-SUB", "(C và) (NP-SUB"),
        ("(VP", "(R đã) (VP"),
        ("(PP", "(T à) (PP"),
        ("(N-H xe)", "(M một) (N-H xe)"),
        ("(. .)", "(T à) (. .)"),
        ("(V-H mua)", ""),
    ],
)
def test_a_word_that_comes_or_goes_mends_no_other_flag(lead, monkeypatch, old, new):
    flags = plant(lead, monkeypatch, JOIN, SPLIT, RESPELL, *BYSTANDERS)
    lead.edit(flags[0], old, new, change_words=True)
    assert {lead.state(each) for each in flags} == {"open"}
    assert [node_of(lead, each).label() for each in flags] == [each["label"] for each in flags]


def test_a_missing_word_is_mended_from_its_neighbours_flag(lead, monkeypatch):
    (flag,) = plant(lead, monkeypatch, Planted(Kind.WORD, "V-H", "mua"))
    lead.correct(flag, "(V-H mua)", "(R đã) (V-H mua)", change_words=True)
    assert lead.state(flag) == "corrected"


def test_a_word_flag_is_mended_by_its_word_alone(lead, monkeypatch):
    (flag,) = plant(lead, monkeypatch, RESPELL)
    lead.edit(flag, "(N-H Ðào)", "(NP (Np-H Ðào))")
    assert lead.state(flag) == "open"
    assert "(Np-H Đào)" in lead.item(flag)["fixes"][0]["text"]
    lead.edit(flag, "Ðào", "Đào", change_words=True)
    assert lead.state(flag) == "corrected"


def test_a_structure_flag_on_a_word_is_not_mended_by_its_spelling(lead, monkeypatch):
    (flag,) = plant(lead, monkeypatch, Planted(Kind.STRUCTURE, "V", "đạp", (Edit("wrap", text="VP"),)))
    lead.edit(flag, "đạp", "máy", change_words=True)
    assert lead.state(flag) == "open"
    press_1(lead, flag)
    assert lead.state(flag) == "corrected"
    assert "(VP (V máy))" in lead.item(flag)["sentence"]["text"]


def test_a_head_mark_flag_is_mended_by_its_label(lead, monkeypatch):
    (flag,) = plant(lead, monkeypatch, HEADLESS)
    lead.edit(flag, "mới", "cũ", change_words=True)
    assert (lead.state(flag), lead.item(flag)["fixes"][0]["words"]) == ("open", None)
    press_1(lead, flag)
    assert lead.state(flag) == "corrected"


def test_a_phrase_label_on_a_word_is_mended_by_a_tag_below_it(lead, monkeypatch):
    tree = SPLIT_WORD.replace("(N-H Ðào)", "Ðào")
    (flag,) = plant(lead, monkeypatch, Planted(Kind.MISTYPED_LABEL, "NP-SUB", "Ðào"), tree=tree)
    lead.correct(flag, "Ðào", "(N-H Ðào)")
    assert lead.state(flag) == "corrected"


def test_a_join_that_makes_a_rare_rule_common_mends_its_flag(lead, monkeypatch):
    plant(lead, monkeypatch, tree=SPLIT_WORD.replace("(E-H ở) (NP (N-H chợ lớn))", "(E-H ở) (T à) (NP (N-H chợ))"))
    lead.scan()
    (flag,) = lead.occurrences(rule="PP^VP → E T NP")
    lead.edit(flag, "(E-H ở) (T à)", "(E-H ở à)", change_words=True)
    assert lead.state(flag) == "corrected"


def test_suggestions_that_give_the_same_tree_are_listed_once(lead, monkeypatch):
    edits = (Edit("relabel", text="A"), Edit("head"), Edit("relabel", text="A-H"), Edit("relabel", text="V-H"))
    (flag,) = plant(lead, monkeypatch, HEADLESS._replace(edits=edits))
    assert [fix["title"] for fix in lead.item(flag)["fixes"]] == ["head", "relabel V-H"]


@pytest.mark.parametrize(
    ("planted", "old", "new"),
    [
        (Planted(Kind.STRUCTURE, "AP", "mới", (Edit("unwrap", label="N"),)), "(A mới)", "(Np mới)"),
        (JOIN, "(V đạp)", "(V máy)"),
        (SPLIT._replace(edits=(Edit("resegment", text="(N-H chợ) (A lớn)"),)), "(N-H chợ lớn)", "(Np-H chợ lớn)"),
        (Planted(Kind.HEAD_MARK, "V", "đạp", (Edit("head"),)), "(N-H xe) (V đạp) (AP", "(N xe) (V đạp) (AP-H"),
        (Planted(Kind.WORD, "E-H", "ở", (Edit("respell", text="tận ở"),)), "(PP", "(T tận) (PP"),
    ],
)
def test_a_suggestion_is_withdrawn_while_a_label_or_word_that_it_names_is_another(lead, monkeypatch, planted, old, new):
    (flag,) = plant(lead, monkeypatch, planted)
    lead.edit(flag, "(N-H Ðào)", "(Np-H Đào)", change_words=True)
    assert len(lead.item(flag)["fixes"]) == 1
    change = lead.edit(flag, old, new, change_words=True)["change"]
    assert (lead.state(flag), lead.item(flag)["fixes"]) == ("open", [])
    lead.undo(change)
    assert len(lead.item(flag)["fixes"]) == 1


def test_a_scan_renews_a_withdrawn_suggestion(lead, monkeypatch):
    (flag,) = plant(lead, monkeypatch, JOIN)
    lead.edit(flag, "(V đạp)", "(V máy)", change_words=True)
    lead.scan(detector=DETECTOR)
    assert lead.item(flag)["fixes"][0]["words"]["after"] == ["xe máy"]


@pytest.mark.parametrize(
    ("label", "words", "edit"),
    [
        ("A", "mới", Edit("move", target=(0, 1))),
        ("PP", "ở chợ lớn", Edit("move", target=(0, 1, 1, 2))),
        ("N-H", "xe", Edit("wrap", width=2, text="NP")),
        ("NP-DOB", "xe đạp mới", Edit("unwrap")),
        ("NP-DOB", "xe đạp mới", Edit("relabel", text="VP")),
    ],
)
def test_key_1_leaves_a_structure_flag_corrected(lead, monkeypatch, label, words, edit):
    (flag,) = plant(lead, monkeypatch, Planted(Kind.STRUCTURE, label, words, (edit,)))
    press_1(lead, flag)
    assert lead.state(flag) == "corrected"


def repairs(tree, path):
    """Yield the trees that each raising, lowering, wrapping and unwrapping of a node gives."""
    higher = [path[:depth] for depth in range(1, len(path) - 1)]
    lower = [target for target, _node in walk(tree[path[:-1]], path[:-1])]
    edits = [Edit("move", path, target=target) for target in higher + lower]
    edits += [Edit("wrap", path, width, label) for width in (1, 2, 3) for label in ("NP", "VP")]
    for edit in [*edits, Edit("unwrap", path)]:
        with suppress(Refusal):
            if (repaired := apply(tree, edit)[0]) != tree:
                yield edit, repaired


def alike_trees():
    """With one label, many nodes can be taken for each other."""
    leaves = st.just(Tree("N", ["xe"]))
    nodes = st.recursive(leaves, lambda below: st.builds(Tree, st.just("NP"), st.lists(below, min_size=1, max_size=2)))
    return nodes.map(lambda node: Tree("", [Tree("NP", [node, Tree("N", ["đạp"])])]).copy(deep=True))


@given(trees(words=("mưa", "gió")) | alike_trees(), st.data())
def test_any_repair_of_a_nodes_brackets_mends_its_flag(tree, data):
    node, path = data.draw(st.sampled_from(list(enumerate(path for path, _node in walk(tree)))[1:]))
    for edit, repaired in repairs(tree, path):
        forest = forest_of([tree, repaired])
        reach, _key = Comparison(Difference(forest, 0, 1)).fate(forest.all_keys[node], Kind.STRUCTURE)
        assert reach >= THRESHOLDS[Kind.STRUCTURE].mends_on_purpose, edit
