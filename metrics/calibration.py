"""Whether scores mean what they say, and the faults that no threshold can mend."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from cutline.metrics.analysis import Analysis
from cutline.metrics.areas import lowest_error_rate
from cutline.metrics.arrays import Bools, Floats, count_by, ratio
from cutline.metrics.intervals import FEW_CASES, RISK
from cutline.metrics.shares import Share

BINS = 10
CONFIDENT = 0.99
_CLOSE, _FAR = 0.02, 0.1


@dataclass(frozen=True, eq=False)
class Calibration:
    """The score against the share of hits, in ten equal ranges; empty ranges are left out."""

    mean_score: Floats
    hit_rate: Floats
    low: Floats
    high: Floats
    cases: Floats
    brier: float
    log_loss: float
    is_off: bool = False
    """Whether the scores miss what happened by more than chance, in some range or in all together."""

    @property
    def mean_gap(self) -> float:
        """The expected calibration error."""
        return float(np.average(abs(self.mean_score - self.hit_rate), weights=self.cases))

    @property
    def expected(self) -> float:
        """The share of hits that the scores add up to."""
        return float(np.average(self.mean_score, weights=self.cases))

    @property
    def happened(self) -> float:
        return float(np.average(self.hit_rate, weights=self.cases))

    @property
    def lean(self) -> float:
        """Above zero where the scores run too high."""
        return self.expected - self.happened

    @property
    def is_close(self) -> bool:
        """Whether the gap is small, even beside a rare outcome's share, and no range is far off."""
        far = np.maximum(self.low - self.mean_score, self.mean_score - self.high) > _FAR
        return self.mean_gap < min(_CLOSE, min(self.happened, 1 - self.happened) / 5) and not far.any()


def can_calibrate(analysis: Analysis) -> bool:
    """Whether the cases that have an answer are a fair sample with probabilities, known exactly."""
    predictions = analysis.predictions
    exact = predictions.scale == "probability" and predictions.ceilings is None
    if not (analysis.has_threshold and exact and analysis.recall_is_known):
        return False
    rows = _answered(analysis)
    weighs = analysis.weights is None or analysis.weights[rows].any()
    return bool(weighs and len(score := analysis.score[rows]) and score.min() >= 0)


def _answered(analysis: Analysis) -> Bools | slice:
    return slice(None) if (blank := analysis.predictions.unanswered) is None else ~blank


def calibration(analysis: Analysis) -> Calibration | None:
    """Cases with no answer state no probability, so they are left out."""
    if not can_calibrate(analysis):
        return None
    rows = _answered(analysis)
    score, hit = analysis.score[rows].astype(float, copy=False), analysis.is_hit[rows]
    sampling = analysis.sampling.take(rows)
    weights = sampling.weights
    bins = np.linspace(0, 1, BINS + 1)[1:-1].searchsorted(score)
    cases = count_by(bins, BINS, weights).astype(float)
    means = ratio(count_by(bins, BINS, score if weights is None else weights * score), cases)[cases > 0]
    rates = sampling.cells(bins, BINS, hit.view(np.int8), (0, 1)).take(cases > 0).share([1], [0])
    tested: list[tuple[Share, Any]] = [
        (rates, means),
        (sampling.share(hit), np.average(means, weights=cases[cases > 0])),
    ]
    chances = [np.min([one.chance_if_at_least(said), one.chance_if_at_most(said)]) for one, said in tested]
    tiny = np.finfo(analysis.score.dtype).eps
    return Calibration(
        means,
        rates.value,
        *rates.interval(),
        cases[cases > 0],
        float(np.average((score - hit) ** 2, weights=weights)),
        float(-np.average(np.log(np.where(hit, score, 1 - score).clip(tiny, 1 - tiny)), weights=weights)),
        bool(min(chances) <= RISK / 2 / (len(means) + 1)),
    )


@dataclass(frozen=True)
class Fault:
    kind: Literal["tied top", "error floor", "confident mistakes"]
    score: float
    """The score at or above which the cases lie."""
    cases: float
    misses: float


def faults(analysis: Analysis, max_error: float) -> list[Fault]:
    """What keeps a higher threshold from bringing the error rate down to `max_error`."""
    sweep, found = analysis.sweep, []
    if not len(sweep.scores):
        return []
    top = sweep.at(sweep.shown(sweep.scores[-1]))
    tied = top.hits + top.errors
    if top.errors and tied * analysis.per_weight >= FEW_CASES and not sweep.spans_a_range(sweep.scores[-1:]):
        found.append(Fault("tied top", top.threshold, tied, top.errors))
    if (lowest_error_rate(sweep) or 0) > max_error:
        floor = sweep.at(sweep.shown(sweep.curve.thresholds[np.nanargmin(sweep.curve.error_rate)]))
        found.append(Fault("error floor", floor.threshold, floor.hits + floor.errors, floor.errors))
    if analysis.predictions.scale == "probability":
        sure = sweep.at(CONFIDENT)
        if analysis.outcomes.share("error_rate", CONFIDENT).interval()[0] > 1 - CONFIDENT:
            found.append(Fault("confident mistakes", CONFIDENT, sure.hits + sure.errors, sure.errors))
    return found
