"""Whether scores mean what they say, and the faults that no threshold can mend."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from cutline.metrics.analysis import Analysis
from cutline.metrics.areas import lowest_error_rate
from cutline.metrics.arrays import Floats, count_by, ratio
from cutline.metrics.intervals import FEW_CASES, wilson

BINS = 10
CONFIDENT = 0.99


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

    @property
    def mean_gap(self) -> float:
        """The expected calibration error."""
        return float(np.average(abs(self.mean_score - self.hit_rate), weights=self.cases))

    @property
    def lean(self) -> float:
        """Above zero where the scores run too high."""
        return float(np.average(self.mean_score - self.hit_rate, weights=self.cases))


def can_calibrate(analysis: Analysis) -> bool:
    """Whether every case has a probability, known exactly."""
    predictions = analysis.predictions
    exact = predictions.scale == "probability" and predictions.ceilings is None
    return analysis.mode != "labels" and exact and bool(analysis.score.min() >= 0)


def calibration(analysis: Analysis) -> Calibration | None:
    if not can_calibrate(analysis):
        return None
    score, hit = analysis.score.astype(float, copy=False), analysis.is_hit
    weights = np.ones(len(score)) if analysis.weights is None else analysis.weights.astype(float)
    bins = np.linspace(0, 1, BINS + 1)[1:-1].searchsorted(score)
    cases, hits, scores = (count_by(bins, BINS, weights * each) for each in (1, hit, score))
    hits, scores, cases = hits[cases > 0], scores[cases > 0], cases[cases > 0]
    tiny = np.finfo(analysis.score.dtype).eps
    return Calibration(
        ratio(scores, cases),
        ratio(hits, cases),
        *wilson(hits, cases, analysis.per_weight),
        cases,
        float(np.average((score - hit) ** 2, weights=weights)),
        float(-np.average(np.log(np.where(hit, score, 1 - score).clip(tiny, 1 - tiny)), weights=weights)),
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
        floor = sweep.at(sweep.shown(sweep.curve.thresholds[sweep.curve.error_rate.argmin()]))
        found.append(Fault("error floor", floor.threshold, floor.hits + floor.errors, floor.errors))
    if analysis.predictions.scale == "probability":
        sure = sweep.at(CONFIDENT)
        fewest_wrong = wilson(sure.errors, sure.hits + sure.errors, analysis.per_weight)[0]
        if fewest_wrong > 1 - CONFIDENT:
            found.append(Fault("confident mistakes", CONFIDENT, sure.hits + sure.errors, sure.errors))
    return found
