"""Figures that sum up a whole sweep. Each is None where it is undefined or unknown."""

import numpy as np

from cutline.metrics.arrays import Counts, defined, ratio
from cutline.metrics.sweep import Sweep


def steps(running_total: Counts) -> Counts:
    """What each point adds to the one before it."""
    return np.diff(running_total, prepend=0)


def average_precision(sweep: Sweep) -> float | None:
    """The step sum under the precision-recall curve: no interpolation."""
    if not sweep.hits.total or sweep.bias:
        return None
    corners = sweep.corners
    return float((steps(corners.hits) * (corners.hits / corners.accepted)).sum() / sweep.recall_base)


def roc_auc(sweep: Sweep) -> float | None:
    """The chance that a hit outranks an error, with a tie counting half."""
    hits, errors = sweep.hits.total, sweep.errors.total
    if not hits or not errors or sweep.bias:
        return None
    corners = sweep.corners
    ahead = sweep.errors.ahead_of(corners.thresholds[::-1])[::-1]
    lost = (steps(corners.hits) * ahead).sum()
    # Cases that no threshold accepts tie for last place.
    ranked = sweep.at_each([-np.inf])
    lost += (hits - ranked.hits.item()) * (errors + ranked.errors.item()) / 2
    return float(1 - lost / hits / errors)


def risk_coverage_area(sweep: Sweep) -> float | None:
    """The error rate averaged over every level of coverage. Lower is better."""
    curve = sweep.curve
    if not len(curve.hits) or sweep.bias:
        return None
    accepted = curve.accepted
    area = (accepted[1:] - accepted[:-1]) @ curve.error_rate[1:] + curve.errors[0]
    return float(area / accepted[-1])


def lowest_error_rate(sweep: Sweep) -> float | None:
    """The floor: no threshold that accepts anything does better."""
    curve = sweep.corners if len(sweep.corners.hits) else sweep.curve
    return defined(np.fmin.reduce(curve.error_rate, initial=np.nan))


def summary_bounds(sweep: Sweep) -> dict[str, float]:
    """How far the areas of a summary can be from those of the rows behind it."""
    if sweep.ceilings is None or not sweep.hits.total or not sweep.errors.total:
        return {}
    curve = sweep.curve
    wide = sweep.spans_a_range(curve.thresholds)
    hits, errors = steps(curve.hits)[wide].astype(float), steps(curve.errors)[wide]
    ends = curve.take(wide)
    # Within a range, a hit's precision is highest ahead of all its errors and lowest behind them.
    best = np.nan_to_num(ratio(ends.hits, ends.accepted - errors))
    worst = np.nan_to_num(ratio(ends.hits - hits, ends.accepted - hits))
    return {
        "average_precision": float((hits * (best - worst)).sum() / sweep.recall_base),
        "roc_auc": float((hits * errors).sum() / 2 / sweep.hits.total / sweep.errors.total),
    }
