"""What a user asks of a threshold."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields
from typing import Any, Literal

from cutline.metrics.errors import InputError

Goal = Literal["max_error", "min_recall", "min_coverage", "max_reviews", "f_beta", "youden", "cost"]
ASSURABLE: tuple[Goal, ...] = ("max_error", "min_recall")
SHARES: tuple[Goal, ...] = (*ASSURABLE, "min_coverage")
GOALS: tuple[Goal, ...] = (*SHARES, "max_reviews", "f_beta", "youden", "cost")
DEFAULT_CONFIDENCE = 0.95
DEFAULT_MAX_ERROR = 0.05


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise InputError(message)


@dataclass(frozen=True)
class Costs:
    """Prices in any one unit. In automate mode a wrong answer is both a false alarm and a miss."""

    false_alarm: float = 0.0
    miss: float = 0.0
    review: float = 0.0

    def __post_init__(self) -> None:
        prices = [getattr(self, price.name) for price in fields(self)]
        _require(all(0 <= price < 1e15 for price in prices), "A cost must be a number, zero or more.")
        _require(any(prices), "At least one cost must be above zero.")


@dataclass(frozen=True)
class Target:
    """A goal, with the number that goes with it: a share, a count of reviews, or F-beta's beta."""

    goal: Goal = "max_error"
    value: float = DEFAULT_MAX_ERROR
    confidence: float = DEFAULT_CONFIDENCE
    costs: Costs | None = None
    positive_share: float | None = None
    """The share of positives in production, where it is not the file's."""
    volume: float | None = None
    """How many cases `max_reviews` is out of, where that is not the file's size."""

    def __post_init__(self) -> None:
        _require(self.goal in GOALS, f"The goal must be one of {', '.join(GOALS)}.")
        _require(0 <= self.value < math.inf, "The target must be a number, zero or more.")
        _require(self.goal not in SHARES or self.value <= 1, "The target must be between 0 and 1 (100%).")
        _require(self.goal != "f_beta" or 0 < self.value <= 1000, "Beta must be above 0 and at most 1,000.")
        _require(self.goal != "cost" or self.costs is not None, "The least cost needs prices.")
        _require(0.5 <= self.confidence < 1, "The confidence must be at least 0.5 and under 1, such as 0.95.")
        share = self.positive_share
        _require(share is None or 0 < share < 1, "The share of positives must be above 0 and under 1 (100%).")
        _require(self.volume is None or 0 < self.volume < 1e15, "The volume must be a number above 0.")

    @classmethod
    def asked(
        cls,
        *,
        max_error: float | None = None,
        min_recall: float | None = None,
        min_coverage: float | None = None,
        max_reviews: float | None = None,
        best: str | None = None,
        costs: Costs | None = None,
        **conditions: Any,
    ) -> Target:
        """The target from exactly one keyword. `best` is "f1", "f2", "f0.5" and so on, or "youden"."""
        numbers: dict[Goal, float | None] = {
            "max_error": max_error,
            "min_recall": min_recall,
            "min_coverage": min_coverage,
            "max_reviews": max_reviews,
            "cost": None if costs is None else 0,
        }
        given = [(goal, value) for goal, value in numbers.items() if value is not None]
        given += [] if best is None else [_best(best)]
        _require(
            len(given) == 1,
            "Give one target: a maximum error rate, a minimum recall or coverage, "
            "a maximum number of reviews, a best score, or costs.",
        )
        return cls(*given[0], costs=costs, **conditions)


def _best(name: str) -> tuple[Goal, float]:
    if name.lower() in ("youden", "j"):
        return "youden", 0
    try:
        return "f_beta", float(name.lower().removeprefix("f"))
    except ValueError:
        raise InputError('"Best" takes f1, another F-beta such as f2 or f0.5, or youden.') from None
