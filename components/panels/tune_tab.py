"""The first screen: one goal, one number, one sentence."""

import contextlib
import math
from dataclasses import asdict
from typing import Any

import numpy as np
import streamlit as st

from cutline.components.charts.curves import fixed_figures, target_figures
from cutline.components.panels import segment_panel, tune_extras
from cutline.components.panels.session import Session
from cutline.components.panels.widgets import advise, show_section, widget
from cutline.components.sections import decisions
from cutline.components.sections.views import several_thresholds
from cutline.components.tuner.assets import as_json
from cutline.components.tuner.markup import goals_for, live_context, render
from cutline.components.tuner.table import constants, stop_table, totals
from cutline.components.words import advice
from cutline.components.words.formats import count, typed_percent
from cutline.components.words.terms import accepts_everything, range_note, start_note
from cutline.metrics.analysis import Analysis
from cutline.metrics.answer import Answer
from cutline.metrics.arrays import Floats
from cutline.metrics.decimals import threshold_text
from cutline.metrics.errors import InputError
from cutline.metrics.goals import GOALS
from cutline.metrics.stops import choose_stops


def show(session: Session, answer: Answer) -> None:
    file = session.file
    with st.container(gap="xsmall"):
        if verdict := decisions.check(answer):
            with st.container(horizontal=True, vertical_alignment="center"):
                advise(verdict.finding)
                st.button("Close the decision", on_click=file.open, args=[None])
    if answer.has_several_thresholds:
        for section in several_thresholds(answer):
            show_section(section)
        st.button("Back to one threshold", on_click=file.cut_at, args=[None])
    else:
        widget("tuner", _tuner(session, answer), on_request_change=lambda: _hear(session))
    hints = st.container(gap="xsmall")
    tune_extras.show(session, answer)
    with hints:  # last, so that nothing waits for them
        segment_panel.offer(file, answer)


def _tuner(session: Session, answer: Answer) -> dict[str, Any]:
    analysis, question, recent = answer.analysis, answer.question, answer.remember
    start, share = analysis.start.threshold, question.positive_share
    stops = recent(
        ("stops", share), lambda: choose_stops(analysis.sweep, keep=[] if start is None else [start])
    )
    return {
        "fixed": recent(("tuner", share), lambda: _fixed(analysis, stops)),
        "figures": recent(
            ("figures", question.target, share),
            lambda: as_json(target_figures(analysis, stops, answer.tuning)),
        ),
        "state": _state(answer),
        "answers": session.answered,
        **session.stamp,
        "about": repr((session.file.fingerprint or session.file.key, session.file.meaning)),
    }


def _fixed(analysis: Analysis, stops: Floats) -> str:
    table = stop_table(analysis, stops)
    html = render("tuner/dashboard.html", goals=goals_for(analysis), **live_context(analysis, table, 0))
    model = {"stops": table, "totals": totals(analysis), "constants": constants(analysis)}
    return as_json({"html": html, "model": model, "figures": fixed_figures(analysis, stops)})


def _state(answer: Answer) -> str:
    analysis, question, point, threshold = answer.analysis, answer.question, answer.point, answer.threshold
    unit = GOALS[question.goal or "max_error"].unit
    value = typed_percent(question.value)[:-1] if unit == "share" else threshold_text(question.value)
    row = answer.remember(
        ("row", point and point.threshold, question.positive_share),
        lambda: stop_table(analysis, np.array([point.threshold]) if point else None),
    )
    return as_json(
        {
            "row": row,
            "goal": question.goal,
            "value": value if unit else "",
            "volume": count(question.volume or analysis.total) if unit == "cases" else "",
            "advice": asdict(advice.on_question(answer)),
            "offers": _offers(answer),
            "start": start_note(analysis.start) if threshold is None else range_note(analysis, threshold),
        }
    )


def _offers(answer: Answer) -> list[dict[str, Any]]:
    if answer.tuning is None or (best := answer.tuning.recommended) is None:
        return []
    text, question = threshold_text(best.threshold), answer.question
    label = "Accept everything" if accepts_everything(answer.analysis, best.threshold) else f"Use {text}"
    return [{"label": label, "text": text, "request": {"goal": question.goal, "value": question.value}}]


def _hear(session: Session) -> None:
    """A threshold moves the slider there; a goal moves it to what that goal recommends."""
    if not (request := st.session_state.tuner.request):
        return
    file, session.answered = session.file, str(request.get("id"))
    with contextlib.suppress(InputError, TypeError):  # the widget goes back to what was set before
        if math.isfinite(threshold := request.get("threshold", math.nan)):
            file.cut_at(float(threshold))
            return
        file.aim(request.get("goal"), request.get("value"))
        file.ask(volume=request.get("volume", file.question.volume))
        if file.question.goal == "cost":
            st.session_state.extra = tune_extras.COSTS
