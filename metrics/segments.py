"""A threshold for each segment: each value of a column, or each label where a case has several."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from cutline.metrics.analysis import Analysis, analyse
from cutline.metrics.budget import share_out
from cutline.metrics.errors import require
from cutline.metrics.production import lost
from cutline.metrics.rules import Rule
from cutline.metrics.searching import every_point, point_at
from cutline.metrics.subsets import RULED, Segments, parts_of
from cutline.metrics.sweep import Point
from cutline.metrics.targets import Target
from cutline.metrics.tuning import tune

NO_VALUE = "(no value)"
FEWEST_CASES, FEWEST_HITS = 100, 10
"""With fewer, a threshold that cannot be assured would be fitted to luck."""
Basis = Literal["safe", "observed", "shared", "small", "off"]


@dataclass(frozen=True)
class Segment:
    label: str
    cases: float
    observed: Point | None
    safe: Point | None
    basis: Basis
    """Which threshold it gets: its own, the shared one (perhaps because it is small), or none."""
    point: Point | None
    """At that threshold."""


@dataclass(frozen=True)
class SegmentThresholds:
    """What `Evaluation.tune_each` returns."""

    column: str | None
    target: Target
    together: bool
    groups: tuple[Segment, ...]
    single: Point | None
    """The one threshold for all, which small and unseen segments share."""
    combined: Point
    """What all the thresholds give together. Its own threshold means nothing."""
    assured: bool
    """Whether the target is assured for all the file's segments."""
    met: bool
    caveat: str | None = None

    @property
    def rule(self) -> Rule:
        return rule_of(self.column, self.groups, self.single)


def rule_of(column: str | None, groups: Iterable[Segment], shared: Point | None) -> Rule:
    own = {one.label: one.point for one in groups if one.basis != "small"}
    thresholds = {label: point.threshold if point else None for label, point in own.items()}
    return Rule(column, thresholds, shared.threshold if shared else None)


def each_part(own: Analysis, segments: Segments | None) -> tuple[Sequence[str], Iterable[Analysis]]:
    if segments is not None:
        return segments.labels, parts_of(own, segments.codes, len(segments.labels), segments.unscored)
    several = own.multilabel
    assert several is not None
    return several.classes, (analyse(several, "flag", label) for label in several.classes)


def require_own_mix(own: Analysis, positive_share: float | None) -> None:
    require(
        positive_share is None,
        "A threshold for each segment needs the file's own share of positives, "
        "since each segment has its own.",
    )
    _ = own.score


def tune_segments(
    own: Analysis, segments: Segments | None, target: Target, *, together: bool
) -> SegmentThresholds:
    require_own_mix(own, target.positive_share)
    overall, (labels, parts) = tune(own, target), each_part(own, segments)
    single, has_assurance = overall.recommended, target.kind.assurance is not None
    if target.kind.unit == "cases":
        groups = _within_budget(own, labels, list(parts), target, single)
    else:
        each = replace(target, costs=target.costs if target.goal == "cost" else None, volume=None)
        each = replace(each, confidence=1 - target.risk / len(labels)) if together else each
        pairs = zip(labels, parts, strict=True)
        groups = [_by_itself(label, part, each, single, overall.safe is not None) for label, part in pairs]
    safe = [one.basis == "safe" for one in groups]
    met = any(safe) if has_assurance else any(one.point for one in groups)
    caveat = own.caveat if has_assurance and segments is not None else None
    column = segments.column if segments else None
    combined = rule_of(column, groups, single).applied_to(own, segments).sweep.at(RULED)
    return SegmentThresholds(
        column, target, together, tuple(groups), single, combined, all(safe), met, caveat
    )


def _is_small(label: str, part: Analysis) -> bool:
    cases, hits = (count * part.per_weight for count in (part.total, part.sweep.hits.total))
    return label == NO_VALUE or cases < FEWEST_CASES or hits < FEWEST_HITS


def _at_shared(part: Analysis, shared: Point | None) -> Point | None:
    return part.sweep.at(shared.threshold) if shared else None


def _by_itself(
    label: str, part: Analysis, target: Target, shared: Point | None, shared_is_safe: bool
) -> Segment:
    observed = safe = None
    if part.total:
        tuning = tune(part, target)
        observed, safe = tuning.observed, tuning.safe
    basis: Basis = "observed" if observed else "off"
    point = observed
    if safe and label != NO_VALUE:
        basis, point = "safe", safe
    elif _is_small(label, part):
        basis, point = "small", _at_shared(part, shared)
    elif shared and shared_is_safe and target.is_met(part, shared.threshold):
        basis, point = "shared", _at_shared(part, shared)
    return Segment(label, part.total, observed, safe, basis, point)


def _within_budget(
    own: Analysis, labels: Sequence[str], parts: Sequence[Analysis], target: Target, shared: Point | None
) -> list[Segment]:
    """The reviews go where they do most: catch the most hits or money, or spare the most errors."""
    require(shared is not None, "No threshold keeps to that many reviews.")
    assert shared is not None
    room = target.value * own.total / target.volume if target.volume else target.value
    groups, curves, options = {}, {}, []
    for label, part in zip(labels, parts, strict=True):
        if _is_small(label, part):
            groups[label] = Segment(label, part.total, None, None, "small", _at_shared(part, shared))
            room -= part.reviews(part.sweep.at_each([shared.threshold])).item()
            continue
        curve = every_point(part.sweep)
        curves[label] = curve = curve if part.code is not None else curve.take(slice(None, None, -1))
        options.append((part.reviews(curve), -lost(part, curve)))
    picks = dict(zip(curves, share_out(options, room) if options else (), strict=True))
    for label, part in zip(labels, parts, strict=True):
        if label in picks:
            point = point_at(part.sweep, curves[label].thresholds[picks[label]])
            groups[label] = Segment(label, part.total, point, None, "observed", point)
    return [groups[label] for label in labels]
