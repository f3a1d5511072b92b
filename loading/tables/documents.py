"""Formats that a library reads whole: JSON, JSON Lines, ARFF and NumPy's archives."""

from __future__ import annotations

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from cutline.loading import limits
from cutline.loading.lexicon.cells import cell_text
from cutline.loading.tables.dialect import encoding_of, not_in_encoding
from cutline.loading.tables.frames import FrameTable
from cutline.loading.tables.source import Source
from cutline.loading.tables.stored import Added
from cutline.metrics.errors import InputError, listed, quoted


def _decoded(source: Source, encoding: str) -> str:
    limits.require_within(source.size, limits.MAX_BYTES, "bytes", "Save it as CSV or Parquet.")
    try:
        return source.read().decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise not_in_encoding(source.name, encoding) from None


def _of_records(rows: list[Any]) -> dict[str, list[Any]]:
    """Nested objects become columns such as `scores.cat`. Lists keep whole numbers whole beside a gap."""

    def flat(record: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
        for key, value in record.items() if isinstance(record, dict) else enumerate(record):
            yield from (
                flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [(f"{prefix}{key}", value)]
            )

    records = [dict(flat(row)) if isinstance(row, dict | list) else {"": row} for row in rows]
    names = dict.fromkeys(name for record in records for name in record)
    limits.require_within(len(names) * len(records), limits.MAX_CELLS, "cells")
    return {name: [record.get(name) for record in records] for name in names}


class JsonTable(FrameTable):
    """An object on each line; or one document, with a list of rows or an entry for each column."""

    endings = (".json", ".jsonl")

    def __init__(self, source: Source, encoding: str | None) -> None:
        self._encoding = encoding_of(source, encoding)
        self._text = _decoded(source, self._encoding)
        self._lines: list[tuple[int, str]] = []
        self._rows: list[Any] = []
        try:
            self._document = json.loads(self._text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise InputError(
                    f"Line {error.lineno} is not valid JSON: {error.msg}. Fix it there."
                ) from None
            self._lines = [line for line in enumerate(io.StringIO(self._text, newline="")) if line[1].strip()]
            self._document = [_object_on(*line) for line in self._lines]
        except (ValueError, RecursionError):
            raise InputError(f"{quoted(source.name)} is not JSON that can be read. Save it as CSV.") from None
        try:
            super().__init__(source.name, self._columns_in(self._document))
        except RecursionError:
            raise InputError(f"{quoted(source.name)} is nested too deeply. Save it as CSV.") from None

    def _columns_in(self, found: Any) -> dict[str, list[Any]]:
        if not isinstance(found, dict):
            self._rows = found if isinstance(found, list) else []
            return _of_records(self._rows)
        if isinstance(found.get("columns"), list) and isinstance(found.get("data"), list):  # pandas' "split"
            return dict(zip(map(str, found["columns"]), _of_records(found["data"]).values(), strict=False))
        parts = {name: value for name, value in found.items() if isinstance(value, list | dict) and value}
        if not parts:  # one line of JSON Lines, or a value for each id
            by_id = len(found) > 20 or len(set(map(type, found.values()))) == 1 < len(found) // 2
            return {"id": list(found), "": list(found.values())} if by_id else self._columns_in([found])
        longest = max(parts.values(), key=len)
        alike = {name: value for name, value in parts.items() if len(value) == len(longest)}
        if isinstance(longest, list):
            if len(alike) == 1 and isinstance(longest[0], dict):
                return self._columns_in(longest)
            return _of_records(
                [dict(zip(alike, row, strict=True)) for row in zip(*alike.values(), strict=True)]
            )
        if len(parts) > len(longest):  # a row for each id
            return {"id": list(parts)} | _of_records(list(parts.values()))
        if len(alike) == 1:
            return self._columns_in(longest)
        keyed = {name: value for name, value in alike.items() if isinstance(value, dict)}
        return _of_records(
            [{"": key} | {name: own.get(key) for name, own in keyed.items()} for key in longest]
        )

    def place_in(self, part: int, row: int) -> str:
        return f"line {self._lines[row][0] + 1}" if self._lines else f"entry {row + 1}"

    def rewritten(self, added: Added) -> Iterator[bytes]:
        if not self._rows or not all(isinstance(row, dict) for row in self._rows):
            raise InputError(
                "Only JSON with an object for each row can be written again. Save it so, or as CSV."
            )
        columns = {name: column.to_pylist() for name, column in added(self, 0).items()}
        cells = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        if not self._lines:
            for row, own in zip(self._rows, cells, strict=True):
                row |= own
            yield json.dumps(self._document).encode(self._encoding)
            return
        lines = io.StringIO(self._text, newline="").readlines()
        for (at, line), own in zip(self._lines, cells, strict=True):
            body, _, end = line.rpartition("}")
            lines[at] = body + ("" if body.strip() == "{" else ", ") + json.dumps(own)[1:] + end
        yield "".join(lines).encode(self._encoding)


def _object_on(at: int, line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise InputError(f"Line {at + 1} is not one JSON object. JSON Lines has a whole object on each line.")
    return record


def arff_table(source: Source, encoding: str | None) -> FrameTable:
    import arff

    # The library has no dates, and Cutline reads them from text.
    text = re.sub(
        r"(?im)^(@attribute\s.*\s)date\b(\s+[\"']?[yMd].*)?$",
        r"\1string",
        _decoded(source, encoding_of(source, encoding)),
    )
    try:
        found = arff.loads(text)
    except (arff.ArffException, ValueError, IndexError, StopIteration) as error:
        raise InputError(
            f"{quoted(source.name)} is not valid ARFF: {str(error).rstrip('.')}. Fix it there."
        ) from None
    columns = ([row[at] for row in found["data"]] for at in range(len(found["attributes"])))
    return FrameTable(
        source.name, {name: cells for (name, _), cells in zip(found["attributes"], columns, strict=True)}
    )


def numpy_table(source: Source) -> FrameTable:
    """An .npz or .npy file. Nothing in it is ever unpickled."""
    try:
        with source.open() as file:
            found = np.load(file, allow_pickle=False)
            arrays = {"": found} if isinstance(found, np.ndarray) else dict(found)
    except (ValueError, OSError, EOFError, SyntaxError, RuntimeError, zipfile.BadZipFile, zlib.error):
        raise InputError(
            f"{quoted(source.name)} is damaged, or holds Python objects, which are not safe to open. "
            "Save arrays of numbers or of plain text."
        ) from None
    arrays = {name: array for name, array in arrays.items() if getattr(array, "ndim", 0) in (1, 2)}
    rows = max(map(len, arrays.values()), default=0)
    # An array that is as long as another is wide names that one's columns.
    names = {
        len(array): list(map(_text, array.tolist()))
        for array in arrays.values()
        if array.ndim == 1 and len(array) < rows
    }
    columns: dict[str, Any] = {}
    for name, array in arrays.items():
        if len(array) == rows and array.ndim == 2 and array.shape[1] > 1:
            headings = names.get(array.shape[1], range(array.shape[1]))
            columns |= {
                f"{name} {heading}".strip(): _series(array[:, at]) for at, heading in enumerate(headings)
            }
        elif len(array) == rows and array.size:
            columns[name] = _series(array.ravel())
    unused = [
        name
        for name, array in arrays.items()
        if len(array) != rows
        and not (array.ndim == 1 and any(other.shape[1:] == array.shape for other in arrays.values()))
    ]
    return FrameTable(source.name, columns, [f"Left out {listed(unused)}, of another length."] * bool(unused))


def _text(value: Any) -> str:
    return value.decode("utf-8", "replace") if isinstance(value, bytes) else cell_text(value)


def _series(array: Any) -> pd.Series[Any]:
    if array.dtype.kind in "fiub":
        return pd.Series(array.astype(array.dtype.newbyteorder("=")))
    return pd.Series(list(map(_text, array.tolist())))
