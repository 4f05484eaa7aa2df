import pytest

from detection.detectors.published import METHODS, TIGHT, WIDE, Scores
from detection.scan import Settings, scan
from detection.treebank import tagset
from detection.treebank.rules import rule_classes
from tests.helpers import read
from tests.samples import SOUND_TREES, UNDER_AP, framed

SETS = {
    0: [(1228, 1228), (1437, 1646), (514, 538), (706, 799), (209, 209), (333, 347)],
    1: [(1780, 1780), (2107, 2434), (923, 1017), (1226, 1472), (601, 601), (871, 922)],
}


@pytest.mark.parametrize("name", ["ud-vtb.tar.gz", "ud-vtb.mrg.gz"])
@pytest.mark.parametrize("markov", SETS)
def test_the_twelve_sets(shared, name, markov):
    forest = read((shared / "corpora/native" / name).read_bytes(), name)
    scores = Scores(rule_classes(forest, tagset.choose(forest), markov))
    sets = [scores[method] <= limits[method] for method in METHODS for limits in (TIGHT, WIDE)]
    assert [(members.sum(), scores.count[members].sum()) for members in sets] == SETS[markov]


def test_a_phrase_attached_too_low_shows_only_with_its_parent():
    forest = read(framed([*SOUND_TREES, UNDER_AP.format("cậu")]))
    assert scan(forest, Settings("published", markov=0))[1] == []
    (finding,) = scan(forest, Settings("published", markov=1))[1]
    assert finding.flag.rule == "AP^NP → A PP"
    assert finding.reason.text() == "AP → A PP occurs once under NP, but 12 times under S."


def test_classes_drop_punctuation_merge_tags_and_collapse_repeats():
    forest = read("( (S (NP-SUB (Np a) (, ,) (N-H b) (CODE c)) (VP (. .))) (ID x))")
    assert set(rule_classes(forest, tagset.load("vtb"), 2).names) == {
        "S^ROOT → NP VP",
        "NP^S^ROOT → N",
        "VP^S^ROOT → ∅",
    }


@pytest.mark.parametrize(("name", "chosen"), [("niivtb", "niivtb"), ("craft", "penn"), ("icepahc", "own")])
def test_the_tag_set_that_covers_the_corpus_is_chosen(shared, name, chosen):
    assert tagset.choose(read((shared / f"corpora/native/{name}.tar.gz").read_bytes(), "x.tar.gz")).name == chosen


@pytest.mark.parametrize("text", ["(N a)", "plain text\n(S (N", "( (CODE x))", "(S (. .))"])
def test_a_corpus_with_next_to_nothing_is_scanned(text):
    assert len(scan(read(text), Settings("published"))[1]) <= 1
