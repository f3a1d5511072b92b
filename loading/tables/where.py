"""Conditions on rows, such as `region=north` or `day>=2026-01-01`."""

from __future__ import annotations

import operator
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from cutline.loading.lexicon.cells import DATE, is_missing, is_number
from cutline.loading.lexicon.dates import moments_in, span_of
from cutline.loading.lexicon.labels import ClassFinder, in_order, spelling
from cutline.loading.lexicon.names import find_column
from cutline.loading.lexicon.numbers import numbers_in
from cutline.loading.tables.table import Table
from cutline.loading.tables.view import Side, View
from cutline.metrics.arrays import Bools, Ints
from cutline.metrics.errors import InputError, listed, quoted

ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SIGN = re.compile(r"!=|<=|>=|==?|<|>")


@dataclass(frozen=True)
class Condition:
    column: str
    sign: str
    value: str

    @classmethod
    def of(cls, text: str, columns: Collection[str]) -> Condition:
        signs = list(_SIGN.finditer(text))
        if not signs:
            raise InputError(
                f"{quoted(text)} is not a condition. Write it as COLUMN=VALUE, or with != < <= > >=."
            )
        # A column's name may hold a sign too.
        sign = next((one for one in signs if text[: one.start()].strip() in columns), signs[0])
        value = re.sub(r"""^(["'])(.*)\1$""", r"\2", text[sign.end() :].strip())
        return cls(find_column(text[: sign.start()].strip(), columns), sign[0].replace("==", "="), value)

    def __str__(self) -> str:
        return f"{self.column}{self.sign}{self.value}"

    @property
    def number(self) -> float | None:
        """The bound, where numbers are put in order."""
        if self.sign not in ORDERS or DATE.fullmatch(self.value):
            return None
        if not is_number(self.value):
            raise InputError(f"In {quoted(self)}, {self.sign} needs a number or a date such as 2026-01-31.")
        return float(numbers_in(pa.array([self.value]), lambda *_: None)[0])

    def among(self, texts: Sequence[str]) -> Bools:
        """Which of a column's distinct texts meet it."""
        present = [text for text in texts if not is_missing(text)]
        if DATE.fullmatch(self.value) and (
            self.sign in ORDERS or all(map(DATE.fullmatch, map(str.strip, present)))
        ):
            moments, (first, last) = moments_in(texts, self.column), span_of(self.value)
            if self.sign in ORDERS:
                return np.asarray(ORDERS[self.sign](moments, first if self.sign in ("<", ">=") else last))
            return np.asarray(((moments >= first) & (moments <= last)) == (self.sign == "="))
        labels = [spelling(text) for text in texts]
        meant = ClassFinder(list(set(labels))).meant_by(self.value) if self.value else ""
        if meant is None and self.sign == "=":
            raise InputError(
                f"No row has {quoted(self)}. That column holds {listed(in_order(set(labels) - {''}))}."
            )
        return np.array([(label == meant) == (self.sign == "=") for label in labels], bool)


def rows_where(table: Table, conditions: Sequence[Condition]) -> Ints:
    """Values given with = for one column are alternatives. All else must hold together."""
    table.fetch(
        [one.column for one in conditions if one.number is None],
        [one.column for one in conditions if one.number is not None],
    )
    needs: dict[object, Bools] = {}
    for one in conditions:
        if (bound := one.number) is None:
            labels = table.labels(one.column)
            met = labels.through(one.among(labels.texts))
        else:
            numbers = table.numbers(one.column, "filter")
            met = ORDERS[one.sign](numbers, numbers.dtype.type(bound))
        key = one.column if one.sign == "=" else one
        needs[key] = needs.get(key, False) | met
    return np.flatnonzero(np.logical_and.reduce(list(needs.values())))


def kept_where(table: Table, conditions: Sequence[Condition]) -> Table:
    rows, said = rows_where(table, conditions), listed(conditions)
    if not len(rows):
        raise InputError(f"No row meets {said}. Loosen the conditions.")
    return part_of(table, rows, conditions, [f"Kept the {len(rows):,} of {table.size:,} rows with {said}."])


def part_of(table: Table, rows: Ints, conditions: Sequence[Condition], notices: Sequence[str]) -> Table:
    """The `rows` that meet the conditions. Rows that found no truth in a join are kept by them too."""
    view, others = View(table.name, [Side.all_of(table, rows)], notices), table.unlabelled
    can_tell = others is not None and all(one.column in others.columns for one in conditions)
    if others is not None and can_tell and len(kept := rows_where(others, conditions)):
        view.unlabelled = View(others.name, [Side.all_of(others, kept)])
    return view
