"""From a target to a threshold."""

from dataclasses import dataclass

import numpy as np

from cutline.metrics.analysis import Analysis, Mode
from cutline.metrics.areas import lowest_error_rate
from cutline.metrics.left_out import BIASED
from cutline.metrics.production import CostEstimate, Forecast, estimate_cost, forecast
from cutline.metrics.searching import point_at
from cutline.metrics.sweep import Point
from cutline.metrics.targets import DEFAULT_MAX_ERROR, Target

_SUGGESTIONS = (DEFAULT_MAX_ERROR, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9)
_WORTHWHILE_RECALL = 0.2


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
    bill: CostEstimate | None = None
    forecast: Forecast | None = None
    in_units: bool = False
    """Whether rows belong together, so that they are worth fewer cases."""

    @property
    def confidence(self) -> float:
        return self.target.confidence

    @property
    def recommended(self) -> Point | None:
        return self.safe or self.observed

    @property
    def met(self) -> bool:
        return (self.safe if self.target.kind.assurance else self.observed) is not None


def tune(own: Analysis, target: Target) -> Tuning:
    """`own` holds the file's cases as they are. The points are at the target's share of positives."""
    analysis, assurance = own.at_share(target.positive_share), target.kind.assurance
    sweep, floor = analysis.sweep, lowest_error_rate(analysis.sweep)
    if sweep.bias and (target.kind.needs_recall or floor is None):
        return Tuning(target, own.mode, None, None, floor, BIASED)
    observed = point_at(sweep, target.kind.search(analysis, target))
    caveat = own.caveat if assurance else None
    if assurance and not assurance.at_any_share and target.positive_share is not None:
        caveat = caveat or "the share of positives is not the file's"
    safe, more_cases = None, None
    if observed and assurance and caveat is None:
        safe = point_at(sweep, assurance.search(own, target))
        if safe is None and (growth := assurance.growth(own, target)) is not None:
            more_cases = max(1, round(float(f"{(growth - 1) * sweep.total:.2g}")))
        elif safe is None and target.goal == "min_recall":
            caveat = _never_caught(own)
    priced, expected = None, None
    if (chosen := safe or observed) and not sweep.bias:
        priced = estimate_cost(analysis, target.costs, chosen.threshold) if target.costs else None
        expected = forecast(analysis, chosen.threshold, target.volume) if target.volume else None
    in_units = own.predictions.units is not None
    return Tuning(target, own.mode, observed, safe, floor, caveat, more_cases, priced, expected, in_units)


def _never_caught(own: Analysis) -> str | None:
    base = own.left_out.with_unscored.sweep.recall_base
    if not (unscored := base - own.sweep.recall_base):
        return None
    cases = "cases" if own.code is None else "positive cases"
    return f"{unscored:,.0f} of the {base:,.0f} {cases} have no score, so no threshold can catch them"


def suggested_max_error(own: Analysis, positive_share: float | None = None) -> float:
    """A round limit on errors to start from: the strictest that this file can meet to some purpose."""
    curve = own.at_share(positive_share).sweep.corners
    rates = curve.error_rate[curve.hits >= _WORTHWHILE_RECALL * curve.recall_base]
    # A limit that is met with no threshold at all would leave nothing to choose.
    unaided = own.sweep.errors.total / own.sweep.total if own.mode == "automate" else 1
    stricter = [limit for limit in (0.02, 0.01, 0.005, 0.001) if limit < unaided <= DEFAULT_MAX_ERROR][:1]
    within_reach = [
        limit for limit in (*stricter, *_SUGGESTIONS) if limit >= np.fmin.reduce(rates, initial=1)
    ]
    targets = (Target("max_error", limit, positive_share=positive_share) for limit in within_reach[:2])
    safe = (target.value for target in targets if tune(own, target).safe)
    return next(safe, within_reach[0] if within_reach else DEFAULT_MAX_ERROR)
