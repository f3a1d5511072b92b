"""A sheet of an Excel or OpenDocument workbook."""

from __future__ import annotations

import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from cutline.loading import limits
from cutline.loading.lexicon.cells import cell_text
from cutline.loading.lexicon.names import CLASS, TRUTH, name_of, part_of
from cutline.loading.tables.frames import FrameTable
from cutline.loading.tables.layout import Layout, find_layout
from cutline.loading.tables.source import Source
from cutline.loading.tables.stored import Added
from cutline.metrics.errors import InputError, counted, listed, quoted

MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""What a workbook starts with."""
_HEAD_ROWS = 300
_PARTS = ("train", None, "validation", "test")


class SheetTable(FrameTable):
    endings = (".xlsx",)

    def __init__(self, source: Source, sheet: str | None) -> None:
        self._source = source
        try:
            _require_sane_size(source)
            with source.open() as file:
                book = CalamineWorkbook.from_filelike(file)
            every = [one for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
            self.sheets = tuple(one.name for one in every)
            if sheet is not None and sheet not in self.sheets:
                raise InputError(f"There is no sheet {quoted(sheet)}. Pick one of {listed(self.sheets)}.")
            shown = [one.name for one in every if one.visible == SheetVisibleEnum.Visible]
            self.sheet, rows, layout = _best_sheet(book, (shown or self.sheets) if sheet is None else [sheet])
        except InputError:
            raise
        except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
            raise InputError(
                f"{quoted(source.name)} is not a workbook that can be opened: it may be damaged, locked by "
                "a password, or another kind of archive. Save it as .xlsx or CSV."
            ) from None
        self._header_at = layout.header_at
        header = None if layout.header_at is None else rows[layout.header_at]
        body = range(layout.first, len(rows) - layout.footer)
        filled = [at for at in body if any(cell not in ("", " ") for cell in rows[at])]
        self._rows = [at for at in filled if rows[at] != header]
        notices = layout.notices
        if repeats := len(filled) - len(self._rows):
            notices.append(f"Left out {counted(repeats, 'repeat')} of the header.")
        if sheet is None and len(self.sheets) > 1:
            notices.append(f"Read the sheet {quoted(self.sheet)}, one of {len(self.sheets)}.")
        columns = zip(*(rows[at] for at in self._rows), strict=True)
        cells = ([None if cell == "" else cell for cell in column] for column in columns)
        super().__init__(source.name, dict(zip(layout.columns, cells, strict=False)), notices)

    def place_in(self, part: int, row: int) -> str:
        return f"row {self._rows[row] + 1}"

    def rewritten(self, added: Added) -> Iterator[bytes]:
        from cutline.loading.tables.sheet_patch import with_cells

        columns = []
        for name, values in added(self, 0).items():
            cells = dict(zip(self._rows, values.to_pylist(), strict=True))
            columns.append(cells | ({} if self._header_at is None else {self._header_at: name}))
        yield with_cells(self._source.read(), str(self.sheet), len(self.columns), columns)


def sheets_in(source: Source) -> tuple[str, ...]:
    """None for any other kind of file."""
    if not source.read(0, 4).startswith(MARKS):
        return ()
    try:
        with source.open() as file:
            every = CalamineWorkbook.from_filelike(file).sheets_metadata
    except (CalamineError, OSError, RuntimeError, ValueError):
        return ()
    return tuple(one.name for one in every if one.typ == SheetTypeEnum.WorkSheet)


def _texts(rows: Sequence[Sequence[Any]]) -> list[list[str]]:
    return [[cell_text(cell) for cell in row] for row in rows]


def _best_sheet(book: CalamineWorkbook, sheets: Sequence[str]) -> tuple[str, list[Any], Layout]:
    """The first that looks like predictions, taking "test" before all and "train" last. Else the longest."""
    found = []
    problem = InputError("The workbook has no sheet of cells.")
    for name in sorted(sheets, key=lambda name: -_PARTS.index(part_of(name))):
        rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
        try:
            layout = find_layout(_texts(rows[:_HEAD_ROWS]), _texts(rows[-30:]))
        except InputError:
            others = "Pick another sheet" if len(book.sheet_names) > 1 else "Export it again"
            problem = InputError(f"The sheet {quoted(name)} holds no table with rows of data. {others}.")
            continue
        names = list(map(name_of, layout.columns))
        outputs = any(one.is_output for one in names)
        truth = any(one.has(*TRUTH, *CLASS, "task") and not one.is_output for one in names)
        if outputs and (truth or part_of(name) == "test") and part_of(name) != "train":
            return name, rows, layout
        found.append(((outputs, _PARTS.index(part_of(name)), len(rows)), name, rows, layout))
    if not found:
        raise problem
    return max(found, key=lambda sheet: sheet[0])[1:]


def require_small_archive(source: Source) -> list[str]:
    """The names in a zip file, unless it would unpack to too much."""
    with source.open() as file, zipfile.ZipFile(file) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        limits.require_within(unpacked, limits.MAX_BYTES // 2, "bytes once unpacked", "Save it as CSV.")
        return archive.namelist()


def _require_sane_size(source: Source) -> None:
    """A sheet is held as a full grid, so one stray cell in a far corner could take all memory."""
    if source.read(0, 2) != b"PK":
        return
    with source.open() as file, zipfile.ZipFile(file) as archive:
        for name in require_small_archive(source):
            with archive.open(name) as part:
                corner = re.search(rb'dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"', part.read(4096))
            if corner:
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
                remedy = "Clear the cells outside the table, or save the sheet as CSV."
                limits.require_within(columns * int(corner[2]), limits.MAX_WORKBOOK_CELLS, "cells", remedy)
