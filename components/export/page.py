"""The shared page: one HTML file that needs no network and makes no request."""

import base64
import hashlib
from concurrent.futures import ThreadPoolExecutor
from importlib import resources
from typing import Any

import numpy as np

from cutline.components.charts.style import with_height
from cutline.components.export.brief import brief_context, several_context
from cutline.components.export.shared import SharedAnswer
from cutline.components.export.what_if import what_if_data, with_a_goal
from cutline.components.tuner import assets
from cutline.components.tuner.markup import live_context, matrix_context, render
from cutline.components.words import findings
from cutline.components.words.terms import standpoint
from cutline.metrics.analysis import Analysis
from cutline.metrics.answer import Answer
from cutline.metrics.ladder import ladder_for
from cutline.metrics.stops import CountsByStop, MatrixLayout

_MOST_STOPS = 1000
_MOST_COUNTS = 100_000
"""Classes times stops, which bounds the page's size however many classes there are."""
_FIRST_CLASSES = 15


def stops_in_page(analysis: Analysis) -> int:
    classes = len((analysis.multilabel or analysis).classes)
    bulk = 8 if analysis.has_sample_weights else 1  # long decimals pack badly
    counts = 2 * classes + MatrixLayout.of(analysis).size ** 2
    return int(np.clip(_MOST_COUNTS // counts // bulk * 2, 24, _MOST_STOPS))


def contents(shared: SharedAnswer) -> str:
    """Exactly what a reader of the page can learn."""
    answer, analysis = shared.answer, shared.answer.analysis
    held = "your title and note; the names of the file, the columns in use and the classes; counts by class"
    if analysis.has_threshold:
        held += " at each threshold on the slider; the scores at even steps of rank, for the decision file"
    held += (
        "; the figures for each group, with its name"
        if answer.question.by or answer.has_several_thresholds or analysis.is_classless
        else ""
    )
    held += "; each model’s name, curves and figures" if answer.models else ""
    text = f"The page holds {held}. It holds no row, no id and no other column."
    if not analysis.has_threshold:
        return text
    if len(analysis.sweep.scores) <= stops_in_page(analysis):
        return f"{text} This file is small, so single scores, and their classes, can be read off the curve."
    return (
        f"{text} Where cases are few, as among the highest scores, single scores can be read off the curve."
    )


def page_html(shared: SharedAnswer) -> str:
    answer, analysis, report = shared.answer, shared.answer.analysis, shared.answer.report
    sections = [
        (section, section.figures()) for section in sorted(shared.sections, key=lambda one: not one.leads)
    ]
    others = [with_height(one) for _, own in sections for one in own.values()]
    is_live = analysis.has_threshold and not answer.has_several_thresholds
    scripted = is_live or bool(others)
    with ThreadPoolExecutor(1) as pool:  # packing plotly.js takes as long as all the rest
        plotly = pool.submit(assets.packed_plotly) if scripted else None
        context, data = _live(answer) if is_live else _still(answer)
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
            shared=shared,
            sections=sections,
            rows=rows[:_FIRST_CLASSES],
            later_rows=rows[_FIRST_CLASSES:],
            findings=findings,
            standpoint=standpoint(answer),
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


def _still(answer: Answer) -> tuple[dict[str, Any], dict[str, Any]]:
    analysis, layout, each = answer.analysis, MatrixLayout.of(answer.analysis), answer.thresholds_by_class
    if answer.has_several_thresholds:
        cells = layout.matrix(analysis, answer.answers)
        cells = cells if each is not None or analysis.leaves_cases_open else cells[:, :-1]
    else:
        cells = CountsByStop(analysis, None).matrices(layout)
    matrix = matrix_context(analysis, cells.ravel().tolist(), with_review=each is not None)
    context = several_context(answer) if answer.has_several_thresholds else {}
    return context | {"live": False, "matrix": matrix}, {}


def _live(answer: Answer) -> tuple[dict[str, Any], dict[str, Any]]:
    asked = with_a_goal(answer)
    ladder = ladder_for(asked, stops_in_page(asked.analysis))
    data = what_if_data(asked, ladder)
    view = data["views"][-1]
    index = int(ladder.stops.searchsorted(asked.point.threshold)) if asked.point else 0
    context = live_context(asked.analysis, view["stops"] if asked.point else view["own"], index)
    return context | {"live": True} | brief_context(asked, data), {"whatIf": data}
