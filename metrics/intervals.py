"""How sure a share is: closed-form 95% intervals, and exact binomial tails."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from cutline.metrics.arrays import Counts, Floats, ratio

RISK = 0.05
Z = NormalDist().inv_cdf(1 - RISK / 2)
FEW_CASES = 30


def cases_per_weight(weights: Counts | None) -> float:
    """Turns a sum of sample weights into an effective number of cases (Kish)."""
    if weights is None or weights.dtype.kind == "i":
        return 1.0
    top = weights.max()
    return float((weights / top).sum() / np.square(weights / top).sum() / top)


def wilson(part: ArrayLike, whole: ArrayLike, per_weight: float = 1.0) -> tuple[Floats, Floats]:
    """Wilson's score interval for `part / whole`; NaN where the whole is zero."""
    rate, cases = np.clip(ratio(part, whole), 0, 1), np.multiply(whole, per_weight)
    middle = (rate * cases + Z**2 / 2) / (cases + Z**2)
    half = Z * np.sqrt(cases * rate * (1 - rate) + Z**2 / 4) / (cases + Z**2)
    return np.where(rate == 0, 0, middle - half), np.where(rate == 1, 1, middle + half)


def f1_interval(hits: ArrayLike, either: ArrayLike, per_weight: float = 1.0) -> tuple[Floats, Floats]:
    """F1 is 2J / (1 + J), where J is the hits' share of the cases true or predicted."""
    low, high = wilson(hits, either, per_weight)
    return 2 * low / (1 + low), 2 * high / (1 + high)


def chance_of_at_most(events: ArrayLike, trials: ArrayLike, rate: float) -> Floats:
    """P(Binomial(trials, rate) <= events)."""
    from scipy.special import betainc  # 0.15 s to import, which a plain report should not pay

    events, trials = np.asarray(events, float), np.asarray(trials, float)
    tail = betainc(np.maximum(trials - events, 1e-9), np.maximum(events + 1, 1e-9), 1 - rate)
    return np.where(events >= trials, 1.0, np.where(events < 0, 0.0, tail))


def holm(p_values: Floats) -> Floats:
    """P-values adjusted for how many were looked at. NaN stays NaN and does not count."""
    tested = np.flatnonzero(~np.isnan(p_values))
    order = tested[np.argsort(p_values[tested])]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1)


def same_rate_p_value(part: ArrayLike, whole: ArrayLike, other: ArrayLike, others: ArrayLike) -> Floats:
    """Fisher's exact test that two shares are equal: twice the smaller tail."""
    from scipy.stats import hypergeom  # slow to import

    own, size, rest, rest_size = (np.rint(counts).astype(np.int64) for counts in (part, whole, other, others))
    law = (size + rest_size, own + rest, size)
    tail = np.minimum(hypergeom.cdf(own, *law), hypergeom.sf(own - 1, *law))
    return np.where((size > 0) & (rest_size > 0), np.minimum(2 * tail, 1), np.nan)


def normal_p_value(difference: float, variance: float) -> float:
    """Two-sided."""
    if variance <= 0:
        return 0.0 if difference else 1.0
    return math.erfc(abs(difference) / math.sqrt(2 * variance))
