"""Tables whose cells come with types: frames in memory, Parquet and JSON Lines."""

from __future__ import annotations

import io
import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
import pyarrow as pa

from cutline.loading import limits
from cutline.loading.dialect import encoding_of
from cutline.loading.grid import distinct_names
from cutline.loading.source import Source
from cutline.loading.table import HEAD_ROWS, Table, cell_text
from cutline.loading.text import not_in_encoding
from cutline.metrics.arrays import Bools
from cutline.metrics.errors import InputError, quoted

Columns = tuple[Mapping[str, "pd.Series[Any]"], Bools | None]


def _head_of(frame: pd.DataFrame) -> dict[str, list[str]]:
    top = frame.head(HEAD_ROWS)
    return {str(name): [cell_text(cell).strip() for cell in cells.to_numpy()] for name, cells in top.items()}


class FrameTable(Table):
    def __init__(self, name: str, frame: pd.DataFrame, notices: Iterable[str] = ()) -> None:
        if frame.empty:
            raise InputError("The table has no rows of data.")
        self._frame = frame.set_axis(distinct_names(list(frame.columns)), axis=1).reset_index(drop=True)
        super().__init__(name, _head_of(self._frame), notices)

    def read(self, text: Collection[str], numbers: Collection[str], limit: int | None = None) -> Columns:
        return {name: self._frame[name].iloc[:limit] for name in (*text, *numbers)}, None


class ParquetTable(Table):
    endings = (".parquet",)

    def __init__(self, source: Source) -> None:
        self._source = source
        try:
            with self._file() as file:
                self._rows = file.metadata.num_rows
                stored = file.schema_arrow.names
                limits.require_within(len(stored), limits.MAX_COLUMNS, "columns", "Keep those you need.")
                top = next(file.iter_batches(HEAD_ROWS), None)
            if top is None:
                raise InputError("The file has no rows of data. Export it again.")
            self._stored = dict(zip(distinct_names(stored), stored, strict=True))
            head = _head_of(top.to_pandas(ignore_metadata=True).set_axis(list(self._stored), axis=1))
        except (pa.ArrowException, OSError, UnicodeError, json.JSONDecodeError):
            raise self._damaged() from None
        super().__init__(source.name, head)

    def _file(self) -> Any:
        import pyarrow.parquet as pq

        return pq.ParquetFile(self._source.for_reader())

    def _damaged(self) -> InputError:
        return InputError(f"{quoted(self._source.name)} is a damaged Parquet file. Export it again.")

    def read(self, text: Collection[str], numbers: Collection[str], limit: int | None = None) -> Columns:
        names = {name: self._stored[name] for name in (*text, *numbers)}
        limits.require_within(self._rows * len(names), limits.MAX_CELLS, "cells in the columns in use")
        try:
            with self._file() as file:
                wanted = list(names.values())
                table = file.read(wanted) if limit is None else next(file.iter_batches(limit, columns=wanted))
            return {name: table[stored].to_pandas() for name, stored in names.items()}, None
        except (pa.ArrowException, OSError, KeyError, UnicodeError):
            raise self._damaged() from None

    def with_columns(self, added: Mapping[str, Sequence[str]]) -> bytes:
        import pyarrow.parquet as pq

        with self._file() as file:
            table = file.read()
        for name, values in added.items():
            table = table.append_column(name, pa.array(values, pa.string()))
        pq.write_table(table, out := io.BytesIO())
        return out.getvalue()


class JsonLinesTable(FrameTable):
    """An object a line. Nested objects become columns such as `scores.cat`."""

    endings = (".jsonl",)

    def __init__(self, source: Source, encoding: str | None) -> None:
        self._encoding = encoding_of(source, encoding)
        try:
            text = source.start().decode(self._encoding).removeprefix("\ufeff")
        except UnicodeError:
            raise not_in_encoding(source, self._encoding) from None
        self._lines = io.StringIO(text, newline="").readlines()
        self._used = [at for at, line in enumerate(self._lines) if line.strip()]
        records = [self._record(at) for at in self._used]
        keys = {key for record in records for key in record}
        limits.require_within(len(keys) * len(records), limits.MAX_CELLS, "cells")
        nested = any(isinstance(value, dict) for record in records[:HEAD_ROWS] for value in record.values())
        super().__init__(source.name, pd.json_normalize(records) if nested else pd.DataFrame(records))

    def _record(self, at: int) -> dict[str, Any]:
        try:
            record = json.loads(self._lines[at])
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(
                f"Line {at + 1} is not one JSON object. JSON Lines has a whole object on each line."
            )
        return record

    def place(self, row: int) -> str:
        return f"line {self._used[row] + 1}"

    def with_columns(self, added: Mapping[str, Sequence[str]]) -> bytes:
        lines = self._lines.copy()
        for at, row in zip(self._used, zip(*added.values(), strict=True), strict=True):
            body, _, end = lines[at].rpartition("}")
            comma = "" if body.strip() == "{" else ", "
            lines[at] = body + comma + json.dumps(dict(zip(added, row, strict=True)))[1:] + end
        return "".join(lines).encode(self._encoding)
