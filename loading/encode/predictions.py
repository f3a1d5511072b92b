"""From a table and its roles to `Predictions`."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.loading import limits, summary_format
from cutline.loading.lexicon.lists import Items
from cutline.loading.options import PREDICTED
from cutline.loading.roles.roles import Roles
from cutline.loading.tables.reshape import marks_in
from cutline.loading.tables.table import Table
from cutline.metrics.arrays import Bools, Counts, Floats, Ints, smallest_codes
from cutline.metrics.errors import InputError, counted, listed, quoted
from cutline.metrics.predictions import MultiLabel, Predictions, scale_of

_MOST_CASES = 10**15


@dataclass(frozen=True, eq=False)
class Encoded:
    predictions: Predictions | MultiLabel
    kept: Ints | None
    """The table's rows that are in use, unless all are."""
    rows: int
    skipped_rows: int
    notices: tuple[str, ...]


def class_codes(
    table: Table, column: str, of_text: Mapping[str, str], classes: Sequence[str], gap: int
) -> Ints:
    """Each row's class as a position, and `gap` where it has none."""
    coded, position = table.labels(column), {label: code for code, label in enumerate(classes)}
    lookup = [position.get(of_text.get(text, ""), gap) for text in coded.texts]
    return coded.through(np.array(lookup, smallest_codes(len(classes))))


def score_columns(table: Table, roles: Roles) -> list[Floats]:
    titles = roles.options.scores or ()
    table.fetch(values=titles)
    scores = (
        list(table.vectors(titles[0]).T) if roles.in_one_cell else [table.numbers(title) for title in titles]
    )
    if roles.options.score_of == (PREDICTED,):
        return scores[:1]
    expected = len(roles.options.score_of or roles.classes)
    if scores and len(scores) != expected:
        raise InputError(
            f"There are {expected} classes but {counted(len(scores), 'score')} a case. Each needs one."
        )
    return scores


def label_marks(table: Table, columns: Sequence[str], roles: Roles, blank: int) -> Ints:
    """A row for each case and a column for each label: 1, 0, or `blank` where a cell is empty."""
    limits.require_within(table.size * len(roles.classes), limits.MAX_CELLS, "pairs of a case and a label")
    if roles.separator is None:
        return np.column_stack([marks_in(table, title, blank) for title in columns])
    coded, position = table.labels(columns[0]), {label: code for code, label in enumerate(roles.classes)}
    items = Items.of(coded.texts, roles.separator)
    marks = np.zeros((len(coded.texts), len(roles.classes) + 1), np.int8)  # the last takes unknown labels
    marks[
        items.cells,
        items.labels.through(np.array([position.get(text, -1) for text in items.labels.texts], int)),
    ] = 1
    return marks[:, :-1][coded.codes]


def encode(table: Table, roles: Roles) -> Encoded:
    options = roles.options
    truth, said = options.truth or (), options.prediction or ()
    table.fetch([*truth, *said], [*(options.scores or ()), *filter(None, (options.weight, options.count))])
    scores, weights, notices = score_columns(table, roles), _weights(table, options.weight, options.count), []
    predicted: Any
    if options.labels == "several":
        true = label_marks(table, truth, roles, 0 if options.blank_truth == "negative" else -1)
        predicted = label_marks(table, said, roles, 0) if said else None
        gaps, answered = dict(zip(truth, (true < 0).T, strict=False)), True
    else:
        size = len(roles.classes)
        true = class_codes(table, truth[0], roles.of_text[truth[0]], roles.classes, -1)
        predicted = class_codes(table, said[0], roles.of_text[said[0]], roles.classes, size) if said else None
        gaps, answered = (
            {truth[0]: true < 0},
            True if predicted is None or predicted.max() < size else predicted < size,
        )
    for title, score in zip((options.scores or ()) * len(scores), scores, strict=False):
        if math.isnan(score.min()):
            gaps[title] = gaps.get(title, False) | (np.isnan(score) & answered)
    usable, rows, skipped = _usable(table, gaps, weights, options.count, notices)

    def kept(values: Any) -> Any:
        return values if usable is None or values is None else values[usable]

    true, predicted, weights, scores = (
        kept(true),
        kept(predicted),
        kept(weights),
        [kept(score) for score in scores],
    )
    if weights is not None and not weights.any():
        raise InputError("Every weight or count is zero. Pick another column for it.")
    if answered is not True:  # no figure uses the score of a case with no answer
        scores = [
            np.nan_to_num(one, True, np.nan_to_num(np.fmin.reduce(one)), np.inf, -np.inf) for one in scores
        ]
    scores = _made_finite(scores, options.scores or (), notices)
    scale = scale_of(*scores) if scores else "other"
    predictions: Predictions | MultiLabel
    if options.labels == "several":
        marks = true.view(bool), None if predicted is None else predicted.view(bool)
        predictions = MultiLabel(
            roles.classes, *marks, np.column_stack(scores) if scores else None, scale, weights, roles.caveat
        )
    else:
        owners = dict(zip(options.score_of or (), scores, strict=True))
        confidence = owners.pop(PREDICTED, None)
        by_class = {roles.classes.index(label): score for label, score in owners.items()}
        ceilings = (
            kept(table.numbers(summary_format.CEILING))
            if scores and summary_format.CEILING in table.columns
            else None
        )
        if ceilings is not None and (len(scores) > 1 or (ceilings < scores[0]).any()):
            raise InputError(
                f"Column {quoted(summary_format.CEILING)} does not fit the scores. Make the summary again."
            )
        predictions = Predictions(
            roles.classes, true, predicted, confidence, by_class, scale, weights, roles.caveat, ceilings
        )
        if answered is not True and (
            silent := _rows_behind(table, ~answered & (True if usable is None else usable), options.count)
        ):
            notices.append(
                f"{counted(silent, 'case has', 'cases have')} no prediction in {quoted(said[0])}, which counts as not right."
            )
    return Encoded(
        predictions,
        None if usable is None else np.flatnonzero(usable),
        rows,
        skipped + table.left_out,
        tuple(notices),
    )


def _usable(
    table: Table, gaps: Mapping[str, Bools], weights: Counts | None, count: str | None, notices: list[str]
) -> tuple[Bools | None, int, int]:
    """Which rows are cases, unless all are; and how many of the user's rows are in use, and left out."""
    gaps = {title: cells for title, cells in gaps.items() if cells.any()}
    usable, skipped = None, 0
    if gaps:
        usable = ~np.logical_or.reduce(list(gaps.values()))
        if not usable.any():
            raise InputError(f"Every row lacks a value in {listed(gaps, 4)}. Pick other columns.")
        skipped, first = _rows_behind(table, ~usable, count), table.place(int(usable.argmin()))
        notices.append(
            f"Left out {counted(skipped, 'row')} with no value in {listed(gaps, 4)}, from {first}."
        )
    if weights is not None and weights.dtype.kind == "i" and weights.any() and not weights.all():
        usable = (weights > 0) & (True if usable is None else usable)
    return (
        usable,
        _rows_behind(table, np.broadcast_to(True, table.size) if usable is None else usable, count),
        skipped,
    )


def _rows_behind(table: Table, chosen: Bools, count: str | None) -> int:
    """A summary's row stands for many of the user's."""
    if count != summary_format.COUNT:
        return int(np.count_nonzero(chosen))
    return int(table.numbers(count, "count")[chosen].sum())


def _made_finite(scores: list[Floats], titles: Sequence[str], notices: list[str]) -> list[Floats]:
    """An infinite logit goes just beyond all the others, where a threshold can still name it."""
    if not any(np.isinf([np.fmin.reduce(score), np.fmax.reduce(score)]).any() for score in scores):
        return scores
    finite = np.concatenate([score[np.isfinite(score)] for score in scores])
    low, high = beyond(finite.min(initial=0), finite.max(initial=0))
    notices.append(
        f"Counted infinite scores in {listed(titles, 3)} as {low:g} or {high:g}, beyond all others."
    )
    return [np.clip(score, low, high) for score in scores]


def beyond(low: Any, high: Any) -> tuple[float, float]:
    return float(min(np.ceil(low) - 1, np.nextafter(low, -np.inf))), float(
        max(np.floor(high) + 1, np.nextafter(high, np.inf))
    )


def _weights(table: Table, weight: str | None, count: str | None) -> Counts | None:
    """Floats for sample weights, integers for counts alone, or None for neither."""
    product: Counts | None = None
    for role, title in (("count", count), ("weight", weight)):
        if title:
            numbers: Counts = table.numbers(title, role).astype(float, copy=False)
            table.refuse(title, role, ~(numbers >= 0), f"is not a {role}: it must be zero or more")
            if numbers.sum() > _MOST_CASES:
                table.refuse(title, role, numbers.cumsum() > _MOST_CASES, "takes the total past 1e15")
            if role == "count":
                table.refuse(title, role, numbers != np.round(numbers), "is not a whole number")
                numbers = numbers.astype(np.int64)
            product = numbers if product is None else product * numbers
    return product
