"""Rows that repeat a customer, patient or document."""

import numpy as np
import pandas as pd
import pytest

import cutline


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
