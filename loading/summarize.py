"""Counts by truth, prediction, group and range of score, worked out where the data lives.

The query is written once, in Narwhals, for pandas, Polars, DuckDB, Dask and Spark. It uses only
comparison, subtraction, multiplication and floor, so every engine puts a score in the same range.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from cutline.loading.choices import PREDICTED, Choices
from cutline.loading.frames import FrameTable
from cutline.loading.profile import profiles_of
from cutline.loading.reading import read
from cutline.loading.summary_format import CEILING, COUNT, WEIGHT
from cutline.metrics.arrays import Floats
from cutline.metrics.errors import InputError, quoted
from cutline.metrics.predictions import NATURAL_CUT

MOST_RANGES = 100_000
_MOST_ROWS = 5_000_000
_SAMPLE_ROWS = 50_000
_SEGMENTS = 16
_MOST_PASSES = 6
_WIDEST_SHARE = 0.002
_LOW, _SEGMENT, _STEP = "cutline_low", "cutline_segment", "cutline_step"


def is_lazy(data: Any) -> bool:
    return isinstance(nw.from_native(data, pass_through=True), nw.LazyFrame)


def summarize(
    native: Any, choices: Choices, by: Sequence[str] = (), report: Callable[[str], None] = lambda _: None
) -> tuple[pd.DataFrame, Choices]:
    """The table of counts, and the choices that read it."""
    frame = nw.from_native(native).lazy()
    sample = FrameTable("table", frame.head(_SAMPLE_ROWS).collect().to_pandas())
    own_name = dict(zip(sample.columns, frame.collect_schema().names(), strict=True))
    found = read(sample, choices).certain().choices
    if found.labels == "several":
        raise InputError("A summary needs one label a case. Summarize each label's own two columns.")
    if any(profiles_of(sample)[name].holds_vectors for name in found.scores or ()):
        raise InputError("A summary needs each score in a column of its own, not a list in one cell.")
    frame = frame.rename({own: name for name, own in own_name.items() if own != name})
    keys = list(dict.fromkeys([*(found.truth or ()), *(found.prediction or ()), *map(sample.find, by)]))
    cases = nw.col(found.count).cast(nw.Int64) if found.count else nw.lit(1, nw.Int64)
    frame = frame.with_columns(cases.alias(COUNT))
    sums = [nw.col(COUNT).sum()]
    if found.weight:
        frame = frame.with_columns((nw.col(found.weight) * nw.col(COUNT)).alias(WEIGHT))
        sums.append(nw.col(WEIGHT).sum())
    settled = replace(
        choices, truth=found.truth, prediction=found.prediction, scores=found.scores, count=None
    )
    if not found.scores:
        counts = frame.group_by(keys).agg(*sums).collect().to_pandas()
    else:
        frame, settled = _with_one_score(frame, found, settled)
        (score,) = settled.scores or ()
        keys += [name for name in settled.prediction or () if name not in keys]
        counts = _count_by_range(frame, keys, score, sums, report)
    if found.weight:  # the mean weight, since a row's weight is multiplied by its count
        counts[WEIGHT] /= counts[COUNT]
    counts[COUNT] = counts[COUNT].astype("int64")
    order = [*(settled.scores or ()), *keys]
    return counts.sort_values(order, key=_sortable).reset_index(drop=True), settled


def _sortable(column: "pd.Series[Any]") -> "pd.Series[Any]":
    return column if column.dtype.kind in "fiub" else column.astype("str")


def _with_one_score(frame: Any, found: Choices, settled: Choices) -> tuple[Any, Choices]:
    """From a score for each class to the one that the threshold cuts."""
    columns = dict(zip(found.score_of or (), found.scores or (), strict=True))
    if len(columns) == 1:
        return frame, settled
    if found.mode == "flag" and found.positive in columns:
        return frame, replace(settled, scores=(columns[found.positive],), score_of=(found.positive,))
    answer = nw.col(*found.prediction).cast(nw.String) if found.prediction else None
    top = nw.max_horizontal(*columns.values())
    label, confidence = nw.lit(None, nw.String), nw.lit(None, nw.Float64)
    for name, column in reversed(columns.items()):
        chosen = nw.col(column) == top if answer is None else answer.is_in([name, f"{name}.0"])
        label = nw.when(chosen).then(nw.lit(name)).otherwise(label)
        confidence = nw.when(chosen).then(nw.col(column)).otherwise(confidence)
    complete = nw.all_horizontal(*(~_is_missing(column) for column in columns.values()), ignore_nulls=True)
    frame = frame.with_columns(confidence=nw.when(complete).then(confidence))
    if answer is None:
        frame, settled = frame.with_columns(prediction=label), replace(settled, prediction=("prediction",))
    return frame, replace(settled, scores=("confidence",), score_of=(PREDICTED,))


def _is_missing(column: str) -> Any:
    return nw.col(column).is_null() | nw.col(column).cast(nw.Float64).is_nan().fill_null(True)


def _count_by_range(
    frame: Any, keys: list[str], score: str, sums: list[Any], report: Callable[[str], None]
) -> pd.DataFrame:
    frame = frame.with_columns(nw.when(~_is_missing(score)).then(nw.col(score).cast(nw.Float64)).alias(score))
    report("Finding the range of the scores")
    ends = nw.col(score).min().alias(_LOW), nw.col(score).max().alias(CEILING)
    outline = frame.group_by(keys).agg(*ends).collect().to_pandas()
    low, high = outline[_LOW].min(), outline[CEILING].max()
    if not np.isfinite(high - low):
        raise InputError(f"Column {quoted(score)} must hold finite numbers. Filter out the others.")
    ranges = int(np.clip(_MOST_ROWS // len(outline), 10 * _SEGMENTS, MOST_RANGES))
    cuts = [cut for cut in NATURAL_CUT.values() if low < cut <= high]  # where the slider starts, exactly
    starts = np.unique([low, *cuts])
    tops = np.append(starts[1:], high)
    for attempt in range(_MOST_PASSES):
        report("Counting" if not attempt else "Counting again, more finely where the scores crowd")
        segment, step = _position(nw.col(score), starts, tops, ranges // len(starts) - 1)
        placed = frame.with_columns(segment.alias(_SEGMENT), step.alias(_STEP))
        counts = placed.group_by(*keys, _SEGMENT, _STEP).agg(*sums, *ends).collect().to_pandas()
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
    counts[score], counts[CEILING] = in_range[_LOW].transform("min"), in_range[CEILING].transform("max")
    summary: pd.DataFrame = counts[[*keys, score, CEILING, *counts.columns.intersection([COUNT, WEIGHT])]]
    return summary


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
