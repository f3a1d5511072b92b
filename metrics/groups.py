"""The figures at one threshold for each group of cases, and which differences are beyond chance."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Bools, Counts, Floats, Ints, count_by, defined, ratio
from cutline.metrics.intervals import RISK, holm, normal_p_value, same_rate_p_value, wilson

Kind = Literal["values", "dates", "folds"]


@dataclass(frozen=True, eq=False)
class Grouping:
    """Each case's group, as a position in `labels`."""

    column: str
    labels: tuple[str, ...]
    codes: Ints
    kind: Kind = "values"
    ordered: int = 0
    """How many of the labels, from the first, are periods in time order."""


@dataclass(frozen=True)
class GroupRate:
    value: float | None
    low: float | None
    high: float | None
    differs: bool
    """Whether it differs from the other groups' by more than chance, given how many were tested."""


@dataclass(frozen=True)
class Group:
    label: str
    cases: float
    coverage: float | None
    error_rate: GroupRate
    recall: GroupRate


@dataclass(frozen=True)
class Overall:
    value: float | None
    spread: float | None
    """The standard deviation across the groups."""
    trend: Literal["rising", "falling"] | None
    """For dates: a trend beyond chance (Cochran-Armitage)."""


@dataclass(frozen=True)
class Groups:
    column: str
    kind: Kind
    groups: tuple[Group, ...]
    error_rate: Overall
    recall: Overall


def by_group(analysis: Analysis, grouping: Grouping, answers: Ints) -> Groups:
    size, codes = len(grouping.labels), grouping.codes.astype(np.intp)
    if analysis.multilabel is not None:
        codes = np.repeat(codes, len(analysis.multilabel.classes))
    flags, accepted = analysis.code is not None, analysis.acted_on(answers)
    hit = analysis.predictions.truth == analysis.code if flags else analysis.is_hit
    cells = count_by(codes * 4 + accepted * 2 + hit, size * 4, analysis.weights).reshape(size, 4)
    cases, errors, hits = cells.sum(1), cells[:, 2], cells[:, 3]
    shares = [(errors, hits + errors), (hits, cells[:, 1] + hits if flags else cases)]

    scaled = [(part * analysis.per_weight, whole * analysis.per_weight) for part, whole in shares]
    tests = [same_rate_p_value(part, whole, part.sum() - part, whole.sum() - whole) for part, whole in scaled]
    suspects = (holm(np.concatenate(tests)) <= RISK).reshape(2, size)
    differs = [_confirmed(*counts, marks) for counts, marks in zip(scaled, suspects, strict=True)]
    error_rates, recalls = (_rates(*counts, marks) for counts, marks in zip(scaled, differs, strict=True))
    coverage = map(defined, ratio(hits + errors, cases))
    rows = zip(grouping.labels, cases.tolist(), coverage, error_rates, recalls, strict=True)
    error_rate, recall = (_overall(*counts, grouping.ordered) for counts in scaled)
    return Groups(grouping.column, grouping.kind, tuple(Group(*row) for row in rows), error_rate, recall)


def _confirmed(part: Floats, whole: Floats, suspects: Bools) -> Bools:
    """One odd group makes all the others look unlike "the rest", so each leaves the rest once flagged."""
    gap = abs(part - whole * ratio(part.sum(), whole.sum())) / np.sqrt(whole * (whole.sum() - whole) + 1)
    flagged = np.zeros(len(part), bool)
    for group in sorted(np.flatnonzero(suspects).tolist(), key=lambda group: -gap[group]):
        flagged[group] = True
        p_value = same_rate_p_value(part[group], whole[group], part[~flagged].sum(), whole[~flagged].sum())
        flagged[group] = not p_value > RISK / (2 * len(part))
    return flagged


def _rates(part: Counts, whole: Counts, differs: Counts) -> list[GroupRate]:
    rows = zip(ratio(part, whole), *wilson(part, whole), differs.tolist(), strict=True)
    return [GroupRate(defined(value), defined(low), defined(high), mark) for value, low, high, mark in rows]


def _overall(part: Floats, whole: Floats, periods: int) -> Overall:
    rates = ratio(part, whole)[whole > 0]
    spread = float(rates.std(ddof=1)) if len(rates) > 1 else None
    slope, p_value = trend(part[:periods], whole[:periods])
    direction: Literal["rising", "falling"] = "rising" if slope > 0 else "falling"
    return Overall(
        defined(ratio(part.sum(), whole.sum())), spread, direction if p_value <= RISK / 2 else None
    )


def trend(part: Floats, whole: Floats) -> tuple[float, float]:
    """The Cochran-Armitage statistic for shares in evenly spaced periods, and its p-value."""
    if np.count_nonzero(whole) < 2 or part.sum() in (0, whole.sum()):
        return 0.0, 1.0
    time = np.arange(len(part)) - np.average(np.arange(len(part)), weights=whole)
    rate = part.sum() / whole.sum()
    slope = float(time @ part)
    return slope, normal_p_value(slope, float(rate * (1 - rate) * (time**2 @ whole)))
