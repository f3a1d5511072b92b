"""What each row stands for: its weight, its count and its unit."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.loading import summary_format
from cutline.loading.lexicon.cells import is_missing
from cutline.loading.lexicon.coded import as_text
from cutline.loading.tables.table import Table
from cutline.metrics.arrays import Bools, Counts, Floats, Ints, renumbered

_MOST_CASES = 10**15
_LONGEST_PLACEHOLDER = 4


def amounts_in(table: Table, title: str | None, role: str) -> Counts | None:
    """Floats for a "weight", and integers for a "count"."""
    if not title:
        return None
    numbers: Counts = table.numbers(title, role).astype(float, copy=False)
    table.refuse(title, role, ~(numbers >= 0), f"is not a {role}: it must be zero or more")
    if numbers.sum() > _MOST_CASES:
        table.refuse(title, role, numbers.cumsum() > _MOST_CASES, "takes the total past 1e15")
    if role != "count":
        return numbers
    table.refuse(title, role, numbers != np.round(numbers), "is not a whole number")
    return numbers.astype(np.int64)


def money_in(table: Table, title: str | None) -> Floats | None:
    """An empty cell is nothing at stake."""
    if not title:
        return None
    numbers: Floats = np.nan_to_num(
        table.numbers(title, "amount").astype(float), posinf=np.inf, neginf=-np.inf
    )
    table.refuse(title, "amount", ~(numbers >= 0), "is not an amount at stake: it must be zero or more")
    table.refuse(title, "amount", numbers > _MOST_CASES, "is over 1e15")
    return numbers


def unit_codes(table: Table, title: str | None) -> Ints | None:
    """A number for each row's unit, from 0. A row with no id is a unit of its own."""
    if not title:
        return None
    column = table.values(title)
    if pa.types.is_signed_integer(column.type) and not column.null_count:
        numbers = np.asarray(column, np.int64)
        if (lowest := numbers.min()) >= 0:  # far quicker than hashing
            return renumbered(numbers - lowest)[1].astype(np.int32)
    if not pa.types.is_integer(column.type):
        column = pc.utf8_trim_whitespace(as_text(column))
        short = pc.unique(column.filter(pc.less_equal(pc.binary_length(column), _LONGEST_PLACEHOLDER)))
        blanks = pa.array([text for text in short.to_pylist() if is_missing(text)], column.type)
        column = pc.if_else(pc.is_in(column, blanks), None, column)
    coded = pa.chunked_array([column]).combine_chunks().dictionary_encode()
    codes: Ints = np.array(coded.indices.fill_null(-1))
    alone = np.flatnonzero(codes < 0)
    codes[alone] = len(coded.dictionary) + np.arange(len(alone))
    return codes


def rows_behind(table: Table, chosen: Bools, count: str | None) -> int:
    """A summary's row stands for many of the user's."""
    if count != summary_format.COUNT:
        return int(np.count_nonzero(chosen))
    return int(table.numbers(count, "count")[chosen].sum())
