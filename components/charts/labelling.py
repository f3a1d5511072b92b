"""The inverted-precision graph, as far as the labels so far fill it in."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cutline.components.charts import style
from cutline.components.charts.axes import error_axis
from cutline.components.charts.curves import heading, tolerated_zone
from cutline.components.charts.style import Figure, band, caption, figure, line, rule, series, share_axis
from cutline.components.words.terms import BY_MODE
from cutline.metrics.decimals import threshold_text
from cutline.metrics.labelling.band import Estimate
from cutline.metrics.labelling.standing import Standing

_FEWEST_FOR_A_BAND = 4
"""Coarse scores give few thresholds, and a band through one or two would not show."""
_HOVER = " %{x:.1%}<br>Wrong: %{customdata:.1%} of %{text} labels<extra></extra>"


def inverted_so_far(estimates: Sequence[Estimate], standing: Standing) -> Figure:
    """Along coverage, since recall cannot be counted without labelling the whole file."""
    terms, target, safe = BY_MODE[standing.mode], standing.target, standing.safe
    along, rate, low, high = (
        np.array([getattr(one, name) for one in estimates])
        for name in ("coverage", "error_rate", "low", "high")
    )
    widest = min(1, 1.15 * max(along.max(initial=0), safe.coverage if safe else 0)) or 1
    highest, notes = float(high.max(initial=0.2)), []
    shapes: list[dict[str, Any]] = []
    if target.goal == "max_error":
        shapes, label = tolerated_zone(target.value)
        highest, notes = max(highest, 2 * target.value), [label]
    if safe is not None:
        shapes.append(rule((safe.coverage, 0), (safe.coverage, 1), style.THRESHOLD, yref="paper"))
        side = "right" if safe.coverage > widest / 2 else "left"
        text = f" Safe: {threshold_text(safe.threshold)} "
        notes.append(caption(text, safe.coverage, 1, yref="paper", xanchor=side, yanchor="top"))
    if not estimates:
        empty = "The first labels show where to look.<br>Then the graph fills in."
        notes.append(caption(empty, 0.5, 0.75, xref="paper", yref="paper", xanchor="center", opacity=0.75))
    hover: dict[str, Any] = {
        "customdata": series(rate),
        "text": [one.labels for one in estimates],
        "hovertemplate": terms.coverage.plain + _HOVER,
    }
    if 0 < len(estimates) < _FEWEST_FOR_A_BAND:
        up, down = series(np.sqrt(high) - np.sqrt(rate)), series(np.sqrt(rate) - np.sqrt(low))
        hover["error_y"] = {"array": up, "arrayminus": down, "color": style.faint(style.WRONG, 0.5)}
    return figure(
        [
            band(along, np.sqrt(low), np.sqrt(high), style.WRONG),
            line(along, np.sqrt(rate), style.WRONG, "Error rate") | hover,
        ],
        xaxis=share_axis(heading(terms.coverage), high=widest),
        yaxis=error_axis(terms.error.plain, highest),
        height=330,
        shapes=shapes,
        annotations=notes,
    )
