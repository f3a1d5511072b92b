"""The page: a sidebar for the file, and tabs that are worked out only when opened."""

import streamlit as st

from cutline.components.panels import compare_tab, memory, mistakes_tab, report_tab, tune_tab
from cutline.components.panels.datasets import Study
from cutline.components.panels.read_as_panel import Pickers, preview
from cutline.components.panels.share_dialog import share
from cutline.components.panels.source_panel import choose_dataset, study_with_progress
from cutline.components.panels.state import Visit, current_visit, link_parameters
from cutline.components.panels.widgets import prepare_page, refuse
from cutline.loading.choices import UnsureError
from cutline.metrics.errors import InputError

_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><path d="M3 26Q22 25 28 5" fill="none" '
    'stroke="#dd5f0b" stroke-width="4"/><path d="M19 3v26" stroke="#a864c4" stroke-width="4"/></svg>'
)


def dashboard() -> None:
    st.set_page_config("Cutline", _ICON, "wide", 290)
    prepare_page()
    visit, study, problem = current_visit(), None, ""
    main = st.container(gap="xsmall")
    with st.sidebar:
        dataset, doubt = choose_dataset(visit), None
    try:
        with main:
            study = study_with_progress(visit, dataset)
    except UnsureError as error:
        doubt = error.doubt
        problem = f"{doubt.text} Choose it in the sidebar."
    except InputError as error:
        problem = str(error)
    except MemoryError:
        problem = "This file does not fit in memory. Reduce it with cutline summarize."
    with st.sidebar:
        (pickers := Pickers(visit, dataset, study)).show()
    with main:
        with st.container(gap="xsmall") if problem or _has_doubts(study) else st.empty():
            if doubt and doubt.option == "variants":
                pickers.ask_about(doubt)
            elif problem:
                refuse(problem)
                if pickers.table:
                    preview(pickers.table)
            elif _has_doubts(study):
                pickers.ask_about_doubts()
        if study is not None:
            _tabs(visit, study)
    st.query_params.from_dict(link_parameters(visit, study))
    memory.forget_past_widgets()


def _has_doubts(study: Study | None) -> bool:
    return study is not None and bool(study.reading.findings.doubts or study.reading.backwards_remedy)


def _tabs(visit: Visit, study: Study) -> None:
    tabs = {"Tune": tune_tab, "Report": report_tab, "Mistakes": mistakes_tab, "Compare": compare_tab}
    if study.analysis.mode == "labels":
        del tabs["Tune"]
    if not study.others:
        del tabs["Compare"]
    with st.container(key="main", gap=None):
        if st.button("Share", key="share", type="primary"):
            share(visit, study)
        for name, tab in zip(tabs, st.tabs(list(tabs), key="tab", on_change="rerun"), strict=True):
            if tab.open:
                with tab:
                    try:
                        tabs[name].show(visit, study)
                    except InputError as error:
                        refuse(error)
