"""Ways to pass the result on. Every file is built on its click."""

import time
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import urlencode

import streamlit as st

from cutline.components.export import page, sheets, text
from cutline.components.export.brief import Brief, Origin
from cutline.components.panels.datasets import Study
from cutline.components.panels.state import Visit, link_parameters
from cutline.components.panels.widgets import csv_button, refuse, say
from cutline.loading.grouping import group_columns
from cutline.metrics.errors import InputError

_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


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
    brief = _with_extras(visit, study)

    def latest() -> Brief:
        return replace(brief, title=visit.title, note=visit.note)

    def download(
        label: str, name: str, kind: str, build: Callable[[Brief], bytes], *, main: bool = False
    ) -> None:
        def content() -> bytes:
            # The click that downloads can be the one that ends the typing, and overtake the typed text.
            time.sleep(0.3)
            return build(latest())

        st.download_button(
            label,
            content,
            name,
            kind,
            on_click="ignore",
            type="primary" if main else "secondary",
        )

    with st.container(horizontal=True):
        download(
            "Download the page",
            "cutline-report.html",
            "text/html",
            lambda one: page.page_html(one).encode("utf-8", "replace"),
            main=True,
        )
        download("Excel workbook", "cutline-report.xlsx", _WORKBOOK, sheets.workbook)
        if study.analysis.mode != "labels":
            csv_button(
                "Thresholds as CSV",
                "thresholds",
                lambda: next(one.frame for one in brief.listings() if one.title == "Thresholds"),
            )
    say(f"The page is one file that opens in any browser, with no network. {page.contents(brief)}", "small")
    with st.expander("Summary to paste"):
        st.code(text.summary_text(latest()), None, wrap_lines=True)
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
