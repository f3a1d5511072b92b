"""Tables whose cells come with types: frames in memory, and Parquet."""

from __future__ import annotations

import io
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from cutline.loading.lexicon.cells import cell_text
from cutline.loading.tables.layout import distinct_names
from cutline.loading.tables.source import Source
from cutline.loading.tables.stored import Added, Part, Stored, Wanted, one_column
from cutline.loading.tables.table import SAMPLE_ROWS, STRETCHES
from cutline.metrics.arrays import Ints
from cutline.metrics.errors import InputError, quoted

_SMALL_PARQUET = 64 * 1024**2


def in_arrow(values: Any) -> Any:
    """A series or a list as an Arrow array. Cells of mixed types become the texts that a CSV would hold."""
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    if isinstance(values, pd.Series) and isinstance(values.dtype, np.dtype) and values.dtype.kind in "fiu":
        return pa.array(values.to_numpy())  # shares its memory
    try:
        column = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError, ValueError):
        column = None
    if column is None or pa.types.is_null(column.type) or pa.types.is_struct(column.type):
        texts = [cell_text(cell).encode("utf-8", "replace") for cell in values]
        return pa.array(texts, pa.binary()).cast(pa.string())
    return column


class FrameTable(Stored):
    """Columns in memory: series, lists or Arrow arrays."""

    def __init__(
        self, name: str, columns: Mapping[Any, Any] | pd.DataFrame, notices: Iterable[str] = ()
    ) -> None:
        names, values = [name for name, _ in columns.items()], [cells for _, cells in columns.items()]
        if not values or not len(values[0]):
            raise InputError("The table has no rows of data.")
        self._columns: dict[str, Any] = dict(zip(distinct_names(names), values, strict=True))
        super().__init__(name, list(self._columns), notices)
        self._starts = np.array([0, len(values[0])])

    def read(self, part: int, wanted: Wanted) -> Part:
        return {name: in_arrow(self._columns[name]) for name in wanted}

    def found(self, names: Iterable[str], rows: Ints) -> Part:
        def taken(cells: Any) -> Any:
            return [cells[row] for row in rows.tolist()] if isinstance(cells, list) else cells.take(rows)

        return {name: in_arrow(taken(self._columns[name])) for name in names}


class ParquetTable(Stored):
    endings = (".parquet",)

    def __init__(self, source: Source) -> None:
        self._source, self.name = source, source.name
        with self._file() as file:
            stored = file.schema_arrow.names
            groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
            self._groups = [at for at, group in enumerate(groups) if group.num_rows]
            sizes = [groups[at].num_rows for at in self._groups]
            self._is_small = sum(group.total_byte_size for group in groups) < _SMALL_PARQUET
        if not sizes or not stored:
            raise InputError("The file has no rows of data. Export it again.")
        self._stored = dict(zip(distinct_names(stored), stored, strict=True))
        super().__init__(source.name, list(self._stored))
        self.parts, self._starts = len(sizes), np.cumsum([0, *sizes])

    @contextmanager
    def _file(self) -> Iterator[Any]:
        import pyarrow.parquet as pq

        content = self._source.content
        try:
            with pq.ParquetFile(content if isinstance(content, Path) else pa.BufferReader(content)) as file:
                yield file
        except (pa.ArrowException, OSError, KeyError, UnicodeError, json.JSONDecodeError):
            raise InputError(f"{quoted(self.name)} is a damaged Parquet file. Export it again.") from None

    @cached_property
    def sample(self) -> Mapping[str, Any]:
        if self._is_small:
            return super().sample
        picks = dict.fromkeys(
            self._groups[at] for at in np.linspace(0, self.parts - 1, STRETCHES).astype(int)
        )
        with self._file() as file:
            tops = [next(file.iter_batches(SAMPLE_ROWS // len(picks), [group])) for group in picks]
        return {name: one_column([top[stored] for top in tops]) for name, stored in self._stored.items()}

    def read(self, part: int, wanted: Wanted) -> Part:
        with self._file() as file:
            cells = file.read_row_group(self._groups[part], [self._stored[name] for name in wanted])
            cells.validate(full=True)
            return {name: cells[self._stored[name]] for name in wanted}

    def rewritten(self, added: Added) -> Iterator[bytes]:
        import pyarrow.parquet as pq

        out, writer = _Drain(), None
        for part, group in enumerate(self._groups):
            with self._file() as file:
                cells = file.read_row_group(group)
            for name, column in added(self, part).items():
                cells = cells.append_column(name, column.cast(pa.string()))
            writer = writer or pq.ParquetWriter(out, cells.schema)
            writer.write_table(cells)
            if part == self.parts - 1:
                writer.close()
            yield from out.drained()


class _Drain(io.RawIOBase):
    """A file to write to, whose bytes are taken away as they come."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._chunks.append(bytes(data))
        return len(self._chunks[-1])

    def drained(self) -> list[bytes]:
        chunks, self._chunks = self._chunks, []
        return chunks
