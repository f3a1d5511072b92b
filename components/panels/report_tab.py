"""The classification report and the full matrix, at the current threshold."""

import streamlit as st

from cutline.components.charts.matrix import confusion_matrix, matrix_title
from cutline.components.panels.session import Session
from cutline.components.panels.widgets import advise, chart, csv_button, glossary, say, table
from cutline.components.words import findings, tables, terms
from cutline.components.words.advice import Advice
from cutline.metrics.answer import Answer
from cutline.metrics.report import Confusion

_SHARES: dict[tables.Shares, str] = {
    "counts": "Counts",
    "row": "Share of row",
    "column": "Share of column",
}


def show(_: Session, answer: Answer) -> None:
    analysis, report = answer.analysis, answer.report
    say(findings.on_accuracy(report, analysis), "finding")
    say(terms.standpoint(answer) or terms.NO_SCORES, "small")
    if warning := findings.on_imbalance(report):
        advise(Advice("unsure", "", warning))
    figures = findings.overall_figures(report, analysis)
    glossary(
        {name: meaning for name, _, meaning in figures},
        {name: findings.figure_text(name, value) for name, value, _ in figures},
    )
    few = len(report.labels) <= 8
    table(tables.class_table(report, with_averages=few), whole=tables.class_table(report, with_averages=True))
    if not few:
        table(tables.average_table(report))
    with st.expander("What these terms mean", expanded=len(report.labels) <= 5):
        glossary(findings.report_terms(report, analysis))
    if report.confusion is not None:
        _matrix(report.confusion, analysis.positive)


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
