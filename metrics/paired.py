"""Two models at one target, on the same cases: a paired Bayesian bootstrap that tunes each draw anew."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from statistics import NormalDist
from typing import Any

import numpy as np

from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Counts, Floats, Ints, count_by, ratio, renumbered
from cutline.metrics.intervals import RISK
from cutline.metrics.outcomes import Outcomes
from cutline.metrics.production import cost_per_1000
from cutline.metrics.searching import at_most
from cutline.metrics.shares import ERROR, HIT
from cutline.metrics.sweep import Curve
from cutline.metrics.targets import Target

_DRAWS = 1000
_BLOCKS = 400
"""More units than this are dealt at random into so many blocks, which are as independent as they are."""
_STEPS = 28
_ROWS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Merit:
    of: Callable[[Analysis, Curve, Target], Floats]
    higher_is_better: bool = True
    if_unmet: float = 0.0
    """What a model gets where no threshold meets the target."""


MERITS = {
    "recall": Merit(lambda _, curve, __: curve.recall),
    "error_rate": Merit(lambda _, curve, __: curve.error_rate, higher_is_better=False, if_unmet=1.0),
    "f_beta": Merit(lambda _, curve, target: curve.f_beta(target.value)),
    "youden": Merit(
        lambda _, curve, __: ratio(curve.hits, curve.total - curve.all_errors) + curve.specificity - 1
    ),
    "cost": Merit(lambda analysis, curve, target: _cost(analysis, curve, target), higher_is_better=False),
}


def _cost(analysis: Analysis, curve: Curve, target: Target) -> Floats:
    assert target.costs is not None
    return cost_per_1000(analysis, curve, target.costs)


def merit_for(analysis: Analysis, target: Target) -> str:
    """Within a number of reviews, flags should catch much, and automatic answers should be right."""
    name = target.kind.compared_by
    return name if name != "yield" else "error_rate" if analysis.code is None else "recall"


def best_merit(analysis: Analysis, curve: Curve, target: Target) -> Floats:
    """The best that the points along a curve's last axis give within the target."""
    merit = MERITS[merit_for(analysis, target)]
    sign = 1 if merit.higher_is_better else -1
    values = merit.of(analysis, curve, target) * sign
    if (limit := target.kind.limit) is not None:
        shares = ratio(*limit.counts(analysis, curve))
        values = np.where(at_most(shares, target.allowed(analysis), curve), values, np.nan)
    return np.asarray(np.nan_to_num(np.fmax.reduce(values, -1) * sign, nan=merit.if_unmet))


@dataclass(frozen=True)
class Gap:
    """The first model's figure less the second's."""

    values: tuple[float, float]
    interval: tuple[float, float]
    p_value: float


def gap_at_target(
    analysis: Analysis,
    models: Sequence[Outcomes],
    target: Target,
    thresholds: Sequence[float | None],
    amounts: Floats | None = None,
) -> Gap:
    """`models` hold the same rows, which may have `amounts`, and `thresholds` are where each did best."""
    cuts = [_cuts(one, near) for one, near in zip(models, thresholds, strict=True)]
    sampling, lumps = models[0].sampling, _lumps(models)
    if amounts is not None and merit_for(analysis, target) == "cost":
        money = amounts if sampling.weights is None else amounts * sampling.weights
        both = zip(*(_by_blocks(models, cuts, weights) for weights in (sampling.weights, money)), strict=True)
        tables = [np.concatenate(own, -1) for own in both]
        lumps = np.append(lumps, lumps * np.nan_to_num(ratio(amounts @ money, money.sum())))
    elif sampling.is_independent and sampling.weights is not None:
        tables = _by_counts(models, cuts, sampling.weights)
    else:
        tables = _by_blocks(models, cuts, sampling.weights)
    extra = np.tile(np.random.default_rng(1).standard_exponential((_DRAWS, 2)), len(lumps) // 2) * lumps

    def merit(at: int, table: Floats) -> Floats:
        return best_merit(analysis, _curve(models[at], cuts[at], table, target.positive_share), target)

    def merit_with(at: int, *, luck: bool) -> Floats:
        """With one more error and one more hit, as the exact binomial bounds have, placed for good or ill."""
        table = tables[at][1:].copy()
        table[:, 0 if luck else -1, 0::2] += extra[:, 0::2]
        table[:, -1 if luck else 0, 1::2] += extra[:, 1::2]
        return merit(at, table)

    ends = [merit_with(0, luck=luck) - merit_with(1, luck=not luck) for luck in (False, True)]
    lows, highs = ends if MERITS[merit_for(analysis, target)].higher_is_better else ends[::-1]
    first, second = (float(merit(at, tables[at][:1])[0]) for at in (0, 1))
    low, high = np.quantile(lows, RISK / 2, method="lower"), np.quantile(highs, 1 - RISK / 2, method="higher")
    chance = _chance_of_no_lead(lows if first > second else -highs) if first != second else 1
    interval = min(float(low), first - second), max(float(high), first - second)
    return Gap((first, second), interval, min(2 * chance, 1.0))


def _chance_of_no_lead(leads: Floats) -> float:
    """The draws cannot show a chance of much under 1 in their number, so there the normal law goes on."""
    behind = int(np.count_nonzero(leads <= 1e-12))
    if behind >= 5:
        return (behind + 1) / (len(leads) + 1)
    tail = NormalDist().cdf(-float(leads.mean() / max(leads.std(), 1e-12)))
    return float(np.clip(tail, behind / len(leads), (behind + 1) / len(leads)))


def _lumps(models: Sequence[Outcomes]) -> Floats:
    """What one more unit brings in errors and in hits."""
    found = np.ones((len(models), 2))
    for at, one in enumerate(models):
        if (lumps := one.cells([-np.inf]).share([ERROR], [HIT]).lumps) is not None:
            found[at] = np.nan_to_num(np.append(lumps.next_part, lumps.next_rest)) * one.sampling.scale
    return np.asarray(found.max(0))


def _cuts(model: Outcomes, near: float | None) -> Floats:
    """Rising thresholds: some all along each outcome's ranking, and many around the one that did best."""
    picks = []
    for tally in (model.sweep.hits, model.sweep.errors):
        if not len(scores := tally.scores[tally.scores.searchsorted(-np.inf, "right") :]):
            continue
        centre = len(scores) if near is None else scores.searchsorted(scores.dtype.type(near))
        steps = np.geomspace(1, len(scores), _STEPS).astype(int) - 1
        even = np.linspace(0, len(scores) - 1, _STEPS // 2).astype(int)
        picks.append(scores[np.concatenate([centre + steps, centre - steps, even]).clip(0, len(scores) - 1)])
    return np.unique(np.concatenate(picks or [np.zeros(1, model.score.dtype)]))


def _cells(model: Outcomes, cuts: Floats, rows: slice) -> Ints:
    """Twice the number of cuts that accept each row, and 1 more for a hit."""
    return np.asarray(cuts.searchsorted(model.score[rows], "right") * 2 + model.is_hit[rows])


@cache
def _block_weights() -> Floats:
    return np.vstack([np.ones(_BLOCKS), np.random.default_rng(0).standard_exponential((_DRAWS, _BLOCKS))])


def _by_blocks(models: Sequence[Outcomes], cuts: Sequence[Floats], weights: Counts | None) -> list[Counts]:
    """For each model, shape (1 + draws, steps between cuts, 2): its errors and hits as seen, and as drawn."""
    units, size, random = models[0].sampling.units, len(models[0].score), np.random.default_rng(0)
    count = size if units is None else int(units.max()) + 1
    if count < _ROWS_AT_ONCE:
        blocks = random.permutation(np.arange(count) % _BLOCKS)
    else:
        blocks = random.integers(0, _BLOCKS, count, np.int16)
    blocks, tables = blocks if units is None else blocks[units], []
    for model, own in zip(models, cuts, strict=True):
        width = 2 * len(own) + 2
        table = np.zeros(_BLOCKS * width)
        for start in range(0, size, _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            places = blocks[rows] * np.intp(width) + _cells(model, own, rows)
            table += np.bincount(places, None if weights is None else weights[rows], len(table))
        tables.append((_block_weights() @ table.reshape(_BLOCKS, width)).reshape(_DRAWS + 1, -1, 2))
    return tables


def _by_counts(models: Sequence[Outcomes], cuts: Sequence[Floats], counts: Counts) -> list[Counts]:
    """The same where a row is many cases, which no block may take as one."""
    cells = [_cells(one, own, slice(None)) for one, own in zip(models, cuts, strict=True)]
    widths, random = [2 * len(own) + 2 for own in cuts], np.random.default_rng(0)
    kinds, places = renumbered(cells[0] * widths[1] + cells[1])
    cases = count_by(places, len(kinds), counts)
    tables = [np.empty((_DRAWS + 1, width)) for width in widths]
    for draw in range(_DRAWS + 1):
        weights = random.standard_gamma(cases) if draw else cases
        for table, own in zip(tables, np.divmod(kinds, widths[1]), strict=True):
            table[draw] = np.bincount(own, weights, table.shape[1])
    return [table.reshape(_DRAWS + 1, -1, 2) for table in tables]


def _curve(model: Outcomes, cuts: Floats, table: Floats, positive_share: float | None) -> Curve:
    """A row for each draw. The last point accepts nothing. Any further two columns are money."""
    if positive_share is not None:
        factors = ratio([1 - positive_share, positive_share], table[..., :2].sum(1, keepdims=True))
        table = table * np.tile(factors, table.shape[2] // 2)
    above = np.append(table[:, ::-1].cumsum(1)[:, ::-1], np.zeros_like(table[:, :1]), 1)
    thresholds = np.append(cuts, model.sweep.above_all())

    def curve(errors: Any, hits: Any) -> Curve:
        total = errors[:, :1] + hits[:, :1]
        base = total if model.recall_of_all else hits[:, :1]
        return Curve(thresholds, hits[:, 1:], errors[:, 1:], base, total, errors[:, :1])

    sides = np.moveaxis(above, 2, 0)
    return replace(curve(*sides[:2]), money=curve(*sides[2:]) if len(sides) > 2 else None)
