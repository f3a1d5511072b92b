"""The models in one or several tables, and which of their rows are the same cases."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from cutline.loading.arranging import Arranged, arranged, open_files
from cutline.loading.decisions import has_all
from cutline.loading.joining import matches, orders_differ
from cutline.loading.lexicon.names import name_of
from cutline.loading.notes import UnsureError
from cutline.loading.options import ABOUT, Options
from cutline.loading.reading import Reading, read, roles_of
from cutline.loading.tables.layout import distinct_names
from cutline.loading.tables.table import Table
from cutline.loading.tables.view import View
from cutline.metrics.arrays import Ints
from cutline.metrics.compare import Model, shared_cases
from cutline.metrics.errors import require


def read_models(found: Arranged, options: Options) -> list[Reading]:
    """A reading for each model. Here each chosen score or prediction column is a model of its own."""
    tables, scores, predictions = found.tables, options.scores or (), options.prediction or ()
    each = [options]
    if len(tables) == 1 and len(scores) > 1:
        paired = [(name,) for name in predictions] if len(predictions) == len(scores) else None
        each = [
            replace(options, scores=(name,), prediction=paired[at] if paired else options.prediction)
            for at, name in enumerate(scores)
        ]
        tables[0].expect(values=[name for name in scores if name in tables[0].columns])
    elif len(tables) == 1 and len(predictions) > 1:
        each = [replace(options, prediction=(name,), scores=()) for name in predictions]
    elif len(tables) == 1 and (roles := roles_of(tables[0], options, (), found.doubts)).rivals:
        if others := [doubt for doubt in roles.doubts if doubt.option not in ("scores", "prediction")]:
            raise UnsureError(others)
        each = [
            replace(options, prediction=roles.options.prediction, scores=roles.options.scores),
            *roles.rivals,
        ]
    first = read(tables[0], each[0], (), found.doubts)
    return [first, *others_like(first, [(table, own) for table in tables for own in each][1:])]


def others_like(first: Reading, others: Sequence[tuple[Table, Options]]) -> list[Reading]:
    """Other models, asked the same question as the first."""
    readings = []
    for table, options in others:
        own = roles_of(
            table, replace(options, mode=options.mode if first.options.positive else first.options.mode)
        )
        asked = replace(
            options,
            mode=first.options.mode,
            positive=first.options.positive,
            score_of=own.options.score_of or None,
        )
        reading = read(table, asked)
        readings.append(
            replace(
                reading,
                roles=replace(
                    reading.roles, notices=tuple(dict.fromkeys((*own.notices, *reading.roles.notices)))
                ),
            )
        )
    return readings


def read_baseline(reading: Reading, files: Sequence[Any], baseline: Any, options: Options) -> Reading:
    """Another model on the same cases. Its file may leave the truth to the others."""
    found = arranged(open_files([*files, baseline], options), options)
    if found.doubts:
        raise UnsureError(found.doubts)
    require(len(found.tables) == 2, "The baseline must hold the predictions of one model.")
    table = found.tables[1]
    return others_like(reading, [(table, as_far_as_it_fits(options, table))])[0]


def as_far_as_it_fits(options: Options, table: Table) -> Options:
    """A column that was named counts in every file that has it. The others keep their own."""
    said = {name: value for name, value in options.said("roles").items() if ABOUT[name].takes == "column"}
    lacking = (name for name in said if not has_all(table.columns, Options(**{name: said[name]}).columns))
    return replace(options, **dict.fromkeys(lacking))


def model_name(reading: Reading, one_table: bool) -> str:
    if not one_table:
        name = PurePath(reading.table.name)
        return name.stem if name.suffix[1:].isalpha() else reading.table.name
    columns = reading.options.scores or reading.options.prediction or ()
    return columns[0] if len(columns) == 1 else next(iter(name_of(columns[0]).words), columns[0])


def as_models(readings: Sequence[Reading], labels: Sequence[str] | None = None) -> list[Model]:
    one_table = all(reading.table is readings[0].table for reading in readings)
    labels = distinct_names(labels or [model_name(reading, one_table) for reading in readings])
    models: list[Model] = []
    for at, (label, reading) in enumerate(zip(labels, readings, strict=True)):
        family, numbers = at, reading.table_rows
        for head in sorted({model.family for model in models if model.family is not None}):
            if (same := _same_cases(readings[head], reading)) is not None:
                family, numbers = head, same
                break
        models.append(Model(label, reading.analysis, family, numbers))
    return models


def _partners(head: Table, other: Table, chosen: str | None) -> tuple[Ints, bool] | None:
    """For each row of `other`, its row in `head` or a number beyond those; and whether ids say so."""
    rows = np.arange(other.size) + head.size
    if (
        isinstance(head, View)
        and isinstance(other, View)
        and len(head.sides) > 1
        and (truth := head.sides[0].table) is other.sides[0].table
        and head.sides[1].table is not truth
    ):
        own = head.positions_in(truth)[other.sides[0].rows]
        return np.where(own < 0, rows, own), True
    ways = [] if chosen == "" else matches(head, other, chosen if chosen and chosen in head.columns else None)
    if ways and np.bincount(ways[0].rows[0]).max(initial=0) <= 1:
        rows[ways[0].rows[1]] = ways[0].rows[0]
        return rows, True
    return (rows - head.size, False) if head.size == other.size and not orders_differ(head, other) else None


def _same_cases(head: Reading, other: Reading) -> Ints | None:
    """For each case of `other`, its row in `head`'s table; None unless they are surely the same cases."""
    if other.table is head.table:
        return other.table_rows
    if head.predictions.truth.ndim > 1 or other.predictions.truth.ndim > 1:
        return None
    if (found := _partners(head.table, other.table, head.options.id)) is None:
        return None
    numbers, by_id = found[0][other.table_rows], found[1]
    here, there = shared_cases(head.table_rows, numbers)
    position = pd.Index(head.predictions.classes).get_indexer(pd.Index(other.predictions.classes))
    truth = head.predictions.truth[here]
    if not len(truth) or (truth != position[other.predictions.truth[there]]).any():
        return None
    weights = [
        None if one.predictions.weights is None else one.predictions.weights[rows]
        for one, rows in ((head, here), (other, there))
    ]
    if not np.array_equal(*weights):  # type: ignore[arg-type]
        return None
    # With no id, only the order of the truth can show it, and two files sorted by class always agree.
    sorted_by_class = np.count_nonzero(np.diff(truth)) < np.count_nonzero(np.bincount(truth))
    return None if not by_id and sorted_by_class else numbers
