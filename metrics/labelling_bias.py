"""Whether being labelled depends on the score, as where only flagged cases are ever looked at."""

from __future__ import annotations

from typing import Any

import numpy as np

from cutline.metrics.arrays import Counts, Floats, Ints, count_by, ratio
from cutline.metrics.shares import Sampling
from cutline.metrics.sweep import Tally

_BEYOND_CHANCE = 13.5
"""For the largest G statistic over the cuts. Labels drawn at random pass it in under 1% of files."""
_PLACES = np.concatenate([np.linspace(0, 1, 11), 0.5 ** np.arange(4, 24), 1 - 0.5 ** np.arange(4, 24)])


def bias_by_score(scores: list[Floats], samplings: list[Sampling]) -> float | None:
    """For the labelled rows and the others: the score above which the two are alike, unless they all are."""
    labelled, others = (
        Tally.of(score, _counts(sampling, len(score)) > 0, _cases(sampling))
        for score, sampling in zip(scores, samplings, strict=True)
    )
    inflation, floor = _inflation(samplings, [len(score) for score in scores]), None
    while (cut := _sharpest_change(labelled, others, inflation)) is not None:
        floor, labelled, others = cut, labelled.above_only(cut), others.above_only(cut)
    if floor is not None and not len(labelled.scores):
        return np.inf
    return floor


def is_biased_by_class(answers: list[Ints], classes: int, samplings: list[Sampling]) -> bool:
    """The same for predictions with no scores: whether some answer is labelled more often than the rest."""
    labelled, others = (
        count_by(own, classes + 1, _counts(sampling, len(own)))
        for own, sampling in zip(answers, samplings, strict=True)
    )
    evidence = _g_statistic(labelled, others, labelled.sum(), others.sum()).max()
    inflation = _inflation(samplings, [len(own) for own in answers])
    return bool(evidence / inflation > _BEYOND_CHANCE + 2 * np.log(max(classes / 10, 1)))


def _cases(sampling: Sampling) -> Counts | None:
    weights = sampling.weights
    return weights if weights is not None and weights.dtype.kind == "i" else sampling.counts


def _counts(sampling: Sampling, rows: int) -> Counts:
    """Cases a row. One of no weight stands for none, as where the labelled ones are weighted up."""
    cases = _cases(sampling)
    counts = np.ones(rows, np.int64) if cases is None else cases
    return counts if sampling.weights is None else counts * (sampling.weights > 0)


def _inflation(samplings: list[Sampling], sizes: list[int]) -> float:
    """How many times further chance goes, where whole units are labelled or not."""
    first, second = (sampling.units for sampling in samplings)
    if first is None or second is None:
        return 1.0
    units = int(max(first.max(), second.max())) + 1
    labelled, others = (
        count_by(own, units, _counts(sampling, size))
        for own, sampling, size in zip((first, second), samplings, sizes, strict=True)
    )
    share = labelled.sum() / (labelled.sum() + others.sum())
    gaps = labelled * (1 - share) - others * share
    return float(np.fmax(ratio(gaps @ gaps, labelled.sum() * (1 - share)), 1))


def _sharpest_change(labelled: Tally, others: Tally, inflation: float) -> Any:
    """The score above which the share that is labelled changes most clearly, if beyond chance."""
    if not len(labelled.scores) or not len(others.scores):
        return None
    cuts = [tally.scores[(_PLACES * (len(tally.scores) - 1)).astype(int)] for tally in (labelled, others)]
    just_below = others.scores[: others.scores.searchsorted(labelled.scores[0])][-1:]
    tried = np.unique(np.concatenate([*cuts, just_below]))
    evidence = _g_statistic(labelled.above(tried), others.above(tried), labelled.total, others.total)
    return tried[evidence.argmax()] if evidence.max() / inflation > _BEYOND_CHANCE else None


def _g_statistic(labelled: Counts, others: Counts, all_labelled: float, all_others: float) -> Floats:
    """For each of some parts of the file, against the rest of it."""
    seen = np.array([[labelled, others], [all_labelled - labelled, all_others - others]], float)
    expected = seen.sum(0, keepdims=True) * seen.sum(1, keepdims=True) / (all_labelled + all_others)
    return np.asarray(2 * (seen * np.log(np.where(seen > 0, ratio(seen, expected), 1))).sum((0, 1)))
