"""Dates as people write them."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from cutline.loading.lexicon.cells import is_missing
from cutline.metrics.errors import InputError, quoted

_FORMS = ("%Y-%m-%d", "%Y-%m", "%d-%m-%Y", "%m-%d-%Y")
_DAY_AND_TIME = r"^\s*([-\d/.]+)(?:[ T]+(\d\d?:\d\d)(:\d\d)?)?"


def moments_in(texts: Sequence[str], column: str) -> Any:
    """An array of datetime64, with NaT where a cell is missing. A time zone is passed over."""
    cells = pd.Series([None if is_missing(text) else text for text in texts], dtype=object)
    parts = cells.str.extract(_DAY_AND_TIME).astype(object)
    days = parts[0].str.replace("[/.]", "-", regex=True)
    readings = [pd.to_datetime(days, format=form, errors="coerce") for form in _FORMS]
    complete = [dates for dates in readings if dates.count() == cells.count()]
    if not complete or not all(dates.equals(complete[0]) for dates in complete):
        cause = "could have the day or the month first" if complete else "are not all written one way"
        raise InputError(f"The dates in {quoted(column)} {cause}. Write them as year-month-day.")
    times = parts[1].where(parts[1].notna(), "0:00") + parts[2].where(parts[2].notna(), ":00")
    return (complete[0] + pd.to_timedelta(times, errors="coerce")).to_numpy()


def span_of(text: str) -> tuple[Any, Any]:
    """The first and last moment of a typed month, day or time."""
    try:
        if not re.match(r"\d{4}", text):
            raise ValueError(text)
        period = pd.Period(text)
    except ValueError:
        raise InputError(f"{quoted(text)} is not a date. Write it as year-month-day.") from None
    return period.start_time.to_datetime64(), period.end_time.to_datetime64()
