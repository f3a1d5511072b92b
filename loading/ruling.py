"""The parts of a decision that need more of a row than its scores: its segment, and its unit."""

import numpy as np

from cutline.loading.encode.extraction import left_blank, texts_of
from cutline.loading.encode.rows import unit_codes
from cutline.loading.encode.segments import segments_of
from cutline.loading.options import Options
from cutline.loading.tables.table import Table
from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Bools, Floats, Ints
from cutline.metrics.decision import Decision
from cutline.metrics.drift import Drift, drift
from cutline.metrics.errors import require
from cutline.metrics.predictions import VERDICTS, Predictions, Scale
from cutline.metrics.subsets import RULED, ruled
from cutline.metrics.wholes import lowest_of_each


def unjudged_values(table: Table, options: Options, confidence: Floats, scale: Scale) -> Predictions:
    said = texts_of(table, options.prediction) if options.prediction else []
    blank = left_blank(said[0], options) if said else np.zeros(table.size, bool)
    answers = blank.view(np.int8) * np.int8(len(VERDICTS))
    return Predictions(VERDICTS, np.zeros_like(answers), answers, confidence, scale=scale, is_classless=True)


def answers_by(decision: Decision, rows: Analysis, scored: Bools, table: Table, options: Options) -> Ints:
    if (rule := decision.segments) is None and not options.whole:
        return decision.answers_for(rows)
    if rule is None:
        accepted = rows.acted_on(decision.answers_for(rows))
    else:
        accepted = rule.accepted(rows, segments_of(table, rule.column) if rule.column else None)
    if options.whole:
        units = _units(table, options)
        accepted = lowest_of_each(units, (accepted & scored).astype(np.float32), units.max() + 1)[units] > 0
    return ruled(rows, accepted).answers_at(RULED)


def rows_on_shared(decision: Decision, table: Table) -> int:
    """The rows whose segment has no threshold of its own."""
    if (rule := decision.segments) is None or rule.column is None:
        return 0
    segments = segments_of(table, rule.column)
    return int(np.array([label not in rule.thresholds for label in segments.labels])[segments.codes].sum())


def _units(table: Table, options: Options) -> Ints:
    units = unit_codes(table, options.unit)
    require(units is not None, "The decision is on whole units. Name the column of their ids as the unit.")
    assert units is not None
    return units


def drift_in(decision: Decision, rows: Analysis, scored: Bools, table: Table, options: Options) -> Drift:
    require(bool(scored.any()), "No row has a score.")
    accepted = rows.acted_on(answers_by(decision, rows, scored, table, options)).reshape(table.size, -1)
    score, units = rows.score.reshape(table.size, -1), unit_codes(table, options.unit)
    if options.whole and units is not None:
        lowest = lowest_of_each(units, np.where(scored, score[:, 0], -np.inf), units.max() + 1)
        return drift(
            decision, lowest, np.count_nonzero(np.bincount(units[accepted[:, 0]])) / len(lowest), len(lowest)
        )
    sizes = np.ones(scored.sum()) if units is None else np.bincount(units[scored]).astype(float)
    independent = sizes.sum() ** 2 / (sizes @ sizes)
    return drift(decision, score[scored].ravel(), float(accepted[scored].mean()), independent)
