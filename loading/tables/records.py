"""A block of delimited text as records, exactly as they were typed. A quoted cell can span lines."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.loading.tables.dialect import Dialect
from cutline.metrics.arrays import Ints

csv.field_size_limit(2**31 - 1)
_LONGEST_CELL = 1 << 22
_PIECE = 1 << 18


def cells_in(lines: Iterable[str], dialect: Dialect) -> Iterator[list[str]]:
    if dialect.separator == " ":
        lines = (line.strip(" \r\n") + "\n" for line in lines)
    return csv.reader(
        lines,
        delimiter=dialect.separator,
        quotechar=dialect.quote,
        escapechar=dialect.escape,
        skipinitialspace=True,
    )


def typed_records(data: bytes, dialect: Dialect) -> Iterator[tuple[bytes, list[str]]]:
    """Each record's bytes and its cells."""
    lines: list[bytes] = []

    def noting() -> Iterator[str]:
        for line in data.splitlines(keepends=True):
            lines.append(line)
            yield line.decode("utf-8", "replace").removeprefix("\ufeff")

    for cells in cells_in(noting(), dialect):
        yield b"".join(lines), cells
        lines.clear()


def whole_records(file: io.BufferedIOBase, size: int, end: int, dialect: Dialect) -> int:
    """Move about `size` bytes on, to the end of a line where every quote is closed, and give that place."""
    quote, quotes = dialect.quote.encode(), 0
    for done in range(0, size, _PIECE):  # small pieces stay in the processor's cache
        if quote in (piece := file.read(min(_PIECE, size - done))):
            quotes += int(np.count_nonzero(np.frombuffer(piece, np.uint8) == ord(quote)))
    is_open = (quotes + file.readline().count(quote)) % 2
    first_stop = file.tell()
    while is_open and file.tell() < min(end, first_stop + _LONGEST_CELL):
        is_open ^= file.readline().count(quote) % 2
    return min(file.seek(first_stop) if is_open else file.tell(), end)  # a lone inch mark never closes


def line_ends(data: bytes) -> Ints:
    ends = _places_of("\n", data) + 1
    if b"\r" in data:
        returns = _places_of("\r", data[:-1]) + 1
        alone = returns[np.frombuffer(data, np.uint8)[returns] != ord("\n")]
        ends = np.union1d(ends, alone) if len(alone) else ends
    return ends if data.endswith(b"\n") or not data else np.append(ends, len(data))


def _places_of(mark: str, data: bytes) -> Ints:
    codes = np.frombuffer(data, np.uint8)
    starts = range(0, len(data) or 1, _PIECE)
    return np.concatenate([np.flatnonzero(codes[at : at + _PIECE] == ord(mark)) + at for at in starts])


def split(data: bytes, dialect: Dialect, expected: int) -> Any:
    """An Arrow array of the records, with their line ends. It shares the memory of `data`."""
    ends = line_ends(data)
    if len(ends) != expected:
        ends = ends[_places_of(dialect.quote, data).searchsorted(ends) % 2 == 0]
    if len(ends) != expected or (expected and ends[-1] != len(data)):
        ends = np.cumsum([len(record) for record, _ in typed_records(data, dialect)])
    buffers = [None, pa.py_buffer(np.append(0, ends).astype(np.int64)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.large_string(), len(ends), buffers)


def aligned(record: bytes, header: bytes) -> list[str] | None:
    """In columns that are aligned with spaces, an empty cell is a gap: put each cell under its heading."""
    headings = [found.span() for found in re.finditer(rb"\S+", header)]
    cells = [""] * len(headings)
    for cell in re.finditer(rb"\S+", record):
        under = [at for at, (start, end) in enumerate(headings) if start < cell.end() and cell.start() < end]
        if len(under) != 1 or cells[under[0]]:
            return None
        cells[under[0]] = cell[0].decode("utf-8", "replace")
    return cells


def joined(records: Any) -> bytes:
    (whole,) = pc.binary_join(pa.LargeListArray.from_arrays([0, len(records)], records), _text(""))
    return bytes(whole.as_buffer())


def extended(records: Any, dialect: Dialect, gaps: Ints | None, columns: Sequence[Any]) -> Any:
    """Each record with a cell from each column, after the `gaps` that it lacks. Null leaves it as it is."""
    separator, quote = dialect.separator, dialect.quote
    cells = []
    for column in columns:
        coded = column.dictionary_encode()
        written = [
            f"{quote}{text.replace(quote, quote * 2)}{quote}"
            if {separator, quote, "\n", "\r"} & set(text) or (separator == " " and not text)
            else text
            for text in coded.dictionary.to_pylist()
        ]
        cells.append(pa.array([separator + text for text in written], pa.large_string()).take(coded.indices))
    body, end = pc.ascii_rtrim(records, "\r\n"), _text("")
    for ending in ("\r", "\n", "\r\n"):
        if (ends_so := pc.ends_with(records, ending)).true_count:
            end = (
                _text(ending)
                if ends_so.true_count == len(records)
                else pc.if_else(ends_so, _text(ending), end)
            )
    padding = _text("") if gaps is None else pc.binary_repeat(_text(separator), gaps)
    longer = pc.binary_join_element_wise(body, padding, *cells, end, _text(""))
    return pc.coalesce(longer, records) if longer.null_count else longer


def _text(text: str) -> Any:
    return pa.scalar(text, pa.large_string())
