"""A brief as plain text, for the terminal or to paste."""

import textwrap
import unicodedata

import numpy as np

from cutline.components.export.brief import Brief
from cutline.components.tuner.table import constants, row_texts, stop_table
from cutline.components.words import advice, findings, tables, terms
from cutline.components.words.formats import fill
from cutline.components.words.tables import Listing
from cutline.metrics.calibration import calibration, faults
from cutline.metrics.compare import Comparison
from cutline.metrics.mistakes import confused_pairs
from cutline.metrics.targets import DEFAULT_MAX_ERROR

_WIDEST_MATRIX = 12


def decision_lines(brief: Brief) -> list[str]:
    """The decision in plain words, its figures, and how sure they are."""
    analysis, point = brief.analysis, brief.point
    lines = [str(advice.on_check(brief.check))] if brief.check else []
    if analysis.mode == "labels":
        return [*lines, findings.on_accuracy(brief.report, analysis)]
    if brief.class_thresholds:
        return [str(advice.on_class_thresholds(brief.class_thresholds, analysis))]
    table = stop_table(analysis, None if point is None else np.array([point.threshold]))
    values, words = constants(analysis) | row_texts(table, 0), terms.terms_for(analysis)
    form = words.sentence if table["hits"][0] + table["misses"][0] else words.empty_sentence
    lines += [str(advice.on_target(brief.tuning))] if brief.tuning else []
    lines.append(fill(form() if point else form(terms.OWN_LEAD), values))
    lines += [terms.start_note(analysis.start)] if brief.threshold is None else []
    lines += [
        f"{one.plain} ({one.technical}): {values[one.field]} ({values[one.field + '_range']})"
        for one in words.tiles
    ]
    if brief.tuning and brief.tuning.forecast:
        lines.append(advice.on_forecast(brief.tuning.forecast, analysis))
    return lines


def summary_text(brief: Brief) -> str:
    found = [findings.on_groups(brief.groups)] if brief.groups else []
    found += [findings.on_comparison(brief.comparison)] if brief.comparison else []
    parts = [brief.heading, brief.note.strip(), "\n".join(decision_lines(brief)), *found, str(brief.origin)]
    return "\n\n".join(filter(None, parts)) + "\n"


def report_text(brief: Brief) -> str:
    report, analysis = brief.report, brief.analysis
    figures = findings.overall_figures(report, analysis)
    parts = [
        _wrapped(*decision_lines(brief)),
        aligned(tables.class_table(report, with_averages=True)),
        _columns(
            [[name, findings.figure_text(name, value), meaning] for name, value, meaning in figures],
            (True, False, True),
        ),
        _wrapped(findings.on_imbalance(report) or ""),
    ]
    if report.confusion is not None and len(report.labels) <= _WIDEST_MATRIX:
        parts.append(aligned(tables.matrix_table(report.confusion)))
    elif report.confusion is not None and (pairs := confused_pairs(report.confusion, 10)):
        parts += [_wrapped(findings.on_confusions(pairs)), aligned(tables.confused_table(pairs))]
    if brief.groups:
        parts += [_wrapped(findings.on_groups(brief.groups)), aligned(tables.group_table(brief.groups))]
    parts.append(_wrapped(terms.NO_SCORES) if analysis.mode == "labels" else "")
    return _joined(*parts, _wrapped(str(brief.origin)))


def tune_text(brief: Brief) -> str:
    lines = decision_lines(brief)
    if brief.tuning and not brief.tuning.recommended and not brief.class_thresholds:
        lines = lines[:1]
    each = aligned(tables.class_threshold_table(brief.class_thresholds)) if brief.class_thresholds else ""
    return _joined(_wrapped(*lines), each, _wrapped(str(brief.origin)))


def comparison_text(found: Comparison) -> str:
    sentences = dict.fromkeys([findings.on_comparison(found), *map(findings.on_pair, found.pairs)])
    return _joined(_wrapped(*sentences), aligned(tables.model_table(found)))


def aligned(listing: Listing) -> str:
    return _columns(
        [list(listing.frame.columns), *listing.texts()], [kind == "text" for kind in listing.kinds]
    )


def printable(text: str) -> str:
    """A terminal would act on control characters in a label."""
    return "".join("�" if unicodedata.category(char) == "Cc" and char != "\n" else char for char in text)


def _width(text: str) -> int:
    return len(text) + (
        0 if text.isascii() else sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    )


def _columns(rows: list[list[str]], to_the_left: list[bool] | tuple[bool, ...]) -> str:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int, left: bool) -> str:
        room = " " * (width - _width(cell))
        return cell + room if left else room + cell

    return "\n".join("  ".join(map(padded, row, widths, to_the_left)).rstrip() for row in rows)


def _wrapped(*lines: str) -> str:
    return "\n".join(textwrap.fill(line, 110, break_on_hyphens=False) for line in lines)


def _joined(*parts: str) -> str:
    return printable("\n\n".join(filter(None, parts))) + "\n"


def diagnosis_text(brief: Brief) -> str:
    analysis, confusion = brief.analysis, brief.report.confusion
    parts = []
    if confusion is not None:
        pairs = confused_pairs(confusion, 10)
        parts += [
            _wrapped(findings.on_confusions(pairs)),
            aligned(tables.confused_table(pairs)) if pairs else "",
        ]
    if found := calibration(analysis):
        parts.append(_wrapped(findings.on_calibration(found), findings.on_proper_scores(found)))
    if analysis.mode != "labels":
        parts.append(_wrapped(*map(findings.on_fault, faults(analysis, DEFAULT_MAX_ERROR))))
    return _joined(*parts)
