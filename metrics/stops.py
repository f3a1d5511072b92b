"""The slider's stops: a bounded number of real thresholds, with exact counts at each."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cutline.metrics.analysis import Analysis, Flagging
from cutline.metrics.arrays import Counts, Floats, Ints, count_by
from cutline.metrics.decimals import shortest_between
from cutline.metrics.report import ClassCounts
from cutline.metrics.sweep import Sweep, as_scores

MOST_STOPS = 1500
MATRIX_CLASSES = 10


def choose_stops(sweep: Sweep, most: int = MOST_STOPS, keep: Iterable[float] = ()) -> Floats:
    """Rising thresholds as they are shown, with those in `keep` among them exactly as given.

    A small file gets every threshold. A large one gets a mix that is even in recall, in coverage
    and in score, and denser at the top, where one case moves the error rate most.
    """
    scores = sweep.scores
    if len(scores) > most:
        picks = _spread(sweep, most)
        pairs = zip(picks[:-2].tolist(), picks[1:-1], strict=True)
        corners = sweep.corners
        floor = corners.thresholds[corners.error_rate == np.fmin.reduce(corners.error_rate, initial=1)][-1:]
        # A round number near each pick reads better than the pick's own many digits.
        scores = np.array([*(shortest_between(*pair) for pair in pairs), scores[0], scores[-1], *floor])
    shown = [sweep.shown(score) for score in scores]
    by_counts = {sweep.shown(threshold): threshold for threshold in keep}
    return np.array(
        sorted((dict(zip(shown, shown, strict=True)) | by_counts).values()) or [sweep.above_all()]
    )


def _spread(sweep: Sweep, most: int) -> Floats:
    scores, corners = sweep.scores, sweep.corners
    even = np.linspace(0, 1, most // 4)
    by_recall = (
        corners.thresholds[corners.hits.searchsorted(even * corners.hits[-1])] if sweep.hits.total else []
    )
    low, high = scores[[0, -1]].astype(float)
    by_score = scores.searchsorted(as_scores(low * (1 - even) + high * even, scores)).clip(
        max=len(scores) - 1
    )
    by_rank = (np.linspace(0, 1, most * 3 // 8) * (len(scores) - 1)).astype(int)
    near_top = len(scores) - np.geomspace(1, len(scores), most // 8).astype(int)
    picked = scores[np.concatenate([by_score, by_rank, near_top])]
    return np.unique(np.concatenate([np.asarray(by_recall, scores.dtype), picked]))


@dataclass(frozen=True, eq=False)
class MatrixLayout:
    """Which classes a small matrix shows. The others share its last row and column."""

    codes: Ints
    places: Ints
    """Each class's row."""

    @property
    def size(self) -> int:
        return int(self.places.max()) + 1

    @classmethod
    def of(cls, analysis: Analysis) -> "MatrixLayout":
        classes = len(analysis.classes)
        codes = np.arange(classes)
        if classes > MATRIX_CLASSES:
            support = count_by(analysis.predictions.truth, classes, analysis.weights)
            codes = np.argsort(-support, kind="stable")[: MATRIX_CLASSES // 2]
        places = np.full(classes, len(codes))
        places[codes] = np.arange(len(codes))
        return cls(codes, places)

    def matrix(self, analysis: Analysis, answers: Ints) -> Counts:
        """With a last column for the cases that get no class."""
        size, columns = self.size, np.append(self.places, self.size)[answers]
        cells = self.places[analysis.predictions.truth] * (size + 1) + columns
        return count_by(cells, size * (size + 1), analysis.weights).reshape(size, size + 1)


class CountsByStop:
    """Counts by class at each of some rising thresholds; with none, for the file's own predictions."""

    def __init__(self, analysis: Analysis, thresholds: Floats | None) -> None:
        self._analysis, self._thresholds = analysis, thresholds
        self._stops = 1 if thresholds is None else len(thresholds)
        self._reach: Ints | None = None

    def matrices(self, layout: MatrixLayout) -> Counts:
        """Shape (stops, rows, columns). Cases that get no class are a last column."""
        analysis, size = self._analysis, layout.size
        if isinstance(analysis, Flagging):
            if self._thresholds is None:
                return analysis.confusion().with_review[None]
            return analysis.matrices(self._thresholds)
        rows = layout.places[analysis.predictions.truth]
        columns = np.append(layout.places, size)[analysis.answers_at(None)]
        cells = self._accepted(rows * (size + 1) + columns, size * (size + 1))
        cells = cells.reshape(-1, size, size + 1)[..., :size]
        if not analysis.leaves_cases_open:
            return cells
        review = count_by(rows, size, analysis.weights) - cells.sum(2)
        return np.dstack([cells, np.where(review > analysis.total * 1e-12, review, 0)])

    def by_class(self) -> ClassCounts:
        analysis = self._analysis
        if analysis.multilabel is not None:
            if self._thresholds is None:
                own = analysis.report().counts
                return ClassCounts(own.right[None], own.predicted[None], own.support)
            cases, size = analysis.multilabel.truth.shape
            labels = np.tile(np.arange(size), cases)
            support = count_by(labels * 2 + analysis.is_hit, 2 * size, analysis.weights)[1::2]
        elif isinstance(analysis, Flagging):
            cells = self.matrices(MatrixLayout.of(analysis))
            return ClassCounts(cells.diagonal(0, 1, 2), cells.sum(1)[:, :2], cells[0].sum(1))
        else:
            labels, size = analysis.answers_at(None).astype(np.intp), len(analysis.classes)
            support = count_by(analysis.predictions.truth, size, analysis.weights)
        counts = self._accepted(labels * 2 + analysis.is_hit, 2 * size + 2).reshape(-1, size + 1, 2)[:, :size]
        return ClassCounts(counts[..., 1], counts.sum(2), support)

    def _accepted(self, kinds: Ints, size: int) -> Counts:
        """Shape (stops, size): the accepted cases of each kind."""
        analysis = self._analysis
        if self._thresholds is None:
            return count_by(kinds, size, analysis.weights)[None]
        if self._reach is None:
            self._reach = as_scores(self._thresholds, analysis.score).searchsorted(analysis.score, "right")
        last_accepted = count_by(self._reach * size + kinds, (self._stops + 1) * size, analysis.weights)
        return last_accepted.reshape(-1, size)[:0:-1].cumsum(0)[::-1]
