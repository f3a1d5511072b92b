"""How closely two columns of the sample go together, and whether that is beyond chance."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutline.loading.roles.profile import Column
from cutline.metrics.arrays import Bools, Floats, Ints, count_by


@dataclass(frozen=True, order=True)
class Fit:
    """From 0 for unrelated to 1 for perfect, with its standard error if they were unrelated."""

    strength: float = 0.0
    error: float = math.inf

    @property
    def is_clear(self) -> bool:
        return self.strength > max(3 * self.error, 0.1)

    @property
    def is_ruled_out(self) -> bool:
        """Enough rows show that there is little or nothing."""
        return not self.is_clear and self.strength + 2 * self.error < 0.45


def best(fits: Sequence[Fit]) -> Fit:
    return max(
        fits,
        key=lambda fit: (fit.is_clear, not fit.is_ruled_out and fit.error < math.inf, fit.strength),
        default=Fit(),
    )


def in_common(one: Column, other: Column) -> tuple[Ints, Ints]:
    """Both columns' labels as positions in one list, or -1."""
    labels = {label: at for at, label in enumerate(sorted(one.shared_labels | other.shared_labels))}
    return one.codes_among(labels), other.codes_among(labels)


def kappa(ours: Ints, theirs: Ints) -> Fit:
    """Cohen's kappa, with Fleiss' standard error."""
    known = (ours >= 0) & (theirs >= 0)
    if not (rows := int(known.sum())):
        return Fit()
    size = int(max(ours.max(), theirs.max())) + 1
    first, second = (count_by(codes[known], size) / rows for codes in (ours, theirs))
    chance = float(first @ second)
    spread = chance + chance**2 - float((first * second) @ (first + second))
    if chance >= 1 or spread <= 1e-12:
        return Fit(0.0, 0.0 if chance == 0 else math.inf)
    seen = float((ours == theirs)[known].mean())
    return Fit(max((seen - chance) / (1 - chance), 0), math.sqrt(spread / rows) / (1 - chance))


def agreement(one: Column, other: Column) -> Fit:
    return kappa(*in_common(one, other))


def rise(score: Floats, is_hit: Bools, known: Bools | bool = True) -> tuple[float, float]:
    """From -1 to 1: how far the score rises with the hits (2 AUC - 1). Also its standard error."""
    known = known & ~np.isnan(score)
    hits, others = score[known & is_hit], np.sort(score[known & ~is_hit])
    if not len(hits) or not len(others):
        return 0.0, math.inf
    below = others.searchsorted(hits, "left") + others.searchsorted(hits, "right")
    return float(below.mean() / len(others) - 1), math.sqrt((1 / len(hits) + 1 / len(others)) / 3)


def ranking(score: Column, labels: Column) -> Fit:
    """How well a score tells a column's two labels apart, in either direction. One label may face blanks."""
    if labels.distinct > 2 and len(labels.shared_labels) > 2:
        return Fit()
    known = labels.codes >= 0 if len(labels.shared_labels) == 2 else True
    strength, error = rise(score.numbers, labels.codes == 0, known)
    return Fit(abs(strength), error)


def rightness(score: Column, truth: Column, prediction: Column) -> Fit:
    """How well a score tells right predictions from wrong ones."""
    ours, theirs = in_common(truth, prediction)
    strength, error = rise(score.numbers, ours == theirs, ours >= 0)
    return Fit(max(strength, 0), error)


def is_cut(score: Column, labels: Column) -> bool:
    """Whether some threshold on the score gives exactly these two labels."""
    return len(labels.shared_labels) == 2 and ranking(score, labels).strength > 0.9999


def is_recoding(one: Column, other: Column) -> bool:
    """Whether two columns say the same, perhaps in other words: a class's number and its name."""
    pairs = np.unique(one.codes.astype(np.int64) * (len(other.labels) + 1) + other.codes)
    return len(pairs) == len(np.unique(one.codes)) == len(np.unique(other.codes))


def side_by_side(columns: Sequence[Column]) -> Floats:
    """The first complete rows of some numeric columns."""
    rows = np.column_stack([one.numbers[:2000] for one in columns])
    return rows[np.isfinite(rows).all(1)]


def sum_to_one(columns: Sequence[Column]) -> bool:
    """Or to 100."""
    if (
        len(columns) < 2
        or not all(one.is_numeric for one in columns)
        or not len(rows := side_by_side(columns))
    ):
        return False
    return rows.min() >= 0 and any(np.median(abs(rows.sum(1) / whole - 1)) < 0.011 for whole in (1, 100))


def move_together(columns: Sequence[Column]) -> bool:
    """As several models' scores do. The scores of several classes pull against each other."""
    rows = side_by_side(columns[:10]).argsort(0).argsort(0).astype(float)
    if len(rows) < 8:
        return False
    return bool(
        np.corrcoef(rows.T)[np.triu_indices(rows.shape[1], 1)].mean()
        > -0.15 * (len(columns) == 2) + 0.25 * (len(columns) > 2)
    )
