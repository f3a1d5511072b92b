"""Intervals, tests and diagnoses, against SciPy, scikit-learn and their definitions."""

import numpy as np
import pandas as pd
import pytest
from made_up import GOOD_DIGITS, WEAK_DIGITS, binary, per_class
from pytest import approx
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

import cutline
from cutline.metrics import intervals
from cutline.metrics.shares import Share
from cutline.metrics.trends import cochran_armitage


@pytest.mark.parametrize(("part", "whole"), [(0, 10), (3, 10), (81, 263), (50, 50)])
def test_wilson(part, whole):
    assert intervals.wilson(part, whole) == approx(
        tuple(stats.binomtest(part, whole).proportion_ci(method="wilson"))
    )


def test_the_f1_interval_covers_the_true_f1():
    hits, false_alarms, missed, _ = np.random.default_rng(0).multinomial(300, [0.2, 0.05, 0.1, 0.65], 4000).T
    low, high = intervals.f1_from(intervals.wilson(hits, hits + false_alarms + missed))
    assert np.mean((low <= 0.4 / 0.55) & (high >= 0.4 / 0.55)) == approx(0.95, abs=0.015)


def test_scaling_the_weights_leaves_the_intervals_alone():
    frame = binary(200)
    plain, heavy = (cutline.load(frame.assign(w=w), weight="w").report().classes[1] for w in (1.0, 1000.0))
    assert plain.recall_interval == approx(heavy.recall_interval)


def test_binomial_tail():
    events = np.arange(-1, 42)
    assert intervals.chance_of_at_most(events, 40, 0.05) == approx(stats.binom.cdf(events, 40, 0.05))


def test_fishers_test_doubles_the_smaller_tail():
    tails = [stats.fisher_exact([[8, 2], [11, 25]], side).pvalue for side in ("less", "greater")]
    assert Share.of(8, 10).chance_if_equal(Share.of(11, 36)) == approx(2 * min(tails))


def test_holm():
    assert intervals.holm(np.array([0.04, 0.01, np.nan, 0.03])) == approx(
        [0.06, 0.03, np.nan, 0.06], nan_ok=True
    )


def test_the_trend_statistic_is_n_times_r_squared():
    part, whole = np.array([5.0, 9, 14, 12]), np.array([50.0, 60, 55, 40])
    outcome = np.concatenate([np.arange(n) < k for k, n in zip(part, whole, strict=True)])
    r = stats.pearsonr(np.repeat(range(4), whole.astype(int)), outcome).statistic
    slope, variance = cochran_armitage(np.arange(4), part, whole)
    assert slope**2 / variance == approx(whole.sum() * r**2)


def placements(truth, score):
    """DeLong's components, from every pair of a positive and a negative."""
    wins = (np.sign(score[truth == 1, None] - score[truth == 0]) + 1) / 2
    return wins.mean(1), wins.mean(0)


def variance(sides):
    return sum(side.var(ddof=1) / len(side) for side in sides)


def test_delong_and_mcnemar():
    frame = binary(300, separation=1.5)
    truth, first = frame.actual.to_numpy(), frame.score.to_numpy().round(1)
    second = (first + np.random.default_rng(1).normal(0, 0.25, 300)).clip(0, 1).round(2)
    found = cutline.compare(
        {"a": cutline.evaluate(truth, scores=first), "b": cutline.evaluate(truth, scores=second)}
    )
    ours, theirs = placements(truth, first), placements(truth, second)
    area, (pair,) = metrics.roc_auc_score(truth, first), found.pairs
    assert found.models[0].roc_auc_interval == approx(stats.norm.interval(0.95, area, variance(ours) ** 0.5))
    gaps = [a - b for a, b in zip(ours, theirs, strict=True)]
    assert pair.roc_auc_p_value == approx(2 * stats.norm.sf(abs(gaps[0].mean()) / variance(gaps) ** 0.5))
    right_a, right_b = ((score >= 0.5) == truth for score in (first, second))
    assert pair.mcnemar_p_value == approx(
        stats.binomtest(sum(right_a & ~right_b), sum(right_a != right_b)).pvalue
    )
    assert pair.better == "a"


def test_delong_takes_counts_as_repeats():
    frame = binary(100).assign(other=binary(100, seed=1).score, n=np.resize([1, 3, 2], 100))
    counted, repeated = (
        cutline.compare([cutline.load(rows, score=name, count=count) for name in ("score", "other")])
        for rows, count in ((frame, "n"), (frame.loc[frame.index.repeat(frame.n)], ""))
    )
    assert counted.models[0].roc_auc_interval == approx(repeated.models[0].roc_auc_interval)
    assert counted.pairs[0].roc_auc_p_value == approx(repeated.pairs[0].roc_auc_p_value, abs=0, rel=1e-6)


def test_equal_models_are_too_close_to_call():
    found = cutline.compare({name: cutline.load(binary()) for name in "ab"})
    assert (found.pairs[0].roc_auc_p_value, found.pairs[0].better) == (1, None)
    assert "too close to call" in repr(found)


def test_automate_mode_has_mcnemar_and_no_delong():
    (pair,) = cutline.compare([cutline.load(WEAK_DIGITS), cutline.load(GOOD_DIGITS)]).pairs
    assert (pair.roc_auc_p_value, pair.better) == (None, "digits_good")


def test_rows_are_paired_by_id_and_only_if_they_are_the_same_cases():
    first = binary(300).assign(id=range(300))
    second = first.assign(score=first.score**2 + np.arange(300) % 7 / 20).eval("score = score / 2")

    def pair(a, b):
        return cutline.compare([cutline.load(a), cutline.load(b)]).pairs[0]

    assert pair(first, second.sample(frac=1, random_state=0)).roc_auc_p_value == approx(
        pair(first, second).roc_auc_p_value
    )
    assert pair(binary(300), binary(300, seed=1)).untested
    by_class = binary(300).sort_values("actual")
    assert pair(by_class, by_class.assign(score=by_class.score**2)).untested


def test_the_risk_coverage_area():
    found = cutline.evaluate([1, 0, 1, 0], scores=[0.9, 0.8, 0.7, 0.1])
    assert cutline.compare([found, found]).models[0].risk_coverage_area == approx(
        (0 + 1 / 2 + 1 / 3 + 1 / 2) / 4
    )


def test_calibration():
    frame = binary().round(2)
    found = cutline.load(frame).calibration()
    happened, said = calibration_curve(frame.actual, frame.score, n_bins=10, strategy="uniform")
    assert (found.hit_rate, found.mean_score) == (approx(happened), approx(said))
    assert found.brier == approx(metrics.brier_score_loss(frame.actual, frame.score))
    assert found.log_loss == approx(metrics.log_loss(frame.actual, frame.score))
    assert cutline.load(frame.assign(score=frame.score - 0.5)).calibration() is None


def test_faults_are_named_for_the_weak_classifier_only():
    assert [fault.kind for fault in cutline.load(WEAK_DIGITS).faults(0.01)] == [
        "tied top",
        "error floor",
        "confident mistakes",
    ]
    assert cutline.load(GOOD_DIGITS).faults(0.01) == []


def test_confused_pairs_and_their_rows():
    frame = per_class().assign(ticket=[f"T{row}" for row in range(1500)])
    found, wrong = cutline.load(frame), frame[frame.actual != frame.predicted]
    true, said, cases = found.confused_pairs().iloc[0, :3]
    assert cases == wrong.value_counts(["actual", "predicted"]).max()
    expected = wrong[(wrong.actual == true) & (wrong.predicted == said)].sort_values(
        f"prob_{said}", ascending=False
    )
    assert found.cases(true, said).ticket.tolist() == expected.ticket.tolist()


def test_missed_cases_come_lowest_score_first():
    found = cutline.evaluate([1, 1, 1, 0, 0], scores=[0.3, 0.1, 0.9, 0.6, 0.8])
    assert (found.cases(1, 0).score.tolist(), found.cases(0, 1).score.tolist()) == ([0.1, 0.3], [0.8, 0.6])


def test_separation_counts_the_overlap():
    frame = per_class()
    ants, bees = frame[frame.actual == "ant"], frame[frame.actual == "bee"]
    overlap = sum(ants.prob_bee >= ants.prob_ant), sum(bees.prob_ant >= bees.prob_bee)
    assert cutline.load(frame).separation("ant", "bee").overlap == overlap


def test_each_group_has_its_own_figures_and_only_a_real_difference_is_flagged():
    frame = binary(20_000, seed=1).assign(site=[f"site {row % 20}" for row in range(20_000)])
    frame.loc[frame.site == "site 7", "score"] **= 4
    groups = cutline.load(frame).by("site", 0.6).groups
    for group in groups:
        point = cutline.load(frame[frame.site == group.label]).at(0.6)
        assert (group.recall.value, group.error_rate.value, group.coverage) == (
            point.recall,
            point.error_rate,
            point.coverage,
        )
    assert [group.label for group in groups if group.recall.differs or group.error_rate.differs] == ["site 7"]


def test_one_odd_group_does_not_get_the_others_flagged():
    frame = binary(30_000).assign(site=np.resize(["a", "b", "c"], 30_000))
    frame.loc[frame.site == "b", "score"] **= 8
    assert [group.recall.differs for group in cutline.load(frame).by("site").groups] == [False, True, False]


def test_dates_give_a_trend():
    frame = binary(12_000).assign(day=pd.date_range("2025-01-01", "2025-12-31", 12_000).strftime("%Y-%m-%d"))
    assert cutline.load(frame).by("day").recall.trend is None
    found = cutline.load(frame.assign(score=frame.score * np.linspace(1, 0.6, 12_000))).by("day")
    assert (found.kind, found.recall.trend, found.groups[1].label) == ("dates", "falling", "2025-02")


def test_dates_that_could_be_read_two_ways_are_refused():
    with pytest.raises(cutline.InputError, match="day or the month first"):
        cutline.load(binary(4).assign(day=["01/02/2025", "03/04/2025"] * 2)).by("day")


def test_folds_give_the_spread():
    frame = pd.read_csv(GOOD_DIGITS).eval("fold = image_id % 10")
    found = cutline.load(frame).by("fold")
    assert "out-of-fold" in cutline.load(frame).tune(max_error=0.01).caveat
    accuracy = frame.eval("right = actual == predicted").groupby("fold").right.mean()
    assert (found.kind, found.recall.spread) == ("folds", approx(accuracy.std()))
