"""The page: a sidebar for the file, and tabs that are worked out only when opened."""

from collections.abc import Callable

import streamlit as st

from cutline.components.panels import label_desk, label_page, mistakes_tab, report_tab, tune_tab
from cutline.components.panels.questions_panel import explain, warn_if_backwards
from cutline.components.panels.read_as_panel import show_pickers
from cutline.components.panels.recall import current_session, heartbeat, remember
from cutline.components.panels.session import Session
from cutline.components.panels.share_dialog import share
from cutline.components.panels.source_panel import choose_file, read_with_progress
from cutline.components.panels.widgets import prepare_page, refuse, show_section
from cutline.components.sections.models import comparison
from cutline.metrics.answer import Answer
from cutline.metrics.errors import InputError

_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><path d="M3 26Q22 25 28 5" fill="none" '
    'stroke="#dd5f0b" stroke-width="4"/><path d="M19 3v26" stroke="#a864c4" stroke-width="4"/></svg>'
)


def dashboard() -> None:
    st.set_page_config("Cutline", _ICON, "wide", 290)
    prepare_page()
    session, answer = current_session(), None
    main = st.container(gap="xsmall")
    with st.sidebar:
        choose_file(session)
    with main:
        messages = st.container(gap="xsmall")
        with messages:
            unlabelled = label_desk.is_chosen(session.file)
            try:
                if not unlabelled:
                    answer = read_with_progress(session)
                    warn_if_backwards(session.file)
            except InputError as error:
                if not (unlabelled := label_desk.is_implied(session.file)):
                    explain(session.file, error)
                    label_page.offer(session.file)
            except MemoryError:
                refuse("This file does not fit in memory. Reduce it with cutline summarize.")
    with st.sidebar:
        settled = label_desk.settled_options(session.file) if unlabelled else None
        show_pickers(session.file, is_read=answer is not None, settled=settled)
    if unlabelled:
        with main:
            label_page.show(session)
    if answer is not None:
        with main:
            _tabs(session, answer)
    remember(session, answer)
    with st.container(key="remember-pulse"):
        heartbeat(session)


def _compare(_: Session, answer: Answer) -> None:
    if section := comparison(answer):
        show_section(section)


def _tabs(session: Session, answer: Answer) -> None:
    tabs: dict[str, Callable[[Session, Answer], None]] = {"Tune": tune_tab.show}
    tabs = tabs if answer.analysis.has_threshold else {}
    tabs |= {"Report": report_tab.show, "Mistakes": mistakes_tab.show}
    tabs |= {"Compare": _compare} if answer.models else {}
    with st.container(key="main", gap=None):
        if st.button("Share", key="share", type="primary"):
            share(session)
        for name, tab in zip(tabs, st.tabs(list(tabs), key="tab", on_change="rerun"), strict=True):
            if tab.open:
                with tab:
                    try:
                        tabs[name](session, answer)
                    except InputError as error:
                        refuse(error)
