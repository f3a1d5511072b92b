"""What a file's rows with no truth, or no score, mean for the figures of the others."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from cutline.metrics.arrays import weight_of
from cutline.metrics.labelling_bias import bias_by_score, is_biased_by_class
from cutline.metrics.outcomes import Outcomes
from cutline.metrics.predictions import Predictions
from cutline.metrics.sweep import LabelBias, Tally

if TYPE_CHECKING:
    from cutline.metrics.analysis import Analysis

BIASED = "whether a case was labelled depends on the model’s output"
WAY_OUT = "Label a random sample of all cases, flagged or not, and use that."
_NEGLIGIBLE = 0.01
"""So few unlabelled cases, as a share of recall's base, move no figure by more than this."""


class LeftOut:
    def __init__(self, analysis: Analysis, alike: Callable[[Predictions], Analysis]) -> None:
        """`alike` analyses other rows of the file in the same way."""
        self._analysis, self._alike = analysis, alike
        self._unlabelled = analysis.predictions.unlabelled

    @cached_property
    def _others(self) -> Analysis:
        assert self._unlabelled is not None
        return self._alike(self._unlabelled.cases)

    @cached_property
    def _finding(self) -> tuple[float, bool] | None:
        """If labelling is biased: the score above which it is not, and whether few cases are at stake."""
        if (found := self._unlabelled) is None:
            return None
        key = self._analysis.mode, self._analysis.code
        if key not in found.findings:
            whole = self._analysis if found.labelled is None else self._alike(found.labelled)
            floor = _floor(whole, self._others)
            few = self._others.total <= _NEGLIGIBLE * _recall_base(whole)
            found.findings[key] = None if floor is None else (floor, few)
        return found.findings[key]

    @cached_property
    def bias(self) -> LabelBias | None:
        if self._unlabelled is None or self._finding is None or self._finding[1]:
            return None
        if not self._analysis.has_threshold or self._unlabelled.labelled is not None:
            return LabelBias(self._finding[0])
        score = self._others.score
        return LabelBias(self._finding[0], Tally.of(score, np.ones(len(score), bool), self._others.weights))

    @property
    def notices(self) -> list[str]:
        return [f"Recall is unknown: {BIASED}. {WAY_OUT}"] if self.bias else []

    @cached_property
    def with_unscored(self) -> Outcomes:
        """With the cases that have no score, which no threshold accepts."""
        analysis, unscored = self._analysis, self._analysis.predictions.unscored
        if unscored is None or not len(unscored.truth) or analysis.multilabel is not None:
            return analysis.outcomes
        never = np.full(len(unscored.truth), -np.inf)
        return analysis.outcomes.with_more(never, unscored.truth == analysis.code, unscored.sampling)

    @cached_property
    def at_worst(self) -> Outcomes:
        """What a promise is tested on.

        Where a few cases went unlabelled because of their scores, each counts as an error and as a missed
        hit. Where many did, only the cases above them count, and only for the error rate.
        """
        outcomes = self.with_unscored
        if self.bias is not None:
            return outcomes.take(outcomes.score > self.bias.floor)
        if self._finding is None or self._analysis.multilabel is not None:
            return outcomes
        score, sampling = self._others.score, self._others.sampling
        is_hit = np.repeat([False, True], len(score))
        return outcomes.with_more(
            np.where(is_hit, -np.inf, np.tile(score, 2)), is_hit, sampling.followed_by(sampling)
        )


def _floor(labelled: Analysis, others: Analysis) -> float | None:
    samplings = [labelled.predictions.sampling, others.predictions.sampling]
    if labelled.has_threshold:
        return bias_by_score([labelled.score, others.score], samplings)
    answers = [labelled.answers_at(None), others.answers_at(None)]
    return -np.inf if is_biased_by_class(answers, len(labelled.classes), samplings) else None


def _recall_base(analysis: Analysis) -> float:
    if analysis.code is None:
        return analysis.total
    return weight_of(analysis.predictions.truth == analysis.code, analysis.weights)
