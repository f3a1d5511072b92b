"""Which export a file's ending asks for."""

from pathlib import PurePath

from cutline.components.export.brief import Brief
from cutline.metrics.errors import InputError, quoted

FORMATS = ("text", "json", "html", "xlsx", "csv")
_ENDINGS = {".txt": "text", ".json": "json", ".html": "html", ".htm": "html", ".xlsx": "xlsx", ".csv": "csv"}


def format_of(path: str | PurePath) -> str:
    ending = PurePath(path).suffix.lower()
    if ending not in _ENDINGS:
        raise InputError(f"{quoted(path, 300)} must end in one of {', '.join(_ENDINGS)}.")
    return _ENDINGS[ending]


def exported(brief: Brief, form: str) -> bytes:
    """Each format's code is imported only when it is asked for."""
    if form == "html":
        from cutline.components.export.page import page_html

        return page_html(brief).encode("utf-8", "replace")
    if form == "json":
        from cutline.components.export.records import dumps, report_record

        return dumps(report_record(brief)).encode()
    if form == "text":
        from cutline.components.export.text import report_text

        return report_text(brief).encode("utf-8", "replace")
    from cutline.components.export.sheets import csv_bytes, workbook

    if form == "xlsx":
        return workbook(brief)
    listings = brief.listings()
    return csv_bytes(listings[-1 if brief.groups or brief.comparison or brief.class_thresholds else 0].frame)
