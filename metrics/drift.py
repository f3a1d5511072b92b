"""Whether unlabelled cases look like those that a decision was made on. It says nothing of errors."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cutline.metrics.arrays import Floats
from cutline.metrics.decision import Decision
from cutline.metrics.intervals import RISK
from cutline.metrics.scales import SAMPLED
from cutline.metrics.shares import Share


@dataclass(frozen=True)
class Drift:
    """What `check` returns for cases with no truth. None is what the decision file does not hold."""

    verdict: Literal["moved", "not seen to move", "unknown"]
    cases: int
    accepted_before: float | None
    accepted_now: float
    accepted_moved: bool | None
    score_gap: float | None
    """The largest change in the share of cases under any score that the decision kept."""
    scores_moved: bool | None


def drift(decision: Decision, score: Floats, accepted: float, independent: float) -> Drift:
    """`accepted` is a share, and `independent` how many independent cases the scores are worth."""
    before, size = decision.accepted, decision.independent_cases
    accepted_moved = gap = scores_moved = None
    if before is not None and size:
        then, now = Share.of(before * size, size), Share.of(accepted * independent, independent)
        accepted_moved = bool(now.chance_if_equal(then) <= RISK / 2)
    if decision.scores and size and len(score := np.sort(score[np.isfinite(score)])):
        steps, levels = np.array(decision.scores, score.dtype), np.linspace(0, 1, len(decision.scores))
        under, up_to = (score.searchsorted(steps, side) / len(score) for side in ("left", "right"))
        gap = float(np.maximum(under - levels, levels - up_to).max(initial=0))
        # Kolmogorov and Smirnov's bound for two samples. Looking at a few scores only makes it safer.
        scores_moved = gap > math.sqrt(
            -math.log(RISK / 4) / 2 * (1 / min(size, SAMPLED / 2) + 1 / independent)
        )
    moved = [one for one in (accepted_moved, scores_moved) if one is not None]
    verdict: Literal["moved", "not seen to move", "unknown"] = (
        "moved" if any(moved) else "not seen to move" if moved else "unknown"
    )
    return Drift(verdict, len(score), before, accepted, accepted_moved, gap, scores_moved)
