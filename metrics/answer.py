"""Everything that follows from one question about one file. Each part is worked out when first needed."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol

from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Floats, Ints
from cutline.metrics.checking import Check, check, counts_to_keep
from cutline.metrics.compare import Comparison, Model, compare
from cutline.metrics.decision import Decision
from cutline.metrics.groups import Grouping, Groups, by_group
from cutline.metrics.per_class import ClassThresholds, tune_each_class
from cutline.metrics.predictions import MultiLabel, Predictions
from cutline.metrics.production import CostEstimate, Forecast, estimate_cost, forecast
from cutline.metrics.question import Question
from cutline.metrics.recent import Recent
from cutline.metrics.report import Report
from cutline.metrics.scales import score_steps
from cutline.metrics.stops import choose_stops
from cutline.metrics.sweep import Point
from cutline.metrics.targets import DEFAULT_MAX_ERROR, Target
from cutline.metrics.tuning import Tuning, tune


class Cases(Protocol):
    """A file, once it has been read."""

    @property
    def analysis(self) -> Analysis: ...
    @property
    def predictions(self) -> Predictions | MultiLabel: ...
    @property
    def stored_columns(self) -> Mapping[str, Any]: ...
    def grouping(self, column: str) -> Grouping: ...


@dataclass(frozen=True, eq=False)
class Answer:
    cases: Cases
    question: Question
    models: Callable[[], Sequence[Model]] | None = None
    """Gives this model and those to compare it with."""
    saved: Decision | None = None
    """A decision to check on these cases."""
    remember: Recent = field(default_factory=Recent)
    """Keeps the parts that the next question about these cases may share."""

    def but(self, **changes: Any) -> Answer:
        return replace(self, question=replace(self.question, **changes))

    @cached_property
    def analysis(self) -> Analysis:
        """At the share of positives that was asked for."""
        share = self.question.positive_share
        return self.remember(("share", share), lambda: self.cases.analysis.at_share(share))

    @cached_property
    def tuning(self) -> Tuning | None:
        target = self.question.target
        return (
            self.remember(("tuning", target), lambda: tune(self.cases.analysis, target)) if target else None
        )

    @property
    def max_error(self) -> float:
        """For views that are about an error limit, whatever the goal."""
        return self.question.value if self.question.goal == "max_error" else DEFAULT_MAX_ERROR

    @cached_property
    def threshold(self) -> float | None:
        """None for the file's own predictions, or wherever the slider starts."""
        question = self.question
        if question.threshold is not None or question.is_suggestion or question.class_thresholds:
            return question.threshold
        best = self.tuning and self.tuning.recommended
        return best.threshold if best else None

    @cached_property
    def point(self) -> Point | None:
        return self.analysis.point(self.threshold)

    @cached_property
    def report(self) -> Report:
        each = self.thresholds_by_class
        return self.analysis.report(self.threshold) if each is None else self.analysis.report_under(each)

    @cached_property
    def answers(self) -> Ints:
        """Each case's class. One past the last class is none."""
        each = self.thresholds_by_class
        return self.analysis.answers_at(self.threshold) if each is None else self.analysis.answers_under(each)

    @property
    def _rule(self) -> Hashable:
        """Equal for two questions that treat every case alike."""
        return self.threshold, repr(self.thresholds_by_class), self.question.positive_share

    @property
    def thresholds_by_class(self) -> Mapping[str, float] | None:
        if self.question.class_thresholds is not None:
            return dict(self.question.class_thresholds)
        return self.class_thresholds.recommended if self.class_thresholds else None

    @property
    def has_several_thresholds(self) -> bool:
        return self.question.each_class or self.question.class_thresholds is not None

    @property
    def meets_target(self) -> bool:
        target = self.question.target
        return target is None or self.point is None or target.is_met(self.analysis, self.point.threshold)

    def stops(self, most: int) -> Floats:
        """Thresholds that include this one and the recommended ones."""
        points = (self.tuning.observed, self.tuning.safe, self.point) if self.tuning else (self.point,)
        return choose_stops(self.analysis.sweep, most, [point.threshold for point in points if point])

    @property
    def cost(self) -> CostEstimate | None:
        costs = self.question.costs if self.analysis.recall_is_known else None
        return estimate_cost(self.analysis, costs, self.point.threshold) if costs and self.point else None

    @property
    def forecast(self) -> Forecast | None:
        volume = self.question.volume or self.analysis.total
        return (
            forecast(self.analysis, self.point.threshold, volume)
            if self.point and self.analysis.recall_is_known
            else None
        )

    @cached_property
    def class_thresholds(self) -> ClassThresholds | None:
        question, shared = self.question, self.threshold
        if not question.each_class:
            return None
        target = question.target or Target()
        return self.remember(
            ("each class", target, question.together, shared),
            lambda: tune_each_class(self.cases.analysis, target, together=question.together, shared=shared),
        )

    def grouping(self, column: str) -> Grouping:
        return self.remember(("grouping", column), lambda: self.cases.grouping(column))

    @cached_property
    def groups(self) -> Groups | None:
        if (column := self.question.by) is None:
            return None
        key = "groups", column, self._rule
        return self.remember(key, lambda: by_group(self.analysis, self.grouping(column), self.answers))

    @cached_property
    def comparison(self) -> Comparison | None:
        target, models = self.question.target, self.models
        return models and self.remember(("comparison", target), lambda: compare(models(), target))

    @cached_property
    def check(self) -> Check | None:
        saved = self.saved
        return (
            self.remember(("check", repr(saved)), lambda: check(saved, self.cases.analysis))
            if saved
            else None
        )

    @cached_property
    def decision(self) -> Decision | None:
        """What there is to save. None where a target was asked for and no threshold meets it."""
        question, target, each = self.question, self.question.target, self.class_thresholds
        if each is not None:
            return (
                self._decision(None, each.recommended, each.target, each.assured)
                if each.recommended
                else None
            )
        if question.class_thresholds is not None:
            return self._decision(None, dict(question.class_thresholds), target, False)
        if self.point is None or (self.threshold is None and target and not question.is_suggestion):
            return None
        safe = self.tuning and self.tuning.safe
        if question.is_suggestion and not self.meets_target:
            target = None
        if target and target.kind.unit == "cases":
            target = replace(target, volume=target.volume or self.analysis.total)
        threshold = self.point.threshold
        return self._decision(threshold, None, target, bool(safe and safe.threshold == threshold))

    def _decision(
        self, threshold: float | None, each: Mapping[str, float] | None, target: Target | None, assured: bool
    ) -> Decision:
        own, counts = self.cases.analysis, None
        if threshold is not None:
            counts = counts_to_keep(own, threshold, self.question.positive_share)
        return Decision(
            own.mode,
            own.positive,
            threshold,
            each,
            target,
            assured,
            counts,
            (own.multilabel or own).classes,
            own.predictions.scale,
            self.cases.stored_columns,
            score_steps(own.score, own.weights),
            self.question.positive_share,
        )
