"""The error rate at each threshold, as far as the labels show it."""

from dataclasses import dataclass

import numpy as np

from cutline.metrics.intervals import wilson
from cutline.metrics.labelling.outcomes import HIT, UNASKED, Outcomes
from cutline.metrics.labelling.pool import Pool

_POINTS, _FEWEST_LABELS = 120, 5


@dataclass(frozen=True)
class Estimate:
    """One threshold. The range is Wilson's, for reading the graph; the promise does not use it."""

    coverage: float
    labels: int
    error_rate: float
    low: float
    high: float


def band(pool: Pool, outcomes: Outcomes) -> list[Estimate]:
    """Each estimate uses the answered front of its own queue, since the labels as a whole are not random."""
    labelled = int(np.count_nonzero(outcomes))
    ranks = np.union1d(np.geomspace(1, len(pool), _POINTS), np.linspace(1, len(pool), _POINTS // 2))
    cuts = np.unique(pool.score_at(ranks.round().astype(int)))[::-1]
    estimates = []
    for cut in cuts[cuts > -np.inf] if labelled else ():
        seen = outcomes[pool.queue(cut, labelled)]
        seen = seen[: np.append(seen, UNASKED).argmin()]
        if len(seen) >= _FEWEST_LABELS:
            misses = int(np.count_nonzero(seen != HIT))
            low, high = map(float, wilson(misses, len(seen)))
            estimates.append(
                Estimate(int(pool.accepted(cut)) / len(pool), len(seen), misses / len(seen), low, high)
            )
    return estimates
