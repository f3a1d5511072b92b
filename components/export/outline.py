"""An answer as a run of headings, paragraphs and tables, for the outputs that draw nothing."""

from dataclasses import dataclass

import numpy as np

from cutline.components.export.shared import SharedAnswer
from cutline.components.sections.section import Section
from cutline.components.tuner.table import constants, row_texts, stop_table
from cutline.components.words import advice, findings, tables, terms
from cutline.components.words.formats import fill
from cutline.components.words.tables import Listing
from cutline.metrics.answer import Answer
from cutline.metrics.mistakes import confused_pairs

_WIDEST_MATRIX = 12


@dataclass(frozen=True)
class Heading:
    text: str


Block = Heading | list[str] | Listing
"""A list is the lines of one paragraph."""


def decision_lines(answer: Answer) -> list[str]:
    """The threshold in plain words, its figures, and how sure they are."""
    analysis, point, tuning = answer.analysis, answer.point, answer.tuning
    if not analysis.has_threshold:
        return [findings.on_accuracy(answer.report, analysis)]
    if answer.has_several_thresholds:
        return []
    lines = [str(advice.on_target(tuning))] if tuning and answer.saved is None else []
    if tuning and answer.decision is None and answer.threshold is None and not answer.question.is_suggestion:
        return lines
    table = stop_table(analysis, None if point is None else np.array([point.threshold]))
    values, words = constants(analysis) | row_texts(table, 0), terms.terms_for(analysis)
    lines.append(fill(terms.sentence_form(analysis, point.threshold if point else None), values))
    lines += [terms.start_note(analysis.start)] if answer.threshold is None else []
    lines += [
        f"{one.plain} ({one.technical}): {values[one.field]} ({values[one.field + '_range']})"
        for one in words.tiles
    ]
    if answer.question.volume and answer.forecast:
        lines.append(advice.on_forecast(answer.forecast, analysis))
    return lines


def headlines(shared: SharedAnswer) -> list[str]:
    """All that a reader in a hurry needs."""
    verdicts = [str(section.finding) for section in shared.sections if section.leads]
    findings = [str(section.finding) for section in shared.sections if not section.leads]
    return [*verdicts, *decision_lines(shared.answer), *findings]


def outline_of(shared: SharedAnswer) -> list[Block]:
    answer = shared.answer
    blocks = [block for section in shared.sections if section.leads for block in _blocks(section)]
    if shared.with_report or answer.models is None:
        blocks.append(decision_lines(answer))
    blocks += _report(answer) if shared.with_report else []
    for section in shared.sections:
        blocks += [] if section.leads else [Heading(section.title), *_blocks(section)]
        blocks += section.rows if shared.with_rows else []
    blocks.append([str(shared.origin)])
    return [block for block in blocks if not isinstance(block, list) or any(block)]


def _blocks(section: Section) -> list[Block]:
    return [[str(section.finding)], *section.tables, list(filter(None, section.notes))]


def _report(answer: Answer) -> list[Block]:
    report, analysis = answer.report, answer.analysis
    figures = (
        (name, findings.figure_text(name, value), meaning)
        for name, value, meaning in findings.overall_figures(report, analysis)
    )
    blocks: list[Block] = [
        *[tables.class_table(report, with_averages=True)] * bool(report.labels),
        Listing.of("Overall", {"Figure": "text", "Value": "text", "Meaning": "text"}, figures),
        [findings.on_imbalance(report) or ""],
    ]
    if report.confusion is not None and len(report.labels) <= _WIDEST_MATRIX:
        blocks.append(tables.matrix_table(report.confusion))
    elif report.confusion is not None and "confusions" not in answer.question.views:
        pairs = confused_pairs(report.confusion, 10)
        blocks += [[findings.on_confusions(pairs)], tables.confused_table(pairs)] if pairs else []
    return [*blocks, [terms.NO_SCORES * (not analysis.has_threshold)]]
