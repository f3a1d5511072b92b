"""Rows that repeat a customer, patient or document."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.metrics.shares import kinds_of


def visits(units=40, rows=5, seed=0):
    random = np.random.default_rng(seed)
    truth = np.repeat(random.random(units) < 0.4, rows)
    noise = 0.9 * np.repeat(random.normal(size=units), rows) + 0.44 * random.normal(size=units * rows)
    frame = pd.DataFrame({"actual": truth.astype(int), "score": 1 / (1 + np.exp(1.5 - 3 * truth - noise))})
    return frame, np.repeat(np.arange(units), rows)


@pytest.mark.parametrize("name", ["customer_id", "Patient", "id", "session_id", "account_no", "Kundennummer"])
def test_a_repeating_id_is_the_unit(name):
    frame, ids = visits()
    reading = cutline.load(frame.assign(**{name: ids + 100})).reading
    assert reading.stored_columns["unit"] == name
    assert np.array_equal(reading.predictions.units, ids)


@pytest.mark.parametrize("name", ["patient_age", "region_id", "number_of_visits", "Unnamed: 0", "store"])
def test_other_columns_that_repeat_are_not(name):
    frame, ids = visits()
    assert cutline.load(frame.assign(**{name: ids + 100})).reading.predictions.units is None


def test_a_unit_can_be_given_or_refused():
    frame, ids = visits()
    assert cutline.load(frame.assign(customer=ids), unit="").reading.predictions.units is None
    for how in ({"unit": ids}, {"unit": "shop", "groups": {"shop": ids}}):
        found = cutline.evaluate(frame.actual, scores=frame.score, **how).reading.predictions
        assert found.take(np.array([0, 4, 5])).units.tolist() == [0, 0, 1]


def test_rows_with_no_id_stand_alone():
    found = cutline.evaluate([0, 1, 0, 1, 1], [0, 1, 1, 1, 0], unit=["a", None, "a ", "", "b"])
    assert found.reading.predictions.units.tolist() == [0, 2, 0, 3, 1]


def test_a_few_named_kinds_are_no_unit():
    frame, ids = visits()
    assert (
        cutline.load(frame.assign(client=np.where(ids % 2, "ios", "web"))).reading.predictions.units is None
    )


@pytest.mark.parametrize("target", [{"max_error": 0.1}, {"min_recall": 0.8}, {"min_specificity": 0.9}])
def test_twenty_customers_are_not_eight_hundred_cases(target):
    frame, ids = visits(20, 40)
    assert cutline.load(frame).tune(**target).safe
    assert cutline.load(frame.assign(customer_id=ids)).tune(**target).safe is None


def test_copies_of_a_row_say_as_much_as_the_row():
    frame, _ = visits(300, 1)
    copies = frame.loc[frame.index.repeat(7)].reset_index(names="patient")
    plain, repeated = (cutline.load(one) for one in (frame, copies))
    for first, second in zip(plain.report().classes, repeated.report().classes, strict=True):
        for name in ("precision_interval", "recall_interval", "f1_interval"):
            assert getattr(second, name) == pytest.approx(getattr(first, name))
    assert repeated.tune(min_recall=0.8).safe.threshold == plain.tune(min_recall=0.8).safe.threshold


@pytest.mark.parametrize("in_units", [False, True])
def test_the_sums_down_the_ranking_are_those_at_each_threshold(in_units):
    frame, ids = visits()
    random = np.random.default_rng(1)
    how = {"sample_weight": random.lognormal(size=200), "unit": random.permutation(ids) if in_units else None}
    analysis = cutline.evaluate(frame.actual, scores=frame.score.round(1), **how).reading.analysis
    for threshold in (0, 0.3, 0.8, 2):
        direct = analysis.sampling.cells(None, 1, kinds_of(analysis.is_hit, analysis.accepted(threshold)))
        assert analysis.outcomes.cells([threshold]).products == pytest.approx(direct.products, abs=1e-9)


def test_a_range_allows_for_heavy_errors_that_were_not_drawn():
    truth, weights = np.repeat([1, 0], 100), np.repeat([1.0, 50.0], 100)
    row = cutline.evaluate(truth, scores=truth * 0.8 + 0.1, sample_weight=weights).report().classes[1]
    assert row.precision_interval[0] < 100 / 150
    assert row.recall_interval == pytest.approx((100 / (100 + 1.959964**2), 1))


def test_a_summary_assures_only_if_it_keeps_the_units():
    frame, ids = visits(600)
    frame = frame.assign(customer_id=ids)
    lost, kept = (cutline.load(cutline.summarize(frame, by=by)) for by in ((), "customer_id"))
    assert lost.tune(min_recall=0.8).safe is None
    assert lost.report().classes[1].recall_interval is None
    assert kept.tune(min_recall=0.8).safe.recall == pytest.approx(
        cutline.load(frame).tune(min_recall=0.8).safe.recall, abs=0.005
    )


def test_a_decision_is_checked_by_unit_and_without_the_column(tmp_path):
    frame, ids = visits(600)
    found, path = cutline.load(frame.assign(customer_id=ids)), tmp_path / "decision.json"
    found.save_decision(path, found.tune(max_error=0.1))
    perfect = pd.DataFrame({"actual": np.repeat([0, 1], 100), "score": np.repeat([0.01, 0.99], 100)})
    assert cutline.check(perfect, path).verdict == "holds"
    assert (
        cutline.check(perfect.assign(customer_id=np.arange(200) // 50), path).verdict == "too close to call"
    )
