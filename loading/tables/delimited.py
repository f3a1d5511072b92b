"""Delimited text: CSV, TSV and the like. Arrow parses it in blocks, and Python's csv takes untidy blocks."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from cutline.loading.lexicon.cells import PLAIN_NUMBER, is_missing, is_number
from cutline.loading.tables import records
from cutline.loading.tables.dialect import dialect_of, encoding_of, in_utf8, not_in_encoding
from cutline.loading.tables.layout import find_layout
from cutline.loading.tables.source import Source
from cutline.loading.tables.stored import Added, Part, Stored, Wanted, in_turn, one_column
from cutline.loading.tables.table import STRETCHES, spread
from cutline.metrics.arrays import Bools, Ints
from cutline.metrics.errors import InputError, counted

_HEAD_BYTES = 1 << 20
_HEAD_ROWS = 300
_BLOCK_BYTES = 1 << 21
_COMMON_MISSING = ["", "NA", "NaN", "nan", "N/A", "n/a", "null", "NULL", "None", "?"]
_LABELS = pa.dictionary(pa.int32(), pa.string())
_ONE_BYTE = pa.binary(1)
_PADDING = " \t\x1a\ufeff"


@dataclass(frozen=True, eq=False)
class Block:
    """Some whole records, parsed."""

    start: int
    data: bytes
    cells: Any
    """An Arrow table with a row for each record."""
    widths: Ints | None = None
    """How many cells each record has, unless all have the table's."""
    kept: Bools | None = None
    """Which records are rows, unless all are."""
    headers: Sequence[int] = ()
    """The records that are the header again."""


class TextTable(Stored):
    endings = (".csv", ".tsv")
    is_untyped = True

    def __init__(self, source: Source, encoding: str | None = None, separator: str | None = None) -> None:
        self._encoding = encoding_of(source, encoding)
        self._source = source = in_utf8(source, self._encoding)
        start = source.read(0, _HEAD_BYTES)
        self._dialect = dialect = dialect_of(start.decode("utf-8-sig", "replace"), separator)
        top = list(islice(records.typed_records(start, dialect), _HEAD_ROWS + 1))
        top = top[:-1] if source.size > _HEAD_BYTES else top  # the last may be cut short
        if not top:
            raise InputError("The first line is over a megabyte long, or opens a quote that never closes.")
        last_lines = source.read(source.size - (1 << 16)).splitlines(keepends=True)[-30:]
        unpaired = [at for at, line in enumerate(last_lines) if line.count(dialect.quote.encode()) % 2]
        last_lines = last_lines[max(unpaired, default=-1) + 1 :]  # the end of a quoted cell is no note
        bottom = [next(records.typed_records(line, dialect)) for line in last_lines]
        layout = self._layout = find_layout([row for _, row in top], [row for _, row in bottom])
        super().__init__(source.name, layout.columns, layout.notices)
        self._above = [record for record, _ in top[: layout.first]]
        self._end = source.size - sum(len(line) for line, _ in bottom[len(bottom) - layout.footer :])
        self._heading = b"" if layout.header_at is None else top[layout.header_at][0]
        self._head = [self._placed(*one) for one in top[layout.first :] if one[1] != layout.header]
        self._cut_short: dict[int, tuple[int, int]] = {}
        self._repeats: dict[int, int] = {}
        self._kinds: dict[str, Any] = {}
        self._label_kinds: dict[str, Any] = {}
        self._spans = list(self._find_spans(max(_BLOCK_BYTES, 200 * len(top[-1][0]))))
        self.parts = len(self._spans)
        if not encoding and not self._encoding.startswith("utf"):
            self._notices.append(
                f"Read the text as {self._encoding}. If names look wrong, give the encoding."
            )

    def _find_spans(self, size: int) -> Iterator[tuple[int, int]]:
        with self._source.open() as file:
            start = file.seek(sum(map(len, self._above)))
            while (end := records.whole_records(cast(Any, file), size, self._end, self._dialect)) < self._end:
                yield start, end
                start = end
            yield start, max(end, start)

    @cached_property
    def sample(self) -> Mapping[str, Any]:
        spans = self._spans
        if len(spans) > 2:
            with self._source.open() as file:
                picks = dict.fromkeys(
                    spans[at] for at in np.linspace(0, len(spans) - 1, STRETCHES).astype(int)
                )
                spans = [
                    (
                        file.seek(start),
                        records.whole_records(cast(Any, file), (end - start) // 16, end, self._dialect),
                    )
                    for start, end in picks
                ]
        kinds = dict.fromkeys(self.columns, pa.string())
        parts = list(in_turn(lambda span: _rows_of(self._block(span, kinds)), spans))
        whole = {name: one_column([part[name] for part in parts]) for name in self.columns}
        rows = spread(len(whole[self.columns[0]]), len(whole))
        return {name: column.take(rows) for name, column in whole.items()}

    def read(self, part: int, wanted: Wanted) -> Part:
        kinds = {
            name: self._labels_of(name)
            if kind == "labels"
            else self._kind_of(name)
            if kind == "values"
            else pa.string()
            for name, kind in wanted.items()
        }
        return _rows_of(self._block(self._spans[part], kinds))

    def _labels_of(self, name: str) -> Any:
        """Labels such as 0 and 1 parse twice as fast where no text needs to be hashed."""
        if name not in self._label_kinds:
            is_short = all(len(cell) == 1 and cell.isascii() for cell in self._head_of(name))
            self._label_kinds[name] = _ONE_BYTE if is_short else _LABELS
        return self._label_kinds[name]

    def _kind_of(self, name: str) -> Any:
        """What the first rows promise. A block that breaks the promise is read as text."""
        if name not in self._kinds:
            cells = [cell for cell in self._head_of(name) if not is_missing(cell)]
            whole = all(re.fullmatch(r"-?[1-9][0-9]{0,17}|0", cell) for cell in cells) and len(set(cells)) > 2
            plain = all(
                re.fullmatch(PLAIN_NUMBER, cell) and not re.fullmatch(r"0\d+|\d{16,}", cell) for cell in cells
            )
            self._kinds[name] = pa.int64() if whole else pa.float64() if plain else pa.string()
        return self._kinds[name]

    def _head_of(self, name: str) -> list[str]:
        at = self.columns.index(name)
        return [row[at].strip() if at < len(row) else "" for row in self._head if any(map(str.strip, row))]

    def _block(self, span: tuple[int, int], kinds: Mapping[str, Any]) -> Block:
        start, data = span[0], self._source.read(span[0], span[1] - span[0])
        as_text = {
            name: _LABELS if kind in (_LABELS, _ONE_BYTE) else pa.string() for name, kind in kinds.items()
        }
        cells = self._by_arrow(data, kinds) if kinds != as_text else None
        cells = self._by_arrow(data, as_text) if cells is None else cells
        block = self._by_python(start, data, list(kinds)) if cells is None else Block(start, data, cells)
        if self._dialect.quote.encode() in data:
            self._require_closed_quotes(block)
        if block.widths is not None or self._empty_or_header(block.cells).any():
            block = self._with_rows_marked(block)
        return block

    def _by_arrow(self, data: bytes, kinds: Mapping[str, Any]) -> Any:
        """Nothing, where the block is untidy or a column is not of its kind."""
        dialect = self._dialect
        if dialect.quote.encode() in data and self._has_spaced_quotes:
            return None
        try:
            cells = pyarrow.csv.read_csv(
                pa.py_buffer(data),
                pyarrow.csv.ReadOptions(
                    use_threads=False, block_size=len(data) + 1, column_names=self.columns
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=dialect.separator,
                    quote_char=dialect.quote,
                    escape_char=dialect.escape or False,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=kinds, include_columns=list(kinds), null_values=_COMMON_MISSING
                ),
            )
            return pa.table(list(map(_with_bytes_as_labels, cells.columns)), cells.column_names)
        except pa.ArrowInvalid:
            return None

    @cached_property
    def _has_spaced_quotes(self) -> bool:
        """Arrow would keep the quotes of a cell that follows a space."""
        separator, quote = re.escape(self._dialect.separator), re.escape(self._dialect.quote)
        quoted_cell = rf"(?<![^{separator}\r\n\ufeff])(?:{quote}[^{quote}]*(?:{quote}|\Z))+"
        bare = re.sub(quoted_cell, "", self._source.read(0, _HEAD_BYTES).decode("utf-8", "replace"))
        return re.search(f"{separator} +{quote}", bare) is not None

    def _by_python(self, start: int, data: bytes, names: Sequence[str]) -> Block:
        try:
            data.decode()
        except UnicodeError:
            raise not_in_encoding(self.name, self._encoding) from None
        rows = [self._placed(*record) for record in records.typed_records(data, self._dialect)]
        places = {name: at for at, name in enumerate(self.columns)}
        cells = {
            name: pa.array([row[at] if at < len(row) else "" for row in rows], pa.string())
            for name, at in ((name, places[name]) for name in names)
        }
        block = Block(start, data, pa.table(cells), np.array([len(row) for row in rows], int))
        for record in np.flatnonzero(np.greater(block.widths, len(self.columns))).tolist():  # type: ignore[arg-type]
            self._require_closed_quotes(block)
            if any(map(str.strip, rows[record][len(self.columns) :])):
                raise InputError(
                    f"{self._line_of(block, record).capitalize()} has {len(rows[record])} cells, but the "
                    f"table has {len(self.columns)} columns. Put quotes around a text or decimal that holds "
                    f"{self._dialect.separator!r}, or choose another separator."
                )
        return block

    def _placed(self, record: bytes, cells: list[str]) -> list[str]:
        if self._dialect.separator == " " and 0 < len(cells) < len(self.columns):
            return records.aligned(record, self._heading) or cells
        return cells

    def _empty_or_header(self, cells: Any) -> Bools:
        """Which records are empty, or the header again, as far as these columns show."""
        suspects = np.ones(len(cells), bool)
        header = dict(zip(self.columns, self._layout.header or (), strict=False))
        for name in cells.column_names:
            column, marks = cells[name].combine_chunks(), pa.array(["", header.get(name, "").strip(_PADDING)])
            if pa.types.is_dictionary(column.type):
                found = np.asarray(pc.is_in(pc.utf8_trim(column.dictionary, _PADDING), marks), bool)
                suspects &= found.any() and found[column.indices]
            elif column.type == pa.string():
                suspects &= np.asarray(pc.is_in(pc.utf8_trim(column, _PADDING), marks), bool)
            else:
                suspects &= bool(column.null_count) and np.asarray(column.is_null(), bool)
            if not suspects.any():
                break
        return suspects

    def _with_rows_marked(self, block: Block) -> Block:
        kept = np.ones(len(block.cells), bool)
        suspects = np.flatnonzero(self._empty_or_header(block.cells))
        typed = records.split(block.data, self._dialect, len(kept)).take(suspects)
        header = [cell.strip(_PADDING) for cell in self._layout.header or ()]
        empty = f"^[{re.escape(_PADDING + self._dialect.separator + self._dialect.quote)}\r\n]*$"
        kept[suspects] = ~np.asarray(
            pc.match_substring_regex(typed, empty.replace("\\\t", "\t").replace("\\ ", " ")), bool
        )
        like_header: Any = np.flatnonzero(pc.match_substring(typed, max(header, key=len))) if header else []
        rows = records.cells_in(typed.take(pa.array(like_header, pa.int64())).to_pylist(), self._dialect)
        repeats = [
            suspects[at]
            for at, row in zip(like_header, rows, strict=True)
            if [cell.strip(_PADDING + self._dialect.quote) for cell in row] == header
        ]
        kept[repeats], self._repeats[block.start] = False, len(repeats)
        if block.widths is not None:
            short = kept & (block.widths < self._needed_width)
            if short.any():
                self._cut_short[block.start] = int(short.sum()), self._line_number(block, int(short.argmax()))
            kept &= ~short
        return replace(block, kept=kept, headers=repeats)

    @cached_property
    def _needed_width(self) -> int:
        """Some writers drop the empty cells at the end of a row. Any other short row is damaged."""
        width = len(self.columns)
        while (
            width > 1 and (cells := self._head_of(self.columns[width - 1])).count("") > 1 + len(cells) // 20
        ):
            width -= 1
        return width

    def _require_closed_quotes(self, block: Block) -> None:
        """A stray quote makes one cell of all the rows up to the next quote, or to the end."""
        typed = records.split(block.data, self._dialect, len(block.cells))
        swallowing = np.flatnonzero(pc.match_substring_regex(typed, self._two_rows))
        (last,) = typed[-1:].cast(pa.large_binary()).to_pylist() or [b""]
        unclosed = len(list(records.typed_records(last.rstrip(b"\r\n") + b"\n\n", self._dialect))) == 1
        if len(swallowing) or unclosed:
            place = self._line_of(block, swallowing[0] if len(swallowing) else len(typed) - 1)
            fate = "swallows the rows after it" if len(swallowing) and not unclosed else "never closes"
            raise InputError(f"A quote opens on {place} and {fate}. Fix that cell.")

    @cached_property
    def _two_rows(self) -> str:
        """A pattern for a record whose first two lines would each be a row by itself."""
        separator = f"\\x{ord(self._dialect.separator):02x}"
        cells = []
        for name in self.columns[:200]:
            seen = {cell for cell in self._head_of(name) if "\n" not in cell}
            if all(is_number(cell) or is_missing(cell) for cell in seen) and any(map(is_number, seen)):
                cells.append(r""" *["']?[-+0-9.,e%]*["']? *""")
            else:
                cells.append(f"[^{separator}\r\n]*")
        if all(cell.startswith("[^") for cell in cells):  # prose has commas too, so ask for a third line
            return "^" + f"(?:{separator.join(cells)}\r?\n){{2}}[^\r\n]*{separator}"
        row = separator.join(cells)
        return f"^{row}\r?\n{row}(?:\r?\n|$)"

    def _line_number(self, block: Block, record: int) -> int:
        """Within its block."""
        typed = records.split(block.data, self._dialect, len(block.cells))
        return len(records.line_ends(block.data[: np.frombuffer(typed.buffers()[1], np.int64)[record]]))

    def _line_of(self, block: Block, record: int) -> str:
        return self._line_from(block.start, self._line_number(block, record))

    def _line_from(self, start: int, lines: int) -> str:
        spans = [(0, self._spans[0][0]), *(span for span in self._spans if span[0] < start)]
        before = sum(len(records.line_ends(self._source.read(first, end - first))) for first, end in spans)
        return f"line {before + lines + 1}"

    def place_in(self, part: int, row: int) -> str:
        block = self._block(self._spans[part], {self.columns[0]: pa.string()})
        return self._line_of(block, row if block.kept is None else int(np.flatnonzero(block.kept)[row]))

    @property
    def left_out(self) -> int:
        return sum(rows for rows, _ in self._cut_short.values())

    @property
    def notices(self) -> list[str]:
        notices = self._notices.copy()
        if repeats := sum(self._repeats.values()):
            notices.append(f"Left out {counted(repeats, 'repeat')} of the header.")
        if self._cut_short:
            start = min(self._cut_short)
            first = self._line_from(start, self._cut_short[start][1])
            notices.append(f"Left out {counted(self.left_out, 'row')} with too few cells, from {first}.")
        return notices

    def rewritten(self, added: Added) -> Iterator[bytes]:
        def rewrite(part: int) -> tuple[list[str], bytes]:
            columns = added(self, part)
            block = self._block(self._spans[part], {self.columns[-1]: self._kind_of(self.columns[-1])})
            typed, cells = records.split(block.data, self._dialect, len(block.cells)), list(columns.values())
            if block.kept is not None:
                places = np.where(block.kept, block.kept.cumsum(), -1)
                places[list(block.headers)] = 0
                cells = [
                    pa.concat_arrays([pa.array([name]), column.cast(pa.string())]).take(
                        pa.array(places, mask=places < 0)
                    )
                    for name, column in columns.items()
                ]
            gaps = None if block.widths is None else (len(self.columns) - block.widths).clip(0)
            return list(columns), records.joined(records.extended(typed, self._dialect, gaps, cells))

        def chunks() -> Iterator[bytes]:
            for part, (names, body) in enumerate(in_turn(rewrite, range(self.parts))):
                if not part and self._above:
                    at = self._layout.header_at
                    headings = [
                        pa.array(
                            [name if row == at else None for row in range(len(self._above))], pa.string()
                        )
                        for name in names
                    ]
                    above = pa.array(self._above, pa.large_binary()).view(pa.large_string())
                    yield records.joined(records.extended(above, self._dialect, None, headings))
                yield body
            yield self._source.read(self._end)

        if self._encoding == "utf-8":
            return chunks()
        return codecs.iterencode((chunk.decode() for chunk in chunks()), self._encoding, "replace")


def _with_bytes_as_labels(column: Any) -> Any:
    if column.type != _ONE_BYTE:
        return column
    codes = np.asarray(column.combine_chunks().view(pa.uint8()))
    low, high = int(codes.min(initial=255)), int(codes.max(initial=0))
    texts = pa.array([bytes([code]) for code in range(low, high + 1)], pa.binary()).cast(pa.string())
    return pa.DictionaryArray.from_arrays((codes - low).view(np.int8), texts, safe=False)


def _rows_of(block: Block) -> Part:
    cells = block.cells if block.kept is None else block.cells.filter(block.kept)
    return {name: cells[name] for name in cells.column_names}
