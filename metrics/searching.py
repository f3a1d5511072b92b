"""Picking a point on a curve. A search looks at every threshold that could win."""

from typing import Any

import numpy as np

from cutline.metrics.arrays import Bools, Counts
from cutline.metrics.sweep import Curve, Point, Sweep

_ROUNDING = 1e-12


def corners_of(sweep: Sweep) -> Curve:
    """For goals that a lower threshold never helps where it takes in only errors."""
    return sweep.corners if len(sweep.corners.hits) else sweep.curve


def every_point(sweep: Sweep) -> Curve:
    """With the threshold that accepts nothing."""
    return sweep.at_each(np.append(sweep.scores, sweep.above_all())).take(slice(None, None, -1))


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
