"""One way of deciding, applied to one set of predictions. Every interface shows these objects."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from cutline.metrics import areas, reporting
from cutline.metrics.arrays import Bools, Counts, Floats, Ints, weight_of
from cutline.metrics.errors import InputError, listed, quoted, require
from cutline.metrics.intervals import cases_per_weight
from cutline.metrics.left_out import BIASED, LeftOut
from cutline.metrics.outcomes import Outcomes
from cutline.metrics.predictions import NATURAL_CUT, MultiLabel, Predictions
from cutline.metrics.report import Confusion, Report
from cutline.metrics.shares import Sampling
from cutline.metrics.sweep import Curve, Point, Sweep, as_scores

Mode = Literal["flag", "automate", "labels"]


@dataclass(frozen=True)
class Start:
    """Where the slider starts. No threshold means that none gives the file's own predictions."""

    threshold: float | None
    reason: Literal[
        "own predictions", "no such cut", "probability", "margin", "best F1", "everything", "labelled"
    ]


class Analysis:
    """Predictions with no scores: a report and a matrix. Subclasses add the threshold."""

    mode: Mode = "labels"
    has_threshold = False
    positive_share: float | None = None
    """Where the cases have been weighted to a share of positives that is not the file's."""

    def __init__(self, predictions: Predictions, positive: int | None = None) -> None:
        self.predictions = predictions
        self.classes = predictions.classes
        self.weights = predictions.weights
        self.positive = None if positive is None else self.classes[positive]
        self.code = positive
        self.multilabel: MultiLabel | None = None
        self.answers = predictions.answers
        self.is_classless, self.noun = predictions.is_classless, predictions.noun

    @property
    def named_classes(self) -> tuple[str, ...]:
        """Those that a report has a row for."""
        return () if self.is_classless else (self.multilabel or self).classes

    @cached_property
    def is_hit(self) -> Bools:
        return np.asarray(self.answers == self.predictions.truth)

    @property
    def score(self) -> Floats:
        raise InputError("This file has no scores, so there is no threshold to set. Add a score column.")

    @cached_property
    def total(self) -> float:
        total: float = len(self.predictions.truth) if self.weights is None else self.weights.sum().item()
        return total

    @cached_property
    def per_weight(self) -> float:
        """About how many cases a unit of weight is worth, over the whole file. No range rests on it."""
        return cases_per_weight(self.weights)

    @cached_property
    def sampling(self) -> Sampling:
        """Of the rows of `score` and `is_hit`. The labels of one case belong together."""
        sampling, cases = self.predictions.sampling, self.multilabel
        if cases is None or sampling.units is not None:
            return sampling
        return replace(sampling, units=np.arange(len(cases.truth), dtype=np.int32).repeat(len(cases.classes)))

    @cached_property
    def left_out(self) -> LeftOut:
        return LeftOut(self, lambda cases: _analyse(cases, self.mode, self.code))

    @property
    def recall_is_known(self) -> bool:
        """False where being labelled depends on the model's output. Then only the error rate may be."""
        return self.left_out.bias is None

    @cached_property
    def outcomes(self) -> Outcomes:
        """`outcomes.share(figure, thresholds)` has the range and the tests of any figure."""
        return Outcomes(self.score, self.is_hit, self.sampling, self.mode == "automate", self.sweep)

    @cached_property
    def sweep(self) -> Sweep:
        sweep = Sweep.of(self.score, self.is_hit, self.weights, self._recall_base)
        ceilings = None if self.predictions.ceilings is None else np.unique(self.predictions.ceilings)
        return replace(sweep, ceilings=ceilings, bias=self.left_out.bias, money=self._money)

    @property
    def _money(self) -> Sweep | None:
        if (amounts := self.predictions.amounts) is None or not self.recall_is_known:
            return None
        at_stake = amounts if self.weights is None else amounts * self.weights
        return Sweep.of(self.score, self.is_hit, at_stake, self._recall_base and float(at_stake.sum()))

    @property
    def _recall_base(self) -> float | None:
        """What recall is a share of, unless that is the hits."""
        return None

    def reviews(self, curve: Curve) -> Counts:
        """Cases that a person sees."""
        return curve.accepted

    def missed(self, curve: Curve) -> Counts:
        """Cases that end without their true class."""
        return curve.recall_base - curve.hits

    def left(self, curve: Curve) -> Counts:
        """Cases that a lower threshold could still win."""
        return self.missed(curve)

    def at_share(self, positive_share: float | None) -> Analysis:
        """The same classifier, where positives are this share of as many cases."""
        if positive_share is not None:
            require(self.recall_is_known, f"Another share of positives cannot be worked out: {BIASED}.")
            raise InputError(
                "A share of positives applies where one class is flagged, "
                "and the file has cases of it and of others."
            )
        return self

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
        return areas.average_precision(self.sweep) if self.has_threshold else None

    @cached_property
    def roc_auc(self) -> float | None:
        return areas.roc_auc(self.sweep) if self.has_threshold else None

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
        """Each case's answer. One past the last class is none: no prediction, or sent to a person."""
        assert self.answers is not None
        return self.answers

    def answers_under(self, thresholds: Mapping[str, float]) -> Ints:
        """Each case's answer, with a threshold for each class. A class with none goes to a person."""
        answers = self.answers_at(None)
        cuts = np.append(self._cuts(thresholds), self.score.dtype.type(np.nan))
        return np.where(self.score >= cuts[answers], answers, np.intp(len(self.classes)))

    def _cuts(self, thresholds: Mapping[str, float]) -> Floats:
        return as_scores([thresholds.get(label, np.nan) for label in self.classes], self.score)

    def acted_on(self, answers: Ints) -> Bools:
        """The cases that are flagged, or with no positive class, those that get an answer."""
        return np.asarray(answers < len(self.classes) if self.code is None else answers == self.code)

    @property
    def leaves_cases_open(self) -> bool:
        """Whether the matrix has a last column for cases that get no class."""
        return self.mode == "automate" or self.predictions.unanswered is not None

    def confusion(self, threshold: float | None = None) -> Confusion:
        """The matrix over every class, at a threshold or for the file's own predictions."""
        found = Confusion.of(self.classes, self.predictions.truth, self.answers_at(threshold), self.weights)
        review = found.review if self.leaves_cases_open else None
        return replace(found, review=review, by_a_person=self.mode == "automate")

    def report(self, threshold: float | None = None) -> Report:
        """The report over the classes that occur in the truth or the answers."""
        return reporting.report_at(self, threshold)

    def report_under(self, thresholds: Mapping[str, float]) -> Report:
        return reporting.report_under(self, self.answers_under(thresholds), self._cuts(thresholds))


class Flagging(Analysis):
    """Flag the cases of one of two classes."""

    mode: Mode = "flag"
    has_threshold = True
    code: int

    def at_share(self, positive_share: float | None) -> Analysis:
        sweep = self.sweep
        has_both = sweep.hits.total and sweep.errors.total
        if positive_share is None or self.multilabel or not has_both or sweep.bias:
            return super().at_share(positive_share)
        return AtShare(self, positive_share)

    def answers_under(self, thresholds: Mapping[str, float]) -> Ints:
        """A review band: the other class is answered at or below its threshold."""
        yes, no, cuts = self.code, 1 - self.code, self._cuts(thresholds)
        against = self.predictions.unless_unanswered(-self.score)
        return np.select([self.score >= cuts[yes], against >= -cuts[no]], [yes, no], 2)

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
        if corners.bias:
            return Start(self.sweep.shown(np.nextafter(corners.bias.floor, np.inf)), "labelled")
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
        answers = np.asarray(self.accepted(threshold) == self.code).view(np.int8)
        if self.predictions.unanswered is not None:
            answers[self.predictions.unanswered] = 2
        return answers

    def confusion(self, threshold: float | None = None) -> Confusion:
        threshold = self.start.threshold if threshold is None else threshold
        if threshold is None:
            return super().confusion(None)
        (cells,) = self.matrices(np.array([threshold]))
        return Confusion(self.classes, cells[:, :2], cells[:, 2] if self.leaves_cases_open else None)

    def matrices(self, thresholds: Floats) -> Counts:
        """The matrix at each threshold, straight from the sweep."""
        sweep = self.sweep
        curve = sweep.at_each(thresholds)
        cells = [sweep.errors.total - curve.errors, curve.errors, sweep.hits.total - curve.hits, curve.hits]
        matrices = np.stack(cells if self.code else cells[::-1], axis=1).reshape(-1, 2, 2)
        if (blank := self.predictions.unanswered) is None:
            return matrices
        unanswered = [weight_of(blank & (self.predictions.truth == code), self.weights) for code in (0, 1)]
        matrices[:, :, 1 - self.code] = (matrices[:, :, 1 - self.code] - unanswered).clip(0)
        return np.dstack([matrices, np.broadcast_to(unanswered, (len(matrices), 2))])


class AtShare(Flagging):
    """The file's cases, weighted to the share of positives in production."""

    def __init__(self, own: Flagging, positive_share: float) -> None:
        sweep = own.sweep.with_positive_share(positive_share)
        factors = sweep.errors.total / own.sweep.errors.total, sweep.hits.total / own.sweep.hits.total
        weights = np.array(factors)[own.is_hit.view(np.int8)] * (1 if own.weights is None else own.weights)
        counts = own.predictions.counts if own.has_sample_weights else own.weights
        cases = replace(own.predictions, weights=weights, counts=counts, unscored=None, unlabelled=None)
        super().__init__(cases, own.code)
        self.own, self.positive_share, self.sweep, self.start = own, positive_share, sweep, own.start


class Automating(Analysis):
    """Trust the predicted class, or send the case to a person."""

    mode: Mode = "automate"
    has_threshold = True

    def __init__(self, predictions: Predictions) -> None:
        super().__init__(predictions)
        self.answers, self._confidence = predictions.top_answers()

    @property
    def score(self) -> Floats:
        return self._confidence

    @property
    def _recall_base(self) -> float:
        return self.total

    def reviews(self, curve: Curve) -> Counts:
        return curve.total - curve.accepted

    def missed(self, curve: Curve) -> Counts:
        return curve.errors

    def left(self, curve: Curve) -> Counts:
        return self.reviews(curve)

    @cached_property
    def start(self) -> Start:
        return Start(self.sweep.shown(-np.inf), "everything")

    def answers_at(self, threshold: float | None) -> Ints:
        answers = super().answers_at(None)
        if threshold is None:
            return answers
        return np.where(self.accepted(threshold), answers, np.intp(len(self.classes)))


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


def _analyse(predictions: Predictions, mode: Mode, code: int | None) -> Analysis:
    """Other rows of a file, in the same way."""
    if mode == "labels":
        return Analysis(predictions, code)
    return Automating(predictions) if code is None else Flagging(predictions, code)


def _analyse_multilabel(cases: MultiLabel, mode: Mode | None, code: int | None) -> Analysis:
    if mode == "automate":
        raise InputError("Automate mode needs one label a case, and this file has several. Use flag mode.")
    pairs = cases.pooled() if code is None else cases.one_label(code)
    analysis = analyse(pairs, "flag", pairs.classes[1])
    if code is None:
        analysis.multilabel, analysis.positive = cases, None
    return analysis
