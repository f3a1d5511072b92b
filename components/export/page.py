"""The shared page: one HTML file that needs no network and makes no request."""

import base64
import hashlib
from concurrent.futures import ThreadPoolExecutor
from importlib import resources
from typing import Any

import numpy as np

from cutline.components.charts import diagnosis
from cutline.components.export.brief import Brief, fixed_figures, target_figures
from cutline.components.tuner import assets
from cutline.components.tuner.markup import live_context, matrix_context, render
from cutline.components.tuner.table import constants, picture_size, stop_table, totals
from cutline.components.words import advice, findings, tables
from cutline.metrics.analysis import Analysis
from cutline.metrics.stops import CountsByStop, Folding

_MOST_STOPS = 1000
_MOST_COUNTS = 100_000
"""Classes times stops, which bounds the page's size however many classes there are."""
_FIRST_CLASSES = 15


def stops_in_page(analysis: Analysis) -> int:
    classes = len((analysis.multilabel or analysis).classes)
    bulk = 8 if analysis.has_sample_weights else 1  # long decimals pack badly
    counts = 2 * classes + Folding.of(analysis).size ** 2
    return int(np.clip(_MOST_COUNTS // counts // bulk * 2, 24, _MOST_STOPS))


def contents(brief: Brief) -> str:
    """Exactly what a reader of the page can learn."""
    analysis = brief.analysis
    held = (
        "your title and note; the names of the file, the columns in use and the classes; and counts by class"
    )
    if analysis.mode != "labels":
        held += " at each threshold on the slider"
    held += "; the figures for each group, with its name" if brief.groups else ""
    held += "; each model’s name, curves and figures" if brief.comparison else ""
    text = f"The page holds {held}. It holds no row, no id and no other column."
    if analysis.mode == "labels":
        return text
    if len(analysis.sweep.scores) <= stops_in_page(analysis):
        return f"{text} This file is small, so single scores, and their classes, can be read off the curve."
    return (
        f"{text} Where cases are few, as among the highest scores, single scores can be read off the curve."
    )


def page_html(brief: Brief) -> str:
    analysis, report = brief.analysis, brief.report
    others = _other_figures(brief)
    scripted = analysis.mode != "labels" or bool(others)
    with ThreadPoolExecutor(1) as pool:  # packing plotly.js takes as long as all the rest
        plotly = pool.submit(assets.packed_plotly) if scripted else None
        context, data = _still(analysis) if analysis.mode == "labels" else _live(brief)
        script = assets.script("page.js")
        classes = (analysis.multilabel or analysis).classes
        position = {label: code for code, label in enumerate(classes)}
        rows = [(position[row.label], row) for row in report.classes]
        if len(rows) > _FIRST_CLASSES:
            rows.sort(key=lambda row: -row[1].support)
        style = assets.asset("base.css") + resources.files(__package__).joinpath("page.css").read_text(
            "utf-8"
        )
        return render(
            "export/page.html",
            **context,
            brief=brief,
            rows=rows[:_FIRST_CLASSES],
            later_rows=rows[_FIRST_CLASSES:],
            advice=advice,
            findings=findings,
            tables=tables,
            style=style,
            script=script,
            data=assets.packed(assets.as_json(data | {"others": others}).encode()),
            policy=_policy([script.encode(), assets.plotly_source()] if scripted else []),
            plotly=plotly and plotly.result(),
        )


def _policy(scripts: list[bytes]) -> str:
    hashes = [f"'sha256-{base64.b64encode(hashlib.sha256(one).digest()).decode()}'" for one in scripts]
    allowed = " ".join(hashes) or "'none'"
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; img-src data: blob:; "
        "base-uri 'none'; form-action 'none'"
    )


def _other_figures(brief: Brief) -> list[Any]:
    compared = brief.comparison if brief.analysis.mode != "labels" else None
    figures = list(diagnosis.overlaid(compared, 200)) if compared else []
    if brief.groups:
        figures += [
            diagnosis.group_rates(brief.groups, "error_rate"),
            diagnosis.group_rates(brief.groups, "recall"),
        ]
    return [figure | {"layout": figure["layout"] | {"height": 300}} for figure in figures]


def _still(analysis: Analysis) -> tuple[dict[str, Any], dict[str, Any]]:
    cells = CountsByStop(analysis, None).matrices(Folding.of(analysis)).ravel().tolist()
    return {"live": False, "matrix": matrix_context(analysis, cells)}, {}


def _live(brief: Brief) -> tuple[dict[str, Any], dict[str, Any]]:
    analysis, sweep, most = brief.analysis, brief.analysis.sweep, stops_in_page(brief.analysis)
    drawn = brief.stops(_MOST_STOPS)
    thresholds = drawn if most == _MOST_STOPS else brief.stops(most)
    if sweep.at(thresholds[-1]).coverage:
        thresholds = np.append(thresholds, sweep.above_all())  # so that any typed threshold has a stop
    stops = stop_table(analysis, thresholds, with_report=True)
    own = None if brief.point else stop_table(analysis, None, with_report=True)
    home = int(thresholds.searchsorted(brief.point.threshold)) if brief.point else None
    best = brief.tuning.recommended if brief.tuning else None
    recommended = best and [sweep.shown(one) for one in thresholds].index(sweep.shown(best.threshold))
    scores = None
    if len(sweep.scores) <= most and sweep.ceilings is None:
        scores = [float(str(score)) for score in sweep.scores]
    data = {
        "model": {"stops": stops, "totals": totals(analysis), "constants": constants(analysis)},
        "scores": scores,
        "own": own,
        "home": home,
        "recommended": recommended,
        "figures": fixed_figures(analysis, drawn) | target_figures(analysis, drawn, brief.tuning),
    }
    size = picture_size(analysis)
    across = {100: 20, 1000: 50, 10_000: 160}[size]
    context = live_context(analysis, own or stops, home or 0)
    context |= {
        "live": True,
        "across": across,
        "down": -(-size // across),
        "departs": best is not None and recommended != home,
    }
    return context, data
