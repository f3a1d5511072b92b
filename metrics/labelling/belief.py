"""A guess at how misses grow down the ranking. It steers the labelling, and no promise rests on it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cutline.metrics.arrays import Bools, Floats, Ints, count_by

_STEPS = 160
_SEPARATIONS = (0.5, 1, 1.4, 1.8, 2.2, 2.6, 3, 3.5, 4, 5, 6.5)
# Misses at any score, as a multiple of the target, each with its prior weight.
_FLOORS = {0.02: 0.4, 0.15: 0.25, 0.35: 0.2, 0.7: 0.07, 1.5: 0.04, 4: 0.04}


@dataclass(frozen=True, eq=False)
class Belief:
    """Many possible curves, each with a weight. A depth is the share of the pool at or above a score."""

    depths: Floats
    miss: Floats
    """The chance of a miss, by curve and depth."""
    error: Floats
    """The error rate of accepting down to each depth, by curve and depth."""
    weights: Floats

    def step_of(self, depths: Floats) -> Ints:
        return np.minimum(self.depths.searchsorted(depths), _STEPS - 1)

    def after(self, depths: Floats, missed: Bools) -> Belief:
        steps = self.step_of(depths)
        seen = np.unique(steps)
        misses, hits = (count_by(steps[own], _STEPS)[seen] for own in (missed, ~missed))
        chance = self.miss[:, seen]
        fit = np.log(self.weights) + np.log(chance) @ misses + np.log1p(-chance) @ hits
        weights = np.exp(fit - fit.max())
        likely = weights > 1e-6
        return Belief(self.depths, self.miss[likely], self.error[likely], weights[likely] / weights.sum())

    def deepest(self, limits: Floats) -> Floats:
        """For each curve, the last depth whose error rate is within its limit, or 0."""
        within = self.error <= limits
        return np.where(within.any(1), self.depths[_STEPS - 1 - within[:, ::-1].argmax(1)], 0)

    def typical(self, count: int) -> Ints:
        """Curves of equal weight that stand for them all."""
        total = self.weights.cumsum()
        curves: Ints = total.searchsorted((np.arange(count) + 0.5) / count * total[-1])
        return curves

    def quantile(self, values: Floats, share: float) -> float:
        return float(np.quantile(values, share, weights=self.weights, method="inverted_cdf"))

    def worth_of_a_label(self, unknown: Floats) -> Floats:
        """By depth: how much one label there narrows a figure that has a value for each curve."""
        miss = self.weights @ self.miss
        moves = (self.weights * (unknown - self.weights @ unknown)) @ self.miss
        worth: Floats = moves**2 / (miss * (1 - miss))
        return worth


@lru_cache(maxsize=8)
def before_any_label(rows: int, max_error: float) -> Belief:
    """Two normal classes at many separations and shares, over a floor of misses that no score avoids."""
    from scipy.special import expit, logit, ndtr

    depths = np.geomspace(min(10 / rows, 0.01), 1, _STEPS)
    cuts = np.linspace(13, -6, 600)
    curves = []
    for share in expit(np.linspace(logit(min(30 / rows, 0.05)), logit(0.995), 56)):
        for apart in _SEPARATIONS:
            depth = share * ndtr(apart - cuts) + (1 - share) * ndtr(-cuts)
            cut = np.interp(np.log(depths), np.log(depth), cuts)
            curves.append(expit(apart**2 / 2 - apart * cut - logit(share)))
    floors = np.minimum(np.array(list(_FLOORS)) * max_error, 0.9)[:, None, None]
    miss = np.clip(floors + (1 - floors) * np.array(curves), 1e-9, 0.99).reshape(-1, _STEPS)
    error = (miss * np.diff(depths, prepend=0)).cumsum(1) / depths
    return Belief(depths, miss, error, np.repeat(list(_FLOORS.values()), len(curves)) / len(curves))
