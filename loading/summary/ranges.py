"""Counting by range of score. The ranges are narrow where scores crowd.

With only comparison, subtraction, multiplication and floor, every engine puts a score in the same range.
"""

from collections.abc import Callable
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from cutline.loading.encode.predictions import beyond
from cutline.loading.summary.remote import collected
from cutline.loading.summary_format import CEILING, COUNT, WEIGHT
from cutline.metrics.arrays import Floats
from cutline.metrics.errors import InputError
from cutline.metrics.predictions import NATURAL_CUT

MOST_RANGES = 100_000
_MOST_ROWS = 5_000_000
_SEGMENTS = 16
_MOST_PASSES = 6
_WIDEST_SHARE = 0.002
_LOW, _SEGMENT, _STEP = "cutline_low", "cutline_segment", "cutline_step"


def count_by_range(
    frame: Any, keys: list[str], score: str, sums: list[Any], report: Callable[[str], None]
) -> dict[str, Any]:
    """The keys and the sums, with the lowest and highest score of each row's range."""
    report("Finding the range of the scores")
    ends = nw.col(score).min().alias(_LOW), nw.col(score).max().alias(CEILING)
    outline = collected(frame.group_by(keys).agg(*ends))
    low, high = _ends(outline)
    if np.isinf([low, high]).any():
        finite = _ends(collected(frame.filter(nw.col(score).is_finite()).select(*ends)))
        bounds = beyond(np.fmin(finite[0], 0), np.fmax(finite[1], 0))
        low, high = np.clip([low, high], *bounds).tolist()
        frame = frame.with_columns(
            nw.when(~nw.col(score).is_null()).then(nw.col(score).clip(*bounds)).alias(score)
        )
    if np.isnan(low):
        raise InputError("No row has a score. Pick another score column.")
    ranges = int(np.clip(_MOST_ROWS // len(outline[_LOW]), 10 * _SEGMENTS, MOST_RANGES))
    cuts = [cut for cut in NATURAL_CUT.values() if low < cut <= high]  # where the slider starts, exactly
    starts = np.unique([low, *cuts])
    tops = np.append(starts[1:], high)
    for attempt in range(_MOST_PASSES):
        report("Counting" if not attempt else "Counting again, more finely where the scores crowd")
        segment, step = _position(nw.col(score), starts, tops, ranges // len(starts) - 1)
        placed = frame.with_columns(segment.alias(_SEGMENT), step.alias(_STEP))
        cells = collected(placed.group_by(*keys, _SEGMENT, _STEP).agg(*sums, *ends))
        counts = pd.DataFrame({name: np.asarray(cells[name], float) for name in cells if name not in keys})
        in_range = counts.groupby([_SEGMENT, _STEP])
        found = in_range.agg({_LOW: "min", CEILING: "max", COUNT: "sum"}).sort_values(_LOW)
        share = found[COUNT].to_numpy(float) / float(found[COUNT].sum())
        crowded = (share > max(_WIDEST_SHARE, 20 / ranges)) & (found[CEILING] > found[_LOW]).to_numpy()
        if not crowded.any():
            break
        # New segments hold equal shares of the cases, and a crowded range gets one to itself.
        even = share.cumsum().searchsorted(np.arange(_SEGMENTS) / _SEGMENTS)
        edges = np.unique([*even, *(even[crowded[even]] + 1), *found[_LOW].searchsorted(cuts)])
        edges = edges[edges < len(found)]
        starts, tops = found[_LOW].to_numpy()[edges], found[CEILING].to_numpy()[[*(edges[1:] - 1), -1]]
    edges_of = {score: in_range[_LOW].transform("min"), CEILING: in_range[CEILING].transform("max")}
    return {name: cells[name] for name in (*keys, COUNT, WEIGHT) if name in cells} | edges_of


def _ends(found: dict[str, Any]) -> tuple[float, float]:
    lows, highs = (np.asarray(found[name], float) for name in (_LOW, CEILING))
    return float(np.fmin.reduce(lows)), float(np.fmax.reduce(highs))


def _position(score: Any, starts: Floats, tops: Floats, steps: int) -> tuple[Any, Any]:
    """Expressions for a score's segment, and for its step within it. A tree keeps them shallow."""

    def tree(first: int, end: int, leaf: Callable[[int], Any]) -> Any:
        if end - first == 1:
            return leaf(first)
        middle = (first + end) // 2
        below = nw.when(score < _exactly(starts[middle])).then(tree(first, middle, leaf))
        return below.otherwise(tree(middle, end, leaf))

    def step(at: int) -> Any:
        width = float(tops[at] - starts[at])
        return (score - _exactly(starts[at])) * _exactly(min(steps / width, 1e300) if width else 0)

    return tree(0, len(starts), lambda at: nw.lit(at)), tree(0, len(starts), step).floor()


def _exactly(number: Any) -> Any:
    return nw.lit(float(number), nw.Float64)
