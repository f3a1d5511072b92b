"""A table read as predictions: the result, how it was read, and what was assumed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cutline.loading import limits, names, roles, summary_format
from cutline.loading.choices import PREDICTED, Choices, Doubt, Findings, UnsureError
from cutline.loading.draft import Draft
from cutline.loading.labels import require_few_classes
from cutline.loading.multi_label import label_columns, list_separator, read_label_columns, read_lists
from cutline.loading.profile import profiles_of
from cutline.loading.single_label import read_single_label
from cutline.loading.table import Table, as_codes
from cutline.metrics.analysis import Analysis, analyse
from cutline.metrics.arrays import Ints
from cutline.metrics.compare import roc_auc_interval
from cutline.metrics.errors import InputError, listed, quoted
from cutline.metrics.predictions import MultiLabel, Predictions

OUT_OF_FOLD = "out-of-fold scores come from several models that share their training cases"


@dataclass(frozen=True, eq=False)
class Reading:
    table: Table
    choices: Choices
    """Every choice, settled: reading again with them gives the same predictions."""
    predictions: Predictions | MultiLabel
    kept: Ints | None
    """The table's rows that are in use, unless all are."""
    rows: int
    skipped_rows: int
    findings: Findings
    rivals: tuple[Choices, ...] = ()
    """The choices that read each other model in the same table."""

    @cached_property
    def analysis(self) -> Analysis:
        choices = self.choices
        has_scores = bool(choices.scores)
        mode = choices.mode if has_scores else None
        return analyse(self.predictions, mode, None if mode == "automate" else choices.positive)

    @property
    def table_rows(self) -> Ints:
        return np.arange(len(self.predictions.truth)) if self.kept is None else self.kept

    @cached_property
    def backwards_remedy(self) -> str | None:
        """If the score clearly falls as the positives rise: the class that it is more likely for."""
        analysis, classes = self.analysis, self.predictions.classes
        if analysis.mode != "flag" or len(classes) != 2 or self.choices.labels == "several":
            return None
        owners = self.choices.score_of or ()
        if len(owners) != 1 or owners[0] == PREDICTED or analysis.roc_auc is None or analysis.roc_auc >= 0.5:
            return None
        interval = roc_auc_interval(analysis)
        clear = analysis.roc_auc < 0.3 or (interval is not None and interval[1] < 0.5)
        return classes[1 - classes.index(owners[0])] if clear else None

    @property
    def notices(self) -> list[str]:
        return [*self.table.notices, *self.findings.notices]

    @property
    def read_as(self) -> str:
        """Which column was taken for what."""
        choices = self.choices
        roles = {"Truth": choices.truth, "prediction": choices.prediction, "score": choices.scores}
        roles |= {
            "weight": (choices.weight,) if choices.weight else (),
            "count": (choices.count,) if choices.count else (),
        }
        parts = [f"{role} {listed(columns, 3)}" for role, columns in roles.items() if columns]
        if choices.score_of == (PREDICTED,):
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

    def certain(self) -> Reading:
        """Itself, unless a guess is in doubt."""
        if self.findings.doubts:
            raise UnsureError(self.findings.doubts[0])
        return self


def read(table: Table, choices: Choices, known_classes: Sequence[str] = ()) -> Reading:
    """Settle what the user left open. `known_classes` exist even if no row has them."""
    draft = Draft(table, profiles_of(table), _with_real_names(table, choices), Findings(), (), known_classes)
    guessed_truth = draft.choices.truth is None
    if guessed_truth:
        several = label_columns(draft.profiles) if choices.labels != "one" else ()
        draft.settle(truth=several or (roles.guess_truth(draft.profiles, draft.choices, draft.findings),))
    truth = draft.choices.truth or ()
    predictions: Predictions | MultiLabel
    if len(truth) > 1 or (
        not truth and choices.labels == "several" and len(draft.choices.prediction or ()) != 1
    ):
        predictions = read_label_columns(draft)
    else:
        predictions = _read_one_column(draft)
    if guessed_truth and isinstance(predictions, Predictions):
        _doubt_a_lone_label(draft, predictions)
    roles.note_unused_weights(draft.profiles, draft.choices, draft.findings)
    folds = [
        one for name, one in draft.profiles.items() if names.has(name, names.FOLD) and one.could_be_labels
    ]
    if any(len(one.labels) > 1 or len(set(table.text(one.name)[1]) - {""}) > 1 for one in folds):
        predictions = replace(predictions, caveat=OUT_OF_FOLD)
    usable = np.ones(len(predictions.truth), bool) if draft.usable is None else draft.usable
    return Reading(
        table,
        draft.choices,
        predictions,
        None if draft.usable is None else np.flatnonzero(usable),
        draft.rows_behind(usable),
        draft.left_out + table.unmatched,
        draft.findings,
        tuple(draft.rivals),
    )


def _with_real_names(table: Table, choices: Choices) -> Choices:
    def found(columns: tuple[str, ...] | None, prefix: str) -> tuple[str, ...] | None:
        return columns and tuple(dict.fromkeys(table.find(name, prefix) for name in columns))

    count = summary_format.COUNT if summary_format.COUNT in table.columns else choices.count
    weight = summary_format.WEIGHT if summary_format.WEIGHT in table.columns else choices.weight
    choices = replace(
        choices,
        truth=found(choices.truth, "true"),
        prediction=found(choices.prediction, "predicted"),
        scores=found(choices.scores, "predicted"),
        weight=weight and table.find(weight),
        count=count and table.find(count),
    )
    if twice := set(choices.truth or ()) & {*(choices.prediction or ()), *(choices.scores or ())}:
        raise InputError(f"Column {quoted(twice.pop())} cannot be both the truth and the model's output.")
    return choices


def _read_one_column(draft: Draft) -> Predictions | MultiLabel:
    table, choices, profiles = draft.table, draft.choices, draft.profiles
    truth = choices.truth or ()
    if choices.prediction is not None:
        if len(choices.prediction) > 1:
            raise InputError("One truth column takes one prediction column. To compare several, use compare.")
        draft.predictions = choices.prediction
        for name in choices.prediction:
            if (
                truth
                and profiles[name].has_fractions
                and roles.holds_scores(profiles[name], profiles[truth[0]])
            ):
                raise InputError(
                    f"Column {quoted(name)} holds fractions, not classes. Choose it as the score."
                )
    elif truth:
        draft.predictions = roles.prediction_columns(profiles, choices, profiles[truth[0]])
    labels = [*truth, *draft.predictions[:1]]
    for name in labels:
        if len(profiles[name].labels) > len(profiles[name].cells) * 0.9 > 100:
            top, _ = table.read([name], (), limits.MAX_CLASSES * 4)  # refuse an id before reading it all
            require_few_classes(name, len(as_codes(top[name])[1]))
    likely = choices.scores
    if likely is None:
        likely = tuple(name for name, one in profiles.items() if names.is_output(name) and one.has_fractions)
    table.fetch(text=labels, numbers=[*likely, *filter(None, (choices.weight, choices.count))])
    cells = [text for name in labels for text in table.text(name)[1]]
    separator = list_separator(draft, cells)
    return read_single_label(draft) if separator is None else read_lists(draft, separator)


def _doubt_a_lone_label(draft: Draft, predictions: Predictions) -> None:
    """Some tools write `label` for the prediction and `score` for its confidence, and no truth at all."""
    (truth,) = draft.choices.truth or ()
    if names.words(truth) != ("label",) or draft.choices.prediction or len(predictions.scores) != 1:
        return
    (score,) = predictions.scores.values()
    if predictions.scale == "probability" and score.min() >= 1 / len(predictions.classes):
        text = (
            f"No score is under 1/{len(predictions.classes)}, so {quoted(truth)} may be the prediction, "
            "not the truth."
        )
        draft.findings.doubts.append(Doubt(text, "truth"))
