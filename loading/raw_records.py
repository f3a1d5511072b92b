"""A text file's records as they were typed, to pick some out or to add cells to each."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.loading.dialect import Dialect
from cutline.metrics.arrays import Ints

csv.field_size_limit(2**31 - 1)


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


def lines_by_record(data: bytes, dialect: Dialect) -> Iterator[list[bytes]]:
    """A quoted cell can span lines."""
    lines: list[bytes] = []

    def noting() -> Iterator[str]:
        for line in io.TextIOWrapper(io.BytesIO(data), "latin-1", newline=""):
            lines.append(line.encode("latin-1"))
            yield lines[-1].decode("utf-8-sig", "replace")

    for _ in cells_in(noting(), dialect):
        yield lines
        lines = []


def split(data: bytes, dialect: Dialect, expected: int) -> Any:
    """An Arrow array of the records, with their line ends. It shares the memory of `data`."""
    ends: Ints = np.flatnonzero(np.frombuffer(data, np.uint8)[:-1] == ord("\n")) + 1
    ends = np.append(ends, len(data))
    if len(ends) != expected:  # not one record a line
        ends = np.cumsum([sum(map(len, lines)) for lines in lines_by_record(data, dialect)])
    buffers = [None, pa.py_buffer(np.append(0, ends).astype(np.int64)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.large_string(), len(ends), buffers)


def joined(records: Any) -> bytes:
    (whole,) = pc.binary_join(pa.LargeListArray.from_arrays([0, len(records)], records), _text(""))
    return bytes(whole.as_buffer())


def extended(records: Any, dialect: Dialect, widths: Ints, columns: Sequence[Sequence[str | None]]) -> Any:
    """Each record with a cell from each column, padded to its width first. None leaves it as it is."""
    separator, quote = dialect.separator, dialect.quote
    body = pc.utf8_rtrim(records, "\r\n")
    gaps = widths - 1 - pc.count_substring(body, separator).to_numpy()
    with_quotes = np.flatnonzero(pc.match_substring(body, quote))
    typed = (record.removeprefix("\ufeff") for record in body.take(with_quotes).to_pylist())
    gaps[with_quotes] = widths[with_quotes] - [len(cells) for cells in cells_in(typed, dialect)]
    cells = []
    for column in columns:
        coded = pa.array(column, pa.large_string()).dictionary_encode()
        written = [
            f"{quote}{text.replace(quote, quote * 2)}{quote}" if {separator, quote} & set(text) else text
            for text in coded.dictionary.to_pylist()
        ]
        cells.append(pa.array(written, pa.large_string()).take(coded.indices))
    padding = pc.binary_repeat(_text(separator), gaps.clip(0) + 1)
    end = _text("")
    for ending in ("\r", "\n", "\r\n"):
        end = pc.if_else(pc.ends_with(records, ending), _text(ending), end)
    added = pc.binary_join_element_wise(*cells, _text(separator))
    return pc.coalesce(pc.binary_join_element_wise(body, padding, added, end, _text("")), records)


def _text(text: str) -> Any:
    return pa.scalar(text, pa.large_string())
