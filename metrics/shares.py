"""A share of cases, and how much evidence stands behind it.

Independent cases are counted. Weighted rows, and rows that belong together, are first turned into the
counts of independent cases that would say as much. Every range and test works on those, so each is
written once. docs/methods.md has the argument.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cutline.metrics.arrays import Bools, Counts, Floats, Ints, count_by, ratio, renumbered
from cutline.metrics.intervals import RISK, chance_of_at_most, chance_of_lead, wilson

HIT, ERROR, MISSED, PASSED = range(4)
"""What a threshold makes of a case: it accepts a hit or an error, or leaves out either."""
SIDES = (1, 0, 1, 0)


def kinds_of(is_hit: Bools, accepted: Bools) -> Ints:
    return np.asarray((~accepted).view(np.int8) * np.int8(2) + (~is_hit).view(np.int8))


class Lumps(NamedTuple):
    """How a share's part and rest are spread over independent units: sums of products, by unit."""

    parts: Floats
    cross: Floats
    rests: Floats
    next_part: Floats
    """How much a further unit may add to the part."""
    next_rest: Floats


@dataclass(frozen=True, eq=False)
class Share:
    """`part / (part + rest)`, for one share or an array of them. NaN is unknown."""

    part: Counts
    rest: Counts
    lumps: Lumps | None = None
    """None for independent cases."""

    @classmethod
    def of(cls, part: ArrayLike, whole: ArrayLike) -> Share:
        """Of independent cases."""
        return cls(np.asarray(part), np.asarray(np.subtract(whole, part)))

    @property
    def value(self) -> Floats:
        return ratio(self.part, self.part + self.rest)

    @property
    def opposite(self) -> Share:
        if (own := self.lumps) is None:
            return Share(self.rest, self.part)
        return Share(
            self.rest, self.part, Lumps(own.rests, own.cross, own.parts, own.next_rest, own.next_part)
        )

    def take(self, index: Any) -> Share:
        lumps = self.lumps and Lumps(*(one[index] for one in self.lumps))
        return Share(self.part[index], self.rest[index], lumps)

    def where(self, known: Bools | bool) -> Share:
        return replace(self, part=np.where(known, self.part, np.nan))

    @cached_property
    def at_most(self) -> tuple[Counts, Counts]:
        """The events and trials, of independent cases, that would bound this share from above as well.

        The exact binomial bound supposes one more event. This supposes one more unit that is all events,
        and finds the counts with the same mean and variance. For units of one row they are the counts.
        """
        if (lumps := self.lumps) is None:
            return self.part, self.part + self.rest
        whole = self.part + self.rest + lumps.next_part
        high, low = ratio(self.part + lumps.next_part, whole), ratio(self.rest, whole)
        seen = low**2 * lumps.parts - 2 * high * low * lumps.cross + high**2 * lumps.rests
        spread = seen.clip(0) + (low * lumps.next_part) ** 2
        all_events = ratio(whole**2, lumps.parts + lumps.next_part**2)
        trials = np.where(low > 1e-9, ratio(high * low * whole**2, spread), all_events)
        return (high * trials - 1).clip(0), (trials - 1).clip(1e-9)

    @property
    def cases(self) -> Counts:
        """About how many independent cases the whole is worth."""
        return np.asarray(np.minimum(self.at_most[1], self.opposite.at_most[1]))

    def interval(self, risk: float = RISK) -> tuple[Floats, Floats]:
        """Wilson's, with NaN where the share is undefined."""
        if self.lumps is None:
            return wilson(*self.at_most, risk)
        low, high = 1 - wilson(*self.opposite.at_most, risk)[1], wilson(*self.at_most, risk)[1]
        return np.minimum(low, self.value), np.maximum(high, self.value)

    def chance_if_at_least(self, limit: float | Floats) -> Floats:
        """The p-value that shows the true share to be under `limit`. It is 1 with nothing to go by."""
        chance = chance_of_at_most(*self.at_most, limit)
        return np.where(np.isnan(chance + self.value), 1.0, chance)

    def chance_if_at_most(self, limit: float | Floats) -> Floats:
        return self.opposite.chance_if_at_least(1 - limit)

    def chance_if_no_higher(self, other: Share) -> Floats:
        """Fisher's one-sided p-value, which shows this share to be above the other. NaN if either is."""
        rest, cases = self.opposite.at_most
        chance = chance_of_lead(cases - rest, cases, *other.at_most)
        return np.where(np.isnan(self.value + other.value), np.nan, chance)

    def chance_if_equal(self, other: Share) -> Floats:
        """Fisher's exact test: the smaller tail, doubled."""
        tail = np.minimum(self.chance_if_no_higher(other), other.chance_if_no_higher(self))
        return np.asarray(np.minimum(2 * tail, 1))


@dataclass(frozen=True, eq=False)
class Cells:
    """Cases of a few kinds, along the last axis. The first axis is thresholds, groups or classes."""

    totals: Counts
    products: Floats | None = None
    """Unless cases are independent: for each two kinds, the sum over units of their totals' product."""
    least_lumps: Floats | None = None
    """For each kind: the least that a further unit is taken to add to it."""
    unevenness: float | None = None
    """Where rows are in units: `Sampling.unevenness`."""
    errors_are_sized: bool = False
    """Whether the least lump of errors was measured, and so needs no allowance for uneven units."""

    def share(self, part: Sequence[int], rest: Sequence[int]) -> Share:
        """The kinds in `part`, out of those and the kinds in `rest`."""
        sums = [self.totals[..., kinds].sum(-1) for kinds in (part, rest)]
        products, least = self.products, self.least_lumps
        if products is None or least is None:
            return Share(sums[0], sums[1])
        parts, cross, rests = (
            products[..., first, :][..., second].sum((-1, -2))
            for first, second in ((part, part), (part, rest), (rest, rest))
        )
        # All rows of a unit can go wrong together, whether or not any has yet.
        unit = ratio(parts + 2 * cross + rests, sums[0] + sums[1]) * (self.unevenness is not None)
        further = [
            np.fmax(np.fmax(ratio(squares, total), unit), least[..., kinds].max(-1))
            for squares, total, kinds in ((parts, sums[0], part), (rests, sums[1], rest))
        ]
        further = [
            np.where(own > 0, own, np.maximum(*further))
            * (1 if self.errors_are_sized and list(kinds) == [ERROR] else self.unevenness or 1)
            for own, kinds in zip(further, (part, rest), strict=True)
        ]
        return Share(sums[0], sums[1], Lumps(parts, cross, rests, *further))

    def with_errors_of(self, lumps: ArrayLike) -> Cells:
        """Where one more unit may bring at least this much in errors."""
        if self.least_lumps is None:
            return self
        least = self.least_lumps.copy()
        least[..., ERROR] = np.fmax(least[..., ERROR], lumps)
        return replace(self, least_lumps=least, errors_are_sized=True)

    def take(self, index: Any) -> Cells:
        arrays: dict[str, Any] = {
            name: one[index] for name, one in vars(self).items() if isinstance(one, np.ndarray)
        }
        return replace(self, **arrays)

    def without(self, parts: Cells) -> Cells:
        """What is left of these cases without each of `parts`."""
        if self.products is None or parts.products is None:
            return Cells(self.totals - parts.totals)
        left = self.totals - parts.totals
        left = np.where(left > self.totals * 1e-12, left, 0)
        return replace(self, totals=left, products=(self.products - parts.products).clip(0))

    def summed(self) -> Cells:
        """Along the first axis, for cases that share no unit."""
        if self.products is None or self.least_lumps is None:
            return Cells(self.totals.sum(0))
        sums = {"totals": self.totals.sum(0), "products": self.products.sum(0)}
        return replace(self, least_lumps=self.least_lumps.max(0), **sums)


@dataclass(frozen=True, eq=False)
class Sampling:
    """What each row stands for."""

    weights: Counts | None = None
    """Integers are counts of identical cases; floats are sample weights."""
    units: Ints | None = None
    counts: Counts | None = None
    """Beside sample weights: how many cases share each row's weight."""
    is_known: bool = True
    """False where rows belong together, and it is not known which. Then nothing is sure."""

    @property
    def is_independent(self) -> bool:
        counted = self.weights is None or self.weights.dtype.kind == "i"
        return counted and self.units is None and self.is_known

    def take(self, rows: Any) -> Sampling:
        arrays: dict[str, Any] = {
            name: one[rows] for name, one in vars(self).items() if isinstance(one, np.ndarray)
        }
        return replace(self, **arrays)

    def followed_by(self, other: Sampling) -> Sampling:
        """These rows and then others of the same file."""
        arrays: dict[str, Any] = {
            name: np.append(own, getattr(other, name))
            for name, own in vars(self).items()
            if isinstance(own, np.ndarray)
        }
        return replace(self, **arrays)

    @cached_property
    def scale(self) -> float:
        """Sums of products are in multiples of this, so that tiny weights do not square to 0."""
        return 1.0 if self.weights is None else float(self.weights.max(initial=0)) or 1.0

    @cached_property
    def unevenness(self) -> float | None:
        """1 for units of one size, and up to 2. Where sizes vary, an unseen unit may well be a large one."""
        if self.units is None or not len(self.units):
            return None
        units = self.units if self.units.max() < 8 * len(self.units) else renumbered(self.units)[1]
        rows = np.zeros(units.max() + 1, np.int32)
        np.add.at(rows, units, np.int32(1))
        how_many = np.bincount(rows).astype(float)
        first, second, third = (
            how_many @ np.arange(len(how_many), dtype=float) ** power for power in (1, 2, 3)
        )
        return float(min(third * first / second**2, 2))

    @property
    def scaled(self) -> Floats | None:
        return None if self.weights is None else self.weights / self.scale

    @property
    def squares(self) -> Floats | None:
        """For each row, the sum of its cases' squared weights."""
        if (squares := self.scaled) is None or self.weights is None:
            return None
        squares *= squares
        cases = self.weights if self.weights.dtype.kind == "i" else self.counts
        return squares if cases is None else squares / cases.clip(1)

    def typical_weight(self, codes: Ints, size: int) -> Floats:
        """For each code, the mean weight of a case, where a heavier case counts for more."""
        return np.nan_to_num(ratio(count_by(codes, size, self.squares), count_by(codes, size, self.scaled)))

    def cells(self, codes: Ints | None, size: int, kinds: Ints, sides: Sequence[int] = SIDES) -> Cells:
        """The rows of each code below `size`, by kind. No codes put all rows together.

        `sides` has an entry for each kind: the same for those that a row could have been just as well.
        """
        width = len(sides)
        places = kinds if codes is None else codes.astype(np.intp) * width + kinds
        totals = count_by(places, size * width, self.weights).reshape(size, width)
        if self.is_independent:
            return Cells(totals)
        totals = totals / self.scale
        squares = count_by(places, size * width, self.squares).reshape(size, width)
        if self.units is None:
            products = squares[..., None] * np.eye(width) * (1 if self.is_known else np.nan)
        else:
            found, pairs = renumbered(self.units if codes is None else self.units * np.intp(size) + codes)
            own = count_by(pairs * width + kinds, len(found) * width, self.scaled).reshape(-1, width)
            products = np.empty((size, width, width))
            for first, second in zip(*np.triu_indices(width), strict=True):
                sums = np.bincount(found % size, own[:, first] * own[:, second], size)
                products[:, first, second] = products[:, second, first] = sums
        alike = np.equal.outer(sides, sides)
        typical = np.nan_to_num(ratio(squares.sum(0) @ alike, totals.sum(0) @ alike))
        # A code may have no row of some side. It gets the whole file's weight for that, at its own level.
        levels = np.nan_to_num(ratio(squares.sum(1), totals @ typical))
        return Cells(totals, products, np.outer(levels, typical), self.unevenness)

    def share(self, is_part: Bools) -> Share:
        """Of all rows."""
        return self.cells(None, 1, is_part.view(np.int8), (0, 0)).take(0).share([1], [0])
