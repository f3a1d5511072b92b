"""The figures of screening and marketing: a diagnostic table, net benefit, gains and KS."""

from dataclasses import dataclass

import numpy as np

from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Floats, defined, ratio
from cutline.metrics.shares import Share
from cutline.metrics.sweep import Sweep


@dataclass(frozen=True)
class Estimate:
    """With its 95% range. None is undefined, or for `high`, unbounded."""

    value: float | None
    low: float | None
    high: float | None

    @classmethod
    def of(cls, *figures: Floats | float) -> "Estimate":
        return cls(*(float(one) if np.isfinite(one) else None for one in figures))


@dataclass(frozen=True)
class Diagnostics:
    threshold: float
    prevalence: float
    """The share of positives that the predictive values are for."""
    sensitivity: Estimate
    specificity: Estimate
    ppv: Estimate
    npv: Estimate
    positive_likelihood_ratio: Estimate
    negative_likelihood_ratio: Estimate


def diagnostics(analysis: Analysis, threshold: float) -> Diagnostics:
    """The predictive values are for the analysis's share of positives, which may be a stated one."""
    figures = ("recall", "specificity", "precision", "npv")
    caught, cleared, *_ = shares = [analysis.outcomes.share(figure, threshold) for figure in figures]
    rates = [Estimate.of(one.value, *one.interval()) for one in shares]
    ratios = (
        Estimate.of(*_ratio(*pair)) for pair in ((caught, cleared.opposite), (caught.opposite, cleared))
    )
    return Diagnostics(threshold, analysis.sweep.hits.total / analysis.total, *rates, *ratios)


def _ratio(top: Share, bottom: Share) -> Floats:
    """The value and its range, from those of the two shares (Donner and Zou's MOVER, on logarithms)."""
    with np.errstate(divide="ignore", invalid="ignore"):
        (over, over_low, over_high), (under, under_low, under_high) = (
            np.log([one.value, *one.interval()]) for one in (top, bottom)
        )
        if np.isinf(over + under):  # a share of zero
            return np.asarray(np.exp([over - under, over_low - under_high, over_high - under_low]))
        below, above = (
            np.hypot(over - over_low, under_high - under),
            np.hypot(over_high - over, under - under_low),
        )
        return np.asarray(np.exp(over - under + np.array([0, -below, above])))


def net_benefit(sweep: Sweep, risks: Floats) -> tuple[Floats, Floats]:
    """Vickers and Elkin's, at each risk: of flagging the scores from that risk up, and everyone."""
    curve, odds = sweep.at_each(risks), risks / (1 - risks)
    everyone = sweep.hits.total - sweep.errors.total * odds
    return (curve.hits - curve.errors * odds) / sweep.total, everyone / sweep.total


def gains(sweep: Sweep, shares: Floats) -> Floats:
    """The recall of taking these shares of the cases, from the top. A tie is split at random."""
    curve = sweep.curve
    taken, caught = np.r_[0, curve.accepted, sweep.total], np.r_[0, curve.hits, sweep.hits.total]
    return ratio(np.interp(shares * sweep.total, taken, caught), sweep.hits.total)


def ks(sweep: Sweep) -> float | None:
    """Kolmogorov and Smirnov's: the widest gap between the shares of hits and of errors above a score."""
    if sweep.bias or not sweep.hits.total or not sweep.errors.total:
        return None
    corners = sweep.corners
    scores = corners.thresholds[::-1]
    ahead = corners.hits / sweep.hits.total - corners.errors / sweep.errors.total
    behind = sweep.errors.above(scores) / sweep.errors.total - sweep.hits.above(scores) / sweep.hits.total
    last = sweep.at_each([-np.inf])  # short of the cases that no threshold accepts
    rest = last.errors / sweep.errors.total - last.hits / sweep.hits.total
    return defined(max(ahead.max(initial=0), behind.max(initial=0), rest.item()))
