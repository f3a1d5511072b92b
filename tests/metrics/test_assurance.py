"""The safe threshold keeps its promise on the population, and the observed one does not."""

import numpy as np
import pytest
from made_up import binary
from scipy.stats import binom

import cutline
from cutline.metrics.analysis import analyse
from cutline.metrics.assurance import assured_for_error
from cutline.metrics.predictions import Predictions
from cutline.metrics.targets import Target
from cutline.metrics.tuning import tune

TRIALS = 300
LEVELS = np.linspace(0, 1, 2001)[1:]
# Scores are uniform on `levels`, and a case is wrong with the chance given for its score.
POPULATIONS = {
    "errors fall as the score rises": (LEVELS, 0.5 * (1 - LEVELS) ** 2),
    "ten tied scores": (LEVELS[199::200], np.array([0.5, 0.4, 0.3, 0.2, 0.15, 0.12, 0.07, 0.04, 0.02, 0.01])),
    "confident mistakes": (LEVELS, np.where(LEVELS > 0.97, 0.2, 0.4 * (1 - LEVELS) ** 2)),
    "just over the target throughout": (LEVELS, np.full(len(LEVELS), 0.0505)),
}


def broken_promises(population, target, rows=1500):
    """How many trials' safe and observed thresholds miss the target, and how many had a safe one."""
    levels, wrong = POPULATIONS[population]
    random, broken, answered = np.random.default_rng(1), np.zeros(2, int), 0
    for _ in range(TRIALS):
        drawn = random.integers(0, len(levels), rows)
        truth = (random.random(rows) >= wrong[drawn]).astype(int)
        tuning = tune(analyse(Predictions(("0", "1"), truth, scores={1: levels[drawn]}), "flag", "1"), target)
        answered += tuning.safe is not None
        for at, point in enumerate((tuning.safe, tuning.observed)):
            if point is not None:
                kept = levels >= point.threshold
                recall = (1 - wrong[kept]).sum() / (1 - wrong).sum()
                on_error = target.goal == "max_error"
                broken[at] += wrong[kept].mean() > target.value if on_error else recall < target.value
    return *broken, answered


@pytest.mark.parametrize("population", POPULATIONS)
def test_an_error_target_holds(population):
    safe, observed, answered = broken_promises(population, Target("max_error", 0.05))
    assert safe <= binom.ppf(0.99, TRIALS, 0.05) < observed
    assert answered > TRIALS / 3 or population not in list(POPULATIONS)[:2]  # the others allow few answers


def test_a_recall_target_holds():
    safe, observed, answered = broken_promises("errors fall as the score rises", Target("min_recall", 0.9))
    assert safe <= binom.ppf(0.99, TRIALS, 0.05) < observed
    assert answered == TRIALS


def test_the_recall_bound_is_the_exact_binomial_one():
    scores = np.arange(1.0, 101)
    found = cutline.evaluate([1] * 100 + [0] * 100, scores=[*scores, *(scores - 0.5)])
    needed = next(hits for hits in range(101) if binom.sf(hits - 1, 100, 0.8) <= 0.05)
    assert found.tune(min_recall=0.8).safe.hits == needed == 87


def test_a_flat_error_just_under_the_target_is_assured_on_a_large_file():
    random = np.random.default_rng(0)
    found = cutline.evaluate(random.random(100_000) > 0.04, scores=random.random(100_000))
    assert found.tune(max_error=0.05).safe.recall > 0.99


def test_each_assured_point_passes_its_own_exact_test():
    for seed in range(20):
        outcomes = cutline.load(binary(20_000, share=0.8, seed=seed)).reading.analysis.outcomes
        assured = outcomes.sweep.curve.take(assured_for_error(outcomes, 0.05, 0.05))
        assert 0.01 < binom.cdf(assured.errors, assured.accepted, 0.05).max() <= 0.05


def test_a_range_of_a_summary_is_taken_in_its_worst_order():
    def assured(size, top):
        counts = {"actual": [1, 0, 0], "score": [0.8, 0.8, 0.1], "cutline_range_top": [top, top, 0.1]}
        return bool(cutline.load(counts | {"cutline_count": [size, 1, 12_000]}).tune(max_error=0.05).safe)

    assert any(assured(size, 0.8) for size in range(110, 170, 5))
    assert not any(assured(size, 0.9) for size in range(110, 170, 5))


def test_too_few_cases_get_an_estimate_of_how_many_more_would_do():
    small = binary(150)
    tuning = cutline.load(small).tune(max_error=0.05)
    assert (tuning.safe, tuning.met, tuning.recommended) == (None, False, tuning.observed)
    growth = 1 + -(-tuning.more_cases // 150)
    assert cutline.load(small.assign(n=growth), count="n").tune(max_error=0.05).safe


@pytest.mark.parametrize(
    ("columns", "options", "target", "cause"),
    [
        ({"w": 1.5}, {"weight": "w"}, {}, "weights"),
        ({"fold": np.arange(5000) % 5}, {}, {}, "out-of-fold"),
        ({}, {}, {"positive_share": 0.2}, "share of positives"),
    ],
)
def test_nothing_is_assured_where_the_argument_fails(columns, options, target, cause):
    assert cutline.load(binary(5000)).tune(max_error=0.1).safe
    tuning = cutline.load(binary(5000).assign(**columns), **options).tune(max_error=0.1, **target)
    assert tuning.safe is None
    assert tuning.observed is not None
    assert cause in tuning.caveat


def test_recall_stays_assured_at_another_share_of_positives():
    assert cutline.load(binary()).tune(min_recall=0.8, positive_share=0.01).safe
