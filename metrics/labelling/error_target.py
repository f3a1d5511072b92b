"""The tests for an error target: what has passed, and which labels would pass more."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cutline.metrics.arrays import Floats, Ints
from cutline.metrics.labelling.belief import Belief
from cutline.metrics.labelling.boundary import RateTest
from cutline.metrics.labelling.outcomes import HIT, UNASKED, Outcomes
from cutline.metrics.labelling.plan import Plan
from cutline.metrics.labelling.pool import Pool
from cutline.metrics.targets import Target

_HORIZON_STEP = 1.04


def error_test(target: Target, risk: float, horizon: int, rows: int) -> RateTest:
    """The test for a threshold that accepts this many test rows."""
    if rows > horizon:
        return RateTest(target.value, risk, horizon)
    # Every row can be labelled. Their number is rounded down, so that thresholds share a boundary.
    rows = int(_HORIZON_STEP ** math.floor(math.log(rows, _HORIZON_STEP)))
    return RateTest(target.value, risk, rows, kept=0, patience=3)


@dataclass(frozen=True)
class Run:
    """Thresholds are tested in falling order from a start, and none counts until those before it pass."""

    start: int
    risk: float
    waiting: int
    """The position of the first threshold that has not passed."""


class ErrorTests:
    """The standing of a plan, given the outcomes so far."""

    def __init__(self, pool: Pool, target: Target, plan: Plan, outcomes: Outcomes) -> None:
        self._pool, self._target, self._plan, self._outcomes = pool, target, plan, outcomes
        self._test_rows = pool.accepted(plan.thresholds) - pool.scouts_accepted(plan.thresholds)
        self._labelled = int(np.count_nonzero(outcomes))
        self.runs = [self._run(start, share * (1 - target.confidence)) for start, share in plan.starts]
        self._reached = max((run.waiting for run in self.runs if run.waiting > run.start), default=0)

    @property
    def safe(self) -> float | None:
        return self._plan.thresholds[self._reached - 1] if self._reached else None

    def _test(self, position: int, risk: float) -> RateTest:
        return error_test(self._target, risk, self._plan.horizon, max(1, int(self._test_rows[position])))

    def _queue(self, position: int, more: int = 0) -> Ints:
        return self._pool.queue(self._plan.thresholds[position], self._labelled + more)

    def _run(self, start: int, risk: float) -> Run:
        waiting = start
        # A row that is skipped or not yet labelled counts as a miss.
        while waiting < len(self._plan.thresholds) and self._test(waiting, risk).passes_at(
            self._outcomes[self._queue(waiting)] != HIT
        ):
            waiting += 1
        return Run(start, risk, waiting)

    def rows_to_label(self, belief: Belief, size: int, left: int) -> Ints:
        """Up to `size` rows. There are none once no `left` labels could lower the threshold."""
        miss = belief.weights @ belief.miss
        # Expect the usual luck, then good luck, and give up only if no luck would do.
        for bad_luck in (1, 0.5, 0):
            for run in self.runs:
                chosen: Ints = np.empty(0, np.intp)
                gains = False
                for position, rows in self._walk(run, belief, miss * bad_luck, left):
                    chosen, gains = rows, position >= self._reached
                    if gains and len(chosen) >= size:
                        break
                if gains and len(chosen):
                    return self._filled(chosen, position, size)
        return np.empty(0, np.intp)

    def _filled(self, chosen: Ints, position: int, size: int) -> Ints:
        queue = self._queue(min(position + 1, len(self._plan.thresholds) - 1), size)
        spare = queue[(self._outcomes[queue] == UNASKED) & ~np.isin(queue, chosen)]
        return np.append(chosen, spare)[:size]

    def _walk(self, run: Run, belief: Belief, miss: Floats, left: int) -> Iterator[tuple[int, Ints]]:
        """Each further threshold that `left` labels would pass if misses came as expected, with the rows."""
        chosen: Ints = np.empty(0, np.intp)
        for position in range(run.waiting, len(self._plan.thresholds)):
            queue = self._queue(position, left)
            unasked = self._outcomes[queue] == UNASKED
            chances = miss[belief.step_of(self._pool.depths(queue))]
            expected = np.where(unasked, chances, self._outcomes[queue] != HIT)
            needed = self._test(position, run.risk).passes_at(expected)
            if needed is None:
                return
            fresh = queue[:needed][unasked[:needed]]
            chosen = np.append(chosen, fresh[~np.isin(fresh, chosen)])
            if len(chosen) > left:
                return
            yield position, chosen
