"""Each search against brute force, in exact fractions."""

from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from made_up import binary, cases, top_one, weighting
from pytest import approx

import cutline

MODES = st.sampled_from(["flag", "automate"])
SHARES = st.sampled_from(["0", "0.05", "0.1", "0.25", "0.5", "0.7", "1"])
WHOLE = cases(weights=["none", "counts"])


def every_point(made, mode):
    """The evaluation, and each threshold's counts from the highest down. The first accepts nothing."""
    weights = np.ones(len(made.truth), int) if made.weights is None else made.weights
    if mode == "flag":
        found, hit = (
            cutline.evaluate(made.truth, scores=made.score, positive=1, **weighting(made)),
            made.truth == 1,
        )
    else:
        options = {"mode": mode, "score_of": "predicted", **weighting(made)}
        found, hit = (
            cutline.evaluate(made.truth, made.predicted, made.score, **options),
            made.truth == made.predicted,
        )
    assume(hit.any())
    total, all_hits = int(weights.sum()), int(weights[hit].sum())
    base, points = all_hits if mode == "flag" else total, []
    for threshold in [np.inf, *sorted(set(made.score), reverse=True)]:
        hits, misses = (int(weights[(made.score >= threshold) & side].sum()) for side in (hit, ~hit))
        accepted = hits + misses
        points.append(
            SimpleNamespace(
                hits=hits,
                misses=misses,
                error=Fraction(misses, accepted) if accepted else None,
                recall=Fraction(hits, base),
                coverage=Fraction(accepted, total),
                missed=base - hits if mode == "flag" else misses,
                reviews=accepted if mode == "flag" else total - accepted,
                youden=Fraction(hits, all_hits) - Fraction(misses, total - all_hits or 1),
                base=base,
            )
        )
    return found, points


def assert_best(found, allowed, merit):
    best = max(allowed, key=merit, default=None)  # the first of equals, which has the highest threshold
    assert (found and (found.hits, found.misses)) == (best and (best.hits, best.misses))


@given(WHOLE, MODES, SHARES)
def test_an_error_target_takes_the_most_recall(made, mode, limit):
    found, points = every_point(made, mode)
    tuning = found.tune(max_error=float(limit))
    assert_best(tuning.observed, [p for p in points[1:] if p.error <= Fraction(limit)], lambda p: p.recall)
    assert tuning.lowest_error_rate == float(min(p.error for p in points[1:]))


@given(WHOLE, MODES, SHARES, st.sampled_from(["recall", "coverage"]))
def test_a_recall_or_coverage_target_takes_the_least_error(made, mode, least, measure):
    found, points = every_point(made, mode)
    allowed = [p for p in points[1:] if getattr(p, measure) >= Fraction(least)]
    assert_best(found.tune(**{f"min_{measure}": float(least)}).observed, allowed, lambda p: -p.error)


@given(WHOLE, MODES, st.integers(0, 20))
def test_a_limit_on_reviews(made, mode, most):
    found, points = every_point(made, mode)
    allowed = [p for p in points[mode == "automate" :] if p.reviews <= most]
    assert_best(
        found.tune(max_reviews=most).observed, allowed, lambda p: p.hits if mode == "flag" else -p.error
    )


@given(WHOLE, MODES, st.sampled_from(["0.5", "1", "2"]))
def test_the_best_f_score(made, mode, beta):
    found, points = every_point(made, mode)
    square = Fraction(beta) ** 2
    tuning = found.tune(best=f"f{beta}")
    assert_best(tuning.observed, points[1:], lambda p: p.hits / (square * p.base + p.hits + p.misses))
    assert (tuning.safe, tuning.met) == (None, True)


@given(WHOLE, MODES)
def test_the_best_youden(made, mode):
    found, points = every_point(made, mode)
    assume(points[-1].misses)
    assert_best(found.tune(best="youden").observed, points[1:], lambda p: p.youden)


@given(WHOLE, MODES, st.tuples(st.integers(0, 9), st.integers(1, 9), st.integers(0, 3)))
def test_the_least_cost(made, mode, prices):
    found, points = every_point(made, mode)

    def cost(point):
        return prices[0] * point.misses + prices[1] * point.missed + prices[2] * point.reviews

    tuning, total = found.tune(costs=cutline.Costs(*prices)), points[-1].hits + points[-1].misses
    assert_best(tuning.observed, points, lambda p: -cost(p))
    assert tuning.bill.saving == approx((cost(points[0]) - min(map(cost, points))) * 1000 / total)


def test_five_in_a_hundred_meets_five_percent():
    found = cutline.evaluate([1] * 95 + [0] * 5, scores=[0.5] * 100)
    assert found.tune(max_error=0.05).observed.hits == 95


def test_production_has_its_own_share_of_positives():
    found = cutline.evaluate([1] * 10 + [0] * 10, scores=[0.9] * 8 + [0.1] * 2 + [0.9] + [0.1] * 9)
    expected = found.tune(min_recall=0.8, positive_share=0.01, volume=10_000).forecast
    assert (expected.hits, expected.missed, expected.false_alarms) == approx((80, 20, 990))
    assert (expected.reviews, expected.error_rate) == approx((1070, 990 / 1070))


def test_reviews_are_out_of_the_volume():
    point = cutline.load(binary()).tune(max_reviews=500, volume=10_000).observed
    assert 0.045 < point.coverage <= 0.05


def test_each_class_gets_the_most_that_its_own_errors_allow():
    frame = top_one(rows=4000)
    for row in cutline.load(frame).tune_each_class(max_error=0.03).classes:
        own = frame[frame.predicted == row.label]
        alone = cutline.evaluate(own.actual == row.label, scores=own.confidence).tune(max_error=0.03)
        assert (row.observed, row.safe) == (alone.observed, alone.safe)


def test_assuring_all_classes_together_costs_automation():
    found = cutline.load(top_one(rows=4000))
    each, together = (found.tune_each_class(max_error=0.05, together=flag) for flag in (False, True))
    assert 0 < together.safe.coverage < each.safe.coverage < each.observed.coverage


def test_a_review_band_keeps_both_answers_under_the_target():
    frame = binary(5000)
    cuts = cutline.load(frame).tune_each_class(max_error=0.03).recommended
    assert cuts["0"] < cuts["1"]
    assert frame.actual[frame.score <= cuts["0"]].mean() <= 0.03
    assert frame.actual[frame.score >= cuts["1"]].mean() >= 0.97


@pytest.mark.parametrize(
    "target",
    [
        {},
        {"max_error": 5},
        {"max_error": 0.1, "min_recall": 0.9},
        {"best": "g"},
        {"max_error": 0.1, "confidence": 95},
        {"max_error": np.nan},
    ],
)
def test_a_target_that_makes_no_sense_is_refused(target):
    with pytest.raises(cutline.InputError):
        cutline.load(binary(50)).tune(**target)
