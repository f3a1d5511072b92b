"""The figures of screening and marketing, against published values and by simulation."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import binary, capture, cases
from pytest import approx
from scipy.stats import ks_2samp

import cutline
from cutline.metrics.budget import share_out
from cutline.metrics.diagnostics import diagnostics, gains, ks, net_benefit
from cutline.metrics.shares import Sampling, kinds_of
from cutline.metrics.unit_products import unit_products


def from_counts(caught, missed, false_alarms, left_alone):
    found = cutline.evaluate(
        [1, 1, 0, 0], scores=[1, 0, 1, 0], counts=[caught, missed, false_alarms, left_alone]
    )
    return found.reading.analysis


@pytest.mark.parametrize(
    ("counts", "published"),
    [
        ((26, 15, 14, 58), (0.634146341463415, 0.805555555555556, 0.65, 0.794520547945205)),
        ((37, 4, 56, 16), (0.902439024390244, 0.222222222222222, 0.397849462365591, 0.8)),
        ((12, 29, 0, 72), (0.292682926829268, 1, 1, 0.712871287128713)),
    ],
)
def test_the_table_equals_procs(counts, published):
    """pROC's own expected coordinates for s100b in its aSAH data, at 0.205, 0.075 and 0.51."""
    found = diagnostics(from_counts(*counts), 0.5)
    assert [one.value for one in (found.sensitivity, found.specificity, found.ppv, found.npv)] == approx(
        published
    )
    at_own = diagnostics(from_counts(*counts).at_share(41 / 113), 0.5)
    assert (at_own.ppv.value, at_own.npv.value) == approx(published[2:])


def test_net_benefit_equals_dcurves():
    """What R's dcurves gives for family history in its df_binary data."""
    model, everyone = net_benefit(from_counts(24, 81, 91, 554).sweep, np.array([0.14, 0.55, 0.75, 0.9]))
    assert model[1:] == approx([-0.11629629629629634, -0.332, -1.06])
    assert everyone[0] == approx(0)


@pytest.mark.parametrize(("positives", "negatives"), [(30, 60), (200, 2000)])
def test_ranges_at_a_stated_prevalence_cover_the_truth(positives, negatives):
    random, (caught, alarmed, prevalence) = np.random.default_rng(0), (0.8, 0.05, 0.02)
    ppv = caught * prevalence / (caught * prevalence + alarmed * (1 - prevalence))
    truth = {"positive_likelihood_ratio": 16, "negative_likelihood_ratio": 0.2 / 0.95, "ppv": ppv}
    draws = np.column_stack(
        [random.binomial(positives, caught, 300), random.binomial(negatives, alarmed, 300)]
    )
    covered = dict.fromkeys(truth, 0)
    for (hits, errors), times in zip(*np.unique(draws, axis=0, return_counts=True), strict=True):
        found = diagnostics(
            from_counts(hits, positives - hits, errors, negatives - errors).at_share(prevalence), 0.5
        )
        for name, value in truth.items():
            estimate = getattr(found, name)
            covered[name] += times * (estimate.low <= value <= (estimate.high or np.inf))
    assert min(covered.values()) >= 0.92 * 300


@given(cases(weights=["none"]))
def test_ks_equals_scipys(made):
    if len(set(made.truth)) == 2:
        sweep = cutline.evaluate(made.truth, scores=made.score, positive=1).reading.analysis.sweep
        sides = made.score[made.truth == 1], made.score[made.truth == 0]
        assert ks(sweep) == approx(ks_2samp(*sides, method="asymp").statistic)


def test_deciles_are_those_of_the_sorted_rows_and_share_out_a_tie():
    frame = binary()
    expected = frame.sort_values("score", ascending=False).actual.to_numpy().reshape(10, -1).mean(1)
    lifts = cutline.load(frame).tables(views="gains")["lift by decile"]["Lift"]
    assert lifts.tolist() == approx(expected / frame.actual.mean())
    assert gains(from_counts(10, 0, 10, 80).sweep, np.array([0.1, 0.2])) == approx([0.5, 1])


steps = st.lists(st.tuples(st.integers(1, 5), st.integers(0, 3)), max_size=6)


@given(st.lists(steps, min_size=1, max_size=4), st.integers(0, 40))
def test_a_budget_is_shared_out_as_well_as_any_way_could(segments, budget):
    options = [np.cumsum([(0, 0), *own], axis=0).T for own in segments]

    def totals(picks):
        return sum(own[:, pick] for own, pick in zip(options, picks, strict=True))

    every = map(totals, itertools.product(*(range(own.shape[1]) for own in options)))
    spend, gain = totals(share_out(options, budget))
    assert spend <= budget
    assert gain == max(gain for spend, gain in every if spend <= budget)


def test_thresholds_by_field_keep_their_promise_about_documents():
    world = capture(60_000, seed=999)
    is_right = (world.true_value == world.extracted_value).to_numpy().reshape(3, -1).all(0)
    rates = []
    for seed in range(40):
        each = cutline.load(capture(2000, seed), whole=True).tune_each("field", max_error=0.05)
        if each.assured:
            cuts = np.array([each.rule.thresholds[name] for name in ("date", "total", "iban")])
            accepted = (world.confidence.to_numpy().reshape(3, -1) >= cuts[:, None]).all(0)
            rates.append(1 - is_right[accepted].mean())
    assert len(rates) > 30
    assert np.sum(np.array(rates) > 0.05) <= 4


@given(cases(), st.integers(1, 9), st.integers(1, 5))
def test_products_of_units_are_those_of_a_plain_table(made, cuts, size):
    units, is_hit = np.arange(len(made.truth)) * 7 % size, made.truth == 1
    sampling, thresholds = Sampling(made.weights, units), np.quantile(made.score, np.linspace(1, 0, cuts))
    for threshold, found in zip(
        thresholds, unit_products(made.score, is_hit, sampling, thresholds), strict=True
    ):
        table = np.zeros((size, 4))
        weights = 1 if made.weights is None else sampling.scaled
        np.add.at(table, (units, kinds_of(is_hit, made.score >= threshold)), weights)
        assert found == approx(table.T @ table, abs=1e-9)
