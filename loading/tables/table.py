"""A table whose columns are read only when they are asked for. Columns travel as Arrow arrays."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cutline.loading import limits
from cutline.loading.lexicon.coded import Coded, as_text, texts_in
from cutline.loading.lexicon.numbers import numbers_in, vectors_in
from cutline.metrics.arrays import Bools, Floats, Ints
from cutline.metrics.errors import InputError, quoted

SAMPLE_ROWS = 20_000
STRETCHES = 16
"""A sample comes from this many places, since files are often sorted."""
_SAMPLE_CELLS = 2_000_000


def spread(size: int, columns: int) -> Ints:
    """The rows of a sample."""
    most = min(SAMPLE_ROWS, _SAMPLE_CELLS // max(columns, 1))
    if size <= most:
        return np.arange(size)
    starts = np.linspace(0, size - most // STRETCHES, STRETCHES).astype(np.intp)
    return (starts[:, None] + np.arange(most // STRETCHES)).ravel()


class Table(ABC):
    """Rows are numbered from 0, once empty rows, repeated headers and totals are left out."""

    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    paths: tuple[Path, ...] = ()
    """The files on disk that it comes from."""
    unlabelled: Table | None = None
    """Of two joined files: the model's rows that found no truth."""

    def __init__(self, name: str, columns: Sequence[str], notices: Iterable[str] = ()) -> None:
        limits.require_within(len(columns), limits.MAX_COLUMNS, "columns", "Keep those you need.")
        self.name, self.columns, self._notices = name, tuple(columns), list(notices)
        self._parsed: dict[str, Floats] = {}

    @abstractmethod
    def fetch(self, labels: Iterable[str] = (), values: Iterable[str] = ()) -> None:
        """Read, in one pass, those of these columns that are not yet held."""

    @abstractmethod
    def expect(self, labels: Iterable[str] = (), values: Iterable[str] = ()) -> None:
        """Read these columns too, when next a pass is made."""

    @abstractmethod
    def labels(self, name: str) -> Coded: ...

    @abstractmethod
    def values(self, name: str) -> Any:
        """A column as numbers if it is clean, else as it was found."""

    @abstractmethod
    def found(self, names: Sequence[str], rows: Ints) -> Mapping[str, Any]:
        """Some rows, exactly as the file has them."""

    @property
    @abstractmethod
    def size(self) -> int: ...

    @abstractmethod
    def place(self, row: int) -> str:
        """Where the user finds a row."""

    @property
    def notices(self) -> list[str]:
        return self._notices

    @property
    def left_out(self) -> int:
        """Rows that should have been cases: damaged ones, and those with no partner in another file."""
        return 0

    @cached_property
    def sample(self) -> Mapping[str, Any]:
        return self.found(self.columns, spread(self.size, len(self.columns)))

    def cells(self, names: Sequence[str], rows: Ints) -> pd.DataFrame:
        """Some rows, for people to read. Whole numbers stay whole, even beside an empty cell."""
        return pa.table(dict(self.found(names, rows))).to_pandas(integer_object_nulls=True)  # type: ignore[no-any-return]

    def numbers(self, name: str, role: str = "score") -> Floats:
        """NaN where a cell is missing."""
        if name not in self._parsed:
            refuse = partial(self.refuse, name, role)
            self._parsed[name] = numbers_in(self.values(name), refuse, whole=role == "count")
        return self._parsed[name]

    def vectors(self, name: str) -> Floats:
        return vectors_in(self.values(name), partial(self.refuse, name, "score"))

    def refuse(self, name: str, role: str, bad: Bools, cause: str) -> None:
        """Name the first bad cell, if there is one."""
        if bad.any():
            row = int(bad.argmax())
            (cell,) = texts_in(self.found([name], np.array([row]))[name])
            raise InputError(
                f"Column {quoted(name)}, {self.place(row)}: {quoted(cell)} {cause}. "
                f"Fix that cell, or pick another {role} column."
            )

    # What follows is all that the search for roles may ask about the whole table.

    def tally(self, name: str) -> Counter[str]:
        return self.labels(name).tally

    def extremes(self, name: str) -> tuple[float, float]:
        numbers = self.numbers(name)
        return float(np.fmin.reduce(numbers, initial=np.inf)), float(np.fmax.reduce(numbers, initial=-np.inf))

    def rows_with(self, name: str, texts: Collection[str], columns: Sequence[str]) -> Mapping[str, Any]:
        """These columns of the first rows that have one of these texts in a column."""
        column, wanted = self.values(name), pa.array(texts, pa.string())
        try:
            among = pc.is_in(column, wanted.cast(column.type))
        except pa.ArrowException:
            among = pc.is_in(as_text(column), wanted)
        return self.found(columns, np.flatnonzero(among)[:SAMPLE_ROWS])

    def share_repeated(self, name: str) -> float:
        """About what share of the rows have a value in this column that another row has too."""
        column = self.values(name)
        picks = column.take(np.arange(0, len(column), 1 + len(column) // SAMPLE_ROWS))
        if pa.types.is_integer(column.type) and not column.null_count and _is_rising(np.asarray(column)):
            return 0.0
        counts = Coded.of(column.filter(pc.is_in(column, pc.unique(picks)))).tally
        return float(np.mean([bool(text.strip()) and counts[text] > 1 for text in texts_in(picks)]))


def _is_rising(numbers: Ints) -> bool:
    return bool((numbers[1:] > numbers[:-1]).all())
