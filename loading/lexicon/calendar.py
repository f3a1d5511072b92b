"""Months and weekdays by name, and the words of columns that measure something."""

import re
from collections.abc import Sequence

import numpy as np

from cutline.loading.lexicon.words import TABLES, listed_under, unaccented

MEASURES = listed_under("groups", "measures")
PERIODS = listed_under("groups", "periods")
_NAME_AND_YEAR = re.compile(r"(?:(\d{4})\W*)?([^\W\d]{3,})\W*(\d{4}|\d\d)?")


def _place(name: str, series: str) -> int | None:
    """Of a name in any of the languages, whole or cut short."""
    start = unaccented(name).lower()
    places = {
        at
        for names in TABLES["groups"][series]
        for at, one in enumerate(names.split())
        if one.startswith(start)
    }
    return places.pop() if len(places) == 1 else None


def in_calendar_order(labels: Sequence[str]) -> tuple[list[str], bool]:
    """Names of months or weekdays in their order, and others as they are; and whether they are months.

    >>> in_calendar_order(["Dec", "Feb", "Jan"]), in_calendar_order(["Friday", "Monday"])
    ((['Dec', 'Jan', 'Feb'], True), (['Monday', 'Friday'], False))
    """
    found = [match for label in labels if (match := _NAME_AND_YEAR.fullmatch(label))]
    for series in ("months", "weekdays") if len(found) == len(labels) > 1 else ():
        places = [place for match in found if (place := _place(match[2], series)) is not None]
        if len(places) < len(labels):
            continue
        years = [int(match[1] or match[3] or 0) for match in found]
        times = np.add(places, np.multiply(years, 12))
        order = np.argsort(times, kind="stable")
        if series == "months" and not any(years):  # a run such as November to February starts after its gap
            gaps = np.diff(times[order], prepend=times.max() - 12)
            order = np.roll(order, -int(gaps.argmax()))
        return [labels[at] for at in order], series == "months"
    return list(labels), False
