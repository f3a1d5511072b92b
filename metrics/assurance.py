"""Thresholds that hold on new cases, by exact binomial tests. docs/methods.md has the argument."""

import bisect
import math

import numpy as np

from cutline.metrics.arrays import Bools, Counts, Floats, Ints
from cutline.metrics.intervals import chance_of_at_most
from cutline.metrics.sweep import Curve, Sweep

_FIRST_SHARE = 0.6
_TIE_SEED = 0
_LAST_FINE_ROOT = 3200
"""Past its square, ranks are a fixed number, so that any count of cases is quick."""
_LARGEST_SHUFFLE = 10**9 - 1  # NumPy's hypergeometric sampler stops here


def assured_for_error(sweep: Sweep, max_error: float, risk: float) -> Bools:
    """Which points of `sweep.curve` keep the true error rate at or under `max_error`.

    With probability `1 - risk`, all of them do at once. Tests run down the ranking until one fails,
    and start again at ranks fixed in advance; a run that reaches the next start hands its risk on.
    """
    curve, cases = sweep.curve, int(sweep.total)
    assured = np.zeros(len(curve.hits), bool)
    starts = _starts(cases, max_error, risk)
    if not starts or not len(assured):
        return assured
    ranks = np.union1d(_checkpoints(min(starts), cases), list(starts))
    ranks = ranks[ranks <= curve.accepted[-1]]
    errors = _errors_at(sweep, ranks)
    # A stretch passes if even its fewest cases with its most errors would, so every rank in it does.
    chances = chance_of_at_most(errors[1:], ranks[:-1], max_error)
    edges = [*ranks.searchsorted(list(starts)), len(chances)]
    level = 0.0
    for own_risk, first, end in zip(starts.values(), edges, edges[1:], strict=False):
        if first >= len(chances):
            break
        level += own_risk
        failed = np.flatnonzero(chances[first:end] > level)
        reached = first + failed[0] if len(failed) else min(end, len(chances))
        assured[slice(*curve.accepted.searchsorted(ranks[[first, reached]], "right"))] = True
        level = 0.0 if len(failed) else level
    return assured


def _starts(cases: int, max_error: float, risk: float) -> dict[int, float]:
    """The ranks where testing starts, rising, each with its share of the risk.

    Most goes to the first rank where no errors would pass. The rest, at n, n/2, n/4 and so on,
    serves large files whose error rate is just under the target.
    """
    if not 0 < max_error < 1:
        return {}
    first = _fewest_clean_cases(max_error, risk * _FIRST_SHARE)
    later = [rank for halvings in range(cases.bit_length()) if (rank := (cases - 1) >> halvings) >= 2 * first]
    if not later:
        only = _fewest_clean_cases(max_error, risk)
        return {only: risk} if only < cases else {}
    return {first: risk * _FIRST_SHARE} | dict.fromkeys(later[::-1], risk * (1 - _FIRST_SHARE) / len(later))


def _fewest_clean_cases(max_error: float, risk: float) -> int:
    return math.ceil(math.log(risk) / math.log1p(-max_error))


def _checkpoints(first: int, last: int) -> Ints:
    """Every rank at first, then steps of a small part of the count's own noise."""
    roots = np.arange(math.sqrt(first), min(math.sqrt(last), _LAST_FINE_ROOT), 1 / 32)
    if last > _LAST_FINE_ROOT**2:
        roots = np.append(roots, np.geomspace(_LAST_FINE_ROOT, math.sqrt(last), 20_000))
    return np.unique(np.clip(np.append(roots**2, [first, last]), first, last).astype(np.int64))


def _errors_at(sweep: Sweep, ranks: Ints) -> Counts:
    """Misses among the top cases, with tied cases in a random order from a fixed seed."""
    curve = sweep.curve
    block = curve.accepted.searchsorted(ranks)
    top = np.where(block, curve.accepted[block - 1], 0), np.where(block, curve.errors[block - 1], 0)
    end = curve.accepted[block], curve.errors[block]
    # Where the order is real but unknown, as in a summary's ranges, assume the worst one.
    errors: Counts = np.minimum(end[1], top[1] + ranks - top[0])
    tied = ~sweep.spans_a_range(curve.thresholds[block]) & (end[0] - top[0] <= _LARGEST_SHUFFLE)
    drawn = np.flatnonzero(tied & (ranks < end[0]))
    random = np.random.default_rng(_TIE_SEED)
    # Halving: each round draws the ranks midway between those already drawn.
    for stride in 2 ** np.arange(len(drawn).bit_length())[::-1]:
        places = np.arange(stride - 1, len(drawn), 2 * stride)
        own = drawn[places]
        sides = []
        for neighbour, edge in ((places - stride, top), (places + stride, end)):
            other = drawn[neighbour % len(drawn)]
            known = (neighbour >= 0) & (neighbour < len(drawn)) & (block[other] == block[own])
            sides.append(np.where(known, (ranks[other], errors[other]), (edge[0][own], edge[1][own])))
        (cases_before, before), (cases_after, after) = sides
        hits = cases_after - cases_before - (after - before)
        errors[own] = before + random.hypergeometric(after - before, hits, ranks[own] - cases_before)
    return errors


def hits_to_assure_recall(recall_base: int, min_recall: float, risk: float) -> int:
    """The fewest accepted hits that would be too many, at this risk, for a recall under the target."""

    def too_many(hits: int) -> bool:
        return bool(chance_of_at_most(recall_base - hits, recall_base, 1 - min_recall) <= risk)

    return bisect.bisect_left(range(recall_base + 1), True, key=too_many)


def growth_to_assure_error(curve: Curve, max_error: float, risk: float) -> float | None:
    """About how many times larger the file must be, if new cases look like these."""
    if max_error <= 0:
        return None
    good = curve.take(curve.error_rate < max_error)
    # The few cases at the very top are often clean by luck, so they say little about new ones.
    good = good.take(good.accepted >= good.accepted.max(initial=0) / 4)
    good = good.take(slice(None, None, -1)).take(slice(None, None, 1 + len(good.hits) // 200))
    return _growth(good.errors, good.accepted, max_error, risk * (1 - _FIRST_SHARE) / 4)


def growth_to_assure_share(lost: Counts, cases: float, least: float, risk: float) -> float | None:
    """The same for a share of fixed cases, such as recall, where at best `lost` of them count against it."""
    return None if least >= 1 else _growth(lost, np.full(len(lost), cases), 1 - least, risk)


def _growth(events: Counts, trials: Counts, rate: float, risk: float) -> float | None:
    factors: Floats = np.geomspace(1.05, 1e5, 160)[:, None]
    passes = (chance_of_at_most(events * factors, trials * factors, rate) <= risk).any(1)
    return float(factors[passes.argmax(), 0]) if passes.any() else None
