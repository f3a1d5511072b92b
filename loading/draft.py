"""A table on its way to predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from cutline.loading.choices import Choices, Findings
from cutline.loading.numeric import numbers_in, weights_in
from cutline.loading.roles import Profiles
from cutline.loading.summary_format import COUNT
from cutline.loading.table import Table
from cutline.metrics.arrays import Bools, Counts
from cutline.metrics.errors import InputError, counted, listed


@dataclass
class Draft:
    """`choices` fills up as each one is settled."""

    table: Table
    profiles: Profiles
    choices: Choices
    findings: Findings
    predictions: Sequence[str] = ()
    """Columns that could hold the predicted label, until one is chosen."""
    known_classes: Sequence[str] = ()
    rivals: list[Choices] = field(default_factory=list)
    """The choices that read each other model in the table."""
    usable: Bools | None = None
    """Which rows have all that they need, unless all do."""
    left_out: int = 0

    def settle(self, **settled: object) -> None:
        self.choices = replace(self.choices, **settled)  # type: ignore[arg-type]

    def keep_complete(self, missing: Sequence[tuple[str, Bools]]) -> Counts | None:
        """Leave out the rows with a missing cell, and give the weights of all rows."""
        weights = weights_in(self.table, self.choices.weight, self.choices.count)
        gaps = [(column, cells) for column, cells in missing if cells.any()]
        if gaps:
            self.usable = ~np.logical_or.reduce([cells for _, cells in gaps])
            columns = listed(dict.fromkeys(column for column, _ in gaps), 4)
            if not self.usable.any():
                raise InputError(f"Every row lacks a value in {columns}. Pick other columns.")
            first = self.table.place(int(self.usable.argmin()))
            self.left_out = self.rows_behind(~self.usable)
            self.findings.notices.append(
                f"Left out {counted(self.left_out, 'row')} with no value in {columns}, from {first}."
            )
        if weights is not None and not self.kept(weights).any():
            raise InputError("Every weight or count is zero. Pick another column for it.")
        return weights

    def rows_behind(self, chosen: Bools) -> int:
        """A summary's row stands for many of the user's."""
        if self.choices.count != COUNT:
            return int(np.count_nonzero(chosen))
        return int(numbers_in(self.table, COUNT, "count")[chosen].sum())

    def kept(self, values: Counts) -> Counts:
        return values if self.usable is None else values[self.usable]
