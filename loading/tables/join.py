"""Which rows of two tables have the same id."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.loading.lexicon.coded import as_text, texts_in
from cutline.loading.tables.table import Table
from cutline.metrics.arrays import Bools, Ints, count_by
from cutline.metrics.errors import counted, quoted

_MANY_REPEATS = 0.3


@dataclass(frozen=True, eq=False)
class Match:
    """Pairs of rows, and for each table the rows that found no partner."""

    columns: tuple[tuple[str, ...], tuple[str, ...]]
    """Each table's id columns; none for a pairing by row."""
    rows: tuple[Ints, Ints]
    alone: tuple[Ints, Ints]
    repeated: Ints
    """A row of the first table for each id that was left out because it stands for different rows."""

    @classmethod
    def by_row(cls, size: int) -> Match:
        rows, none = np.arange(size), np.empty(0, np.intp)
        return cls(((), ()), (rows, rows), (none, none), none)

    @property
    def share(self) -> float:
        """Of the table that fares better, the share of rows that have a partner."""
        return len(self.rows[0]) / max(len(self.rows[0]) + len(self.repeated) + min(map(len, self.alone)), 1)

    @property
    def unmatched(self) -> int:
        return max(map(len, self.alone)) + len(self.repeated)

    def notices(self, tables: Sequence[Table]) -> list[str]:
        def example(side: int, rows: Ints) -> str:
            cells = tables[side].found(self.columns[side], rows[:1])
            return quoted(", ".join(texts_in(column)[0] for column in cells.values()))

        if not self.columns[0]:
            return ["Paired the two files by row."]
        names = dict.fromkeys(" and ".join(map(quoted, own)) for own in self.columns)
        notices = [f"Joined the two files on {' = '.join(names)}."]
        if len(self.repeated):
            ids = counted(len(self.repeated), "repeated id")
            notices.append(f"Left out every row of {ids}, such as {example(0, self.repeated)}.")
        return notices + [
            f"Left out {counted(len(rows), 'unmatched row')} of {quoted(tables[side].name)}, "
            f"such as {example(side, rows)}."
            for side, rows in enumerate(self.alone)
            if len(rows)
        ]


def match(first: Table, second: Table, columns: tuple[tuple[str, ...], tuple[str, ...]]) -> Match:
    """The second table may have many rows for each id, as when it holds several models or classes."""
    ids, size = _id_codes(first, second, columns)
    counts = [count_by(own, size + 1) for own in ids]
    usable = np.arange(size + 1) < size
    is_long = (counts[1][ids[1]] > 1).mean() > _MANY_REPEATS
    unclear = _differ(first, ids[0], counts[0]) | (False if is_long else _differ(second, ids[1], counts[1]))
    shared = usable & (counts[0] > 0) & (counts[1] > 0)
    firsts = [_first_rows(own, size + 1) for own in ids]
    paired = shared & ~unclear
    rows: tuple[Ints, Ints]
    if is_long:
        theirs = np.flatnonzero(paired[ids[1]])
        rows = firsts[0][ids[1][theirs]], theirs
    else:
        ours = np.sort(firsts[0][paired])
        rows = ours, firsts[1][ids[0][ours]]
    alone = np.flatnonzero(~shared[ids[0]]), np.flatnonzero(~shared[ids[1]])
    return Match(columns, rows, alone, firsts[0][shared & unclear])


def _first_rows(ids: Ints, size: int) -> Ints:
    rows = np.zeros(size, np.intp)
    rows[ids[::-1]] = np.arange(len(ids))[::-1]
    return rows


def _differ(table: Table, ids: Ints, counts: Ints) -> Bools:
    """Which ids stand for rows that differ. A row that is merely there twice counts once."""
    differs = counts > 1
    rows = np.flatnonzero(differs[ids] & (ids < len(counts) - 1))
    if 0 < len(rows) <= 100_000:
        names = [name for name in table.columns if not name.startswith("column ")] or table.columns
        cells = zip(ids[rows].tolist(), *map(texts_in, table.found(names, rows).values()), strict=True)
        differs = count_by(np.array([row[0] for row in set(cells)]), len(counts)) > 1
    return differs


def _id_codes(first: Table, second: Table, columns: tuple[tuple[str, ...], ...]) -> tuple[list[Ints], int]:
    """Both tables' ids as codes under a size, which itself stands for no id."""
    codes: Ints = np.zeros(first.size + second.size, np.int64)
    size, empty = 1, np.ones(len(codes), bool)
    for ours, theirs in zip(*columns, strict=True):
        coded = _comparable(first.values(ours), second.values(theirs)).dictionary_encode()
        own = np.asarray(coded.indices.fill_null(len(coded.dictionary)), np.int64)
        empty &= own == len(coded.dictionary)
        codes, size = codes * (len(coded.dictionary) + 1) + own, size * (len(coded.dictionary) + 1)
        if size > 2 * len(codes):
            distinct, codes = np.unique(codes, return_inverse=True)
            size = len(distinct)
    return np.split(np.where(empty, size, codes), [first.size]), size


def _comparable(*columns: Any) -> Any:
    """Both columns in one array. A spreadsheet turns 007 into 7 or 7.0; a path may stand for its file."""
    if not all(pa.types.is_integer(column.type) for column in columns):
        texts = [pc.utf8_trim_whitespace(as_text(column)) for column in columns]
        for needless in ("", r"^0+\B|\.0+$", r"^.*[/\\]|\.[A-Za-z]\w{1,3}$"):
            columns = tuple(
                pc.replace_substring_regex(own, needless, "") if needless else own for own in texts
            )
            top = columns[0][:1000]
            if pc.sum(pc.is_in(columns[1], pc.unique(top))).as_py() * 2 > min(
                len(top), len(columns[1]) * len(top) / len(columns[0])
            ):
                break
        else:
            columns = tuple(texts)
        columns = tuple(pc.if_else(pc.equal(own, ""), None, own) for own in columns)
    kind = pa.int64() if pa.types.is_integer(columns[0].type) else pa.large_string()
    chunks = [chunk.cast(kind, safe=False) for own in columns for chunk in getattr(own, "chunks", [own])]
    return pa.concat_arrays(chunks)
