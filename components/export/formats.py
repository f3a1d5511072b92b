"""Which export a file's ending asks for."""

from pathlib import PurePath

from cutline.components.export.records import dumps, record_of
from cutline.components.export.shared import SharedAnswer
from cutline.components.export.sheets import csv_bytes, workbook
from cutline.components.export.text import markdown, plain_text
from cutline.metrics.errors import InputError, quoted

FORMATS = ("text", "json", "html", "xlsx", "csv", "md")
_ENDINGS = {
    ".txt": "text",
    ".json": "json",
    ".html": "html",
    ".htm": "html",
    ".xlsx": "xlsx",
    ".csv": "csv",
    ".md": "md",
}


def format_of(path: str | PurePath) -> str:
    ending = PurePath(path).suffix.lower()
    if ending not in _ENDINGS:
        raise InputError(f"{quoted(path, 300)} must end in one of {', '.join(_ENDINGS)}.")
    return _ENDINGS[ending]


def exported(shared: SharedAnswer, form: str) -> bytes:
    """The page's code is imported only when it is asked for."""
    if form == "html":
        from cutline.components.export.page import page_html

        return page_html(shared).encode("utf-8", "replace")
    if form == "json":
        return dumps(record_of(shared)).encode()
    if form in ("text", "md"):
        return (plain_text if form == "text" else markdown)(shared).encode("utf-8", "replace")
    if form == "xlsx":
        return workbook(shared)
    asked = [listing for section in shared.sections for listing in section.tables]
    return csv_bytes((asked or shared.listings())[0].frame)
