"""Whether an extracted value is the true one. Columns are Arrow arrays."""

import re
import unicodedata
from collections.abc import Callable, Collection, Hashable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.loading.lexicon.coded import as_text
from cutline.loading.lexicon.labels import says_yes, spelling
from cutline.loading.lexicon.words import listed_under
from cutline.metrics.arrays import Bools

_Keys = Callable[[Sequence[str]], Sequence[Hashable]]
_RIGHT, _WRONG = listed_under("cells", "right"), listed_under("cells", "wrong")
_AMOUNT = re.compile(
    r"(?P<sign>-?)(?P<whole>0|[1-9]\d*|[1-9]\d{0,2}(?P<mark>[,.])\d{3}(?:(?P=mark)\d{3})*)"
    r"(?:(?!(?P=mark))[.,](?P<part>\d+))?"
)
_CURRENCY_OR_SPACE = re.compile(r"[$€£¥₹'’]|\b(?:eur|usd|gbp|chf)\b|\s", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH_NAMED = re.compile(r"(?:(\d\d?)\w*\W+)?([a-z]{3})[a-z]*\W+(?:(\d\d?)[a-z]*\W+)?(\d{4})")


def trimmed(column: Any) -> Any:
    text = pc.utf8_trim_whitespace(as_text(column))
    return text.combine_chunks() if isinstance(text, pa.ChunkedArray) else text


def is_empty(text: Any) -> Bools:
    """A value may well be "NA" or "None", so only an empty cell is empty."""
    return np.asarray(pc.equal(pc.binary_length(text), 0))


def is_right(verdict: str) -> bool | None:
    """From a cell such as 1, "no", "correct" or "wrong". None for any other."""
    word = verdict.strip().lower()
    return word in _RIGHT if word in _RIGHT | _WRONG else says_yes(spelling(verdict))


def same_values(true: Any, said: Any, loosely: Collection[str] = ()) -> Bools:
    """For trimmed texts. `loosely` may hold "case", "numbers" and "dates"."""
    same = np.array(pc.equal(true, said.cast(true.type)))
    unsettled = ~same
    if not loosely:
        unsettled &= ~np.asarray(pc.and_(pc.string_is_ascii(true), pc.string_is_ascii(said)))
    rows = np.flatnonzero(unsettled)
    sides = [
        [unicodedata.normalize("NFKC", text) for text in column.take(rows).to_pylist()]
        for column in (true, said)
    ]
    ways: list[_Keys] = [list, *(_LOOSER[way] for way in loosely)]
    for keys_of in ways:
        pairs = zip(*map(keys_of, sides), strict=True)
        same[rows] |= np.array([one is not None and one == other for one, other in pairs], bool)
    return same


def _number(text: str) -> Decimal | None:
    """Codes such as 007 are no numbers. Before three digits, a lone comma parts thousands; a point never."""
    plain = _CURRENCY_OR_SPACE.sub("", text).replace("−", "-")
    if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", plain):
        return Decimal(plain)
    if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", plain):
        return Decimal(plain.replace(",", ""))
    found = _AMOUNT.fullmatch(plain)
    return found and Decimal(f"{found['sign']}{re.sub('[,.]', '', found['whole'])}.{found['part'] or 0}")


def _dates(texts: Sequence[str]) -> list[Hashable]:
    """Whether the day or the month comes first is read from the column, and never assumed."""
    numbered = [found for text in texts if (found := _YEAR_LAST.fullmatch(text))]
    day_first, month_first = (any(int(found[at]) > 12 for found in numbered) for at in (1, 2))

    def date(text: str) -> Hashable:
        if found := _YEAR_FIRST.fullmatch(text):
            return tuple(map(int, found.groups()))
        if found := _YEAR_LAST.fullmatch(text):
            first, second, year = map(int, found.groups())
            if max(first, second) > 12 or first == second:
                return year, min(first, second), max(first, second)
            if day_first == month_first:
                return year, first, second, "in either order"
            return (year, second, first) if day_first else (year, first, second)
        found = _MONTH_NAMED.fullmatch(text.lower())
        if found and found[2] in _MONTHS and bool(found[1]) != bool(found[3]):
            return int(found[4]), _MONTHS.index(found[2]) + 1, int(found[1] or found[3])
        return None

    return list(map(date, texts))


_LOOSER: dict[str, _Keys] = {
    "case": lambda texts: [text.casefold() for text in texts],
    "numbers": lambda texts: list(map(_number, texts)),
    "dates": _dates,
}
