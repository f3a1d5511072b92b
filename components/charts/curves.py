"""The curves over all thresholds. Each point drawn is one that a threshold gives.

`layout.meta` tells the browser widget where to draw the current point over a figure.
"""

import math
from typing import Any, Literal

import numpy as np

from cutline.components.charts import style
from cutline.components.charts.axes import ScoreScale, error_axis
from cutline.components.charts.style import (
    Figure,
    band,
    caption,
    figure,
    line,
    literal,
    rule,
    series,
    share_axis,
)
from cutline.components.words.formats import fill, percent, percents_apart, typed_percent
from cutline.components.words.terms import Term, positive_name, terms_for
from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Floats, ratio
from cutline.metrics.decimals import threshold_text
from cutline.metrics.production import Costs, cost_per_1000
from cutline.metrics.sweep import Curve, Point
from cutline.metrics.tuning import Tuning

Along = Literal["recall", "coverage"]
_STEADY = 30
"""With fewer accepted cases than this, a rate jumps too much to set an axis by."""


def heading(term: Term) -> str:
    return f"{term.plain} ({term.technical.lower()})"


def hovering(thresholds: Floats, first: str, second: str) -> dict[str, Any]:
    texts = [threshold_text(threshold) for threshold in thresholds]
    return {"text": texts, "hovertemplate": f"Threshold %{{text}}<br>{first}<br>{second}<extra></extra>"}


def steady(curve: Curve, analysis: Analysis) -> Curve:
    enough = curve.accepted * analysis.per_weight >= _STEADY
    return curve.take(enough if enough.sum() > 1 else curve.accepted > 0)


def error_line(thresholds: Floats, curve: Curve, along: Along, colour: str, name: str) -> dict[str, Any]:
    trace = line(getattr(curve, along), np.sqrt(curve.error_rate), colour, name)
    hover = hovering(thresholds, f"{along.capitalize()} %{{x:.1%}}", "Error rate %{customdata:.2%}")
    return trace | hover | {"customdata": series(curve.error_rate)}


def tolerated_zone(max_error: float, text: str = "") -> tuple[list[dict[str, Any]], dict[str, Any]]:
    height = math.sqrt(max_error)
    zone = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "y0": 0, "y1": height, "layer": "below"}
    zone |= {"fillcolor": style.faint(style.TOLERATED, 0.09), "line": {"width": 0}}
    text = f"Tolerated: {text or typed_percent(max_error)} errors"
    label = caption(text, 0.01, height, xref="paper", yanchor="top", name="zone")
    return [zone, rule((0, height), (1, height), style.TOLERATED, xref="paper")], label


def inverted_precision(
    analysis: Analysis, thresholds: Floats, tuning: Tuning | None = None, along: Along = "recall"
) -> Figure:
    """Error rate (left) and threshold (right) against recall or coverage."""
    curve, terms = analysis.sweep.at_each(thresholds), terms_for(analysis)
    along = along if analysis.recall_is_known else "coverage"
    scale, solid = ScoreScale.of(thresholds, curve), steady(curve, analysis)
    drawn = curve.take(curve.accepted > 0)
    low, high = analysis.outcomes.share("error_rate", drawn.thresholds).interval()
    shapes: list[dict[str, Any]] = []
    notes: list[dict[str, Any]] = []
    highest = float(np.fmax.reduce(solid.error_rate, initial=0))
    if tuning and tuning.target.goal == "max_error":
        highest = max(highest, tuning.target.value * 2)
        lift = math.sqrt(min(highest, 1)) * 0.13
        shapes, notes = _target_marks(tuning, along, getattr(terms, along).plain, lift)
    first = float(np.min(getattr(curve, along)[curve.accepted > 0], initial=1))
    if first > 0.3:
        tie = "No threshold stops here:<br>these cases all share<br>the top score"
        quiet = {"opacity": 0.75, "font": {"size": 11}, "name": "tie"}
        height = 0.2 if any(note.get("name") == "callout" for note in notes) else 0.78
        notes.append(caption(tie, first / 2, height, yref="paper", xanchor="center", **quiet))
    # The axes are named above the plot, where the labels of the guide lines cannot cover them.
    left, right = 50, 84 if scale.by_rank else 50
    notes += [
        _axis_name(heading(terms.error), "stretched", style.WRONG, 0, -left) | {"name": "errors"},
        _axis_name("Threshold", "by rank" * scale.by_rank, style.THRESHOLD, 1, right),
    ]
    narrow: dict[str, dict[str, Any]] = {
        "errors": {"text": _axis_name(terms.error.plain, "stretched", style.WRONG, 0, 0)["text"]},
        "callout": {"visible": False},
        "zone": {"yanchor": "bottom"},  # clear of the guide line, which runs inside the zone
        "tie": {"text": "All share<br>the top score"},
        "floor": {"font": {"size": 12}},
    }
    cut = line(getattr(curve, along), scale.place(thresholds), style.THRESHOLD, "Threshold", width=1.6)
    cut |= {"yaxis": "y2", "hoverinfo": "skip", "y": scale.place(thresholds).tolist()}
    return figure(
        [
            band(getattr(drawn, along), np.sqrt(low), np.sqrt(high), style.WRONG),
            cut,
            error_line(thresholds, curve, along, style.WRONG, "Error rate"),
        ],
        xaxis=share_axis(heading(getattr(terms, along))),
        yaxis=error_axis("", highest),
        yaxis2=scale.axis(
            "",
            overlaying="y",
            side="right",
            showgrid=False,
            tickmode="array" if scale.by_rank else "auto",
        ),
        margin={"l": left, "r": right, "t": 28, "b": 48},
        shapes=shapes,
        annotations=notes,
        meta={
            "kind": "inverted",
            "along": along,
            "narrow": narrow,
            "scores": scale.scores.tolist(),
            "places": scale.places.tolist(),
        },
    )


def _axis_name(name: str, remark: str, colour: str, side: int, shift: int) -> dict[str, Any]:
    text = (
        f'<b><span style="fill:{colour}">{name}</span></b>'
        + f' <span style="font-size:11px">{remark}</span>' * bool(remark)
    )
    place = {
        "xref": "paper",
        "yref": "paper",
        "xshift": shift,
        "yshift": 6,
        "xanchor": "right" if side else "left",
    }
    return caption(text, side, 1, font={"size": 13}, **place)


def _target_marks(
    tuning: Tuning, along: Along, name: str, lift: float
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The tolerated zone, with how far the curve stays in it, or the floor that keeps it out."""
    limit, best, floor = tuning.target.value, tuning.observed, tuning.lowest_error_rate
    shapes, label = tolerated_zone(limit)
    if best is None and floor is not None:
        height = math.sqrt(floor)
        text = f"<b>Errors never fall below {percents_apart(floor, limit)[0]}</b>"
        under = caption(text, 0.01, height, xref="paper", yanchor="top", font={"size": 14}, name="floor")
        shapes.append(rule((0, height), (1, height), style.WRONG, xref="paper"))
        return shapes, [label | {"y": 0, "yanchor": "bottom"}, under]
    if best is None:
        return shapes, [label]
    x, error_rate = getattr(best, along), best.error_rate or 0
    text = f"At best {percent(x)} {name.lower()}<br>within {typed_percent(limit)} errors"
    callout = caption(
        f"<b>{text}</b>", x, math.sqrt(error_rate), font={"size": 13}, yanchor="middle", name="callout"
    )
    callout |= {"showarrow": True, "arrowhead": 6, "arrowwidth": 1.2, "arrowcolor": style.REST, "ayref": "y"}
    edge = math.sqrt(limit)
    if x <= 0.5:  # the curve has left the zone for good, so the zone's right side is empty
        return shapes, [label | {"x": 0.99, "xanchor": "right"}, callout | {"ax": 18, "ay": edge * 0.35}]
    return shapes, [
        label,
        callout | {"xanchor": "right", "ax": -10, "ay": edge + (lift if edge < 0.85 else -lift)},
    ]


def precision_line(thresholds: Floats, curve: Curve, colour: str, name: str) -> dict[str, Any]:
    # Thresholds rise, so recall falls: each precision holds back to the next point, as in the step sum.
    trace = line(curve.recall, curve.precision, colour, name, shape="hv")
    return trace | hovering(thresholds, "Recall %{x:.1%}", "Precision %{y:.1%}")


def precision_recall(analysis: Analysis, thresholds: Floats) -> Figure:
    sweep = analysis.sweep
    curve = sweep.at_each(thresholds)
    solid, chance = steady(curve, analysis), sweep.hits.total / sweep.total
    drawn = curve.take(curve.accepted > 0)
    lowest = min(chance, float(solid.precision.min(initial=1)))
    bottom = 0 if analysis.mode == "flag" else max(math.floor((lowest - 0.03) * 10) / 10, 0)
    return figure(
        [
            band(
                drawn.recall, *analysis.outcomes.share("precision", drawn.thresholds).interval(), style.RIGHT
            ),
            precision_line(thresholds, curve, style.RIGHT, "Precision"),
        ],
        xaxis=share_axis(heading(terms_for(analysis).recall)),
        yaxis=share_axis("Right (precision)", bottom),
        shapes=[rule((0, chance), (1, chance), xref="paper")],
        annotations=[
            caption(
                f"{terms_for(analysis).baseline}: {percent(chance)} right",
                0.01,
                chance,
                xref="paper",
                yanchor="bottom" if chance < bottom + 0.2 * (1 - bottom) else "top",
            )
        ],
        meta={"kind": "precision"},
    )


def roc(analysis: Analysis, thresholds: Floats) -> Figure:
    sweep = analysis.sweep
    curve = sweep.at_each(thresholds)
    wrong, right = (
        ("False positive rate", "Recall")
        if analysis.mode == "flag"
        else ("Wrong answers accepted", "Right answers accepted")
    )
    trace = line(
        ratio(curve.errors, sweep.errors.total), ratio(curve.hits, sweep.hits.total), style.RIGHT, "ROC"
    )
    return figure(
        [trace | hovering(thresholds, f"{wrong} %{{x:.1%}}", f"{right} %{{y:.1%}}")],
        xaxis=share_axis(wrong),
        yaxis=share_axis(right),
        shapes=[rule((0, 0), (1, 1))],
        annotations=[caption("Chance", 0.62, 0.58, yanchor="top")],
        meta={"kind": "roc"},
    )


def score_distribution(analysis: Analysis, thresholds: Floats, bins: int = 30) -> Figure:
    """Each outcome as shares of itself, so that a rare one shows."""
    sweep, terms = analysis.sweep, terms_for(analysis)
    scale = ScoreScale.of(thresholds, sweep.at_each(thresholds))
    edges = np.linspace(scale.places[0], scale.places[-1], bins + 1)
    above = sweep.at_each(np.interp(edges[:-1], scale.places, scale.scores))
    values = {"positive": literal(positive_name(analysis), 24)}
    sides = (
        (terms.wrong, above.errors, sweep.errors, style.WRONG),
        (terms.hit, above.hits, sweep.hits, style.RIGHT),
    )
    bars = [
        {
            "type": "bar",
            "name": fill(name, values),
            "x": (edges[:-1] / 2 + edges[1:] / 2).tolist(),
            "y": series(ratio(-np.diff(counts, append=0), tally.total)),
            "marker": {"color": style.faint(colour, 0.6), "line": {"width": 0}},
            "hovertemplate": "%{y:.1%} of these cases<extra></extra>",
        }
        for name, counts, tally, colour in sides
    ]
    return figure(
        bars,
        xaxis=scale.axis("Score", showgrid=False),
        yaxis=style.axis("Share of each", tickformat=".3~%"),
        margin={"l": 58, "r": 16, "t": 32, "b": 44, "autoexpand": False},
        barmode="overlay",
        bargap=0.06,
        showlegend=True,
        meta={"kind": "scores", "scores": scale.scores.tolist(), "places": scale.places.tolist()},
    )


def fixed_figures(analysis: Analysis, thresholds: Floats) -> dict[str, Figure]:
    if not analysis.recall_is_known:
        text = "Recall is unknown, so this chart cannot be drawn.<br>It needs labels for a random sample."
        note = caption(text, 0.5, 0.5, xanchor="center", font={"size": 13})
        hidden = share_axis("") | {"visible": False}
        blank = figure([], xaxis=hidden, yaxis=hidden, annotations=[note], meta={"kind": "none"})
        return dict.fromkeys(("precision", "roc", "scores"), blank)
    return {
        "precision": precision_recall(analysis, thresholds),
        "roc": roc(analysis, thresholds),
        "scores": score_distribution(analysis, thresholds),
    }


def target_figures(analysis: Analysis, thresholds: Floats, tuning: Tuning | None) -> dict[str, Figure]:
    """The figures that a change of target redraws."""
    return {
        "inverted": inverted_precision(analysis, thresholds, tuning),
        "by_coverage": inverted_precision(analysis, thresholds, tuning, "coverage"),
    }


def page_figures(analysis: Analysis, thresholds: Floats) -> dict[str, Figure]:
    """With no target drawn, since the page's reader sets that."""
    return fixed_figures(analysis, thresholds) | target_figures(analysis, thresholds, None)


def cost_curve(analysis: Analysis, thresholds: Floats, costs: Costs, best: Point) -> Figure:
    sweep = analysis.sweep
    curve = sweep.at_each(thresholds)
    scale, cost = ScoreScale.of(thresholds, curve), cost_per_1000(analysis, curve, costs)
    least, nothing = cost_per_1000(
        analysis, sweep.at_each([best.threshold, sweep.above_all()]), costs
    ).tolist()
    trace = line([], cost, style.THRESHOLD, "Cost") | hovering(
        thresholds, "Cost %{y:,.2f}", "per 1,000 cases"
    )
    least_note = caption(
        f"<b>Least at {threshold_text(best.threshold)}</b>", float(scale.place(best.threshold)), least
    )
    return figure(
        [trace | {"x": scale.place(thresholds).tolist(), "mode": "lines"}],
        xaxis=scale.axis("Threshold"),
        yaxis=style.axis(
            "Cost per 1,000 cases",
            range=[0, min(float(cost.max(initial=nothing)), nothing * 2 or math.inf) * 1.1 or 1],
        ),
        shapes=[rule((0, nothing), (1, nothing), xref="paper")],
        annotations=[
            caption("Doing nothing", 0.5, nothing, xref="paper", xanchor="center"),
            least_note
            | {
                "showarrow": True,
                "arrowhead": 6,
                "arrowcolor": style.REST,
                "ax": 0,
                "ay": -34,
                "xanchor": "center",
            },
        ],
    )
