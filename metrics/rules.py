"""A threshold for each value of a column, or for each label, as a decision keeps it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Bools, Floats
from cutline.metrics.subsets import Segments, ruled
from cutline.metrics.sweep import as_scores


@dataclass(frozen=True)
class Rule:
    column: str | None
    """None where a case has several labels, and each has its threshold."""
    thresholds: Mapping[str, float | None]
    """None accepts nothing."""
    shared: float | None
    """For every segment that is not listed."""

    def __hash__(self) -> int:
        return hash((self.column, self.shared, *self.thresholds.items()))

    def cuts(self, labels: Sequence[str]) -> Floats:
        """NaN accepts nothing."""
        return np.array([self.thresholds.get(label, self.shared) for label in labels], float)

    def accepted(self, own: Analysis, segments: Segments | None) -> Bools:
        """`segments` are those of `column`."""
        score, several = own.score, own.multilabel
        if segments is None:
            assert several is not None
            return np.ravel(
                score.reshape(several.truth.shape) >= as_scores(self.cuts(several.classes), score)
            )
        cuts = as_scores(self.cuts(segments.labels), score)[segments.codes]
        return np.ravel(score.reshape(len(cuts), -1) >= cuts[:, None])

    @property
    def lowest(self) -> float:
        return min(
            (cut for cut in (*self.thresholds.values(), self.shared) if cut is not None), default=np.inf
        )

    def applied_to(self, own: Analysis, segments: Segments | None) -> Analysis:
        """To be read at the threshold `subsets.RULED`."""
        return ruled(own, self.accepted(own, segments), self.lowest)
