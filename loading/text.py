"""Delimited text: CSV, TSV and the like."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from cutline.loading.cells import is_missing, is_number
from cutline.loading.dialect import dialect_of, encoding_of
from cutline.loading.grid import find_layout
from cutline.loading.source import Source
from cutline.loading.table import HEAD_ROWS, Table
from cutline.metrics.arrays import Bools, Ints
from cutline.metrics.errors import InputError, quoted

_HEAD_BYTES = 1 << 20
_COMMON_MISSING = ["", "NA", "NaN", "nan", "N/A", "n/a", "null", "NULL", "None", "?"]
csv.field_size_limit(2**31 - 1)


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
        self._original = source
        self._encoding = encoding_of(source, encoding)
        self._source = source = in_utf8(source, self._encoding)
        start = source.start(_HEAD_BYTES).decode("utf-8-sig", "replace")
        self._dialect = dialect_of(start, separator)
        top = list(islice(self._records_in(io.StringIO(start, newline="")), HEAD_ROWS + 1))
        top = top[:-1] if source.size > _HEAD_BYTES else top  # the last may be cut short
        if not top:
            raise InputError("The first line is over a megabyte long, or opens a quote that never closes.")
        end = source.end(1 << 16).decode("utf-8-sig", "replace")
        bottom = list(self._records_in(io.StringIO(end, newline="").readlines()[-30:]))
        layout = find_layout(top, bottom)
        self._first = layout.first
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

    def _records_in(self, lines: Iterable[str]) -> Iterator[list[str]]:
        dialect = self._dialect
        if dialect.separator == " ":
            lines = (line.strip(" \r\n") + "\n" for line in lines)
        return csv.reader(
            lines,
            delimiter=dialect.separator,
            quotechar=dialect.quote,
            escapechar=dialect.escape,
            skipinitialspace=True,
        )

    def read(
        self, text: Collection[str], numbers: Collection[str], limit: int | None = None
    ) -> tuple[Mapping[str, pd.Series[Any]], Bools | None]:
        # pandas turns categories that are all numbers into numbers, and so 1.10 into 1.1.
        words = [name for name in text if not all(is_number(c) or is_missing(c) for c in self.head[name])]
        as_found = dict.fromkeys([*numbers, *text], "str") | dict.fromkeys(words, "category")
        floats = {name: "float64" for name in numbers if all(map(_is_plain, self.head[name]))}
        bits = {name: "int8" for name in text if set(self.head[name]) <= {"0", "1"}}
        # The first rows can mislead. Text is slowest, and keeps any cell to read or to report.
        for guesses in (floats | bits, floats)[not bits :]:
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
        with self._lock:
            if not hasattr(self, "_all_text"):
                self._all_text = self._parse(dict.fromkeys(self.columns, "str"), None)
        records = rows if self.kept is None else self.kept[rows]
        return self._all_text[list(names)].iloc[records].reset_index(drop=True)

    def _parse(self, kinds: Mapping[str, str], limit: int | None) -> pd.DataFrame:
        dialect = self._dialect
        try:
            return pd.read_csv(
                self._source.for_reader(),
                sep=r"\s+" if dialect.separator == " " else dialect.separator,
                quotechar=dialect.quote,
                escapechar=dialect.escape,
                header=None,
                names=list(self.columns),
                index_col=False,
                skiprows=self._first,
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
        """A quoted cell can span lines, so lines are counted."""
        data = self._source.start()
        if self._dialect.quote.encode() not in data:
            return f"line {self._first + record + 1}"
        before = islice(self._raw_records(data.decode("utf-8", "replace")), self._first + record)
        return f"line {sum(len(lines) for lines, _ in before) + 1}"

    def _raw_records(self, text: str) -> Iterator[tuple[list[str], int]]:
        """Each record's own lines, untouched, and its number of cells."""
        lines: list[str] = []

        def noting() -> Iterator[str]:
            for line in io.StringIO(text, newline=""):
                lines.append(line)
                yield line.removeprefix("\ufeff")

        for cells in self._records_in(noting()):
            yield lines, len(cells)
            lines = []

    def with_columns(self, added: Mapping[str, Sequence[str]]) -> bytes:
        separator, quote = self._dialect.separator, self._dialect.quote
        written = {
            text: f"{quote}{text.replace(quote, quote * 2)}{quote}"
            if {separator, quote} & set(text)
            else text
            for name, values in added.items()
            for text in {name, *values}
        }
        ends = [separator.join(map(written.__getitem__, row)) for row in zip(*added.values(), strict=True)]
        suffixes: list[str | None] = [None] * self._first + self.by_record(ends)
        out = io.StringIO()
        header = list(self.header.values()) or list(self.columns[1:])
        text = self._original.start().decode(self._encoding)
        for at, (lines, cells) in enumerate(self._raw_records(text)):
            raw, suffix = "".join(lines), suffixes[at] if at < len(suffixes) else None
            if at < self._first and next(self._records_in([raw.removeprefix("\ufeff")]), None) == header:
                suffix, cells = separator.join(map(written.__getitem__, added)), len(self.columns)
            body = raw.rstrip("\r\n")
            padding = separator * (len(self.columns) - cells + 1)
            out.write(raw if suffix is None else body + padding + suffix + raw[len(body) :])
        return out.getvalue().encode(self._encoding, "replace")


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
