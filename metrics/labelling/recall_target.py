"""The test for a recall target. A lost case can have any score, so its rows are drawn from the whole pool."""

import bisect
from functools import cached_property

import numpy as np

from cutline.metrics.analysis import Mode
from cutline.metrics.arrays import Ints
from cutline.metrics.decimals import shortest_between
from cutline.metrics.labelling.boundary import RateTest
from cutline.metrics.labelling.outcomes import HIT, MISS, UNASKED, Outcomes
from cutline.metrics.labelling.plan import Plan
from cutline.metrics.labelling.pool import Pool
from cutline.metrics.targets import Target


def recall_test(target: Target, mode: Mode, horizon: int) -> RateTest:
    # In flag mode the trials are the positives, whose number the horizon only guesses.
    return RateTest(1 - target.value, 1 - target.confidence, horizon, 0.25 if mode == "flag" else 0.1)


class RecallTests:
    """The standing of a plan, given the outcomes so far."""

    def __init__(self, pool: Pool, target: Target, mode: Mode, plan: Plan, outcomes: Outcomes) -> None:
        self._pool, self._mode, self._outcomes = pool, mode, outcomes
        self._test = recall_test(target, mode, plan.horizon)
        self._labelled = int(np.count_nonzero(outcomes))
        queue = pool.queue(None, self._labelled)
        queue = queue[: np.flatnonzero(outcomes[queue] == HIT).max(initial=-1) + 1]  # the rest cannot help
        self._scores, self._seen = pool.scores[queue], outcomes[queue]

    def _passes(self, threshold: float) -> bool:
        found = (self._seen == HIT) & (self._scores >= threshold)
        if self._mode == "automate":
            return self._test.passes_at(~found) is not None
        # A row with no answer is taken as a positive where that hurts, and as a negative where it would help.
        lost = (self._seen != MISS) & (self._scores < threshold)
        return self._test.passes_at(lost[found | lost]) is not None

    @cached_property
    def safe(self) -> float | None:
        falling = np.unique(self._scores[(self._seen == HIT) & (self._scores > -np.inf)])[::-1]
        first = bisect.bisect_left(falling, True, key=self._passes)
        if first == len(falling):
            return None
        accepted = self._pool.accepted(falling[first])
        below = self._pool.score_at(accepted + 1) if accepted < len(self._pool) else -np.inf
        return shortest_between(float(below), falling[first])

    def rows_to_label(self, size: int) -> Ints:
        queue = self._pool.queue(None, self._labelled + size)
        return np.compress(self._outcomes[queue] == UNASKED, queue)[:size]
