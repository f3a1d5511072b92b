"""What the script looks up: for each threshold, its counts and every figure as text."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from cutline.components.words.formats import count, decimal, money, percent, span
from cutline.components.words.terms import at_share, positive_name, terms_for
from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Counts, Floats, ratio, weight_of
from cutline.metrics.decimals import threshold_text
from cutline.metrics.intervals import f1_from
from cutline.metrics.outcomes import share_of
from cutline.metrics.report import Rates
from cutline.metrics.shares import Share, kinds_of
from cutline.metrics.stops import CountsByStop, MatrixLayout
from cutline.metrics.sweep import Curve

StopTable = dict[str, Any]
_NO_LABELS = "no fair sample is labelled"
_NO_UNITS = "no range: the summary lost its units"


def picture_size(analysis: Analysis) -> int:
    """100 cases, or enough that the picture holds about five positives."""
    rarity = analysis.sweep.recall_base / analysis.total
    return 100 if rarity >= 0.05 or not rarity else 1000 if rarity >= 0.005 else 10_000


def constants(analysis: Analysis) -> dict[str, str]:
    """The fields that no threshold changes."""
    return {
        "positive": positive_name(analysis),
        "at_share": at_share(analysis),
        "base": count(analysis.sweep.recall_base),
        "total": count(analysis.total),
        "picture": count(picture_size(analysis)),
    }


def stop_table(analysis: Analysis, thresholds: Floats | None, *, with_report: bool = False) -> StopTable:
    """A column for each field and a row for each threshold; with none, one row for the own predictions."""
    curve = _own_curve(analysis) if thresholds is None else analysis.sweep.at_each(thresholds)
    counts, known = CountsByStop(analysis, thresholds), analysis.recall_is_known
    left = analysis.left(curve)
    kinds = _kinds(analysis, curve)
    dots = _dots(analysis, kinds)
    accepting = slice(2 if known else 3)
    flagged = dots[:, accepting].sum(1)
    shares = _shares(analysis, thresholds)

    def sure(figure: str, undefined: str = "") -> list[str]:
        share = shares(figure)
        cases = zip(share.value.tolist(), *(side.tolist() for side in share.interval()), strict=True)
        why = undefined if known else _NO_LABELS
        return [
            f"95% range {span(low, high)}" if low == low else _NO_UNITS if rate == rate else why
            for rate, low, high in cases
        ]

    def rates(form: Callable[[float], str], values: Floats) -> list[str]:
        return [form(value) if known or value == value else "unknown" for value in values.tolist()]

    low, high = f1_from(shares("jaccard").interval())
    texts = {
        "threshold": [""] if thresholds is None else _each(threshold_text, thresholds),
        "recall": rates(percent, curve.recall),
        "error": rates(percent, curve.error_rate),
        "precision": rates(percent, curve.precision),
        "coverage": rates(percent, curve.coverage),
        "f1": rates(decimal, curve.f_beta()),
        "recall_range": sure("recall", "there are no positives"),
        "error_range": sure("error_rate", "nothing is accepted"),
        "coverage_range": sure("coverage") if known else ["of all cases, labelled or not"] * len(dots),
        "f1_range": [
            f"95% range {decimal(a)}–{decimal(b)}"
            if analysis.mode == "flag" and a == a
            else "of recall and precision"
            for a, b in zip(low.tolist(), high.tolist(), strict=True)
        ],
        "hits": _each(count, curve.hits),
        "errors": _each(count, curve.errors),
        "accepted": _each(count, curve.accepted),
        "left": _each(count, left),
        "picture_accepted": _in_picture(flagged, kinds[:, accepting].sum(1)),
        "picture_left": _in_picture(dots.sum(1) - flagged, kinds[:, accepting.stop :].sum(1)),
    }
    texts |= money_texts(analysis, curve.thresholds)
    table: StopTable = {
        "thresholds": None if thresholds is None else thresholds.tolist(),
        "hits": curve.hits.tolist(),
        "errors": curve.errors.tolist(),
        "cells": counts.matrices(MatrixLayout.of(analysis)).reshape(len(dots), -1).tolist(),
        "texts": texts,
    }
    if not known:
        table["coverage"] = np.nan_to_num(curve.coverage).tolist()
    if with_report:
        named_kinds = zip(terms_for(analysis).kinds, dots.T, kinds.T, strict=True)
        texts |= {f"picture_{kind}": _in_picture(shown, cases) for (kind, _), shown, cases in named_kinds}
        table["dots"] = dots.tolist()
        table |= _report_columns(analysis, counts, texts)
    return table


def money_texts(analysis: Analysis, thresholds: Floats) -> dict[str, list[str]]:
    """The fields of `Terms.money`, where cases have amounts. A threshold of NaN has none."""
    if (amounts := analysis.sweep.money) is None:
        return {}
    curve, unless_own = amounts.at_each(np.nan_to_num(thresholds)), np.where(np.isnan(thresholds), np.nan, 1)
    sums = {"caught": curve.hits, "missed": analysis.missed(curve), "at_stake": amounts.recall_base}
    texts = {f"money_{name}": _each(money, one * unless_own) for name, one in sums.items()}
    return texts | {"money_share": _each(percent, curve.recall * unless_own)}


def _each(form: Callable[[float], str], values: Counts) -> list[str]:
    return [form(value) for value in values.tolist()]


def _in_picture(dots: Iterable[int], cases: Counts) -> list[str]:
    return [
        "under 1" if real > 1e-9 and not shown else count(shown)
        for shown, real in zip(dots, cases, strict=True)
    ]


def _shares(analysis: Analysis, thresholds: Floats | None) -> Callable[[str], Share]:
    if thresholds is not None:
        return lambda figure: analysis.outcomes.share(figure, thresholds)
    kinds = kinds_of(analysis.is_hit, analysis.acted_on(analysis.answers_at(None)))
    cells = analysis.sampling.cells(None, 1, kinds)
    return lambda figure: share_of(cells, figure, recall_of_all=analysis.code is None).where(
        analysis.recall_is_known
    )


def _own_curve(analysis: Analysis) -> Curve:
    flagged = analysis.acted_on(analysis.answers_at(None))
    hits, errors = (
        np.array([weight_of(flagged & side, analysis.weights)])
        for side in (analysis.is_hit, ~analysis.is_hit)
    )
    return analysis.sweep.curve_of(np.array([np.nan]), hits, errors)


def _kinds(analysis: Analysis, curve: Curve) -> Counts:
    """A row a threshold: its cases of each of the picture's kinds."""
    if curve.bias is not None:  # of all cases: accepted and right, wrong or of unknown truth, and the rest
        accepted, right, wrong = (
            np.nan_to_num(one) for one in (curve.coverage, curve.precision, curve.error_rate)
        )
        return np.column_stack(
            [accepted * right, accepted * wrong, accepted * (right + wrong == 0), 1 - accepted]
        )
    missed = [curve.recall_base - curve.hits] if analysis.mode == "flag" else []
    kinds = np.column_stack([curve.hits, curve.errors, *missed])
    return np.column_stack([kinds, curve.total - kinds.sum(1)])


def _dots(analysis: Analysis, kinds: Counts) -> Counts:
    """Rounding the running totals keeps the picture whole."""
    edges = np.floor(ratio(kinds.cumsum(1), kinds.sum(1, keepdims=True)) * picture_size(analysis) + 0.5)
    return np.asarray(np.diff(edges, prepend=0), int)


def _report_columns(analysis: Analysis, counts: CountsByStop, texts: dict[str, list[str]]) -> dict[str, Any]:
    by_class = counts.by_class()
    for name, own in by_class.averages().items():
        rates = own if analysis.recall_is_known else Rates(*(rate * np.nan for rate in own))
        texts |= {
            f"{name}_precision": _each(percent, rates.precision),
            f"{name}_recall": _each(percent, rates.recall),
        }
        texts[f"{name}_f1"] = _each(decimal, rates.f1)
    if not analysis.recall_is_known:
        shown = ratio(by_class.right, by_class.predicted)
        shown[np.array(texts["precision"]) == "unknown"] = np.nan
        if analysis.mode == "flag" and analysis.multilabel is None:
            shown[:, np.arange(2) != analysis.code] = np.nan
        return {"precisions": [_each(percent, row) for row in shown]}
    # Differences between stops are small numbers, which pack far better than running totals.
    right, wrong = by_class.right, by_class.predicted - by_class.right
    steps = {
        name: np.diff(rows[::-1], axis=0, prepend=0) for name, rows in (("right", right), ("wrong", wrong))
    }
    return {
        "classSteps": {name: rows.tolist() for name, rows in steps.items()},
        "support": by_class.support.tolist(),
    }


def row_texts(table: StopTable, index: int) -> dict[str, str]:
    return {field: column[index] for field, column in table["texts"].items()}


def totals(analysis: Analysis) -> dict[str, float]:
    sweep = analysis.sweep
    return {
        "base": sweep.recall_base,
        "cases": sweep.total,
        "hits": sweep.hits.total,
        "errors": sweep.errors.total,
    }
