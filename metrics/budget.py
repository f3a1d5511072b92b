"""Sharing a budget among segments, each of which takes one of its options, so that the total gain is most.

A price on the budget (Lagrange's) gives a good answer and a bound on the best. Only options that lose less
than the gap between those can be in the best answer, and a search over the segments tries just those.
"""

from collections.abc import Sequence

import numpy as np

from cutline.metrics.arrays import Floats, Ints

_MOST_OPTIONS, _MOST_STEPS = 8000, 600_000
"""Beyond these, the search keeps only its most promising options and partial answers."""


def share_out(options: Sequence[tuple[Floats, Floats]], budget: float) -> list[int]:
    """Each segment has spends, rising, and their gains. Gives the option that each takes.

    If even the cheapest options are over the budget, those are taken.
    """
    useful = [
        np.flatnonzero(np.diff(np.maximum.accumulate(gain), prepend=-np.inf) > 0) for _, gain in options
    ]
    spend, gain = (
        np.concatenate([option[side][kept] for option, kept in zip(options, useful, strict=True)]).astype(
            float
        )
        for side in (0, 1)
    )
    starts = np.cumsum([0, *map(len, useful)])
    budget *= 1 + 1e-12
    price = _price(spend, gain, starts, budget)
    picks, loss = _at_price(spend, gain, starts, price)
    if (unspent := budget - spend[picks].sum()) > 0:
        searched = _searched(spend, gain, starts, loss, price * unspent * (1 + 1e-9), budget)
        picks = searched if len(searched) and gain[searched].sum() > gain[picks].sum() else picks
    return [int(kept[pick - start]) for kept, pick, start in zip(useful, picks, starts, strict=False)]


def _at_price(spend: Floats, gain: Floats, starts: Ints, price: float) -> tuple[Ints, Floats]:
    """Each segment's cheapest best option at this price, and what every option loses beside it."""
    worth = gain - price * spend
    loss = np.repeat(np.maximum.reduceat(worth, starts[:-1]), np.diff(starts)) - worth
    best = np.flatnonzero(loss == 0)
    return best[best.searchsorted(starts[:-1])], loss


def _price(spend: Floats, gain: Floats, starts: Ints, budget: float) -> float:
    """The lowest at which the segments keep to the budget."""
    steps = np.diff(spend)
    low, high = 0.0, float((np.diff(gain)[steps > 0] / steps[steps > 0]).max(initial=0)) * 2
    for _ in range(50):
        middle = (low + high) / 2
        is_over = spend[_at_price(spend, gain, starts, middle)[0]].sum() > budget
        low, high = (middle, high) if is_over else (low, middle)
    return high


def _searched(spend: Floats, gain: Floats, starts: Ints, loss: Floats, gap: float, budget: float) -> Ints:
    """Partial answers grow a segment at a time. One that another beats for no more spend is dropped."""
    close, widest = np.flatnonzero(loss <= gap), max(_MOST_OPTIONS // len(starts), 4)
    tried = np.split(close, close.searchsorted(starts[1:-1]))
    tried = [own[np.argsort(loss[own])[:widest]] if len(own) > widest else own for own in tried]
    most = _MOST_STEPS // sum(map(len, tried)) + 1
    totals, trail = np.zeros((3, 1)), []
    for own in tried:
        grown = (totals[:, :, None] + np.array([spend[own], gain[own], loss[own]])[:, None]).reshape(3, -1)
        kept = np.flatnonzero((grown[0] <= budget) & (grown[2] <= gap))
        kept = kept[np.lexsort((-grown[1, kept], grown[0, kept]))]
        kept = kept[np.diff(np.maximum.accumulate(grown[1, kept]), prepend=-np.inf) > 0]
        if len(kept) > most:
            kept = kept[np.argpartition(grown[2, kept], most)[:most]]
        totals = grown[:, kept]
        trail.append((own, kept))
    if not totals.size:
        return np.empty(0, int)
    picks, at = [], int(totals[1].argmax())
    for own, kept in reversed(trail):
        at, option = divmod(int(kept[at]), len(own))
        picks.append(own[option])
    return np.array(picks[::-1])
