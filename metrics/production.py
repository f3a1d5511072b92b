"""What a threshold will cost, and how it will look at production's volume."""

from dataclasses import dataclass, fields

import numpy as np

from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Counts, Floats
from cutline.metrics.errors import require
from cutline.metrics.sweep import Curve


@dataclass(frozen=True)
class Costs:
    """Prices in any one unit.

    Parameters
    ----------
    false_alarm : float, default 0
        A flag on a case that is not positive.
    miss : float, default 0
        A positive case that is not flagged. A wrong automatic answer is both a false alarm and a miss.
        Where cases have amounts, a miss costs its amount, times this if it is given.
    review : float, default 0
        A case that a person looks at.

    Examples
    --------
    >>> cutline.Costs(false_alarm=5, miss=20).review
    0.0
    """

    false_alarm: float = 0.0
    miss: float = 0.0
    review: float = 0.0

    def __post_init__(self) -> None:
        prices = [getattr(self, price.name) for price in fields(self)]
        require(all(0 <= price < 1e15 for price in prices), "A cost must be a number, zero or more.")
        require(any(prices), "At least one cost must be above zero.")


def lost(analysis: Analysis, curve: Curve) -> Counts:
    """What the price of a miss is paid on: the cases that are missed, or their amounts if they have any."""
    money = analysis.sweep.money
    return analysis.missed(curve.money or (money.at_each(curve.thresholds) if money else curve))


def miss_price(analysis: Analysis, costs: Costs) -> float:
    return costs.miss or float(analysis.sweep.money is not None)


def cost_per_1000(analysis: Analysis, curve: Curve, costs: Costs) -> Floats:
    cost = costs.false_alarm * curve.errors + miss_price(analysis, costs) * lost(analysis, curve)
    return np.asarray((cost + costs.review * analysis.reviews(curve)) * 1000 / curve.total)


@dataclass(frozen=True)
class CostEstimate:
    """Costs per 1,000 cases. Doing nothing is to flag no case, or to have a person see every case."""

    cost: float
    doing_nothing: float
    saving: float


def estimate_cost(analysis: Analysis, costs: Costs, threshold: float) -> CostEstimate:
    curve = analysis.sweep.at_each([threshold, analysis.sweep.above_all()])
    cost, nothing = cost_per_1000(analysis, curve, costs).tolist()
    return CostEstimate(cost, nothing, nothing - cost)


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


def forecast(analysis: Analysis, threshold: float, volume: float) -> Forecast:
    sweep = analysis.sweep
    point, curve, scale = sweep.at(threshold), sweep.at_each([threshold]), volume / sweep.total
    missed = None if analysis.code is None else analysis.missed(curve).item() * scale
    seen = analysis.reviews(curve).item() * scale
    return Forecast(volume, point.error_rate, point.hits * scale, point.errors * scale, missed, seen)
