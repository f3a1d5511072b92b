"""From a column to groups of cases: its values, ranges of a number, or periods of a date."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from cutline.loading import limits
from cutline.loading.lexicon.coded import Coded, as_text
from cutline.loading.lexicon.dates import moments_in
from cutline.loading.lexicon.labels import in_order, spelling
from cutline.loading.lexicon.names import find_column
from cutline.loading.options import Options
from cutline.loading.roles.profile import Profile
from cutline.loading.roles.side_columns import is_fold
from cutline.loading.tables.table import Table
from cutline.metrics.arrays import Floats, Ints
from cutline.metrics.errors import quoted
from cutline.metrics.groups import Grouping

_NO_VALUE = "(no value)"
_MOST_PERIODS = 36


def group_columns(table: Table, options: Options) -> list[str]:
    """The columns worth grouping by, those with few values first."""
    spare = [
        one
        for one in Profile(table).besides(options.columns)
        if one.examples and not one.name.is_output and not one.title.startswith("cutline_")
        if one.holds_dates or not (one.is_id or one.holds_vectors or one.name.has("derived", "correct"))
    ]
    return [one.title for one in sorted(spare, key=lambda one: one.has_fractions or one.holds_dates)]


def grouping_by(table: Table, column: str, rows: Ints) -> Grouping:
    """The group of each of these rows."""
    column = find_column(column, table.columns)
    profile = Profile(table)[column]
    if profile.is_numeric and profile.distinct > 30 and not profile.name.has("fold", "id"):
        return _ranges(column, table.numbers(column, "group")[rows])
    if profile.holds_dates:  # times of day are too many to list
        days = Coded.of(pc.replace_substring_regex(as_text(table.values(column)), r"(\d)[ T].*", r"\1"))
        return _periods(column, days.take(rows))
    coded = table.labels(column).take(rows)
    remedy = f"Group by a column with fewer values than {quoted(column)}."
    limits.require_within(len(coded.tally) - 1, limits.MAX_GROUPS, "groups", remedy)
    labels = [spelling(text) or _NO_VALUE for text in coded.texts]
    present = in_order({spelling(text) or _NO_VALUE for text in coded.tally})
    codes = coded.through(pd.Index(present).get_indexer(pd.Index(labels)))
    return Grouping(column, tuple(present), codes, "folds" if is_fold(profile) else "values")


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


def _periods(column: str, days: Coded) -> Grouping:
    dates, codes = pd.DatetimeIndex(moments_in(days.texts, column)), days.codes
    for unit in "DWMQY":
        periods = pd.PeriodIndex(dates, freq=unit)
        span = pd.period_range(periods.min(), periods.max())
        if len(span) <= _MOST_PERIODS:
            break
    labels = [f"week of {period.start_time:%Y-%m-%d}" if unit == "W" else str(period) for period in span]
    places = span.get_indexer(periods)[codes]
    undated = [_NO_VALUE] if (places < 0).any() else []
    return Grouping(column, (*labels, *undated), np.where(places < 0, len(span), places), "dates", len(span))
