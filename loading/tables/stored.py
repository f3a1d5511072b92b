"""A table that is stored in parts, such as blocks of text or row groups, which are read side by side."""

from __future__ import annotations

import os
import threading
from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import PurePath
from typing import Any, Literal, TypeVar

import numpy as np
import pyarrow as pa

from cutline.loading import limits
from cutline.loading.lexicon.coded import Coded, as_text
from cutline.loading.tables.table import Table
from cutline.metrics.arrays import Ints
from cutline.metrics.errors import InputError

T = TypeVar("T")
R = TypeVar("R")
Wanted = Mapping[str, Literal["labels", "values", "found"]]
Part = Mapping[str, Any]
Added = Callable[["Stored", int], Mapping[str, Any]]
"""Gives the columns to add to one part of a table."""

_ENDINGS = (".csv", ".tsv", ".xlsx", ".parquet", ".jsonl", ".json")
_WORKERS = min(os.cpu_count() or 1, 8)


def in_turn(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """Results in order, from several threads that keep only a little ahead, so that memory stays flat."""
    if len(items) == 1:
        yield work(items[0])
        return
    with ThreadPoolExecutor(_WORKERS) as pool:
        waiting: deque[Future[R]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > _WORKERS:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


class Stored(Table):
    endings: tuple[str, ...] = ()
    """What a file of this format is called."""
    is_untyped = False
    """Whether a spreadsheet would guess at its cells, and so run a formula."""
    parts = 1
    progress = 0.0
    """How far the latest pass has got, from 0 to 1."""

    def __init__(self, name: str, columns: Sequence[str], notices: Iterable[str] = ()) -> None:
        super().__init__(name, columns, notices)
        self._held: dict[tuple[str, str], Any] = {}
        self._expected: set[tuple[str, Any]] = set()
        self._starts: Ints | None = None
        self._lock = threading.RLock()  # visitors share a preloaded table

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock())

    @abstractmethod
    def read(self, part: int, wanted: Wanted) -> Part: ...

    def place_in(self, part: int, row: int) -> str:
        return f"row {self.starts[part] + row + 1}"

    def rewritten(self, added: Added) -> Iterator[bytes]:
        """The file again, in its own format, with more columns."""
        raise InputError("This kind of file cannot be written again. Save it as CSV, Excel or Parquet.")

    def can_be_named(self, path: str) -> bool:
        ending = PurePath(path.lower().removesuffix(".gz")).suffix
        return ending in self.endings or ending not in _ENDINGS

    def expect(self, labels: Iterable[str] = (), values: Iterable[str] = ()) -> None:
        self._expected |= {(name, "labels") for name in labels} | {(name, "values") for name in values}

    def fetch(self, labels: Iterable[str] = (), values: Iterable[str] = ()) -> None:
        with self._lock:
            asked: set[tuple[str, Any]] = {(name, "labels") for name in labels} | {
                (name, "values") for name in values
            }
            while lacking := asked - self._held.keys():
                # One pass reads a column one way only.
                self._read_all(dict([*(self._expected - self._held.keys()), *lacking]))

    def _read_all(self, wanted: Wanted) -> None:
        def read(part: int) -> tuple[int, Part]:
            found = self.read(part, wanted)
            coded = {name: Coded.of(found[name]) for name, kind in wanted.items() if kind == "labels"}
            return len(next(iter(found.values()))), {**found, **coded}

        gathered = {name: _Gathering() for name in wanted}
        starts = [0]
        for rows, columns in in_turn(read, range(self.parts)):
            starts.append(starts[-1] + rows)
            limits.require_within(starts[-1] * len(wanted), limits.MAX_CELLS, "cells in the columns in use")
            for name, column in columns.items():
                gathered[name].add(column, last=len(starts) > self.parts)
            self.progress = (len(starts) - 1) / self.parts
        self._starts = np.array(starts)
        self._held |= {(name, kind): gathered.pop(name).whole() for name, kind in wanted.items()}

    def labels(self, name: str) -> Coded:
        self.fetch(labels=[name])
        coded: Coded = self._held[name, "labels"]
        return coded

    def values(self, name: str) -> Any:
        self.fetch(values=[name])
        return self._held[name, "values"]

    @property
    def starts(self) -> Ints:
        """The first row of each part, and then the number of rows."""
        if self._starts is None:
            name, kind = min(self._expected, default=(self.columns[-1], "values"))
            self.fetch(**{kind: [name]})
        assert self._starts is not None
        return self._starts

    @property
    def size(self) -> int:
        return int(self.starts[-1])

    def place(self, row: int) -> str:
        part = int(self.starts.searchsorted(row, "right")) - 1
        return self.place_in(part, row - int(self.starts[part]))

    def found(self, names: Sequence[str], rows: Ints) -> Part:
        order = np.argsort(rows, kind="stable")
        rising, starts = rows[order], self.starts
        edges = rising.searchsorted(starts)

        def read(part: int) -> Part:
            own = rising[edges[part] : edges[part + 1]] - starts[part]
            return {
                name: cells.take(own)
                for name, cells in self.read(part, dict.fromkeys(names, "found")).items()
            }

        pieces = list(in_turn(read, np.flatnonzero(np.diff(edges)).tolist() or [0]))
        back = np.argsort(order)
        return {name: one_column([piece[name] for piece in pieces]).take(back) for name in names}


def one_column(pieces: Sequence[Any]) -> Any:
    """Where one part has a cell that is no number, all of the column is text."""
    if len({piece.type for piece in pieces}) > 1:
        pieces = [as_text(piece) for piece in pieces]
    chunks = [chunk for piece in pieces for chunk in getattr(piece, "chunks", [piece])]
    return pa.chunked_array(chunks, pieces[0].type)


class _Gathering:
    """One column, part by part. Floats go into a buffer that grows in place, so they are never held twice."""

    def __init__(self) -> None:
        self._pieces: list[Any] = []
        self._floats = bytearray()

    def add(self, column: Any, *, last: bool) -> None:
        is_whole = last and not self._floats
        if self._pieces or is_whole or isinstance(column, Coded) or column.type != pa.float64():
            self._pieces.append(column)
        else:
            self._floats += np.asarray(column).data

    def whole(self) -> Any:
        if self._pieces and isinstance(self._pieces[0], Coded):
            return Coded.joined(self._pieces)
        floats = [pa.array(np.frombuffer(self._floats))] if self._floats or not self._pieces else []
        return one_column([*floats, *self._pieces])


class PartTable(Stored):
    """One part of a table as a table of its own, for work that streams."""

    def __init__(self, whole: Stored, part: int) -> None:
        super().__init__(whole.name, whole.columns)
        self._whole, self._part = whole, part

    def read(self, part: int, wanted: Wanted) -> Part:
        return self._whole.read(self._part, wanted)

    def place_in(self, part: int, row: int) -> str:
        return self._whole.place_in(self._part, row)
