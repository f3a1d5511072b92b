"""A table made of other tables' rows: a part of one, two joined, or a long one made wide."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from cutline.loading.lexicon.coded import Coded
from cutline.loading.tables.table import Table
from cutline.metrics.arrays import Ints
from cutline.metrics.errors import quoted


@dataclass(frozen=True, eq=False)
class Side:
    """Some columns of a table, in some order of its rows. A row of -1 is empty."""

    table: Table
    rows: Ints
    names: Mapping[str, str]
    """For each column of the view, the table's name for it."""

    @classmethod
    def all_of(cls, table: Table, rows: Ints | None = None, without: Iterable[str] = ()) -> Side:
        dropped = set(without)
        names = {name: name for name in table.columns if name not in dropped}
        return cls(table, np.arange(table.size) if rows is None else rows, names)


class View(Table):
    def __init__(
        self, name: str, sides: Sequence[Side], notices: Iterable[str] = (), unmatched: int = 0
    ) -> None:
        self.sides, self._unmatched = sides, unmatched
        self._side_of = {column: side for side in sides for column in side.names}
        self._tables = list(dict.fromkeys(side.table for side in sides))
        self._labels: dict[str, Coded] = {}
        super().__init__(name, list(self._side_of), notices)
        self.sheets, self.sheet = sides[0].table.sheets, sides[0].table.sheet
        self.paths = tuple(path for table in self._tables for path in table.paths)

    def _by_table(self, *lists: Iterable[str]) -> Iterator[tuple[Table, list[list[str]]]]:
        sides = [[(self._side_of[name], name) for name in names] for names in lists]
        for table in self._tables:
            yield table, [[side.names[name] for side, name in own if side.table is table] for own in sides]

    def fetch(self, labels: Iterable[str] = (), values: Iterable[str] = ()) -> None:
        for table, names in self._by_table(labels, values):
            table.fetch(*names)

    def expect(self, labels: Iterable[str] = (), values: Iterable[str] = ()) -> None:
        for table, names in self._by_table(labels, values):
            table.expect(*names)

    def labels(self, name: str) -> Coded:
        if name not in self._labels:
            side = self._side_of[name]
            self._labels[name] = side.table.labels(side.names[name]).take(side.rows)
        return self._labels[name]

    def values(self, name: str) -> Any:
        side = self._side_of[name]
        return side.table.values(side.names[name]).take(_with_gaps(side.rows))

    def found(self, names: Sequence[str], rows: Ints) -> Mapping[str, Any]:
        cells: dict[str, Any] = {}
        for table in self._tables:
            own = [(name, self._side_of[name]) for name in names if self._side_of[name].table is table]
            sides = list(dict.fromkeys(side for _, side in own))
            if sides:  # one pass serves every side of a table
                picks = np.concatenate([side.rows[rows] for side in sides])
                read = table.found(list(dict.fromkeys(side.names[name] for name, side in own)), picks.clip(0))
                places = np.where(picks < 0, -1, np.arange(len(picks))).reshape(len(sides), -1)
                cells |= {
                    name: read[side.names[name]].take(_with_gaps(places[sides.index(side)]))
                    for name, side in own
                }
        return {name: cells[name] for name in names}

    @property
    def size(self) -> int:
        return len(self.sides[0].rows)

    def place(self, row: int) -> str:
        files = {
            side.table.name: side for side in reversed(self.sides) if side.table.name and side.rows[row] >= 0
        }
        places = {name: side.table.place(int(side.rows[row])) for name, side in reversed(files.items())}
        if len(places) == 1:
            return next(iter(places.values()))
        return " and ".join(f"{place} of {quoted(name)}" for name, place in places.items())

    @property
    def notices(self) -> list[str]:
        return [*(notice for table in self._tables for notice in table.notices), *self._notices]

    @cached_property
    def left_out(self) -> int:
        return self._unmatched + sum(table.left_out for table in self._tables)

    def positions_in(self, table: Table) -> Ints:
        """For each row of a table that this one is made from: the row that it went into, or -1."""
        positions = np.full(table.size, -1)
        for side in self.sides:
            own = np.full(side.table.size + 1, -1)  # the spare last place takes the gaps
            own[side.rows] = np.arange(self.size)
            own[-1] = -1
            if side.table is table:
                positions = np.maximum(positions, own[:-1])
            elif isinstance(side.table, View):
                positions = np.maximum(positions, own[side.table.positions_in(table)])
        return positions


def _with_gaps(rows: Ints) -> Any:
    return pa.array(rows, mask=rows < 0) if len(rows) and rows.min() < 0 else rows
