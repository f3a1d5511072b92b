"""Whether a decision still holds on other cases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Floats, defined, share
from cutline.metrics.decision import Decision
from cutline.metrics.errors import listed
from cutline.metrics.left_out import BIASED
from cutline.metrics.outcomes import Outcomes
from cutline.metrics.report import class_cells
from cutline.metrics.shares import ERROR, HIT, Lumps, Share
from cutline.metrics.targets import DEFAULT_CONFIDENCE, Target

Verdict = Literal["holds", "too close to call", "broken"]
_WORST_FIRST = ("broken", "too close to call", "holds")
MARGIN = 0.05
"""A figure that no limit was set for holds if it is shown to be no worse than this beyond the decision's."""


@dataclass(frozen=True)
class Part:
    """One thing that a decision promised."""

    verdict: Verdict
    measure: str
    """The rate that was judged: error_rate, recall, specificity, coverage or share_reviewed."""
    promised: float | None
    found: float | None
    where: str = ""
    """The classes or groups that it is about, where each has its own threshold."""
    interval: tuple[float, float] | None = None
    """The 95% range of what was found."""
    margin: float = 0.0
    """How much worse than promised still holds."""
    unknown: str | None = None
    """Why these cases cannot tell, however many there are."""


@dataclass(frozen=True)
class Check(Part):
    """Whether a decision holds on other cases. Its own figures are those of the part that fares worst."""

    parts: tuple[Part, ...] = ()
    worse: tuple[Part, ...] = ()
    """Figures that were not promised, and are worse than on the decision's own file beyond chance."""
    positive_share: float | None = None

    @classmethod
    def of(cls, parts: Sequence[Part]) -> "Check":
        worst = min(parts, key=lambda one: _WORST_FIRST.index(one.verdict))
        return cls(**vars(worst), parts=tuple(parts))


def judge(bad: Share, limit: float, risk: float, among: int = 1) -> list[Verdict]:
    """For each share of bad cases: whether it is shown to be within the limit, or over it.

    A whole holds only if each part does, so that needs no correction. One of many looks broken by chance,
    so that verdict shares the risk `among` all that are judged.
    """
    broken, holds = bad.chance_if_at_most(limit) <= risk / among, bad.chance_if_at_least(limit) <= risk
    if limit >= 1:
        holds = ~np.isnan(bad.value)
    verdicts: list[Verdict] = (
        np.select([broken, holds], ["broken", "holds"], "too close to call").ravel().tolist()
    )
    return verdicts


def check(decision: Decision, own: Analysis) -> Check:
    """Test every part of the promise on new cases. With no limit, that is the original file's figures."""
    target, threshold = decision.target, decision.threshold
    risk = 1 - (target.confidence if target else DEFAULT_CONFIDENCE)
    if threshold is None:
        assert target is not None
        return _check_each_class(decision, own, target.value, risk)
    positive_share = decision.positive_share or (target.positive_share if target else None)
    if target is None or target.kind.limit is None:
        found = Check.of(_against_original(decision, own, positive_share, risk, 2))
    elif target.kind.unit == "cases":
        limit = check_limit(replace(target, positive_share=positive_share), own, threshold, 3)
        found = Check.of([limit, *_against_original(decision, own, positive_share, risk, 3)])
    else:
        found = Check.of([check_limit(replace(target, positive_share=positive_share), own, threshold)])
        others = _against_original(decision, own, positive_share, risk, 2)
        worse = (one for one in others if one.verdict == "broken" and one.measure in target.kind.buys)
        found = replace(found, worse=tuple(worse))
    return replace(found, positive_share=positive_share)


def check_limit(target: Target, own: Analysis, threshold: float, among: int = 1) -> Part:
    """Whether a threshold meets a target's limit on these cases, at the target's share of positives."""
    limit, allowed = target.kind.limit, target.allowed(own)
    assert limit is not None

    def bad_share(outcomes: Outcomes | None) -> Share:
        found = _measured(own, limit.figure, threshold, target.positive_share, outcomes)
        return found.opposite if limit.is_floor else found

    found = _measured(own, limit.figure, threshold, target.positive_share)
    (verdict,) = judge(bad_share(None), allowed, target.risk, among)
    if verdict == "holds" and judge(bad_share(own.left_out.at_worst), allowed, target.risk) != ["holds"]:
        verdict = "too close to call"
    return _part(verdict, limit.figure, target.value if limit.is_floor else allowed, found, own)


def _part(verdict: Verdict, measure: str, promised: float | None, found: Share, own: Analysis) -> Part:
    value, (low, high) = defined(found.value), found.interval()
    interval = None if np.isnan(low) else (float(low), float(high))
    unknown = BIASED if value is None and not own.recall_is_known else None
    return Part(verdict, measure, promised, value, interval=interval, unknown=unknown)


def _measured(
    own: Analysis,
    figure: str,
    threshold: float | Floats,
    positive_share: float | None,
    outcomes: Outcomes | None = None,
) -> Share:
    if figure == "share_reviewed":
        accepted = _measured(own, "coverage", threshold, positive_share, outcomes)
        return accepted.opposite if own.code is None else accepted
    if positive_share is not None and figure not in ("recall", "specificity"):  # those two keep at any share
        if own.sweep.bias or not own.sweep.hits.total or not own.sweep.errors.total:
            return Share.of(np.nan, 1)
        return own.at_share(positive_share).outcomes.share(figure, threshold)
    if figure == "coverage" and own.sweep.bias and (others := own.sweep.bias.unlabelled) is not None:
        everything = own.total + others.total  # it needs no labels
        return Share.of(own.sweep.at_each(threshold).coverage * everything, everything)
    return (outcomes or own.left_out.with_unscored).share(figure, threshold)


def _check_each_class(decision: Decision, own: Analysis, limit: float, risk: float) -> Check:
    """Every class with a threshold is a part, even one that these cases never reach."""
    cuts = decision.class_thresholds or {}
    answers = own.answers_under(cuts)
    codes = [code for code, label in enumerate(own.classes) if label in cuts]
    cells = class_cells(own.predictions.truth, answers, len(own.classes), own.sampling).take(codes)
    known = own.report_under(cuts).known if not own.recall_is_known else None
    bad = cells.share([ERROR], [HIT]).where(True if known is None else known[codes])
    parts = [
        replace(_part(verdict, "error_rate", limit, bad.take(at), own), where=listed([own.classes[code]]))
        for at, (code, verdict) in enumerate(
            zip(codes, judge(bad, limit, risk, max(len(codes), 1)), strict=True)
        )
    ]
    lost = [label for label in cuts if label not in own.classes]
    parts += [Part("too close to call", "error_rate", limit, None, listed([label])) for label in lost]
    found = Check.of(parts or [Part("too close to call", "error_rate", limit, None)])
    labels = [*(own.classes[code] for code in codes), *lost]
    alike = {label: one for label, one in zip(labels, parts, strict=True) if one.verdict == found.verdict}
    worst = max(
        alike.values(), key=lambda one: -1 if one.found is None else one.found, default=found.parts[0]
    )
    return replace(Check.of([worst]), where=listed(alike, 5), parts=found.parts)


def counts_to_keep(own: Analysis, threshold: float, positive_share: float | None) -> dict[str, float]:
    """What a decision stores of its own file, so that a later one can be set against it."""
    return counts_at_each(own, np.array([threshold]), positive_share)[0]


def counts_at_each(own: Analysis, thresholds: Floats, positive_share: float | None) -> list[dict[str, float]]:
    curve = own.sweep.at_each(thresholds)
    rows = [
        {"hits": hits, "misses": errors, "base": own.sweep.recall_base, "cases": own.total}
        for hits, errors in zip(curve.hits.tolist(), curve.errors.tolist(), strict=True)
    ]
    for measure in ("error_rate", "recall"):
        found = _measured(own, measure, thresholds, positive_share)
        columns = np.broadcast_arrays(
            found.value, *(found if measure == "error_rate" else found.opposite).at_most
        )
        for row, (value, events, cases) in zip(
            rows, np.column_stack(columns).astype(float).tolist(), strict=False
        ):
            if not np.isnan(value + cases):
                row |= {measure: value, f"{measure}_bad": events, f"{measure}_cases": cases}
    return rows


def _with_error_rate_at(counts: Mapping[str, float], positive_share: float | None) -> Mapping[str, float]:
    """A shared page cannot tell how sure an error rate is at its reader's share. Independent cases can."""
    hits, errors, base, cases = (counts.get(key, 0) for key in ("hits", "misses", "base", "cases"))
    is_independent = 0 < base < cases and counts.get("recall_cases") == base
    if positive_share is None or "error_rate" in counts or not hits + errors or not is_independent:
        return counts
    hit, error = positive_share / base, (1 - positive_share) / (cases - base)
    lumps = Lumps(*np.array([errors * error**2, 0, hits * hit**2, error, hit]))
    found = Share(np.asarray(errors * error), np.asarray(hits * hit), lumps)
    keys = ("error_rate", "error_rate_bad", "error_rate_cases")
    return {**counts, **dict(zip(keys, map(float, (found.value, *found.at_most)), strict=True))}


def _original(
    counts: Mapping[str, float], measure: str, now: Share, *, is_plain: bool, at_own_share: bool
) -> tuple[float | None, Share]:
    """The figure on the decision's own file, and the share of bad cases that it is as sure as."""
    if measure in counts:
        return counts[measure], Share.of(counts.get(f"{measure}_bad", 0), counts.get(f"{measure}_cases", 0))
    if "cases" in counts or (measure == "error_rate" and not at_own_share):
        return None, Share.of(np.nan, 1)
    # A decision of the first format has only sums of weights. Those are taken to be as sure as the new ones.
    hits, errors, base = (counts[key] for key in ("hits", "misses", "base"))
    bad, whole = (errors, hits + errors) if measure == "error_rate" else (base - hits, base)
    was = share(bad if measure == "error_rate" else hits, whole)
    scale = 1 if is_plain or not whole else now.cases / whole
    return was, Share.of(bad * scale, whole * scale)


def _against_original(
    decision: Decision, own: Analysis, positive_share: float | None, risk: float, among: int
) -> list[Part]:
    assert decision.threshold is not None
    if decision.counts is None:  # labels that Cutline picked give no figures to compare with
        return []
    parts, counts = [], _with_error_rate_at(decision.counts, positive_share)
    for measure in ("error_rate", "recall"):
        found = _measured(own, measure, decision.threshold, positive_share)
        bad = found if measure == "error_rate" else found.opposite
        how = {"is_plain": not decision.columns.get("weight"), "at_own_share": positive_share is None}
        was, bad_before = _original(counts, measure, bad, **how)
        if (
            was is None
            and measure == "error_rate"
            and not decision.counts["hits"] + decision.counts["misses"]
        ):
            continue  # it accepted nothing, and so said nothing of errors
        verdict: Verdict = "too close to call"
        if bad.chance_if_no_higher(bad_before) <= risk / among:
            verdict = "broken"
        elif was is not None:
            allowed = (was if measure == "error_rate" else 1 - was) + MARGIN
            verdict = "holds" if judge(bad, min(allowed, 1), risk) == ["holds"] else verdict
        parts.append(replace(_part(verdict, measure, was, found, own), margin=MARGIN))
    return parts
