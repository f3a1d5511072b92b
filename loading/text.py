"""Delimited text: CSV, TSV and the like."""

from __future__ import annotations

import io
import re
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from cutline.loading import raw_records
from cutline.loading.cells import is_missing, is_number
from cutline.loading.dialect import dialect_of, encoding_of
from cutline.loading.grid import find_layout
from cutline.loading.source import Source
from cutline.loading.table import HEAD_ROWS, Table
from cutline.metrics.arrays import Bools, Ints
from cutline.metrics.errors import InputError, quoted

_HEAD_BYTES = 1 << 20
_COMMON_MISSING = ["", "NA", "NaN", "nan", "N/A", "n/a", "null", "NULL", "None", "?"]


def in_utf8(source: Source, encoding: str) -> Source:
    if encoding == "utf-8":
        return source
    try:
        return Source(source.name, source.start().decode(encoding).encode())
    except UnicodeError:
        raise not_in_encoding(source, encoding) from None


def not_in_encoding(source: Source, encoding: str) -> InputError:
    return InputError(f"{quoted(source.name)} is not all {encoding}. Give its encoding, or save it as UTF-8.")


class TextTable(Table):
    endings = (".csv", ".tsv")
    is_untyped = True

    def __init__(self, source: Source, encoding: str | None = None, separator: str | None = None) -> None:
        self._encoding = encoding_of(source, encoding)
        self._source = source = in_utf8(source, self._encoding)
        start = source.start(_HEAD_BYTES).decode("utf-8-sig", "replace")
        self._dialect = dialect_of(start, separator)
        # Left to find old Mac line ends itself, pandas skips a row too many after an empty line.
        self._line_end = "\r" if "\r" in start and "\n" not in start else None
        top = list(islice(raw_records.cells_in(io.StringIO(start, newline=""), self._dialect), HEAD_ROWS + 1))
        top = top[:-1] if source.size > _HEAD_BYTES else top  # the last may be cut short
        if not top:
            raise InputError("The first line is over a megabyte long, or opens a quote that never closes.")
        end = source.end(1 << 16).decode("utf-8-sig", "replace")
        bottom = list(raw_records.cells_in(io.StringIO(end, newline="").readlines()[-30:], self._dialect))
        layout = find_layout(top, bottom)
        self._first, self._header_at = layout.first, layout.header_at
        if self._line_end is None and re.search(r"\r(?!\n)", start):  # mixed line ends do the same
            data = source.start()
            above = b"".join(chain(*islice(raw_records.lines_by_record(data, self._dialect), layout.first)))
            self._source = Source(source.name, re.sub(rb"\r(?!\n)", b"\r\n", above) + data[len(above) :])
        rows = [row for row in top[layout.first :] if row != layout.header and any(map(str.strip, row))]
        rows = [row for row in rows if row not in bottom[len(bottom) - layout.footer :]]
        head = {
            name: [row[at].strip() if at < len(row) else "" for row in rows]
            for at, name in enumerate(layout.columns)
        }
        super().__init__(source.name, head, layout.notices)
        self.footer = layout.footer
        if layout.header is not None and len(layout.header) == len(layout.columns):
            self.header = dict(zip(layout.columns, layout.header, strict=True))
        if not encoding and not self._encoding.startswith("utf"):
            self.notices.append(f"Read the text as {self._encoding}. If names look wrong, give the encoding.")
        # pandas cuts a first row that is too long, where it would refuse a later one.
        if layout.first < len(top) and len(top[layout.first]) > len(self.columns):
            raise self._too_many_cells(0, len(top[layout.first]))

    def read(
        self, text: Collection[str], numbers: Collection[str], limit: int | None = None
    ) -> tuple[Mapping[str, pd.Series[Any]], Bools | None]:
        # pandas turns categories that are all numbers into numbers, and so 1.10 into 1.1.
        words = [name for name in text if not all(is_number(c) or is_missing(c) for c in self.head[name])]
        as_found = dict.fromkeys([*numbers, *text], "str") | dict.fromkeys(words, "category")
        floats = {name: "float64" for name in numbers if all(map(_is_plain, self.head[name]))}
        bits = {name: "int8" for name in text if set(self.head[name]) <= {"0", "1"}}
        # The first rows can mislead. Text is slowest, and keeps any cell to read or to report.
        for guesses in [floats | bits, floats] if bits else [floats]:
            try:
                frame = self._parse(as_found | guesses, limit)
            except InputError:
                raise
            except (ValueError, OverflowError):
                continue
            if all(frame[name].to_numpy().view("u1").max(initial=0) <= 1 for name in bits if name in guesses):
                break
        else:
            frame = self._parse(as_found, limit)
        return {name: frame[name] for name in as_found}, _empty_rows(frame)

    def cells(self, names: Sequence[str], rows: Ints) -> pd.DataFrame:
        """As text, so that an id such as 007 stays as it was typed."""
        records, kinds = rows if self.kept is None else self.kept[rows], dict.fromkeys(names, "str")
        if not len(rows) or len(rows) > self.size / 2:
            return self._parse(kinds, None)[list(names)].iloc[records].reset_index(drop=True)
        wanted, places = np.unique(records, return_inverse=True)
        part = raw_records.joined(self._split().take(wanted + self._first))
        return self._parse(kinds, None, part)[list(names)].iloc[places].reset_index(drop=True)

    def _split(self) -> Any:
        return raw_records.split(self._source.start(), self._dialect, self._first + self._records)

    def _parse(self, kinds: Mapping[str, str], limit: int | None, part: bytes = b"") -> pd.DataFrame:
        """The file's first `limit` records, or else those in `part`."""
        dialect = self._dialect
        try:
            return pd.read_csv(
                io.BytesIO(part) if part else self._source.for_reader(),
                sep=r"\s+" if dialect.separator == " " else dialect.separator,
                quotechar=dialect.quote,
                escapechar=dialect.escape,
                lineterminator=self._line_end,
                header=None,
                names=list(self.columns),
                index_col=False,
                skiprows=0 if part else self._first,
                nrows=limit,
                # One byte of each unused column, since `usecols` would give up both the parallel
                # reader and the check for rows with too many cells.
                dtype={name: kinds.get(name, "S1") for name in self.columns},
                keep_default_na=False,
                na_values={name: _COMMON_MISSING for name, kind in kinds.items() if kind == "float64"},
                skip_blank_lines=False,
                skipinitialspace=True,
                compression=None,
            )
        except UnicodeError:
            raise not_in_encoding(self._source, self._encoding) from None
        except pd.errors.ParserError as error:
            if ragged := re.search(r"in line (\d+), saw (\d+)", str(error)):
                raise self._too_many_cells(int(ragged[1]) - 1 - self._first, int(ragged[2])) from None
            if unclosed := re.search(r"EOF inside string starting at row (\d+)", str(error)):
                place = self._line_of(int(unclosed[1]) - self._first)
                raise InputError(f"A quote opens on {place} and never closes. Fix that cell.") from None
            raise InputError(f"{quoted(self.name)} is not a table of text. Save it as CSV.") from None

    def _too_many_cells(self, record: int, cells: int) -> InputError:
        return InputError(
            f"{self._line_of(record).capitalize()} has {cells} cells, but the table has {len(self.columns)} "
            f"columns. Put quotes around a text or decimal that holds {self._dialect.separator!r}, "
            "or choose another separator."
        )

    def place(self, row: int) -> str:
        return self._line_of(self.record(row))

    def _line_of(self, record: int) -> str:
        data = self._source.start()
        if self._dialect.quote.encode() not in data:
            return f"line {self._first + record + 1}"
        before = islice(raw_records.lines_by_record(data, self._dialect), self._first + record)
        return f"line {sum(map(len, before)) + 1}"

    def with_columns(self, added: Mapping[str, Sequence[str]]) -> bytes:
        records, columns = self._split(), []
        for name, values in added.items():
            above = [name if at == self._header_at else None for at in range(self._first)]
            columns.append(
                above + self.by_record(values) + [None] * (len(records) - self._first - self._records)
            )
        widths = np.full(len(records), len(self.columns))
        widths[: self._first] = 0  # R's header is a name short, and must stay so
        content = raw_records.joined(raw_records.extended(records, self._dialect, widths, columns))
        return content if self._encoding == "utf-8" else content.decode().encode(self._encoding, "replace")


def _is_plain(cell: str) -> bool:
    return is_missing(cell) or (is_number(cell) and "," not in cell and "%" not in cell)


def _empty_rows(frame: pd.DataFrame) -> Bools | None:
    empty = np.ones(len(frame), bool)
    for _, column in frame.items():
        if column.dtype.kind == "i":
            return None
        if column.dtype.kind == "S":
            empty &= np.isin(column.to_numpy(), [b"", b" ", b"\t"])
        elif column.dtype.kind == "f":
            empty &= np.isnan(column.to_numpy())
        else:
            empty &= (column.isna() | column.isin(["", "\t", "\x1a"])).to_numpy()
        if not empty.any():
            return None
    return empty
