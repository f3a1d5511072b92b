"""A frame that stays where it lives, and answers by queries what the search for roles may ask."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import narwhals as nw
import numpy as np
import pyarrow as pa

from cutline.loading.lexicon.cells import DATE
from cutline.loading.lexicon.coded import Coded, texts_in
from cutline.loading.lexicon.dates import span_of
from cutline.loading.tables.frames import in_arrow
from cutline.loading.tables.layout import distinct_names
from cutline.loading.tables.table import SAMPLE_ROWS, spread
from cutline.loading.tables.where import ORDERS, Condition
from cutline.metrics.arrays import Floats
from cutline.metrics.errors import InputError, listed, quoted

AS_NUMBER = "cutline_number "
"""Before a column's name: its cells as numbers, where the column itself holds them as they were typed."""
_ROWS = "cutline_rows"


def collected(query: Any) -> dict[str, Any]:
    """Arrow arrays by name."""
    found = query.collect()
    if found.implementation.is_pandas():
        return {name: in_arrow(cells) for name, cells in found.to_native().items()}
    table = found.to_arrow()
    return dict(zip(table.column_names, table.columns, strict=True))


def as_typed(numbers: Any) -> Floats:
    """Widened float32 as its shortest decimals, so that a threshold of 0.7 still accepts its 0.7."""
    return np.asarray(pa.array(np.asarray(numbers, np.float32)).cast(pa.string()).cast(pa.float64()))


class Remote:
    def __init__(self, frame: Any, faults: Mapping[str, InputError] | None = None) -> None:
        """`faults` holds why a column cannot be used as numbers."""
        names = frame.collect_schema().names()
        renamed = {own: name for own, name in zip(names, distinct_names(names), strict=True) if own != name}
        self.frame, self._faults = frame.rename(renamed) if renamed else frame, faults or {}
        self._types = self.frame.collect_schema()
        self.columns = tuple(name for name in self._types if not name.startswith(AS_NUMBER))
        self._expected: dict[str, None] = {}
        self._tallies: dict[str, Counter[str]] = {}
        self._cells: dict[str, dict[str, Any]] = {}

    @cached_property
    def sample(self) -> Mapping[str, Any]:
        top = self.frame.select(*self.columns).head(len(spread(SAMPLE_ROWS, len(self.columns))))
        return collected(top)

    def expect(self, labels: Iterable[str] = (), values: Iterable[str] = ()) -> None:
        self._expected |= dict.fromkeys(labels)

    def tally(self, name: str) -> Counter[str]:
        if name not in self._tallies:
            keys = [key for key in self._expected | {name: None} if key not in self._tallies]
            found = collected(self.frame.group_by(*keys).agg(nw.len().alias(_ROWS)))
            for key in keys:
                texts, self._tallies[key] = texts_in(found[key]), Counter()
                self._cells[key] = dict(zip(texts, found[key].to_pylist(), strict=True))
                for text, rows in zip(texts, found[_ROWS].to_pylist(), strict=True):
                    self._tallies[key][text] += rows
        return self._tallies[name]

    def among(self, name: str, texts: Collection[str]) -> Any:
        """An expression for the rows whose cell is one of these texts, which a tally or the sample has."""
        cells = self._cells.get(name)
        cells = cells or dict(zip(texts_in(self.sample[name]), self.sample[name].to_pylist(), strict=True))
        blank = [""] * (self._types[name] == nw.String and "" in texts)
        known = [*blank, *(cells[text] for text in texts if text and text in cells)]
        met = (
            nw.col(name).is_in(known).fill_null(False)
            if known
            else nw.col(name).is_null() & ~nw.col(name).is_null()
        )
        return met | nw.col(name).is_null() if "" in texts else met

    def number(self, name: str) -> Any:
        """An expression for a column as floats, with null where a cell is missing."""
        if name in self._faults:
            raise self._faults[name]
        stored = self._as_number(name)
        if not self._types[stored].is_numeric() and self._types[stored] != nw.Boolean:
            raise InputError(
                f"Column {quoted(name)} must be stored as numbers for a summary. Convert it first."
            )
        number = nw.col(stored).cast(nw.Float64)
        # Not `is_nan`: DuckDB answers that from Parquet's statistics, which pass over NaN.
        return nw.when((number.is_finite() | (number.abs() == np.inf)).fill_null(False)).then(number)

    def _as_number(self, name: str) -> str:
        return AS_NUMBER + name if AS_NUMBER + name in self._types else name

    def is_narrow(self, name: str) -> bool:
        return bool(self._types[self._as_number(name)] == nw.Float32)

    def extremes(self, name: str) -> tuple[float, float]:
        number = self.number(name)
        ends = collected(self.frame.select(low=number.min(), high=number.max()))
        low, high = (float(np.asarray(end, float)[0]) for end in ends.values())
        return low, high

    def rows_with(self, name: str, texts: Collection[str], columns: Sequence[str]) -> Mapping[str, Any]:
        return collected(self.frame.filter(self.among(name, texts)).select(*columns).head(SAMPLE_ROWS))

    def share_repeated(self, name: str) -> float:
        picks = texts_in(self.sample[name][:200])
        counts = Coded.of(self.rows_with(name, set(picks) - {""}, [name])[name]).tally
        return float(np.mean([counts[text] > 1 for text in picks]))

    def kept_where(self, conditions: Sequence[Condition]) -> Remote:
        needs: dict[object, list[Any]] = {}
        for one in conditions:
            needs.setdefault(one.column if one.sign == "=" else one, []).append(self._meeting(one))
        met = [nw.any_horizontal(*either, ignore_nulls=True) for either in needs.values()]
        kept = Remote(self.frame.filter(*met), self._faults)
        if not len(kept.sample[kept.columns[0]]):
            raise InputError(f"No row meets {listed(conditions)}. Loosen the conditions.")
        return kept

    def _meeting(self, one: Condition) -> Any:
        if (bound := one.number) is not None:
            bound = float(np.float32(bound)) if self.is_narrow(one.column) else bound
            return ORDERS[one.sign](self.number(one.column), bound)
        if pa.types.is_timestamp(self.sample[one.column].type) and DATE.fullmatch(one.value):
            first, last = (end.astype("datetime64[us]").item() for end in span_of(one.value))
            moment = nw.col(one.column)
            if one.sign in ORDERS:
                return ORDERS[one.sign](moment, first if one.sign in ("<", ">=") else last)
            return moment.is_between(first, last) if one.sign == "=" else ~moment.is_between(first, last)
        texts = list(self.tally(one.column))
        return self.among(
            one.column, [text for text, met in zip(texts, one.among(texts), strict=True) if met]
        )
