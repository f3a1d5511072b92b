"""Where the classifier fails. Only the views that the file supports are offered."""

from collections.abc import Callable

import streamlit as st

from cutline.components.charts import diagnosis
from cutline.components.charts.matrix import confusion_matrix
from cutline.components.panels.datasets import Study
from cutline.components.panels.report_tab import matrix_title
from cutline.components.panels.state import Visit
from cutline.components.panels.widgets import advise, chart, csv_button, say, table
from cutline.components.words import findings, tables, terms
from cutline.components.words.advice import Advice
from cutline.components.words.formats import count, count_of, named
from cutline.loading.grouping import group_columns
from cutline.metrics import mistakes
from cutline.metrics.calibration import calibration, can_calibrate, faults
from cutline.metrics.errors import counted
from cutline.metrics.predictions import Predictions

_ROWS_SHOWN = 500


def show(visit: Visit, study: Study) -> None:
    analysis, predictions = study.analysis, study.reading.predictions
    views: dict[str, Callable[[Visit, Study], None]] = {"Confusions": _confusions}
    if analysis.multilabel is not None:
        views = {"Weakest labels": _weakest_labels}
    if mistakes.has_score_for_each_class(predictions):
        views["Two classes"] = _separation
    if can_calibrate(analysis) or (analysis.mode != "labels" and _faults(visit, study)):
        views["Scores"] = _scores
    if study.once("group columns", lambda: group_columns(study.reading)):
        views["Groups"] = _groups
    chosen = next(iter(views))
    if len(views) > 1:
        chosen = (
            st.segmented_control(
                "View",
                views,
                default=chosen,
                required=True,
                key="view",
                label_visibility="collapsed",
                persist_state="session",
            )
            or chosen
        )
    views[chosen](visit, study)


def _standpoint(visit: Visit, study: Study, more: str) -> None:
    where = (
        "" if study.analysis.mode == "labels" else terms.standpoint(study.analysis, visit.threshold(study))
    )
    say(f"{more} {where}", "small")


def _confusions(visit: Visit, study: Study) -> None:
    analysis, threshold = study.analysis, visit.threshold(study)
    confusion = study.report(threshold).confusion
    assert confusion is not None
    pairs = mistakes.confused_pairs(confusion, 200)
    say(findings.on_confusions(pairs), "finding")
    _standpoint(
        visit, study, "Click a cell to list its rows: the most confident mistakes are often wrong labels."
    )
    answers = tables.matrix_columns(confusion)
    keys = [f"{side}-{hash((study.question, tuple(answers)))}" for side in ("true", "answer")]

    def clicked(row: int, column: int) -> None:
        st.session_state.update({keys[0]: confusion.labels[row], keys[1]: answers[column]})

    if keys[0] not in st.session_state:
        worst = (pairs[0].true, pairs[0].predicted) if pairs else (answers[0], answers[0])
        st.session_state.update(dict(zip(keys, worst, strict=True)))
    left, right = st.columns([3, 2] if len(answers) > 5 else 2, gap="medium")
    with left:
        chart(
            confusion_matrix(confusion, analysis.positive, most=20),
            matrix_title(confusion, 20),
            "mistakes-matrix",
            clicked,
        )
    with right:
        if pairs:
            table(tables.confused_table(pairs))
    with st.container(horizontal=True):
        true, answer = (
            st.selectbox("Rows that really are", confusion.labels, key=keys[0]),
            st.selectbox("and were answered", answers, key=keys[1]),
        )
    code = analysis.classes.index(answer) if answer in confusion.labels else len(analysis.classes)
    source = study.reading.table
    rows = study.reading.table_rows[
        mistakes.cases_in_cell(analysis, analysis.classes.index(true), code, threshold)
    ]
    shown = f" The first {_ROWS_SHOWN} are shown." * (len(rows) > _ROWS_SHOWN)
    say(
        f"{counted(len(rows), 'row')}{', the most confident first' * (analysis.mode != 'labels')}.{shown}",
        "small",
    )
    if len(rows):
        st.dataframe(
            source.cells(source.columns[:200], rows[:_ROWS_SHOWN]).astype("str"),
            hide_index=True,
            height=min(len(rows), 9) * 35 + 38,
        )
        csv_button("These rows as CSV", "rows", lambda: source.cells(source.columns, rows))


def _weakest_labels(visit: Visit, study: Study) -> None:
    listing = tables.label_mistake_table(study.report(visit.threshold(study)))
    label, missed, wrong = listing.frame.iloc[0, :3]
    say(
        f"{named(label)} has the most mistakes: missed {count_of(missed, 'time')}, "
        f"and given wrongly {count(wrong)}.",
        "finding",
    )
    _standpoint(visit, study, "Choose a label as the positive class in the sidebar to list its rows.")
    table(listing, 15)


def _separation(visit: Visit, study: Study) -> None:
    predictions = study.reading.predictions
    assert isinstance(predictions, Predictions)
    classes, slot = predictions.classes, st.container()
    confusion = study.report(None).confusion
    worst = (
        [
            pair
            for pair in mistakes.confused_pairs(confusion, 1)
            if {pair.true, pair.predicted} <= set(classes)
        ]
        if confusion
        else []
    )
    usual = (worst[0].true, worst[0].predicted) if worst else classes[:2]
    with st.container(horizontal=True):
        first, second = (
            st.selectbox(label, classes, classes.index(one))
            for label, one in zip(("One class", "The other"), usual, strict=True)
        )
    if first == second:
        say("Choose two different classes.")
        return
    found = study.recent(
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


def _faults(visit: Visit, study: Study) -> list[str]:
    limit = visit.values["max_error"]
    return study.recent(
        ("faults", limit), lambda: list(map(findings.on_fault, faults(study.analysis, limit)))
    )


def _scores(visit: Visit, study: Study) -> None:
    found = study.once("calibration", lambda: calibration(study.analysis))
    problems = _faults(visit, study)
    say(findings.on_calibration(found) if found else problems[0], "finding")
    for problem in problems if found else problems[1:]:
        advise(Advice("unsure", "", problem))
    if found is None:
        say("There is no reliability diagram, since that needs each case’s own probability.", "small")
        return
    none = "No tie at the top, error floor or confident mistakes stand in the way of your error target."
    say(f"{findings.on_proper_scores(found)} {'' if problems else none}", "small")
    with st.container(width=760):
        chart(diagnosis.reliability(found), "Reliability: the score against what happened", "reliability")


def _groups(visit: Visit, study: Study) -> None:
    columns, slot = study.once("group columns", lambda: group_columns(study.reading)), st.container()
    usual = columns.index(visit.group) if visit.group in columns else 0
    key = f"group-{hash(tuple(columns))}"
    visit.group = column = st.selectbox("Group by", columns, usual, key=key, width=320)
    found = study.groups(column, visit.threshold(study))
    with slot:
        say(findings.on_groups(found), "finding")
        _standpoint(
            visit,
            study,
            "A filled diamond differs from the other groups beyond chance; lines are 95% ranges.",
        )
    left, right = st.columns(2, gap="medium")
    with left:
        chart(diagnosis.group_rates(found, "error_rate"), "Error rate", "group-errors")
    with right:
        chart(diagnosis.group_rates(found, "recall"), "Recall", "group-recalls")
    listing = tables.group_table(found)
    table(listing)
    csv_button("Groups as CSV", "groups", lambda: listing.frame)
