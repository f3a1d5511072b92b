"""A file that is open for labelling: whether it is one, its cases, and its job."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import streamlit as st

from cutline.components.labelling.job import Job
from cutline.components.labelling.opening import cases_and_place
from cutline.components.panels.session import FileState, GoneError
from cutline.loading.labelling.columns import lacks_a_truth, may_lack_a_truth
from cutline.loading.labelling.unlabelled import Unlabelled, read_unlabelled
from cutline.loading.options import Options
from cutline.loading.roles.profile import Profile
from cutline.metrics.errors import InputError
from cutline.metrics.labelling.loop import USUAL_BUDGET
from cutline.metrics.labelling.pool import Pool
from cutline.metrics.targets import Target

SAMPLE = "labelling"
_LONGEST_TEXT = 20_000
_MOST_COLUMNS = 200


@dataclass(eq=False)
class Desk:
    """It lives with its dataset, so all who open one file share it. The sample has one for each visitor."""

    cases: Unlabelled
    path: Path | None
    _job: Job | None = None
    _cells: dict[int, list[tuple[str, str]]] = field(default_factory=dict)

    @cached_property
    def pool(self) -> Pool:
        """For estimates before the start."""
        return Pool(self.cases.scores, 0)

    @property
    def job(self) -> Job | None:
        """None until labelling has begun, here or elsewhere."""
        if self._job is None and self.path is not None and self.path.exists():
            self._job = Job(self.cases, self.path, Target(), USUAL_BUDGET)
        return self._job

    def start(self, target: Target, budget: int) -> None:
        job = self.job or Job(self.cases, self.path, target, budget)
        job.standing()  # saves, so that a folder which cannot be written shows before the first label
        self._job = job

    def resume_from(self, content: bytes, name: str) -> None:
        job = self.job or Job(self.cases, self.path, Target(), USUAL_BUDGET)
        job.resume_from(content, name)
        self._job = job

    def start_again(self) -> None:
        if self.job:
            self.job.set_aside()
        self._job = None

    def cells(self, rows: list[int]) -> dict[int, list[tuple[str, str]]]:
        """Each row is read from the file once."""
        known = {row: self._cells[row] for row in rows if row in self._cells}
        new = [row for row in rows if row not in known]
        columns = list(self.cases.cells(np.array(new, np.intp)).items())[:_MOST_COLUMNS]
        for at, row in enumerate(new):
            cells = [(name, _shortened(texts[at])) for name, texts in columns]
            known[row] = cells or [
                ("The file has no other column. This case is at", self.cases.table.place(row))
            ]
        self._cells = known
        return known


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}… (cut short here)"


def desk_of(file: FileState) -> Desk:
    dataset = file.dataset
    options = file.options.over(dataset.defaults)
    found = dataset.tables(options)
    table = found.tables[file.which % len(found.tables)]
    if file.key != SAMPLE:
        return dataset.desks(
            (options, file.which), lambda: Desk(*cases_and_place(table, options, found.doubts))
        )
    if st.session_state.get("sample-options") != options:
        st.session_state["sample-desk"] = Desk(replace(read_unlabelled(table, options), notices=()), None)
        st.session_state["sample-options"] = options
    desk: Desk = st.session_state["sample-desk"]
    return desk


def is_chosen(file: FileState) -> bool:
    """Whether the user has said that there is no truth, or has opened the sample."""
    with contextlib.suppress(GoneError):
        truth = file.options.over(file.dataset.defaults).truth
        return file.decision is None and (truth == () or (file.key == SAMPLE and truth is None))
    return False


def settled_options(file: FileState) -> Options:
    """For the sidebar's pickers."""
    with contextlib.suppress(InputError):
        return replace(Options.given(desk_of(file).cases.stored_columns), truth=())
    return replace(file.options, truth=())


def _holds(file: FileState, test: Callable[[Profile, Options], bool]) -> bool:
    with contextlib.suppress(InputError):
        options = file.options.over(file.dataset.defaults)
        tables = file.dataset.tables(options).tables
        if file.decision is None and options.truth is None:
            return test(Profile(tables[file.which % len(tables)]), options)
    return False


def could_be_chosen(file: FileState) -> bool:
    """For a file that could not be read: whether the cause may be that it has no labels."""
    return _holds(file, may_lack_a_truth)


def is_implied(file: FileState) -> bool:
    """For a file that could not be read: whether it plainly has no labels, or is being labelled already."""
    with contextlib.suppress(InputError):
        return _holds(file, lacks_a_truth) or (could_be_chosen(file) and desk_of(file).job is not None)
    return False
