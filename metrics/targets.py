"""What a user asks of a threshold."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from cutline.metrics.analysis import Analysis
from cutline.metrics.errors import InputError, require
from cutline.metrics.goals import GOALS, LIMITS, Goal
from cutline.metrics.production import Costs

DEFAULT_CONFIDENCE = 0.95
DEFAULT_MAX_ERROR = GOALS["max_error"].usual


@dataclass(frozen=True)
class Target:
    """A goal, with the number that goes with it: a share, a count of reviews, or F-beta's beta."""

    goal: str = "max_error"
    value: float = DEFAULT_MAX_ERROR
    confidence: float = DEFAULT_CONFIDENCE
    costs: Costs | None = None
    positive_share: float | None = None
    """The share of positives in production, where it is not the file's."""
    volume: float | None = None
    """How many cases `max_reviews` is out of, where that is not the file's size."""

    def __post_init__(self) -> None:
        require(self.goal in GOALS, f"The goal must be one of {', '.join(GOALS)}.")
        unit = self.kind.unit
        require(0 <= self.value < math.inf, "The target must be a number, zero or more.")
        require(unit != "share" or self.value <= 1, "The target must be between 0 and 1 (100%).")
        require(unit != "beta" or 0 < self.value <= 1000, "Beta must be above 0 and at most 1,000.")
        require(self.goal != "cost" or self.costs is not None, "The least cost needs prices.")
        require(0.5 <= self.confidence < 1, "The confidence must be at least 0.5 and under 1, such as 0.95.")
        share = self.positive_share
        require(share is None or 0 < share < 1, "The share of positives must be above 0 and under 1 (100%).")
        require(self.volume is None or 0 < self.volume < 1e15, "The volume must be a number above 0.")

    @property
    def kind(self) -> Goal:
        return GOALS[self.goal]

    @property
    def risk(self) -> float:
        return 1 - self.confidence

    def measured(self, analysis: Analysis, threshold: float) -> tuple[float, float, float] | None:
        """For a limit: the cases that count against it, all that could, and the largest share allowed."""
        if (limit := self.kind.limit) is None:
            return None
        bad, cases = limit.counts(analysis, analysis.sweep.at_each([threshold]))
        return bad.item(), (bad * 0 + cases).item(), self.allowed(analysis)

    def allowed(self, analysis: Analysis) -> float:
        """For a limit: the largest share of cases that may count against it."""
        if self.kind.unit == "cases":
            return min(self.value / (self.volume or analysis.total), 1)
        return round(1 - self.value, 15) if self.kind.limit and self.kind.limit.is_floor else self.value

    def is_met(self, analysis: Analysis, threshold: float) -> bool:
        """On these cases. A goal that sets no limit cannot be missed."""
        if self.kind.limit and not analysis.recall_is_known:
            figure = getattr(analysis.sweep.at(threshold), self.kind.limit.figure, None)
            return figure is not None and (
                figure >= self.value if self.kind.limit.is_floor else figure <= self.value
            )
        bad, cases, allowed = self.measured(analysis, threshold) or (0, 0, 0)
        return bad <= allowed * cases * (1 + 1e-12)

    @classmethod
    def asked(cls, *, best: str | None = None, costs: Costs | None = None, **numbers: Any) -> Target:
        """The target from exactly one keyword. `best` is "f1", "f2", "f0.5" and so on, or "youden"."""
        given = [(goal, value) for goal in LIMITS if (value := numbers.pop(goal, None)) is not None]
        given += [] if best is None else [_best(best)]
        given += [("cost", 0)] if costs and not given else []
        require(
            len(given) == 1,
            "Give one target: a maximum error rate, a minimum recall, specificity or coverage, "
            "a maximum number of reviews, a best score, or costs.",
        )
        return cls(*given[0], costs=costs, **numbers)


def _best(name: str) -> tuple[str, float]:
    if name.lower() in ("youden", "j"):
        return "youden", 0
    try:
        return "f_beta", float(name.lower().removeprefix("f"))
    except ValueError:
        raise InputError('"Best" takes f1, another F-beta such as f2 or f0.5, or youden.') from None
