"""One palette and one layout. A colour means the same thing everywhere, on light and dark."""

import re
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Figure = dict[str, Any]

# From Okabe and Ito's set for colour-blind readers, or near it. tuner/base.css has the same values.
RIGHT = "#2b7fd0"
WRONG = "#dd5f0b"
MISSED = "#e6b422"
THRESHOLD = "#a864c4"
TOLERATED = "#009e73"
REST = "#8b919a"
MODELS = ("#0f9bb0", "#c9579a", "#8a8f2a", "#6f72e0", "#a9703f", REST)
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")

_GRID = "rgba(128,128,128,0.16)"


def faint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def literal(text: str, longest: int = 200) -> str:
    """A user's text for Plotly, which would otherwise act on tags, `%{y}` and `$x$`."""
    text = text if len(text) <= longest else text[: longest - 1] + "…"
    return re.sub(r"[<>&$%]", lambda found: f"&#{ord(found[0])};", text)


def series(values: ArrayLike, places: int = 5) -> list[float | None]:
    """For drawing only: rounded to stay small, with None for NaN."""
    return [
        None if value != value else value for value in np.round(np.asarray(values, float), places).tolist()
    ]


def axis(title: str, **more: Any) -> dict[str, Any]:
    heading = {"text": title, "standoff": 8, "font": {"size": 12}}
    return {
        "title": heading,
        "gridcolor": _GRID,
        "zeroline": False,
        "fixedrange": True,
        "showline": True,
        "linecolor": faint(REST, 0.5),
        **more,
    }


def share_axis(title: str, low: float = 0.0, high: float = 1.0) -> dict[str, Any]:
    room = (high - low) * 0.02
    return axis(title, range=[low - room, high + room], tickformat=".3~%")


def figure(traces: list[dict[str, Any]], **layout: Any) -> Figure:
    usual = {
        "font": {"family": "Segoe UI, Helvetica Neue, Arial, sans-serif", "size": 12, "color": "#3b4048"},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 58, "r": 16, "t": 10, "b": 44},
        "showlegend": False,
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "itemclick": False,
            "itemdoubleclick": False,
        },
        "dragmode": False,
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "#23272e", "bordercolor": "#23272e", "font": {"color": "#ffffff"}},
    }
    return {"data": traces, "layout": usual | layout}


def with_height(one: Figure) -> Figure:
    """For a chart in the flow of a page, where no frame gives it a height."""
    return one | {"layout": {"height": 300} | one["layout"]}


def line(x: ArrayLike, y: ArrayLike, colour: str, name: str = "", **style: Any) -> dict[str, Any]:
    """Few points get markers, since only they are real thresholds."""
    xs = series(x)
    mode = "lines+markers" if len(xs) <= 40 else "lines"
    drawn = {"color": colour, "width": 2.5, **style}
    return {
        "type": "scatter",
        "mode": mode,
        "x": xs,
        "y": series(y),
        "name": name,
        "line": drawn,
        "marker": {"size": 6},
    }


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str) -> dict[str, Any]:
    xs = series(x, 4)
    outline = {"x": xs + xs[::-1], "y": series(low, 4) + series(high, 4)[::-1], "line": {"width": 0}}
    quiet = {"hoverinfo": "skip", "showlegend": False, "name": "95% range"}
    return {
        "type": "scatter",
        "mode": "lines",
        "fill": "toself",
        "fillcolor": faint(colour, 0.11),
        **outline,
        **quiet,
    }


def rule(
    start: tuple[float, float], end: tuple[float, float], colour: str = REST, **refs: str
) -> dict[str, Any]:
    drawn = {"color": colour, "width": 1.5, "dash": "dash"}
    return {"type": "line", "x0": start[0], "y0": start[1], "x1": end[0], "y1": end[1], "line": drawn, **refs}


def caption(text: str, x: float, y: float, **more: Any) -> dict[str, Any]:
    return {"text": text, "x": x, "y": y, "showarrow": False, "xanchor": "left", "yanchor": "bottom", **more}
