"""Whether a decision still holds on other cases."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Bools, share, weight_of
from cutline.metrics.decision import Decision
from cutline.metrics.errors import listed
from cutline.metrics.intervals import chance_of_at_most, same_rate_p_value
from cutline.metrics.targets import DEFAULT_CONFIDENCE, Target

Verdict = Literal["holds", "too close to call", "broken"]
_WORST_FIRST = ("broken", "too close to call", "holds")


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
    checks = [_check_limit(target, analysis, decision.threshold)] if target and target.kind.limit else []
    if not checks or (target and target.kind.unit == "cases"):
        checks += _check_against_original(decision, analysis, risk)
    return min(checks, key=lambda one: _WORST_FIRST.index(one.verdict))


def _check_limit(target: Target, analysis: Analysis, threshold: float) -> Check:
    limit, (bad, cases, allowed) = target.kind.limit, target.measured(analysis, threshold) or (0, 0, 0)
    assert limit is not None
    verdict = _judge(bad * analysis.per_weight, cases * analysis.per_weight, allowed, target.risk)
    found = share(cases - bad if limit.is_floor else bad, cases)
    return Check(verdict, limit.figure, target.value if limit.is_floor else allowed, found)


def _judge(bad: float, cases: float, limit: float, risk: float) -> Verdict:
    if cases and chance_of_at_most(cases - bad, cases, 1 - limit) <= risk:
        return "broken"
    return "holds" if cases and chance_of_at_most(bad, cases, limit) <= risk else "too close to call"


def _check_each_class(decision: Decision, analysis: Analysis, limit: float, risk: float) -> Check:
    answers = analysis.answers_under(decision.class_thresholds or {})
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


def _check_against_original(decision: Decision, analysis: Analysis, risk: float) -> list[Check]:
    assert decision.threshold is not None
    assert decision.counts is not None
    now, base = analysis.sweep.at(decision.threshold), analysis.sweep.recall_base
    hits, errors, old_base = (decision.counts[key] for key in ("hits", "misses", "base"))
    checks = []
    for measure, worse, before, after in (
        ("error_rate", 1, (errors, hits + errors), (now.errors, now.hits + now.errors)),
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
