"""Scores with no labels, dealt at random into scouting rows and a queue of test rows."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.metrics.arrays import Floats, Ints
from cutline.metrics.sweep import as_scores

SCOUTING_SHARE = 0.1
_LAST_SCOUT = int(SCOUTING_SHARE * 2**32)
_FITS_IN_CACHE = 1 << 15
_SHORTEST_HEAD = 512


def tickets(rows: Ints, seed: int) -> NDArray[np.uint32]:
    """A random number for each row, by SplitMix64.

    NumPy's generators may change between releases, and saved progress must find the same order again.
    """
    start = _mixed(np.array([seed % 2**64], np.uint64))
    drawn = np.empty(len(rows), np.uint32)
    for first in range(0, len(rows), _FITS_IN_CACHE):
        part = slice(first, first + _FITS_IN_CACHE)
        drawn[part] = _mixed(rows[part].astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + start) >> 32
    return drawn


def _mixed(bits: Any) -> Any:
    bits = (bits ^ (bits >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> 27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> 31)


class Pool:
    """Scouting rows decide what is tested, and test rows decide whether it passes. No row does both.

    Minus infinity stands for no score, and is never accepted.
    """

    def __init__(self, scores: Floats, seed: int) -> None:
        self.scores, self.seed = scores, seed
        self._tickets = tickets(np.arange(len(scores)), seed)
        self.is_test = self._tickets > _LAST_SCOUT
        self._heads: dict[float, tuple[Ints, bool]] = {}

    def __len__(self) -> int:
        return len(self.scores)

    @cached_property
    def scouts(self) -> Ints:
        """The scouting rows that have a score, from the highest down, with ties in random order."""
        rows = self.random_scouts[self.scores[self.random_scouts] > -np.inf]
        return rows[np.argsort(-self.scores[rows], kind="stable")]

    @cached_property
    def random_scouts(self) -> Ints:
        return self._in_turn(np.flatnonzero(~self.is_test))

    @cached_property
    def _rising(self) -> Floats:
        return np.sort(self.scores)

    @cached_property
    def _rising_scouts(self) -> Floats:
        return np.sort(self.scores[~self.is_test])

    def accepted(self, thresholds: Any) -> Any:
        """How many rows each threshold accepts."""
        return len(self) - self._rising.searchsorted(as_scores(thresholds, self.scores))

    def scouts_accepted(self, thresholds: Any) -> Any:
        return len(self._rising_scouts) - self._rising_scouts.searchsorted(as_scores(thresholds, self.scores))

    def score_at(self, ranks: Any) -> Any:
        """The score of the rows at these ranks, of which 1 is the highest."""
        return self._rising[len(self) - ranks]

    def depths(self, rows: Ints) -> Floats:
        """The share of the pool above each row, with half of its ties."""
        own = self.scores[rows]
        below = self._rising.searchsorted(own, "left") + self._rising.searchsorted(own, "right")
        return 1 - below / (2 * len(self))

    def queue(self, threshold: float | None, length: int) -> Ints:
        """The first test rows that a threshold accepts, or with None the first of all.

        Every queue keeps the one random order, so a label serves each threshold that accepts its row.
        """
        cut: Any = -np.inf
        floor = cut
        if threshold is not None:
            cut = as_scores(threshold, self.scores)
            # Nearby thresholds share one pass over the pool.
            floor = self.score_at(min(len(self), 1 << int(self.accepted(cut)).bit_length()))
        rows: Ints
        head, whole = self._heads.get(floor, (np.empty(0, np.intp), False))
        about = max(length, len(head), _SHORTEST_HEAD)
        while len(rows := head[self.scores[head] >= cut]) < length and not whole:
            head, whole = self._heads[floor] = self._head(floor, about := 4 * about)
        return rows[:length]

    def _head(self, floor: float, about: int) -> tuple[Ints, bool]:
        """The front of a queue, and whether that is all of it."""
        chosen = self.is_test & (self.scores >= floor)
        count = np.count_nonzero(chosen)
        if count > about:
            chosen &= self._tickets <= _LAST_SCOUT + (2**32 - 1 - _LAST_SCOUT) * about // int(count)
        return self._in_turn(np.flatnonzero(chosen)), bool(count <= about)

    def _in_turn(self, rows: Ints) -> Ints:
        keys: NDArray[np.uint64] = self._tickets[rows].astype(np.uint64) << np.uint64(32) | rows.astype(
            np.uint64
        )
        keys.sort()  # several times faster than sorting indices
        return (keys & np.uint64(2**32 - 1)).astype(np.intp)
