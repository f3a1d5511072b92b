"""From a column to segments. Unlike groups, these are its very values, which next month has too."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cutline.loading import limits
from cutline.loading.lexicon.cells import is_blank
from cutline.loading.lexicon.labels import in_order, spelling
from cutline.loading.lexicon.names import find_column
from cutline.loading.options import Options
from cutline.loading.roles.profile import Profile
from cutline.loading.roles.side_columns import is_fold
from cutline.loading.tables.table import Table
from cutline.metrics.arrays import Ints
from cutline.metrics.errors import quoted
from cutline.metrics.segments import NO_VALUE
from cutline.metrics.subsets import Segments

_UNIT_NOUNS = (
    "invoice",
    "customer",
    "client",
    "patient",
    "user",
    "account",
    "member",
    "household",
    "speaker",
)


def segments_of(
    table: Table, column: str, rows: Ints | None = None, unscored: Ints | None = None
) -> Segments:
    column = find_column(column, table.columns)
    coded = table.labels(column)
    remedy = f"Pick a column with fewer values than {quoted(column)}."
    limits.require_within(len(coded.tally), limits.MAX_SEGMENTS, "segments", remedy)
    labels = [NO_VALUE if is_blank(text) else spelling(text) for text in coded.texts]
    used = np.flatnonzero(
        np.bincount(coded.codes if rows is None else coded.codes[rows], minlength=len(labels))
    )
    present = in_order({labels[code] for code in used.tolist()})
    codes = coded.through(pd.Index(present).get_indexer(pd.Index(labels)))
    # A segment with no scored case has no threshold to learn, so its rows count against the first.
    others = None if unscored is None else codes[unscored].clip(0)
    return Segments(column, tuple(present), codes if rows is None else codes[rows], others)


def segment_columns(table: Table, columns: list[str]) -> list[str]:
    """Those whose values will come again: no dates, folds or measurements."""
    found = map(Profile(table).__getitem__, columns)
    kinds = (
        one for one in found if 1 < one.distinct * 20 <= one.size and not (one.holds_dates or is_fold(one))
    )
    return [
        one.title
        for one in kinds
        if one.distinct > 1
        and not (
            one.is_numeric and (one.has_fractions or one.distinct > 30) and not one.name.has("id", "feature")
        )
    ]


def amount_columns(table: Table, options: Options) -> list[str]:
    """By their names, or by numbers that could be money."""
    free = Profile(table).besides(replace(options, amount=None).columns)
    return [
        one.title
        for one in free
        if one.name.has("amount")
        or (one.has_fractions and not one.within_0_and_1)
        or one.title == options.amount
        if not one.name.is_output
    ]


def field_among(table: Table, columns: list[str], unit: str | None) -> str | None:
    """The column whose values recur from unit to unit, and differ most within one."""
    if not unit:
        return None
    profile = Profile(table)
    units = profile[unit].coded.codes.astype(np.int64)
    few = [one for one in map(profile.__getitem__, columns) if 1 < one.distinct <= max(one.size // 3, 2)]
    pairs = {
        one.title: len(np.unique(units * len(one.coded.texts) + one.coded.codes))
        for one in few
        if not one.has_fractions
    }
    best = max(pairs, key=lambda title: (pairs[title], -profile[title].distinct), default=None)
    return best if best and pairs[best] > len(np.unique(units)) else None


def noun_for(unit: str | None, *, is_classless: bool) -> str:
    named = (noun for noun in _UNIT_NOUNS if noun in (unit or "").lower())
    return next(named, "document" if is_classless or "doc" in (unit or "").lower() else "unit")
