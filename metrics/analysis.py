"""One way of deciding, applied to one set of predictions. Every interface shows these objects."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from cutline.metrics import areas
from cutline.metrics.arrays import Bools, Counts, Floats, Ints, count_by, weight_of
from cutline.metrics.errors import InputError, listed, quoted
from cutline.metrics.intervals import cases_per_weight
from cutline.metrics.predictions import NATURAL_CUT, MultiLabel, Predictions
from cutline.metrics.report import ClassCounts, Confusion, Report, mean_rates
from cutline.metrics.sweep import Point, Sweep, as_scores

Mode = Literal["flag", "automate", "labels"]


@dataclass(frozen=True)
class Start:
    """Where the slider starts. No threshold means that none gives the file's own predictions."""

    threshold: float | None
    reason: Literal["own predictions", "no such cut", "probability", "margin", "best F1", "everything"]


class Analysis:
    """Predictions with no scores: a report and a matrix. Subclasses add the threshold."""

    mode: Mode = "labels"

    def __init__(self, predictions: Predictions, positive: int | None = None) -> None:
        self.predictions = predictions
        self.classes = predictions.classes
        self.weights = predictions.weights
        self.positive = None if positive is None else self.classes[positive]
        self.per_weight = cases_per_weight(self.weights)
        self.multilabel: MultiLabel | None = None
        self.answers = predictions.answers

    @cached_property
    def is_hit(self) -> Bools:
        return np.asarray(self.answers == self.predictions.truth)

    @property
    def score(self) -> Floats:
        raise InputError("This file has no scores, so there is no threshold to set. Add a score column.")

    @cached_property
    def total(self) -> float:
        return weight_of(np.ones(len(self.predictions.truth), bool), self.weights)

    @cached_property
    def sweep(self) -> Sweep:
        base = self.total if self.mode == "automate" else None
        sweep = Sweep.of(self.score, self.is_hit, self.weights, base)
        ceilings = self.predictions.ceilings
        return sweep if ceilings is None else replace(sweep, ceilings=np.unique(ceilings))

    @property
    def has_sample_weights(self) -> bool:
        """As against counts of identical cases, or neither."""
        return self.weights is not None and self.weights.dtype.kind == "f"

    @property
    def caveat(self) -> str | None:
        """Why nothing can be assured from these cases, if that is so."""
        if self.has_sample_weights:
            return "the cases carry sample weights"
        return self.predictions.caveat

    @cached_property
    def average_precision(self) -> float | None:
        return None if self.mode == "labels" else areas.average_precision(self.sweep)

    @cached_property
    def roc_auc(self) -> float | None:
        return None if self.mode == "labels" else areas.roc_auc(self.sweep)

    @cached_property
    def start(self) -> Start:
        return Start(None, "own predictions")

    def point(self, threshold: float | None = None) -> Point | None:
        """The point at a threshold, or where the slider starts."""
        threshold = self.start.threshold if threshold is None else threshold
        return None if threshold is None else self.sweep.at(threshold)

    def accepted(self, threshold: float) -> Bools:
        return self.score >= as_scores(threshold, self.score)

    def answers_at(self, threshold: float | None) -> Ints:
        """Each case's answer. One past the last class means "To review"."""
        assert self.answers is not None
        return self.answers

    def confusion(self, threshold: float | None = None) -> Confusion:
        """The matrix over every class, at a threshold or for the file's own predictions."""
        return Confusion.of(self.classes, self.predictions.truth, self.answers_at(threshold), self.weights)

    def report(self, threshold: float | None = None) -> Report:
        """The report over the classes that occur in the truth or the answers."""
        if self.multilabel is not None:
            return self._multilabel_report(self.multilabel, threshold)
        confusion = self.confusion(threshold)
        occurs = confusion.with_review.sum(1) + confusion.counts.sum(0) > 0
        if not occurs.all():  # cases of zero weight, or all sent to review, still name their class
            occurs[self.predictions.truth] = True
            occurs[self.answers_at(threshold if self.mode == "flag" else None)] = True
        return Report.of(confusion.take(np.flatnonzero(occurs)), self.per_weight)

    def _multilabel_report(self, cases: MultiLabel, threshold: float | None) -> Report:
        answers = self.answers_at(threshold).reshape(cases.truth.shape).astype(bool)
        tables = (answers & cases.truth, answers, cases.truth)
        weights = np.ones(len(answers), int) if cases.weights is None else cases.weights
        by_label = ClassCounts(*(np.einsum("i,ij->j", weights, table) for table in tables))
        by_case = ClassCounts(*(table.sum(1) for table in tables))
        right = weight_of((answers == cases.truth).all(1), weights)
        samples = mean_rates(by_case.rates(), weights)
        return Report(cases.classes, by_label, right, weights.sum().item(), None, self.per_weight, samples)


class Flagging(Analysis):
    """Flag the cases of one of two classes."""

    mode: Mode = "flag"

    def __init__(self, predictions: Predictions, positive: int) -> None:
        super().__init__(predictions, positive)
        self.code = positive

    @cached_property
    def is_hit(self) -> Bools:
        hit: Bools = self.predictions.truth == self.code
        return hit

    @cached_property
    def score(self) -> Floats:
        return self.predictions.score_for(self.code)

    @cached_property
    def start(self) -> Start:
        scale = self.predictions.scale
        natural = NATURAL_CUT.get(scale)
        if self.predictions.predicted is not None:
            return self._cut_for(self.predictions.predicted == self.code, natural)
        if scale != "other":
            return Start(natural, scale)
        corners = self.sweep.corners
        best = corners.thresholds[corners.f_beta().argmax()] if len(corners.hits) else np.inf
        return Start(self.sweep.shown(best), "best F1")

    def _cut_for(self, flagged: Bools, natural: float | None) -> Start:
        lowest = np.compress(flagged, self.score).min(initial=np.inf)
        # The shortest decimal ignores cases of zero weight, so the cut itself is the last resort.
        for cut in (natural, self.sweep.shown(lowest), float(lowest)):
            if cut is not None and np.array_equal(self.accepted(cut), flagged):
                return Start(cut, "own predictions")
        return Start(None, "no such cut")

    def answers_at(self, threshold: float | None) -> Ints:
        threshold = self.start.threshold if threshold is None else threshold
        if threshold is None:
            return super().answers_at(None)
        return np.asarray(self.accepted(threshold) == self.code).view(np.int8)

    def confusion(self, threshold: float | None = None) -> Confusion:
        threshold = self.start.threshold if threshold is None else threshold
        if threshold is None:
            return super().confusion(None)
        return Confusion(self.classes, self.matrices(np.array([threshold]))[0])

    def matrices(self, thresholds: Floats) -> Counts:
        """The two-by-two matrix at each threshold, straight from the sweep."""
        sweep = self.sweep
        curve = sweep.at_each(thresholds)
        cells = [sweep.misses.total - curve.misses, curve.misses, sweep.hits.total - curve.hits, curve.hits]
        return np.stack(cells if self.code else cells[::-1], axis=1).reshape(-1, 2, 2)


class Automating(Analysis):
    """Trust the predicted class, or send the case to a person."""

    mode: Mode = "automate"

    def __init__(self, predictions: Predictions) -> None:
        super().__init__(predictions)
        self.answers, self._confidence = predictions.top_answers()

    @property
    def score(self) -> Floats:
        return self._confidence

    @cached_property
    def start(self) -> Start:
        return Start(self.sweep.shown(-np.inf), "everything")

    def answers_at(self, threshold: float | None) -> Ints:
        answers = super().answers_at(None)
        if threshold is None:
            return answers
        return np.where(self.accepted(threshold), answers, np.intp(len(self.classes)))

    def confusion(self, threshold: float | None = None) -> Confusion:
        size = len(self.classes)
        cells = self.predictions.truth.astype(np.intp) * (size + 1) + self.answers_at(threshold)
        counts = count_by(cells, size * (size + 1), self.weights).reshape(size, size + 1)
        return Confusion(self.classes, counts[:, :-1], counts[:, -1])


def analyse(
    predictions: Predictions | MultiLabel, mode: Mode | None = None, positive: str | None = None
) -> Analysis:
    """Flag mode where a positive class is given, else automate mode; labels mode with no scores."""
    if positive is not None and positive not in predictions.classes:
        raise InputError(f"There is no class {quoted(positive)}. Pick one of {listed(predictions.classes)}.")
    code = None if positive is None else predictions.classes.index(positive)
    if isinstance(predictions, MultiLabel):
        return _analyse_multilabel(predictions, mode, code)
    if mode == "automate" or (mode is None and code is None):
        return Automating(predictions) if predictions.has_scores else Analysis(predictions)
    if code is None:
        raise InputError(f"Flag mode needs a positive class. Pick one of {listed(predictions.classes)}.")
    if len(predictions.classes) != 2:
        predictions, code = predictions.one_against_rest(code), 1
    return Flagging(predictions, code) if predictions.has_scores else Analysis(predictions, code)


def _analyse_multilabel(cases: MultiLabel, mode: Mode | None, code: int | None) -> Analysis:
    if mode == "automate":
        raise InputError("Automate mode needs one label a case, and this file has several. Use flag mode.")
    pairs = cases.pooled() if code is None else cases.one_label(code)
    analysis = analyse(pairs, "flag", pairs.classes[1])
    if code is None:
        analysis.multilabel, analysis.positive = cases, None
    return analysis
