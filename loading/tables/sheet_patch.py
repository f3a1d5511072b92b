"""Adding cells to one sheet of an .xlsx file, and leaving every other byte of its content as it is.

A library that loads and saves a workbook drops what it does not model: formulas' values, shapes, charts.
"""

import html
import io
import posixpath
import re
import zipfile
from collections.abc import Mapping, Sequence
from itertools import count
from xml.etree import ElementTree

from openpyxl.utils import column_index_from_string, get_column_letter

from cutline.metrics.errors import InputError

_ROW = re.compile(
    r"<(?P<prefix>\w+:|)row\b(?P<attributes>[^>]*?)(?:/>|>(?P<cells>.*?)</(?P=prefix)row>)", re.DOTALL
)
_CELL_COLUMN = re.compile(r"""<(?:\w+:)?c\b[^>]*?\br=["']([A-Z]+)""")
_LAST_COLUMN = 16_384
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def with_cells(content: bytes, sheet: str, width: int, columns: Sequence[Mapping[int, str | None]]) -> bytes:
    """Each column holds texts by row, from 0. They go right of the table and of any styled cell."""
    out = io.BytesIO()
    try:
        with (
            zipfile.ZipFile(io.BytesIO(content)) as old,
            zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new,
        ):
            path = _path_of(old, sheet)
            for entry in old.infolist():
                data = old.read(entry)
                new.writestr(
                    entry, _patched(data.decode(), width, columns) if entry.filename == path else data
                )
    except (KeyError, StopIteration, UnicodeError, ElementTree.ParseError, zipfile.BadZipFile):
        raise InputError("Only an .xlsx workbook can be written again. Save it as .xlsx or CSV.") from None
    return out.getvalue()


def _path_of(archive: zipfile.ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    entry = next(one for one in sheets if one.get("name") == sheet)
    link = next(value for name, value in entry.attrib.items() if name.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(one.attrib["Target"] for one in links if one.get("Id") == link)
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _patched(xml: str, width: int, columns: Sequence[Mapping[int, str | None]]) -> str:
    first = max([width, *map(column_index_from_string, set(_CELL_COLUMN.findall(xml)))]) + 1
    if first + len(columns) - 1 > _LAST_COLUMN:
        raise InputError(
            "The sheet has cells up to its last column. Delete the unused columns, or save it as CSV."
        )
    letters = [get_column_letter(first + at) for at in range(len(columns))]
    positions = count(1)

    def extend(row: re.Match[str]) -> str:
        prefix, position = row["prefix"], next(positions)
        numbered = re.search(r"""\br=["'](\d+)""", row["attributes"])
        number = int(numbered[1]) if numbered else position
        # Inline text is never run as a formula.
        cells = "".join(
            f'<{prefix}c r="{letter}{number}" t="inlineStr"><{prefix}is><{prefix}t>'
            f"{html.escape(_NOT_XML.sub('', text))}</{prefix}t></{prefix}is></{prefix}c>"
            for letter, column in zip(letters, columns, strict=True)
            if (text := column.get(number - 1))
        )
        attributes = re.sub(r"""\sspans=["'][^"']*["']""", "", row["attributes"])
        return f"<{prefix}row{attributes}>{row['cells'] or ''}{cells}</{prefix}row>" if cells else row[0]

    xml = re.sub(r'(dimension ref="[A-Z]+\d+:)[A-Z]+', rf"\g<1>{letters[-1]}", xml, count=1)
    end = xml.rindex("sheetData")  # after it, a button's anchor has rows too
    return _ROW.sub(extend, xml[:end]) + xml[end:]
