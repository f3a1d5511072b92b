"""A decision to keep: its stored form, what it does to each case, and whether it still holds."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

import numpy as np

from cutline.metrics.analysis import Analysis, Flagging
from cutline.metrics.arrays import Bools, Ints, share, weight_of
from cutline.metrics.errors import InputError, listed
from cutline.metrics.intervals import chance_of_at_most, same_rate_p_value
from cutline.metrics.per_class import ClassThresholds
from cutline.metrics.predictions import Scale
from cutline.metrics.production import reviews
from cutline.metrics.sweep import as_scores
from cutline.metrics.targets import DEFAULT_CONFIDENCE, SHARES, Costs, Target
from cutline.metrics.tuning import Tuning

FORMAT_VERSION = 1
Verdict = Literal["holds", "too close to call", "broken"]


@dataclass(frozen=True)
class Decision:
    """One threshold, or one for each class, with what it promised and how its file was read."""

    mode: str
    positive: str | None
    threshold: float | None
    class_thresholds: Mapping[str, float] | None
    """In flag mode the other class is answered at or below its threshold. The rest go to a person."""
    target: Target | None
    assured: bool
    counts: Mapping[str, float] | None
    """Hits, misses and recall's base on the file that the threshold was chosen on."""
    classes: tuple[str, ...]
    scale: Scale
    columns: Mapping[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return {"format": "cutline-decision", "format_version": FORMAT_VERSION, **asdict(self)}

    @classmethod
    def from_dict(cls, stored: Any) -> Decision:
        if not isinstance(stored, dict) or stored.get("format") != "cutline-decision":
            raise InputError("This is not a decision file. Save one from the dashboard or with cutline tune.")
        if stored.get("format_version") != FORMAT_VERSION:
            raise InputError("This decision file is from a newer Cutline. Upgrade Cutline to open it.")
        try:
            return cls._parse(stored)
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            raise InputError(f"This decision file is damaged ({error}). Save it again.") from None

    @classmethod
    def _parse(cls, stored: dict[str, Any]) -> Decision:
        target, each, counts = stored["target"], stored["class_thresholds"], stored["counts"]
        if target is not None:
            target = Target(**{**target, "costs": target["costs"] and Costs(**target["costs"])})
        if stored["mode"] not in ("flag", "automate") or (each is not None and target is None):
            raise ValueError("its mode or target is unknown")
        if stored["scale"] not in ("probability", "margin", "other"):
            raise ValueError("its scale is unknown")
        return cls(
            stored["mode"],
            None if stored["positive"] is None else str(stored["positive"]),
            _finite(stored["threshold"]) if each is None else None,
            None if each is None else {label: _finite(cut) for label, cut in each.items()},
            target,
            bool(stored["assured"]),
            {key: _finite(counts[key]) for key in ("hits", "misses", "base")} if each is None else None,
            tuple(map(str, stored["classes"])),
            stored["scale"],
            dict(stored["columns"]),
        )


def _finite(value: Any) -> float:
    if not math.isfinite(value):
        raise ValueError("a number is not finite")
    number: float = value
    return number


def decide(
    analysis: Analysis, threshold: float, tuning: Tuning | None, columns: Mapping[str, Any]
) -> Decision:
    """The decision for one threshold. It promises a target only if it meets that on this file."""
    point, target = analysis.sweep.at(threshold), tuning.target if tuning else None
    recommended = tuning and tuning.recommended and tuning.recommended.threshold == threshold
    if target and not recommended:
        measured = _measure(analysis, threshold, target)
        target = target if measured and (share(*measured[:2]) or 0) <= measured[2] else None
    if target and target.goal == "max_reviews":
        target = replace(target, volume=target.volume or analysis.total)
    assured = bool(tuning and tuning.safe and recommended)
    counts = {"hits": point.hits, "misses": point.misses, "base": analysis.sweep.recall_base}
    return Decision(
        analysis.mode, analysis.positive, threshold, None, target, assured, counts, *_how(analysis), columns
    )


def decide_each_class(analysis: Analysis, tuned: ClassThresholds, columns: Mapping[str, Any]) -> Decision:
    rule = (None, tuned.recommended, tuned.target, tuned.assured, None)
    return Decision(analysis.mode, analysis.positive, *rule, *_how(analysis), columns)


def _how(analysis: Analysis) -> tuple[tuple[str, ...], Scale]:
    return (analysis.multilabel or analysis).classes, analysis.predictions.scale


def answers_under(decision: Decision, analysis: Analysis) -> Ints:
    """Each case's class under the decision. One past the last class means "To review"."""
    if decision.class_thresholds is None:
        return analysis.answers_at(decision.threshold)
    score, review = analysis.score, len(analysis.classes)
    cuts = np.array([decision.class_thresholds.get(label, np.nan) for label in analysis.classes])
    cuts = as_scores(cuts, score)
    if isinstance(analysis, Flagging):
        yes, no = analysis.code, 1 - analysis.code
        return np.select([score >= cuts[yes], score <= cuts[no]], [yes, no], review)
    answers = analysis.answers_at(None)
    return np.where(score >= cuts[answers], answers, np.intp(review))


@dataclass(frozen=True)
class Check:
    """Whether a decision holds on other cases."""

    verdict: Verdict
    measure: str
    """The rate that was judged: error_rate, recall, coverage or share_reviewed."""
    promised: float | None
    found: float | None
    where: str = ""
    """The classes that decide the verdict, where each has its own threshold."""


def check(decision: Decision, analysis: Analysis) -> Check:
    """Test the promise on new cases; with no promise, test against the original file's figures."""
    target = decision.target
    risk = 1 - (target.confidence if target else DEFAULT_CONFIDENCE)
    if decision.threshold is None:
        assert target is not None
        return _check_each_class(decision, analysis, target.value, risk)
    measured = _measure(analysis, decision.threshold, target) if target else None
    if target is None or measured is None:
        checks = [
            *_check_workload(decision, analysis, risk),
            *_check_against_original(decision, analysis, risk),
        ]
        return min(checks, key=lambda one: ("broken", "too close to call", "holds").index(one.verdict))
    bad, cases, limit = measured
    verdict = _judge(bad * analysis.per_weight, cases * analysis.per_weight, limit, risk)
    measure = {"max_error": "error_rate"}.get(target.goal, target.goal.removeprefix("min_"))
    return Check(verdict, measure, target.value, getattr(analysis.sweep.at(decision.threshold), measure))


def _measure(analysis: Analysis, threshold: float, target: Target) -> tuple[float, float, float] | None:
    """The cases that count against a target, all that could, and the largest share allowed."""
    if target.goal not in SHARES:
        return None
    sweep = analysis.sweep
    point = sweep.at(threshold)
    accepted = point.hits + point.misses
    if target.goal == "max_error":
        return point.misses, accepted, target.value
    kept, cases = (point.hits, sweep.recall_base) if target.goal == "min_recall" else (accepted, sweep.total)
    return cases - kept, cases, round(1 - target.value, 15)


def _judge(bad: float, cases: float, limit: float, risk: float) -> Verdict:
    if cases and chance_of_at_most(cases - bad, cases, 1 - limit) <= risk:
        return "broken"
    return "holds" if cases and chance_of_at_most(bad, cases, limit) <= risk else "too close to call"


def _check_each_class(decision: Decision, analysis: Analysis, limit: float, risk: float) -> Check:
    answers = answers_under(decision, analysis)
    wrong: Bools = answers != analysis.predictions.truth
    counted = {}
    for code in np.unique(answers[answers < len(analysis.classes)]):
        own = answers == code
        counted[analysis.classes[code]] = [weight_of(cases, analysis.weights) for cases in (own & wrong, own)]
    by_verdict: dict[Verdict, list[str]] = {"broken": [], "too close to call": [], "holds": []}
    for label, (bad, cases) in counted.items():
        bad, cases = bad * analysis.per_weight, cases * analysis.per_weight
        verdict = _judge(bad, cases, limit, risk)
        # Among many classes, one looks broken by chance.
        if verdict == "broken" and _judge(bad, cases, limit, risk / len(counted)) != "broken":
            verdict = "too close to call"
        by_verdict[verdict].append(label)
    for verdict, labels in by_verdict.items():
        if labels:
            found = max(share(*counted[label]) or 0 for label in labels)
            return Check(verdict, "error_rate", limit, found, listed(labels, 5))
    return Check("too close to call", "error_rate", limit, None)


def _check_workload(decision: Decision, analysis: Analysis, risk: float) -> list[Check]:
    """A limit on reviews is a share of the volume. At another share of positives, no file can test it."""
    target = decision.target
    if target is None or target.goal != "max_reviews" or not target.volume or target.positive_share:
        return []
    seen = reviews(analysis.sweep.at_each([decision.threshold or 0]), analysis.mode).item()
    limit, scale = min(target.value / target.volume, 1), analysis.per_weight
    verdict = _judge(seen * scale, analysis.total * scale, limit, risk)
    return [Check(verdict, "share_reviewed", limit, seen / analysis.total)]


def _check_against_original(decision: Decision, analysis: Analysis, risk: float) -> list[Check]:
    assert decision.threshold is not None
    assert decision.counts is not None
    now, base = analysis.sweep.at(decision.threshold), analysis.sweep.recall_base
    hits, misses, old_base = (decision.counts[key] for key in ("hits", "misses", "base"))
    checks = []
    for measure, worse, before, after in (
        ("error_rate", 1, (misses, hits + misses), (now.misses, now.hits + now.misses)),
        ("recall", -1, (hits, old_base), (now.hits, base)),
    ):
        was, found = share(*before), share(*after)
        verdict: Verdict = "too close to call"
        if was is not None and found is not None:
            scaled = np.array([*after, *before]) * analysis.per_weight
            if (found - was) * worse <= 0:
                verdict = "holds"
            elif same_rate_p_value(*scaled) <= risk:  # two-sided, which pays for looking at two rates
                verdict = "broken"
        checks.append(Check(verdict, measure, was, found))
    return checks
