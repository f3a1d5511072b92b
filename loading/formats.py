"""Which reader a file or frame needs. A file's first bytes decide, not its name."""

import io
import re
from pathlib import Path
from typing import Any

import pandas as pd

from cutline.loading.choices import Choices
from cutline.loading.frames import FrameTable, JsonLinesTable, ParquetTable
from cutline.loading.source import Source
from cutline.loading.table import Table
from cutline.loading.text import TextTable
from cutline.metrics.errors import InputError, quoted

_OTHER_FORMATS = (
    b"%PDF",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"\x93NUMPY",
    b"\x80\x04\x95",
    b"\x80\x05\x95",
    b"ARROW1",
)


def open_table(data: Any, choices: Choices) -> Table:
    """A path, an open file, a pandas, Polars or Arrow frame, a dict of columns or a list of rows."""
    if isinstance(data, str | Path):
        data = Source.at(data)
    elif isinstance(data, io.IOBase):
        content = data.read()
        data = Source("file", content.encode() if isinstance(content, str) else content)
    if isinstance(data, Source):
        return _open_file(data, choices)
    try:
        frame = data.to_pandas() if hasattr(data, "to_pandas") else pd.DataFrame(data)
    except (TypeError, ValueError) as error:
        raise InputError(f"That is not a path or a table ({error}).") from None
    return FrameTable("table", frame)


def _open_file(source: Source, choices: Choices) -> Table:
    start = source.start(200)
    if start.startswith(b"PAR1"):
        return ParquetTable(source)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from cutline.loading.workbook import SheetTable

        return SheetTable(source, choices.sheet)
    if start.startswith(_OTHER_FORMATS):
        raise InputError(f"{quoted(source.name)} is not CSV, Excel, Parquet or JSON Lines. Save it as one.")
    if re.match(rb'[\xef\xbb\xbf\xff\xfe\s\0]*(\[[\s\0]*)?\{[\s\0]*"', start):
        return JsonLinesTable(source, choices.encoding)
    return TextTable(source, choices.encoding, choices.separator)
