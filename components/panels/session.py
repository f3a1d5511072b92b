"""What one visitor has set. It is small, and holds no row of any file."""

import secrets
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any

from cutline.components.panels import datasets, shelf
from cutline.components.panels.datasets import Dataset, Study
from cutline.loading.options import Options
from cutline.metrics.answer import Answer
from cutline.metrics.decision import Decision
from cutline.metrics.errors import InputError, quoted
from cutline.metrics.question import Question
from cutline.metrics.tuning import suggested_max_error
from cutline.sample_data import SAMPLES

PRELOADED = "file"


class GoneError(InputError):
    """An upload is no longer on the shelf."""


@dataclass
class FileState:
    """All that belongs to one sample or upload, and to no other."""

    key: str
    name: str = ""
    fingerprint: str = ""
    """Only an upload has one."""
    options: Options = field(default_factory=Options)
    which: int = 0
    question: Question = field(default_factory=Question)
    title: str = ""
    note: str = ""
    decision: Decision | None = None
    meaning: Hashable = None
    earlier: dict[Hashable, Question] = field(default_factory=dict)
    """So that going back to a score, mode or class finds its question again."""

    @property
    def dataset(self) -> Dataset:
        if not self.fingerprint:
            return (self.key == PRELOADED and datasets.preloaded) or datasets.sample(self.key)
        if (kept := shelf.uploads.get(self.key)) is None:
            raise GoneError(f"{quoted(self.name, 200)} is no longer here.")
        return kept

    @property
    def study(self) -> Study:
        return self.dataset.study(self.options.over(self.dataset.defaults), self.which, self.decision)

    def answer(self) -> Answer:
        study = self.study
        if self.meaning not in (None, study.meaning):
            self.earlier[self.meaning] = self.question
            self.question = self.earlier.get(study.meaning) or self.question.for_another_reading()
        self.meaning, own = study.meaning, study.reading.analysis
        question = self.question if own.has_threshold else self.question.with_no_threshold()
        if own.has_threshold and question.goal is None:
            share = question.positive_share
            limit = study.recent(("suggestion", share), lambda: suggested_max_error(own, share))
            question = replace(question, goal="max_error", value=limit, is_suggestion=True)
        models = (lambda: study.models) if study.others else None
        return Answer(study.reading, question, models, self.decision, study.recent)

    def ask(self, **changes: Any) -> None:
        self.question = replace(self.question, **changes)

    def aim(self, goal: str, value: float | None = None) -> None:
        self.question = self.question.aimed_at(goal, value)

    def cut_at(self, threshold: float | None) -> None:
        self.question = self.question.with_one_threshold(threshold)

    def pick(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)

    def open(self, decision: Decision | None) -> None:
        """The file is then read as the decision's own was, and held at its thresholds."""
        self.decision, self.meaning = decision, None
        self.question = Question.behind(decision) if decision else Question()


@dataclass
class Session:
    file: FileState
    files: dict[str, FileState] = field(default_factory=dict)
    id: str = field(default_factory=secrets.token_hex)
    upload_count: int = 0
    problem: str = ""
    """Why the latest upload or decision file was refused."""
    last_read: str = ""
    """The latest upload that could be read."""
    answered: str = ""
    """The slider's latest request."""
    is_recalled: bool = False

    def __post_init__(self) -> None:
        self.files[self.file.key] = self.file

    @property
    def uploads(self) -> list[FileState]:
        return [file for file in self.files.values() if file.fingerprint]

    @property
    def stamp(self) -> dict[str, Any]:
        """Tells the tab whether this session goes on from its last one."""
        return {"session": self.id, "recalled": self.is_recalled}

    def switch_to(self, key: str) -> None:
        self.file, self.problem = self.files.setdefault(key, FileState(key)), ""

    def take(self, dataset: Dataset, *, adds: bool) -> None:
        """The same bytes again find their settings. Others start afresh, but for an open decision."""
        before = self.file
        same = next((one for one in self.uploads if one.fingerprint == dataset.fingerprint), None)
        # The last upload that could be read stays until this one has been, so that a bad file loses nothing.
        self._keep_only(self.last_read if same is None or same.key != self.last_read else "")
        file = same or (replace(before, which=-1, meaning=None, earlier={}) if adds else FileState(""))
        if not same and not adds and before.decision:
            file.open(before.decision)
        file.key, file.name, file.fingerprint = shelf.uploads.put(dataset), dataset.name, dataset.fingerprint
        self.file = self.files[file.key] = file

    def has_read(self) -> None:
        if self.file.fingerprint and self.file.key != self.last_read:
            self.last_read = self.file.key
            self._keep_only(self.last_read)

    def _keep_only(self, key: str) -> None:
        for upload in self.uploads:
            if upload.key != key:
                shelf.uploads.drop(self.files.pop(upload.key).key)


def usual_key() -> str:
    return PRELOADED if datasets.preloaded else next(iter(SAMPLES))
