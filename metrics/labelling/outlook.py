"""Estimates of the labels that a target will take. No promise rests on them."""

import math

import numpy as np

from cutline.metrics.analysis import Mode
from cutline.metrics.arrays import Bools
from cutline.metrics.labelling.belief import Belief
from cutline.metrics.labelling.boundary import trials_to_pass
from cutline.metrics.labelling.pool import SCOUTING_SHARE
from cutline.metrics.targets import Target

_HOPEFUL = 0.05
"""A target is out of reach only if it would be with this much luck."""


def hopeful_for_error(belief: Belief, rows: int, target: Target) -> float:
    """The test labels that the easiest threshold takes, with luck. Infinite if the pool is too small."""
    needed = trials_to_pass(belief.error, target.value, 1 - target.confidence)
    possible = needed <= belief.depths * rows * (1 - SCOUTING_SHARE)
    return belief.quantile(np.where(possible, needed, np.inf).min(1), _HOPEFUL)


def hopeful_for_recall(hit: Bools, target: Target, mode: Mode) -> float:
    """The test labels that accepting every row takes, with luck. `hit` is from rows drawn at random."""
    from scipy.special import bdtri

    share = 1 if hit.all() else bdtri(hit.sum(), len(hit), _HOPEFUL)  # the most hits that are still likely
    limit, risk = 1 - target.value, 1 - target.confidence
    if mode == "flag":
        return float(trials_to_pass(0, limit, risk) / share)
    return float(trials_to_pass(1 - share, limit, risk)) if share > target.value else math.inf


def usual_trials(target: Target) -> int:
    """The trials that prove a threshold with half the errors, or half the lost cases, that are allowed."""
    limit = target.value if target.goal == "max_error" else 1 - target.value
    return roughly(float(trials_to_pass(limit / 2, limit, 1 - target.confidence)))


def roughly(count: float) -> int:
    return round(float(f"{count:.2g}"))
