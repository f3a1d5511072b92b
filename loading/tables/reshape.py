"""From the layouts that people keep results in, to one row for each case."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa

from cutline.loading import limits
from cutline.loading.lexicon.cells import is_blank
from cutline.loading.lexicon.coded import Coded
from cutline.loading.lexicon.labels import in_order, says_yes, spelling
from cutline.loading.tables.frames import FrameTable
from cutline.loading.tables.layout import distinct_names
from cutline.loading.tables.table import Table
from cutline.loading.tables.view import Side, View
from cutline.metrics.arrays import Ints
from cutline.metrics.errors import InputError, listed, quoted


def rows_by_value(table: Table, column: str) -> dict[str, Ints]:
    coded = table.labels(column)
    labels = [spelling(text) for text in coded.texts]
    values = list(dict.fromkeys(spelling(text) for text in coded.tally))
    limits.require_within(
        len(values), limits.MAX_CLASSES, f"values in {quoted(column)}", "Pick another column."
    )
    position = {value: at for at, value in enumerate(values)}
    codes = coded.through(np.array([position.get(label, 0) for label in labels], np.int16))
    groups = np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])
    return dict(zip(values, groups, strict=True))


def widened(table: Table, case: str, key: str, spread: Sequence[str]) -> Table:
    """A row for each `case`. Each column in `spread` becomes one for each value of `key`."""
    cases = Coded.of(table.values(case)).codes
    _, firsts, position = np.unique(cases, return_index=True, return_inverse=True)
    by_value = rows_by_value(table, key)
    limits.require_within(len(firsts) * len(by_value), limits.MAX_CELLS, "pairs of a case and a class")
    sides = [Side.all_of(table, firsts, without=[key, *spread])]
    for value in in_order(by_value):
        own, rows = by_value[value], np.full(len(firsts), -1)
        rows[position[own]] = own
        if (twice := rows[position[own]] != own).any():
            raise InputError(
                f"{table.place(int(own[twice.argmax()])).capitalize()} is one of several rows with the same "
                f"{quoted(case)} and {quoted(key)}. Keep one of them."
            )
        sides.append(Side(table, rows, {f"{name} {value}": name for name in spread}))
    return View(
        table.name, sides, [f"Made one case of the rows for each {quoted(case)}, one for each {quoted(key)}."]
    )


def best_rows(table: Table, case: str, key: str, score: str) -> Table:
    """Of the rows for each `case`, the one with the highest score. Its `key` is the prediction."""
    order = np.argsort(-table.numbers(score), kind="stable")
    rows = np.sort(order[np.unique(Coded.of(table.values(case)).codes[order], return_index=True)[1]])
    sides = [Side.all_of(table, rows, without=[key]), Side(table, rows, {f"predicted {key}": key})]
    return View(
        table.name,
        sides,
        [f"Of the rows for each {quoted(case)}, took the one with the top {quoted(score)}."],
    )


def marks_in(table: Table, column: str, blank: int = -1) -> Ints:
    """1 or 0 for each row of a yes-or-no column, and `blank` where the cell is empty."""
    coded = table.labels(column)
    answers = (blank if is_blank(text) else says_yes(spelling(text)) for text in coded.texts)
    marks = coded.through(np.array([2 if answer is None else answer for answer in answers], np.int8))
    table.refuse(column, "label", marks == 2, "is not 0 or 1, as a column for one label must be")
    return marks


def collapsed(table: Table, name: str, labels: Mapping[str, str]) -> Table:
    """One column, in place of one-hot columns. `labels` holds what each of those stands for."""
    table.fetch(labels)
    codes = np.full(table.size, len(labels), np.int16)
    for code, column in enumerate(labels):
        marked = marks_in(table, column) > 0
        if (twice := marked & (codes < len(labels))).any():
            raise InputError(
                f"{table.place(int(twice.argmax())).capitalize()} has several of {listed(labels, 3)}. "
                "Fix that row, or say that cases have several labels."
            )
        codes[marked] = code
    rest = Side.all_of(table, without=labels)
    name = distinct_names([*rest.names, name])[-1]
    made = FrameTable("", {name: pa.DictionaryArray.from_arrays(codes, [*labels.values(), ""])})
    notice = f"Made the column {quoted(name)} from {listed(labels, 3)}, of which each case has one."
    return View(table.name, [rest, Side.all_of(made)], [notice])
