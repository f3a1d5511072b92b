"""Whole units, such as documents: accepted only if all their rows are, and a hit only if all are."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cutline.metrics.analysis import Analysis, analyse
from cutline.metrics.arrays import Bools, Floats, Ints, count_by, renumbered
from cutline.metrics.errors import require
from cutline.metrics.predictions import VERDICTS, Predictions, Unlabelled
from cutline.metrics.subsets import Segments, ruled


def lowest_of_each(units: Ints, score: Floats, size: int) -> Floats:
    lowest = np.full(size, np.inf, score.dtype)
    np.minimum.at(lowest, units, score)
    return lowest


def _any_of_each(units: Ints, marked: Bools, size: int) -> Bools:
    found = np.zeros(size, bool)
    found[units[marked]] = True
    return found


@dataclass(frozen=True, eq=False)
class Wholes:
    analysis: Analysis
    """Of the units whose rows all have a truth."""
    of_row: Ints
    """Each row's unit among those, or -1."""
    incomplete: int
    """Units that are left out because only some of their rows have a truth."""

    @property
    def first_rows(self) -> Ints:
        return self._lowest(np.arange(len(self.of_row), dtype=float)).astype(np.intp)

    @property
    def size(self) -> int:
        return len(self.analysis.predictions.truth)

    def _lowest(self, values: Floats) -> Floats:
        return lowest_of_each(self.of_row, values, self.size + 1)[:-1]  # the spare place takes the -1

    def lowest(self, score: Floats) -> Floats:
        """Each unit's score, from other scores for its rows."""
        return np.where(np.isneginf(self.analysis.score), -np.inf, self._lowest(score))

    def ruled(self, accepted_rows: Bools, lowest_cut: float = np.inf) -> Analysis:
        return ruled(self.analysis, self.lowest(accepted_rows.astype(np.float32)) > 0, lowest_cut)


def wholes_of(rows: Analysis, noun: str = "case") -> Wholes:
    cases = rows.predictions
    require(rows.has_threshold and rows.multilabel is None, "Whole units need a score, and one label a row.")
    require(
        cases.weights is None, "Whole units cannot be weighted or counted row by row. Leave that column out."
    )
    require(cases.units is not None, "Deciding on whole units needs the column that names them: the unit.")
    unlabelled = cases.unlabelled and analyse(cases.unlabelled.cases, rows.mode, rows.positive)
    parts: list[Any] = [one for one in (cases, cases.unscored, unlabelled and unlabelled.predictions) if one]
    units, size = parts[0].units, max(int(one.units.max(initial=0)) for one in parts) + 1
    score, has_error = lowest_of_each(units, rows.score, size), _any_of_each(units, ~rows.is_hit, size)
    is_known = (present := _any_of_each(units, np.ones(len(units), bool), size)).copy()
    if (unscored := cases.unscored) is not None and unscored.units is not None:
        score[unscored.units] = -np.inf
        has_error[unscored.units[unscored.truth != rows.code]] = True
    if unlabelled and (others := unlabelled.predictions.units) is not None:
        score = np.minimum(score, lowest_of_each(others, unlabelled.score, size))
        is_known[others] = False
    require(bool(is_known.any()), "No unit has a truth in all of its rows.")
    every = replace(_as_cases(rows, score, has_error), noun=noun)
    if cases.amounts is not None:
        every = replace(every, amounts=_amount_of_each(units, cases.amounts, size))
    unknown = ~is_known & (score < np.inf)
    found = replace(
        every.take(is_known), unlabelled=Unlabelled(every.take(unknown)) if unknown.any() else None
    )
    of_row = np.where(is_known, is_known.cumsum() - 1, -1)[units]
    return Wholes(analyse(found, rows.mode, rows.positive), of_row, int((present & ~is_known).sum()))


def _as_cases(rows: Analysis, score: Floats, has_error: Bools) -> Predictions:
    how: dict[str, Any] = {"scale": rows.predictions.scale, "caveat": rows.predictions.caveat}
    if rows.code is not None:
        return Predictions(
            rows.classes,
            (has_error != rows.code).view(np.int8),
            scores={rows.code: score},
            spoken=rows.predictions.spoken,
            **how,
        )
    unanswered = np.isneginf(score).view(np.int8) * np.int8(len(VERDICTS))
    return Predictions(VERDICTS, has_error.view(np.int8), unanswered, score, is_classless=True, **how)


def _amount_of_each(units: Ints, amounts: Floats, size: int) -> Floats:
    """An amount that every unit repeats on all its rows is the unit's own. Otherwise the rows add up."""
    lowest = lowest_of_each(units, amounts, size)
    return lowest if (lowest[units] == amounts).all() else count_by(units, size, amounts)


@dataclass(frozen=True)
class Blocker:
    """One field, by the units that it keeps from going through untouched."""

    label: str
    blocks: int
    blocks_alone: int
    wrong: int
    """Units that go through with this field wrong."""


def blockers(wholes: Wholes, rows: Analysis, accepted: Bools, fields: Segments) -> list[Blocker]:
    """The field that blocks the most units comes first."""
    size, counted = len(fields.labels), wholes.of_row >= 0

    def pairs(marked: Bools) -> tuple[Ints, Ints]:
        """Each unit and field once, however many rows they share."""
        marked = marked & counted
        return np.divmod(renumbered(wholes.of_row[marked] * size + fields.codes[marked])[0], size)

    units, blocking = pairs(~accepted)
    blocked_by = np.bincount(units, minlength=wholes.size)
    erring, wrong = pairs(accepted & ~rows.is_hit)
    columns = (blocking, blocking[blocked_by[units] == 1], wrong[blocked_by[erring] == 0])
    counts = (np.bincount(codes, minlength=size).tolist() for codes in columns)
    return sorted(map(Blocker, fields.labels, *counts), key=lambda one: -one.blocks)
