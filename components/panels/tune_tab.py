"""The first screen: one goal, one number, one sentence."""

import contextlib
import math
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import streamlit as st

from cutline.components.export.brief import fixed_figures, target_figures
from cutline.components.panels import tune_extras
from cutline.components.panels.datasets import Study
from cutline.components.panels.state import Visit
from cutline.components.panels.widgets import widget
from cutline.components.tuner.assets import as_json
from cutline.components.tuner.markup import live_context, render
from cutline.components.tuner.table import constants, stop_table, totals
from cutline.components.words.advice import on_target
from cutline.components.words.formats import count, typed_percent
from cutline.components.words.terms import range_note, start_note
from cutline.metrics.decimals import threshold_text
from cutline.metrics.errors import InputError
from cutline.metrics.targets import ASSURABLE, GOALS, SHARES
from cutline.metrics.tuning import Tuning

_GOALS = (
    ("max_error", "Keep errors under", "%"),
    ("min_recall", "Keep recall at least", "%"),
    ("min_coverage", "Keep coverage at least", "%"),
    ("max_reviews", "Review at most", "of"),
    ("f_beta", "Best F-score, with β =", ""),
    ("youden", "Best Youden’s J", ""),
    ("cost", "Least cost", ""),
)


def show(visit: Visit, study: Study) -> None:
    tuning, threshold = visit.tuning(study), visit.threshold(study)
    figures = study.recent(
        ("figures", tuning.target), lambda: as_json(target_figures(study.analysis, study.stops, tuning))
    )
    data = {
        "fixed": study.once("tuner", lambda: _fixed(study)),
        "figures": figures,
        "state": study.recent(("state", tuning.target, threshold), lambda: _state(study, tuning, threshold)),
        "answers": visit.answered,
    }
    widget("tuner", data, on_request_change=lambda: _hear(visit, study, st.session_state.tuner.request))
    tune_extras.show(visit, study)


def _fixed(study: Study) -> str:
    analysis = study.analysis
    stops = stop_table(analysis, study.stops)
    html = render("tuner/dashboard.html", goals=_GOALS, **live_context(analysis, stops, 0))
    model = {"stops": stops, "totals": totals(analysis), "constants": constants(analysis)}
    return as_json({"html": html, "model": model, "figures": fixed_figures(analysis, study.stops)})


def _state(study: Study, tuning: Tuning, threshold: float | None) -> str:
    analysis, target = study.analysis, tuning.target
    point = analysis.point(threshold)
    offered = {"Safe": tuning.safe, "Observed" if target.goal in ASSURABLE else "Best": tuning.observed}
    if tuning.safe == tuning.observed:
        offered.pop("Observed", None)
    texts = {name: threshold_text(one.threshold) for name, one in offered.items() if one}
    note = start_note(analysis.start) if threshold is None else range_note(analysis, threshold)
    value = (
        typed_percent(target.value).removesuffix("%")
        if target.goal in SHARES
        else threshold_text(target.value)
    )
    return as_json(
        {
            "row": stop_table(analysis, None if point is None else np.array([point.threshold])),
            "goal": target.goal,
            "value": "" if target.goal in ("youden", "cost") else value,
            "volume": count(target.volume or analysis.total) if target.goal == "max_reviews" else "",
            "advice": asdict(on_target(tuning)),
            "offers": [
                {"label": f"Use {name.lower()}: {text}", "threshold": float(text), "text": text}
                for name, text in texts.items()
            ],
            "start": note,
        }
    )


def _hear(visit: Visit, study: Study, request: Any) -> None:
    """A threshold moves the slider there; a goal moves it to what that goal recommends."""
    if not request:
        return
    visit.answered = str(request.get("id"))
    with contextlib.suppress(InputError):  # the widget goes back to what was set before
        if math.isfinite(threshold := request.get("threshold", math.nan)):
            visit.thresholds[study.question] = float(threshold)
        elif (goal := request.get("goal")) in GOALS:
            value = request.get("value", visit.values.get(goal, 0))
            visit.aim(
                replace(visit.target, goal=goal, value=value, costs=visit.costs, volume=request.get("volume"))
            )
            visit.follow_target(study)
            if goal == "cost":
                st.session_state.extra = tune_extras.COSTS
