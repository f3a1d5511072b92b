"""A sheet of an Excel or OpenDocument workbook."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from cutline.loading import limits
from cutline.loading.frames import Columns, FrameTable
from cutline.loading.grid import Layout, find_layout
from cutline.loading.names import is_output, truth_rank
from cutline.loading.source import Source
from cutline.loading.table import HEAD_ROWS, cell_text
from cutline.metrics.errors import InputError, listed, quoted


class SheetTable(FrameTable):
    endings = (".xlsx",)

    def __init__(self, source: Source, sheet: str | None) -> None:
        self._source = source
        try:
            _require_sane_size(source)
            with source.open() as file:
                book = CalamineWorkbook.from_filelike(file)
            sheets = tuple(one.name for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet)
            if sheet is not None and sheet not in sheets:
                raise InputError(f"There is no sheet {quoted(sheet)}. Pick one of {listed(sheets)}.")
            chosen, rows, layout = _best_sheet(book, sheets if sheet is None else (sheet,))
        except InputError:
            raise
        except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
            raise InputError(
                f"{quoted(source.name)} is not a workbook that can be opened: it may be damaged, locked by "
                "a password, or another kind of archive. Save it as .xlsx or CSV."
            ) from None
        self._layout = layout
        frame = pd.DataFrame(rows[layout.first : len(rows) - layout.footer], dtype=object)
        super().__init__(
            source.name, frame.set_axis(layout.columns[: frame.shape[1]], axis=1), layout.notices
        )
        self.sheets, self.sheet = sheets, chosen
        self.header = dict(zip(layout.columns, layout.header, strict=True)) if layout.header else {}
        repeats = {
            at for at, row in enumerate(zip(*self.head.values(), strict=True)) if list(row) == layout.header
        }
        self.head = {
            name: [c for at, c in enumerate(cells) if at not in repeats] for name, cells in self.head.items()
        }
        if sheet is None and len(sheets) > 1:
            self.notices.append(f"Read the sheet {quoted(chosen)}, one of {len(sheets)}.")

    def read(self, text: Collection[str], numbers: Collection[str], limit: int | None = None) -> Columns:
        empty = self._frame.iloc[:limit].isin(["", " "]).all(axis=1).to_numpy()
        return super().read(text, numbers, limit)[0], empty

    def place(self, row: int) -> str:
        return f"row {self._layout.first + self.record(row) + 1}"

    def with_columns(self, added: Mapping[str, Sequence[str]]) -> bytes:
        import openpyxl

        try:
            book = openpyxl.load_workbook(io.BytesIO(self._source.start()))
        except (KeyError, OSError, ValueError, zipfile.BadZipFile):
            raise InputError(
                "Only an .xlsx workbook can be written again. Save it as .xlsx or CSV."
            ) from None
        sheet = book[str(self.sheet)]
        for column, (name, values) in enumerate(added.items(), len(self.columns) + 1):
            cells = dict(enumerate(self.by_record(values), self._layout.first + 1))
            cells |= {} if self._layout.header_at is None else {self._layout.header_at + 1: name}
            for row, value in cells.items():
                if value:
                    sheet.cell(row, column, value).data_type = "s"  # never a formula
        book.save(out := io.BytesIO())
        return out.getvalue()


def _texts(rows: Sequence[Sequence[Any]]) -> list[list[str]]:
    return [[cell_text(cell) for cell in row] for row in rows]


def _best_sheet(book: CalamineWorkbook, sheets: Sequence[str]) -> tuple[str, list[Any], Layout]:
    """The first sheet that looks like predictions, else the longest."""
    found = []
    problem = InputError("The workbook has no sheet of cells.")
    for name in sheets:
        rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
        try:
            layout = find_layout(_texts(rows[:HEAD_ROWS]), _texts(rows[-30:]))
        except InputError as error:
            problem = error
            continue
        found.append((name, rows, layout))
        if any(map(is_output, layout.columns)) and any(map(truth_rank, layout.columns)):
            return found[-1]
    if not found:
        raise problem
    return max(found, key=lambda sheet: (any(map(is_output, sheet[2].columns)), len(sheet[1])))


def _require_sane_size(source: Source) -> None:
    """A sheet is held as a full grid, so one stray cell in a far corner could take all memory."""
    if source.start(2) != b"PK":
        return
    with source.open() as file, zipfile.ZipFile(file) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        limits.require_within(
            unpacked, limits.MAX_BYTES // 2, "bytes once unpacked", "Save the sheet as CSV."
        )
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = re.search(rb'dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"', part.read(4096))
            if corner:
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
                remedy = "Clear the cells outside the table, or save the sheet as CSV."
                limits.require_within(columns * int(corner[2]), limits.MAX_WORKBOOK_CELLS, "cells", remedy)
