"""Hits and errors by score, with the evidence behind any figure at any threshold."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cutline.metrics.arrays import Bools, Floats, ratio
from cutline.metrics.recent import Recent
from cutline.metrics.shares import ERROR, HIT, MISSED, PASSED, Cells, Sampling, Share
from cutline.metrics.sweep import Sweep, Tally, as_scores
from cutline.metrics.unit_products import unit_products

FIGURES = {
    "error_rate": ([ERROR], [HIT]),
    "precision": ([HIT], [ERROR]),
    "recall": ([HIT], [MISSED]),
    "specificity": ([PASSED], [ERROR]),
    "npv": ([PASSED], [MISSED]),
    "coverage": ([HIT, ERROR], [MISSED, PASSED]),
    "jaccard": ([HIT], [ERROR, MISSED]),
}
"""Each figure's part, and the rest of its whole."""
OF_THE_ACCEPTED = ("error_rate", "precision")
_TELLING_UNITS, _TELLING_DEPTH = 20, 100
_TELLING_ROWS = 20_000


def share_of(cells: Cells, figure: str, *, recall_of_all: bool) -> Share:
    part, rest = FIGURES[figure]
    return cells.share(part, [ERROR, MISSED, PASSED] if figure == "recall" and recall_of_all else rest)


@dataclass(frozen=True, eq=False)
class Outcomes:
    """An entry for each row, and their sweep."""

    score: Floats
    is_hit: Bools
    sampling: Sampling
    recall_of_all: bool
    """Whether recall is a share of all cases, as in automate mode."""
    sweep: Sweep

    @classmethod
    def of(cls, score: Floats, is_hit: Bools, sampling: Sampling, *, recall_of_all: bool = False) -> Outcomes:
        sweep = Sweep.of(score, is_hit, sampling.weights)
        sweep = replace(sweep, recall_base=sweep.total) if recall_of_all else sweep
        return cls(score, is_hit, sampling, recall_of_all, sweep)

    def take(self, rows: Any) -> Outcomes:
        own = self.score[rows], self.is_hit[rows], self.sampling.take(rows)
        return self._with_ranges(Outcomes.of(*own, recall_of_all=self.recall_of_all))

    def with_more(self, score: Floats, is_hit: Bools, sampling: Sampling) -> Outcomes:
        """With further rows of the same file."""
        rows = np.append(self.score, score.astype(self.score.dtype)), np.append(self.is_hit, is_hit)
        more = Outcomes.of(*rows, self.sampling.followed_by(sampling), recall_of_all=self.recall_of_all)
        return self._with_ranges(more)

    def _with_ranges(self, other: Outcomes) -> Outcomes:
        return replace(other, sweep=replace(other.sweep, ceilings=self.sweep.ceilings, bias=self.sweep.bias))

    def share(self, figure: str, thresholds: ArrayLike) -> Share:
        """One of `FIGURES` at each threshold. It is NaN where the labels cannot tell."""
        share = share_of(self.cells(thresholds), figure, recall_of_all=self.recall_of_all)
        if (bias := self.sweep.bias) is None:
            return share
        return share.where((as_scores(thresholds, self.score) > bias.floor) & (figure in OF_THE_ACCEPTED))

    def cells(self, thresholds: ArrayLike) -> Cells:
        sweep, sampling, cuts = self.sweep, self.sampling, as_scores(thresholds, self.score)
        tallies = sweep.hits, sweep.errors
        accepted = [tally.at_least(cuts) for tally in tallies]
        left = [tally.total - own for tally, own in zip(tallies, accepted, strict=True)]
        totals = np.stack([*accepted, *left], -1)
        if sampling.is_independent:
            return Cells(totals)
        products = self._products_of_rows(cuts) if sampling.units is None else self._products_of_units(cuts)
        least = np.broadcast_to(self.least_lumps, totals.shape)
        return Cells(totals / sampling.scale, products, least, sampling.unevenness, errors_are_sized=True)

    @cached_property
    def least_lumps(self) -> Floats:
        """For each kind of case: how much one more unit may bring, even where none has yet."""
        errors, hits = self.sampling.typical_weight(self.is_hit.view(np.int8), 2)
        return np.array([hits, max(errors, self.errors_of_a_unit), hits, errors])

    @cached_property
    def errors_of_a_unit(self) -> float:
        """Errors may come in far larger units than hits do. The first units to err show how large, once
        they are followed some way down the ranking."""
        top = self.sweep.errors.scores[-_TELLING_ROWS:]
        if self.sampling.units is None or not len(top):
            return 0.0
        rows = np.flatnonzero(~self.is_hit & (self.score >= top[0]))
        rows = rows[np.argpartition(-self.score[rows], min(len(rows), _TELLING_ROWS) - 1)[:_TELLING_ROWS]]
        rows = rows[np.argsort(-self.score[rows])]
        _, firsts, units = np.unique(self.sampling.units[rows], return_index=True, return_inverse=True)
        entries = self.score[rows[np.sort(firsts)]]
        deep_enough = self.score[rows] >= (
            entries[_TELLING_DEPTH] if len(entries) > _TELLING_DEPTH else -np.inf
        )
        weights = deep_enough * (1.0 if self.sampling.weights is None else self.sampling.weights[rows])
        is_early = self.score[rows[firsts]] >= entries[:_TELLING_UNITS][-1]
        lumps = np.bincount(units, weights)[is_early] / self.sampling.scale
        return float(np.nan_to_num(ratio(lumps @ lumps, lumps.sum())))

    @cached_property
    def _squares(self) -> list[Tally]:
        sampling, weights = self.sampling, self.sampling.weights
        if weights is not None and weights.dtype.kind == "f" and sampling.counts is None:  # already in order
            return [tally.squared(sampling.scale) for tally in (self.sweep.hits, self.sweep.errors)]
        return [Tally.of(self.score, side, sampling.squares) for side in (self.is_hit, ~self.is_hit)]

    def _products_of_rows(self, cuts: Floats) -> Floats:
        accepted = [tally.at_least(cuts) for tally in self._squares]
        left = [tally.total - own for tally, own in zip(self._squares, accepted, strict=True)]
        squares = np.stack([*accepted, *left], -1) * (1.0 if self.sampling.is_known else np.nan)
        return np.asarray(squares[..., None] * np.eye(4))

    @cached_property
    def _recent(self) -> Recent:
        return Recent(4)

    def _products_of_units(self, cuts: Floats) -> Floats:
        key = np.shape(cuts), cuts.tobytes()
        return self._recent(key, lambda: unit_products(self.score, self.is_hit, self.sampling, cuts))
