"""From a table and its roles to `Predictions`."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cutline.loading import limits, summary_format
from cutline.loading.encode.extraction import verdicts
from cutline.loading.encode.rows import amounts_in, money_in, rows_behind, unit_codes
from cutline.loading.lexicon.labels import ClassFinder
from cutline.loading.lexicon.lists import Items
from cutline.loading.lexicon.spoken import spoken_names
from cutline.loading.options import PREDICTED
from cutline.loading.roles.roles import Roles
from cutline.loading.tables.reshape import marks_in
from cutline.loading.tables.table import Table
from cutline.metrics.arrays import Bools, Counts, Floats, Ints, smallest_codes
from cutline.metrics.errors import InputError, counted, listed, quoted
from cutline.metrics.predictions import MultiLabel, Predictions, Unlabelled, scale_of


@dataclass(frozen=True, eq=False)
class Encoded:
    predictions: Predictions | MultiLabel
    kept: Ints | None
    """The table's rows that are in use, unless all are."""
    rows: int
    skipped_rows: int
    notices: tuple[str, ...]
    unscored: Ints | None = None
    """The table's rows behind `predictions.unscored`."""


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


@dataclass(frozen=True, eq=False)
class _Columns:
    """The arrays of a table, with an entry for each row. A true class of -1 and a score of NaN are gaps."""

    true: Ints
    predicted: Ints | None
    scores: list[Floats]
    weights: Counts | None
    counts: Counts | None
    units: Ints | None
    ceilings: Floats | None
    amounts: Floats | None = None

    @classmethod
    def of(cls, table: Table, roles: Roles) -> _Columns:
        options = roles.options
        truth, said = options.truth or (), options.prediction or ()
        sides = filter(None, (options.weight, options.count, options.unit, options.amount))
        table.fetch([] if options.labels == "none" else [*truth, *said], [*(options.scores or ()), *sides])
        scores = score_columns(table, roles)
        counts = amounts_in(table, options.count, "count")
        weights = amounts_in(table, options.weight, "weight")
        predicted: Ints | None
        if options.labels == "none":
            true, predicted = verdicts(table, options, scores)
        elif options.labels == "several":
            true = label_marks(table, truth, roles, 0 if options.blank_truth == "negative" else -1)
            predicted = label_marks(table, said, roles, 0) if said else None
        else:
            classes, of_text = roles.classes, roles.of_text
            true = class_codes(table, truth[0], of_text[truth[0]], classes, -1)
            predicted = class_codes(table, said[0], of_text[said[0]], classes, len(classes)) if said else None
        has_ranges = scores and summary_format.CEILING in table.columns
        ceilings = table.numbers(summary_format.CEILING) if has_ranges else None
        return cls(
            true,
            predicted,
            scores,
            weights,
            counts,
            unit_codes(table, options.unit),
            ceilings,
            money_in(table, options.amount),
        )

    def take(self, rows: Bools | None) -> _Columns:
        if rows is None:
            return self
        arrays: dict[str, Any] = {
            name: one[rows] for name, one in vars(self).items() if isinstance(one, np.ndarray)
        }
        return replace(self, scores=[score[rows] for score in self.scores], **arrays)

    def unanswered(self, roles: Roles) -> Bools | None:
        said, size = self.predicted, len(roles.classes)
        return None if said is None or said.ndim > 1 or said.max(initial=0) < size else said == size

    def gaps(self, roles: Roles) -> dict[str, Bools]:
        """For each column that has any: the rows that lack a value which a case needs."""
        cells = self.true.reshape(len(self.true), -1).T
        gaps = {title: one < 0 for title, one in zip(roles.options.truth or (), cells, strict=False)}
        unanswered = self.unanswered(roles)
        for title, score in zip((roles.options.scores or ()) * len(self.scores), self.scores, strict=False):
            if math.isnan(score.min()):
                lacking = np.isnan(score) if unanswered is None else np.isnan(score) & ~unanswered
                gaps[title] = gaps.get(title, False) | lacking
        return {title: rows for title, rows in gaps.items() if rows.any()}


def encode(table: Table, roles: Roles) -> Encoded:
    options, columns = roles.options, _Columns.of(table, roles)
    notices: list[str] = []
    gaps = columns.gaps(roles)
    usable, skipped = _usable(table, gaps, options.count, notices)
    if columns.counts is not None and columns.counts.any() and not columns.counts.all():
        usable = (columns.counts > 0) & (True if usable is None else usable)
    predictions = _predictions(columns.take(usable), roles, notices)
    if predictions.weights is not None and not predictions.weights.any():
        raise InputError("Every weight or count is zero. Pick another column for it.")
    predictions = _with_left_out(predictions, table, columns, gaps, roles)
    in_use = np.broadcast_to(True, table.size) if usable is None else usable
    unanswered = columns.unanswered(roles)
    if unanswered is not None and (silent := rows_behind(table, unanswered & in_use, options.count)):
        notices.append(
            f"{counted(silent, 'case has', 'cases have')} no prediction in "
            f"{listed(options.prediction or options.scores or ())}, which counts as not right."
        )
    kept = None if usable is None else np.flatnonzero(usable)
    rows = rows_behind(table, in_use, options.count)
    if options.amount and (blank := int(np.isnan(table.numbers(options.amount, "amount")).sum())):
        notices.append(f"Counted {counted(blank, 'row')} with no value in {quoted(options.amount)} as 0.")
    unscored = None if predictions.unscored is None else np.flatnonzero(_lacking(table, gaps, roles)[1])
    return Encoded(predictions, kept, rows, skipped + table.left_out, tuple(notices), unscored)


def _predictions(columns: _Columns, roles: Roles, notices: list[str]) -> Predictions | MultiLabel:
    options, scores, weights, counts = roles.options, columns.scores, columns.weights, columns.counts
    if columns.unanswered(roles) is not None:  # no figure uses the score of a case with no answer
        scores = [
            np.nan_to_num(one, True, np.nan_to_num(np.fmin.reduce(one)), np.inf, -np.inf) for one in scores
        ]
    scores = _made_finite(scores, options.scores or (), notices)
    shared: dict[str, Any] = {
        "scale": scale_of(*scores) if scores else "other",
        "weights": weights if counts is None else counts if weights is None else weights * counts,
        "caveat": roles.caveat,
        "units": columns.units,
        "counts": None if weights is None else counts,
        "amounts": columns.amounts,
    }
    if options.labels == "several":
        said = None if columns.predicted is None else columns.predicted.view(bool)
        matrix = np.column_stack(scores) if scores else None
        return MultiLabel(roles.classes, columns.true.view(bool), said, matrix, **shared)
    ceilings = columns.ceilings
    if ceilings is not None and (len(scores) > 1 or (ceilings < scores[0]).any()):
        raise InputError(
            f"Column {quoted(summary_format.CEILING)} does not fit the scores. Make the summary again."
        )
    owners = dict(zip(options.score_of or (), scores, strict=True))
    confidence = owners.pop(PREDICTED, None)
    by_class = {roles.classes.index(label): score for label, score in owners.items()}
    shared["is_classless"] = options.labels == "none"
    shared["spoken"] = spoken_names(roles.classes, roles.options.truth or ())
    return Predictions(
        roles.classes, columns.true, columns.predicted, confidence, by_class, ceilings=ceilings, **shared
    )


def _with_left_out(
    predictions: Predictions | MultiLabel,
    table: Table,
    columns: _Columns,
    gaps: Mapping[str, Bools],
    roles: Roles,
) -> Predictions | MultiLabel:
    """Rows with only a truth, or only the model's output, are no cases. They still bear on what is sure."""
    if not gaps and table.unlabelled is None:
        return predictions
    unlabelled, rows = _lacking(table, gaps, roles)
    more: dict[str, Any] = {}
    if rows.any():
        bare = replace(roles, options=replace(roles.options, score_of=None))
        more["unscored"] = _predictions(replace(columns.take(rows), scores=[], ceilings=None), bare, [])
    others = _unmatched(table, columns, roles) or columns.take(unlabelled)
    if len(others.true):
        others = replace(others, true=np.zeros_like(others.true))
        cases = replace(_predictions(others, roles, []), scale=predictions.scale)
        more["unlabelled"] = Unlabelled(cases) if isinstance(cases, Predictions) else cases
    return replace(predictions, **more)


def _lacking(table: Table, gaps: Mapping[str, Bools], roles: Roles) -> tuple[Bools, Bools]:
    """The rows that lack only a truth, and those that lack only a score."""
    truth, none = roles.options.truth or (), np.zeros(table.size, bool)
    no_truth = np.logical_or.reduce([none, *(rows for title, rows in gaps.items() if title in truth)])
    no_score = np.logical_or.reduce([none, *(rows for title, rows in gaps.items() if title not in truth)])
    return no_truth & ~no_score, no_score & ~no_truth


def _unmatched(table: Table, like: _Columns, roles: Roles) -> _Columns | None:
    """The rows of a file of predictions that the file with the truth lacks. Each counts as a usual row."""
    options, others = roles.options, table.unlabelled
    outputs = [*(options.prediction or ()), *(options.scores or ())]
    if others is None or options.labels != "one" or not set(outputs) <= set(others.columns):
        return None
    try:
        scores = score_columns(others, roles)
    except InputError:  # a fault in a row that is left out anyway
        return None
    size, predicted, units = others.size, None, None
    for title in options.prediction or ():
        finder = ClassFinder(roles.classes)
        of_text = {text: finder.get(text) or "" for text in others.tally(title)} | dict(roles.of_text[title])
        predicted = class_codes(others, title, of_text, roles.classes, len(roles.classes))
    if like.units is not None:
        own = unit_codes(others, options.unit) if options.unit in others.columns else None
        units = (np.arange(size) if own is None else own) + like.units.max() + 1
    weights = None if like.weights is None else np.full(size, like.weights.mean())
    counts = None if like.counts is None else np.ones(size, np.int64)
    found = _Columns(np.zeros(size, np.int8), predicted, scores, weights, counts, units, None)
    return found.take(np.asarray(~np.isnan(scores).any(0)) if scores else None)


def _usable(
    table: Table, gaps: Mapping[str, Bools], count: str | None, notices: list[str]
) -> tuple[Bools | None, int]:
    """Which rows are cases, unless all are; and how many of the user's rows are left out."""
    if not gaps:
        return None, 0
    usable = ~np.logical_or.reduce(list(gaps.values()))
    if not usable.any():
        raise InputError(f"Every row lacks a value in {listed(gaps, 4)}. Pick other columns.")
    skipped, first = rows_behind(table, ~usable, count), table.place(int(usable.argmin()))
    notices.append(f"Left out {counted(skipped, 'row')} with no value in {listed(gaps, 4)}, from {first}.")
    return usable, skipped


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
