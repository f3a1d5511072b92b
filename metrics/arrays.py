"""Array types, and division that leaves 0/0 undefined."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Counts = NDArray[Any]
"""Whole numbers of cases, or sums of weights."""


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    """`part / whole`, and NaN where the whole is zero."""
    return np.asarray(np.true_divide(part, np.where(np.equal(whole, 0), np.nan, whole)))


def defined(value: Any) -> float | None:
    """A plain float, or None for NaN."""
    return None if math.isnan(value) else float(value)


def share(part: float, whole: float) -> float | None:
    return defined(ratio(part, whole))


def count_by(codes: Ints, size: int, weights: Counts | None = None) -> Counts:
    """Cases for each code below `size`. Whole weights give whole counts."""
    if weights is None and size <= 4:  # without bincount's wide copy
        return np.array([np.count_nonzero(codes == code) for code in range(size)], np.intp)
    counts = np.bincount(codes, weights, minlength=size)
    return counts if weights is None else counts.astype(weights.dtype)


def weight_of(chosen: Bools, weights: Counts | None) -> float:
    total: float = int(np.count_nonzero(chosen)) if weights is None else weights[chosen].sum().item()
    return total


def smallest_codes(size: int) -> type[np.signedinteger[Any]]:
    """The narrowest type for positions among `size` things, with room for one more and for -1."""
    return np.int8 if size < 127 else np.int16 if size < 32_767 else np.int32


def renumbered(codes: Ints) -> tuple[Ints, Ints]:
    """The codes that occur, rising, and the position of each row's among them."""
    if not len(codes) or codes.max() > 8 * len(codes):
        found, positions = np.unique(codes, return_inverse=True)
        return found, positions
    occurs = np.zeros(int(codes.max()) + 1, bool)  # no sort is needed
    occurs[codes] = True
    return np.flatnonzero(occurs), (occurs.cumsum() - 1)[codes]
