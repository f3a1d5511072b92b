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


def diagnostics(own: Analysis, threshold: float, prevalence: float | None = None) -> Diagnostics:
    """At a stated prevalence, the predictive values and their ranges follow from the likelihood ratios."""
    caught, cleared, ppv, npv = (
        own.outcomes.share(figure, threshold) for figure in ("recall", "specificity", "precision", "npv")
    )
    up, down = _ratio(caught, cleared.opposite), _ratio(caught.opposite, cleared)
    predictive = [np.array([one.value, *one.interval()]) for one in (ppv, npv)]
    if prevalence is not None:
        odds = prevalence / (1 - prevalence)
        predictive = [1 - 1 / (1 + odds * up), 1 / (1 + odds * down[[0, 2, 1]])]
    rates = [np.array([one.value, *one.interval()]) for one in (caught, cleared)]
    figures = (Estimate.of(*one) for one in (*rates, *predictive, up, down))
    return Diagnostics(threshold, prevalence or own.sweep.hits.total / own.total, *figures)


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
