"""What stands in place of the results while a file cannot be read: its questions, or the fault."""

import contextlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from cutline.components.panels.controls import key_for
from cutline.components.panels.decision_panel import show_without_labels
from cutline.components.panels.read_as_panel import NONE, preview, show_cells, table_of
from cutline.components.panels.session import FileState, GoneError
from cutline.components.panels.widgets import advise, refuse, say
from cutline.components.words.advice import Advice
from cutline.loading.decisions import UnlabelledError
from cutline.loading.notes import Doubt, UnsureError
from cutline.loading.options import ABOUT, Options
from cutline.loading.tables.table import Table
from cutline.metrics.errors import InputError, counted

_ROWS_IN_DOUBT = 5
_GONE = (
    "An upload is kept for an hour after its tab was last connected, and not through a restart. "
    "Upload it again, and all that you had set comes back."
)


def explain(file: FileState, error: InputError) -> None:
    if isinstance(error, GoneError):
        advise(Advice("unsure", str(error), _GONE))
        return
    table = table_of(file)
    if isinstance(error, UnlabelledError):
        show_without_labels(file)
    elif isinstance(error, UnsureError):
        _ask(file, error.doubts, table)
    else:
        refuse(error)
    if file.decision:
        with st.container(horizontal=True, vertical_alignment="center"):
            say("The file is being read for the decision that you opened.")
            st.button("Close the decision", on_click=file.open, args=[None])
    if table is not None and not isinstance(error, UnsureError):
        preview(table)


def _ask(file: FileState, doubts: Sequence[Doubt], table: Table | None) -> None:
    say(
        f"{counted(len(doubts), 'question')} about this file, since a guess could change the figures.",
        "finding",
    )
    answers: list[tuple[str, Any]] = []
    for at, doubt in enumerate(doubts):
        with st.container(border=True):
            asking, showing = st.columns(2, gap="medium")
            with asking:
                say(doubt.text)
                answers.append((doubt.option, _answer_to(doubt, table, key_for(f"doubt-{at}", doubt))))
            with showing, contextlib.suppress(InputError):
                if table is not None:
                    _rows_in_doubt(doubt, table)
    is_open = any(value is None for _, value in answers)
    if st.button("Read the file this way", type="primary", disabled=is_open):
        for name, value in answers:
            earlier = file.options.where or () if name == "where" else ()
            file.options = Options.given({name: (*earlier, *value) if earlier else value}).over(file.options)
        st.rerun()


def _answer_to(doubt: Doubt, table: Table | None, key: str) -> Any:
    about, answers = ABOUT[doubt.option], list(doubt.answers)
    if about.takes == "column" and table is not None:
        answers += [(column,) if about.repeats else column for column in table.columns]
    if not answers and about.repeats:
        typed = st.text_input(about.label, key=key, placeholder="one for each column, with commas between")
        return tuple(filter(None, map(str.strip, typed.split(",")))) or None
    if not answers:
        return st.text_input(about.label, key=key).strip() or None
    answers = list(dict.fromkeys(answers))
    texts = [about.words.get(text, text) or NONE for text in (_joined(answer) for answer in answers)]
    at = st.selectbox(about.label, range(len(answers)), 0 if doubt.answers else None, texts.__getitem__, key)
    return None if at is None else answers[at]


def _joined(answer: str | tuple[str, ...]) -> str:
    return answer if isinstance(answer, str) else ", ".join(answer)


def _rows_in_doubt(doubt: Doubt, table: Table) -> None:
    columns = [name for name in doubt.columns if name in table.columns]
    shown = list(dict.fromkeys([*columns, *table.columns]))[: max(len(columns), 6)]
    if columns and doubt.cells:
        rows = table.rows_with(columns[0], doubt.cells, shown)
    else:
        rows = table.found(shown, np.arange(min(table.size, _ROWS_IN_DOUBT)))
    show_cells({name: cells[:_ROWS_IN_DOUBT] for name, cells in rows.items()})


def warn_if_backwards(file: FileState) -> None:
    reading = file.study.reading
    if reading.backwards_notice and not file.decision:
        remedy = {"score_of": (reading.backwards_remedy,), "positive": reading.options.positive}
        with st.container(horizontal=True, vertical_alignment="center"):
            advise(Advice("unsure", "", reading.backwards_notice))
            st.button("Reverse the score", on_click=file.pick, kwargs=remedy)
