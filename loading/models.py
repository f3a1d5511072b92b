"""The models in one or several tables, and which of their rows are the same cases."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pandas as pd

from cutline.loading import names
from cutline.loading.choices import Choices
from cutline.loading.grid import distinct_names
from cutline.loading.join import ids_in, shared_id
from cutline.loading.reading import Reading, read
from cutline.loading.table import Table
from cutline.metrics.arrays import Ints
from cutline.metrics.compare import Model, shared_cases


def read_models(tables: Sequence[Table], choices: Choices) -> list[Reading]:
    """A reading for each model. Here each chosen score or prediction column is a model of its own."""
    scores, predictions = choices.scores or (), choices.prediction or ()
    each = [choices]
    if len(tables) == 1 and len(scores) > 1:
        paired = [(name,) for name in predictions] if len(predictions) == len(scores) else None
        each = [
            replace(choices, scores=(name,), prediction=paired[at] if paired else choices.prediction)
            for at, name in enumerate(scores)
        ]
    elif len(tables) == 1 and len(predictions) > 1:
        each = [replace(choices, prediction=(name,), scores=()) for name in predictions]
    first = read(tables[0], each[0])
    if len(tables) == len(each) == 1 and first.rivals:
        first = (
            read(tables[0], first.choices)
            if all(d.option in ("score", "prediction") for d in first.findings.doubts)
            else first
        )
        return [first, *others_like(first, [(tables[0], rival) for rival in read(tables[0], choices).rivals])]
    return [first, *others_like(first, [(table, own) for table in tables for own in each][1:])]


def others_like(first: Reading, others: Sequence[tuple[Table, Choices]]) -> list[Reading]:
    """Other models, asked the same question as the first."""
    readings = []
    for table, choices in others:
        own = read(
            table, replace(choices, mode=choices.mode if first.choices.positive else first.choices.mode)
        )
        asked = {"mode": first.choices.mode, "positive": first.choices.positive}
        if asked != {"mode": own.choices.mode, "positive": own.choices.positive}:
            own = replace(read(table, replace(own.choices, **asked)), findings=own.findings)  # type: ignore[arg-type]
        readings.append(own)
    return readings


def model_name(reading: Reading, one_table: bool) -> str:
    if not one_table:
        return PurePath(reading.table.name).stem
    columns = reading.choices.scores or reading.choices.prediction or ()
    return columns[0] if len(columns) == 1 else next(iter(names.words(columns[0])), columns[0])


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


def _same_cases(head: Reading, other: Reading) -> Ints | None:
    """For each case of `other`, its row in `head`'s table; None unless they are surely the same cases."""
    if other.table is head.table:
        return other.table_rows
    if head.predictions.truth.ndim > 1 or other.predictions.truth.ndim > 1:
        return None
    key = shared_id(head.table, other.table, head.choices.id)
    numbers: Ints = other.table_rows
    if key is not None:
        ours, theirs = ids_in(head.table, key[0]), ids_in(other.table, key[1])
        if not ours.equals(theirs):
            if len(ours) != len(theirs) or not (ours.is_unique and theirs.is_unique):
                return None
            numbers = ours.get_indexer(theirs)[numbers]
    elif head.table.size != other.table.size:
        return None
    if numbers.min() < 0:
        return None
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
    return None if key is None and sorted_by_class else numbers
