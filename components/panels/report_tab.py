"""The classification report and the full matrix, at the current threshold."""

import streamlit as st

from cutline.components.charts.matrix import MOST_CLASSES, confusion_matrix
from cutline.components.panels.datasets import Study
from cutline.components.panels.state import Visit
from cutline.components.panels.widgets import advise, chart, csv_button, glossary, say, table
from cutline.components.words import findings, tables, terms
from cutline.components.words.advice import Advice
from cutline.metrics.report import Confusion

_SHARES: dict[tables.Shares, str] = {
    "counts": "Counts",
    "row": "Share of row",
    "column": "Share of column",
}


def show(visit: Visit, study: Study) -> None:
    analysis, threshold = study.analysis, visit.threshold(study)
    report = study.report(threshold)
    say(findings.on_accuracy(report, analysis), "finding")
    say(terms.NO_SCORES if analysis.mode == "labels" else terms.standpoint(analysis, threshold), "small")
    if warning := findings.on_imbalance(report):
        advise(Advice("unsure", "", warning))
    figures = findings.overall_figures(report, analysis)
    glossary(
        {name: meaning for name, _, meaning in figures},
        {name: findings.figure_text(name, value) for name, value, _ in figures},
    )
    few = len(report.labels) <= 8
    table(tables.class_table(report, with_averages=few))
    if not few:
        table(tables.average_table(report))
    with st.expander("What these terms mean", expanded=len(report.labels) <= 5):
        glossary(findings.report_terms(report, analysis))
    csv_button("Report as CSV", "report", lambda: tables.class_table(report, with_averages=True).frame)
    if report.confusion is not None:
        _matrix(report.confusion, analysis.positive)


def matrix_title(confusion: Confusion, most: int = MOST_CLASSES) -> str:
    size = len(confusion.labels)
    return "Confusion matrix" + (
        f": the classes in the commonest mistakes, of {size:,}" if size > most else ""
    )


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
