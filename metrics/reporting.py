"""From an analysis to its report, with what its ranges rest on and which figures are known."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from cutline.metrics.arrays import Bools, Floats, Ints
from cutline.metrics.report import Confusion, Report, class_cells, report_of_labels

if TYPE_CHECKING:
    from cutline.metrics.analysis import Analysis


def report_at(analysis: Analysis, threshold: float | None) -> Report:
    if (cases := analysis.multilabel) is not None:
        report = report_of_labels(
            cases, analysis.answers_at(threshold).reshape(cases.truth.shape).astype(bool)
        )
        if analysis.recall_is_known:
            return report
        return replace(report, known=np.full(len(cases.classes), _known_precisions(analysis, threshold)[1]))
    confusion = replace(analysis.confusion(threshold), is_fair=analysis.recall_is_known)
    occurs = confusion.with_review.sum(1) + confusion.counts.sum(0) > 0
    if not occurs.all():  # cases of zero weight, or all sent to review, still name their class
        occurs[analysis.predictions.truth] = True
        answers = analysis.answers_at(threshold if analysis.mode == "flag" else None)
        occurs[answers[answers < len(occurs)]] = True
    codes = np.flatnonzero(occurs)
    report = Report.of(confusion.take(codes))
    if not analysis.sampling.is_independent:
        report = _with_evidence(report, analysis, analysis.answers_at(threshold), codes)
    if not analysis.recall_is_known:
        report = replace(report, known=_known_precisions(analysis, threshold)[codes])
    return report.without_classes() if analysis.is_classless else report


def report_under(analysis: Analysis, answers: Ints, cuts: Floats) -> Report:
    """With a threshold for each class."""
    found = Confusion.of(analysis.classes, analysis.predictions.truth, answers, analysis.weights)
    report = Report.of(replace(found, by_a_person=True, is_fair=analysis.recall_is_known))
    if not analysis.sampling.is_independent:
        report = _with_evidence(report, analysis, answers, np.arange(len(cuts)))
    if (bias := analysis.left_out.bias) is None:
        return report
    return replace(report, known=(cuts > bias.floor) & _accepted_classes(analysis))


def _accepted_classes(analysis: Analysis) -> Bools:
    """Those that a high score earns."""
    return np.asarray((np.arange(len(analysis.classes)) == analysis.code) | (analysis.code is None))


def _with_evidence(report: Report, analysis: Analysis, answers: Ints, codes: Ints) -> Report:
    truth, sampling = analysis.predictions.truth, analysis.sampling
    cells = class_cells(truth, answers, len(analysis.classes), sampling)
    if analysis.has_threshold:
        cells = cells.with_errors_of(analysis.outcomes.errors_of_a_unit * _accepted_classes(analysis))
    return replace(report, evidence=(cells.take(codes), sampling.share(truth == answers)))


def _known_precisions(analysis: Analysis, threshold: float | None) -> Bools:
    """Where recall is unknown: the classes whose answers the labels can still judge."""
    if not analysis.has_threshold:
        return np.ones(len(analysis.classes), bool)
    point = analysis.point(threshold)
    return np.asarray(_accepted_classes(analysis) & (point is not None and point.precision is not None))
