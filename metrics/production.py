"""What a threshold will cost, and how it will look at production's volume and mix."""

from dataclasses import dataclass

import numpy as np

from cutline.metrics.analysis import Analysis, Mode
from cutline.metrics.arrays import Counts, Floats
from cutline.metrics.errors import InputError
from cutline.metrics.sweep import Curve, Sweep
from cutline.metrics.targets import Costs


def in_production(analysis: Analysis, positive_share: float | None) -> Sweep:
    """The sweep at production's share of positives."""
    sweep = analysis.sweep
    if positive_share is None:
        return sweep
    if analysis.mode != "flag" or not sweep.hits.total or not sweep.misses.total:
        raise InputError("A share of positives applies in flag mode, to a file with cases of both classes.")
    return sweep.with_positive_share(positive_share)


def reviews(curve: Curve, mode: Mode) -> Counts:
    """Cases that a person sees: the flagged ones, or those not handled automatically."""
    return curve.accepted if mode == "flag" else curve.total - curve.accepted


def cost_per_1000(curve: Curve, mode: Mode, costs: Costs) -> Floats:
    missed = curve.recall_base - curve.hits if mode == "flag" else curve.misses
    cost = costs.false_alarm * curve.misses + costs.miss * missed + costs.review * reviews(curve, mode)
    return np.asarray(cost * 1000 / curve.total)


@dataclass(frozen=True)
class Bill:
    """Costs per 1,000 cases. Doing nothing is to flag no case, or to have a person see every case."""

    cost: float
    doing_nothing: float
    saving: float


def bill(sweep: Sweep, mode: Mode, costs: Costs, threshold: float) -> Bill:
    cost, nothing = cost_per_1000(sweep.at_each([threshold, sweep.above_all()]), mode, costs).tolist()
    return Bill(cost, nothing, nothing - cost)


@dataclass(frozen=True)
class Forecast:
    """Expected numbers of cases, out of `volume`."""

    volume: float
    error_rate: float | None
    hits: float
    false_alarms: float
    """Wrong flags, or wrong automatic answers."""
    missed: float | None
    reviews: float


def forecast(sweep: Sweep, mode: Mode, threshold: float, volume: float) -> Forecast:
    point, scale = sweep.at(threshold), volume / sweep.total
    missed = (sweep.recall_base - point.hits) * scale if mode == "flag" else None
    seen = reviews(sweep.at_each([threshold]), mode).item() * scale
    return Forecast(volume, point.error_rate, point.hits * scale, point.misses * scale, missed, seen)
