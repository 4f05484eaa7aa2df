"""What becomes of a node in a later version of its tree, and how two versions are merged."""

import pytest

from detection.treebank.alignment import Alignment, Reach
from detection.treebank.brackets import parts
from detection.treebank.difference import Difference
from detection.treebank.forest import NodeKey
from detection.treebank.merging import merge
from detection.treebank.reader import read_forest

TREE = "(S (NP (N cô)) (VP (V đi) (PP (E tới) (NP (N chợ)) (R rồi))))"
PP = NodeKey(2, 5, "PP", 0)


@pytest.mark.parametrize(
    ("later", "reach", "key"),
    [
        (TREE.replace("(N cô)", "(P cô)"), Reach.NOWHERE, PP),
        (TREE.replace("(N chợ)", "(Np chợ)"), Reach.NOWHERE, PP),
        (TREE.replace("(N cô)", "(N c) (N ô)"), Reach.NOWHERE, NodeKey(3, 6, "PP", 0)),
        (TREE.replace("VP", "AP"), Reach.MOTHER, PP),
        ("(S (NP (N cô)) (V đi) (PP (E tới) (NP (N chợ)) (R rồi)))", Reach.MOTHER, PP),
        (TREE.replace("(E ", "(V "), Reach.DAUGHTER, PP),
        ("(S (NP (N cô)) (VP (V đi)) (PP (E tới) (NP (N chợ)) (R rồi)))", Reach.BRACKETS, PP),
        ("(S (NP (N cô)) (VP (V đi) (PP (E tới) (NP (N chợ))) (R rồi)))", Reach.BRACKETS, NodeKey(2, 4, "PP", 0)),
        (TREE.replace("(NP (N chợ))", "(N chợ)"), Reach.BRACKETS, PP),
        (TREE.replace("PP", "PP-DIR"), Reach.NODE, NodeKey(2, 5, "PP-DIR", 0)),
        ("(S (NP (N cô)) (VP (V đi) (E tới) (NP (N chợ)) (R rồi)))", Reach.NODE, None),
    ],
)
def test_how_near_a_change_came(later, reach, key):
    assert Alignment(Difference(read_forest([TREE, later]), 0, 1)).fate(PP) == (reach, key)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("(N cô)", "(P cô)"), ("(N chợ)", "(Np chợ)")),
        (("(NP (N cô))", "(N cô)"), ("(R rồi)", "(RP (R rồi))")),
        (("(N cô)", "(N c) (N ô)"), ("(NP (N chợ))", "(N chợ)")),
        (("(N cô)", "(P cô)"), (" cô)", " Cô)")),
    ],
)
def test_changes_in_different_places_are_both_kept(first, second):
    merged = merge(TREE, TREE.replace(*first), TREE.replace(*second))
    assert parts(merged) == parts(TREE.replace(*first).replace(*second))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (TREE.replace("PP", "AP"), TREE.replace("PP", "XP")),
        (TREE.replace("chợ", "nhà"), TREE.replace("chợ", "phố")),
        (
            "(S (NP (N cô)) (VP (V đi) (PP (E tới) (XP (NP (N chợ)) (R rồi)))))",
            "(S (NP (N cô)) (VP (V đi) (PP (XP (E tới) (NP (N chợ))) (R rồi))))",
        ),
        (TREE.replace("PP", "AP"), "cô đi (tới"),
    ],
)
def test_changes_that_clash_are_not_merged(ours, theirs):
    assert merge(TREE, ours, theirs) is None
