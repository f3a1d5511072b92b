"""Charts that explain mistakes and compare models."""

from typing import Any, Literal

import numpy as np

from cutline.components.charts import style
from cutline.components.charts.axes import error_axis
from cutline.components.charts.curves import error_line, heading, precision_line, steady, tolerated_zone
from cutline.components.charts.style import Figure, axis, caption, figure, literal, rule, series, share_axis
from cutline.components.words.formats import count, named
from cutline.components.words.terms import terms_for
from cutline.metrics.calibration import Calibration
from cutline.metrics.compare import Comparison
from cutline.metrics.groups import Groups
from cutline.metrics.mistakes import Separation
from cutline.metrics.stops import choose_stops

_MOST_GROUPS = 40
_WITH_LEGEND = {"showlegend": True, "margin": {"l": 66, "r": 16, "t": 30, "b": 44}}


def _whiskers(value: Any, low: Any, high: Any, colour: str) -> dict[str, Any]:
    middle, low, high = (np.array(side, float) for side in (value, low, high))
    return {
        "array": series(high - middle),
        "arrayminus": series(middle - low),
        "color": colour,
        "thickness": 1.2,
        "width": 0,
    }


def reliability(found: Calibration) -> Figure:
    points = style.line(found.mean_score, found.hit_rate, style.RIGHT, "Observed") | {
        "error_y": _whiskers(found.hit_rate, found.low, found.high, style.RIGHT),
        "hovertemplate": "Mean score %{x:.1%}<br>Happened %{y:.1%}<extra></extra>",
    }
    counts = {
        "type": "bar",
        "x": series(np.minimum(np.floor(found.mean_score * 10), 9) / 10 + 0.05),
        "y": series(found.cases),
        "text": [count(cases) for cases in found.cases],
        "textposition": "outside",
        "cliponaxis": False,
        "width": 0.09,
        "yaxis": "y2",
        "marker": {"color": style.faint(style.REST, 0.5)},
        "hovertemplate": "%{text} cases<extra></extra>",
    }
    return figure(
        [points, counts],
        xaxis=share_axis("What the score says") | {"anchor": "y2"},
        yaxis=share_axis("What happened") | {"domain": [0.26, 1]},
        yaxis2=axis("Cases", domain=[0, 0.16], showticklabels=False, showgrid=False),
        shapes=[rule((0, 0), (1, 1))],
        annotations=[caption("On the dashed line, a score means what it says", 0.02, 0.94)],
        height=440,
    )


def separation_plot(found: Separation) -> Figure:
    names = [literal(named(label), 30) for label in found.labels]
    everything = np.concatenate(found.points)
    low, high = float(everything.min(initial=0)), float(everything.max(initial=1))
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": f"really {name}",
            "x": series(points[:, 0]),
            "y": series(points[:, 1]),
            "marker": {"color": style.faint(colour, 0.6), "size": 7, "symbol": symbol},
            "hovertemplate": "%{x}, %{y}<extra></extra>",
        }
        for name, points, colour, symbol in zip(
            names, found.points, style.MODELS, ("circle", "diamond"), strict=False
        )
    ]
    axes = {"xaxis": axis(f"Score for {names[0]}"), "yaxis": axis(f"Score for {names[1]}")}
    return figure(traces, shapes=[rule((low, low), (high, high))], height=440, **axes, **_WITH_LEGEND)


def group_rates(found: Groups, measure: Literal["error_rate", "recall"]) -> Figure:
    """Of very many groups: those that differ, then the largest."""
    groups = list(found.groups)
    if len(groups) > _MOST_GROUPS:
        groups = sorted(groups, key=lambda one: (not getattr(one, measure).differs, -one.cases))[
            :_MOST_GROUPS
        ]
    rates = [getattr(group, measure) for group in groups]
    values, lows, highs = ([getattr(rate, part) for rate in rates] for part in ("value", "low", "high"))
    colour, name = (style.WRONG, "Error rate") if measure == "error_rate" else (style.RIGHT, "Recall")
    labels, overall = [literal(group.label, 20) for group in groups], getattr(found, measure).value
    trace = {
        "type": "scatter",
        "mode": "lines+markers" if found.kind == "dates" else "markers",
        "x": list(range(len(groups))),
        "y": values,
        "text": labels,
        "line": {"color": colour, "width": 1.5},
        "marker": {
            "color": colour,
            "size": 10,
            "symbol": ["diamond" if one.differs else "circle-open" for one in rates],
        },
        "error_y": _whiskers(values, lows, highs, colour),
        "hovertemplate": "%{text}: %{y:.1%}<extra></extra>",
    }
    every = 1 + len(groups) // 9 if found.kind == "dates" else 1
    ticks = {
        "tickvals": list(range(0, len(groups), every)),
        "ticktext": labels[::every],
        "range": [-0.5, len(groups) - 0.5],
    }
    return figure(
        [trace],
        xaxis=axis(literal(found.column, 40), showgrid=False, automargin=True, **ticks),
        yaxis=axis(name, tickformat=".3~%", rangemode="tozero"),
        shapes=[] if overall is None else [rule((0, overall), (1, overall), xref="paper")],
        height=320,
    )


def overlaid(found: Comparison, points: int = 400) -> tuple[Figure, Figure]:
    """The inverted-precision and precision-recall curves of every model."""
    errors, precisions, highest, lowest = [], [], found.max_error * 2, 1.0
    for at, (model, analysis) in enumerate(zip(found.models, found.analyses, strict=True)):
        thresholds = choose_stops(analysis.sweep, max(points * 2 // len(found.models), 40))
        curve = analysis.sweep.at_each(thresholds)
        colour, name = style.MODELS[at % len(style.MODELS)], literal(model.name, 30)
        errors.append(error_line(thresholds, curve, "recall", colour, name))
        precisions.append(precision_line(thresholds, curve, colour, name))
        for trace in (errors[-1], precisions[-1]):
            trace["line"]["dash"] = style.DASHES[at % len(style.DASHES)]
        worst = float(steady(curve, analysis).error_rate.max(initial=0))
        highest, lowest = max(highest, worst), min(lowest, 1 - worst)
    terms = terms_for(found.analyses[0])
    shapes, label = tolerated_zone(found.max_error)
    shared = {"xaxis": share_axis(heading(terms.recall)), "height": 380, **_WITH_LEGEND}
    return (
        figure(
            errors,
            yaxis=error_axis(heading(terms.error), highest),
            shapes=shapes,
            annotations=[label],
            **shared,
        ),
        figure(
            precisions,
            yaxis=share_axis("Right (precision)", max(np.floor(lowest * 10 - 0.3) / 10, 0)),
            **shared,
        ),
    )
