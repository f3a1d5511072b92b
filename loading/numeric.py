"""Columns of numbers, however they were typed."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cutline.loading.cells import MISSING, PLAIN_NUMBER, VECTOR_WRAPPING, is_missing
from cutline.loading.table import Table, cell_text
from cutline.metrics.arrays import Bools, Counts, Floats
from cutline.metrics.errors import InputError, quoted

_GROUPED = r"[-+]?[1-9][0-9]{0,2}(?:,[0-9]{3})+"


def _refuse_first(table: Table, name: str, bad: Bools | pd.Series[bool], cause: str, role: str) -> None:
    if bad.any():
        row = int(np.argmax(bad))
        raise InputError(
            f"Column {quoted(name)}, {table.place(row)}: {quoted(cell_text(table.values(name).iloc[row]))} "
            f"{cause}. Fix that cell, or pick another {role} column."
        )


def numbers_in(table: Table, name: str, role: str = "score") -> Floats:
    """NaN where a cell is missing. float32 stays float32, so that 0.7 remains 0.7."""
    column = table.values(name)
    if column.dtype.kind in "fiub":
        kind = np.float32 if column.dtype.kind == "f" and str(column.dtype).endswith(("32", "16")) else float
        numbers: Floats = column.to_numpy(kind, na_value=np.nan)
    else:
        numbers = _parse(table, name, role)
    _refuse_first(table, name, np.isinf(numbers), "is not a finite number", role)
    return numbers


def _as_text(column: pd.Series[Any]) -> pd.Series[str]:
    return column.astype("str").fillna("").str.strip()


def _parse(table: Table, name: str, role: str) -> Floats:
    text = _as_text(table.values(name))
    if not text.str.isascii().all():
        text = text.str.normalize("NFKC").str.replace("−", "-").str.strip()
    missing = text.str.lower().isin(MISSING)
    percent = text.str.endswith("%")
    text = text.mask(missing, "0").str.removesuffix("%").str.rstrip()
    comma = text.str.contains(",", regex=False)
    if comma.any():
        grouped = text.str.fullmatch(_GROUPED + r"(?:\.[0-9]+)?")
        if not grouped[comma].all():
            with_thousands = text.str.fullmatch(r"[-+]?[1-9][0-9]{0,2}(?:[. ][0-9]{3})+,[0-9]+")
            text = text.mask(with_thousands, text[with_thousands].str.replace(r"[. ]", "", regex=True))
            text = text.str.replace(",", ".", regex=False)
        elif role == "count" or text.str.contains(r"\.|,.*,").any():
            text = text.str.replace(",", "", regex=False)
        else:
            _refuse_first(table, name, comma, "could have a decimal comma or a thousands comma", role)
    _refuse_first(table, name, ~text.str.fullmatch(PLAIN_NUMBER), "is not a number", role)
    if percent.any():
        # Moving the point in the text keeps 12.3% the same float as 0.123.
        in_exponent = text.str.contains("[eE]")
        numbers = _floats(text.mask(percent & ~in_exponent, text + "e-2"))
        numbers = np.where(percent & in_exponent, numbers / 100, numbers)
        _refuse_first(table, name, ~percent & (abs(numbers) > 1), "has no % sign, unlike other cells", role)
    else:
        numbers = _floats(text)
    return np.where(missing, np.nan, numbers)


def _floats(text: Any) -> Floats:
    numbers: Floats = pc.cast(pa.array(text), pa.float64()).to_numpy(zero_copy_only=False)
    return numbers


def vectors_in(table: Table, name: str) -> Floats:
    """A column with a list of numbers in each cell, as a row of numbers for each."""
    column = table.values(name)
    first = column.dropna().iloc[0]
    if isinstance(first, str):
        text = _as_text(column).str.replace(VECTOR_WRAPPING, " ", regex=True)
        text = text.str.replace(",", " ", regex=False).str.replace(";", " ", regex=False).str.strip()
        absent = [cell for cell in text[text.str.len() < 8].unique() if is_missing(cell)]
        text = text.mask(text.isin(absent))
        numeric = text.str.fullmatch(rf"(?:(?:{PLAIN_NUMBER}|nan|NaN)(?:\s+|$))+") | text.isna()
        _refuse_first(table, name, ~numeric, "is not a list of numbers", "score")
        lists = pc.utf8_split_whitespace(pa.array(text))
    else:
        try:
            lists = pa.array(column, pa.list_(pa.float64()), from_pandas=True)
        except (pa.ArrowException, TypeError):
            raise InputError(f"Column {quoted(name)} must hold a list of numbers in each cell.") from None
    sizes = pc.list_value_length(lists).fill_null(0).to_numpy()
    width = int(np.median(sizes[sizes > 0])) if sizes.any() else 1
    _refuse_first(table, name, (sizes > 0) & (sizes != width), f"is not a list of {width} numbers", "score")
    vectors = np.full((len(column), width), np.nan, order="F")
    vectors[sizes > 0] = _floats(pc.list_flatten(lists)).reshape(-1, width)
    _refuse_first(table, name, np.isinf(vectors).any(1), "holds a number that is not finite", "score")
    return vectors


def weights_in(table: Table, weight: str | None, count: str | None) -> Counts | None:
    """Floats for sample weights, integers for counts alone, or None for neither."""
    product: Counts | None = None
    for role, name in (("count", count), ("weight", weight)):
        if not name:
            continue
        numbers: Counts = numbers_in(table, name, role).astype(float)
        _refuse_first(table, name, ~(numbers >= 0), f"is not a {role}: it must be zero or more", role)
        _refuse_first(table, name, numbers.cumsum() > 1e15, "takes the total past 1e15", role)
        if role == "count":
            _refuse_first(table, name, numbers != np.round(numbers), "is not a whole number", role)
            numbers = numbers.astype(np.int64)
        product = numbers if product is None else product * numbers
    return product
