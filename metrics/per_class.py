"""A threshold for each predicted class. For two classes, that is a review band."""

from dataclasses import dataclass

import numpy as np

from cutline.metrics.analysis import Analysis, Flagging
from cutline.metrics.arrays import Bools, share
from cutline.metrics.assurance import assured_for_error
from cutline.metrics.errors import InputError, require
from cutline.metrics.left_out import BIASED
from cutline.metrics.outcomes import Outcomes
from cutline.metrics.predictions import NATURAL_CUT
from cutline.metrics.searching import at_most, best_of, point_at
from cutline.metrics.sweep import Point
from cutline.metrics.targets import Target
from cutline.metrics.tuning import tune


@dataclass(frozen=True)
class ClassThreshold:
    """One predicted class. Its points count only the cases given that answer."""

    label: str
    direction: int
    """1 where scores at or above the threshold are accepted; -1, at or below, for a band's "no"."""
    shared: Point | None
    """What the one threshold for all classes gives this class."""
    observed: Point | None
    safe: Point | None


@dataclass(frozen=True)
class Outcome:
    """Automation across all classes."""

    coverage: float
    error_rate: float | None
    positives_passed: float | None = None
    """For a review band: the share of all positives that are answered "no", and that nobody sees."""


@dataclass(frozen=True)
class ClassThresholds:
    target: Target
    classes: tuple[ClassThreshold, ...]
    together: bool
    """Whether the confidence covers all classes at once, rather than each by itself."""
    caveat: str | None
    shared_threshold: float | None
    shared: Outcome | None
    observed: Outcome
    safe: Outcome

    @property
    def assured(self) -> bool:
        return any(row.safe for row in self.classes)

    @property
    def recommended(self) -> dict[str, float]:
        """The safe thresholds if there are any, else the observed. Other classes go to a person."""
        points = ((row, row.safe if self.assured else row.observed) for row in self.classes)
        return {row.label: row.direction * point.threshold + 0.0 for row, point in points if point}

    @property
    def over_target(self) -> list[ClassThreshold]:
        """Classes whose own error rate is over the target at the one threshold."""
        return [
            row for row in self.classes if row.shared and (row.shared.error_rate or 0) > self.target.value
        ]


def tune_each_class(
    analysis: Analysis, target: Target, *, together: bool = False, shared: float | None = None
) -> ClassThresholds:
    """Meet an error target within each predicted class, beside the one threshold `shared`."""
    if target.goal != "max_error" or target.positive_share is not None:
        raise InputError(
            "A threshold for each class needs an error target, at the file's own mix of classes."
        )
    if analysis.is_classless:
        raise InputError(
            "These cases have no classes. Ask for a threshold for each value of a column instead."
        )
    if analysis.multilabel is not None or analysis.predictions.ceilings is not None:
        raise InputError("A threshold for each class needs rows with one label a case, and no summary.")
    require(
        analysis.recall_is_known,
        f"A threshold for each class needs a fair sample of all cases, but {BIASED}.",
    )
    if shared is None and (overall := tune(analysis, target).recommended):
        shared = overall.threshold
    if isinstance(analysis, Flagging):
        sides, shared = _band_sides(analysis), None
    else:
        sides = _class_sides(analysis)
    risk = (1 - target.confidence) / (len(sides) if together else 1)
    rows = []
    for label, direction, outcomes, allowed in sides:
        sweep, curve = outcomes.sweep, outcomes.sweep.curve
        observed = best_of(curve, curve.hits, allowed & at_most(curve.error_rate, target.value, curve))
        safe = None
        if observed is not None and analysis.caveat is None:
            safe = best_of(curve, curve.hits, allowed & assured_for_error(outcomes, target.value, risk))
        now = None if shared is None else sweep.at(shared)
        rows.append(ClassThreshold(label, direction, now, point_at(sweep, observed), point_at(sweep, safe)))

    def outcome(points: list[Point | None]) -> Outcome:
        errors = sum(point.errors for point in points if point)
        accepted = errors + sum(point.hits for point in points if point)
        passed = None
        if isinstance(analysis, Flagging):
            passed = share(points[0].errors if points[0] else 0, analysis.sweep.hits.total)
        return Outcome(accepted / analysis.total, share(errors, accepted), passed)

    return ClassThresholds(
        target,
        tuple(rows),
        together,
        analysis.caveat,
        shared,
        None if shared is None else outcome([row.shared for row in rows]),
        outcome([row.observed for row in rows]),
        outcome([row.safe for row in rows]),
    )


def _class_sides(analysis: Analysis) -> list[tuple[str, int, Outcomes, Bools]]:
    answers = analysis.answers_at(None)
    groups = np.split(np.argsort(answers, kind="stable"), np.bincount(answers).cumsum()[:-1])
    sides = []
    for label, rows in zip(analysis.classes, groups, strict=False):
        own = Outcomes.of(analysis.score[rows], analysis.is_hit[rows], analysis.sampling.take(rows))
        if own.sweep.total:
            sides.append((label, 1, own, np.ones(len(own.sweep.scores), bool)))
    return sides


def _band_sides(analysis: Flagging) -> list[tuple[str, int, Outcomes, Bools]]:
    """ "Yes" stays at or above the model's usual cut and "no" below it, so that they cannot cross."""
    cut = analysis.start.threshold
    if cut is None:
        cut = NATURAL_CUT.get(analysis.predictions.scale, float(np.median(analysis.score)))
    against = analysis.predictions.unless_unanswered(-analysis.score)
    if np.isposinf(against).any():
        raise InputError("A review band needs this class's score for every case. Use automate mode.")
    yes, no = analysis.outcomes, Outcomes.of(against, ~analysis.is_hit, analysis.sampling)
    return [
        (analysis.classes[1 - analysis.code], -1, no, -no.sweep.curve.thresholds < cut),
        (analysis.classes[analysis.code], 1, yes, yes.sweep.curve.thresholds >= cut),
    ]
