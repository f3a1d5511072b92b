"""The ordinary reader needs a truth. This one only names the classes, and no figure is taken from it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa

from cutline.loading import limits
from cutline.loading.labelling import columns
from cutline.loading.lexicon.cells import UNKNOWN, is_blank
from cutline.loading.lexicon.labels import ClassFinder, likeness, partner, spelling
from cutline.loading.notes import Doubt
from cutline.loading.options import Options
from cutline.loading.reading import Reading, read
from cutline.loading.roles.profile import Column, Profile
from cutline.loading.tables.frames import FrameTable
from cutline.loading.tables.table import Table
from cutline.loading.tables.view import Side, View
from cutline.metrics.errors import quoted, require

UNNAMED = "1"
"""The positive class where nothing names it."""
_STAND_IN = "cutline_stand_in"


def read_with_a_stand_in(
    table: Table, profile: Profile, options: Options, doubts: Sequence[Doubt]
) -> Reading:
    """`options` name the scores and the prediction."""
    require(
        len(options.prediction or ()) < 2 and options.labels != "several",
        "Labelling takes one label a case. Give the score of one label.",
    )
    first, *others = (profile[title] for title in options.scores or ())
    if not others and not first.holds_vectors and _is_classless(profile, options):
        return read(*_as_verdicts(table, options), (), doubts)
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
    return list({likeness(label): label for label in reversed(spelt)}.values())


def _is_classless(profile: Profile, options: Options) -> bool:
    if options.labels is not None:
        return options.labels == "none"
    if not options.prediction:
        return options.mode == "automate" and not options.positive and not options.score_of
    said = profile[options.prediction[0]]
    return said.distinct > limits.MAX_CLASSES or (said.size >= 30 and said.distinct * 2 > said.size)


def _as_verdicts(table: Table, options: Options) -> tuple[Table, Options]:
    """Every value stands in for its own truth."""
    options = replace(options, truth=(_STAND_IN,), labels="none")
    if options.prediction:
        truth = Side(table, np.arange(table.size), {_STAND_IN: options.prediction[0]})
        blanks = options.blank_prediction or "unanswered"
        options = replace(options, blank_truth="negative", blank_prediction=blanks)
    else:
        truth = Side.all_of(FrameTable("", {_STAND_IN: np.ones(table.size, np.int8)}))
    return View(table.name, [Side.all_of(table), truth]), options
