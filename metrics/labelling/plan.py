"""Scouting: a few labels that decide which thresholds are tested, and where the tests start."""

import math
from dataclasses import dataclass

import numpy as np

from cutline.metrics.arrays import Bools, Floats, Ints
from cutline.metrics.decimals import shortest_between
from cutline.metrics.labelling.belief import Belief, before_any_label
from cutline.metrics.labelling.boundary import trials_to_pass
from cutline.metrics.labelling.pool import SCOUTING_SHARE, Pool
from cutline.metrics.targets import Target

_THRESHOLD_STEP = 1.045
# A step down takes more labels than its new rows alone, since each step is another chance of bad luck.
_COST_OF_A_STEP = 2.2
# Where runs of tests start, as a multiple of the likeliest depth, with each one's share of the risk.
_STARTS = {1: 0.88, 1 / 3: 0.06, 1 / 10: 0.02, 2: 0.04}


@dataclass(frozen=True)
class Plan:
    """Fixed before any test row is labelled, and never changed."""

    horizon: int
    """The number of trials that the tests are made for."""
    thresholds: tuple[float, ...] = ()
    """Falling. A recall target needs none."""
    starts: tuple[tuple[int, float], ...] = ()
    """For each run of tests: its first position in `thresholds`, and its share of the risk."""


def labels_to_scout(pool: Pool, budget: int) -> int:
    return min(round(1.6 * math.sqrt(budget)), budget // 4, len(pool.scouts) // 3)


def _best_start(belief: Belief, pool: Pool, target: Target, labels: int) -> float:
    """The depth from which a run of tests is expected to reach the most hits.

    Too high a start spends labels on the way down, and too low a one never passes.
    """
    error, depths = belief.error[belief.typical(150)], belief.depths
    needed = trials_to_pass(error, target.value, 1 - target.confidence)
    hits = (1 - error) * depths
    hits /= np.maximum((hits * (error <= target.value)).max(1, keepdims=True), depths[0])
    fresh = _COST_OF_A_STEP * math.log(depths[1] / depths[0])
    # By start and curve: the labels used so far, the largest part of a threshold's rows needed, the gain.
    cost, strain, gain = np.zeros((3, len(depths), len(error)))
    for step, depth in enumerate(depths):
        begun = slice(step + 1)
        cost[begun] = np.maximum(needed[:, step], cost[begun] + needed[:, step] * fresh)
        strain[begun] = np.maximum(strain[begun], needed[:, step] / (depth * len(pool)))
        # Luck spreads the labels that a test takes: with half as many it passes one time in nine.
        chance = 1 / (1 + np.maximum(cost[begun] / labels, strain[begun]) ** 3)
        gain[:step] += chance[:step] * (hits[:, step] - hits[:, step - 1])
        gain[step] = chance[step] * hits[:, step]
    return float(depths[gain.sum(1).argmax()])


def _depths(pool: Pool, places: Ints) -> Floats:
    return (places + 0.5) / (len(pool) * SCOUTING_SHARE)


def _scouted(pool: Pool, target: Target, seen: Bools, missed: Bools) -> Belief:
    """`seen` and `missed` have an entry for each of `pool.scouts`."""
    return before_any_label(len(pool), target.value).after(_depths(pool, np.flatnonzero(seen)), missed[seen])


def rows_to_scout(pool: Pool, target: Target, seen: Bools, missed: Bools, size: int) -> Ints:
    """The scouting rows whose labels say most about where errors begin to rise."""
    belief = _scouted(pool, target, seen, missed)
    worth = belief.worth_of_a_label(np.log(belief.deepest(belief.error[:, :1] + target.value / 2)))
    spread = ((worth / (worth.max() or 1)) ** 3 + 1e-9).cumsum()
    depths = belief.depths[spread.searchsorted((np.arange(size) + 0.5) / size * spread[-1])]
    free = np.flatnonzero(~seen)
    wanted = free.searchsorted(depths * len(pool) * SCOUTING_SHARE)
    # Where several want one row, the later ones move down, and back up from the end.
    turn = np.arange(size)
    distinct = np.minimum(np.maximum.accumulate(wanted - turn), len(free) - size) + turn
    return pool.scouts[free[distinct]]


def plan_for_error(pool: Pool, target: Target, horizon: int, seen: Bools, missed: Bools) -> Plan:
    scores = pool.scores[pool.scouts]
    if not len(scores):
        return Plan(horizon)
    belief = _scouted(pool, target, seen, missed)
    depth = _best_start(belief, pool, target, horizon)
    steps = math.ceil(math.log(len(scores)) / math.log(_THRESHOLD_STEP)) + 1
    cuts = np.unique(scores[np.geomspace(1, len(scores), steps).round().astype(int) - 1])[::-1]
    taken = pool.scouts_accepted(cuts)
    below = np.append(scores, -np.inf)[taken]
    thresholds = tuple(shortest_between(float(low), cut) for low, cut in zip(below, cuts, strict=True))
    # A run that starts among too few rows could never pass, and would block all that follow.
    fewest = 1.5 * SCOUTING_SHARE * trials_to_pass(0, target.value, 1 - target.confidence)
    shares: dict[int, float] = {}
    for multiple, share in _STARTS.items():
        deepest = taken.searchsorted(multiple * depth * len(pool) * SCOUTING_SHARE, "right") - 1
        start = int(min(max(deepest, taken.searchsorted(fewest)), len(cuts) - 1))
        shares[start] = shares.get(start, 0) + share
    return Plan(horizon, thresholds, tuple(shares.items()))
