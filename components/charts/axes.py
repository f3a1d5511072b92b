"""Axes that stay readable whatever the scores and the error rates are."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cutline.components.charts.style import axis
from cutline.components.words.formats import typed_percent
from cutline.metrics.arrays import Floats
from cutline.metrics.decimals import threshold_text
from cutline.metrics.sweep import Curve

_ERROR_TICKS = (1, 0.7, 0.4, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005, 0.0002, 0.0001)


def error_axis(title: str, highest: float) -> dict[str, Any]:
    """Heights are square roots of the error rate, so 1% is as easy to read as 40%."""
    top = math.sqrt(min(max(highest, 0.001) * 1.12, 1.04))
    ticks: list[float] = []
    for tick in _ERROR_TICKS:
        height = math.sqrt(tick)
        if top * 0.07 < height <= top and (not ticks or math.sqrt(ticks[-1]) - height > top * 0.06):
            ticks.append(tick)
    ticks.append(0)
    texts = [typed_percent(tick) for tick in ticks]
    return axis(
        title and f"{title}, stretched",
        range=[-top * 0.02, top],
        tickvals=np.sqrt(ticks).tolist(),
        ticktext=texts,
    )


@dataclass(frozen=True, eq=False)
class ScoreScale:
    """Where a score is drawn: as it is, or by its rank among the stops if the scores are crowded."""

    scores: Floats
    places: Floats
    by_rank: bool

    @classmethod
    def of(cls, thresholds: Floats, curve: Curve) -> "ScoreScale":
        ends = thresholds[[0, -1]]
        counted = curve.hits if curve.hits[0] else curve.accepted
        middle = thresholds[(counted <= counted[0] * 0.9) & (counted >= counted[0] * 0.25)]
        crowded = len(middle) > 1 and np.ptp(middle / 2) < np.ptp(ends / 2) * 0.08
        if crowded or np.abs(ends).max() > 1e15:
            return cls(thresholds, np.linspace(0, 1, len(thresholds)), True)
        return cls(ends, ends, False)

    def place(self, scores: ArrayLike) -> Floats:
        places: Floats = np.interp(np.asarray(scores, float), self.scores, self.places)
        return places

    def axis(self, title: str, **more: Any) -> dict[str, Any]:
        low, high = self.places[[0, -1]].tolist()
        room = (high - low) * 0.02 or 0.5
        more["range"] = [low - room, high + room]
        if not self.by_rank:
            return axis(title, exponentformat="e", **more)
        # The shortest threshold near each of a few even heights.
        near = np.array_split(np.arange(len(self.scores)), min(16, len(self.scores)))[::3]
        picks = [min(part, key=lambda at: len(threshold_text(self.scores.item(at)))) for part in near]
        texts = [_compact(self.scores[at]) for at in picks]
        return axis(
            title and f"{title}, by rank", tickvals=self.places[picks].tolist(), ticktext=texts, **more
        )


def _compact(score: float) -> str:
    text = threshold_text(score)
    if len(text) <= 11:
        return text
    return f"1−{1 - score:.0e}".replace("e-0", "e-") if 0.999 < score < 1 else f"{score:.6g}"
