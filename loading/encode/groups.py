"""From a column to groups of cases: its values, ranges of a number, or periods of a date."""

from contextlib import suppress
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from cutline.loading import limits
from cutline.loading.lexicon.calendar import MEASURES, PERIODS, in_calendar_order
from cutline.loading.lexicon.coded import Coded, as_text
from cutline.loading.lexicon.dates import moments_in
from cutline.loading.lexicon.labels import in_order, spelling
from cutline.loading.lexicon.names import find_column
from cutline.loading.options import Options
from cutline.loading.roles.profile import Column, Profile
from cutline.loading.roles.side_columns import is_fold
from cutline.loading.tables.table import Table
from cutline.metrics.arrays import Floats, Ints, count_by, smallest_codes
from cutline.metrics.errors import InputError, quoted
from cutline.metrics.groups import Grouping

_NO_VALUE = "(no value)"
_FEW_VALUES = 30
_MOST_PERIODS = 36
_MOST_OWN_PERIODS = 120
_SHORTEST_DAYS = {"D": 1, "W": 7, "M": 28, "Q": 89, "Y": 365}
_ROWS_A_NAME = 5


def group_columns(table: Table, options: Options) -> list[str]:
    """The columns that can be grouped by, the most telling first."""
    spare = [
        one
        for one in Profile(table).besides(set(options.columns) - {options.unit})
        if one.examples and not one.name.is_output and not one.title.startswith("cutline_")
        if one.holds_dates or not (one.is_id or one.holds_vectors or one.name.has("derived", "correct"))
        if _can_be_grouped(one)
    ]
    return [one.title for one in sorted(spare, key=lambda one: (one.title == options.unit, _rank(one)))]


def _can_be_grouped(column: Column) -> bool:
    if not column.holds_dates:
        return _is_measured(column) or column.distinct <= limits.MAX_GROUPS
    with suppress(InputError):
        moments_in(_days(column.coded).texts, column.title)
        return True
    return False


def _rank(column: Column) -> int:
    """A few named kinds say most, then time, then ranges of a number, then many kinds; one value, nothing."""
    if column.distinct < 2:
        return 6
    if column.holds_dates:
        return 2
    if _is_measured(column):
        return 3
    if column.distinct > _FEW_VALUES or column.distinct * _ROWS_A_NAME > column.size:
        return 4 + (not column.name.has("feature"))
    return 0 if column.name.has("feature") or not column.is_numeric else 1


def _is_measured(column: Column) -> bool:
    """Whole numbers are names, as of stores, unless the column's name or their spread says otherwise."""
    if not column.is_numeric or column.distinct <= _FEW_VALUES or column.name.has("fold", "id"):
        return False
    if column.has_fractions or not MEASURES.isdisjoint(column.name.words):
        return True
    if column.name.has("feature", "unit"):
        return False
    return column.distinct * _ROWS_A_NAME > column.size or column.distinct > limits.MAX_GROUPS / 2


def grouping_by(table: Table, column: str, rows: Ints | None) -> Grouping:
    """The group of each of these rows, or of all."""
    column = find_column(column, table.columns)
    profile = Profile(table)[column]
    if _is_measured(profile):
        numbers = table.numbers(column, "group")
        return _ranges(column, numbers if rows is None else numbers[rows])
    coded = (
        _days(table.values(column)) if profile.holds_dates and profile.never_repeats else table.labels(column)
    )
    coded = coded if rows is None else coded.take(rows)
    if profile.holds_dates:
        return _periods(column, _days(coded))
    remedy = f"Group by a column with fewer values than {quoted(column)}."
    limits.require_within(len(coded.tally) - 1, limits.MAX_GROUPS, "groups", remedy)
    names = in_order({spelling(text) for text in coded.tally} - {""})
    by_calendar, is_time = in_calendar_order(names)
    is_time |= (
        profile.is_numeric and profile.name.is_only("feature") and bool(PERIODS & {*profile.name.words})
    )
    present = [*by_calendar, *[_NO_VALUE] * any(not spelling(text) for text in coded.tally)]
    position = {label: at for at, label in enumerate(present)}
    lookup = [position.get(spelling(text) or _NO_VALUE, -1) for text in coded.texts]
    codes = coded.through(np.array(lookup, smallest_codes(len(present))))
    if is_time:
        return Grouping(column, tuple(present), codes, "dates", len(names))
    return Grouping(column, tuple(present), codes, "folds" if is_fold(profile) else "values")


def _days(cells: object) -> Coded:
    """Without their times of day, which are too many to list."""
    if isinstance(cells, Coded):
        days = _days(pc.cast(list(cells.texts), "string"))
        return Coded(cells.through(days.codes), days.texts)
    return Coded.of(pc.replace_substring_regex(as_text(cells), r"(\d)[ T].*", r"\1"))


def _ranges(column: str, numbers: Floats) -> Grouping:
    known = ~np.isnan(numbers)
    if not known.any():
        return Grouping(column, (_NO_VALUE,), np.zeros(len(numbers), np.int8))
    edges = np.unique([float(f"{edge:.3g}") for edge in np.quantile(numbers[known], [0.2, 0.4, 0.6, 0.8])])
    texts = [f"{edge:g}" for edge in edges]
    between = [f"{low} to under {high}" for low, high in pairwise(texts)]
    labels = [f"under {texts[0]}", *between, f"{texts[-1]} or more", _NO_VALUE]
    places = np.where(known, edges.searchsorted(numbers, "right"), len(texts) + 1)
    used = count_by(places, len(labels)) > 0
    return Grouping(
        column, tuple(np.compress(used, labels).tolist()), (used.cumsum() - 1).astype(np.int8)[places]
    )


def _periods(column: str, days: Coded) -> Grouping:
    used = [text if text in days.tally else "" for text in days.texts]
    dates = pd.DatetimeIndex(moments_in(used, column))
    if dates.isna().all():
        return Grouping(column, (_NO_VALUE,), np.zeros(len(days.codes), np.int8))
    # Dates that are all a month apart stand for months, and are never cut finer.
    steps = np.diff(dates.dropna().unique().sort_values()) / np.timedelta64(1, "D")
    step = steps.min() if len(steps) else 28 if len(max(used, key=len).strip()) == len("2026-01") else 1
    units = list(_SHORTEST_DAYS)
    own = max(at for at, unit in enumerate(units) if _SHORTEST_DAYS[unit] <= step)
    for unit in units[own:]:
        periods = pd.PeriodIndex(dates, freq=unit)
        span = pd.period_range(periods.min(), periods.max())
        if len(span) <= (_MOST_OWN_PERIODS if unit == units[own] and unit not in "DW" else _MOST_PERIODS):
            break
    labels = [f"week of {period.start_time:%Y-%m-%d}" if unit == "W" else str(period) for period in span]
    places = span.get_indexer(periods)
    codes = days.through(np.where(places < 0, len(span), places).astype(smallest_codes(len(span))))
    undated = [_NO_VALUE] if codes.max() == len(span) else []
    return Grouping(column, (*labels, *undated), codes, "dates", len(span))
