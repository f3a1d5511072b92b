"""Whether a share moves steadily over time."""

import numpy as np

from cutline.metrics.arrays import Counts, Floats
from cutline.metrics.intervals import normal_p_value


def cochran_armitage(time: Floats, part: Floats, whole: Floats) -> tuple[float, float]:
    """The statistic for a trend in shares, and its variance if they are all equal."""
    time = time - np.average(time, weights=whole)
    rate = part.sum() / whole.sum()
    return float(time @ part), float(rate * (1 - rate) * (time**2 @ whole))


def trend(rates: Floats, cases: Floats) -> tuple[float, float]:
    """For shares in evenly spaced periods: a number with the trend's sign, and its p-value.

    One odd period is no trend, so the test must pass without any one of them. Periods that scatter
    about the line by more than chance weaken it in step.
    """
    time = np.flatnonzero((cases > 0) & ~np.isnan(rates))
    if len(time) < 3:
        return 0.0, 1.0
    part, whole = (rates * cases)[time], cases[time]
    slopes, p_values = zip(
        *(_test(*(np.delete(one, at) for one in (time, part, whole))) for at in range(len(time))), strict=True
    )
    return slopes[0], max(p_values) if min(slopes) > 0 or max(slopes) < 0 else 1.0


def _test(time: Counts, part: Counts, whole: Counts) -> tuple[float, float]:
    slope, variance = cochran_armitage(time, part, whole)
    if variance <= 0:
        return 0.0, 1.0
    rate = part.sum() / whole.sum()
    scatter = ((part - rate * whole) ** 2 / whole).sum() / (rate * (1 - rate)) - slope**2 / variance
    return slope, normal_p_value(slope, variance * max(scatter / max(len(time) - 2, 1), 1))
