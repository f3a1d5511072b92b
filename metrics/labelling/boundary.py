"""An exact binomial test that may be looked at after every label, without end."""

import bisect
import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from cutline.metrics.arrays import Counts, Floats, Ints


@dataclass(frozen=True)
class RateTest:
    """Whether failures are rarer than `rate`. If they are not, it ever passes with chance at most `risk`."""

    rate: float
    risk: float
    horizon: int
    """The number of trials that it is made for. It is weaker before and after."""
    kept: float = 0.1
    """The share of the risk that is kept for trials past the horizon."""
    patience: float = 1
    """1 spends the risk evenly up to the horizon. More saves it for the last trials."""

    def spent(self, trials: int) -> float:
        """The risk that may be used up within this many trials."""
        part = trials / self.horizon
        return self.risk * (
            (1 - self.kept) * part**self.patience if part <= 1 else 1 - self.kept / math.sqrt(part)
        )

    def fewest_trials(self) -> int:
        """How many trials pass if none fails."""
        return bisect.bisect_left(range(2**62), True, 1, key=lambda n: (1 - self.rate) ** n <= self.spent(n))

    def passes_at(self, failed: Counts) -> int | None:
        """The number of trials after which the test has passed, or None.

        `failed` has an entry a trial. To look ahead it may hold chances, whose sum is then rounded.
        """
        trials, allowed = _looks(self, 1 << len(failed).bit_length())
        made = trials.searchsorted(len(failed), "right")
        passed = np.flatnonzero(failed.cumsum()[trials[:made] - 1] <= allowed[:made] + 0.5)
        return int(trials[passed[0]]) if len(passed) else None


def trials_to_pass(rates: Any, limit: float, risk: float) -> Floats:
    """About how many trials show that a rate is under a limit, by the Kullback-Leibler divergence."""
    rates = np.clip(rates, limit * 1e-9, limit * (1 - 1e-4))
    apart = rates * np.log(rates / limit) + (1 - rates) * np.log((1 - rates) / (1 - limit))
    needed: Floats = -math.log(risk) / apart
    return needed


@lru_cache(maxsize=4096)
def _looks(test: RateTest, most: int) -> tuple[Ints, Ints]:
    """Each look up to `most` trials, with the failures that it allows. More trials only add looks."""
    from scipy.special import bdtr

    looks: list[tuple[int, int]] = []
    # The chance of each count of failures with no look passed yet, if failures come at exactly the rate.
    running: Floats = np.ones(1)
    done, allowed, used = 0, 0, 0.0
    while True:

        def chance(trials: int, running: Floats = running, done: int = done, allowed: int = allowed) -> Any:
            own = running[: allowed + 1]
            room = np.minimum(allowed - np.arange(len(own)), trials - done)
            return own @ bdtr(room, trials - done, test.rate)

        def affordable(trials: int, used: float = used) -> bool:
            return bool(used + chance(trials) <= test.spent(trials))

        trials = bisect.bisect_left(range(most + 1), True, done + 1, key=affordable)
        if trials > most:
            table = np.array(looks, np.int64).reshape(-1, 2)
            return table[:, 0], table[:, 1]
        looks.append((trials, allowed))
        used += chance(trials)
        running = np.convolve(running, _binomial(trials - done, test.rate))
        running[: allowed + 1] = 0
        done, allowed = trials, allowed + 1 + allowed // 25


def _binomial(trials: int, rate: float) -> Floats:
    from scipy.special import bdtr

    chances: Floats = np.trim_zeros(np.diff(bdtr(np.arange(trials + 1), trials, rate), prepend=0), "b")
    return chances
