"""The charts of screening and marketing, and of money."""

import numpy as np

from cutline.components.charts import style
from cutline.components.charts.axes import ScoreScale
from cutline.components.charts.curves import hovering, roc
from cutline.components.charts.style import Figure, axis, caption, figure, line, rule, series, share_axis
from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Floats, ratio
from cutline.metrics.decimals import threshold_text
from cutline.metrics.diagnostics import gains, net_benefit
from cutline.metrics.sweep import Sweep

_MARKS = 6
_APART = 0.11


def roc_with_thresholds(analysis: Analysis, stops: Floats, threshold: float) -> Figure:
    """A few short thresholds along the curve, and the one in use."""
    sweep, drawn = analysis.sweep, roc(analysis, stops)
    cuts = np.append(stops, threshold)
    curve = sweep.at_each(cuts)
    x, y = 1 - curve.specificity, curve.recall
    marks = [len(stops)]
    for at in sorted(range(len(stops)), key=lambda at: len(threshold_text(stops.item(at)))):
        is_clear = np.hypot(x[marks] - x[at], y[marks] - y[at]).min() > _APART
        if is_clear and len(marks) <= _MARKS and 0.1 < x[at] + y[at] < 1.9:
            marks.append(at)
    dots = line(x[marks], y[marks], style.THRESHOLD) | {"mode": "markers", "hoverinfo": "skip"}
    dots["marker"] = {"color": style.THRESHOLD, "size": [12] + [7] * (len(marks) - 1)}
    texts = [
        f"<b>{threshold_text(threshold)}, in use</b>",
        *(threshold_text(cuts.item(at)) for at in marks[1:]),
    ]
    notes = [
        caption(text, float(x[at]), float(y[at]), yanchor="top", xshift=6, yshift=-3)
        for text, at in zip(texts, marks, strict=True)
    ]
    axes = {"xaxis": share_axis("False positive rate (1 − specificity)"), "yaxis": share_axis("Sensitivity")}
    layout = drawn["layout"] | axes | {"annotations": [*drawn["layout"]["annotations"], *notes], "meta": {}}
    return {"data": [*drawn["data"], dots], "layout": layout}


def net_benefit_curve(sweep: Sweep) -> Figure:
    risks, prevalence = np.arange(0, 100) / 100, sweep.hits.total / sweep.total
    model, everyone = net_benefit(sweep, risks)
    hover = {"hovertemplate": "At a risk of %{x:.0%}<br>Net benefit %{y:.4f}<extra></extra>"}
    return figure(
        [
            line(risks, model, style.RIGHT, "The model") | hover,
            line(risks, everyone, style.WRONG, "Act on everyone", width=1.6) | hover,
            line([0, 1], [0, 0], style.REST, "Act on no one", width=1.6, dash="dash") | {"mode": "lines"},
        ],
        xaxis=share_axis("The risk from which acting is worth it"),
        yaxis=axis("Net benefit per case", range=[-prevalence * 0.2, prevalence * 1.05]),
        margin={"l": 58, "r": 16, "t": 32, "b": 44},
        showlegend=True,
    )


def gains_curve(sweep: Sweep) -> Figure:
    shares, best = np.linspace(0, 1, 401), sweep.hits.total / sweep.total
    hover = {"hovertemplate": "The top %{x:.1%} of cases<br>hold %{y:.1%} of the positives<extra></extra>"}
    return figure(
        [line(shares, gains(sweep, shares), style.RIGHT, "Gains") | hover],
        xaxis=share_axis("Cases taken, from the highest score down"),
        yaxis=share_axis("Positives reached"),
        shapes=[rule((0, 0), (1, 1)), rule((0, 0), (best, 1), style.faint(style.REST, 0.5))],
        annotations=[caption("At random", 0.62, 0.58, yanchor="top")],
    )


def lift_bars(lifts: Floats) -> Figure:
    tenths = list(range(1, len(lifts) + 1))
    bars = {
        "type": "bar",
        "x": tenths,
        "y": series(lifts),
        "marker": {"color": style.faint(style.RIGHT, 0.75)},
    }
    return figure(
        [bars | {"hovertemplate": "Tenth %{x}<br>%{y:.2f} times the average<extra></extra>"}],
        xaxis=axis("Tenth of the cases, the highest scores first", tickvals=tenths, showgrid=False),
        yaxis=axis("Times the average share of positives"),
        shapes=[rule((0, 1), (1, 1), xref="paper")],
    )


def money_curve(sweep: Sweep, money: Sweep, stops: Floats, threshold: float, name: str) -> Figure:
    """Recall by money beside recall by cases."""
    cases, amounts = sweep.at_each(stops), money.at_each(stops)
    scale = ScoreScale.of(stops, cases)
    place, now = {"x": scale.place(stops).tolist(), "mode": "lines"}, float(scale.place(threshold))
    by_money = line([], ratio(amounts.hits, amounts.recall_base), style.RIGHT, "Of the money")
    by_money |= hovering(stops, "%{y:.1%} of the money", "%{customdata:,.0f}") | {
        "customdata": series(amounts.hits, 2)
    }
    by_cases = line([], cases.recall, style.REST, "Of the cases", width=1.6)
    return figure(
        [by_money | place, by_cases | hovering(stops, "%{y:.1%}", "of the cases") | place],
        xaxis=scale.axis("Threshold"),
        yaxis=share_axis(name),
        shapes=[rule((now, 0), (now, 1), style.THRESHOLD)],
        margin={"l": 58, "r": 16, "t": 32, "b": 44},
        showlegend=True,
    )
