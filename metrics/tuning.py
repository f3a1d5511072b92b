"""From a target to a threshold. Every search looks at every threshold that could win."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.metrics import assurance
from cutline.metrics.analysis import Analysis, Mode
from cutline.metrics.areas import lowest_error_rate
from cutline.metrics.arrays import Bools, Counts, ratio
from cutline.metrics.production import Bill, Forecast, bill, cost_per_1000, forecast, in_production, reviews
from cutline.metrics.sweep import Curve, Point, Sweep
from cutline.metrics.targets import ASSURABLE, Target

_ROUNDING = 1e-12


@dataclass(frozen=True)
class Tuning:
    """The answer to a target."""

    target: Target
    mode: Mode
    observed: Point | None
    """The best threshold on these cases, or None if none meets the target."""
    safe: Point | None
    """The best threshold that meets the target on new cases too, at the target's confidence."""
    lowest_error_rate: float | None
    caveat: str | None = None
    """Why nothing can be assured from cases of this kind, however many there are."""
    more_cases: int | None = None
    """About how many more labelled cases an assurance would take."""
    bill: Bill | None = None
    forecast: Forecast | None = None

    @property
    def confidence(self) -> float:
        return self.target.confidence

    @property
    def recommended(self) -> Point | None:
        return self.safe or self.observed

    @property
    def met(self) -> bool:
        return (self.safe if self.target.goal in ASSURABLE else self.observed) is not None


def tune(analysis: Analysis, target: Target) -> Tuning:
    sweep, mode = in_production(analysis, target.positive_share), analysis.mode
    observed = point_at(sweep, _observed(sweep, mode, target))
    caveat = analysis.caveat if target.goal in ASSURABLE else None
    if target.goal == "max_error" and target.positive_share is not None:
        caveat = caveat or "the share of positives is not the file's"
    safe, more_cases = None, None
    if observed and target.goal in ASSURABLE and caveat is None:
        # Recall does not depend on the share of positives, so its bound uses the cases as counted.
        safe = point_at(sweep, _safe(analysis.sweep, target))
        more_cases = None if safe else _more_cases(analysis.sweep, target)
    priced, expected = None, None
    if chosen := safe or observed:
        priced = bill(sweep, mode, target.costs, chosen.threshold) if target.costs else None
        expected = forecast(sweep, mode, chosen.threshold, target.volume) if target.volume else None
    return Tuning(
        target, mode, observed, safe, lowest_error_rate(sweep), caveat, more_cases, priced, expected
    )


def point_at(sweep: Sweep, score: Any) -> Point | None:
    return None if score is None else sweep.at(sweep.shown(score))


def best_of(curve: Curve, merit: Counts, allowed: Bools | None = None) -> Any:
    """The highest threshold with the most merit among those allowed, or None."""
    usable = ~np.isnan(merit) if allowed is None else allowed & ~np.isnan(merit)
    if not usable.any():
        return None
    top = merit[usable].max()
    # Equal merits reached by different sums can differ in their last bits.
    slack = abs(top) * 1e-14 if merit.dtype.kind == "f" else 0
    return curve.thresholds[(usable & (merit >= top - slack)).argmax()]


def at_most(figures: Counts, limit: float, curve: Curve) -> Bools:
    """Whole counts compare exactly; sums of weights get room for their rounding."""
    return figures <= limit + (abs(limit) * _ROUNDING if curve.hits.dtype.kind == "f" else 0)


def _observed(sweep: Sweep, mode: Mode, target: Target) -> Any:
    value = target.value
    if target.goal in ("max_error", "min_recall", "f_beta", "youden"):
        # Lowering the threshold to take in only misses never helps these goals.
        curve = sweep.corners if len(sweep.corners.hits) else sweep.curve
    else:
        curve = sweep.at_each(np.append(sweep.scores, sweep.above_all())).take(slice(None, None, -1))
    match target.goal:
        case "max_error":
            return best_of(curve, curve.hits, at_most(curve.error_rate, value, curve))
        case "min_recall":
            return best_of(curve, -curve.error_rate, at_most(-curve.recall, -value, curve))
        case "min_coverage":
            return best_of(curve, -curve.error_rate, at_most(-curve.coverage, -value, curve))
        case "max_reviews":
            room = value * sweep.total / target.volume if target.volume else value
            merit = curve.hits if mode == "flag" else -curve.error_rate
            return best_of(curve, merit, at_most(reviews(curve, mode), room, curve))
        case "f_beta":
            return best_of(curve, curve.f_beta(value))
        case "youden":
            hits, misses = float(sweep.hits.total), float(sweep.misses.total)
            return best_of(curve, ratio(curve.hits * misses - curve.misses * hits, hits * misses))
        case "cost":
            assert target.costs is not None
            return best_of(curve, -cost_per_1000(curve, mode, target.costs))


def _safe(sweep: Sweep, target: Target) -> Any:
    risk = 1 - target.confidence
    if target.goal == "min_recall":
        needed = assurance.hits_to_assure_recall(int(sweep.recall_base), target.value, risk)
        return best_of(sweep.corners, -sweep.corners.error_rate, sweep.corners.hits >= needed)
    if target.value >= 1:
        return best_of(sweep.curve, sweep.curve.hits)
    return best_of(sweep.curve, sweep.curve.hits, assurance.assured_for_error(sweep, target.value, risk))


def _more_cases(sweep: Sweep, target: Target) -> int | None:
    on_error = target.goal == "max_error"
    estimate = assurance.growth_to_assure_error if on_error else assurance.growth_to_assure_recall
    growth = estimate(sweep.corners, target.value, 1 - target.confidence)
    return None if growth is None else max(1, round(float(f"{(growth - 1) * sweep.total:.2g}")))
