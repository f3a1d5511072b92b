"""The sidebar's pickers. Each shows what was settled, and stores only what the user changes."""

import contextlib
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from cutline.components.panels.controls import key_for, pick, switch, type_in
from cutline.components.panels.session import FileState, GoneError
from cutline.components.panels.widgets import say
from cutline.loading.lexicon.coded import texts_in
from cutline.loading.options import ABOUT, PREDICTED, Options
from cutline.loading.reading import Reading, roles_of
from cutline.loading.tables.table import Table
from cutline.loading.tables.workbook import sheets_in
from cutline.metrics.errors import InputError, counted

NONE = "(none)"
_UNSAID: dict[Any, str] = {None: "(work it out)"}
_MODES = {"flag": "Flag one class", "automate": "Automate or review"}
_USUAL_TEXTS = {
    "encoding": (
        *("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "mac-roman"),
        *("cp932", "gbk", "big5", "cp949"),
    ),
    "separator": ("comma", "semicolon", "tab", "pipe", "space"),
}
_OF_VALUES = {"truth": "True value", "prediction": "Extracted value", "scores": "Confidence"}
_SHOWN_FIRST = ("truth", "prediction", "scores", "score_of", "positive", "mode", "sheet", "where")
_NEED_TWO_FILES = ("id", "truth_file")
_OF_THE_COLUMNS = dict.fromkeys(name for name, about in ABOUT.items() if about.stage != "file")
_FOLLOW_FROM = {
    "truth": dict.fromkeys(("positive", "score_of", "mode", "blank_truth", "labels")),
    "prediction": {"score_of": None},
    "scores": {"score_of": None},
    "sheet": _OF_THE_COLUMNS,
    "encoding": _OF_THE_COLUMNS,
    "separator": _OF_THE_COLUMNS,
}
"""What no longer applies once an option has changed."""


def _change(file: FileState, name: str, value: Any, **also: Any) -> None:
    file.pick(**{**_FOLLOW_FROM.get(name, {}), **also, name: value})


def table_of(file: FileState) -> Table | None:
    """As far as the file can be opened: even where its rows cannot be arranged, its columns can be picked."""
    options = file.options.over(file.dataset.defaults)
    with contextlib.suppress(InputError):
        tables = file.dataset.tables(options, file.decision).tables
        return tables[file.which % len(tables)]
    with contextlib.suppress(InputError):
        return file.dataset.files(options)[0]
    return None


def show_pickers(file: FileState, *, is_read: bool, settled: Options | None = None) -> None:
    try:
        table, reading = table_of(file), file.study.reading if is_read else None
    except GoneError:
        return
    shown = reading.options if reading else settled or _likeliest(file, table)
    with st.container():  # so that the expander keeps its place, and stays open
        _which_rows(file, table)
        if table is not None:
            _main_roles(file, table, shown)
            _classes(file, reading, shown)
        if reading:
            whose = ["The score is the confidence of the predicted class."] * (
                shown.score_of == (PREDICTED,) and shown.labels != "none"
            )
            say(
                " ".join([f"{counted(reading.encoded.rows, 'row')} in use.", *reading.notices, *whose]),
                "small",
            )
        elif file.options.said():
            st.button("Undo my choices", on_click=setattr, args=[file, "options", Options()])
    with st.expander("More reading options", expanded=table is None):
        if table is not None:
            _option(file, "where", table.columns, shown)
            _several_columns(file, table, shown)
        for name, about in ABOUT.items():
            applies = len(file.dataset.sources) > 1 or name not in _NEED_TWO_FILES
            if name not in _SHOWN_FIRST and applies and (table is not None or about.stage == "file"):
                _option(file, name, table.columns if table else (), shown)
    if reading and st.button("Preview the file", type="tertiary"):
        _preview_dialog(file)


def _likeliest(file: FileState, table: Table | None) -> Options:
    with contextlib.suppress(InputError):
        if table is not None and file.decision is None:
            return roles_of(table, file.options).options
    return file.options


def _which_rows(file: FileState, table: Table | None) -> None:
    with contextlib.suppress(InputError):
        tables = file.dataset.tables(file.options.over(file.dataset.defaults), file.decision).tables
        if len(tables) > 1:
            names = dict(enumerate(one.name for one in tables))
            pick("Model", names, file.which % len(names), partial(setattr, file, "which"))
    sheets = table.sheets if table else sheets_in(file.dataset.sources[0])
    if len(sheets) > 1:
        chosen = table.sheet if table else file.options.sheet
        pick("Sheet", {name: name for name in sheets}, chosen, partial(_change, file, "sheet"))


def _main_roles(file: FileState, table: Table, shown: Options) -> None:
    for name in ("truth", "prediction", "scores"):
        chosen: tuple[str, ...] | None = getattr(shown, name)
        options: dict[tuple[str, ...], str] = {(): "(none: label a few)" if name == "truth" else NONE}
        if chosen and len(chosen) > 1:
            options[chosen] = f"{len(chosen):,} columns: {chosen[0]}, …"
        options |= {(column,): column for column in table.columns}
        # Picking a prediction says nothing against the score.
        kept = {"scores": shown.scores} if name == "prediction" and shown.scores else {}
        label = _OF_VALUES[name] if shown.labels == "none" else ABOUT[name].label
        pick(label, options, chosen, partial(_change, file, name, **kept))


def _classes(file: FileState, reading: Reading | None, shown: Options) -> None:
    if file.decision:
        return
    if reading is None:
        typed, likely = file.options.positive or "", shown.positive
        type_in("Positive class", typed, lambda label: file.pick(positive=label or None), placeholder=likely)
        return
    classes, several, said = reading.predictions.classes, shown.labels == "several", file.options
    if shown.scores and shown.labels == "one":
        hint = (
            "Flag: pick out the cases of one class. Automate: "
            "trust the predicted class when it is sure enough, and send the rest to a person."
        )
        positive = said.positive or (classes[0] if len(classes) > 2 else None)
        pick("Mode", _MODES, shown.mode, lambda mode: file.pick(mode=mode, positive=positive), help=hint)
    if reading.analysis.mode != "automate":
        can_pool = several or (not shown.scores and len(classes) > 2)
        labels: dict[Any, str] = {None: "(all labels)" if several else "(all classes)"} if can_pool else {}
        labels |= {label: label for label in classes}
        mode = said.mode
        pick("Positive class", labels, shown.positive, lambda one: file.pick(positive=one, mode=one and mode))


def _several_columns(file: FileState, table: Table, shown: Options) -> None:
    with contextlib.suppress(InputError):
        if len(shown.score_of or ()) == 1:
            owners = [*file.study.reading.predictions.classes, *[PREDICTED] * bool(shown.prediction)]
            whose = {(label,): label for label in owners}
            pick(ABOUT["score_of"].label, whose, shown.score_of, partial(_change, file, "score_of"))
    for label, name in (
        ("A score column for each class", "scores"),
        ("A truth column for each label", "truth"),
    ):
        chosen = [column for column in getattr(shown, name) or () if column in table.columns]
        key = key_for(label, chosen)

        def changed(key: str = key, name: str = name) -> None:
            if len(columns := tuple(st.session_state[key])) > 1:
                _change(file, name, columns)

        usual = chosen if len(chosen) > 1 else []
        st.multiselect(label, table.columns, usual, key=key, on_change=changed, placeholder="Choose several")


def _option(file: FileState, name: str, columns: Sequence[str], shown: Options) -> None:
    """The control that follows from an option's declaration."""
    if (name == "whole" and not shown.unit) or (name == "match" and shown.labels != "none"):
        return
    about, said, change = ABOUT[name], getattr(file.options, name), partial(_change, file, name)
    values = about.takes if isinstance(about.takes, tuple) else _USUAL_TEXTS.get(name)
    if about.takes == "switch":
        switch(about.label, bool(getattr(shown, name)), change, help=about.help)
    elif values and not about.repeats:
        pick(
            about.label,
            _UNSAID | {one: about.words.get(one, one) for one in values},
            said,
            change,
            help=about.help,
        )
    elif about.takes == "column":
        options = {"": NONE} | {column: column for column in columns}
        pick(about.label, options, getattr(shown, name) or "", change, help=about.help)
    elif about.repeats and not values:
        texts = [*(said or ()), ""]  # a box for each, and one for the next

        def typed(at: int, text: str) -> None:
            change(tuple(filter(None, [*texts[:at], text, *texts[at + 1 :]])) or None)

        for at, text in enumerate(texts):
            label = f"{about.label} ({at + 1})" if at else about.label
            type_in(label, text, partial(typed, at), help=about.help, placeholder="such as region=north")
    elif values:
        key = key_for(name, said)
        st.multiselect(
            about.label,
            values,
            said or (),
            key=key,
            help=about.help,
            on_change=lambda: change(tuple(st.session_state[key]) or None),
            placeholder="nothing",
        )
    else:
        type_in(about.label, said or "", lambda text: change(text or None), help=about.help)


def preview(table: Table) -> None:
    with contextlib.suppress(InputError):
        show_cells(table.found(table.columns[:60], np.arange(min(table.size, 50))))


def show_cells(columns: Mapping[str, Any]) -> None:
    texts = {name: texts_in(cells) for name, cells in columns.items()}
    st.dataframe(texts, hide_index=True, row_height=26)


@st.dialog("The first rows", width="large")
def _preview_dialog(file: FileState) -> None:
    preview(file.study.reading.table)
