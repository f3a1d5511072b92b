"""Where the classifier fails. Only the views that the file supports are offered."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from cutline.components.charts import diagnosis
from cutline.components.panels.controls import pick
from cutline.components.panels.session import FileState, Session
from cutline.components.panels.widgets import chart, csv_button, say, show_section, table
from cutline.components.sections import errors, groups
from cutline.components.sections.views import VIEWS, offered
from cutline.components.words import findings, tables
from cutline.metrics import mistakes
from cutline.metrics.answer import Answer
from cutline.metrics.arrays import Ints
from cutline.metrics.errors import counted
from cutline.metrics.predictions import Predictions

_ROWS_SHOWN = 500
Pane = Callable[[FileState, Answer], None]


def show(session: Session, answer: Answer) -> None:
    names = [name for name in offered(answer) if VIEWS[name].tab == "Mistakes"]
    views: dict[str, Pane] = {
        VIEWS[name].label: _confusions if name == "confusions" else partial(_as_it_is, name) for name in names
    }
    if mistakes.has_score_for_each_class(answer.cases.predictions):
        views["Two classes"] = _separation
    if session.file.study.reading.group_columns:
        views["Groups"] = _groups
    chosen = first = next(iter(views))
    if len(views) > 1:
        how: dict[str, Any] = {"key": "view", "label_visibility": "collapsed", "persist_state": "session"}
        chosen = st.segmented_control("View", views, default=first, required=True, **how) or first
    views[chosen](session.file, answer)


def _as_it_is(name: str, _: FileState, answer: Answer) -> None:
    if section := VIEWS[name].build(answer):
        show_section(section)


def _confusions(file: FileState, answer: Answer) -> None:
    section, analysis, confusion = errors.confusions(answer), answer.analysis, answer.report.confusion
    assert confusion is not None
    hint = "Click a cell to list its rows: the most confident mistakes are often wrong labels."
    show_section(replace(section, notes=[" ".join([hint, *section.notes])], figures=dict, tables=()))
    labels, columns = confusion.labels, tables.matrix_columns(confusion)
    keys = [f"{side}-{hash((file.key, file.meaning, tuple(columns)))}" for side in ("true", "answer")]

    def clicked(row: int, column: int) -> None:
        st.session_state.update({keys[0]: labels[row], keys[1]: columns[column]})

    if keys[0] not in st.session_state:
        worst = [(pair.true, pair.predicted) for pair in mistakes.confused_pairs(confusion, 1)]
        st.session_state.update(dict(zip(keys, worst[0] if worst else labels[:1] * 2, strict=True)))
    left, right = st.columns([3, 2] if len(columns) > 5 else 2, gap="medium")
    with left:
        for title, figure in section.figures().items():
            chart(figure, title, "mistakes-matrix", clicked)
    with right:
        for listing in section.tables:
            table(listing)
    with st.container(horizontal=True):
        true = st.selectbox("Rows that really are", labels, key=keys[0])
        said = st.selectbox("and were answered", columns, key=keys[1])
    code = analysis.classes.index(said) if said in labels else len(analysis.classes)
    list_rows(file, mistakes.cases_in_cell(analysis, analysis.classes.index(true), code, answer.answers))


def list_rows(file: FileState, cases: Ints) -> None:
    reading = file.study.reading
    rows, columns = reading.table_rows[cases], reading.table.columns
    order = ", the most confident first" * reading.analysis.has_threshold
    shown = f" The first {_ROWS_SHOWN} are shown." * (len(rows) > _ROWS_SHOWN)
    say(f"{counted(len(rows), 'row')}{order}.{shown}", "small")
    if len(rows):
        first = reading.table.cells(columns[:200], rows[:_ROWS_SHOWN]).astype("string")
        st.dataframe(first, hide_index=True, height=min(len(rows), 9) * 35 + 38, placeholder="")
        csv_button("These rows as CSV", "rows", lambda: file.study.reading.table.cells(columns, rows))


def _separation(_: FileState, answer: Answer) -> None:
    predictions, confusion = answer.cases.predictions, answer.report.confusion
    assert isinstance(predictions, Predictions)
    classes, slot = predictions.classes, st.container()
    pairs = [(one.true, one.predicted) for one in mistakes.confused_pairs(confusion, 1)] if confusion else []
    usual = pairs[0] if pairs and set(pairs[0]) <= set(classes) else classes[:2]
    with st.container(horizontal=True):
        first, second = (
            st.selectbox(label, classes, classes.index(one))
            for label, one in zip(("One class", "The other"), usual, strict=True)
        )
    if first == second:
        say("Choose two different classes.")
        return
    found = answer.remember(
        ("separation", first, second),
        lambda: mistakes.separation(predictions, classes.index(first), classes.index(second)),
    )
    with slot:
        say(findings.on_separation(found), "finding")
        say(
            "Each dot is a case, up to 1,000 of each class. "
            "Those on the wrong side of the dashed line overlap.",
            "small",
        )
    chart(diagnosis.separation_plot(found), "Score against score", "separation")


def _groups(file: FileState, answer: Answer) -> None:
    columns = file.study.reading.group_columns
    column = answer.question.by if answer.question.by in columns else columns[0]
    pick("Group by", {name: name for name in columns}, column, lambda name: file.ask(by=name), width=320)
    if section := groups.by_group(answer.but(by=column)):
        show_section(section)
