"""A table of scores with no truth, read just as it will be once it has one."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cutline.loading.labelling import columns
from cutline.loading.labelling.stand_in import read_with_a_stand_in
from cutline.loading.lexicon.coded import texts_in
from cutline.loading.lexicon.labels import natural_positive
from cutline.loading.notes import Doubt
from cutline.loading.options import PREDICTED, Options
from cutline.loading.reading import Reading
from cutline.loading.roles.profile import Profile
from cutline.loading.tables.table import Table
from cutline.metrics.analysis import Analysis, Mode, analyse
from cutline.metrics.arrays import Floats, Ints
from cutline.metrics.decision import Decision
from cutline.metrics.errors import InputError, counted, listed, quoted, require
from cutline.metrics.predictions import Scale
from cutline.metrics.scales import score_steps
from cutline.metrics.targets import Target


@dataclass(frozen=True, eq=False)
class Unlabelled:
    """Arrays have an entry for each row of the table, scored or not."""

    table: Table
    mode: Mode
    positive: str | None
    classes: tuple[str, ...]
    scores: Floats
    """Minus infinity where no threshold accepts the row."""
    predicted: Ints | None
    """In automate mode: positions in `classes`, and one past the last for no answer."""
    scale: Scale
    stored_columns: dict[str, Any]
    shown: tuple[str, ...]
    """The columns that a labeller sees: none gives away the score."""
    notices: tuple[str, ...]

    @cached_property
    def fingerprint(self) -> str:
        """Of the scores and predictions in their order, at a precision that every CSV parser agrees on."""
        with np.errstate(over="ignore"):
            digest = hashlib.sha256((self.scores.astype("<f4") + np.float32(0)).data)
        if self.predicted is not None:
            digest.update(repr(self.classes).encode("utf-8", "replace"))
            digest.update(self.predicted.astype("<i4").data)
        return digest.hexdigest()[:32]

    @property
    def is_one_score(self) -> bool:
        """Then nothing in the file names the positive class."""
        return len(self.stored_columns["score_of"]) == 1 and not self.stored_columns["prediction"]

    @property
    def read_as(self) -> str:
        roles = {"score": self.stored_columns["scores"], "prediction": self.stored_columns.get("prediction")}
        return "; ".join(f"{role} {listed(titles, 3)}" for role, titles in roles.items() if titles)

    @property
    def is_classless(self) -> bool:
        """As for extracted values and free answers, which are only right or wrong."""
        return bool(self.stored_columns["labels"] == "none")

    def prediction(self, row: int) -> str | None:
        if self.predicted is None or self.predicted[row] >= len(self.classes):
            return None
        return self.classes[int(self.predicted[row])]

    def asked_about(self, row: int) -> str | None:
        """The prediction to name in the question. A value with no class is shown among the cells."""
        return None if self.is_classless else self.prediction(row)

    def cells(self, rows: Ints) -> dict[str, list[str]]:
        found = self.table.found(self.shown, rows) if self.shown and len(rows) else {}
        return {name: texts_in(found[name]) if found else [] for name in self.shown}

    def decision(self, threshold: float, target: Target) -> Decision:
        """It has no counts, since the labelled rows are not a random sample."""
        rule = self.mode, self.positive, threshold, None, target, True, None
        return Decision(*rule, self.classes, self.scale, self.stored_columns, score_steps(self.scores))


def read_unlabelled(table: Table, told: Options, doubts: Sequence[Doubt] = ()) -> Unlabelled:
    """Raises `UnsureError` as `read` does. Any truth that the table has is hidden, and is not used."""
    require(not told.whole, "Labelling judges single rows. To judge whole units, give one row for each.")
    profile = Profile(table)
    options = columns.with_outputs(profile, told)
    truths = columns.truth_columns(profile, options)
    reading = read_with_a_stand_in(table, profile, options, doubts)
    analysis, kept = _analysed(reading, told), reading.encoded.kept
    _require_plain_cases(analysis, reading.options.unit)

    def for_every_row(values: Any, gap: float) -> Any:
        if kept is None:
            return values
        filled = np.full(table.size, gap, values.dtype)
        filled[kept] = values
        return filled

    scores, predicted = for_every_row(analysis.score, -np.inf), None
    if analysis.mode == "automate":
        predicted = for_every_row(analysis.answers_at(None).astype(np.int32), len(analysis.classes))
    notices = [*table.notices, *(one for one in reading.assumptions if not one.startswith("Left out"))]
    if kept is not None and (blank := table.size - len(kept)):
        notices.append(f"{counted(blank, 'row has', 'rows have')} no score, so no threshold accepts them.")
    notices += [
        f"The labels in {quoted(one.title)} are not used, since nothing says how their rows were picked."
        for one in truths
        if one.distinct
    ]
    hidden = {
        *(options.scores or ()),
        *(options.prediction or ()),
        *columns.telling_columns(profile),
        *(one.title for one in truths),
    }
    if reading.options.labels == "none":  # the value is what there is to judge
        hidden -= set(options.prediction or ())
    return Unlabelled(
        table,
        analysis.mode,
        analysis.positive,
        analysis.classes,
        scores,
        predicted,
        analysis.predictions.scale,
        {name: value for name, value in reading.stored_columns.items() if "truth" not in name},
        tuple(name for name in table.columns if name not in hidden),
        tuple(dict.fromkeys(notices)),
    )


def _analysed(reading: Reading, told: Options) -> Analysis:
    """With two classes the reader flags the rarer, which only a truth can show."""
    owners = reading.options.score_of or ()
    takes_no_side = owners == (PREDICTED,) or (len(owners) > 1 and not natural_positive(owners))
    if takes_no_side and told.mode is None and told.positive is None:
        return analyse(reading.predictions, "automate")
    return reading.analysis


def _require_plain_cases(analysis: Analysis, unit: str | None) -> None:
    """Said before the first label, since labels would be wasted."""
    require(
        analysis.weights is None,
        "Labelling needs one row for each case, with no weights or counts. Give the rows behind them.",
    )
    if unit and analysis.predictions.units is not None:
        raise InputError(
            f"Several rows share a value of {quoted(unit)}. Such rows tend to be right or wrong together, so "
            "no threshold could be called safe. Keep one row, picked at random, for each value. If the "
            'rows are independent, set the unit to none ("").'
        )
    require(
        analysis.caveat is None,
        f"No threshold could be called safe, whatever the labels: {analysis.caveat}. "
        "Give one model's scores on cases that it was not trained on.",
    )
