"""Which reader a file or frame needs. A file's first bytes decide, not its name."""

import contextlib
import io
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from cutline.loading.options import Options
from cutline.loading.tables.delimited import TextTable
from cutline.loading.tables.documents import JsonTable, arff_table, numpy_table
from cutline.loading.tables.frames import FrameTable, ParquetTable
from cutline.loading.tables.source import Source
from cutline.loading.tables.stored import Stored
from cutline.loading.tables.workbook import MARKS, SheetTable, require_small_archive
from cutline.metrics.errors import InputError, quoted

_OTHER_FORMATS = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"\x80\x04\x95", b"\x80\x05\x95", b"ARROW1")
_JSON = re.compile(rb'\s*(\[\s*)?\{\s*"|\s*\[\s*(\[[^\]]*\]\s*,\s*\[|[-\d."][^\]\t;]*(\]\s*)?$)')
_ARFF = re.compile(rb"(\s*%[^\n]*\n)*\s*@relation\b", re.IGNORECASE)


def open_table(data: Any, options: Options) -> Stored:
    """A path, an open file, a pandas, Polars or Arrow frame, a dict of columns or a list of rows."""
    if isinstance(data, Stored):
        return data
    if isinstance(data, str | Path):
        data = Source.at(data)
    elif isinstance(data, io.IOBase):
        content = data.read()
        data = Source("file", content.encode() if isinstance(content, str) else content)
    if isinstance(data, Source):
        table = _open_file(data, options)
        table.paths = (data.path,) if data.path else ()
        return table
    try:
        if hasattr(data, "to_arrow") or isinstance(data, pa.Table):
            arrow = data if isinstance(data, pa.Table) else data.to_arrow()
            return FrameTable("table", dict(zip(arrow.column_names, arrow.columns, strict=True)))
        frame = data.to_pandas() if hasattr(data, "to_pandas") else pd.DataFrame(data)
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f"That is not a path or a table ({error}).") from None
    if not isinstance(frame.index, pd.RangeIndex) and all(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)  # an index with a name is a column, such as an id
    return FrameTable("table", frame)


def with_telling_indexes(given: Sequence[Any]) -> Sequence[Any]:
    """Frames with one nameless index in different orders get it as a column, as they would in a CSV."""
    if len(given) < 2 or not all(
        isinstance(one, pd.DataFrame) and one.index.names == [None] for one in given
    ):
        return given
    first, *others = (one.index for one in given)
    if all(map(first.equals, others)) or not all(other.isin(first).all() for other in others):
        return given
    return [one.reset_index(names="", allow_duplicates=True) for one in given]


def _open_file(source: Source, options: Options) -> Stored:
    start = source.read(0, 1 << 14)
    if start.startswith(b"PAR1"):
        return ParquetTable(source)
    if start.startswith(b"\x93NUMPY") or (start.startswith(b"PK") and _holds_arrays(source)):
        return numpy_table(source)
    if start.startswith(MARKS):
        return SheetTable(source, options.sheet)
    if start.startswith(_OTHER_FORMATS):
        raise InputError(f"{quoted(source.name)} is not CSV, Excel, Parquet or JSON. Save it as one.")
    text = start.lstrip(b"\xef\xbb\xbf\xff\xfe").replace(b"\0", b"")
    if _JSON.match(text):
        return JsonTable(source, options.encoding)
    if _ARFF.match(text):
        return arff_table(source, options.encoding)
    return TextTable(source, options.encoding, options.separator)


def _holds_arrays(source: Source) -> bool:
    with contextlib.suppress(zipfile.BadZipFile, NotImplementedError, UnicodeError):
        return any(name.endswith(".npy") for name in require_small_archive(source))
    return False
