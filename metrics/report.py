"""The classification report and the confusion matrix, as functions of counts."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from cutline.metrics.arrays import Counts, Floats, Ints, count_by, defined, ratio, share
from cutline.metrics.intervals import FEW_CASES, f1_interval, wilson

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
        return Confusion(labels, self.counts[np.ix_(codes, codes)], review, self.by_a_person)


@dataclass(frozen=True)
class ClassRow:
    """One class of a report. Intervals are 95%, and None where the figure is 0/0."""

    label: str
    precision: float
    recall: float
    f1: float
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
    per_weight: float = 1.0
    samples_average: Rates[Floats] | None = None

    @classmethod
    def of(cls, confusion: Confusion, per_weight: float = 1.0) -> Report:
        counts = confusion.class_counts
        right, total = counts.right.sum().item(), counts.support.sum().item()
        return cls(confusion.labels, counts, right, total, confusion, per_weight)

    @cached_property
    def classes(self) -> tuple[ClassRow, ...]:
        right, predicted, support = self.counts.right, self.counts.predicted, self.counts.support
        intervals = (
            wilson(right, predicted, self.per_weight),
            wilson(right, support, self.per_weight),
            f1_interval(right, predicted + support - right, self.per_weight),
        )
        columns = [
            self.labels,
            *(figures.tolist() for figures in (*self.counts.rates(), support, predicted, right)),
            *([_interval(*ends) for ends in zip(*interval, strict=True)] for interval in intervals),
            (support * self.per_weight < FEW_CASES).tolist(),
        ]
        return tuple(ClassRow(*row) for row in zip(*columns, strict=True))

    @cached_property
    def averages(self) -> dict[str, Rates[float]]:
        averages = self.counts.averages()
        if self.samples_average is not None:
            averages["samples"] = self.samples_average
        return {name: Rates(*map(float, rates)) for name, rates in averages.items()}

    @property
    def accuracy(self) -> float:
        return self.right / self.total

    @property
    def accuracy_interval(self) -> tuple[float, float]:
        low, high = wilson(self.right, self.total, self.per_weight)
        return float(low), float(high)

    @property
    def balanced_accuracy(self) -> float | None:
        """The mean recall of the classes that occur."""
        occurs = self.counts.support > 0
        return share(self.counts.rates().recall[occurs].sum(), int(occurs.sum()))

    @property
    def mcc(self) -> float | None:
        """Matthews' correlation. No class counts as one more answer, which is never right."""
        if self.confusion is None:
            return None
        true = self.counts.support / self.total
        answered = self.confusion.with_review.sum(0) / self.total
        if min(np.count_nonzero(true), np.count_nonzero(answered)) < 2:
            return None
        spread = (1 - true @ true) * (1 - answered @ answered)
        return defined(ratio(self.accuracy - true @ answered[: len(true)], np.sqrt(max(spread, 0))))

    def specificity(self, positive: str | None) -> float | None:
        """The share of the other classes' cases that are not taken for the positive class."""
        if positive is None or self.confusion is None:
            return None
        own = np.array([label == positive for label in self.labels])
        negatives = self.counts.support[~own].sum()
        return share(negatives - (self.counts.predicted - self.counts.right)[own].sum(), negatives)

    @property
    def commonest(self) -> tuple[str, float]:
        """The commonest class, and the accuracy of always answering it."""
        code = int(self.counts.support.argmax())
        return self.labels[code], float(self.counts.support[code] / self.total)


def _interval(low: float, high: float) -> tuple[float, float] | None:
    return None if np.isnan(low) else (float(low), float(high))
