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


def wilson(part: ArrayLike, whole: ArrayLike, risk: float = RISK) -> tuple[Floats, Floats]:
    """Wilson's score interval for `part / whole`; NaN where the whole is zero."""
    rate, cases, z = np.clip(ratio(part, whole), 0, 1), np.asarray(whole), NormalDist().inv_cdf(1 - risk / 2)
    middle = (rate * cases + z**2 / 2) / (cases + z**2)
    half = z * np.sqrt(cases * rate * (1 - rate) + z**2 / 4) / (cases + z**2)
    return np.where(rate == 0, 0, middle - half), np.where(rate == 1, 1, middle + half)


def f1_from(jaccard: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
    """F1 is 2J / (1 + J), where J is the hits' share of the cases true or predicted."""
    low, high = jaccard
    return 2 * low / (1 + low), 2 * high / (1 + high)


def chance_of_at_most(events: ArrayLike, trials: ArrayLike, rate: float | Floats) -> Floats:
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


def chance_of_lead(part: ArrayLike, whole: ArrayLike, other: ArrayLike, others: ArrayLike) -> Floats:
    """Fisher's one-sided test: the chance of so large a `part`, if the two shares are equal."""
    from scipy.stats import hypergeom  # slow to import

    counts = np.array(np.broadcast_arrays(part, whole, other, others), float)
    own, size, rest, rest_size = np.rint(np.nan_to_num(counts)).astype(np.int64)
    chance = hypergeom.sf(own - 1, size + rest_size, own + rest, size)
    return np.where(np.isnan(counts).any(0), np.nan, np.where((size > 0) & (rest_size > 0), chance, 1))


def normal_p_value(difference: float, variance: float) -> float:
    """Two-sided."""
    if variance <= 0:
        return 0.0 if difference else 1.0
    return math.erfc(abs(difference) / math.sqrt(2 * variance))
