"""Results as JSON. Labels are strings, and an undefined figure is null."""

import json
from dataclasses import asdict
from typing import Any

from cutline.components.export.shared import SharedAnswer
from cutline.metrics.answer import Answer
from cutline.metrics.areas import summary_bounds
from cutline.metrics.decision import Decision
from cutline.metrics.diagnostics import ks

FORMAT_VERSION = 1
Record = dict[str, Any]


def dumps(record: Record, indent: int | None = None) -> str:
    return json.dumps(record, allow_nan=False, indent=indent) + "\n"


def decision_file(decision: Decision) -> bytes:
    return dumps(decision.to_dict(), indent=2).encode()


def record_of(shared: SharedAnswer) -> Record:
    answer, origin = shared.answer, shared.origin
    record: Record = {
        "format_version": FORMAT_VERSION,
        "rows": origin.rows,
        "skipped_rows": origin.skipped_rows,
        "mode": answer.analysis.mode,
        "positive": answer.analysis.positive,
        "positive_share": answer.question.positive_share,
    }
    record |= _report(answer) | {"groups": None, "decision_check": None, "requirements": []}
    if tuning := answer.tuning:
        record |= asdict(tuning) | {"confidence": tuning.confidence, "each_class": None, "each": None}
        record["decision"] = answer.decision and answer.decision.to_dict()
    if "scores" in answer.question.views:
        record |= {"confused_pairs": [], "faults": [], "calibration": None}
    for section in shared.sections:
        record |= section.record
    return record


def _report(answer: Answer) -> Record:
    analysis, report, confusion = answer.analysis, answer.report, answer.report.confusion
    record = {
        "cases": report.total,
        "point": answer.point and asdict(answer.point),
        "accuracy": report.accuracy,
        "balanced_accuracy": report.balanced_accuracy,
        "specificity": report.specificity(analysis.positive),
        "mcc": report.mcc,
        "average_precision": analysis.average_precision,
        "roc_auc": analysis.roc_auc,
        "ks": ks(analysis.sweep) if analysis.has_threshold else None,
        "classes": [vars(row) | {"note": row.note} for row in report.classes],
        "averages": {name: rates._asdict() for name, rates in report.averages.items()},
        "confusion": confusion
        and {
            "labels": confusion.labels,
            "counts": confusion.counts.tolist(),
            "review": None if confusion.review is None else confusion.review.tolist(),
        },
    }
    if analysis.has_threshold and (bounds := summary_bounds(analysis.sweep)):
        record["approximate_within"] = bounds
    return record
