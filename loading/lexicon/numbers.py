"""Columns of numbers, however they were typed. A column is an Arrow array."""

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.loading.lexicon.cells import MISSING, PLAIN_NUMBER, SPREADSHEET_ERROR, VECTOR_WRAPPING
from cutline.loading.lexicon.words import TABLES, unaccented
from cutline.metrics.arrays import Bools, Floats

Refuse = Callable[[Bools, str], None]
"""Is told which cells cannot be read, and why. If it returns, they are taken as missing."""

_GROUPED = r"[-+]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?"
_GROUPED_WITH_DECIMAL_COMMA = r"[-+]?[1-9][0-9]{0,2}(?:[. ][0-9]{3})+,[0-9]+"
_CURRENCY = r"[$€£¥₹]|\b(?:eur|usd|gbp|chf)\b"
_NUMBER = rf"{PLAIN_NUMBER}|[-+]?inf(?:inity)?"
_RANKS = {word: int(rank) for rank, words in TABLES["ranks"].items() for word in words}


def _matches(text: Any, pattern: str) -> Bools:
    return np.asarray(pc.match_substring_regex(text, f"^(?:{pattern})$"), bool)


def _contains(text: Any, part: str) -> Bools:
    return np.asarray(pc.match_substring(text, part), bool)


def _floats(column: Any) -> Floats:
    narrow = column.type in (pa.float32(), pa.float16())  # stays float32, so that 0.7 remains 0.7
    return np.asarray(pc.cast(column, pa.float32() if narrow else pa.float64(), safe=False))


def is_text(column: Any) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def _holds_numbers(column: Any) -> bool:
    kinds = (pa.types.is_floating, pa.types.is_integer, pa.types.is_boolean, pa.types.is_decimal)
    return any(kind(column.type) for kind in kinds)


def _folded(column: Any) -> tuple[Any, Bools]:
    """The cells in lower case, and which of them are missing."""
    text = pc.cast(column, pa.string()).fill_null("")
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pc.replace_substring(pc.utf8_normalize(text, "NFKC"), "−", "-")
    text = pc.utf8_lower(pc.utf8_trim_whitespace(text))
    return text, np.asarray(pc.is_in(text, pa.array(MISSING)), bool) | _matches(text, SPREADSHEET_ERROR)


def rank_of(text: str) -> int | None:
    """The place of a word such as "high" in the fixed order of such words."""
    return _RANKS.get(" ".join(unaccented(text).lower().replace("_", " ").replace("-", " ").split()))


def numbers_in(column: Any, refuse: Refuse, *, whole: bool = False) -> Floats:
    """NaN where a cell is missing. Among `whole` numbers, a comma can only part thousands."""
    if _holds_numbers(column):
        return _floats(column)
    if pa.types.is_nested(column.type):
        refuse(np.asarray(column.is_valid()), "is not a number")
        return np.full(len(column), np.nan)
    with contextlib.suppress(pa.ArrowException):
        return _floats(column)
    text, missing = _folded(column)
    if _is_in_words(text, missing):
        words = pc.unique(text)
        ranks = np.array([rank_of(word) for word in words.to_pylist()], float)[pc.index_in(text, words)]
        refuse(np.isnan(ranks) & ~missing, "is not among the ordered words, such as low, medium and high")
        return np.asarray(ranks)
    text = pc.if_else(missing, "0", text)
    if (percent := ~_matches(text, _NUMBER)).any():
        percent = _contains(text, "%")
        bare = pc.utf8_trim(pc.replace_substring_regex(text, f"{_CURRENCY}|%$|'", ""), "* ")  # Weka's star
        text = _with_decimal_points(bare, refuse, whole)
        refuse(bad := ~_matches(text, _NUMBER), "is not a number")
        text, missing = pc.if_else(bad, "0", text), missing | bad
    if not percent.any():
        return np.where(missing, np.nan, _floats(text))
    # Moving the point in the text keeps 12.3% the same float as 0.123.
    movable = percent & _matches(text, r"[-+]?[0-9.]+")
    numbers = _floats(pc.if_else(movable, pc.binary_join_element_wise(text, "e-2", ""), text))
    refuse(~percent & (abs(numbers) > 1), "has no % sign, unlike other cells")
    return np.where(missing, np.nan, np.where(percent & ~movable, numbers / 100, numbers))


def _is_in_words(text: Any, missing: Bools) -> bool:
    """A stray "high" among numbers is a fault, not a scale."""
    first = text.take(np.flatnonzero(~missing)[:50]).to_pylist()
    return sum(rank_of(cell) is not None for cell in first) * 2 > len(first)


def _with_decimal_points(text: Any, refuse: Refuse, whole: bool) -> Any:
    comma = _contains(text, ",")
    if not comma.any():
        return text
    if not _matches(text, _GROUPED)[comma].all():
        ungrouped = pc.replace_substring_regex(text, "[. ]", "")
        return pc.replace_substring(
            pc.if_else(_matches(text, _GROUPED_WITH_DECIMAL_COMMA), ungrouped, text), ",", "."
        )
    if not whole and not _matches(text, r".*(\.|,.*,).*").any():
        refuse(comma, "could have a decimal comma or a thousands comma")
    return pc.replace_substring(text, ",", "")


def vectors_in(column: Any, refuse: Refuse) -> Floats:
    """A column with a list of numbers in each cell, as a row of numbers for each."""
    lists = column
    if not pa.types.is_nested(column.type):
        text, missing = _folded(column)
        text = pc.replace_substring_regex(text, f"(?i){VECTOR_WRAPPING}|[,;]", " ")
        text = pc.utf8_trim_whitespace(text)
        bad = ~_matches(text, rf"(?:(?:{_NUMBER}|nan)(?:\s+|$))*") & ~missing
        refuse(bad, "is not a list of numbers")
        lists = pc.utf8_split_whitespace(pc.if_else(missing | bad | _matches(text, ""), None, text))
    sizes = np.asarray(pc.list_value_length(lists).fill_null(0))
    width = int(np.median(sizes[sizes > 0])) if sizes.any() else 1
    refuse((sizes > 0) & (sizes != width), f"is not a list of {width} numbers")
    cells = _floats(pc.list_flatten(lists.filter(sizes == width)))
    vectors = np.full((len(column), width), np.nan, cells.dtype, order="F")
    vectors[sizes == width] = cells.reshape(-1, width)
    return vectors
