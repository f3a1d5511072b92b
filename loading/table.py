"""A table whose columns are read only when they are asked for."""

from __future__ import annotations

import threading
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from cutline.loading import limits
from cutline.loading.cells import tidy
from cutline.loading.names import loose
from cutline.metrics.arrays import Bools, Ints
from cutline.metrics.errors import InputError, counted, listed, quoted

HEAD_ROWS = 300


def cell_text(value: Any) -> str:
    """A cell of a typed table as it would stand in a CSV."""
    if isinstance(value, np.ndarray | tuple):
        return str(np.asarray(value).tolist())
    if not isinstance(value, list) and pd.isna(value):
        return ""
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)


class Table(ABC):
    """Rows are numbered from 0, once empty rows, repeated headers and totals are left out."""

    endings: tuple[str, ...] = ()
    """What a file of this format is called."""
    is_untyped = False
    """Whether a spreadsheet would guess at its cells, and so run a formula."""

    def __init__(self, name: str, head: Mapping[str, Sequence[str]], notices: Iterable[str] = ()) -> None:
        limits.require_within(len(head), limits.MAX_COLUMNS, "columns", "Keep those you need.")
        self.name = name
        self.head = head
        """The first rows as text, by column."""
        self.columns = tuple(head)
        self.notices = list(notices)
        self.sheets: tuple[str, ...] = ()
        self.sheet: str | None = None
        self.header: Mapping[str, str] = {}
        self.footer = 0
        self.unmatched = 0
        self.kept: Ints | None = None
        """Each row's position among the file's records, unless all of them are kept."""
        self._records = 0
        self._held: dict[tuple[str, bool], pd.Series[Any]] = {}
        self._lock = threading.Lock()  # visitors share a preloaded table

    @abstractmethod
    def read(
        self, text: Collection[str], numbers: Collection[str], limit: int | None = None
    ) -> tuple[Mapping[str, pd.Series[Any]], Bools | None]:
        """These columns of the first `limit` records, and which records are empty throughout."""

    def place(self, row: int) -> str:
        """Where the user finds a row."""
        return f"row {self.record(row) + 1}"

    def with_columns(self, added: Mapping[str, Sequence[str]]) -> bytes:
        """The file again, in its own format, with more columns."""
        raise InputError("Only a single file can be written again with a decision for each row.")

    def can_be_named(self, path: str) -> bool:
        ending = PurePath(path).suffix.lower()
        return ending in self.endings or ending not in (".csv", ".tsv", ".xlsx", ".parquet", ".jsonl", ".gz")

    @property
    def size(self) -> int:
        """The number of rows, which is known once any column has been read."""
        if not self._held:
            self.fetch(numbers=self.columns[-1:])
        return self._records if self.kept is None else len(self.kept)

    def record(self, row: int) -> int:
        return row if self.kept is None else int(self.kept[row])

    def by_record(self, values: Sequence[str]) -> list[str | None]:
        """A value for each record of the file, and None for those that are not rows."""
        spread = np.full(self._records, None, object)
        spread[slice(None) if self.kept is None else self.kept] = values
        cells: list[str | None] = spread.tolist()
        return cells

    def find(self, name: str, prefix: str = "") -> str:
        """The column that the user means. In two joined files, `prefix` tells a shared name apart."""
        for wanted in (name, tidy(name), f"{prefix} {name}"):
            if wanted in self.head:
                return wanted
        alike = [column for column in self.columns if loose(column) == loose(name)]
        if len(alike) != 1:
            raise InputError(f"There is no column {quoted(name)}. Pick one of {listed(self.columns, 30)}.")
        return alike[0]

    def fetch(self, text: Iterable[str] = (), numbers: Iterable[str] = ()) -> None:
        """Read, in one pass, those of these columns that are not yet held."""
        with self._lock:
            as_text = {name for name in text if (name, True) not in self._held}
            as_numbers = {name for name in numbers if (name, False) not in self._held} - as_text
            if not as_text and not as_numbers:
                return
            columns, empty = self.read(as_text, as_numbers)
            if not self._held:
                self._choose_rows(columns, empty)
            for name, column in columns.items():
                kept = column if self.kept is None else column.iloc[self.kept].reset_index(drop=True)
                self._held[name, name in as_text] = kept

    def text(self, name: str) -> tuple[Ints, list[str]]:
        """A column as codes into its distinct texts. An empty cell is the text ""."""
        self.fetch(text=[name])
        return as_codes(self._held[name, True])

    def values(self, name: str) -> pd.Series[Any]:
        """A column as floats if it is clean, else as it was found."""
        self.fetch(numbers=[name])
        return self._held[name, False]

    def cells(self, names: Sequence[str], rows: Ints) -> pd.DataFrame:
        """Some rows, for people to read."""
        columns, _ = self.read((), names, (self.record(int(rows.max())) if len(rows) else 0) + 1)
        records = rows if self.kept is None else self.kept[rows]
        return pd.DataFrame({name: columns[name].iloc[records].reset_index(drop=True) for name in names})

    def _choose_rows(self, columns: Mapping[str, pd.Series[Any]], empty: Bools | None) -> None:
        self._records = len(next(iter(columns.values())))
        limits.require_within(self._records * len(columns), limits.MAX_CELLS, "cells in the columns in use")
        dropped = np.zeros(self._records, bool) if empty is None else empty.copy()
        dropped[self._records - self.footer :] = True
        if self.header and all(column.dtype.kind not in "fiub" for column in columns.values()):
            repeats = np.ones(self._records, bool)
            for name, column in columns.items():
                spelt = self.header[name]
                repeats &= column.isin([spelt, spelt.lstrip(), f"\ufeff{spelt}"]).to_numpy()
            if repeats.any():
                self.notices.append(f"Left out {counted(repeats.sum(), 'repeat')} of the header.")
                dropped |= repeats
        if dropped.all():
            raise InputError("The file has no rows of data. Export it again.")
        self.kept = np.flatnonzero(~dropped) if dropped.any() else None


def as_codes(column: pd.Series[Any]) -> tuple[Ints, list[str]]:
    codes: Ints
    distinct: Any
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, distinct = column.cat.codes.to_numpy(), column.cat.categories
    elif isinstance(column.dtype, np.dtype) and column.dtype.kind in "biu" and _are_small(column.to_numpy()):
        codes, distinct = column.to_numpy().astype(np.int8), range(int(column.max()) + 1)
        distinct = (False, True) if column.dtype.kind == "b" else distinct
    else:
        try:
            codes, distinct = pd.factorize(column)
        except (TypeError, NotImplementedError):  # lists in cells cannot be hashed
            codes, distinct = pd.factorize(column.map(cell_text))
        distinct = distinct.to_numpy()
    texts = [value if type(value) is str else cell_text(value) for value in np.asarray(distinct)]
    if len(codes) and codes.min() < 0:
        return np.where(codes < 0, np.intp(len(texts)), codes), [*texts, ""]
    return codes, texts


def _are_small(numbers: Ints) -> bool:
    """Small whole numbers can serve as their own codes, with no hashing."""
    return len(numbers) > 0 and bool(numbers.view(f"u{numbers.itemsize}").max() < 100)
