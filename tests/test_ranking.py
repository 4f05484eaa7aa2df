"""The one queue: what leads it, whether its reasons are true, and what it learns."""

import re

import numpy as np
import pytest

from detection.detectors import DETECTORS
from detection.findings import Kind
from detection.ranking.families import FEATURES, REPAIR
from detection.ranking.learning import EXPLORE, next_up
from detection.scan import Settings, scan, suggested
from detection.treebank import archives
from detection.treebank.documents import read_documents
from detection.treebank.head_marks import mark_of
from detection.treebank.search.index import Index
from detection.treebank.trees import parse
from tests.helpers import read, run_jobs
from tests.samples import DEMO, DEMO_FILES, PEOPLE, PLAIN, SOUND_TREES, framed

FIRST_SCREENS = 40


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
    (finding,) = [each for each in flagged[:FIRST_SCREENS] if forest.sentence[each.node] == forest.sentence[node]]
    assert finding.node == node
    fixed = suggested(forest, finding, forest.path(node))
    assert mended in fixed
    assert planted not in fixed


def test_a_phrase_attached_too_low_is_offered_the_level_above(demo):
    low = next(each for each in demo[1] if each.flag.rule == "PP-LOC ↑ NP-DOB /VP")
    assert (low.reserve, low.fixes[0].edit.op) == (False, "raise")


def test_the_demo_shows_every_planted_error_on_its_first_screens(demo):
    study, findings = demo
    documents = read_documents(archives.from_paths(DEMO_FILES))
    places = [(document.name, str(line)) for document in documents for _start, _end, line in document.places]
    listed = DEMO_FILES[0].with_name("README.txt").read_text(encoding="utf-8").partition("Unreadable")[0]
    planted = set(re.findall(r"^(\w+\.prd) +(\d+)", listed, re.MULTILINE))
    first = findings[:FIRST_SCREENS]
    assert len(planted) == 30
    assert planted - {places[study.forest.sentence[each.node]] for each in first} == set()
    assert {each.kind for each in first} == set(Kind)
    assert all(0 <= each.score <= 1 and len({fix.edit for fix in each.fixes}) == len(each.fixes) for each in findings)


def test_no_family_floods_the_queue():
    typos = [PLAIN.format("mẹ").replace("NP-DOB", "NPDOB")] * 40
    first = scan(read(framed(typos) + DEMO))[1][:30]
    assert 5 <= sum(each.flag.rule == "NPDOB ⇒ NP-DOB" for each in first) <= 12
    assert sum(each.kind is Kind.STRUCTURE for each in first) >= 5


@pytest.mark.parametrize("rare", ["(S-EXC (NP-SUB", "(S (NP-VOC (N-H Con)) (, ,) (NP-SUB"])
def test_a_rare_legal_label_is_not_flattened(rare):
    forest = read(framed([PLAIN.format("mẹ").replace("(S (NP-SUB", rare)]) + DEMO)
    assert 0 not in [forest.sentence[each.node] for each in scan(forest)[1][:30]]


@pytest.mark.parametrize("detector", DETECTORS)
def test_no_detector_suggests_a_label_that_loses_glued_text_or_a_wh(detector):
    glued = PLAIN.format("mẹ").replace("(N-H báo)", "(M7 triệu) (N-H đồng)")
    forest = read(framed([glued, PLAIN.format("ai").replace("NP-SUB", "WHNP-SUB-1")]) + DEMO)
    for finding in scan(forest, Settings(detector), with_reserve=True)[1]:
        if (sentence := forest.sentence[finding.node]) < 2:
            for fix in finding.fixes:
                tree = suggested(forest, finding._replace(fixes=(fix,)), forest.path(finding.node))
                assert re.search(["7", r"\(WH\S+-1 "][sentence], tree)


def first_suggestions(trees):
    """Return what `tag` suggests for the first tree, beside the demo."""
    forest = read(framed(trees) + DEMO)
    findings = scan(forest, Settings("tag"), with_reserve=True)[1]
    return [each.fixes[0].edit.text for each in findings if forest.sentence[each.node] == 0 and each.score > 0.1]


@pytest.mark.parametrize(
    ("subject", "suggestions"),
    [
        ("(N-H chị) (Np Huế)", []),
        ("(N-H chị) (A Huế)", ["Np"]),
        ("(A Huế)", ["Np-H"]),
        ("(Np Huế)", ["Np-H"]),
    ],
)
def test_a_word_that_is_usually_a_head_does_not_become_a_second_one(subject, suggestions):
    named = PLAIN.replace("(N-H {0})", "{0}")
    assert first_suggestions([named.format(subject), *[named.format("(Np-H Huế)")] * 30]) == suggestions


def test_no_retagging_in_the_demo_gives_a_phrase_a_second_head(demo):
    study, findings = demo
    retaggings = [each for each in findings if each.flag.detector in ("tag", "ngram") and not each.reserve]
    assert retaggings
    for finding in retaggings:
        path = study.forest.path(finding.node)
        mother = parse(suggested(study.forest, finding, path))[tuple(path[:-1])]
        assert sum(bool(mark_of(daughter.label())) for daughter in mother) <= 1, finding.flag.rule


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
    suspects = np.zeros(len(members), FEATURES)
    suspects["families"] = np.array(members)[:, None] * 100 + np.arange(suspects["families"].shape[1])
    suspects["log_odds"] = -2 - np.arange(len(members)) / 100
    return suspects


@pytest.mark.parametrize(("judged", "error", "first"), [(5, True, 3), (0, False, 2)])
def test_a_verdict_moves_its_relatives(judged, error, first):
    waiting = np.arange(6) != judged
    order = next_up(families(1, 1, 2, 3, 2, 3), np.array([judged]), np.array([error]), waiting, np.zeros(6, bool), 5)
    assert order[0] == first


def test_a_share_goes_to_kinds_not_yet_tried():
    suspects = families(*[1] * 30, 2)
    order = next_up(suspects, np.array([0]), np.array([True]), np.arange(31) > 0, np.zeros(31, bool), EXPLORE)
    assert suspects["families"][order, REPAIR].tolist() == [102] * (EXPLORE - 1) + [202]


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
