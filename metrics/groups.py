"""The figures at one threshold for each group of cases, and which differences are beyond chance."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Bools, Ints, count_by, defined
from cutline.metrics.intervals import RISK, holm
from cutline.metrics.outcomes import share_of
from cutline.metrics.shares import Cells, Share, kinds_of
from cutline.metrics.trends import trend

Kind = Literal["values", "dates", "folds"]
Side = Literal["better", "worse"]
_RATES = ("error_rate", "recall")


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
    side: Side | None = None
    """Which way it differs."""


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
    """For dates: a trend beyond chance, which no one period accounts for."""


@dataclass(frozen=True)
class Groups:
    column: str
    kind: Kind
    groups: tuple[Group, ...]
    error_rate: Overall
    recall: Overall


def by_group(analysis: Analysis, grouping: Grouping, answers: Ints) -> Groups:
    size, codes, sampling = len(grouping.labels), grouping.codes, analysis.sampling
    labels_a_case = 1 if analysis.multilabel is None else len(analysis.multilabel.classes)
    codes = codes if labels_a_case == 1 else np.repeat(codes, labels_a_case)
    flags = analysis.code is not None
    hit = analysis.predictions.truth == analysis.code if flags else analysis.is_hit
    kinds = kinds_of(hit, analysis.acted_on(answers))
    cells = sampling.cells(codes, size, kinds)
    everyone = cells.summed() if sampling.units is None else sampling.cells(None, 1, kinds).take(0)
    if sampling.units is not None and analysis.has_threshold:
        cells = cells.with_errors_of(analysis.outcomes.errors_of_a_unit)

    def shares(of: Cells) -> dict[str, Share]:
        found = {name: share_of(of, name, recall_of_all=not flags) for name in (*_RATES, "coverage")}
        return {name: one.where(name in known) for name, one in found.items()}

    def all_but(name: str, some: Cells) -> Share:
        return shares(everyone.without(some))[name]

    known = _known_figures(analysis, analysis.acted_on(answers))
    own, others, overall = shares(cells), shares(everyone.without(cells)), shares(everyone)
    tests = np.concatenate([own[name].chance_if_equal(others[name]) for name in _RATES])
    rates, overalls = [], []
    for name, suspects in zip(_RATES, (holm(tests) <= RISK).reshape(2, size), strict=True):
        sides = _confirmed(own[name], partial(all_but, name), cells, suspects)
        rates.append(_rates(own[name], sides if name == "recall" else -sides))
        overalls.append(_overall(own[name], overall[name], grouping.ordered))
    cases = cells.totals.sum(1) if sampling.is_independent else count_by(codes, size, analysis.weights)
    cases = cases / labels_a_case if cases.dtype.kind == "f" else cases // labels_a_case
    rows = zip(grouping.labels, cases.tolist(), map(defined, own["coverage"].value), *rates, strict=True)
    return Groups(grouping.column, grouping.kind, tuple(Group(*row) for row in rows), *overalls)


def _known_figures(analysis: Analysis, accepted: Bools) -> tuple[str, ...]:
    if (bias := analysis.left_out.bias) is None:
        return (*_RATES, "coverage")
    if not analysis.has_threshold:
        return () if analysis.code is None else ("error_rate",)
    return ("error_rate",) if (analysis.score[accepted] > bias.floor).all() else ()


def _confirmed(own: Share, all_but: Callable[[Cells], Share], cells: Cells, suspects: Bools) -> Ints:
    """For each group: 1 if its share is above the others' beyond chance, -1 if below, and else 0.

    One odd group makes all the others look unlike "the rest", so each leaves the rest once flagged.
    """
    sides = np.zeros(len(suspects), int)
    gap = abs(own.value - all_but(cells).value) * np.sqrt(own.cases)
    gap = gap * np.sqrt(1 - own.cases / np.nansum(own.cases)) if suspects.any() else gap
    for group in sorted(np.flatnonzero(suspects).tolist(), key=lambda group: -gap[group]):
        sides[group] = 1
        one, rest = own.take(group), all_but(cells.take(sides != 0).summed())
        is_chance = np.count_nonzero(sides) > 1 and not one.chance_if_equal(rest) <= RISK / (2 * len(sides))
        sides[group] = 0 if is_chance else 1 if one.value > rest.value else -1
    return sides


def _rates(own: Share, sides: Ints) -> list[GroupRate]:
    """`sides` is 1 for better and -1 for worse."""
    words: dict[int, Side | None] = {1: "better", -1: "worse", 0: None}
    rows = zip(own.value, *own.interval(), sides.tolist(), strict=True)
    return [
        GroupRate(defined(value), defined(low), defined(high), bool(side), words[side])
        for value, low, high, side in rows
    ]


def _overall(own: Share, overall: Share, periods: int) -> Overall:
    rates = own.value[~np.isnan(own.value)]
    spread = float(rates.std(ddof=1)) if len(rates) > 1 else None
    slope, p_value = trend(own.value[:periods], own.cases[:periods])
    direction: Literal["rising", "falling"] = "rising" if slope > 0 else "falling"
    return Overall(defined(overall.value), spread, direction if p_value <= RISK / 2 else None)
