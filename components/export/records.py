"""Results as JSON. Labels are strings, and an undefined figure is null."""

import json
from dataclasses import asdict
from typing import Any

from cutline.components.export.brief import Brief
from cutline.metrics.areas import summary_bounds
from cutline.metrics.calibration import calibration, faults
from cutline.metrics.compare import Comparison
from cutline.metrics.decision import Decision
from cutline.metrics.mistakes import confused_pairs
from cutline.metrics.targets import DEFAULT_MAX_ERROR

FORMAT_VERSION = 1
Record = dict[str, Any]


def dumps(record: Record, indent: int | None = None) -> str:
    return json.dumps(record, allow_nan=False, indent=indent) + "\n"


def decision_file(decision: Decision) -> bytes:
    return dumps(decision.to_dict(), indent=2).encode()


def _optional(result: Any) -> Record | None:
    return None if result is None else asdict(result)


def _opening(brief: Brief) -> Record:
    analysis, origin = brief.analysis, brief.origin
    return {
        "format_version": FORMAT_VERSION,
        "rows": origin.rows,
        "skipped_rows": origin.skipped_rows,
        "mode": analysis.mode,
        "positive": analysis.positive,
    }


def report_record(brief: Brief, *, diagnose: bool = False) -> Record:
    analysis, report, confusion = brief.analysis, brief.report, brief.report.confusion
    record = _opening(brief) | {
        "cases": report.total,
        "point": _optional(brief.point),
        "accuracy": report.accuracy,
        "balanced_accuracy": report.balanced_accuracy,
        "specificity": report.specificity(analysis.positive),
        "mcc": report.mcc,
        "average_precision": analysis.average_precision,
        "roc_auc": analysis.roc_auc,
        "classes": [vars(row) | {"note": row.note} for row in report.classes],
        "averages": {name: rates._asdict() for name, rates in report.averages.items()},
        "confusion": confusion
        and {
            "labels": confusion.labels,
            "counts": confusion.counts.tolist(),
            "review": None if confusion.review is None else confusion.review.tolist(),
        },
        "groups": _optional(brief.groups),
        "decision_check": _optional(brief.check),
    }
    if analysis.mode != "labels" and (bounds := summary_bounds(analysis.sweep)):
        record["approximate_within"] = bounds
    return record | (_diagnosis(brief) if diagnose else {})


def _diagnosis(brief: Brief) -> Record:
    analysis, confusion = brief.analysis, brief.report.confusion
    found = calibration(analysis)
    return {
        "confused_pairs": [asdict(pair) for pair in confused_pairs(confusion, 100)] if confusion else [],
        "faults": []
        if analysis.mode == "labels"
        else [asdict(one) for one in faults(analysis, DEFAULT_MAX_ERROR)],
        "calibration": found
        and {name: getattr(value, "tolist", lambda v=value: v)() for name, value in vars(found).items()},
    }


def tune_record(brief: Brief) -> Record:
    tuning = brief.tuning
    assert tuning is not None
    return (
        _opening(brief)
        | asdict(tuning)
        | {
            "confidence": tuning.confidence,
            "each_class": _optional(brief.class_thresholds),
            "decision": brief.decision and brief.decision.to_dict(),
        }
    )


def comparison_record(found: Comparison) -> Record:
    return {
        "format_version": FORMAT_VERSION,
        "mode": found.analyses[0].mode,
        "positive": found.analyses[0].positive,
        "max_error": found.max_error,
        "models": [asdict(model) for model in found.models],
        "pairs": [asdict(pair) for pair in found.pairs],
    }
