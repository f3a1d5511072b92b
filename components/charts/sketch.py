"""The main chart as plain coordinates, for a page opened where no script runs, as in a phone's mail app."""

import math
from dataclasses import dataclass

from cutline.components.charts.style import Figure
from cutline.metrics.sweep import Point

_MOST_POINTS = 250


@dataclass(frozen=True)
class Sketch:
    """Places run from 0 to 100, across from the left and down from the top."""

    along: str
    line: list[tuple[float, float]]
    ticks: list[tuple[float, str]]
    point: tuple[float, float] | None
    tolerated: float | None


def sketch_of(inverted: Figure, point: Point | None, max_error: float | None) -> Sketch:
    axis, errors = inverted["layout"]["yaxis"], inverted["data"][-1]

    def down(height: float) -> float:
        return round(100 * (1 - min(height / float(axis["range"][1]), 1)), 2)

    drawn = [(x, y) for x, y in zip(errors["x"], errors["y"], strict=True) if None not in (x, y)]
    along, dot = inverted["layout"]["meta"]["along"], None
    if point and getattr(point, along) is not None and point.error_rate is not None:
        dot = round(getattr(point, along) * 100, 2), down(math.sqrt(point.error_rate))
    return Sketch(
        along,
        [(round(x * 100, 2), down(y)) for x, y in drawn[:: 1 + len(drawn) // _MOST_POINTS]],
        [(down(height), text) for height, text in zip(axis["tickvals"], axis["ticktext"], strict=True)],
        dot,
        None if max_error is None else down(math.sqrt(max_error)),
    )
