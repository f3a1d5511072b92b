"""Inputs that always show the session's value. What they call must hold no data: see shelf.py."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from cutline.components.panels.widgets import refuse
from cutline.components.words.typed import typed_number
from cutline.metrics.decimals import threshold_text
from cutline.metrics.errors import InputError

Changed = Callable[[Any], None]


def key_for(label: str, *shown: object) -> str:
    """A new value or file makes a new widget, so none can go on showing an old one."""
    session = st.session_state.session
    return f"{label}-{hash((session.id, session.file.key, repr(shown)))}"


def pick(label: str, options: Mapping[Any, str], value: Any, changed: Changed, **more: Any) -> None:
    values, texts = list(options), list(options.values())
    key = key_for(label, value, values)

    def picked() -> None:
        if (at := st.session_state[key]) not in (None, position):
            changed(values[at])

    position = values.index(value) if value in values else None
    more.setdefault("placeholder", "Choose one")
    st.selectbox(label, range(len(values)), position, texts.__getitem__, key, on_change=picked, **more)


def type_in(label: str, value: str, changed: Changed, **more: Any) -> None:
    key = key_for(label, value)
    st.text_input(label, value, key=key, on_change=lambda: changed(st.session_state[key].strip()), **more)


def switch(label: str, value: bool, changed: Changed, **more: Any) -> None:
    key = key_for(label, value)
    st.toggle(label, value, key, on_change=lambda: changed(st.session_state[key]), **more)


def number(label: str, value: float | None, changed: Changed, unit: str = "", **more: Any) -> None:
    """`unit` is as for `typed_number`. Text that is refused stays in the box, with the reason below."""
    shown = "" if value is None else f"{value * 100:.10g}" if unit == "%" else threshold_text(value)
    key = key_for(label, shown)

    def typed() -> None:
        text = st.session_state[key].strip()
        st.session_state.pop(f"{key}-problem", None)
        try:
            changed(typed_number(text, unit) if text else None)
        except InputError as error:
            st.session_state[f"{key}-problem"] = str(error)

    with st.container(gap="xsmall"):
        text = st.text_input(label, shown, key=key, on_change=typed, autocomplete="off", **more)
        if text != shown and (problem := st.session_state.get(f"{key}-problem")):
            refuse(problem)
