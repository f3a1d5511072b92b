"""Which model is better, and whether the difference is beyond chance."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import combinations, repeat

import numpy as np

from cutline.metrics.analysis import Analysis
from cutline.metrics.areas import lowest_error_rate, risk_coverage_area
from cutline.metrics.arrays import Counts, Floats, Ints, defined, weight_of
from cutline.metrics.errors import InputError, quoted
from cutline.metrics.intervals import RISK, Z, chance_of_at_most, holm, normal_p_value
from cutline.metrics.sweep import Sweep, Tally
from cutline.metrics.targets import DEFAULT_MAX_ERROR, Target
from cutline.metrics.tuning import tune


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    analysis: Analysis
    family: int | None = None
    """Models of one family number their cases alike. None stands alone."""
    case_numbers: Ints | None = None


@dataclass(frozen=True)
class ModelRow:
    name: str
    accuracy: float
    recall_at_target: float | None
    safe_recall_at_target: float | None
    lowest_error_rate: float | None
    average_precision: float | None
    roc_auc: float | None
    roc_auc_interval: tuple[float, float] | None
    risk_coverage_area: float | None


@dataclass(frozen=True)
class Pair:
    """Paired tests on the cases that two models share. P-values are not adjusted; `better` is."""

    a: str
    b: str
    cases: float = 0
    roc_auc_p_value: float | None = None
    roc_auc_difference: float | None = None
    mcnemar_p_value: float | None = None
    only_a_right: float = 0
    only_b_right: float = 0
    better: str | None = None
    untested: str | None = None
    """Why there is no test, where there is none."""


@dataclass(frozen=True, eq=False)
class Comparison:
    target: Target | None
    models: tuple[ModelRow, ...]
    pairs: tuple[Pair, ...]
    analyses: tuple[Analysis, ...]

    @property
    def max_error(self) -> float:
        return self.target.value if self.target and self.target.goal == "max_error" else DEFAULT_MAX_ERROR


def compare(models: Sequence[Model], target: Target | None = None) -> Comparison:
    if len(models) < 2:
        raise InputError("A comparison needs two models or more: several files, or several score columns.")
    first = models[0]
    for model in models:
        if (model.analysis.mode, model.analysis.positive) != (first.analysis.mode, first.analysis.positive):
            raise InputError(
                f"{quoted(first.name)} and {quoted(model.name)} do not answer the same question. Give both "
                "scores, and choose the same mode and positive class."
            )
    with ThreadPoolExecutor(2) as pool:
        rows = tuple(pool.map(_row, models, repeat(target or Target())))
    pairs = [_pair(a, b) for a, b in combinations(models, 2)]
    deciding = [
        pair.mcnemar_p_value if pair.roc_auc_p_value is None else pair.roc_auc_p_value for pair in pairs
    ]
    for index in np.flatnonzero(holm(np.array(deciding, float)) <= RISK):
        pair = pairs[index]
        lead = pair.roc_auc_difference or pair.only_a_right - pair.only_b_right
        pairs[index] = replace(pair, better=pair.a if lead > 0 else pair.b)
    return Comparison(target, rows, tuple(pairs), tuple(model.analysis for model in models))


def _row(model: Model, target: Target) -> ModelRow:
    analysis = model.analysis
    accuracy = analysis.report().accuracy
    if analysis.mode == "labels":
        return ModelRow(model.name, accuracy, None, None, None, None, None, None, None)
    tuning, sweep = tune(analysis, target), analysis.sweep
    return ModelRow(
        model.name,
        accuracy,
        tuning.observed.recall if tuning.observed else None,
        tuning.safe.recall if tuning.safe else None,
        lowest_error_rate(sweep),
        analysis.average_precision,
        analysis.roc_auc,
        roc_auc_interval(analysis),
        risk_coverage_area(sweep),
    )


def _share_ahead(rivals: Tally, rising: Floats) -> Floats:
    """DeLong's placement of each score: the share of the other outcome above it, a tie counting half."""
    return np.asarray((rivals.at_least(rising) + rivals.above(rising)) / (2 * rivals.total))


def _variance_of_mean(values: Floats, counts: Counts | None) -> float:
    cases = len(values) if counts is None else counts.sum()
    spread = np.average((values - np.average(values, weights=counts)) ** 2, weights=counts)
    return float(spread / (cases - 1))


def _untestable(analysis: Analysis) -> bool:
    return analysis.has_sample_weights or analysis.multilabel is not None


def roc_auc_interval(analysis: Analysis) -> tuple[float, float] | None:
    """DeLong's 95% interval."""
    area = analysis.roc_auc
    if area is None or _untestable(analysis):
        return None
    sweep = analysis.sweep
    if min(sweep.hits.total, sweep.errors.total) < 2:
        return None
    variance = sum(
        _variance_of_mean(
            _share_ahead(rivals, own.scores), None if own.from_top is None else -np.diff(own.from_top)
        )
        for own, rivals in ((sweep.hits, sweep.errors), (sweep.errors, sweep.hits))
    )
    half = Z * variance**0.5
    return max(area - half, 0), min(area + half, 1)


def shared_cases(first: Ints, second: Ints) -> Sequence[Ints | slice]:
    """For each of two lists of case numbers: where it has the cases that both have."""
    if np.array_equal(first, second):
        return slice(None), slice(None)
    return np.intersect1d(first, second, assume_unique=True, return_indices=True)[1:]


def _pair(a: Model, b: Model) -> Pair:
    if a.family is None or a.family != b.family or a.case_numbers is None or b.case_numbers is None:
        return Pair(a.name, b.name, untested="they are not known to be the same cases")
    if _untestable(a.analysis) or _untestable(b.analysis):
        return Pair(a.name, b.name, untested="paired tests need unweighted cases with one label each")
    rows = shared_cases(a.case_numbers, b.case_numbers)
    sides = list(zip((a.analysis, b.analysis), rows, strict=True))
    counts = None if a.analysis.weights is None else a.analysis.weights[rows[0]]
    right_a, right_b = ((one.answers_at(None) == one.predictions.truth)[own] for one, own in sides)
    only_a, only_b = weight_of(right_a & ~right_b, counts), weight_of(right_b & ~right_a, counts)
    mcnemar = defined(np.minimum(2 * chance_of_at_most(min(only_a, only_b), only_a + only_b, 0.5), 1))
    p_value, difference = None, None
    if a.analysis.mode == "flag":
        scores = [one.score[own] for one, own in sides]
        p_value, difference = _delong(scores, a.analysis.is_hit[rows[0]], counts)
    cases = weight_of(np.ones(len(right_a), bool), counts)
    return Pair(a.name, b.name, cases, p_value, difference, mcnemar, only_a, only_b)


def _delong(scores: list[Floats], is_hit: Counts, counts: Counts | None) -> tuple[float | None, float | None]:
    """The p-value for equal ROC AUCs on the same cases, and the first AUC less the second."""
    if min(weight_of(is_hit, counts), weight_of(~is_hit, counts)) < 2:
        return None, None

    def placements(score: Floats) -> list[Floats]:
        sweep = Sweep.of(score, is_hit, counts)
        found: list[Floats] = []
        for side, rivals in ((is_hit, sweep.errors), (~is_hit, sweep.hits)):
            own = np.compress(side, score)
            order, ahead = np.argsort(own), np.empty(len(own))  # a search is far quicker in order
            ahead[order] = _share_ahead(rivals, own[order])
            found.append(ahead)
        return found

    with ThreadPoolExecutor(2) as pool:
        gaps = [second - first for first, second in zip(*pool.map(placements, scores), strict=True)]
    weights = [None if counts is None else counts[side] for side in (is_hit, ~is_hit)]
    difference = float(np.average(gaps[0], weights=weights[0]))
    return normal_p_value(difference, sum(map(_variance_of_mean, gaps, weights))), difference
