"""Which classes get confused, and which cases are behind a cell of the matrix."""

from dataclasses import dataclass

import numpy as np

from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Floats, Ints, weight_of
from cutline.metrics.predictions import MultiLabel, Predictions
from cutline.metrics.report import Confusion


@dataclass(frozen=True)
class ConfusedPair:
    true: str
    predicted: str
    cases: float
    share_of_class: float | None
    share_of_mistakes: float


def confused_pairs(confusion: Confusion, most: int | None = None) -> list[ConfusedPair]:
    """Mistakes by true and predicted class, the commonest first."""
    true, said = np.nonzero(confusion.counts)
    true, said = true[true != said], said[true != said]
    cases, support = confusion.counts[true, said], confusion.class_counts.support
    mistakes, labels = cases.sum(), confusion.labels
    return [
        ConfusedPair(
            labels[true[i]],
            labels[said[i]],
            cases[i].item(),
            float(cases[i] / support[true[i]]) if confusion.is_fair else None,
            float(cases[i] / mistakes),
        )
        for i in np.argsort(-cases, kind="stable")[:most]
    ]


def cases_in_cell(analysis: Analysis, true: int, answer: int, answers: Ints) -> Ints:
    """The cases with this true class and answer, the most confident first."""
    cases = np.flatnonzero((analysis.predictions.truth == true) & (answers == answer))
    if analysis.mode == "labels":
        return cases
    # A case that was not flagged is the more confident the lower its score.
    passed = analysis.mode == "flag" and not (analysis.is_hit[cases] == (true == answer)).all()
    return cases[np.argsort(analysis.score[cases] * (1 if passed else -1), kind="stable")]


@dataclass(frozen=True, eq=False)
class Separation:
    """How well the scores of two classes tell their cases apart."""

    labels: tuple[str, str]
    cases: tuple[float, float]
    overlap: tuple[float, float]
    """Each class's cases that score at least as high for the other."""
    points: tuple[Floats, Floats]
    """For each class, up to `most` of its cases: a row of their two scores."""


def separation(predictions: Predictions, first: int, second: int, most: int = 1000) -> Separation:
    cases, overlap, points = [], [], []
    for own, code in enumerate((first, second)):
        rows = np.flatnonzero((predictions.truth == code) & (predictions.score_for(code) > -np.inf))
        scores = np.column_stack([predictions.score_for(first)[rows], predictions.score_for(second)[rows]])
        weights = None if predictions.weights is None else predictions.weights[rows]
        lead = scores[:, own] - scores[:, 1 - own]
        cases.append(weight_of(np.ones(len(rows), bool), weights))
        overlap.append(weight_of(lead <= 0, weights))
        evenly = np.linspace(0, len(rows) - 1, min(most, len(rows))).astype(int)
        points.append(scores[np.argsort(lead)[evenly]])
    labels = predictions.classes[first], predictions.classes[second]
    return Separation(labels, (cases[0], cases[1]), (overlap[0], overlap[1]), (points[0], points[1]))


def has_score_for_each_class(predictions: Predictions | MultiLabel) -> bool:
    return isinstance(predictions, Predictions) and len(predictions.scores) == len(predictions.classes) > 1
