"""At each threshold: the sums over units of the products of their kinds of case, for `shares.Cells`."""

from itertools import pairwise

import numpy as np

from cutline.metrics.arrays import Bools, Floats, Ints
from cutline.metrics.shares import Sampling, kinds_of

_FEW_CUTS = 4
_BLOCK = 1 << 16
"""Rows at a time, so that the many steps on them stay in the processor's cache."""
# From accepted hits, accepted errors, all hits and all errors to the four kinds of case.
_KINDS = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [-1, 0, 1, 0], [0, -1, 0, 1]], float)
_PAIRS = ((0, 0), (0, 1), (1, 1), (0, 2), (0, 3), (1, 2), (1, 3))


def unit_products(score: Floats, is_hit: Bools, sampling: Sampling, cuts: Floats) -> Floats:
    """Shape (*cuts.shape, 4, 4)."""
    assert sampling.units is not None
    rising, places = np.unique(cuts, return_inverse=True)
    rows = score, is_hit, sampling.units, sampling.scaled
    found = (
        np.array([_at(*rows, cut) for cut in rising]) if len(rising) <= _FEW_CUTS else _running(*rows, rising)
    )
    return found.reshape(-1, 4, 4)[places.reshape(np.shape(cuts))]


def _at(score: Floats, is_hit: Bools, units: Ints, weights: Floats | None, cut: float) -> Floats:
    table = np.zeros(4 * (int(units.max(initial=0)) + 1), np.int32 if weights is None else float)
    for start in range(0, len(score), _BLOCK):
        rows = slice(start, start + _BLOCK)
        cells = units[rows] * np.intp(4) + kinds_of(is_hit[rows], score[rows] >= cut)
        np.add.at(table, cells, np.int32(1) if weights is None else weights[rows])
    blocks = (
        table[start : start + _BLOCK].reshape(-1, 4).astype(float) for start in range(0, len(table), _BLOCK)
    )
    return np.asarray(sum(np.einsum("ui,uj->ij", block, block, optimize=True) for block in blocks))


def _running(score: Floats, is_hit: Bools, units: Ints, weights: Floats | None, rising: Floats) -> Floats:
    """Each row, as it is accepted, adds a step to each product. A threshold sums the steps above it."""
    size = len(rising) + 1
    keys = rising.searchsorted(score, "right")  # then by unit, from the highest score down, with the outcome
    keys *= -2
    keys += ~is_hit
    keys += (units + np.intp(1)) * (2 * size) - 2
    if weights is None:
        keys.sort()
    else:
        order = np.argsort(keys)
        keys, weights = keys[order], weights[order]
    edges = np.unique([*keys.searchsorted(keys[::_BLOCK] // (2 * size) * (2 * size)), len(keys)])
    steps, products = np.zeros((len(_PAIRS), size)), np.zeros((len(rising), 4, 4))
    of_all = np.zeros((2, 2))
    for start, end in pairwise(edges.tolist()):
        of_all += _add_steps(steps, keys[start:end], size, 1.0 if weights is None else weights[start:end])
    products[:, 2:, 2:] = of_all
    for (first, second), sums in zip(_PAIRS, steps.cumsum(1)[:, -2::-1], strict=True):
        products[:, first, second] = products[:, second, first] = sums
    return np.asarray((_KINDS @ products @ _KINDS.T).clip(0))


def _add_steps(steps: Floats, keys: Ints, size: int, weights: Floats | float) -> Floats:
    """For some whole units. Gives the products of all their hits and errors."""
    units = keys // (2 * size)
    places, is_error = (keys - units * (2 * size)) >> 1, keys & 1
    starts = np.flatnonzero(np.diff(units, prepend=-1))
    lengths = np.diff(starts, append=len(keys))
    added = np.array([1 - is_error, is_error]) * weights
    before, totals = added.cumsum(1) - added, np.add.reduceat(added, starts, 1)
    before -= before[:, starts].repeat(lengths, 1)
    whole = totals.repeat(lengths, 1)
    for own, (first, second) in zip(steps, _PAIRS, strict=True):
        if second < 2:
            np.add.at(
                own, places, added[first] * (before[second] + added[second]) + before[first] * added[second]
            )
        else:
            np.add.at(own, places, added[first] * whole[second - 2])
    return np.asarray(totals @ totals.T)
