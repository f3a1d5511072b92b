"""From an answer to the decision that keeps it, and from a kept decision to its check."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import weight_of
from cutline.metrics.checking import Check, check, check_limit, counts_to_keep
from cutline.metrics.decision import Decision
from cutline.metrics.errors import listed
from cutline.metrics.scales import score_steps
from cutline.metrics.segments import each_part
from cutline.metrics.subsets import RULED
from cutline.metrics.targets import Target

if TYPE_CHECKING:
    from cutline.metrics.answer import Answer


def decision_for(answer: Answer) -> Decision | None:
    """None where a target was asked for and no threshold meets it."""
    question, target = answer.question, answer.question.target
    if (each := answer.class_thresholds) is not None:
        return _decision(answer, each.recommended, each.target, each.assured) if each.recommended else None
    if question.class_thresholds is not None:
        return _decision(answer, dict(question.class_thresholds), target, False)
    if target and target.kind.unit == "cases":
        target = replace(target, volume=target.volume or answer.analysis.total)
    if answer.rule is not None:
        tuned = answer.segment_thresholds
        is_empty = tuned is not None and not any(one.point for one in tuned.groups)
        return None if is_empty else _decision(answer, None, target, bool(tuned and tuned.assured))
    if answer.point is None or (answer.threshold is None and target and not question.is_suggestion):
        return None
    safe = answer.tuning.safe if answer.tuning else None
    if question.is_suggestion and not answer.meets_target:
        target = None
    return _decision(answer, None, target, bool(safe and safe.threshold == answer.point.threshold))


def _decision(
    answer: Answer, each: Mapping[str, float] | None, target: Target | None, assured: bool
) -> Decision:
    own, expected, share = answer.cases.analysis, answer.analysis, answer.question.positive_share
    threshold, counts = None, None
    if answer.rule is not None:
        counts = counts_to_keep(answer.acting[0], RULED, None)
    elif each is None and answer.point:
        threshold = answer.point.threshold
        counts = counts_to_keep(own, threshold, share)
    accepted = weight_of(expected.acted_on(answer.answers), expected.weights) / expected.total
    return Decision(
        own.mode,
        own.positive,
        threshold,
        each,
        target,
        assured,
        counts,
        answer.cases.by_row.analysis.named_classes,
        own.predictions.scale,
        answer.cases.stored_columns,
        score_steps(expected.score, expected.weights),
        share,
        answer.rule,
        accepted,
        _independent_cases(expected) if own.recall_is_known else None,
    )


def _independent_cases(analysis: Analysis) -> float:
    """At the least: all rows of a unit may move as one."""
    if (units := analysis.sampling.units) is None:
        return analysis.total * analysis.per_weight
    sizes = np.bincount(units, analysis.sampling.scaled)
    return float(sizes.sum() ** 2 / (sizes @ sizes))


def check_on(answer: Answer, saved: Decision) -> Check:
    """With a threshold for each segment, a limit on a share was promised in each, and so in all together."""
    if (rule := saved.segments) is None:
        return check(saved, answer.cases.analysis)
    target, together = saved.target, answer.under(rule)
    if target is None or target.kind.unit != "share" or answer.cases.by_row is not answer.cases:
        return check(replace(saved, threshold=RULED, segments=None), together)
    among = len(rule.thresholds) + 1
    parts = {
        label: replace(check_limit(target, part, cut, among), where=listed([label]))
        for label, part in zip(*each_part(answer.cases.analysis, answer.segments(rule.column)), strict=True)
        if (cut := rule.thresholds.get(label)) is not None
    }
    found = Check.of([check_limit(target, together, RULED, among), *parts.values()])
    alike = {label: one for label, one in parts.items() if one.verdict == found.verdict}
    if not alike or found.verdict == "holds":
        return found
    sign = -1 if target.kind.limit and target.kind.limit.is_floor else 1
    worst = max(alike.values(), key=lambda one: -np.inf if one.found is None else sign * one.found)
    return replace(Check.of([worst]), where=listed(alike, 5), parts=found.parts)
