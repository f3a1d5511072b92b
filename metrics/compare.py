"""Which model is better, and whether the difference is beyond chance."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import combinations, repeat

import numpy as np

from cutline.metrics.analysis import Analysis
from cutline.metrics.areas import lowest_error_rate, risk_coverage_area
from cutline.metrics.arrays import Ints, defined, weight_of
from cutline.metrics.delong import compare_areas, roc_auc_interval
from cutline.metrics.errors import InputError, quoted
from cutline.metrics.intervals import RISK, holm
from cutline.metrics.left_out import BIASED
from cutline.metrics.outcomes import Outcomes
from cutline.metrics.paired import MERITS, best_merit, gap_at_target, merit_for
from cutline.metrics.predictions import UNITS_LOST
from cutline.metrics.shares import Sampling
from cutline.metrics.targets import DEFAULT_MAX_ERROR, Target
from cutline.metrics.tuning import tune

Rows = Ints | slice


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
    accuracy: float | None
    recall_at_target: float | None
    safe_recall_at_target: float | None
    lowest_error_rate: float | None
    average_precision: float | None
    roc_auc: float | None
    roc_auc_interval: tuple[float, float] | None
    risk_coverage_area: float | None
    threshold: float | None = None
    """The best for the target on these cases."""
    at_target: float | None = None
    """The figure that the target is compared by, at that threshold."""


@dataclass(frozen=True)
class Pair:
    """Paired tests on the cases that two models share. Differences are `a` less `b`."""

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
    figure: str | None = None
    """What `better` goes by: at a target, a name in `paired.MERITS`; with none, roc_auc or accuracy."""
    values: tuple[float, float] | None = None
    difference: float | None = None
    interval: tuple[float, float] | None = None
    """At a target: the 95% range of the difference, for this pair by itself."""
    p_value: float | None = None
    """Of that figure's test, corrected for the number of pairs, as `better` is. The other two are not."""
    unpaired: float = 0
    """The cases that only one of the two has."""

    @property
    def worse(self) -> str | None:
        """The model that is worse beyond chance, if either is."""
        return None if self.better is None else self.b if self.better == self.a else self.a


@dataclass(frozen=True, eq=False)
class Comparison:
    target: Target | None
    models: tuple[ModelRow, ...]
    pairs: tuple[Pair, ...]
    analyses: tuple[Analysis, ...]

    @property
    def figure(self) -> str:
        """What one model is better than another by."""
        first = self.analyses[0]
        if self.target is not None and first.has_threshold:
            return merit_for(first, self.target)
        return "roc_auc" if first.mode == "flag" else "accuracy"

    @property
    def leader(self) -> ModelRow:
        def merit(model: ModelRow) -> float:
            value = getattr(model, "at_target" if self.figure in MERITS else self.figure)
            return -np.inf if value is None else float(value) * _sign(self.figure)

        return max(self.models, key=merit)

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
    aim = target if first.analysis.has_threshold else None
    pairs = [_pair(a, b, aim) for a, b in combinations(zip(models, rows, strict=True), 2)]
    corrected = holm(np.array([pair.p_value for pair in pairs], float))
    pairs = [_with_verdict(pair, defined(p_value)) for pair, p_value in zip(pairs, corrected, strict=True)]
    return Comparison(target, rows, tuple(pairs), tuple(model.analysis for model in models))


def _sign(figure: str | None) -> int:
    return -1 if figure in MERITS and not MERITS[figure].higher_is_better else 1


def _with_verdict(pair: Pair, p_value: float | None) -> Pair:
    if p_value is None or p_value > RISK or not pair.difference:
        return replace(pair, p_value=p_value)
    return replace(
        pair, p_value=p_value, better=pair.a if pair.difference * _sign(pair.figure) > 0 else pair.b
    )


def _row(model: Model, target: Target) -> ModelRow:
    analysis = model.analysis
    accuracy = analysis.report().accuracy
    if analysis.mode == "labels":
        return ModelRow(model.name, accuracy, None, None, None, None, None, None, None)
    tuning, shown = tune(analysis, target), analysis.at_share(target.positive_share)
    threshold, at_target = tuning.observed.threshold if tuning.observed else None, None
    if threshold is not None and analysis.recall_is_known:
        at_target = float(best_merit(shown, shown.sweep.at_each([threshold]), target))
    return ModelRow(
        model.name,
        accuracy,
        tuning.observed.recall if tuning.observed else None,
        tuning.safe.recall if tuning.safe else None,
        lowest_error_rate(analysis.sweep),
        analysis.average_precision,
        analysis.roc_auc,
        roc_auc_interval(analysis),
        risk_coverage_area(analysis.sweep),
        threshold,
        at_target,
    )


def shared_cases(first: Ints, second: Ints) -> Sequence[Rows]:
    """For each of two lists of case numbers: where it has the cases that both have."""
    if first is second or np.array_equal(first, second):
        return slice(None), slice(None)
    return np.intersect1d(first, second, assume_unique=True, return_indices=True)[1:]


def _why_untested(a: Model, b: Model) -> str | None:
    if a.family is None or a.family != b.family or a.case_numbers is None or b.case_numbers is None:
        return "they are not known to be the same cases"
    if not (a.analysis.recall_is_known and b.analysis.recall_is_known):
        return BIASED
    return None if a.analysis.sampling.is_known and b.analysis.sampling.is_known else UNITS_LOST


def _rows_of(analysis: Analysis, cases: Rows) -> Rows:
    """With several labels, a case is a row for each."""
    if analysis.multilabel is None or isinstance(cases, slice):
        return cases
    labels = len(analysis.multilabel.classes)
    return np.asarray(cases[:, None] * labels + np.arange(labels)).ravel()


def _pair(first: tuple[Model, ModelRow], second: tuple[Model, ModelRow], target: Target | None) -> Pair:
    (a, _), (b, _) = first, second
    if why := _why_untested(a, b):
        return Pair(a.name, b.name, untested=why)
    assert a.case_numbers is not None
    assert b.case_numbers is not None
    analyses = a.analysis, b.analysis
    rows = [
        _rows_of(*own) for own in zip(analyses, shared_cases(a.case_numbers, b.case_numbers), strict=True)
    ]
    with_units = int(a.analysis.sampling.units is None and b.analysis.sampling.units is not None)
    sampling = analyses[with_units].sampling.take(rows[with_units])
    pair = _by_answers(Pair(a.name, b.name), analyses, rows, sampling)
    if not pair.cases:
        return Pair(a.name, b.name, untested="they have no case in common")
    if a.analysis.mode == "labels" or (a.analysis.mode == "automate" and target is None):
        return pair
    both = [_shared_outcomes(*own, sampling) for own in zip(analyses, rows, strict=True)]
    if a.analysis.mode == "flag" and (areas := compare_areas(*both)):
        pair = replace(pair, roc_auc_p_value=areas.delong_p_value, roc_auc_difference=areas.difference)
        pair = replace(
            pair, figure="roc_auc", values=None, difference=areas.difference, p_value=areas.p_value
        )
    if target is None:
        return pair
    amounts = None if (own := a.analysis.predictions.amounts) is None else own[rows[0]]
    gap = gap_at_target(a.analysis, both, target, [first[1].threshold, second[1].threshold], amounts)
    difference = gap.values[0] - gap.values[1]
    return replace(pair, figure=merit_for(a.analysis, target), difference=difference, **vars(gap))


def _shared_outcomes(analysis: Analysis, rows: Rows, sampling: Sampling) -> Outcomes:
    outcomes = analysis.outcomes if isinstance(rows, slice) else analysis.outcomes.take(rows)
    return replace(outcomes, sampling=sampling)


def _by_answers(pair: Pair, analyses: Sequence[Analysis], rows: Sequence[Rows], sampling: Sampling) -> Pair:
    """McNemar's exact test: of the cases that only one model gets right, each should get half."""
    right_a, right_b = (
        (one.answers_at(None) == one.predictions.truth)[own] for one, own in zip(analyses, rows, strict=True)
    )
    weights, differ = sampling.weights, np.flatnonzero(right_a != right_b)
    leads = sampling.take(differ).share(right_a[differ])
    p_value = min(2 * float(min(leads.chance_if_at_least(0.5), leads.chance_if_at_most(0.5))), 1)
    total = weight_of(np.broadcast_to(True, len(right_a)), weights)
    values = [weight_of(right, weights) / (total or 1) for right in (right_a, right_b)]
    labels = 1 if (several := analyses[0].multilabel) is None else len(several.classes)
    cases, in_all = (
        one if labels == 1 else one / labels for one in (total, analyses[0].total + analyses[1].total)
    )
    return replace(
        pair,
        cases=cases,
        unpaired=0 if isinstance(rows[0], slice) else in_all - 2 * cases,
        mcnemar_p_value=p_value,
        only_a_right=weight_of(right_a & ~right_b, weights),
        only_b_right=weight_of(right_b & ~right_a, weights),
        figure="accuracy",
        values=(values[0], values[1]),
        difference=values[0] - values[1],
        p_value=p_value,
    )
