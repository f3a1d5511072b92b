"""Everything that follows from one question about one file. Each part is worked out when first needed."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol

from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Bools, Floats, Ints
from cutline.metrics.checking import Check
from cutline.metrics.compare import Comparison, Model, Pair, compare
from cutline.metrics.deciding import check_on, decision_for
from cutline.metrics.decision import Decision
from cutline.metrics.errors import require
from cutline.metrics.field_thresholds import tune_fields
from cutline.metrics.groups import Grouping, Groups, by_group
from cutline.metrics.per_class import ClassThresholds, tune_each_class
from cutline.metrics.predictions import MultiLabel, Predictions
from cutline.metrics.production import CostEstimate, Forecast, estimate_cost, forecast
from cutline.metrics.question import Question
from cutline.metrics.recent import Recent
from cutline.metrics.report import Report
from cutline.metrics.requirements import Figures, Result, results_of
from cutline.metrics.rules import Rule
from cutline.metrics.segments import SegmentThresholds, require_own_mix, tune_segments
from cutline.metrics.stops import choose_stops
from cutline.metrics.subsets import RULED, Segments, ruled
from cutline.metrics.sweep import Point
from cutline.metrics.targets import DEFAULT_MAX_ERROR, Target
from cutline.metrics.tuning import Tuning, tune
from cutline.metrics.wholes import Wholes


class Cases(Protocol):
    """A file, once it has been read."""

    @property
    def analysis(self) -> Analysis: ...
    @property
    def predictions(self) -> Predictions | MultiLabel: ...
    @property
    def stored_columns(self) -> Mapping[str, Any]: ...
    @property
    def by_row(self) -> Cases:
        """Itself, unless its cases are whole units."""

    @property
    def wholes(self) -> Wholes: ...
    @property
    def unit_noun(self) -> str: ...
    @property
    def field_column(self) -> str | None: ...
    @property
    def loosely_matched(self) -> Ints: ...
    def grouping(self, column: str) -> Grouping: ...
    def segments(self, column: str) -> Segments: ...
    def side_by_side(self, cases: Ints) -> Any: ...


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

    def but_with_one_threshold(self) -> Answer:
        return replace(self, question=self.question.with_one_threshold(None))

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
        if question.threshold is not None or question.is_suggestion or question.has_saved_thresholds:
            return question.threshold
        best = self.tuning and self.tuning.recommended
        return best.threshold if best else None

    @cached_property
    def acting(self) -> tuple[Analysis, float | None]:
        """An analysis and a threshold that treat each case as this answer does, whatever its thresholds."""
        if self.rule is not None:
            return self.under(self.rule), RULED
        if (each := self.thresholds_by_class) is not None:
            return ruled(
                self.analysis, self.analysis.acted_on(self.answers), min(each.values(), default=0)
            ), RULED
        return self.analysis, self.point.threshold if self.point else None

    @cached_property
    def point(self) -> Point | None:
        """With a threshold for each segment: what they give together, beside the shared one."""
        if (rule := self.rule) is None:
            return self.analysis.point(self.threshold)
        shared = self.analysis.sweep.above_all() if rule.shared is None else rule.shared
        return replace(self.under(rule).sweep.at(RULED), threshold=shared)

    @cached_property
    def report(self) -> Report:
        if self.rule is not None:
            return self.under(self.rule).report(RULED)
        each = self.thresholds_by_class
        return self.analysis.report(self.threshold) if each is None else self.analysis.report_under(each)

    @cached_property
    def answers(self) -> Ints:
        """Each case's class. One past the last class is none."""
        if self.rule is not None:
            return self.under(self.rule).answers_at(RULED)
        each = self.thresholds_by_class
        return self.analysis.answers_at(self.threshold) if each is None else self.analysis.answers_under(each)

    @cached_property
    def accepted_rows(self) -> Bools:
        """Each row by itself, even where whole units are decided on."""
        rows = self.cases.by_row.analysis
        if self.rule is not None:
            return self.rule.accepted(rows, self.segments(self.rule.column))
        is_whole = self.cases.by_row is not self.cases
        return rows.accepted(self.point.threshold) if is_whole and self.point else rows.acted_on(self.answers)

    @property
    def _treatment(self) -> Hashable:
        """Equal for two questions that treat every case alike."""
        return self.threshold, repr(self.thresholds_by_class), self.rule, self.question.positive_share

    @property
    def thresholds_by_class(self) -> Mapping[str, float] | None:
        if self.question.class_thresholds is not None:
            return dict(self.question.class_thresholds)
        return self.class_thresholds.recommended if self.class_thresholds else None

    @property
    def has_several_thresholds(self) -> bool:
        return (
            self.question.each_class or self.question.each is not None or self.question.has_saved_thresholds
        )

    @property
    def meets_target(self) -> bool:
        target, (acting, threshold) = self.question.target, self.acting
        return target is None or threshold is None or target.is_met(acting, threshold)

    def stops(self, most: int) -> Floats:
        """Thresholds that include this one and the recommended ones."""
        points = (self.tuning.observed, self.tuning.safe, self.point) if self.tuning else (self.point,)
        return choose_stops(self.analysis.sweep, most, [point.threshold for point in points if point])

    @property
    def _has_a_workload(self) -> bool:
        """A review band has three outcomes, which prices and forecasts do not know."""
        is_band = self.thresholds_by_class is not None and self.analysis.code is not None
        return self.analysis.recall_is_known and not is_band

    @property
    def cost(self) -> CostEstimate | None:
        costs, (acting, threshold) = self.question.costs, self.acting
        if costs is None or threshold is None or not self._has_a_workload:
            return None
        return estimate_cost(acting, costs, threshold)

    @property
    def forecast(self) -> Forecast | None:
        volume, (acting, threshold) = self.question.volume or self.analysis.total, self.acting
        return forecast(acting, threshold, volume) if threshold is not None and self._has_a_workload else None

    def segments(self, column: str | None) -> Segments | None:
        """Row by row, even where whole units are decided on."""
        if column is None:
            return None
        return self.remember(("segments", column), lambda: self.cases.by_row.segments(column))

    @cached_property
    def segment_thresholds(self) -> SegmentThresholds | None:
        question, rows = self.question, self.cases.by_row
        if question.each is None and not (question.each_class and self.analysis.multilabel):
            return None
        target, segments = question.target or Target(), self.segments(question.each)

        def tuned() -> SegmentThresholds:
            if rows is not self.cases and segments:
                return tune_fields(rows.wholes, rows.analysis, segments, target)
            return tune_segments(rows.analysis, segments, target, together=question.together)

        return self.remember(("each", question.each, target, question.together), tuned)

    @cached_property
    def rule(self) -> Rule | None:
        return self.segment_thresholds.rule if self.segment_thresholds else self.question.rule

    def under(self, rule: Rule) -> Analysis:
        """To be read at the threshold `RULED`."""

        def applied() -> Analysis:
            rows, segments = self.cases.by_row, self.segments(rule.column)
            if rows is self.cases:
                return rule.applied_to(rows.analysis, segments)
            return rows.wholes.ruled(rule.accepted(rows.analysis, segments), rule.lowest)

        require_own_mix(self.analysis, self.question.positive_share)
        return self.remember(rule, applied)

    @cached_property
    def class_thresholds(self) -> ClassThresholds | None:
        question, shared = self.question, self.threshold
        if not question.each_class or self.analysis.multilabel:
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
        key = "groups", column, self._treatment
        return self.remember(key, lambda: by_group(self.analysis, self.grouping(column), self.answers))

    @cached_property
    def comparison(self) -> Comparison | None:
        """A suggested target is fitted to one of the models, so it is no ground to compare them on."""
        target, models = None if self.question.is_suggestion else self.question.target, self.models
        return models and self.remember(("comparison", target), lambda: compare(models(), target))

    @property
    def against_baseline(self) -> Pair | None:
        if not self.question.has_baseline or self.comparison is None:
            return None
        (pair,) = self.comparison.pairs
        require(not pair.untested, f"The baseline cannot be tested against: {pair.untested}.")
        return pair

    @cached_property
    def requirements(self) -> list[Result]:
        question, analysis = self.question, self.analysis
        if not question.requirements:
            return []
        acting, threshold = self.acting
        if acting is analysis:
            acting = ruled(
                analysis, analysis.acted_on(self.answers), -math.inf if threshold is None else threshold
            )
        groups = None if question.by is None else self.grouping(question.by)
        return results_of(question.requirements, Figures(analysis, acting), groups)

    @cached_property
    def check(self) -> Check | None:
        saved = self.saved
        return self.remember(("check", repr(saved)), lambda: check_on(self, saved)) if saved else None

    @cached_property
    def decision(self) -> Decision | None:
        """What there is to save."""
        return decision_for(self)
