"""A column of labels as small codes into its distinct texts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.loading.lexicon.cells import cell_text
from cutline.loading.lexicon.numbers import is_text
from cutline.metrics.arrays import Ints, count_by, smallest_codes


@dataclass(frozen=True, eq=False)
class Coded:
    """An empty cell is the text "". A text may stand in the list twice, or belong to no row."""

    codes: Ints
    texts: Sequence[str]

    @classmethod
    def of(cls, column: Any) -> Coded:
        """From an Arrow array of any type."""
        if isinstance(column, pa.ChunkedArray):
            return cls.joined([cls.of(chunk) for chunk in column.chunks])
        if pa.types.is_nested(column.type):
            column = pa.array(texts_in(column), pa.string())
        if pa.types.is_integer(column.type) and len(column) and not column.null_count:
            numbers = column.to_numpy()
            if (top := numbers.view(f"u{numbers.itemsize}").max()) < 100:  # these are their own codes
                return cls(numbers.astype(np.int8), [str(number) for number in range(top + 1)])
        column = column.dictionary_encode()
        texts, indices = texts_in(column.dictionary), column.indices
        if indices.null_count:
            texts, indices = [*texts, ""], indices.cast(pa.int32()).fill_null(len(texts))
        return cls(indices.to_numpy().astype(smallest_codes(len(texts))), texts)

    @classmethod
    def joined(cls, parts: Sequence[Coded]) -> Coded:
        if len(parts) == 1:
            return parts[0]
        known: dict[str, int] = {}
        lookups = [[known.setdefault(text, len(known)) for text in part.texts] for part in parts]
        kind = smallest_codes(len(known))
        codes = [part.through(np.array(own, kind)) for part, own in zip(parts, lookups, strict=True)]
        return cls(np.concatenate(codes or [np.empty(0, kind)]), list(known))

    def through(self, lookup: np.typing.NDArray[Any]) -> np.typing.NDArray[Any]:
        """For each row, what `lookup` holds for its text."""
        if lookup.dtype == self.codes.dtype and np.array_equal(lookup, np.arange(len(lookup))):
            return self.codes
        if len(lookup) <= 128 and self.codes.itemsize == lookup.itemsize == 1:  # 10 times as fast as indexing
            table = lookup.tobytes().ljust(256, b"\0")
            return np.frombuffer(bytearray(self.codes).translate(table), lookup.dtype)
        return lookup[self.codes]

    def take(self, rows: Ints) -> Coded:
        """A row of -1 is empty."""
        if not len(rows) or rows.min() >= 0:
            return Coded(self.codes[rows], self.texts)
        return Coded(np.where(rows < 0, np.intp(len(self.texts)), self.codes[rows]), [*self.texts, ""])

    @cached_property
    def tally(self) -> Counter[str]:
        tally: Counter[str] = Counter()
        for text, rows in zip(self.texts, count_by(self.codes, len(self.texts)).tolist(), strict=True):
            tally[text] += rows
        return +tally


def texts_in(column: Any) -> list[str]:
    """An Arrow array's cells as they would stand in a CSV."""
    if pa.types.is_floating(column.type):
        return [cell_text(value) for value in column.to_numpy(zero_copy_only=False)]
    return [cell_text(value) for value in column.to_pylist()]


def as_text(column: Any) -> Any:
    """The same as an Arrow array, which suits a column of ids."""
    if is_text(column) or pa.types.is_integer(column.type) or pa.types.is_dictionary(column.type):
        return pc.cast(column, pa.string()).fill_null("")
    coded = Coded.of(column)
    return pa.array(coded.texts, pa.string()).take(coded.codes)
