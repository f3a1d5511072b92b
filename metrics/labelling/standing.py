"""What the labels so far allow."""

from dataclasses import dataclass

from cutline.metrics.analysis import Mode
from cutline.metrics.targets import Target


@dataclass(frozen=True)
class Safe:
    """A threshold that meets the target on new cases, with the rows of the pool that it accepts."""

    threshold: float
    accepted: int
    coverage: float


@dataclass(frozen=True)
class Standing:
    """It has no recall or error rate, since the labelled rows are not a random sample."""

    target: Target
    mode: Mode
    safe: Safe | None
    rows: int
    budget: int
    labels: int
    """The rows answered, with those skipped."""
    skipped: int
    finished: bool
    """The budget is spent, or what is left of it could not better the threshold."""
    out_of_reach: bool
    """There is no safe threshold, and the budget is very unlikely to give one."""
    labels_needed: int | None
    """With no safe threshold: about the least budget that could give one, or None if none would."""

    @property
    def confidence(self) -> float:
        return self.target.confidence

    @property
    def met(self) -> bool:
        return self.safe is not None
