"""The counts and scores beneath the queue, on inputs small enough to work out by hand."""

import numpy as np
import pytest

from detection.arrays import mix, places_in_groups
from detection.chances import calibrated, chance_of, slip_chance
from detection.ranking import families
from detection.ranking.context_counts import ContextCounts
from detection.ranking.prediction import predict
from detection.ranking.slips import clarity, is_omission, slip_scores
from detection.structure import counts, weights
from detection.structure.trees import REPAIR

N, V, A = 1, 2, 3


def test_a_decision_is_left_out_of_its_own_context():
    counted = ContextCounts(mix(np.array([7, 7, 7, 7, 8])), np.array([N, N, N, V, A]))
    every = np.arange(5)
    assert counted.others(every).tolist() == [3, 3, 3, 3, 0]
    assert counted.agreeing(every).tolist() == [2, 2, 2, 0, 0]
    assert counted.alternative(every).times.tolist() == [1, 1, 1, 3, 0]
    assert counted.alternative(every[:4]).label.tolist() == [V, V, V, N]
    assert counted.seen(every, np.full(5, N)).times.tolist() == [2, 2, 2, 3, 0]
    assert counted.seen(every[:1], np.array([V])).example.tolist() == [3]
    assert counted.doubt().tolist() == pytest.approx([-1 / 5, -1 / 5, -1 / 5, 3 / 5, 0])


def test_the_one_label_that_breaks_a_pattern_is_predicted_otherwise():
    generator = np.random.default_rng(0)
    word, noise = generator.integers(0, 30, 3000), generator.integers(0, 5, 3000)
    labels = word % 3 + 1
    labels[0] = labels[0] % 3 + 1
    prediction = predict(labels, [ContextCounts(mix(each), labels) for each in (word, noise)])
    worst = prediction.of_found.argmin()
    assert (prediction.decisions[worst], prediction.alternatives[worst, 0]) == (0, word[0] % 3 + 1)
    assert prediction.of_found[worst] < 0.1 < 0.9 < prediction.of_alternatives[worst, 0]


def test_a_rare_label_is_less_suspect_than_a_common_one_that_is_as_unlikely():
    names, chosen = ["", "S", "SQ", "VP"], np.repeat([1, 2, 3], [500, 3, 500])
    rare, common = slip_scores(names, chosen, np.array([2, 3]), np.array([1, 1]), np.full(2, 0.01), np.full(2, 0.95))
    assert common - rare == pytest.approx(np.log(500 / 3) / 2)


@pytest.mark.parametrize(
    ("found", "usual", "omits"), [("NP", "NP-SUB", True), ("NP-SUB", "NP", False), ("NP-DOB", "NP-SUB", False)]
)
def test_an_omission_lacks_parts_and_adds_none(found, usual, omits):
    assert is_omission(found, usual) is omits


def test_sure_cases_count_for_less_among_wavering_ones():
    alone, among_others = clarity(np.repeat([0, 1], [3, 33]), np.repeat([0.97, 0.4], [6, 30]))
    assert alone > 0 > among_others


def test_a_form_is_a_slip_as_far_as_slips_explain_its_count():
    assert slip_chance(1, 100) == pytest.approx(0.5)
    assert slip_chance(50, 100) < 0.02 < 0.98 < slip_chance(1, 10_000)


def test_calibration_makes_scores_of_any_scale_comparable():
    sentences = np.arange(50_000)
    scores = np.random.default_rng(0).exponential(1, len(sentences))
    modest, boastful = (calibrated(each, sentences, len(sentences)) for each in (scores, 5 * scores + 3))
    assert np.abs(modest - boastful)[scores > 3].max() < 0.1
    assert np.array_equal(np.argsort(modest, kind="stable"), np.argsort(scores, kind="stable"))
    even = np.sort(scores)[-250]  # as many sound sentences score this as there are errors to expect
    assert chance_of(modest[scores == even][0]) == pytest.approx(0.5, abs=0.05)


def test_a_corpus_without_suspicious_scores_has_no_likely_error():
    log_odds = calibrated(np.array([-3.0, -1.0]), np.array([0, 1]), 2)
    assert [chance_of(each) for each in log_odds] == [0, 0]
    assert np.isfinite(log_odds).all()


def test_smoothing_follows_witten_and_bell_and_forgets_what_is_taken_out():
    table, context = counts.new_table(10), counts.extended(0, 5)
    for outcome in (N, N, N, V):
        counts.add(table, context, outcome, 1)
    novelty = 2 * counts.NOVELTY
    assert counts.smoothed(table, context, N, 0.25) == pytest.approx((3 + novelty / 4) / (4 + novelty))
    assert sum(counts.smoothed(table, context, outcome, 0.25) for outcome in range(4)) == pytest.approx(1)
    counts.add(table, context, V, -1)
    assert counts.smoothed(table, context, V, 0.25) == pytest.approx(counts.NOVELTY / 4 / (3 + counts.NOVELTY))
    assert counts.smoothed(table, counts.extended(0, 6), N, 0.25) == 0.25


def test_a_table_keeps_its_counts_when_it_grows():
    table = counts.new_table(2)
    for number in range(500):
        table = counts.with_room(table, 2)
        counts.add(table, counts.extended(0, number), N, 1)
    assert {counts.smoothed(table, counts.extended(0, number), N, 0) for number in range(500)} == {0.25}


def test_only_the_model_that_tells_real_trees_from_spoilt_ones_gets_a_weight():
    generator = np.random.default_rng(0)
    repairs = np.zeros(50_000, REPAIR)
    repairs["is_example"] = True
    gains = generator.normal([-1, 0], 1, (len(repairs), 2)).astype(np.float32)
    ratios = weights.log_ratios(repairs, gains)
    assert np.linalg.lstsq(gains, ratios)[0].tolist() == pytest.approx([2, 0], abs=0.2)  # N(1, 1) over N(-1, 1)


def test_features_of_the_first_version_are_read_beside_new_ones():
    old, new = np.zeros(1, families.FIRST_VERSION), np.zeros(1, families.FEATURES)
    old["log_odds"], old["families"] = -1.5, np.arange(1, 14)
    new["version"], new["families"] = families.VERSION, 9
    both = families.read([memoryview(old.tobytes()), new.tobytes()])
    assert (both["version"].tolist(), both["log_odds"][0]) == ([1, families.VERSION], -1.5)
    assert both["families"].tolist() == [[*range(1, 14), 0, 0, 0, 0], [9] * families.FAMILIES]


def test_places_are_counted_within_each_group():
    assert places_in_groups(np.array([7, 3, 7, 7])).tolist() == [0, 0, 1, 2]
