"""Ways to pass the result on. Every file is built on its click."""

from dataclasses import replace
from urllib.parse import urlencode

import streamlit as st

from cutline.components.export import page, text
from cutline.components.export.brief import Brief, Origin
from cutline.components.export.formats import exported
from cutline.components.panels.datasets import Study
from cutline.components.panels.state import Visit, link_parameters
from cutline.components.panels.widgets import csv_button, file_button, refuse, say
from cutline.loading.grouping import group_columns
from cutline.metrics.errors import InputError


@st.dialog("Share", width="medium")
def share(visit: Visit, study: Study) -> None:
    def typed() -> None:
        visit.title, visit.note = st.session_state["share-title"], st.session_state["share-note"]

    st.text_input("Title", visit.title, key="share-title", on_change=typed, placeholder="What is this about?")
    st.text_area(
        "Note for the reader",
        visit.note,
        80,
        key="share-note",
        on_change=typed,
        placeholder="What do you recommend?",
    )
    brief = replace(_with_extras(visit, study), title=visit.title, note=visit.note)
    with st.container(horizontal=True):
        file_button("Download the page", "cutline-report.html", lambda: exported(brief, "html"), main=True)
        file_button("Excel workbook", "cutline-report.xlsx", lambda: exported(brief, "xlsx"))
        if study.analysis.mode != "labels":
            csv_button(
                "Thresholds as CSV",
                "thresholds",
                lambda: next(one.frame for one in brief.listings() if one.title == "Thresholds"),
            )
    say(f"The page is one file that opens in any browser, with no network. {page.contents(brief)}", "small")
    with st.expander("Summary to paste"):
        st.code(text.summary_text(brief), None, wrap_lines=True)
    if visit.upload:
        say("There is no link to share, because an upload is never stored. Send the page instead.", "small")
    else:
        say("This link opens the same view, for anyone who can reach this server:", "small")
        st.code(
            f"{(st.context.url or '').rstrip('/')}/?{urlencode(link_parameters(visit, study), doseq=True)}",
            None,
            wrap_lines=True,
        )


def _with_extras(visit: Visit, study: Study) -> Brief:
    threshold = visit.threshold(study)
    tuning = None if study.analysis.mode == "labels" else visit.tuning(study)
    brief = Brief(study.analysis, Origin.of(study.reading), threshold, tuning)
    columns = study.once("group columns", lambda: group_columns(study.reading))
    try:
        if columns and (
            column := st.selectbox("Add the figures by group", columns, None, placeholder="No groups")
        ):
            brief = replace(brief, groups=study.groups(column, threshold))
        if study.others and st.checkbox("Add the comparison of models"):
            brief = replace(brief, comparison=study.comparison(visit.values["max_error"]))
    except InputError as error:
        refuse(error)
    return brief
