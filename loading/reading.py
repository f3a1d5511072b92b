"""A table read as predictions: the result, how it was read, and what was assumed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cutline.loading import summary_format
from cutline.loading.arranging import one_table
from cutline.loading.encode.extraction import loosely_matched
from cutline.loading.encode.groups import group_columns, grouping_by
from cutline.loading.encode.predictions import Encoded, encode
from cutline.loading.encode.segments import (
    amount_columns,
    field_among,
    noun_for,
    segment_columns,
    segments_of,
)
from cutline.loading.notes import Doubt, UnsureError
from cutline.loading.options import PREDICTED, Options
from cutline.loading.roles.find import find_roles
from cutline.loading.roles.layouts import ONE_HOT_TRUTH
from cutline.loading.roles.profile import Profile
from cutline.loading.roles.roles import Roles
from cutline.loading.tables.source import require_not_among
from cutline.loading.tables.table import Table
from cutline.metrics.analysis import Analysis, analyse
from cutline.metrics.arrays import Ints
from cutline.metrics.delong import roc_auc_interval
from cutline.metrics.errors import InputError, counted, listed, quoted
from cutline.metrics.groups import Grouping
from cutline.metrics.predictions import MultiLabel, Predictions
from cutline.metrics.subsets import Segments
from cutline.metrics.wholes import Wholes, wholes_of


@dataclass(frozen=True, eq=False)
class Reading:
    table: Table
    roles: Roles
    encoded: Encoded
    parts: Reading | None = None
    """Where the cases are whole units: their rows."""

    @property
    def by_row(self) -> Reading:
        return self.parts or self

    @cached_property
    def wholes(self) -> Wholes:
        return wholes_of(self.analysis, self.unit_noun)

    def as_wholes(self) -> Reading:
        noun, found = self.unit_noun, self.wholes
        notices = [f"The figures count {counted(found.size, f'whole {noun}')}, not rows."]
        notices += [f"Left out {counted(found.incomplete, noun)} with a row that has no truth."] * bool(
            found.incomplete
        )
        kept, said = self.table_rows[found.first_rows], (*self.encoded.notices, *notices)
        encoded = replace(
            self.encoded, predictions=found.analysis.predictions, kept=kept, notices=said, unscored=None
        )
        return replace(self, encoded=encoded, parts=self)

    @property
    def options(self) -> Options:
        return self.roles.options

    @property
    def predictions(self) -> Predictions | MultiLabel:
        return self.encoded.predictions

    @cached_property
    def analysis(self) -> Analysis:
        if self.parts is not None:
            return self.parts.wholes.analysis
        mode: Any = self.options.mode if self.options.scores else None
        return analyse(self.predictions, mode, None if mode == "automate" else self.options.positive)

    @property
    def table_rows(self) -> Ints:
        return np.arange(len(self.predictions.truth)) if self.encoded.kept is None else self.encoded.kept

    @property
    def stored_columns(self) -> dict[str, Any]:
        """The options that next month's file is read with. Which rows to keep is no part of them."""
        options = replace(self.options, mode=None, positive=None)
        if options.labels == "several":
            options = replace(options, score_of=self.by_row.predictions.classes)
        return options.said("roles")

    @cached_property
    def group_columns(self) -> list[str]:
        return group_columns(self.table, self.options)

    def require_other_file(self, output: str | Path) -> None:
        require_not_among(output, self.table.paths)

    def grouping(self, column: str) -> Grouping:
        return grouping_by(self.table, column, self.encoded.kept)

    def segments(self, column: str) -> Segments:
        return segments_of(self.table, column, self.encoded.kept, self.encoded.unscored)

    @property
    def unit_noun(self) -> str:
        return noun_for(self.options.unit, is_classless=self.options.labels == "none")

    @cached_property
    def segment_columns(self) -> list[str]:
        """The likeliest first."""
        first = [self.field_column] if self.field_column and self.options.labels == "none" else []
        return list(dict.fromkeys([*first, *segment_columns(self.table, self.group_columns)]))

    @cached_property
    def amount_columns(self) -> list[str]:
        return amount_columns(self.table, self.options)

    @cached_property
    def field_column(self) -> str | None:
        return field_among(self.table, self.group_columns, self.options.unit)

    @cached_property
    def loosely_matched(self) -> Ints:
        """The cases that are right only by the looser matching."""
        rows = loosely_matched(self.table, self.options)
        return np.flatnonzero(np.isin(self.table_rows, rows)) if len(rows) else rows

    def side_by_side(self, cases: Ints) -> pd.DataFrame:
        """These cases' true and extracted values, with where they are from."""
        options, where = self.options, [self.options.unit, self.field_column]
        columns = [
            *filter(None, where),
            *(options.truth or ()),
            *(options.prediction or ()),
            *(options.scores or ()),
        ]
        return self.table.cells(columns, self.table_rows[cases])

    @cached_property
    def backwards_remedy(self) -> str | None:
        """If the score clearly falls as the positives rise: the class that it is more likely for."""
        analysis, classes = self.analysis, self.predictions.classes
        if analysis.mode != "flag" or len(classes) != 2 or self.options.labels == "several":
            return None
        owners = self.options.score_of or ()
        if len(owners) != 1 or owners[0] == PREDICTED or analysis.roc_auc is None or analysis.roc_auc >= 0.5:
            return None
        interval = roc_auc_interval(analysis)
        clear = analysis.roc_auc < 0.3 or (interval is not None and interval[1] < 0.5)
        return classes[1 - classes.index(owners[0])] if clear else None

    @property
    def assumptions(self) -> list[str]:
        """The notices that quote no id, and so may be shared."""
        said = [*self.roles.notices, *self.encoded.notices, *self.analysis.left_out.notices]
        if ways := self.options.match:
            changed = counted(len(self.by_row.loosely_matched), "more value")
            said.append(f"Matching {' and '.join(ways)} loosely makes {changed} right.")
        return said

    @property
    def notices(self) -> list[str]:
        return list(dict.fromkeys([*self.table.notices, *self.assumptions]))

    @property
    def read_as(self) -> str:
        """Which column was taken for what."""
        options = self.options
        roles = {"Truth": options.truth, "prediction": options.prediction, "score": options.scores}
        roles |= {
            role: (title,)
            for role in ("weight", "count", "unit", "amount")
            if (title := getattr(options, role))
        }
        parts = [f"{role} {listed(columns, 3)}" for role, columns in roles.items() if columns]
        if options.where:
            parts.append(f"only rows with {listed(options.where)}")
        if options.labels == "none":
            parts.append("each value is right or wrong, with no classes")
        elif options.score_of == (PREDICTED,):
            parts.append("the score is the confidence of the predicted class")
        if self.analysis.positive is not None:
            parts.append(f"positive class {quoted(self.analysis.positive)}")
        return "; ".join(parts) + f"; {self.analysis.mode} mode."

    @property
    def backwards_notice(self) -> str | None:
        if self.backwards_remedy is None:
            return None
        return (
            f"The score runs backwards: cases of {quoted(self.analysis.positive)} tend to score lower. "
            f"It has not been flipped. It may be the score of {quoted(self.backwards_remedy)}."
        )


def read_files(files: Sequence[Any], options: Options, known: Sequence[str] = ()) -> Reading:
    table, doubts = one_table(files, options, known)
    return read(table, options, known, doubts)


def read(table: Table, options: Options, known: Sequence[str] = (), doubts: Sequence[Doubt] = ()) -> Reading:
    """Raises `UnsureError` with all of the table's questions, after any `doubts` about its making."""
    roles = roles_of(table, options, known, doubts)
    if roles.doubts:
        raise UnsureError(roles.doubts)
    reading = Reading(table, roles, encode(table, roles))
    return reading.as_wholes() if roles.options.whole else reading


def roles_of(
    table: Table, options: Options, known: Sequence[str] = (), doubts: Sequence[Doubt] = ()
) -> Roles:
    """Going by the likeliest answer to each question."""
    truth = options.truth or ()
    if len(truth) > 1 and not set(truth) & set(table.columns) and ONE_HOT_TRUTH in table.columns:
        options = replace(options, truth=(ONE_HOT_TRUTH,), prediction=None)
    stored = summary_format.stored_roles(table)
    if summary_format.COUNT in table.columns:
        summary_format.require_possible(options)
        weight = summary_format.WEIGHT if summary_format.WEIGHT in table.columns else ""
        options = replace(options.over(stored.options), count=summary_format.COUNT, weight=weight)
    try:
        roles = find_roles(
            Profile(table),
            options,
            known or stored.classes,
            is_summary=summary_format.CEILING in table.columns,
        )
    except UnsureError as error:
        raise UnsureError([*doubts, *error.doubts]) from None
    except InputError:
        if doubts:  # their answers may well mend it
            raise UnsureError(doubts) from None
        raise
    notices = (*stored.notices, *roles.notices)
    return replace(
        roles, doubts=(*doubts, *roles.doubts), caveat=stored.caveat or roles.caveat, notices=notices
    )
