"""Boundaries, worked out on paper; and thresholds as they are shown."""

import numpy as np
import pytest
from hypothesis import given
from made_up import binary, cases, top_one
from sklearn.metrics import roc_auc_score

import cutline
from cutline.metrics.decimals import threshold_text
from cutline.metrics.stops import MOST_STOPS, CountsByStop, MatrixLayout, choose_stops
from cutline.metrics.sweep import Sweep


def test_tied_scores_move_together():
    found = cutline.evaluate([1, 0, 1, 0], scores=[0.9, 0.7, 0.7, 0.1])
    assert (found.at(0.7).hits, found.at(0.7).misses) == (2, 1)
    assert (found.at(np.nextafter(0.7, 1)).hits, found.at(0.71).misses) == (1, 0)


def test_precision_is_undefined_where_nothing_is_accepted():
    point = cutline.evaluate([1, 0], scores=[0.9, 0.1]).at(1)
    assert (point.precision, point.error_rate, point.recall, point.coverage) == (None, None, 0, 0)


def test_a_threshold_accepts_the_float32_score_that_reads_the_same():
    assert cutline.evaluate([1, 0], scores=np.float32([0.7, 0.1])).at(0.7).hits == 1


def test_the_other_class_of_a_probability_keeps_its_typed_value():
    assert cutline.evaluate([1, 0], scores=[0.9, 0.8], positive=0, score_of=1).at(0.2).hits == 1


@pytest.mark.parametrize(
    ("below", "score", "shown"),
    [
        (0.8149, 0.8371, "0.83"),
        (0.1, 0.95, "0.9"),
        (0.99991, 0.99992, "0.99992"),
        (-2.5, -1.25, "-2"),
        (1e-200, 3.5e-200, "3e-200"),
    ],
)
def test_the_shortest_and_then_largest_decimal_is_shown(below, score, shown):
    sweep = Sweep.of(np.array([below, score]), np.array([False, True]))
    assert threshold_text(sweep.shown(score)) == shown


@given(cases())
def test_a_shown_threshold_gives_the_same_counts_when_typed_back(made):
    sweep = Sweep.of(made.score, made.truth == 1)
    for score in made.score:
        typed = float(threshold_text(sweep.shown(score)))
        assert ((made.score >= typed) == (made.score >= score)).all()


@pytest.mark.parametrize(
    ("predicted", "scores", "start"),
    [
        (None, [0.1, 0.4, 0.6, 0.9], 0.5),
        (None, [-2, -1, 1, 3], 0),
        (None, [2, 4, 7, 9], 7),
        ([0, 1, 1, 1], [0.1, 0.37, 0.6, 0.9], 0.3),
        ([0, 0, 1, 1], [0.1, 0.4, 0.6, 0.9], 0.5),
        ([0, 1, 0, 1], [0.1, 0.4, 0.45, 0.9], None),
    ],
)
def test_where_the_slider_starts(predicted, scores, start):
    found = cutline.evaluate([0, 0, 1, 1], predicted, scores, score_of=1)
    assert found.reading.analysis.start.threshold == start
    if predicted:
        assert found.report().confusion.counts.sum(0).tolist() == np.bincount(predicted).tolist()


@pytest.mark.parametrize("squeeze", [1, 1e-6])
def test_stops_are_bounded_and_leave_no_gap_in_recall(squeeze):
    frame = binary(50_000)
    sweep = Sweep.of(1 - (1 - frame.score.to_numpy()) * squeeze, frame.actual.to_numpy() == 1)
    stops = choose_stops(sweep)
    assert len(stops) <= MOST_STOPS + 3
    assert np.abs(np.diff(sweep.at_each(stops).recall)).max() < 0.005


def test_one_probability_gives_a_confidence_in_automate_mode():
    found = cutline.evaluate([0, 1, 1, 0], scores=[0.1, 0.3, 0.8, 0.6], mode="automate")
    assert [(point.hits, point.misses) for point in map(found.at, (0.9, 0.8, 0.7, 0.6))] == [
        (1, 0),
        (2, 0),
        (2, 1),
        (2, 2),
    ]


def test_with_a_confidence_only_a_predicted_class_can_be_flagged():
    found = cutline.evaluate(list("aabc"), list("abac"), [0.9, 0.8, 0.7, 0.6], positive="a")
    assert (found.at(0).hits, found.at(0).misses, found.at(0).recall) == (1, 1, 0.5)
    assert found.roc_auc == roc_auc_score([1, 1, 0, 0], [0.9, 0, 0.7, 0])


def test_counts_at_each_stop_equal_the_report_there():
    analysis = cutline.load(top_one()).reading.analysis
    stops = choose_stops(analysis.sweep, 40)
    counts = CountsByStop(analysis, stops)
    matrices, by_class = counts.matrices(MatrixLayout.of(analysis)), counts.by_class()
    for at, threshold in enumerate(stops):
        report = analysis.report(threshold)
        assert matrices[at].tolist() == report.confusion.with_review.tolist()
        assert by_class.predicted[at].tolist() == report.counts.predicted.tolist()
