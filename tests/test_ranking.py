"""The one queue: what leads it, whether its reasons are true, and what it learns."""

import re

import numpy as np
import pytest

from detection.detectors import DETECTORS
from detection.ranking.learning import EXPLORE, KIND, TRAITS, next_up
from detection.scan import Settings, scan, suggested
from detection.treebank.search.index import Index
from tests.helpers import read, run_jobs
from tests.samples import DEMO, PEOPLE, SOUND_TREES, framed


@pytest.fixture(scope="module")
def demo():
    return scan(read(DEMO), with_reserve=True)


@pytest.mark.parametrize(
    ("planted", "mended"),
    [
        ("(NP-DOBB ", "(NP-DOB "),
        ("(SABR ", "(SBAR "),
        ("(A-H bằng)", "(E-H bằng)"),
        ("(V đang)", "(R đang)"),
        ("(PP-SUB ", "(NP-SUB "),
        ("(VP-DOB ", "(NP-DOB "),
        ("(AP-DIR ", "(PP-DIR "),
    ],
)
def test_a_planted_error_leads_with_one_flag_and_the_right_fix(demo, planted, mended):
    study, findings = demo
    forest = study.forest
    label, word = re.match(r"\((\S+) (\w*)", planted).groups()
    (node,) = Index(forest, study.tagset).search("pattern", f'"{label}"' + (word and f' < "{word}"'))
    flagged = [each for each in findings if not each.reserve]
    (finding,) = [each for each in flagged[:20] if forest.sentence[each.node] == forest.sentence[node]]
    assert finding.node == node
    fixed = suggested(forest, finding, forest.path(node))
    assert mended in fixed
    assert planted not in fixed


def test_a_phrase_attached_too_low_is_offered_the_level_above(demo):
    low = next(each for each in demo[1] if each.flag.rule == "PP-LOC ↑ NP-DOB /VP")
    assert (low.reserve, low.fixes[0].edit.op) == (False, "raise")


def test_every_count_in_a_reason_is_what_its_link_finds(demo):
    study, findings = demo
    index = Index(study.forest, study.tagset)
    counts = {link: each.reason.values[name] for each in findings for name, link in each.reason.links.items()}
    assert len(counts) > 100
    assert {link: len(index.search(*link)) for link in counts} == counts


def test_the_same_corpus_gives_the_same_ranking(demo):
    assert scan(read(DEMO), with_reserve=True)[1] == demo[1]


def test_a_long_sound_coordination_does_not_lead():
    people = " (, ,) ".join(f"(NP (N-H {person}))" for person in PEOPLE)
    long = f"(S (NP-SUB {people}) (VP (V-H mua) (NP-DOB (N-H báo))) (. .))"
    forest = read(framed([long]) + DEMO)
    assert 0 not in [forest.sentence[each.node] for each in scan(forest)[1][:15]]


@pytest.mark.parametrize("detector", DETECTORS)
@pytest.mark.parametrize("text", ["(S (N a))", "(N a)", re.sub(r"([A-Z]) [^()]+\)", r"\1 x)", framed(SOUND_TREES))])
def test_tiny_and_wordless_corpora_are_scanned(detector, text):
    forest = read(text)
    assert all(each.reason.text() and forest.depth[each.node] for each in scan(forest, Settings(detector))[1])


def families(*members):
    suspects = np.zeros(len(members), TRAITS)
    suspects["families"] = np.array(members)[:, None] * 100 + np.arange(suspects["families"].shape[1])
    suspects["prior"] = -2 - np.arange(len(members)) / 100
    return suspects


@pytest.mark.parametrize(("judged", "error", "first"), [(5, True, 3), (0, False, 2)])
def test_a_verdict_moves_its_relatives(judged, error, first):
    waiting = np.arange(6) != judged
    order = next_up(families(1, 1, 2, 3, 2, 3), np.array([judged]), np.array([error]), waiting, np.zeros(6, bool), 5)
    assert order[0] == first


def test_a_share_goes_to_kinds_not_yet_tried():
    suspects = families(*[1] * 30, 2)
    order = next_up(suspects, np.array([0]), np.array([True]), np.arange(31) > 0, np.zeros(31, bool), EXPLORE)
    assert suspects["families"][order, KIND].tolist() == [102] * (EXPLORE - 1) + [202]


def test_false_alarms_send_their_relatives_back_in_the_application(lead, monkeypatch):
    monkeypatch.setattr("vtbreview.scans.scanning.QUICK", 100)
    lead.new_corpus({"a.prd": DEMO}, detector="all")
    assert [each["settings"]["detector"] for each in lead.get("scans/")["results"]] == ["all", "published"]
    before = lead.occurrences(state="open")
    first, *relatives = [each for each in before if each["rule"].startswith("PPLOC")]
    tag, *tags = [each for each in before if "V-H ⇒ E-H" in each["rule"]]
    for each, kind in [(first, "false_alarm"), (relatives[0], "false_alarm"), (tag, "error")]:
        lead.judge(each, kind)
    before = [each["id"] for each in lead.occurrences(state="open")]
    run_jobs(hurry=True)
    after = [each["id"] for each in lead.occurrences(state="open")]
    assert after.index(relatives[1]["id"]) > before.index(relatives[1]["id"])
    assert all(after.index(each["id"]) < before.index(each["id"]) for each in tags)


def test_punctuation_under_a_phrase_label_is_offered_its_own_tag():
    finding = scan(read(framed(["(S (M 1) (NP /) (M 3))"]) + DEMO), Settings("form"))[1]
    assert next(each for each in finding if each.flag.rule.startswith("NP ⇒")).fixes[0].edit.text == "/"
