"""Thresholds for each segment, class or label, and whole documents: offered where the file allows."""

from dataclasses import replace

import streamlit as st

from cutline.components.panels.controls import pick, switch
from cutline.components.panels.decision_panel import save_button
from cutline.components.panels.session import FileState
from cutline.components.panels.widgets import say, show_section
from cutline.components.sections import documents, segments
from cutline.components.sections.views import several_thresholds
from cutline.metrics.answer import Answer
from cutline.metrics.errors import InputError

_MOST_COLUMNS_TRIED = 3
_MOST_ROWS_UNASKED = 1_000_000


def each_class(file: FileState, answer: Answer) -> None:
    asked = answer.question.with_one_threshold(None)
    if answer.analysis.multilabel is None:
        asked = replace(asked, goal="max_error", value=answer.max_error)
    _try_out(file, answer, replace(answer, question=replace(asked, each_class=True, is_suggestion=False)))


def each_segment(file: FileState, answer: Answer) -> None:
    columns, key = file.study.reading.by_row.segment_columns, f"each-{file.key}"
    column = answer.question.each or st.session_state.get(key)
    column = column if column in columns else columns[0]

    def picked(name: str) -> None:
        st.session_state[key] = name
        file.ask(each=file.question.each and name)

    pick("A threshold for each", {name: name for name in columns}, column, picked, width=320)
    _try_out(file, answer, _for_each(answer, column))


def _for_each(answer: Answer, column: str) -> Answer:
    return answer.but_with_one_threshold().but(each=column, is_suggestion=False)


def _try_out(file: FileState, answer: Answer, tried: Answer) -> None:
    is_in_use = tried.question == answer.question
    if not is_in_use:
        for section in several_thresholds(tried):
            show_section(section)
    if answer.cases.by_row is answer.cases and tried.question.target and tried.question.target.kind.assurance:
        together = "Assure them all together, rather than each by itself"
        switch(together, answer.question.together, lambda value: file.ask(together=value))
    with st.container(horizontal=True):
        if tried.decision and not is_in_use:
            st.button("Use these thresholds", on_click=setattr, args=[file, "question", tried.question])
        save_button(tried, "Save as a decision")


def offer(file: FileState, answer: Answer) -> None:
    """At most a sentence for whole documents, and one for the column whose thresholds would gain."""
    if answer.cases.by_row is answer.cases and (whole := documents.whole_documents(answer)):
        with st.container(horizontal=True, vertical_alignment="center"):
            say(str(whole.finding))
            if not file.decision:
                label = f"Decide on whole {answer.cases.unit_noun}s"
                st.button(label, on_click=file.pick, kwargs={"whole": True})
    is_open = not (answer.has_several_thresholds or file.decision or answer.question.positive_share)
    if not is_open or answer.tuning is None or len(answer.analysis.is_hit) > _MOST_ROWS_UNASKED:
        return
    tries = [
        _for_each(answer, name) for name in file.study.reading.by_row.segment_columns[:_MOST_COLUMNS_TRIED]
    ]
    if answer.analysis.multilabel:
        tries = [answer.but_with_one_threshold().but(each_class=True, is_suggestion=False)]
    for tried in tries:
        try:
            sentence = segments.offer(tried)
        except InputError:  # no one asked
            continue
        if sentence:
            with st.container(horizontal=True, vertical_alignment="center"):
                say(sentence)
                st.button("Show me", on_click=setattr, args=[file, "question", tried.question])
            return
