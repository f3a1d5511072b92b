"""Spreadsheets: a workbook with real numbers, and CSV. A user's text never becomes a formula."""

import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from cutline.components.export.outline import headlines
from cutline.components.export.shared import SharedAnswer
from cutline.components.words import findings
from cutline.components.words.terms import terms_for

_NUMBER_FORMATS = {
    "percent": "0.0%",
    "count": "#,##0",
    "weight": "#,##0.000",
    "decimal": "0.000",
    "threshold": "General",
}
_FORMULA = re.compile(r"[=@\t\r]|[-+](?![\d.]+([eE][-+]?\d+)?$|$)")
_SPARSE_FROM = 100


def inert(text: Any) -> Any:
    """CSV has no types, so a leading apostrophe is the only way to keep "=1+1" from running."""
    return f"'{text}" if isinstance(text, str) and _FORMULA.match(text) else text


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """With a byte-order mark, without which Excel misreads accents."""
    safe = frame.set_axis(range(frame.shape[1]), axis=1).copy()
    for at, column in safe.items():
        if column.dtype.kind not in "fiub":
            # `map` would guess a type, and beside a blank it turns 64-bit ids into floats.
            safe[at] = pd.Series([inert(cell) for cell in column], column.index, object)
    text: str = safe.to_csv(index=False, header=[inert(name) for name in frame.columns], float_format=_plain)
    return text.encode("utf-8-sig")


def _plain(number: Any) -> str:
    return repr(float(number)).removesuffix(".0")


def workbook(shared: SharedAnswer) -> bytes:
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    summary = book.create_sheet("Summary")
    for letter, width in zip("ABC", (34, 14, 90), strict=True):
        summary.column_dimensions[letter].width = width
    for at, row in enumerate(_summary_rows(shared)):
        summary.append([_cell(summary, value, kind, bold=not at) for value, kind in row])
    for listing in shared.listings():
        sheet, frame = book.create_sheet(listing.title), listing.frame
        sheet.freeze_panes = "B2"
        for at, name in enumerate(frame.columns, 1):
            sheet.column_dimensions[get_column_letter(at)].width = (
                26 if at == 1 else min(max(len(name) + 3, 11), 32)
            )
        sheet.append([_cell(sheet, name, "text", bold=True) for name in frame.columns])
        skip_zeros = frame.shape[1] > _SPARSE_FROM  # a large matrix is nearly all zeros
        for values in frame.to_numpy(object).tolist():
            cells = zip(values, listing.kinds, strict=True)
            sheet.append(
                [None if skip_zeros and value == 0 else _cell(sheet, value, kind) for value, kind in cells]
            )
    book.save(out := io.BytesIO())
    return out.getvalue()


def _cell(sheet: Any, value: Any, kind: str, *, bold: bool = False) -> Any:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font

    if value is None or value != value or value == "":
        return None
    if kind == "text":
        cell = WriteOnlyCell(sheet, re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "\ufffd", value))
        cell.data_type = "s"
        if _FORMULA.match(value):
            cell.quotePrefix = True  # stays text even after someone edits it
    else:
        cell = WriteOnlyCell(sheet, value)
        cell.number_format = _NUMBER_FORMATS["weight" if kind == "count" and value % 1 else kind]
    if bold:
        cell.font = Font(bold=True)
    return cell


def _summary_rows(shared: SharedAnswer) -> Iterable[Sequence[tuple[Any, str]]]:
    analysis, point = (
        shared.answer.analysis,
        None if shared.answer.has_several_thresholds else shared.answer.point,
    )
    for line in (shared.heading, *shared.note.splitlines(), "", *headlines(shared), ""):
        yield [(line, "text")]
    if point is not None:
        yield ("Threshold", "text"), (point.threshold, "threshold")
        values = (point.recall, point.error_rate, point.coverage, point.f1)
        for term, value in zip(terms_for(analysis).tiles, values, strict=True):
            yield (term.technical, "text"), (value, "decimal" if term.field == "f1" else "percent")
    for name, value, meaning in findings.overall_figures(shared.answer.report, analysis):
        kind = "percent" if "%" in findings.figure_text(name, value) else "decimal"
        yield (name, "text"), (value, kind), (meaning, "text")
    for line in ("", str(shared.origin), *shared.origin.notices):
        yield [(line, "text")]
