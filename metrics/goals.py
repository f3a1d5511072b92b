"""Every kind of target, declared once. The option, the keyword, the picker and the check follow from here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from cutline.metrics import assurance
from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Counts, ratio
from cutline.metrics.production import cost_per_1000
from cutline.metrics.searching import at_most, best_of, corners_of, every_point
from cutline.metrics.sweep import Curve

if TYPE_CHECKING:
    from cutline.metrics.targets import Target

Search = Callable[[Analysis, "Target"], Any]
"""Gives the score to cut at, or None where no threshold meets the target."""


@dataclass(frozen=True)
class Limit:
    """A target that bounds a share of bad cases, and so can be checked on any file."""

    figure: str
    counts: Callable[[Analysis, Curve], tuple[Counts, Counts | float]]
    """At each threshold: the cases that count against the target, and all that could."""
    is_floor: bool = False
    """Whether the figure is the share of good cases."""


@dataclass(frozen=True)
class Assurance:
    search: Search
    growth: Callable[[Analysis, Target], float | None]
    """About how many times larger the file must be for a safe threshold."""
    at_any_share: bool
    """Whether the figure stays the same at another share of positives."""


@dataclass(frozen=True)
class Goal:
    prompt: str
    """Stands before the number in a picker."""
    does: str
    """What a threshold does that meets it, with a place for the number."""
    unit: Literal["share", "cases", "beta", ""]
    usual: float
    search: Search
    buys: tuple[Literal["recall", "error_rate"], ...] = ("recall", "error_rate")
    """The figures that it leaves free."""
    limit: Limit | None = None
    assurance: Assurance | None = None
    needs_recall: bool = True
    """Whether it rests on the truth of the cases that a threshold leaves out."""
    compared_by: str = "recall"
    """What makes one model better than another at it: a name in `paired.MERITS`."""


def _most_recall(analysis: Analysis, target: Target) -> Any:
    curve = corners_of(analysis.sweep)
    return best_of(curve, curve.hits, at_most(curve.error_rate, target.value, curve))


def _most_safe_recall(analysis: Analysis, target: Target) -> Any:
    outcomes = analysis.left_out.at_worst
    curve = outcomes.sweep.curve
    return best_of(curve, curve.hits, assurance.assured_for_error(outcomes, target.value, target.risk))


def _least_error_at_recall(analysis: Analysis, target: Target) -> Any:
    curve = corners_of(analysis.sweep)
    return best_of(curve, -curve.error_rate, at_most(-curve.recall, -target.value, curve))


def _least_error_at_safe_recall(analysis: Analysis, target: Target) -> Any:
    curve, outcomes = analysis.sweep.corners, analysis.left_out.at_worst
    assured = assurance.assured_for_floor(outcomes, "recall", curve, target.value, target.risk)
    return best_of(curve, -curve.error_rate, assured)


def _most_recall_at_specificity(analysis: Analysis, target: Target) -> Any:
    curve = corners_of(analysis.sweep)
    return best_of(curve, curve.hits, at_most(-curve.specificity, -target.value, curve))


def _most_recall_at_safe_specificity(analysis: Analysis, target: Target) -> Any:
    curve, outcomes = corners_of(analysis.sweep), analysis.left_out.at_worst
    assured = assurance.assured_for_floor(outcomes, "specificity", curve, target.value, target.risk)
    return best_of(curve, curve.hits, assured)


def _least_error_at_coverage(analysis: Analysis, target: Target) -> Any:
    curve = every_point(analysis.sweep)
    return best_of(curve, -curve.error_rate, at_most(-curve.coverage, -target.value, curve))


def _best_within_reviews(analysis: Analysis, target: Target) -> Any:
    curve = every_point(analysis.sweep)
    room = target.value * curve.total / target.volume if target.volume else target.value
    merit = -curve.error_rate if analysis.code is None else curve.hits
    return best_of(curve, merit, at_most(analysis.reviews(curve), room, curve))


def _best_f_score(analysis: Analysis, target: Target) -> Any:
    curve = corners_of(analysis.sweep)
    return best_of(curve, curve.f_beta(target.value))


def _best_youden(analysis: Analysis, _: Target) -> Any:
    curve = corners_of(analysis.sweep)
    hits, errors = float(analysis.sweep.hits.total), float(curve.all_errors)
    return best_of(curve, ratio(curve.hits * errors - curve.errors * hits, hits * errors))


def _least_cost(analysis: Analysis, target: Target) -> Any:
    assert target.costs is not None
    curve = every_point(analysis.sweep)
    return best_of(curve, -cost_per_1000(analysis, curve, target.costs))


def _growth_for_error(analysis: Analysis, target: Target) -> float | None:
    return assurance.growth_to_assure_error(analysis.left_out.at_worst, target.value, target.risk)


def _growth_for_recall(analysis: Analysis, target: Target) -> float | None:
    best = analysis.left_out.at_worst.share("recall", analysis.sweep.corners.thresholds[-1:])
    return assurance.growth_to_assure(best.opposite, 1 - target.value, target.risk)


def _growth_for_specificity(analysis: Analysis, target: Target) -> float | None:
    best = analysis.left_out.at_worst.share("specificity", analysis.sweep.corners.thresholds[:1])
    return assurance.growth_to_assure(best.opposite, 1 - target.value, target.risk)


GOALS: dict[str, Goal] = {
    "max_error": Goal(
        "Keep errors under",
        "keeps errors under {}",
        "share",
        0.05,
        _most_recall,
        ("recall",),
        Limit("error_rate", lambda _, curve: (curve.errors, curve.accepted)),
        Assurance(_most_safe_recall, _growth_for_error, at_any_share=False),
        needs_recall=False,
    ),
    "min_recall": Goal(
        "Keep recall at least",
        "keeps recall at {} or more",
        "share",
        0.9,
        _least_error_at_recall,
        ("error_rate",),
        Limit("recall", lambda _, curve: (curve.recall_base - curve.hits, curve.recall_base), is_floor=True),
        Assurance(_least_error_at_safe_recall, _growth_for_recall, at_any_share=True),
        compared_by="error_rate",
    ),
    "min_specificity": Goal(
        "Keep specificity at least",
        "keeps specificity at {} or more",
        "share",
        0.95,
        _most_recall_at_specificity,
        ("recall",),
        Limit("specificity", lambda _, curve: (curve.errors, curve.all_errors), is_floor=True),
        Assurance(_most_recall_at_safe_specificity, _growth_for_specificity, at_any_share=True),
    ),
    "min_coverage": Goal(
        "Keep coverage at least",
        "keeps coverage at {} or more",
        "share",
        0.8,
        _least_error_at_coverage,
        limit=Limit("coverage", lambda _, curve: (curve.total - curve.accepted, curve.total), is_floor=True),
        needs_recall=False,
        compared_by="error_rate",
    ),
    "max_reviews": Goal(
        "Review at most",
        "keeps reviews to {}",
        "cases",
        100,
        _best_within_reviews,
        limit=Limit("share_reviewed", lambda analysis, curve: (analysis.reviews(curve), curve.total)),
        compared_by="yield",
    ),
    "f_beta": Goal(
        "Best F-score, with β =", "gives the best F{}", "beta", 1, _best_f_score, compared_by="f_beta"
    ),
    "youden": Goal("Best Youden’s J", "gives the best Youden’s J", "", 0, _best_youden, compared_by="youden"),
    "cost": Goal("Least cost", "costs least", "", 0, _least_cost, compared_by="cost"),
}
LIMITS = tuple(name for name, goal in GOALS.items() if goal.limit)
"""Each of these is an option and a keyword by its own name."""
