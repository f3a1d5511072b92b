"""The sidebar's pickers: which column was taken for what, each of them changeable."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from cutline.components.panels.datasets import Dataset, Study
from cutline.components.panels.state import Visit
from cutline.components.panels.widgets import advise, say
from cutline.components.words.advice import Advice
from cutline.loading.choices import PREDICTED, Choices, Doubt
from cutline.loading.table import Table
from cutline.metrics.errors import InputError, counted, listed

_NONE = "(none)"
_MODES = {"flag": "Flag one class", "automate": "Automate or review"}
_ENCODINGS = (
    "utf-8",
    "cp1252",
    "utf-16",
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "mac-roman",
    "cp932",
    "gbk",
    "big5",
    "cp949",
)
_SEPARATORS = ("comma", "semicolon", "tab", "pipe", "space")
_DEPENDS_ON_FILE = dict.fromkeys(
    ("truth", "prediction", "scores", "score_of", "positive", "mode", "weight", "count")
)


class Pickers:
    """Each shows what was settled, and stores only what the user changes."""

    def __init__(self, visit: Visit, dataset: Dataset, study: Study | None) -> None:
        self.visit, self.dataset, self.study = visit, dataset, study
        self.said = visit.choices_for(dataset)
        self.shown: Choices = study.reading.choices if study else self.said
        self.which = visit.which.get(dataset.key, 0)
        try:
            self.tables = dataset.tables(self.said)
        except InputError:
            self.tables = []

    @property
    def table(self) -> Table | None:
        return self.tables[self.which % len(self.tables)] if self.tables else None

    def change(self, **changes: Any) -> None:
        self.visit.choices[self.dataset.key] = replace(self.said, **changes)

    def _key(self, label: str, value: object) -> str:
        """A new value makes a new widget, so none can go on showing an old one."""
        return f"{label}-{hash((self.dataset.key, self.which, value))}"

    def pick(
        self,
        label: str,
        options: Mapping[Any, str],
        value: Any,
        changed: Callable[[Any], None],
        hint: str | None = None,
    ) -> None:
        values, key = list(options), self._key(label, (value, tuple(options)))
        position = values.index(value) if value in values else None
        st.selectbox(
            label,
            range(len(values)),
            position,
            lambda at: options[values[at]],
            key,
            hint,
            on_change=lambda: (
                None if st.session_state[key] is None else changed(values[st.session_state[key]])
            ),
            placeholder="Choose one",
        )

    def type_in(self, label: str, role: str) -> None:
        key = self._key(role, value := getattr(self.said, role))
        st.text_input(
            label,
            value or "",
            key=key,
            on_change=lambda: self.change(**{role: st.session_state[key] or None}),
        )

    def columns(self, label: str, role: str, *, optional: bool, resets: Mapping[str, None]) -> None:
        assert self.table is not None
        chosen: tuple[str, ...] | None = getattr(self.shown, role)
        options: dict[tuple[str, ...], str] = {(): _NONE} if optional else {}
        if chosen and len(chosen) > 1:
            options[chosen] = f"{len(chosen):,} columns: {chosen[0]}, …"
        options |= {(name,): name for name in self.table.columns}
        self.pick(label, options, chosen, lambda columns: self.change(**{**resets, role: columns}))

    def show(self) -> None:
        if self.table is not None:
            self._main_roles(self.table)
        if self.study:
            reading = self.study.reading
            whose = ["The score is the confidence of the predicted class."] * (
                self.shown.score_of == (PREDICTED,)
            )
            say(" ".join([f"{counted(reading.rows, 'row')} in use.", *reading.notices, *whose]), "small")
        with st.expander("More reading options", expanded=self.table is None):
            if self.table is not None:
                self._other_roles(self.table)
            self._file_options()
        if self.table is not None and self.study and st.button("Preview the file", type="tertiary"):
            st.dialog("The first rows", width="large")(preview)(self.table)

    def _main_roles(self, table: Table) -> None:
        if len(self.tables) > 1:
            names = dict(enumerate(one.name for one in self.tables))
            self.pick(
                "Model",
                names,
                self.which % len(names),
                lambda which: self.visit.which.update({self.dataset.key: which}),
            )
        if len(table.sheets) > 1:
            self.pick(
                "Sheet",
                {name: name for name in table.sheets},
                table.sheet,
                lambda sheet: self.change(**_DEPENDS_ON_FILE, sheet=sheet),
            )
        self.columns(
            "True class", "truth", optional=False, resets={"positive": None, "score_of": None, "mode": None}
        )
        self.columns("Predicted class", "prediction", optional=True, resets={"score_of": None})
        self.columns("Score", "scores", optional=True, resets={"score_of": None})
        if self.study is None:
            self.type_in("Positive class", "positive")
            if self.said != self.dataset.defaults:
                st.button("Undo my choices", on_click=self.visit.choices.__delitem__, args=[self.dataset.key])
            return
        classes, several = self.study.reading.predictions.classes, self.shown.labels == "several"
        if self.shown.scores and not several:
            hint = (
                "Flag: pick out the cases of one class. Automate: "
                "trust the predicted class when it is sure enough, and send the rest to a person."
            )
            self.pick(
                "Mode",
                _MODES,
                self.shown.mode,
                lambda mode: self.change(
                    mode=mode, positive=self.said.positive or (classes[0] if len(classes) > 2 else None)
                ),
                hint,
            )
        if self.study.analysis.mode != "automate":
            everything = (
                {None: "(all labels)" if several else "(all classes)"}
                if several or (not self.shown.scores and len(classes) > 2)
                else {}
            )
            self.pick(
                "Positive class",
                {**everything, **{label: label for label in classes}},
                self.shown.positive,
                lambda label: self.change(positive=label, mode=None if label is None else self.said.mode),
            )

    def _other_roles(self, table: Table) -> None:
        if self.study and len(self.shown.score_of or ()) == 1:
            owners = [*self.study.reading.predictions.classes, *[PREDICTED] * bool(self.shown.prediction)]
            whose = {(label,): label for label in owners}
            self.pick(
                "The score is for", whose, self.shown.score_of, lambda owner: self.change(score_of=owner)
            )
        for label, role in (
            ("A score column for each class", "scores"),
            ("A truth column for each label", "truth"),
        ):
            chosen = [name for name in getattr(self.shown, role) or () if name in table.columns]
            key = self._key(label, tuple(chosen))

            def changed(key: str = key, role: str = role) -> None:
                if len(columns := tuple(st.session_state[key])) > 1:
                    self.change(**{role: columns, "score_of": None})

            st.multiselect(
                label,
                table.columns,
                chosen if len(chosen) > 1 else [],
                key=key,
                on_change=changed,
                placeholder="Choose several",
            )
        options = {"": _NONE} | {name: name for name in table.columns}
        self.pick(
            "Weight",
            options,
            self.shown.weight or "",
            lambda name: self.change(weight=name),
            "Sample weights.",
        )
        self.pick(
            "Count",
            options,
            self.shown.count or "",
            lambda name: self.change(count=name),
            "How many identical cases each row stands for.",
        )
        kinds = {"one": "One label", "several": "A list of labels"}
        self.pick(
            "A truth cell holds", kinds, self.shown.labels or "one", lambda kind: self.change(labels=kind)
        )

    def _file_options(self) -> None:
        automatic: dict[Any, str] = {None: "(work it out)"}
        if len(self.dataset.sources) > 1:
            self.type_in("Join the files on this column", "id")
        for label, role, values in (
            ("Encoding", "encoding", _ENCODINGS),
            ("Separator", "separator", _SEPARATORS),
        ):

            def changed(value: str | None, role: str = role) -> None:
                self.change(**_DEPENDS_ON_FILE, **{role: value})

            self.pick(
                label, automatic | {value: value for value in values}, getattr(self.said, role), changed
            )

    def ask_about_doubts(self) -> None:
        """Above the results, each with the click that settles it."""
        assert self.study is not None
        reading, shown = self.study.reading, self.shown
        for at, doubt in enumerate(reading.findings.doubts[:3]):
            self.ask_about(doubt, at)
        if reading.backwards_notice:
            remedy = {"score_of": (reading.backwards_remedy,), "positive": shown.positive}
            self._ask(Advice("unsure", "", reading.backwards_notice), {"Reverse the score": remedy}, -1)

    def ask_about(self, doubt: Doubt, at: int = 0) -> None:
        role = "scores" if doubt.option == "score" else doubt.option
        value = getattr(self.shown, role)
        answers: dict[str, dict[str, Any]] = {"That is right": {role: value or ""}}
        detail = f"Showing {listed(value, 3)}; the sidebar changes it." if isinstance(value, tuple) else ""
        if role == "variants":
            answers = {"Merge them": {role: "merge"}, "Keep them apart": {role: "keep"}}
        elif role == "count":
            answers = {"Use it as the count": {role: doubt.column}, "It is not a count": {role: ""}}
        self._ask(Advice("unsure", doubt.text, detail), answers, at)

    def _ask(self, advice: Advice, answers: Mapping[str, dict[str, Any]], at: int) -> None:
        with st.container(horizontal=True, vertical_alignment="center"):
            advise(advice)
            for label, changes in answers.items():
                st.button(label, key=f"answer-{at}-{label}", on_click=self.change, kwargs=changes)


def preview(table: Table) -> None:
    st.dataframe(pd.DataFrame({name: table.head[name][:50] for name in table.columns[:60]}), hide_index=True)
