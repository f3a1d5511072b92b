"""Extracted values as verdicts. Each row is predicted to be right, and its truth is whether it is."""

from typing import Any

import numpy as np

from cutline.loading.lexicon.cells import is_missing
from cutline.loading.lexicon.values import is_empty, is_right, same_values, trimmed
from cutline.loading.options import Options
from cutline.loading.tables.table import Table
from cutline.metrics.arrays import Bools, Floats, Ints
from cutline.metrics.predictions import VERDICTS

_UNLABELLED, _NO_ANSWER = -1, len(VERDICTS)


def texts_of(table: Table, titles: tuple[str, ...]) -> list[Any]:
    """As written: read as numbers, 10.50 would equal 10.5 and 007 would equal 7."""
    return [trimmed(cells) for cells in table.found(titles, np.arange(table.size)).values()]


def verdicts(table: Table, options: Options, scores: list[Floats]) -> tuple[Ints, Ints]:
    """Each row's truth and prediction, as positions in `VERDICTS`."""
    (title,) = options.truth or ()
    truth: Ints
    if options.prediction:
        true, said = texts_of(table, (title, *options.prediction))
        truth = (~same_values(true, said, options.match or ())).view(np.int8)
        if options.blank_truth != "negative":
            truth[is_empty(true)] = _UNLABELLED
        silent = left_blank(said, options)
    else:
        truth, silent = _as_marked(table, title), np.zeros(table.size, bool)
    for score in scores:  # with no confidence, a value goes to a person
        silent |= np.isnan(score)
    return truth, silent.view(np.int8) * np.int8(_NO_ANSWER)


def left_blank(said: Any, options: Options) -> Bools:
    return is_empty(said) & (options.blank_prediction != "negative")


def _as_marked(table: Table, title: str) -> Ints:
    coded = table.labels(title)
    marks = [is_right(text) for text in coded.texts]
    odd = [mark is None and not is_missing(text) for mark, text in zip(marks, coded.texts, strict=True)]
    table.refuse(title, "truth", coded.through(np.array(odd)), "says neither right nor wrong")
    return coded.through(np.array([_UNLABELLED if mark is None else not mark for mark in marks], np.int8))


def loosely_matched(table: Table, options: Options) -> Ints:
    """The rows that are right only because of `options.match`."""
    if options.labels != "none" or not options.match or not options.prediction:
        return np.empty(0, int)
    true, said = texts_of(table, (*(options.truth or ()), *options.prediction))
    return np.flatnonzero(same_values(true, said, options.match) & ~same_values(true, said))
