"""The answers that a reader with no Python may ask for, worked out beforehand."""

from dataclasses import dataclass

import numpy as np

from cutline.metrics.answer import Answer
from cutline.metrics.arrays import Counts, Floats, Ints
from cutline.metrics.goals import GOALS
from cutline.metrics.stops import choose_stops
from cutline.metrics.sweep import Sweep
from cutline.metrics.targets import Target
from cutline.metrics.tuning import Tuning, tune

_PERCENTS = {
    "max_error": (0.1, 0.2, 0.5, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90),
    "min_recall": (30, 40, 50, 60, 70, 75, 80, 85, 90, 95, 97, 98, 99, 99.5),
    "min_specificity": (70, 80, 90, 95, 97, 98, 99, 99.5, 99.9),
    "min_coverage": (10, 20, 30, 40, 50, 60, 70, 75, 80, 85, 90, 95, 99),
}
_ROUNDEST = (0.1, 1, 2, 5, 10, 20, 30, 50, 80, 90, 95)
"""For a page of so many classes that it has room for few thresholds."""
_GOALS = {
    "flag": ("max_error", "min_recall", "min_specificity", "max_reviews", "cost"),
    "automate": ("max_error", "min_coverage", "max_reviews", "cost"),
}


@dataclass(frozen=True, eq=False)
class Ladder:
    rungs: dict[str, list[Tuning]]
    """By goal: round targets and the sender's own, rising, at the file's share of positives.

    A goal whose number is typed, or that takes none, has no rungs.
    """
    stops: Floats
    """Rising thresholds, with every rung's among them and a last one that accepts nothing."""


def ladder_for(asked: Answer, most_stops: int) -> Ladder:
    own, question = asked.cases.analysis, asked.question
    assert question.goal is not None
    rungs, has_room = {}, most_stops >= 50
    offered = [goal for goal in _GOALS[own.mode] if own.recall_is_known or not GOALS[goal].needs_recall]
    for goal in dict.fromkeys([*offered, question.goal]):
        values = {
            round(percent / 100, 6) for percent in _PERCENTS.get(goal, ()) if has_room or percent in _ROUNDEST
        }
        values |= {question.value} if goal == question.goal and goal in _PERCENTS else set()
        rungs[goal] = [tune(own, Target(goal, value, question.confidence)) for value in sorted(values)]
    tunings = [asked.tuning, *(tuning for own_rungs in rungs.values() for tuning in own_rungs)]
    points = [asked.point, *(tuning.recommended for tuning in tunings if tuning)]
    sweep, kept = own.sweep, [point.threshold for point in points if point]
    cheap = _cheapest_somewhere(sweep)
    kept += [sweep.shown(score) for score in cheap[:: 1 + len(cheap) * 4 // most_stops]]
    spread = choose_stops(sweep, max(most_stops - len(set(kept)), 16))
    return Ladder(rungs, np.unique([*spread, *kept, sweep.above_all()]))


def _cheapest_somewhere(sweep: Sweep) -> Floats:
    """At any prices and share, a score on the ROC curve's convex hull costs least. Amounts add hulls."""
    curve = sweep.corners
    sides = [(curve.hits, curve.errors)]
    if sweep.money is not None:
        caught = sweep.money.at_each(curve.thresholds).hits
        sides += [(caught, curve.errors), (caught, curve.accepted)]
    scores: Floats = curve.thresholds[np.unique(np.concatenate([_hull(*pair) for pair in sides]))]
    return scores


def _hull(gains: Counts, burdens: Counts) -> Ints:
    """Of points that rise from the origin: those on the upper convex hull."""
    places = np.arange(len(gains) + 1)
    hits, errors = (np.append(0.0, counts) for counts in (gains, burdens))
    while len(places) > 2:
        rise, run = np.diff(hits[places]), np.diff(errors[places])
        bulges = rise[:-1] * run[1:] > rise[1:] * run[:-1]
        if bulges.all():
            break
        places = places[np.concatenate([[True], bulges, [True]])]
    return places[1:] - 1
