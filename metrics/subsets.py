"""The same way of deciding, on some of the cases or with other scores. Each gets the one sweep anew."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cutline.metrics.analysis import Analysis, analyse
from cutline.metrics.arrays import Bools, Floats, Ints
from cutline.metrics.predictions import MultiLabel, Predictions
from cutline.metrics.sweep import LabelBias

RULED = 0.5
"""The threshold of an analysis made by `ruled`."""


@dataclass(frozen=True, eq=False)
class Segments:
    """Each case's value in one column, as a position in `labels`."""

    column: str
    labels: tuple[str, ...]
    codes: Ints
    unscored: Ints | None = None
    """The same for the cases that have no score."""


def _scored(own: Analysis, score: Floats) -> Predictions:
    if own.code is None:
        return replace(own.predictions, predicted=own.answers, confidence=score, scores={})
    return replace(own.predictions, confidence=None, scores={own.code: score})


def _like(own: Analysis, cases: Predictions | MultiLabel) -> Analysis:
    return analyse(cases, None, None if own.code is None or own.multilabel else own.classes[own.code])


def with_score(own: Analysis, score: Floats) -> Analysis:
    """Without the unlabelled cases, whose scores are on the old scale."""
    if (several := own.multilabel) is not None:
        return _like(own, replace(several, scores=score.reshape(several.truth.shape), unlabelled=None))
    return _like(own, replace(_scored(own, score), ceilings=None, unlabelled=None))


def ruled(own: Analysis, accepted: Bools, lowest_cut: float = np.inf) -> Analysis:
    """Accepts just these cases at the threshold `RULED`, so that any rule has the figures of a threshold.

    Where being labelled depends on the score, `lowest_cut` tells whether the rule keeps to labelled scores.
    """
    found = with_score(own, accepted.astype(np.float32))
    found.positive_share = own.positive_share
    if bias := own.left_out.bias:
        found.left_out.bias = LabelBias(RULED / 2 if lowest_cut > bias.floor else np.inf)
    return found


def rows_of_each(codes: Ints, size: int) -> list[Ints]:
    order = np.argsort(codes.astype(np.int16) if size < 2**15 else codes, kind="stable")  # a radix sort
    return np.split(order, np.bincount(codes, minlength=size).cumsum()[:-1])


def parts_of(own: Analysis, codes: Ints, size: int, unscored: Ints | None = None) -> Iterator[Analysis]:
    """For each code, its cases by themselves."""
    gaps = [None] * size if unscored is None else rows_of_each(unscored, size)
    cases = own.multilabel or (_scored(own, own.score) if own.has_threshold else own.predictions)
    for rows, lacking in zip(rows_of_each(codes, size), gaps, strict=True):
        part = _like(own, cases.take(rows, lacking))
        if cases.unlabelled is None:
            part.left_out.bias = own.left_out.bias
        yield part
