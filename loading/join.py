"""Truth in one file and predictions in another, joined by an id or by row."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from cutline.loading import names
from cutline.loading.choices import Doubt, UnsureError
from cutline.loading.frames import Columns
from cutline.loading.profile import profiles_of
from cutline.loading.table import HEAD_ROWS, Table, cell_text
from cutline.metrics.arrays import Ints
from cutline.metrics.errors import counted, quoted


def has_output(table: Table) -> bool:
    return any(map(names.is_output, table.columns))


def joined(tables: Sequence[Table], id_column: str | None) -> list[Table]:
    """One table a model. If one file holds only the truth, it is joined to each of the others."""
    plain = [table for table in tables if not has_output(table)]
    complete = [
        table for table in tables if has_output(table) and max(map(names.truth_rank, table.columns)) > 3
    ]
    if len(tables) < 2 or not plain or len(complete) + len(plain) == len(tables) > len(plain):
        return list(tables)

    def truth_likeness(table: Table) -> int:
        name = PurePath(table.name).stem
        return names.has(name, names.TRUE) * 2 + names.has(name, names.LABEL) - names.is_output(name) * 3

    truth = max(plain, key=truth_likeness)
    return [JoinedTable(truth, table, id_column) for table in tables if table is not truth]


def shared_id(first: Table, second: Table, chosen: str | None) -> tuple[str, str] | None:
    """Each table's name for the column that identifies a case. An empty choice means by row."""
    if chosen is not None:
        return (first.find(chosen), second.find(chosen)) if chosen else None
    theirs = {names.loose(name): one for name, one in profiles_of(second).items()}
    found = []
    for name, one in profiles_of(first).items():
        other = theirs.get(names.loose(name))
        if other is None or names.is_output(name) or names.truth_rank(name) or one.has_fractions:
            continue
        if names.has(name, names.ID) or (one.is_id and other.is_id):
            # An index with no name may have been reset in one file, so it must hold the same values.
            unnamed = name.startswith("column ")
            if not unnamed or set(ids_in(first, name)) == set(ids_in(second, other.name)):
                found.append((one.never_repeats, names.has(name, names.ID), name, other.name))
    return max(found, key=lambda one: one[:2])[2:] if found else None


def ids_in(table: Table, column: str) -> pd.Index[str]:
    cells = table.cells([column], np.arange(table.size))[column]
    return pd.Index(cells.astype("str").fillna("").str.strip().str.removesuffix(".0"))


class JoinedTable(Table):
    """Where both files have a column of labels by one name, they become "true" and "predicted"."""

    def __init__(self, truth: Table, model: Table, id_column: str | None) -> None:
        self._sides = truth, model
        key = shared_id(truth, model, id_column)
        notices = [f"Took the truth from {quoted(truth.name)}."]
        self._rows = self._by_row(notices) if key is None else self._by_id(key, notices)
        self._origin = {name: (0, name) for name in truth.columns}
        shared = [name for name in model.columns if name in truth.columns and not (key and name == key[1])]
        shared = [name for name in shared if not name.startswith("column ")] or shared
        profiles = profiles_of(truth)
        for name in model.columns:
            if name not in truth.columns:
                self._origin[name] = 1, name
            elif name in shared and (
                names.truth_rank(name) >= 3
                or (not has_output(model) and (len(shared) == 1 or profiles[name].is_yes_or_no))
            ):
                del self._origin[name]
                self._origin |= {f"true {name}": (0, name), f"predicted {name}": (1, name)}
        head: dict[str, list[str]] = {}
        for side, table in enumerate(self._sides):
            own = {name: column for name, (origin, column) in self._origin.items() if origin == side}
            top = table.cells(list(own.values()), self._rows[side][:HEAD_ROWS])
            head |= {name: [cell_text(cell).strip() for cell in top[column]] for name, column in own.items()}
        super().__init__(model.name, head, [*truth.notices, *model.notices, *notices])
        self.unmatched = max(truth.size, model.size) - len(self._rows[0])

    def _by_row(self, notices: list[str]) -> tuple[Ints, Ints]:
        sizes = [table.size for table in self._sides]
        if sizes[0] != sizes[1]:
            both = " and ".join(
                f"{quoted(t.name)} has {n:,} rows" for t, n in zip(self._sides, sizes, strict=True)
            )
            raise UnsureError(
                Doubt(f"{both}, so they cannot be paired by row. Which column is the id?", "id")
            )
        notices.append("Paired the two files by row.")
        return np.arange(sizes[0]), np.arange(sizes[0])

    def _by_id(self, key: tuple[str, str], notices: list[str]) -> tuple[Ints, Ints]:
        ids = [ids_in(table, column) for table, column in zip(self._sides, key, strict=True)]
        repeated = ids[0][ids[0].duplicated()].union(ids[1][ids[1].duplicated()]).unique()
        repeated = repeated[repeated != ""]
        single = [np.flatnonzero(~own.isin(repeated) & (own != "")) for own in ids]
        partner = ids[1][single[1]].get_indexer(ids[0][single[0]])
        rows = single[0][partner >= 0], single[1][partner[partner >= 0]]
        if not len(rows[0]):
            raise UnsureError(
                Doubt(
                    f"No {quoted(key[0])} occurs exactly once in both files.",
                    "id",
                    'COLUMN (or "" for by row)',
                )
            )
        notices.append(f"Joined the two files on {quoted(key[0])}.")
        if len(repeated):
            notices.append(
                f"Left out every row of {counted(len(repeated), 'repeated id')}, "
                f"such as {quoted(repeated[0])}."
            )
        for table, own, matched in zip(self._sides, ids, rows, strict=True):
            alone = own.delete(matched)
            if len(alone := alone[~alone.isin(repeated)]):
                notices.append(
                    f"Left out {counted(len(alone), 'unmatched row')} of {quoted(table.name)}, "
                    f"such as {quoted(alone[0])}."
                )
        return rows

    def read(self, text: Collection[str], numbers: Collection[str], limit: int | None = None) -> Columns:
        columns: dict[str, pd.Series[Any]] = {}
        for side, table in enumerate(self._sides):
            own = {name: self._origin[name][1] for name in (*text, *numbers) if self._origin[name][0] == side}
            if own:
                found, _ = table.read(
                    [own[n] for n in own if n in text], [own[n] for n in own if n in numbers]
                )
                rows = self._rows[side][:limit]
                records = rows if table.kept is None else table.kept[rows]
                columns |= {name: found[own[name]].iloc[records].reset_index(drop=True) for name in own}
        return columns, None

    def place(self, row: int) -> str:
        places = (
            f"{t.place(int(rows[row]))} of {quoted(t.name)}"
            for t, rows in zip(self._sides, self._rows, strict=True)
        )
        return " and ".join(places)
