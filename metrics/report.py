"""The classification report and the confusion matrix, as functions of counts."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from cutline.metrics.arrays import (
    Bools,
    Counts,
    Floats,
    Ints,
    count_by,
    defined,
    ratio,
    renumbered,
    share,
    weight_of,
)
from cutline.metrics.intervals import FEW_CASES, f1_from
from cutline.metrics.outcomes import FIGURES
from cutline.metrics.predictions import MultiLabel
from cutline.metrics.shares import ERROR, HIT, MISSED, SIDES, Cells, Sampling, Share, kinds_of

T = TypeVar("T")


class Rates(NamedTuple, Generic[T]):
    precision: T
    recall: T
    f1: T


@dataclass(frozen=True, eq=False)
class ClassCounts:
    """Counts with classes along the last axis. Leading axes, if any, are thresholds."""

    right: Counts
    predicted: Counts
    support: Counts

    def rates(self, zero_division: float = 0.0) -> Rates[Floats]:
        raw = (
            ratio(self.right, self.predicted),
            ratio(self.right, self.support),
            ratio(2 * self.right, self.predicted + self.support),
        )
        return Rates(*(np.nan_to_num(rate, nan=zero_division) for rate in raw))

    def averages(self, zero_division: float = 0.0) -> dict[str, Rates[Floats]]:
        rates = self.rates(zero_division)
        pooled = ClassCounts(self.right.sum(-1), self.predicted.sum(-1), self.support.sum(-1))
        return {
            "macro": mean_rates(rates, np.ones_like(self.support)),
            "weighted": mean_rates(rates, self.support),
            "micro": pooled.rates(zero_division),
        }

    def take(self, index: object) -> ClassCounts:
        return ClassCounts(*(counts[..., index] for counts in (self.right, self.predicted, self.support)))  # type: ignore[index]


def mean_rates(rates: Rates[Floats], weights: Counts) -> Rates[Floats]:
    """Weighted means over the last axis that leave out NaN, as scikit-learn's do."""

    def mean(rate: Floats) -> Floats:
        known = ~np.isnan(rate)
        used = np.where((known * weights).sum(-1, keepdims=True) > 0, known * weights, known)
        return ratio((np.nan_to_num(rate) * used).sum(-1), used.sum(-1))

    return Rates(*map(mean, rates))


@dataclass(frozen=True, eq=False)
class Confusion:
    """Rows are true classes and columns predicted ones."""

    labels: tuple[str, ...]
    counts: Counts
    review: Counts | None = None
    """The cases of each true class that get no class."""
    by_a_person: bool = False
    """Whether those go to a person, as in automate mode. Otherwise they have no prediction."""
    is_fair: bool = True
    """False where the labelled cases are no fair sample, so that a cell says nothing of its row."""

    @classmethod
    def of(cls, labels: tuple[str, ...], truth: Ints, answers: Ints, weights: Counts | None) -> Confusion:
        """An answer one past the last class is no class."""
        size = len(labels)
        cells = truth.astype(np.intp) * (size + 1) + answers
        counts = count_by(cells, size * (size + 1), weights).reshape(size, size + 1)
        return cls(labels, counts[:, :-1], counts[:, -1])

    @property
    def class_counts(self) -> ClassCounts:
        support = self.counts.sum(1) + (0 if self.review is None else self.review)
        return ClassCounts(self.counts.diagonal(), self.counts.sum(0), support)

    @property
    def with_review(self) -> Counts:
        """The counts, with the cases that get no class as a last column where there is one."""
        return self.counts if self.review is None else np.column_stack([self.counts, self.review])

    def take(self, codes: Ints) -> Confusion:
        labels = tuple(self.labels[code] for code in codes)
        review = None if self.review is None else self.review[codes]
        return Confusion(labels, self.counts[np.ix_(codes, codes)], review, self.by_a_person, self.is_fair)


@dataclass(frozen=True)
class ClassRow:
    """One class of a report. Intervals are 95%, and None for 0/0. An unknown figure is None."""

    label: str
    precision: float | None
    recall: float | None
    f1: float | None
    support: float
    predicted: float
    right: float
    precision_interval: tuple[float, float] | None
    recall_interval: tuple[float, float] | None
    f1_interval: tuple[float, float] | None
    few_cases: bool

    @property
    def note(self) -> str:
        """Why a figure is undefined or unsure, or nothing."""
        if self.recall is None:
            return "unknown: the labelled cases are no fair sample"
        if not self.support:
            return "no true cases: recall is 0/0"
        if not self.predicted:
            return "never predicted: precision is 0/0"
        return "few cases" if self.few_cases else ""


@dataclass(frozen=True, eq=False)
class Report:
    """The figures at one threshold. With several labels a case there is no confusion matrix."""

    labels: tuple[str, ...]
    counts: ClassCounts
    right: float
    """Cases that are wholly right. One that goes to a person is not."""
    total: float
    confusion: Confusion | None
    samples_average: Rates[Floats] | None = None
    evidence: tuple[Cells, Share] | None = None
    """Unless cases are independent: what the ranges of the classes, and of accuracy, rest on."""
    known: Bools | None = None
    """Where the labelled cases are no fair sample: the classes whose precision is known. Nothing else is."""

    @classmethod
    def of(cls, confusion: Confusion) -> Report:
        counts = confusion.class_counts
        return cls(
            confusion.labels, counts, counts.right.sum().item(), counts.support.sum().item(), confusion
        )

    def without_classes(self) -> Report:
        none = np.empty(0, int)
        evidence = self.evidence and (self.evidence[0].take(none), self.evidence[1])
        known = None if self.known is None else self.known[none]
        return Report((), self.counts.take(none), self.right, self.total, None, None, evidence, known)

    @cached_property
    def classes(self) -> tuple[ClassRow, ...]:
        right, predicted, support = self.counts.right, self.counts.predicted, self.counts.support
        cells = Cells(np.stack([right, predicted - right, support - right], -1))
        cells = cells if self.evidence is None else self.evidence[0]
        known: tuple[Any, ...] = (
            (True, True, True) if self.known is None else (self.known & (predicted > 0), False, False)
        )
        precision, recall, jaccard = (
            cells.share(*FIGURES[figure]).where(own)
            for figure, own in zip(("precision", "recall", "jaccard"), known, strict=True)
        )
        rates = (np.where(own, rate, np.nan) for own, rate in zip(known, self.counts.rates(), strict=True))
        intervals = precision.interval(), recall.interval(), f1_from(jaccard.interval())
        columns = [
            self.labels,
            *(list(map(defined, rate.tolist())) for rate in rates),
            *(figures.tolist() for figures in (support, predicted, right)),
            *([_interval(*ends) for ends in zip(*interval, strict=True)] for interval in intervals),
            ((support == 0) | (cells.share(*FIGURES["recall"]).cases.round(6) < FEW_CASES)).tolist(),
        ]
        return tuple(ClassRow(*row) for row in zip(*columns, strict=True))

    @cached_property
    def averages(self) -> dict[str, Rates[float | None]]:
        averages = self.counts.averages() if self.labels else {}
        if self.samples_average is not None:
            averages["samples"] = self.samples_average
        return {name: Rates(*map(self._if_known, rates)) for name, rates in averages.items()}

    def _if_known(self, figure: Any) -> float | None:
        return None if self.known is not None or figure is None else float(figure)

    @property
    def accuracy(self) -> float | None:
        return self._if_known(self.right / self.total)

    @property
    def accuracy_interval(self) -> tuple[float, float] | None:
        right = Share.of(self.right, self.total) if self.evidence is None else self.evidence[1]
        return _interval(*right.where(self.known is None).interval())

    @property
    def balanced_accuracy(self) -> float | None:
        """The mean recall of the classes that occur."""
        occurs = self.counts.support > 0
        return self._if_known(share(self.counts.rates().recall[occurs].sum(), int(occurs.sum())))

    @property
    def mcc(self) -> float | None:
        """Matthews' correlation. No class counts as one more answer, which is never right."""
        if self.confusion is None or self.accuracy is None:
            return None
        true = self.counts.support / self.total
        answered = self.confusion.with_review.sum(0) / self.total
        if min(np.count_nonzero(true), np.count_nonzero(answered)) < 2:
            return None
        spread = (1 - true @ true) * (1 - answered @ answered)
        return defined(ratio(self.accuracy - true @ answered[: len(true)], np.sqrt(max(spread, 0))))

    def specificity(self, positive: str | None) -> float | None:
        """The share of the other classes' cases that are not taken for the positive class."""
        if positive is None or self.confusion is None or self.known is not None:
            return None
        own = np.array([label == positive for label in self.labels])
        negatives = self.counts.support[~own].sum()
        return share(negatives - (self.counts.predicted - self.counts.right)[own].sum(), negatives)

    @property
    def commonest(self) -> tuple[str, float]:
        """The commonest class, and the accuracy of always answering it."""
        code = int(self.counts.support.argmax())
        return self.labels[code], float(self.counts.support[code] / self.total)


def class_cells(truth: Ints, answers: Ints, size: int, sampling: Sampling) -> Cells:
    """For each class: its hits, the errors that are answered with it, and its missed cases."""
    is_wrong = truth != answers
    mistaken = np.flatnonzero(is_wrong & (answers < size))
    kinds = np.append(is_wrong.view(np.int8) * np.int8(MISSED), np.full(len(mistaken), ERROR, np.int8))
    twice = sampling.followed_by(sampling.take(mistaken))
    cells = twice.cells(np.append(truth, answers[mistaken]), size, kinds, SIDES[:3])
    if cells.least_lumps is None:
        return cells
    typical, support = sampling.typical_weight(truth, size), cells.totals[:, HIT] + cells.totals[:, MISSED]
    # The next error may be a case of any other class, and those may weigh far more.
    others = ratio(typical @ support - typical * support, support.sum() - support)
    least = np.column_stack([typical, np.nan_to_num(others), typical])
    return replace(cells, least_lumps=least, unevenness=sampling.unevenness)


def report_of_labels(cases: MultiLabel, answers: Bools) -> Report:
    tables = (answers & cases.truth, answers, cases.truth)
    weights = np.ones(len(answers), int) if cases.weights is None else cases.weights
    by_label = ClassCounts(*(np.einsum("i,ij->j", weights, table) for table in tables))
    # Cases with the same three counts have the same rates, and there are few such kinds.
    counted = [np.einsum("ij->i", table, dtype=np.int16, casting="unsafe") for table in tables]
    shape = tuple(int(own.max(initial=0)) + 1 for own in counted)
    found, alike = renumbered(np.ravel_multi_index(counted, shape))
    by_case = ClassCounts(*np.unravel_index(found, shape))
    is_right = (counted[0] == counted[1]) & (counted[0] == counted[2])
    evidence, sampling = None, Sampling(cases.weights, cases.units, cases.counts)
    if not sampling.is_independent:
        rows, labels = np.indices(answers.shape, np.int32).reshape(2, -1)
        kinds = kinds_of(cases.truth, answers).ravel()
        evidence = sampling.take(rows).cells(labels, len(cases.classes), kinds), sampling.share(is_right)
    right, samples = (
        weight_of(is_right, weights),
        mean_rates(by_case.rates(), count_by(alike, len(found), cases.weights)),
    )
    return Report(cases.classes, by_label, right, weights.sum().item(), None, samples, evidence)


def _interval(low: Any, high: Any) -> tuple[float, float] | None:
    return None if np.isnan(low) else (float(low), float(high))
