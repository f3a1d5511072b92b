"""Thresholds as people read and type them."""

import math
from decimal import ROUND_FLOOR, Context, Decimal
from typing import Any

import numpy as np

_EXACT = Context(prec=800, rounding=ROUND_FLOOR)


def shortest_between(below: float, upper: np.floating[Any]) -> float:
    """The decimal with the fewest places in `(below, upper]`, and the largest such.

    Candidates are compared in the precision of `upper`, as the scores are.

    >>> shortest_between(0.8149, np.float64(0.8371))
    0.83
    """
    exact = Decimal(str(upper))
    places = 0
    while True:
        candidate = float(exact.quantize(Decimal(1).scaleb(-places), context=_EXACT))
        if type(upper)(candidate) > below:
            return candidate + 0.0  # no "-0"
        # Skip the leading zeros of scores such as 1e-200.
        places = max(places + 1, -1 - math.floor(math.log10(max(abs(float(upper)), abs(below)))))


def threshold_text(threshold: float) -> str:
    """Text that gives the same float when typed back in."""
    if 1e-7 <= abs(threshold) < 1e16:
        return np.format_float_positional(threshold, trim="-")
    return repr(float(threshold)).removesuffix(".0")
