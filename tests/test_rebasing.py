"""A draft meets what somebody else has saved: both changes stay, and the author chooses only where they clash."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from detection.messages import Refusal
from detection.treebank.edits import Edit
from detection.treebank.edits.apply import apply
from detection.treebank.rebasing import rebase
from detection.treebank.trees import one_line, parse, walk, words_of
from tests.planted import HEADLESS, JOIN, plant
from tests.samples import SOUND, trees

BASE = parse(SOUND.format("cô"))
SUBJECT, VP, OBJECT, AP, PP = (0, 0), (0, 1), (0, 1, 1), (0, 1, 1, 1), (0, 1, 2)
MADE_IN_TURN = {  # the second edit's path is the same before and after the first
    "two labels": (Edit("relabel", SUBJECT, text="XP"), Edit("relabel", PP, text="PP-DIR")),
    "a label and what is inside": (Edit("unwrap", AP), Edit("relabel", OBJECT, text="NP")),
    "a phrase loses a daughter and its label": (Edit("raise", PP), Edit("relabel", VP, text="XP")),
    "a move and a change of shape below it": (Edit("unwrap", AP), Edit("raise", PP)),
    "a move and a change in what moves": (Edit("unwrap", (*PP, 1)), Edit("raise", PP)),
    "two wraps among the same sisters": (Edit("wrap", PP, text="XP"), Edit("wrap", (*VP, 0), 2, text="VP")),
    "a wrap and a change inside it": (Edit("unwrap", AP), Edit("wrap", OBJECT, text="XP")),
    "a word and its phrase": (Edit("respell", (*PP, 0), text="tại"), Edit("lower_left", PP)),
    "an empty element and a move": (Edit("raise", PP), Edit("empty_before", SUBJECT, text="NP *E*")),
}


@pytest.mark.parametrize(("first", "second"), MADE_IN_TURN.values(), ids=MADE_IN_TURN)
def test_changes_to_different_nodes_both_stay(first, second):
    one, other = apply(BASE, first)[0], apply(BASE, second)[0]
    both = apply(one, second)[0]
    assert rebase(BASE, one, other) == rebase(BASE, other, one) == (both, [])


def test_each_clash_is_settled_by_itself_and_the_rest_stays():
    base = "(S (NP (N a)) (VP (V b) (NP (N c))) (. .))"
    mine = "(SQ (XP (N a)) (VP (A b) (NP (N c))) (. .))"
    theirs = "(S (YP (N a)) (VP (R b) (QP (N c))) (. .))"
    tree, clashes = rebase(*map(parse, (base, mine, theirs)), [True, False])
    assert clashes == [("(XP a)", "(YP a)"), ("(A b)", "(R b)")]
    assert tree == parse("(SQ (YP (N a)) (VP (A b) (QP (N c))) (. .))")


def test_brackets_that_would_cross_clash():
    versions = ["(S (N a) (N b) (N c))", "(S (XP (N a) (N b)) (N c))", "(S (N a) (YP (N b) (N c)))"]
    assert rebase(*map(parse, versions))[1] == [("(XP (N a) (N b)) (N c)", "(N a) (YP (N b) (N c))")]


def test_a_choice_between_two_moves_keeps_the_labels_that_the_other_changed():
    mine, theirs = apply(BASE, Edit("raise", PP))[0], apply(BASE, Edit("lower_left", PP))[0]

    def relabelled(tree):
        return parse(one_line(tree).replace("V-H", "A-H").replace("(NP (N-H nhà", "(XP (Np-H nhà"))

    for take_theirs, moved in [(False, mine), (True, theirs)]:
        tree, clashes = rebase(BASE, mine, relabelled(theirs), [take_theirs])
        assert (tree, len(clashes)) == (relabelled(moved), 1)


def test_two_new_heads_of_one_phrase_clash():
    versions = ["(NP (N a) (N b) (A c))", "(NP (N-H a) (N b) (A c))", "(NP (N a) (N-H b) (R c))"]
    assert rebase(*map(parse, versions))[0] == parse("(NP (N-H a) (N b) (R c))")
    tree, clashes = rebase(*map(parse, versions), [True])
    assert (tree, len(clashes)) == (parse(versions[2]), 1)


def test_two_new_indices_stay_apart_unless_they_share_a_node():
    frame = "(S (NP{} (N a)) (PP{} (E b)) (VP (V c) (NP *T*{}) (V d) (NP *T*{})))"
    base, mine = parse(frame.format("", "", "", "")), parse(frame.format("-1", "", "-1", ""))
    assert rebase(base, mine, parse(frame.format("", "-1", "", "-1"))) == (
        parse(frame.format("-2", "-1", "-2", "-1")),
        [],
    )
    assert rebase(base, mine, parse(frame.format("-1", "", "", "-1"))) == (
        parse(frame.format("-1", "", "-1", "-1")),
        [],
    )


@st.composite
def edited(draw, tree):
    path = draw(st.sampled_from([path for path, _node in walk(tree) if len(path) > 1]))
    op = draw(st.sampled_from(["relabel", "wrap", "unwrap", "raise", "lower_left", "empty_after", "remove_empty"]))
    try:
        return apply(tree, Edit(op, path, text="NP *E*" if op == "empty_after" else draw(st.sampled_from("XY"))))[0]
    except Refusal:
        assume(False)


@given(trees(("mưa", "gió", "học sinh", "*T*")), st.data())
def test_any_two_edits_give_a_tree_with_the_same_words_whoever_came_first(base, data):
    mine, theirs = data.draw(edited(base)), data.draw(edited(base))
    tree, clashes = rebase(base, mine, theirs)
    assert parse(one_line(tree)) == tree
    assert words_of(tree) == words_of(base)
    assert len(rebase(base, theirs, mine)[1]) == len(clashes)
    assert rebase(base, mine, base) == rebase(base, base, mine) == rebase(base, mine, mine) == (mine, [])


def test_a_draft_is_joined_with_every_version_since(lead, odd, an):
    path = f"sentences/{odd['sentence']}/"
    draft = lead.get(path)["text"].replace("PPLOC", "PP-LOC")
    an.edit(odd, "(N-H cô)", "(Nc-H cô)")
    an.edit(odd, "(N-H chợ)", "(Np-H chợ)")
    answer = lead.post(f"{path}rebase/", version=0, text=draft)
    assert (answer["sentence"]["version"], answer["clashes"]) == (2, [])
    assert parse(answer["text"]) == parse(answer["sentence"]["text"].replace("PPLOC", "PP-LOC"))
    lead.post(f"{path}rebase/", 400, version=3, text=draft)


def test_two_repairs_of_an_unreadable_sentence_are_one_choice(lead, corpus):
    (broken,) = lead.get("sentences/", unreadable=True)["results"]
    path, theirs = f"sentences/{broken['id']}/", "(S (NP (N Câu) (P này)) (VP (R chưa) (V có) (N cây)) (. .))"
    lead.post(f"{path}correct/", version=0, text=theirs)
    answer = lead.post(f"{path}rebase/", version=0, text=theirs.replace("VP", "XP"), take_theirs=[True])
    assert (len(answer["clashes"]), parse(answer["text"])) == (1, parse(theirs))


def test_a_suggestion_outlasts_a_change_elsewhere_but_not_one_to_its_node(lead, monkeypatch):
    plant(lead, monkeypatch, HEADLESS, JOIN)
    flag = lead.occurrences(kind="word")[0]
    choice = {"text": lead.item(flag)["fixes"][0]["text"], "version": 0, "occurrence": flag["id"], "change_words": True}
    path = f"sentences/{flag['sentence']}/correct/"
    lead.edit(flag, "(S ", "(SQ ")
    lead.post(path, 409, **choice)
    lead.post(path, suggested=True, **choice)
    text = lead.get(f"sentences/{flag['sentence']}/")["text"]
    assert text.startswith("(SQ ")
    assert "xe đạp" in text

    lead.undo()
    lead.edit(flag, " xe)", " bàn)", change_words=True)
    lead.post(path, 409, suggested=True, **choice)
