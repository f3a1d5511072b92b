"""Numbers as text. tuner/format.js has the same `percent` and `count` for the live tables."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import takewhile

DASH = "–"
_FIELD = re.compile(r"\{(\w+)\}")


def _fixed(value: float, places: int) -> str:
    """Halves round up, as in the browser."""
    return f"{math.floor(value * 10**places + 0.5) / 10**places:,.{places}f}"


def percent(value: float | None, places: int = 1) -> str:
    """A share that is not exactly none or all never reads as 0% or 100%."""
    if value is None or math.isnan(value):
        return DASH
    edge = min(value, 1 - value)
    if edge <= 1e-12:
        return _fixed(value * 100, 0) + "%"
    while edge * 100 * 10**places < 1 and places < 6:
        places += 1
    return _fixed(value * 100, places) + "%"


def typed_percent(value: float) -> str:
    """A target, with just the digits that it was given."""
    return f"{value * 100:.10g}%"


def percents_apart(first: float | None, second: float | None) -> tuple[str, str]:
    """With enough digits to tell them apart: 5.03% beside 5.00%."""
    places = next((n for n in range(1, 6) if percent(first, n) != percent(second, n)), 1)
    return percent(first, places), percent(second, places)


def count(value: float | None) -> str:
    """Sums of weights keep a few digits."""
    if value is None:
        return DASH
    if abs(value - round(value)) < 1e-9 or value >= 1000:
        return _fixed(value, 0)
    return _fixed(value, 1 if value >= 10 else 3)


def count_of(value: float, noun: str) -> str:
    """For cases that may be a sum of weights."""
    return f"{count(value)} {noun}{'' if value == 1 else 's'}"


def decimal(value: float | None, places: int = 3) -> str:
    return DASH if value is None or math.isnan(value) else _fixed(value, places)


def about(cases: float) -> str:
    """An expected number of cases."""
    return _fixed(cases, 0 if cases >= 10 or abs(cases - round(cases)) < 1e-9 else 1 if cases >= 0.1 else 3)


def money(value: float) -> str:
    return DASH if math.isnan(value) else _fixed(value, 0 if abs(value) >= 100 else 2)


def p_value(value: float | None) -> str:
    return DASH if value is None else "under 0.001" if value < 0.001 else decimal(value)


def span(low: float | None, high: float | None) -> str:
    start, end = percents_apart(low, high)
    return DASH if start == DASH else f"{start.removesuffix('%')}–{end}"


def named(label: str) -> str:
    return f"“{label}”"


def _shared_start(first: str, second: str) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))))


def shortened(labels: Sequence[str], longest: int) -> list[str]:
    """Names that fit, and still differ: each keeps the stretch where it parts from the one most like it.

    >>> shortened(["billing/refund request", "billing/refund status", "other"], 16)
    ['…refund request', '…refund status', 'other']
    """

    def short(label: str) -> str:
        if len(label) <= longest:
            return label
        shared = max((_shared_start(label, other) for other in labels if other != label), default=0)
        start = 0
        if shared > longest // 2:
            words = [found.end() for found in re.finditer(r"[\W_]+", label[:shared])]
            near = max((at for at in words if shared - at < longest // 2), default=shared - longest // 3)
            start = next((at for at in words if len(label) - at < longest), near)
        rest = "…" * bool(start) + label[start:]
        return rest if len(rest) <= longest else rest[: longest - 1] + "…"

    names = list(map(short, labels))
    uses = Counter(names)
    return [
        name if uses[name] == 1 or name == label else f"{name[: longest - 4]}… {at}"
        for at, (name, label) in enumerate(zip(names, labels, strict=True), 1)
    ]


def fill(template: str, values: Mapping[str, str]) -> str:
    """One pass, so that braces in a user's text stay as they are."""
    return _FIELD.sub(lambda field: values[field[1]], template)
