"""Reading a file the way a saved decision's file was read, to check the decision or to apply it."""

import json
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from cutline.loading.choices import Choices
from cutline.loading.grid import distinct_names
from cutline.loading.reading import Reading, read
from cutline.loading.source import Source
from cutline.loading.table import Table
from cutline.metrics.decision import Decision, answers_under
from cutline.metrics.errors import InputError, quoted

_STORED = ("truth", "prediction", "scores", "score_of", "weight", "count", "variants", "labels")


def stored_columns(reading: Reading) -> dict[str, Any]:
    return {name: value for name, value in asdict(reading.choices).items() if name in _STORED}


def read_decision(source: Source) -> Decision:
    try:
        stored = json.loads(source.start(1 << 24))
    except (ValueError, RecursionError):
        raise InputError(f"{quoted(source.name)} is not a decision file: it is not JSON.") from None
    if isinstance(stored, dict) and "decision" in stored:  # the output of cutline tune
        if stored["decision"] is None:
            raise InputError(f"{quoted(source.name)} holds no decision, since no threshold met its target.")
        stored = stored["decision"]
    return Decision.from_dict(stored)


def read_for(decision: Decision, table: Table, overrides: Choices, *, labelled: bool = True) -> Reading:
    """The user's own choices win, since next month's file may name its columns otherwise."""
    said = {name: value for name, value in asdict(overrides).items() if value is not None}
    choices = Choices.given(
        {**decision.columns, **said, "mode": decision.mode, "positive": decision.positive}
    )
    if not labelled:
        choices = replace(choices, truth=(), weight="", count="", variants=choices.variants or "keep")
    elif "truth" not in said and not set(choices.truth or ()) <= set(table.columns):
        choices = replace(choices, truth=None)
    reading = read(table, choices, decision.classes)
    if decision.scale == "probability" and reading.predictions.scale != "probability":
        raise InputError(
            "The decision was made on scores from 0 to 1, and this file's go outside that range."
        )
    return replace(reading, predictions=replace(reading.predictions, scale=decision.scale))


def decision_columns(decision: Decision, table: Table, overrides: Choices) -> dict[str, list[str]]:
    """What to do with each row, and the class it gets. The truth is not needed."""
    reading = read_for(decision, table, overrides, labelled=False)
    analysis = reading.analysis
    answers = answers_under(decision, analysis)
    if analysis.multilabel is not None:
        marks = answers.reshape(len(reading.table_rows), -1).astype(bool)
        classes = np.array(analysis.multilabel.classes, object)
        labels = np.array([";".join(classes[row]) for row in marks], object)
        actions = np.where(marks.any(1), "flag", "pass")
    else:
        labels = np.array([*analysis.classes, ""], object)[answers]
        kinds = ["flag" if label == analysis.positive else "pass" for label in analysis.classes]
        kinds = kinds if decision.mode == "flag" else ["automate"] * len(kinds)
        actions = np.array([*kinds, "review"], object)[answers]
    columns = np.full((2, table.size), "", object)
    columns[0] = "no score"
    columns[:, reading.table_rows] = actions, labels
    added = distinct_names([*table.columns, "decision", "decided_class"])[-2:]
    return dict(zip(added, columns.tolist(), strict=True))
