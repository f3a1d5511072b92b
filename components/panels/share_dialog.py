"""Ways to pass the result on. Every file is built on its click."""

from dataclasses import replace

import streamlit as st

from cutline.components.export import page, text
from cutline.components.export.formats import exported
from cutline.components.export.shared import SharedAnswer
from cutline.components.export.sheets import csv_bytes
from cutline.components.panels.links import query_of
from cutline.components.panels.recall import remember, sample_link
from cutline.components.panels.session import FileState, Session
from cutline.components.panels.widgets import file_button, refuse, say
from cutline.components.sections.views import VIEWS, offered
from cutline.metrics.answer import Answer
from cutline.metrics.errors import InputError


@st.dialog("Share", width="medium")
def share(session: Session) -> None:
    file = session.file
    keys = f"title-{file.key}", f"note-{file.key}"

    def typed() -> None:
        file.title, file.note = (st.session_state[key] for key in keys)

    st.text_input("Title", file.title, key=keys[0], on_change=typed, placeholder="What is this about?")
    hint = "What do you recommend?"
    st.text_area("Note for the reader", file.note, 80, key=keys[1], on_change=typed, placeholder=hint)
    try:
        answer = _with_extras(file, file.answer())
        _downloads(SharedAnswer(answer, file.title, file.note))
    except InputError as error:
        refuse(error)
        return
    if file.fingerprint:
        say("There is no link to share, because an upload stays with its own tab. Send the page.", "small")
    else:
        say("This link opens the same view, for anyone who can reach this server:", "small")
        address = f"{(st.context.url or '').rstrip('/')}/?{query_of(sample_link(session, answer))}"
        st.code(address, None, wrap_lines=True)
    remember(session, answer, "dialog")


def _downloads(shared: SharedAnswer) -> None:
    summary = text.summary_text(shared)
    with st.container(horizontal=True):
        file_button("Download the page", "cutline-report.html", lambda: exported(shared, "html"), main=True)
        file_button("Excel workbook", "cutline-report.xlsx", lambda: exported(shared, "xlsx"))
        if shared.answer.analysis.has_threshold:
            file_button(
                "Thresholds as CSV", "cutline-thresholds.csv", lambda: csv_bytes(shared.thresholds.frame)
            )
    say(f"The page is one file that opens in any browser, with no network. {page.contents(shared)}", "small")
    with st.expander("Summary to paste"):
        st.code(summary, None, wrap_lines=True)


def _with_extras(file: FileState, answer: Answer) -> Answer:
    """Only what is chosen here is added, since a group's name could be private."""
    columns, column = file.study.reading.group_columns, None
    if columns:
        column = st.selectbox("Add the figures by group", columns, None, placeholder="No groups")
    views = st.multiselect(
        "Add further views", offered(answer), format_func=lambda name: VIEWS[name].label, placeholder="None"
    )
    if not (answer.models and st.checkbox("Add the comparison of models")):
        answer = replace(answer, models=None)
    return answer.but(by=column, views=frozenset(views))
