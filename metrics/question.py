"""All that the user has asked about one file. Every panel, export and decision is made from it."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

from cutline.metrics.decision import Decision
from cutline.metrics.errors import require
from cutline.metrics.goals import GOALS, LIMITS
from cutline.metrics.production import Costs
from cutline.metrics.requirements import Requirement
from cutline.metrics.rules import Rule
from cutline.metrics.targets import DEFAULT_CONFIDENCE, Target


@dataclass(frozen=True)
class Question:
    goal: str | None = None
    value: float = 0
    is_suggestion: bool = False
    """Whether Cutline picked the goal. Then it gets advice, but moves no threshold and binds no decision."""
    confidence: float = DEFAULT_CONFIDENCE
    costs: Costs | None = None
    positive_share: float | None = None
    volume: float | None = None
    threshold: float | None = None
    """Set by hand. Without it the target decides, or else the file's own predictions stand."""
    class_thresholds: tuple[tuple[str, float], ...] | None = None
    """Set by a saved decision."""
    rule: Rule | None = None
    """Likewise, with a threshold for each segment or label."""
    each_class: bool = False
    each: str | None = None
    """A column whose values each get a threshold."""
    together: bool = False
    by: str | None = None
    views: frozenset[str] = frozenset()
    """The further views to work out, by name."""
    requirements: tuple[str, ...] = ()
    has_baseline: bool = False
    """Whether the last of the models is one that the first must be no worse than."""

    def __post_init__(self) -> None:
        require(
            self.threshold is None or math.isfinite(self.threshold), "The threshold must be a finite number."
        )
        Target(**self._conditions)
        _ = self.target, [Requirement.parse(text) for text in self.requirements]
        require(
            not (self.each and self.each_class),
            "Ask for a threshold for each class or each segment, not both.",
        )

    @property
    def _conditions(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("confidence", "costs", "positive_share", "volume")}

    @property
    def target(self) -> Target | None:
        """None with no goal, or while the least cost waits for its prices."""
        if self.goal is None or (self.goal == "cost" and self.costs is None):
            return None
        return Target(self.goal, self.value, **self._conditions)

    @property
    def has_saved_thresholds(self) -> bool:
        return self.class_thresholds is not None or self.rule is not None

    def aimed_at(self, goal: str, value: float | None = None) -> Question:
        """A new goal takes the threshold back from the hand."""
        require(goal in GOALS, f"The goal must be one of {', '.join(GOALS)}.")
        if value is None:
            value = self.value if goal == self.goal else GOALS[goal].usual
        each = self.rule.column if self.rule else self.each
        return replace(self.with_one_threshold(None), goal=goal, value=value, is_suggestion=False, each=each)

    def with_one_threshold(self, threshold: float | None) -> Question:
        return replace(
            self, threshold=threshold, class_thresholds=None, rule=None, each_class=False, each=None
        )

    def with_no_threshold(self) -> Question:
        """What still applies to a file with no scores."""
        return Question(by=self.by, requirements=self.requirements)

    def for_another_reading(self) -> Question:
        """What still applies with another score, mode or positive class."""
        return replace(self.with_one_threshold(None), positive_share=None, costs=None)

    @classmethod
    def of(cls, target: Target | None, **more: Any) -> Question:
        return cls(**({} if target is None else vars(target)) | more)

    @classmethod
    def asked(cls, **keywords: Any) -> Question:
        """From the keywords of `Target.asked`, which here need not name a target."""
        given = {name: value for name, value in keywords.items() if value is not None}
        return cls.of(Target.asked(**given)) if given.keys() & {*LIMITS, "best", "costs"} else cls(**given)

    @classmethod
    def behind(cls, decision: Decision) -> Question:
        """The question that a saved decision answered, held at its thresholds."""
        each = None if decision.class_thresholds is None else tuple(decision.class_thresholds.items())
        rule = {"threshold": decision.threshold, "class_thresholds": each, "rule": decision.segments}
        return cls.of(decision.target, positive_share=decision.positive_share, **rule)
