"""How sure a ROC AUC is, and whether two differ: DeLong's method, summed over units where there are any."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Bools, Floats, count_by
from cutline.metrics.intervals import FEW_CASES, Z, normal_p_value, wilson
from cutline.metrics.outcomes import Outcomes
from cutline.metrics.shares import Sampling
from cutline.metrics.sweep import Tally

_FEW_MISTAKES = 5


@dataclass(frozen=True)
class Spread:
    variance: float
    fewest: float
    """How many independent cases the rarer outcome is worth."""


def _share_ahead(rivals: Tally, rising: Floats) -> Floats:
    """Each score's placement: the share of the other outcome above it, a tie counting half."""
    ahead = rivals.ahead_of(rising)
    ahead /= rivals.total
    return ahead


def _placements(outcomes: Outcomes, side: Bools, rivals: Tally) -> Floats:
    own = np.compress(side, outcomes.score)
    order = np.argsort(own)  # a search is far quicker in order
    own[:] = own[order]
    ahead = np.empty(len(own))
    ahead[order] = _share_ahead(rivals, own)
    return ahead


def _spread(values: list[Floats], samplings: list[Sampling]) -> Spread | None:
    """Of the mean of the errors' values less the mean of the hits', which come first."""
    variance, worths, pulls = 0.0, [], []
    for own, sampling in zip(values, samplings, strict=True):
        weights, squares = sampling.scaled, sampling.squares
        total = len(own) if weights is None else weights.sum()
        gaps = own - np.average(own, weights=weights)
        if sampling.units is None:
            worth = total if squares is None else total**2 / squares.sum()
            spread = (gaps @ gaps if squares is None else gaps @ (gaps * squares)) / total**2
            variance += spread * worth / max(worth - 1, 1)
        else:
            size = max(int(one.units.max()) for one in samplings if one.units is not None) + 1
            worth = total**2 / np.square(count_by(sampling.units, size, weights).astype(float)).sum()
            pull = np.bincount(sampling.units, gaps if weights is None else gaps * weights, size) / total
            pulls.append(pull * np.sqrt(worth / max(worth - 1, 1)))
        worths.append(round(float(worth), 6))
    if min(worths) < 2 or not samplings[0].is_known:
        return None
    return Spread(float(np.square(pulls[1] - pulls[0]).sum() if pulls else variance), min(worths))


def _sides(outcomes: Outcomes) -> list[tuple[Bools, Tally]]:
    return [(outcomes.is_hit, outcomes.sweep.errors), (~outcomes.is_hit, outcomes.sweep.hits)]


def roc_auc_interval(analysis: Analysis) -> tuple[float, float] | None:
    """DeLong's 95% interval, or where that is known to be too narrow, Wilson's with DeLong's variance."""
    if (area := analysis.roc_auc) is None:
        return None
    outcomes, sweep = analysis.outcomes, analysis.sweep
    if outcomes.sampling.is_independent:  # the sweep has the scores in order already
        values = [
            _share_ahead(sweep.errors, sweep.hits.scores),
            _share_ahead(sweep.hits, sweep.errors.scores),
        ]
        tallies = sweep.hits, sweep.errors
        samplings = [Sampling(None if one.from_top is None else -np.diff(one.from_top)) for one in tallies]
    else:
        values = [_placements(outcomes, *side) for side in _sides(outcomes)]
        samplings = [outcomes.sampling.take(side) for side, _ in _sides(outcomes)]
    if (found := _spread(values, samplings)) is None:
        return None
    is_plain = found.fewest >= FEW_CASES and found.fewest * min(area, 1 - area) >= _FEW_MISTAKES
    if is_plain and outcomes.sampling.is_independent:
        half = Z * found.variance**0.5
        return max(area - half, 0), min(area + half, 1)
    return 1 - _upper_end(1 - area, found), _upper_end(area, found)


def _upper_end(area: float, found: Spread) -> float:
    """As for any share: with one more case of the rarer outcome, at the very end of the ranking."""
    high = (area * found.fewest + 1) / (found.fewest + 1)
    if area >= 1:
        return 1.0
    trials = high * (1 - high) / (found.variance + ((1 - high) / (found.fewest + 1)) ** 2)
    return max(float(wilson(max(high * trials - 1, 0), max(trials - 1, 1e-9))[1]), area)


@dataclass(frozen=True)
class AreaTest:
    difference: float
    p_value: float
    """Holds at any size: Student's t in place of the normal law, and no less than a sign test could give."""
    delong_p_value: float
    """As DeLong gave it, where the cases are enough for that; else the same."""


def compare_areas(first: Outcomes, second: Outcomes) -> AreaTest | None:
    """For two models' scores of the same rows. The difference is the first's AUC less the second's."""
    from scipy.special import stdtr

    if not first.sweep.hits.total or not first.sweep.errors.total:
        return None
    gaps = []
    with ThreadPoolExecutor(2) as pool:
        for sides in zip(_sides(first), _sides(second), strict=True):
            ours, theirs = pool.map(_placements, (first, second), *zip(*sides, strict=True))
            gaps.append(np.subtract(theirs, ours, out=theirs))
    samplings = [first.sampling.take(side) for side, _ in _sides(first)]
    if (found := _spread(gaps, samplings)) is None:
        return None
    difference = float(np.average(gaps[0], weights=samplings[0].weights))
    plain = normal_p_value(difference, found.variance)
    if found.variance > 0:
        careful = float(2 * stdtr(found.fewest - 1, -abs(difference) / found.variance**0.5))
    else:
        careful = plain
    careful = max(careful, 2 ** (1 - found.fewest))
    is_plain = found.fewest >= FEW_CASES and first.sampling.is_independent
    return AreaTest(difference, careful, plain if is_plain else careful)
