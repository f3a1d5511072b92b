"""The labelling loop: which rows to ask for next, and what can be promised so far."""

import math
from collections.abc import Mapping

import numpy as np

from cutline.metrics.analysis import Mode
from cutline.metrics.arrays import Bools, Ints
from cutline.metrics.errors import require
from cutline.metrics.labelling import outlook
from cutline.metrics.labelling.belief import Belief, before_any_label
from cutline.metrics.labelling.error_target import ErrorTests, error_test
from cutline.metrics.labelling.outcomes import HIT, MISS, SKIPPED, UNASKED, Outcomes
from cutline.metrics.labelling.plan import Plan, labels_to_scout, plan_for_error, rows_to_scout
from cutline.metrics.labelling.pool import Pool, tickets
from cutline.metrics.labelling.recall_target import RecallTests, recall_test
from cutline.metrics.labelling.standing import Safe, Standing
from cutline.metrics.targets import Target

GOALS = ("max_error", "min_recall")
USUAL_BUDGET, LARGEST_BUDGET = 300, 100_000
_NONE: Ints = np.empty(0, np.intp)


class Loop:
    """Its whole state is the pool's seed, `target`, `budget`, `plans` and `answers`."""

    def __init__(self, pool: Pool, mode: Mode, target: Target, budget: int) -> None:
        self.pool, self.mode, self.target = pool, mode, target
        self.plans: dict[Target, Plan] = {}
        self.answers: dict[int, int] = {}
        """Outcomes by row, in the order that they were given."""
        self.outcomes: Outcomes = np.zeros(len(pool), np.int8)
        self.aim(target, budget)
        if mode == "automate" and not self._on_error:
            self.outcomes[pool.scores == -np.inf] = MISS  # no threshold automates these, so none is asked for

    def aim(self, target: Target, budget: int) -> None:
        """Change the budget or the target's figures. Every label stays."""
        require(
            target.goal in GOALS and 1e-4 <= target.value <= 1 - 1e-4,
            "Labelling needs a maximum error rate or a minimum recall, from 0.01% to 99.99%.",
        )
        require(
            target.goal == self.target.goal,
            "An error target and a recall target need different rows labelled, so one cannot become the "
            "other. Start again with another progress file.",
        )
        require(
            isinstance(budget, int | np.integer) and budget is not True and 0 < budget <= LARGEST_BUDGET,
            f"The budget must be a whole number of labels, from 1 to {LARGEST_BUDGET:,}.",
        )
        self.target, self.budget = target, int(budget)

    @property
    def left(self) -> int:
        return max(0, self.budget - len(self.answers))

    @property
    def is_scouting(self) -> bool:
        """Whether the labels asked for now only aim the later ones."""
        return self._left_to_scout() > 0

    @property
    def usual_batch(self) -> int:
        """Small batches aim best, and these lose little to batches of one."""
        aiming = self._on_error and self.is_scouting
        return max(5, math.ceil(self._labels_to_scout() / 4 if aiming else self.budget / 20))

    def record(self, answers: Mapping[int, int]) -> None:
        """Add or correct outcomes by row. UNASKED takes one back."""
        for row, outcome in answers.items():
            self.outcomes[row] = outcome
            self.answers.pop(row, None)
            if outcome != UNASKED:
                self.answers[row] = outcome

    def next_batch(self, size: int) -> Ints:
        """Up to `size` rows, shuffled; none when finished. The first call after scouting fixes the plan."""
        if not (size := min(size, self.left)):
            return _NONE
        if self.is_scouting:
            rows = self._to_scout(size)
        elif isinstance(tests := self._tests(), ErrorTests):
            rows = tests.rows_to_label(self._belief(), size, self.left)
        else:
            rows = tests.rows_to_label(size)
        return rows[np.argsort(tickets(rows, self.pool.seed + 1))]

    def safe(self) -> Safe | None:
        if self.is_scouting or (threshold := self._tests().safe) is None:
            return None
        accepted = int(self.pool.accepted(threshold))
        return Safe(threshold, accepted, accepted / len(self.pool))

    def standing(self) -> Standing:
        finished = not len(self.next_batch(1))
        safe, needed = self.safe(), None
        if safe is None and (hopeful := self._hopeful_labels()) <= len(self.pool):
            # A budget that ended with no threshold was too small, whatever was hoped.
            needed = outlook.roughly(max(hopeful, 1.5 * self.budget if finished else 0))
            needed = None if finished and self.budget >= len(self.pool) else min(needed, len(self.pool))
        out_of_reach = safe is None and (finished or needed is None or needed > self.budget)
        skipped = sum(outcome == SKIPPED for outcome in self.answers.values())
        counts = len(self.pool), self.budget, len(self.answers), skipped
        return Standing(self.target, self.mode, safe, *counts, finished, out_of_reach, needed)

    @property
    def _on_error(self) -> bool:
        return self.target.goal == "max_error"

    @property
    def _scouts(self) -> Ints:
        return self.pool.scouts if self._on_error else self.pool.random_scouts

    def _labels_to_scout(self) -> int:
        if self._on_error:
            return labels_to_scout(self.pool, self.budget)
        # For recall, scouting only finds about how many of the labels will be positive.
        return min(self.budget // 12, len(self._scouts)) if self.mode == "flag" else 0

    def _left_to_scout(self) -> int:
        """None once there is a plan, since from then on the person has seen test labels."""
        return 0 if self.plans else self._labels_to_scout() - self._labels_on_scouts()

    def _labels_on_scouts(self) -> int:
        return int(np.count_nonzero(~self.pool.is_test[self._answered()[0]]))

    def _scouted(self) -> tuple[Bools, Bools]:
        outcomes = self.outcomes[self._scouts]
        return outcomes != UNASKED, outcomes != HIT

    def _to_scout(self, size: int) -> Ints:
        (seen, missed), size = self._scouted(), min(size, self._left_to_scout())
        if self._on_error:
            # Each round aims better than the last, so even a large batch leaves room for a second.
            size = min(size, math.ceil(self._labels_to_scout() / 2))
            return rows_to_scout(self.pool, self.target, seen, missed, size)
        return np.compress(~seen, self._scouts)[:size]

    def _new_plan(self) -> Plan:
        """It must not depend on a test label, even through a budget that was raised after seeing some."""
        (seen, missed), first = self._scouted(), next(iter(self.plans.values()), None)
        labels = max(1, min(self.budget - self._labels_on_scouts(), int(self.pool.is_test.sum())))
        if self._on_error:
            return plan_for_error(self.pool, self.target, first.horizon if first else labels, seen, missed)
        positives = (np.count_nonzero(~missed) + 0.5) / (seen.sum() + 0.5) if self.mode == "flag" else 1
        return first or Plan(max(1, round(labels * positives)))

    def _tests(self) -> ErrorTests | RecallTests:
        if self.target not in self.plans:
            self.plans[self.target] = self._new_plan()
        if self._on_error:
            return ErrorTests(self.pool, self.target, self.plans[self.target], self.outcomes)
        return RecallTests(self.pool, self.target, self.mode, self.plans[self.target], self.outcomes)

    def _answered(self) -> tuple[Ints, Bools]:
        rows = np.fromiter(self.answers, np.intp, len(self.answers))
        return rows, self.outcomes[rows] == HIT

    def _belief(self) -> Belief:
        rows, hit = self._answered()
        return before_any_label(len(self.pool), self.target.value).after(self.pool.depths(rows), ~hit)

    def _hopeful_labels(self) -> float:
        target, plan = self.target, self.plans.get(self.target)
        horizon = min(plan.horizon if plan else self.budget, len(self.pool))
        if self._on_error:
            test = error_test(target, 1 - target.confidence, horizon, len(self.pool))
            labels = outlook.hopeful_for_error(self._belief(), len(self.pool), target)
        else:
            test = recall_test(target, self.mode, horizon)
            labels = outlook.hopeful_for_recall(self._answered()[1], target, self.mode)
        return self._labels_to_scout() + max(labels, test.fewest_trials())
