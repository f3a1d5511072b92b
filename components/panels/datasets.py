"""Files that have been read, and what has been worked out from them.

Samples and a preloaded file are shared by all visitors. An upload lives only in its own session.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from cutline.loading.choices import Choices
from cutline.loading.formats import open_table
from cutline.loading.grouping import grouping_by
from cutline.loading.join import joined
from cutline.loading.models import as_models, others_like
from cutline.loading.reading import Reading, read
from cutline.loading.source import Source
from cutline.loading.table import Table
from cutline.metrics.arrays import Floats
from cutline.metrics.compare import Comparison, Model, compare
from cutline.metrics.errors import InputError
from cutline.metrics.groups import Groups, by_group
from cutline.metrics.report import Report
from cutline.metrics.stops import choose_stops
from cutline.sample_data import FOLDER, SAMPLES

T = TypeVar("T")


class Memo:
    """The latest few results by key. Streamlit's caches hash big arrays by sampling, and go stale."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, threading.RLock()
        self._results: OrderedDict[Hashable, Any] = OrderedDict()

    def __call__(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            if key not in self._results:
                self._results[key] = compute()
            self._results.move_to_end(key)
            result: T = self._results[key]
            while len(self._results) > self._size:
                self._results.popitem(last=False)
            return result


class Study:
    """One reading of a dataset, with the other models that it can be compared with."""

    def __init__(self, reading: Reading, others: Sequence[tuple[Table, Choices]], question: Hashable) -> None:
        self.reading, self.analysis, self.others = reading, reading.analysis, others
        self.question = question
        """Equal for two studies if a threshold means the same in both."""
        self.once, self.recent, self.reports = Memo(16), Memo(60), Memo(2)

    @property
    def stops(self) -> Floats:
        start = self.analysis.start.threshold
        return self.once(
            "stops", lambda: choose_stops(self.analysis.sweep, keep=[] if start is None else [start])
        )

    def report(self, threshold: float | None) -> Report:
        return self.reports(threshold, lambda: self.analysis.report(threshold))

    def groups(self, column: str, threshold: float | None) -> Groups:
        grouping = self.once(("grouping", column), lambda: grouping_by(self.reading, column))
        return self.recent(
            ("groups", column, threshold), lambda: by_group(self.analysis, grouping, threshold)
        )

    def comparison(self, max_error: float) -> Comparison:
        return self.recent(("comparison", max_error), lambda: compare(self._models(), max_error))

    def _models(self) -> list[Model]:
        return self.once("models", lambda: as_models([self.reading, *others_like(self.reading, self.others)]))


class Dataset:
    def __init__(self, key: str, sources: Sequence[Source], defaults: Choices) -> None:
        self.key, self.sources, self.defaults = key, sources, defaults
        self._tables, self._studies = Memo(2), Memo(4)

    def tables(self, choices: Choices) -> list[Table]:
        key = choices.sheet, choices.encoding, choices.separator, choices.id
        return self._tables(
            key, lambda: joined([open_table(source, choices) for source in self.sources], choices.id)
        )

    def study(self, choices: Choices, which: int = 0) -> Study:
        """`which` picks among several files that each hold a model."""

        def work() -> Study:
            tables = self.tables(choices)
            reading = read(tables[which], choices)
            others = [(table, self.defaults) for table in tables if table is not reading.table]
            others += [(reading.table, rival) for rival in reading.rivals or _rivals_of(reading, choices)]
            settled = reading.choices
            study = Study(
                reading,
                others,
                (self.key, which, settled.scores, settled.score_of, settled.mode, reading.analysis.positive),
            )
            _ = study.analysis.start, reading.backwards_remedy  # sorts, while progress is still on show
            return study

        return self._studies((choices, which), work)


def _rivals_of(reading: Reading, said: Choices) -> list[Choices]:
    """Choosing one model's prediction must not hide the table's other models."""
    if said.prediction is None:
        return []
    try:
        free = read(reading.table, replace(said, prediction=None, scores=None, score_of=None))
    except InputError:
        return []
    own = reading.choices.scores or reading.choices.prediction
    return [
        one for one in (free.choices, *free.rivals) if free.rivals and (one.scores or one.prediction) != own
    ]


preloaded: Dataset | None = None


@cache
def sample(key: str) -> Dataset:
    about = SAMPLES[key]
    defaults = replace(Choices(), scores=(about.score,) if about.score else None)
    return Dataset(key, [Source.at(FOLDER / name) for name in about.files], defaults)
