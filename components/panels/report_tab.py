"""The classification report and the full matrix, at the current threshold."""

from dataclasses import replace
from typing import Any

import streamlit as st

from cutline.components.charts.matrix import confusion_matrix, matrix_title
from cutline.components.panels import gate_panel
from cutline.components.panels.session import Session
from cutline.components.panels.widgets import advise, chart, csv_button, glossary, say, show_section, table
from cutline.components.sections.views import VIEWS, offered
from cutline.components.words import findings, tables, terms, weakness
from cutline.components.words.advice import Advice
from cutline.metrics.answer import Answer
from cutline.metrics.report import Confusion, Report

_FIRST, _GATE = "Figures", "Requirements"
_SHARES: dict[tables.Shares, str] = {
    "counts": "Counts",
    "row": "Share of row",
    "column": "Share of column",
}


def show(session: Session, answer: Answer) -> None:
    further = {VIEWS[name].label: VIEWS[name] for name in offered(answer) if VIEWS[name].tab == "Report"}
    labels = [_FIRST, *further, _GATE]
    how: dict[str, Any] = {"key": "report-view", "label_visibility": "collapsed", "persist_state": "session"}
    chosen = st.segmented_control("View", labels, default=_FIRST, required=True, **how)
    if chosen == _GATE:
        gate_panel.show(session.file, answer)
    elif chosen in further and (section := further[chosen].build(answer)):
        show_section(section)
    else:
        _report(answer)


def _report(answer: Answer) -> None:
    analysis, report = answer.analysis, answer.report
    say(findings.on_accuracy(report, analysis), "finding")
    say(terms.standpoint(answer) or terms.NO_SCORES, "small")
    if warning := findings.on_imbalance(report):
        advise(Advice("unsure", "", warning))
    if report.labels:
        _classes(report)
    figures = findings.overall_figures(report, analysis)
    glossary(
        {name: meaning for name, _, meaning in figures},
        {name: findings.figure_text(name, value) for name, value, _ in figures},
    )
    if not report.labels:
        return
    table(tables.average_table(report))
    with st.expander("What these terms mean", expanded=len(report.labels) <= 5):
        glossary(findings.report_terms(report, analysis))
    if report.confusion is not None:
        _matrix(report.confusion, analysis.positive)


def _classes(report: Report) -> None:
    """The averages have a table of their own, so that sorting cannot mix them in."""
    listing, order = tables.class_table(report), weakness.weakest_first(report)
    shades = {name: [own[at] for at in order] for name, own in weakness.shades(report).items()}
    say(weakness.on_weakest(report))
    ordered = replace(listing, frame=listing.frame.iloc[order].reset_index(drop=True))
    table(ordered, whole=tables.class_table(report, with_averages=True), shades=shades)


def _matrix(confusion: Confusion, positive: str | None) -> None:
    shares = st.segmented_control(
        "The matrix shows",
        _SHARES,
        default="counts",
        required=True,
        format_func=_SHARES.__getitem__,
        key="shares",
        persist_state="session",
    )
    with st.container(width=640 if len(confusion.labels) <= 4 else "stretch"):
        chart(
            confusion_matrix(confusion, positive, shares or "counts"),
            matrix_title(confusion),
            "report-matrix",
        )
    csv_button(
        "Whole matrix as CSV", "matrix", lambda: tables.matrix_table(confusion, shares or "counts").frame
    )
