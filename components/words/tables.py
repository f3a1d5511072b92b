"""Results as tables of real numbers, with the kind of each column. Every output formats these."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from cutline.components.words import formats
from cutline.components.words.comparisons import title_of
from cutline.components.words.terms import AVERAGES, NO_ANSWER, OUTCOMES, REVIEW
from cutline.metrics.arrays import ratio
from cutline.metrics.compare import Comparison
from cutline.metrics.decimals import threshold_text
from cutline.metrics.groups import Groups
from cutline.metrics.mistakes import ConfusedPair
from cutline.metrics.paired import MERITS
from cutline.metrics.per_class import ClassThresholds
from cutline.metrics.report import Confusion, Report
from cutline.metrics.sweep import Curve

Kind = Literal["text", "percent", "count", "decimal", "threshold"]
Shares = Literal["counts", "row", "column"]
FORMATS: Mapping[Kind, Callable[[Any], str]] = {
    "text": str,
    "percent": formats.percent,
    "count": formats.count,
    "decimal": formats.decimal,
    "threshold": threshold_text,
}


@dataclass(frozen=True, eq=False)
class Listing:
    title: str
    frame: pd.DataFrame
    kinds: tuple[Kind, ...]

    @classmethod
    def of(cls, title: str, columns: Mapping[str, Kind], rows: Iterable[Sequence[Any]]) -> "Listing":
        frame = pd.DataFrame(list(rows), columns=list(columns))
        numbers = {name: float for name, kind in columns.items() if kind != "text"}
        return cls(title, frame.astype(numbers), tuple(columns.values()))

    def texts(self) -> list[list[str]]:
        """Each row as people read it."""
        return [
            [
                formats.DASH if pd.isna(cell) else FORMATS[kind](cell)
                for cell, kind in zip(row, self.kinds, strict=True)
            ]
            for row in self.frame.itertuples(index=False)
        ]


def _range(interval: tuple[float, float] | None, as_percent: bool = True) -> str:
    if interval is None:
        return formats.DASH
    return formats.span(*interval) if as_percent else "–".join(map(formats.decimal, interval))


def class_table(report: Report, *, with_averages: bool = False) -> Listing:
    columns: dict[str, Kind] = {"Class": "text", "Precision": "percent", "Recall": "percent", "F1": "decimal"}
    columns |= {"Support": "count", "Precision, 95% range": "text", "Recall, 95% range": "text"}
    columns |= {"F1, 95% range": "text", "Note": "text"}
    rows: list[Sequence[Any]] = [
        (
            *(row.label, row.precision, row.recall, row.f1, row.support),
            *(
                _range(row.precision_interval),
                _range(row.recall_interval),
                _range(row.f1_interval, False),
                row.note,
            ),
        )
        for row in report.classes
    ]
    if with_averages:
        rows += [(*row, "", "", "", "") for row in average_table(report).frame.itertuples(index=False)]
    return Listing.of("Report", columns, rows)


def average_table(report: Report) -> Listing:
    columns: dict[str, Kind] = {
        "Average": "text",
        "Precision": "percent",
        "Recall": "percent",
        "F1": "decimal",
        "Support": "count",
    }
    support = report.counts.support.sum()
    return Listing.of(
        "Averages", columns, ((AVERAGES[name], *rates, support) for name, rates in report.averages.items())
    )


def matrix_values(confusion: Confusion, shares: Shares) -> np.typing.NDArray[Any]:
    counts = confusion.with_review
    return (
        counts
        if shares == "counts"
        else ratio(counts, counts.sum(1 if shares == "row" else 0, keepdims=True))
    )


def matrix_columns(confusion: Confusion) -> list[str]:
    last = REVIEW if confusion.by_a_person else NO_ANSWER
    last += (" (by a person)" if confusion.by_a_person else " (blank)") * (last in confusion.labels)
    return [*confusion.labels, *([] if confusion.review is None else [last])]


def matrix_table(confusion: Confusion, shares: Shares = "counts") -> Listing:
    frame = pd.DataFrame(matrix_values(confusion, shares), columns=matrix_columns(confusion))
    corner = "True \\ predicted" + ", labelled cases only" * (not confusion.is_fair)
    frame.insert(0, corner, confusion.labels, allow_duplicates=True)
    kind: Kind = "count" if shares == "counts" else "percent"
    return Listing("Matrix", frame, ("text", *[kind] * (frame.shape[1] - 1)))


def outcome_names(labels: Sequence[str], positive: str | None) -> list[list[tuple[str, str]]] | None:
    """For two classes: each cell's plain name and its abbreviation."""
    if len(labels) != 2 or positive not in labels:
        return None
    return [[OUTCOMES[true == positive, said == positive] for said in labels] for true in labels]


def threshold_table(thresholds: Sequence[float], curve: Curve) -> Listing:
    columns: dict[str, Kind] = {"Threshold": "threshold", "Recall": "percent", "Error rate": "percent"}
    columns |= {
        "Precision": "percent",
        "Coverage": "percent",
        "F1": "decimal",
        "Accepted, right": "count",
        "Accepted, wrong": "count",
    }
    figures = (
        curve.recall,
        curve.error_rate,
        curve.precision,
        curve.coverage,
        curve.f_beta(),
        curve.hits,
        curve.errors,
    )
    return Listing.of("Thresholds", columns, zip(thresholds, *figures, strict=True))


def class_threshold_table(tuned: ClassThresholds) -> Listing:
    columns: dict[str, Kind] = {
        "Predicted class": "text",
        "Error rate at one threshold": "percent",
        "Over target": "text",
    }
    columns |= {"Safe threshold": "threshold", "Automated if safe": "count"}
    columns |= {"Observed threshold": "threshold", "Automated if observed": "count"}
    over = {row.label for row in tuned.over_target}
    rows = []
    for row in sorted(tuned.classes, key=lambda row: row.label not in over):
        cells: list[Any] = [
            row.label,
            row.shared.error_rate if row.shared else None,
            "over" * (row.label in over),
        ]
        for point in (row.safe, row.observed):
            cells += (
                [row.direction * point.threshold + 0.0, point.hits + point.errors] if point else [None, 0]
            )
        rows.append(cells)
    if tuned.shared is None:
        columns = {name: kind for at, (name, kind) in enumerate(columns.items()) if at not in (1, 2)}
        rows = [[row[0], *row[3:]] for row in rows]
    return Listing.of("Class thresholds", columns, rows)


def confused_table(pairs: Iterable[ConfusedPair]) -> Listing:
    columns: dict[str, Kind] = {"True class": "text", "Taken for": "text", "Cases": "count"}
    columns |= {"Of the true class": "percent", "Of all mistakes": "percent"}
    return Listing.of("Confused pairs", columns, (list(vars(pair).values()) for pair in pairs))


def group_table(found: Groups) -> Listing:
    columns: dict[str, Kind] = {
        "Group": "text",
        "Cases": "count",
        "Error rate": "percent",
        "Error rate, 95% range": "text",
    }
    columns |= {
        "Recall": "percent",
        "Recall, 95% range": "text",
        "Coverage": "percent",
        "Differs beyond chance": "text",
    }
    rows = []
    for group in found.groups:
        rates = {"error rate": group.error_rate, "recall": group.recall}
        cells = [cell for rate in rates.values() for cell in (rate.value, formats.span(rate.low, rate.high))]
        differs = ", ".join(f"{rate.side} {name}" for name, rate in rates.items() if rate.differs)
        rows.append((group.label, group.cases, *cells, group.coverage, differs))
    return Listing.of("Groups", columns, rows)


def model_table(found: Comparison) -> Listing:
    columns: dict[str, Kind] = {"Model": "text", "Accuracy": "percent"}
    if found.analyses[0].mode == "labels":
        return Listing.of("Models", columns, ((model.name, model.accuracy) for model in found.models))
    area = "ROC AUC" + ", right v. wrong" * (found.analyses[0].mode == "automate")
    is_for_errors = found.target is None or found.target.goal == "max_error"
    where = f"at {formats.typed_percent(found.max_error)} errors" if is_for_errors else "at the target"
    own = found.figure in MERITS and found.figure != "recall"
    if own:
        columns[f"{title_of(found.figure)} {where}"] = (
            "percent" if found.figure == "error_rate" else "decimal"
        )
    columns |= {f"Recall {where}": "percent", "Safe recall": "percent"}
    columns |= {
        "Lowest error rate": "percent",
        "Average precision": "decimal",
        area: "decimal",
        "Its 95% range": "text",
    }
    columns |= {"Risk-coverage area": "decimal"}
    rows = (
        (
            *(one.name, one.accuracy, *[one.at_target] * own),
            *(one.recall_at_target, one.safe_recall_at_target, one.lowest_error_rate),
            *(
                one.average_precision,
                one.roc_auc,
                _range(one.roc_auc_interval, False),
                one.risk_coverage_area,
            ),
        )
        for one in found.models
    )
    return Listing.of("Models", columns, rows)


def label_mistake_table(report: Report) -> Listing:
    columns: dict[str, Kind] = {
        "Label": "text",
        "Missed": "count",
        "Given wrongly": "count",
        "Support": "count",
    }
    rows = [
        (row.label, row.support - row.right, row.predicted - row.right, row.support) for row in report.classes
    ]
    return Listing.of("Mistakes by label", columns, sorted(rows, key=lambda row: -row[1] - row[2]))
