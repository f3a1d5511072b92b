"""Saving a decision, opening one, and applying it to the open file."""

from functools import partial

import streamlit as st

from cutline.components.export.records import decision_file
from cutline.components.export.sheets import inert
from cutline.components.panels.session import FileState
from cutline.components.panels.widgets import advise, file_button, refuse, say
from cutline.components.sections.decisions import on_drift
from cutline.components.words import advice
from cutline.components.words.advice import Advice
from cutline.loading.applying import Applier
from cutline.loading.decisions import read_decision
from cutline.loading.tables.source import Source
from cutline.metrics.answer import Answer
from cutline.metrics.decision import Decision
from cutline.metrics.errors import InputError

NO_THRESHOLD = "Set a threshold first."


def save_button(answer: Answer, label: str) -> None:
    if (decision := answer.decision) is not None:
        file_button(label, "cutline-decision.json", lambda: decision_file(decision))


def _applier(file: FileState, decision: Decision) -> Applier:
    options = file.options.over(file.dataset.defaults)
    return Applier(decision, file.dataset.files(options)[file.which % len(file.dataset.sources)], options)


def _apply_button(file: FileState, decision: Decision) -> None:
    if len(sources := file.dataset.sources) > 1 and file.fingerprint:
        return
    name = f"decided-{sources[file.which % len(sources)].name}"
    try:
        file_button(
            "Download the rows, each with its decision",
            name,
            lambda: b"".join(_applier(file, decision).rewritten(inert)),
        )
    except InputError as error:
        refuse(error)


def _open_decision(file: FileState, key: str) -> None:
    st.session_state["decisions-opened"] = st.session_state.get("decisions-opened", 0) + 1
    try:
        if given := st.session_state[key]:
            file.open(read_decision(Source(given.name, given.getvalue())))
    except InputError as error:
        st.session_state["decision-problem"] = str(error)


def open_box(file: FileState) -> None:
    key = f"decision-file-{st.session_state.get('decisions-opened', 0)}"
    opened = partial(_open_decision, file, key)
    st.file_uploader("Open a saved decision", key=key, on_change=opened, max_upload_size=16)
    if problem := st.session_state.pop("decision-problem", ""):
        refuse(problem)


def show(file: FileState, answer: Answer) -> None:
    saving, checking = st.columns(2, gap="large")
    with saving:
        say(
            "A decision file holds the threshold, its target and the names of the columns and classes. "
            "Open it here, then upload next month’s cases, with or without their true classes."
        )
        if (decision := answer.decision) is None:
            say(NO_THRESHOLD)
        else:
            if decision.target and not answer.has_several_thresholds and not answer.meets_target:
                advise(
                    Advice(
                        "unsure", advice.on_missed_target(decision.target), "A check will hold it to that."
                    )
                )
            save_button(answer, "Save this decision")
            _apply_button(file, decision)
    with checking:
        open_box(file)


def show_without_labels(file: FileState) -> None:
    assert file.decision is not None
    try:
        advise(on_drift(_applier(file, file.decision).drift()))
    except InputError as error:
        refuse(error)
        return
    _apply_button(file, file.decision)
