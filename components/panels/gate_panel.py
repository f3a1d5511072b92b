"""Requirements that the model must meet, overall and in each group."""

import shlex

import streamlit as st

from cutline.components.panels.controls import key_for, pick
from cutline.components.panels.session import FileState
from cutline.components.panels.widgets import refuse, say, show_section
from cutline.components.sections import gate
from cutline.metrics.answer import Answer
from cutline.metrics.errors import InputError

_HINT = "Such as recall>=80%, error_rate<=5% or macro.f1>0.7. Part several with semicolons."


def show(file: FileState, answer: Answer) -> None:
    asked, columns = answer.question, file.study.reading.group_columns
    shown = "; ".join(asked.requirements)
    key = key_for("requirements", shown)

    def typed() -> None:
        texts = [text.strip() for text in st.session_state[key].split(";")]
        try:
            file.ask(requirements=tuple(filter(None, texts)))
        except InputError as error:
            st.session_state["requirement-problem"] = str(error)

    with st.container(horizontal=True):
        st.text_input(
            "It must meet", shown, key=key, on_change=typed, placeholder="recall>=80%; error_rate<=5%"
        )
        if columns:
            groups = {None: "(no groups)"} | {name: name for name in columns}
            pick("Also in each", groups, asked.by, lambda name: file.ask(by=name), width=260)
    if problem := st.session_state.pop("requirement-problem", ""):
        refuse(problem)
    if (section := gate.requirements(answer)) is None:
        say(_HINT, "small")
        return
    show_section(section)
    words = [word for text in asked.requirements for word in ("--require", text)]
    words += ["--by", asked.by] if asked.by else []
    say(
        "The same in a release pipeline, with your saved decision. It exits with 1 if any is not met:",
        "small",
    )
    st.code(
        shlex.join(["cutline", "report", "FILE", "--decision", "cutline-decision.json", *words]),
        None,
        wrap_lines=True,
    )
