"""Thresholds that hold on new cases, by binomial tests in a fixed order. docs/methods.md has the argument."""

import bisect
import math
from collections.abc import Iterable

import numpy as np

from cutline.metrics.arrays import Bools, Counts, Floats, Ints
from cutline.metrics.intervals import chance_of_at_most
from cutline.metrics.outcomes import Outcomes
from cutline.metrics.shares import Share
from cutline.metrics.sweep import Curve, Sweep

_FIRST_SHARE = 0.6
_FIRST_SHARE_IF_FEW = 0.95
"""With blocks of ties, or units, there are few places for a later start to be of use."""
_ROOM_FOR_PARTS = 1.2
"""Units are seldom wholly clean, so their first test waits until a small part of one may be wrong."""
_COARSE = 101
"""Scores with at most so many values, as whole percents have, are tested a block of ties at a time."""
_TIE_SEED = 0
_LAST_FINE_ROOT = 3200
"""Past its square, ranks are a fixed number, so that any count of cases is quick."""
_LARGEST_SHUFFLE = 10**9 - 1  # NumPy's hypergeometric sampler stops here
_GROWTHS = np.geomspace(1.05, 1e5, 160)


def assured_for_error(outcomes: Outcomes, max_error: float, risk: float) -> Bools:
    """Which points of `outcomes.sweep.curve` keep the true error rate at or under `max_error`.

    With probability `1 - risk`, all of them do at once. Tests run down the ranking until one fails,
    and start again at places fixed in advance; a run that reaches the next start hands its risk on.
    """
    sweep = outcomes.sweep
    points = len(sweep.scores)
    if not 0 < max_error < 1 or not points:
        return np.full(points, max_error >= 1)
    is_coarse = points <= min(_COARSE, sweep.total / 2) and not sweep.spans_a_range(sweep.scores).any()
    if outcomes.sampling.is_independent and not is_coarse:
        return _assured_by_rank(sweep, max_error, risk)
    tested = _checkpoints(1, points) - 1
    share = outcomes.share("error_rate", sweep.curve.thresholds[tested])
    # What the accepted rows would be worth with no error among them. It can dip where a large unit comes in.
    worth = np.minimum.accumulate(np.nan_to_num(_worth_if_clean(share))[::-1])[::-1]
    starts = _starts(int(worth[-1]) + 1, max_error, risk, _FIRST_SHARE_IF_FEW)
    firsts = np.array(list(starts), float)
    firsts[:1] *= 1 if share.lumps is None else _ROOM_FOR_PARTS
    assured = np.zeros(points, bool)
    chances = share.chance_if_at_least(max_error)
    assured[tested] = _passed_in_order(chances, worth.searchsorted(firsts), starts.values())
    return assured


def _worth_if_clean(share: Share) -> Counts:
    whole = share.part + share.rest
    return whole if share.lumps is None else whole / share.lumps.next_part


def _assured_by_rank(sweep: Sweep, max_error: float, risk: float) -> Bools:
    curve, cases = sweep.curve, int(sweep.total)
    assured = np.zeros(len(curve.hits), bool)
    starts = _starts(cases, max_error, risk, _FIRST_SHARE)
    if not starts:
        return assured
    ranks = _distinct(np.append(_checkpoints(min(starts), cases), list(starts)))
    ranks = ranks[ranks <= curve.accepted[-1]]
    if len(ranks) < 2:
        return assured
    # A stretch passes if even its fewest cases with its most errors would, so every rank in it does.
    errors, fewest = _errors_at(sweep, ranks)[1:], ranks[:-1]
    chances, hopeful = np.ones(len(errors)), errors < fewest * max_error
    chances[hopeful] = chance_of_at_most(errors[hopeful], fewest[hopeful], max_error)
    passed = _passed_in_order(chances, ranks.searchsorted(list(starts)), starts.values())
    ends = curve.accepted.searchsorted(ranks, "right")
    assured[ends[0] : ends[-1]] = np.repeat(passed, np.diff(ends))
    return assured


def _passed_in_order(chances: Floats, firsts: Ints, risks: Iterable[float]) -> Bools:
    """From each of the rising `firsts`, tests pass until one's chance is over the risk on hand."""
    passed, level = np.zeros(len(chances), bool), 0.0
    for risk, first, end in zip(risks, firsts, [*firsts[1:], len(chances)], strict=False):
        level += risk
        passed[first:end] = np.logical_and.accumulate(chances[first:end] <= level)
        level *= passed[first:end].all()
    return passed


def _starts(cases: int, max_error: float, risk: float, first_share: float) -> dict[int, float]:
    """The ranks where testing starts, rising, each with its share of the risk.

    Most goes to the first rank where no errors would pass. The rest, at n, n/2, n/4 and so on,
    serves large files whose error rate is just under the target.
    """
    first = _fewest_clean_cases(max_error, risk * first_share)
    later = [rank for halvings in range(cases.bit_length()) if (rank := (cases - 1) >> halvings) >= 2 * first]
    if not later:
        only = _fewest_clean_cases(max_error, risk)
        return {only: risk} if only < cases else {}
    return {first: risk * first_share} | dict.fromkeys(later[::-1], risk * (1 - first_share) / len(later))


def _fewest_clean_cases(max_error: float, risk: float) -> int:
    return math.ceil(math.log(risk) / math.log1p(-max_error))


def _checkpoints(first: int, last: int) -> Ints:
    """Every rank at first, then steps of a small part of the count's own noise."""
    roots = np.arange(math.sqrt(first), min(math.sqrt(last), _LAST_FINE_ROOT), 1 / 32)
    if last > _LAST_FINE_ROOT**2:
        roots = np.append(roots, np.geomspace(_LAST_FINE_ROOT, math.sqrt(last), 20_000))
    return _distinct(np.clip(np.append(roots**2, [first, last]), first, last).astype(np.int64))


def _distinct(ranks: Ints) -> Ints:
    """As `np.unique`, which takes ten times as long for a few hundred."""
    rising = np.sort(ranks)
    return np.asarray(rising[np.append(True, rising[1:] != rising[:-1])])


def _errors_at(sweep: Sweep, ranks: Ints) -> Counts:
    """Errors among the top cases, with tied cases in a random order from a fixed seed."""
    curve = sweep.curve
    block = curve.accepted.searchsorted(ranks)
    top = np.where(block, curve.accepted[block - 1], 0), np.where(block, curve.errors[block - 1], 0)
    end = curve.accepted[block], curve.errors[block]
    # Where the order is real but unknown, as in a summary's ranges, assume the worst one.
    errors: Counts = np.minimum(end[1], top[1] + ranks - top[0])
    tied = ~sweep.spans_a_range(curve.thresholds[block]) & (end[0] - top[0] <= _LARGEST_SHUFFLE)
    drawn = np.flatnonzero(tied & (ranks < end[0]))
    if not len(drawn):
        return errors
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


def assured_for_floor(outcomes: Outcomes, figure: str, points: Curve, least: float, risk: float) -> Bools:
    """Which of these points keep the true recall, or specificity, at or over `least`.

    Each moves one way with the threshold, so the tests run from its best end, and no risk is shared out.
    """
    order = slice(None, None, -1 if figure == "recall" else 1)
    thresholds = points.thresholds[order]
    if not outcomes.sampling.is_independent:
        chances = outcomes.share(figure, thresholds).chance_if_at_most(least)
        return np.logical_and.accumulate(chances <= risk)[order]

    def fails(threshold: float) -> bool:
        return bool(outcomes.share(figure, threshold).chance_if_at_most(least) > risk)

    return (np.arange(len(thresholds)) < bisect.bisect_left(thresholds, True, key=fails))[order]


def growth_to_assure_error(outcomes: Outcomes, max_error: float, risk: float) -> float | None:
    """About how many times larger the file must be, if new cases look like these."""
    curve = outcomes.sweep.corners
    good = curve.take(curve.error_rate < max_error)
    # The few cases at the very top are often clean by luck, so they say little about new ones.
    good = good.take(good.accepted >= good.accepted.max(initial=0) / 4)
    tried = good.thresholds[::-1][:: 1 + len(good.hits) // 200]
    return growth_to_assure(outcomes.share("error_rate", tried), max_error, risk * (1 - _FIRST_SHARE) / 4)


def growth_to_assure(shares: Share, limit: float, risk: float) -> float | None:
    """The same until one of these shares is shown to be under `limit`."""
    rates, cases = shares.value, shares.at_most[1]
    evidence = np.where(rates < limit, cases * (np.arcsin(limit**0.5) - np.arcsin(rates**0.5)) ** 2, 0)
    if not (evidence > 0).any():
        return None
    best = np.nanargmax(evidence)
    trials = cases[best] * _GROWTHS
    passes = chance_of_at_most(rates[best] * trials, trials, limit) <= risk
    return float(_GROWTHS[passes.argmax()]) if passes.any() else None
