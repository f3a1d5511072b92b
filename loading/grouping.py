"""From a column to groups of cases: its values, ranges of a number, or periods of a date."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from cutline.loading import limits, names
from cutline.loading.cells import is_missing
from cutline.loading.labels import in_order, spelling
from cutline.loading.numeric import numbers_in
from cutline.loading.profile import Profile, profiles_of
from cutline.loading.reading import Reading
from cutline.loading.summary_format import CEILING
from cutline.metrics.arrays import Floats, Ints
from cutline.metrics.errors import InputError, quoted
from cutline.metrics.groups import Grouping

_NO_VALUE = "(no value)"
_MOST_PERIODS = 36


def group_columns(reading: Reading) -> list[str]:
    """The columns worth grouping by, those with few values first."""
    choices = reading.choices
    used = {*(choices.truth or ()), *(choices.prediction or ()), choices.weight, choices.count, CEILING}
    spare = [
        one
        for name, one in profiles_of(reading.table).items()
        if name not in {*used, *(choices.scores or ())} and not names.is_output(name) and one.cells
        if one.holds_dates or not (one.is_id or one.holds_vectors or names.has(name, names.FROM_THE_TRUTH))
    ]
    return [one.name for one in sorted(spare, key=lambda one: one.has_fractions or one.holds_dates)]


def grouping_by(reading: Reading, column: str) -> Grouping:
    table = reading.table
    column = table.find(column)
    profile = Profile(column, table.head[column])
    if profile.numbers and len(profile.labels) > 30 and not names.has(column, names.FOLD | names.ID):
        return _ranges(column, numbers_in(table, column, "group")[reading.table_rows])
    if profile.holds_dates and len(profile.labels) > 100:  # times of day are too many to list
        cells = table.cells([column], reading.table_rows)[column].astype("str").fillna("")
        days, distinct = pd.factorize(cells.str.replace(r"[ T].*", "", regex=True))
        return _periods(column, days, list(distinct))
    codes, texts = table.text(column)
    codes = codes[reading.table_rows]
    if profile.holds_dates:
        return _periods(column, codes, texts)
    remedy = f"Group by a column with fewer values than {quoted(column)}."
    limits.require_within(len(texts) - 1, limits.MAX_GROUPS, "groups", remedy)
    labels = [spelling(text) or _NO_VALUE for text in texts]
    present = in_order({labels[code] for code in np.flatnonzero(np.bincount(codes))})
    kind = "folds" if names.has(column, names.FOLD) else "values"
    return Grouping(column, tuple(present), pd.Index(present).get_indexer(pd.Index(labels))[codes], kind)  # type: ignore[arg-type]


def _ranges(column: str, numbers: Floats) -> Grouping:
    known = ~np.isnan(numbers)
    edges = np.unique([float(f"{edge:.3g}") for edge in np.quantile(numbers[known], [0.2, 0.4, 0.6, 0.8])])
    texts = [f"{edge:g}" for edge in edges]
    between = [f"{low} to under {high}" for low, high in pairwise(texts)]
    labels = [f"under {texts[0]}", *between, f"{texts[-1]} or more", _NO_VALUE]
    present, codes = np.unique(
        np.where(known, edges.searchsorted(numbers, "right"), len(texts) + 1), return_inverse=True
    )
    return Grouping(column, tuple(labels[code] for code in present), codes)


def _periods(column: str, codes: Ints, texts: list[str]) -> Grouping:
    days = pd.Series(
        [None if is_missing(text) else re.split("[ T]", text.strip())[0] for text in texts], dtype="str"
    )
    days = days.str.replace("[/.]", "-", regex=True)
    readings = [
        pd.to_datetime(days, format=form, errors="coerce")
        for form in ("%Y-%m-%d", "%Y-%m", "%d-%m-%Y", "%m-%d-%Y")
    ]
    complete = [dates for dates in readings if dates.count() == days.count()]
    if not complete or not all(dates.equals(complete[0]) for dates in complete):
        cause = "could have the day or the month first" if complete else "are not all written one way"
        raise InputError(f"The dates in {quoted(column)} {cause}. Write them as year-month-day.")
    for unit in "DWMQY":
        periods = pd.PeriodIndex(complete[0], freq=unit)
        span = pd.period_range(periods.min(), periods.max())
        if len(span) <= _MOST_PERIODS:
            break
    labels = [f"week of {period.start_time:%Y-%m-%d}" if unit == "W" else str(period) for period in span]
    places = span.get_indexer(periods)[codes]
    undated = [_NO_VALUE] if (places < 0).any() else []
    return Grouping(column, (*labels, *undated), np.where(places < 0, len(span), places), "dates", len(span))
