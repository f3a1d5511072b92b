"""The one sweep behind every curve: sort once, then count at any threshold by binary search.

A case is accepted when `score >= threshold`, so tied scores move together.
"""

from __future__ import annotations

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from cutline.metrics.arrays import Bools, Counts, Floats, Ints, defined, ratio
from cutline.metrics.decimals import shortest_between

_WORTH_A_THREAD = 200_000
_RUN = 2048


def as_scores(thresholds: ArrayLike, like: Floats) -> Floats:
    """Thresholds in the scores' own precision, so that 0.7 accepts a float32 0.7."""
    limit = np.finfo(like.dtype).max
    return np.asarray(np.minimum(np.maximum(np.asarray(thresholds, float), -limit), limit), like.dtype)


@dataclass(frozen=True, eq=False)
class Tally:
    """The sorted scores of one outcome."""

    scores: Floats
    from_top: Counts | None = None
    """With weights: the weight from each position upwards, and a final 0."""

    @classmethod
    def of(cls, scores: Floats, chosen: Bools, weights: Counts | None) -> Tally:
        if weights is None:
            own = np.compress(chosen, scores)
            own.sort()  # several times faster than sorting indices
            return cls(own)
        chosen = chosen & (weights > 0)
        own = np.compress(chosen, scores)
        order = np.argsort(own)
        return cls(own[order], np.append(np.compress(chosen, weights)[order][::-1].cumsum()[::-1], 0))

    @cached_property
    def total(self) -> float:
        total: float = self.weight_from(np.intp(0)).item()
        return total

    def weight_from(self, positions: Any) -> Counts:
        weight: Counts = len(self.scores) - positions if self.from_top is None else self.from_top[positions]
        return weight

    def at_least(self, thresholds: Floats) -> Counts:
        return self.weight_from(self.scores.searchsorted(thresholds, "left"))

    def above(self, thresholds: Floats) -> Counts:
        return self.weight_from(self.scores.searchsorted(thresholds, "right"))

    def at_least_each(self, rising: Floats) -> Counts:
        """As `at_least`, for thresholds that outnumber the scores: each score is looked up among them."""
        below = np.bincount(_positions(rising, self.scores, "right"), minlength=len(rising) + 1)[:-1]
        return self.weight_from(below.cumsum(out=below))

    def ahead_of(self, rising: Floats) -> Floats:
        """The weight above each of these scores, with a tie counting half."""
        firsts = _positions(self.scores, rising, "left")
        ahead = self.weight_from(firsts).astype(float)
        if len(self.scores):
            tied = np.flatnonzero(self.scores.take(firsts, mode="clip") == rising)
            ahead[tied] = (ahead[tied] + self.weight_from(_positions(self.scores, rising[tied], "right"))) / 2
        return ahead

    def distinct(self) -> tuple[Floats, Counts]:
        """Each score that a threshold can accept, rising, with the weight at or above it."""
        first = np.flatnonzero(_starts_a_run(self.scores))
        return self.scores[first], self.weight_from(first)

    def above_only(self, score: float) -> Tally:
        first = self.scores.searchsorted(score, "right")
        return Tally(self.scores[first:], None if self.from_top is None else self.from_top[first:])

    def squared(self, scale: float) -> Tally:
        """With each weight, in multiples of `scale`, squared."""
        assert self.from_top is not None
        squares = np.square(np.diff(self.from_top) / scale)
        return Tally(self.scores, np.append(squares[::-1].cumsum()[::-1], 0))

    def times(self, factor: float) -> Tally:
        return Tally(self.scores, self.weight_from(np.arange(len(self.scores) + 1)) * factor)

    def scaled_to(self, total: float) -> Tally:
        return Tally(self.scores, self.weight_from(np.arange(len(self.scores) + 1)) * (total / self.total))


def _positions(among: Floats, rising: Floats, side: Literal["left", "right"]) -> Ints:
    """As `among.searchsorted(rising)`. A short run of values searches only its own stretch, in the cache."""
    found = np.empty(len(rising), np.intp)
    for start in range(0, len(rising), _RUN):
        run = rising[start : start + _RUN]
        low, high = among.searchsorted(run[[0, -1]], side)
        np.add(among[low:high].searchsorted(run, side), low, out=found[start : start + _RUN])
    return found


def _starts_a_run(rising: Floats) -> Bools:
    starts = np.empty(len(rising), bool)
    starts[:1] = rising[:1] > -np.inf
    np.not_equal(rising[1:], rising[:-1], out=starts[1:])
    return starts


@dataclass(frozen=True, eq=False)
class LabelBias:
    """The labelled cases are no fair sample of all, so nothing is known of the cases that are left out."""

    floor: float
    """Above this score they are all the cases or a fair sample of them, and so tell the error rate."""
    unlabelled: Tally | None = None
    """The scores of the other cases, where they are known."""


@dataclass(frozen=True, eq=False)
class Curve:
    """Accepted hits and errors at several thresholds. Undefined and unknown rates are NaN."""

    thresholds: Floats
    hits: Counts
    errors: Counts
    recall_base: float
    total: float
    all_errors: float
    """The cases that are errors if accepted: negatives, or wrong predictions."""
    bias: LabelBias | None = None
    money: Curve | None = None
    """The same points by amount, where they are not those of the file, as in a bootstrap."""

    @cached_property
    def accepted(self) -> Counts:
        return self.hits + self.errors

    @cached_property
    def error_rate(self) -> Floats:
        return self._of_the_accepted(self.errors)

    @property
    def precision(self) -> Floats:
        return self._of_the_accepted(self.hits)

    @property
    def recall(self) -> Floats:
        return self._unless_biased(ratio(self.hits, self.recall_base))

    @property
    def coverage(self) -> Floats:
        if self.bias is None or (others := self.bias.unlabelled) is None:
            return self._unless_biased(ratio(self.accepted, self.total))
        return ratio(self.accepted + others.at_least(self.thresholds), self.total + others.total)

    @property
    def specificity(self) -> Floats:
        return self._unless_biased(ratio(self.all_errors - self.errors, self.all_errors))

    @property
    def npv(self) -> Floats:
        """Of the cases that are not accepted, the share that would have been errors."""
        return self._unless_biased(
            ratio(self.all_errors - self.errors, self.total - self.accepted).clip(0, 1)
        )

    @property
    def lift(self) -> Floats:
        return self._unless_biased(ratio(self.precision * self.total, self.total - self.all_errors))

    def f_beta(self, beta: float = 1.0) -> Floats:
        return self._unless_biased(
            ratio((1 + beta**2) * self.hits, beta**2 * self.recall_base + self.accepted)
        )

    def _of_the_accepted(self, part: Counts) -> Floats:
        rates = ratio(part, self.accepted)
        return rates if self.bias is None else np.where(self.thresholds > self.bias.floor, rates, np.nan)

    def _unless_biased(self, rates: Floats) -> Floats:
        return rates if self.bias is None else rates * np.nan

    def take(self, index: Any) -> Curve:
        return replace(
            self, thresholds=self.thresholds[index], hits=self.hits[index], errors=self.errors[index]
        )


@dataclass(frozen=True)
class Point:
    """What one threshold gives. A rate is None where it is undefined or unknown."""

    threshold: float
    recall: float | None
    error_rate: float | None
    coverage: float | None
    precision: float | None
    f1: float | None
    hits: float
    misses: float
    """Accepted cases that are wrong, under the name that the JSON gives them."""
    specificity: float | None
    npv: float | None
    lift: float | None
    amount_recall: float | None = None
    """Recall, with each case counted by its amount."""

    @property
    def errors(self) -> float:
        return self.misses


@dataclass(frozen=True, eq=False)
class Sweep:
    """Hits and errors by score."""

    hits: Tally
    errors: Tally
    recall_base: float
    """All positives in flag mode, all cases in automate mode."""
    ceilings: Floats | None = None
    """In a summary: the top of each range of scores, rising."""
    bias: LabelBias | None = None
    money: Sweep | None = None
    """The same cases, each weighted by its amount."""

    @classmethod
    def of(
        cls, scores: Floats, is_hit: Bools, weights: Counts | None = None, recall_base: float | None = None
    ) -> Sweep:
        """Sweep one entry a case. Recall is a share of the hits unless another base is given."""

        def tally(chosen: Bools) -> Tally:
            return Tally.of(scores, chosen, weights)

        if len(scores) > _WORTH_A_THREAD:
            with ThreadPoolExecutor(2) as pool:
                hits, errors = pool.map(tally, (is_hit, ~is_hit))
        else:
            hits, errors = tally(is_hit), tally(~is_hit)
        return cls(hits, errors, hits.total if recall_base is None else recall_base)

    @property
    def total(self) -> float:
        return self.hits.total + self.errors.total

    @cached_property
    def scores(self) -> Floats:
        """Each distinct score that a threshold can accept, rising."""
        both = np.concatenate([self.hits.scores, self.errors.scores])
        both.sort(kind="stable")  # a merge, since both halves are sorted
        return both[_starts_a_run(both)]

    @cached_property
    def curve(self) -> Curve:
        """Every point that a threshold gives, from the highest threshold down."""
        scores = self.scores
        curve = self.curve_of(scores, self.hits.at_least_each(scores), self.errors.at_least_each(scores))
        return curve.take(slice(None, None, -1))

    @cached_property
    def corners(self) -> Curve:
        """The points where recall rises, from the highest threshold down."""
        scores, hits = self.hits.distinct()
        curve = self.curve_of(scores, hits, self.errors.at_least(scores))
        return curve.take(slice(None, None, -1))

    def at_each(self, thresholds: ArrayLike) -> Curve:
        cuts = as_scores(thresholds, self.hits.scores)
        return self.curve_of(cuts, self.hits.at_least(cuts), self.errors.at_least(cuts))

    def curve_of(self, thresholds: Floats, hits: Counts, errors: Counts) -> Curve:
        return Curve(thresholds, hits, errors, self.recall_base, self.total, self.errors.total, self.bias)

    def at(self, threshold: float) -> Point:
        """The point at a threshold, which stays as given."""
        one = self.at_each([threshold])
        rates = ("recall", "error_rate", "coverage", "precision", "specificity", "npv", "lift")
        return Point(
            float(threshold),
            f1=defined(one.f_beta()[0]),
            hits=one.hits.item(),
            misses=one.errors.item(),
            amount_recall=defined(self.money.at_each([threshold]).recall[0]) if self.money else None,
            **{name: defined(getattr(one, name)[0]) for name in rates},
        )

    def shown(self, threshold: Any) -> float:
        """The shortest decimal that gives the same counts as this threshold."""
        cut = as_scores(threshold, self.hits.scores)
        below: Any = -np.inf
        upper: Any = np.inf
        for scores in (self.hits.scores, self.errors.scores):
            position = scores.searchsorted(cut)
            below = max(below, scores[position - 1]) if position else below
            upper = min(upper, scores[position]) if position < len(scores) else upper
        if upper == np.inf:
            return self.above_all()
        if self.ceilings is not None and (position := self.ceilings.searchsorted(upper)):
            below = max(below, self.ceilings[position - 1])
        if self.bias is not None and upper > self.bias.floor:
            below = max(below, self.bias.floor)
        return shortest_between(float(below), upper)

    def above_all(self) -> float:
        """A threshold that accepts nothing."""
        ranked = (self.hits.scores, self.errors.scores, self.ceilings)
        top: Any = max(scores[-1] for scores in ranked if scores is not None and len(scores))
        return 0.0 if top == -np.inf else max(math.floor(top) + 1.0, float(np.nextafter(top, np.inf)))

    def spans_a_range(self, scores: Floats) -> Bools:
        """Whether each of these scores stands for several, as in a summary."""
        if self.ceilings is None:
            return np.zeros(len(scores), bool)
        wide: Bools = self.ceilings[self.ceilings.searchsorted(scores)] > scores
        return wide

    def cuts_a_range(self, threshold: float) -> bool:
        """Whether a summary lacks the exact counts at this threshold."""
        below = self.scores[: self.scores.searchsorted(threshold)][-1:]
        return self.ceilings is not None and bool(
            (self.ceilings[self.ceilings.searchsorted(below)] >= threshold).any()
        )

    def with_positive_share(self, positive_share: float) -> Sweep:
        """The same classifier in flag mode, where positives are this share of as many cases."""
        positives = self.total * positive_share
        hits, errors = self.hits.scaled_to(positives), self.errors.scaled_to(self.total - positives)
        money = self.money
        if money is not None:
            by_amount = money.hits.times(hits.total / self.hits.total)
            wrongly = money.errors.times(errors.total / self.errors.total)
            money = replace(money, hits=by_amount, errors=wrongly, recall_base=by_amount.total)
        return replace(self, hits=hits, errors=errors, recall_base=hits.total, money=money)
