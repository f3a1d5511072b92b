"""Which classes of a report need attention."""

from cutline.components.words.formats import named, percent
from cutline.metrics.report import Report

_MARGIN = 0.05
_POOR = 0.5
_COLUMNS = {"Precision": "precision", "Recall": "recall", "F1": "f1"}


def weakest_first(report: Report) -> list[int]:
    """Positions in `report.classes`, by F1. Among equals, the class with more cases matters more."""
    rows = report.classes
    return sorted(range(len(rows)), key=lambda at: (rows[at].f1 or 0, -rows[at].support))


def shades(report: Report) -> dict[str, list[float]]:
    """By column: how weak each class is, from 0 (not at all) to 1."""

    def depth(value: float | None, usual: float | None) -> float:
        if value is None or usual is None:
            return 0
        bar = max(usual - _MARGIN, _POOR)
        return min(0.1 + (bar - value) * 3, 1) if value < bar else 0

    usual = report.averages["weighted"]
    return {
        name: [depth(getattr(row, field), getattr(usual, field)) for row in report.classes]
        for name, field in _COLUMNS.items()
    }


def on_weakest(report: Report) -> str:
    how = "Click a heading to sort."
    if any(row.f1 is None for row in report.classes):
        return how
    if not any(map(any, shades(report).values())):
        return f"No class lags behind the others. The weakest comes first. {how}"
    row = report.classes[weakest_first(report)[0]]
    parts = [
        f"{percent(row.recall)} of its cases are found" if row.support else "no case really has it",
        f"{percent(row.precision)} of the answers that name it are right"
        if row.predicted
        else "it is never the answer",
    ]
    return (
        f"{named(row.label)} needs attention first: {', and '.join(parts)}. Shaded cells are over "
        f"{_MARGIN * 100:.0f} points under the weighted average, or under {_POOR:.0%}. {how}"
    )
