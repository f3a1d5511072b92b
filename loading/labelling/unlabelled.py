"""A table of scores with no truth, read just as it will be once it has one."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from cutline.loading import limits
from cutline.loading.labelling import columns
from cutline.loading.lexicon.cells import UNKNOWN, is_blank
from cutline.loading.lexicon.coded import texts_in
from cutline.loading.lexicon.labels import ClassFinder, likeness, natural_positive, partner, spelling
from cutline.loading.notes import Doubt
from cutline.loading.options import PREDICTED, Options
from cutline.loading.reading import Reading, read
from cutline.loading.roles.profile import Column, Profile
from cutline.loading.tables.frames import FrameTable
from cutline.loading.tables.table import Table
from cutline.loading.tables.view import Side, View
from cutline.metrics.analysis import Analysis, Mode, analyse
from cutline.metrics.arrays import Floats, Ints
from cutline.metrics.decision import Decision
from cutline.metrics.errors import InputError, counted, listed, quoted, require
from cutline.metrics.predictions import Scale
from cutline.metrics.scales import score_steps
from cutline.metrics.targets import Target

UNNAMED = "1"
"""The positive class where nothing names it."""
_STAND_IN = "cutline_stand_in"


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

    def prediction(self, row: int) -> str | None:
        if self.predicted is None or self.predicted[row] >= len(self.classes):
            return None
        return self.classes[int(self.predicted[row])]

    def cells(self, rows: Ints) -> dict[str, list[str]]:
        found = self.table.found(self.shown, rows) if self.shown and len(rows) else {}
        return {name: texts_in(found[name]) if found else [] for name in self.shown}

    def decision(self, threshold: float, target: Target) -> Decision:
        """It has no counts, since the labelled rows are not a random sample."""
        rule = self.mode, self.positive, threshold, None, target, True, None
        return Decision(*rule, self.classes, self.scale, self.stored_columns, score_steps(self.scores))


def read_unlabelled(table: Table, told: Options, doubts: Sequence[Doubt] = ()) -> Unlabelled:
    """Raises `UnsureError` as `read` does. Any truth that the table has is hidden, and is not used."""
    profile = Profile(table)
    options = columns.with_outputs(profile, told)
    truths = columns.truth_columns(profile, options)
    reading = _read_with_a_stand_in(table, profile, options, doubts)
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
    return Unlabelled(
        table,
        analysis.mode,
        analysis.positive,
        analysis.classes,
        scores,
        predicted,
        analysis.predictions.scale,
        {name: value for name, value in reading.stored_columns.items() if name != "truth"},
        tuple(name for name in table.columns if name not in hidden),
        tuple(dict.fromkeys(notices)),
    )


def _read_with_a_stand_in(
    table: Table, profile: Profile, options: Options, doubts: Sequence[Doubt]
) -> Reading:
    """The ordinary reader needs a truth. This one only names the classes, and no figure is taken from it."""
    require(
        len(options.prediction or ()) < 2 and options.labels != "several",
        "Labelling takes one label a case. Give the score of one label.",
    )
    first, *others = (profile[title] for title in options.scores or ())
    if options.prediction:
        classes = _predicted_classes(table, profile[options.prediction[0]])
    elif others or first.holds_vectors:
        numbered = () if others else tuple(map(str, range(first.vectors.shape[1])))
        own = options.score_of or numbered or columns.classes_named_by(options.scores or ())
        options, classes = replace(options, score_of=own), list(map(spelling, own))
    else:
        classes = [spelling((options.score_of or (options.positive or UNNAMED,))[0])]
        options = replace(options, positive=options.positive or classes[0])
    if len(classes) == 1:
        absent = options.positive and not ClassFinder(classes).meant_by(options.positive)
        classes.append(
            spelling(options.positive or "") if absent else partner(classes[0]) or f"not {classes[0]}"
        )
    truth = pa.DictionaryArray.from_arrays(np.arange(table.size, dtype=np.int32) % len(classes), classes)
    view = View(table.name, [Side.all_of(table), Side.all_of(FrameTable("", {_STAND_IN: truth}))])
    return read(view, replace(options, truth=(_STAND_IN,), labels="one"), classes, doubts)


def _predicted_classes(table: Table, column: Column) -> list[str]:
    """Each in its commonest spelling."""
    texts = (text for text, _ in table.tally(column.title).most_common() if not is_blank(text))
    spelt = [
        spelling(text)
        for text in islice(texts, limits.MAX_CLASSES + 1)
        if text.strip().lower() not in UNKNOWN
    ]
    require(bool(spelt), f'Column {quoted(column.title)} is empty. Give "" as the prediction.')
    require(
        len(spelt) <= limits.MAX_CLASSES and not (column.never_repeats and column.size >= 30),
        f"Column {quoted(column.title)} has too many different values to hold classes. "
        'Give "" as the prediction, and answer yes where the model is right.',
    )
    return list({likeness(label): label for label in reversed(spelt)}.values())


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
