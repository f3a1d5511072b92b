"""Sentences about which model is better. A headline has no jargon; the note under it names the test."""

from collections.abc import Callable
from dataclasses import dataclass

from cutline.components.words.advice import what_it_does
from cutline.components.words.formats import count, count_of, decimal, money, named, p_value, percent
from cutline.components.words.terms import BY_MODE
from cutline.metrics.compare import Comparison, Pair


def _points(gap: float) -> str:
    return decimal(gap * 100, 1 if abs(gap) >= 0.001 or not gap else 3)


@dataclass(frozen=True)
class Figure:
    """What models are compared by."""

    title: str
    has: str
    """What a model does that has some value of it, with a place for the value."""
    text: Callable[[float], str] = percent
    gap: Callable[[float], str] = _points
    unit: str = " points"


_FIGURES = {
    "recall": Figure("Recall", ""),
    "error_rate": Figure("Error rate", "is wrong in {} of the cases that it accepts"),
    "f_beta": Figure("F-score", "scores {}", decimal, decimal, ""),
    "youden": Figure("Youden’s J", "scores {}", decimal, decimal, ""),
    "cost": Figure("Cost per 1,000 cases", "costs {} per 1,000 cases", money, money, ""),
    "accuracy": Figure("Accuracy", "is right in {} of cases"),
}


def title_of(figure: str) -> str:
    return _FIGURES[figure].title


def on_comparison(found: Comparison) -> str:
    if len(found.pairs) == 1:
        return on_pair(found.pairs[0], found)
    tested = [pair for pair in found.pairs if not pair.untested]
    if not tested:
        return f"The models are not tested against each other: {found.pairs[0].untested}."
    best, others = found.leader.name, len(found.models) - 1
    wins = sum(pair.better == best for pair in tested)
    lead = f"{named(best)} leads{_at_target(found)}"
    if wins == others:
        return f"{lead}, and is better than all the others by more than chance."
    return f"{lead}, and is better by more than chance than {wins or 'none'} of the {others} others."


def _at_target(found: Comparison) -> str:
    if found.target is None or not found.analyses[0].has_threshold:
        return ""
    return f" at the threshold that {what_it_does(found.target)}"


def on_pair(pair: Pair, found: Comparison) -> str:
    names = [named(pair.a), named(pair.b)]
    if pair.untested:
        return f"{names[0]} and {names[1]} are not tested against each other: {pair.untested}."
    step = -1 if pair.better == pair.b else 1
    first, second = names[::step]
    verdict = (
        f"{first} is better than {second}" if pair.better else f"{first} and {second} are too close to call"
    )
    shared = ""
    if pair.unpaired:
        left_out = count_of(pair.unpaired, "case")
        shared = (
            f" That is on the {count(pair.cases)} cases they share, without {left_out} that only one has."
        )
    if pair.values is None or pair.figure is None:
        why = ": it is better at scoring the real cases above the others, by more than chance"
        return f"{verdict}{why * bool(pair.better)}.{shared}"
    rows = [one for one in found.models if one.name in (pair.a, pair.b)]
    if found.target and pair.interval and not pair.better and all(one.threshold is None for one in rows):
        return f"Neither {first} nor {second} has a threshold that {what_it_does(found.target)}.{shared}"
    figure = _FIGURES[pair.figure]
    ours, theirs = map(figure.text, pair.values[::step])
    has = (figure.has or BY_MODE[found.analyses[0].mode].achieves).format(ours)
    said = f"{verdict}{_at_target(found)}: {'it' if pair.better else first} {has}, against {theirs}."
    return f"{said}{_range(pair, figure, step)}{shared}"


def _range(pair: Pair, figure: Figure, step: int) -> str:
    if pair.interval is None:
        return ""
    low, high = sorted(end * step for end in pair.interval)
    if low > 0 or high < 0:
        least, most = sorted((abs(low), abs(high)))
        return f" The true gap is likely {figure.gap(least)} to {figure.gap(most)}{figure.unit}."
    return f" It could truly be from {figure.gap(-low)}{figure.unit} lower to {figure.gap(high)} higher."


def on_test(pair: Pair, found: Comparison) -> str:
    """For those who ask how it was decided."""
    if pair.untested:
        return ""
    test = {"roc_auc": "DeLong’s test of ROC AUC", "accuracy": "McNemar’s exact test"}.get(
        pair.figure or "", "A paired bootstrap"
    )
    chance = p_value(pair.p_value)
    tested = sum(one.p_value is not None for one in found.pairs)
    corrected = f", corrected for {tested} pairs by Holm’s method" * (tested > 1)
    sign = "" if "under" in chance else "= "
    return f"{test} on the same {count(pair.cases)} cases: p {sign}{chance}{corrected}."
