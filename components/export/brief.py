"""Everything that an export shows. It holds results, never the rows of the file."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cutline.components.charts import curves
from cutline.components.charts.style import Figure
from cutline.components.words import tables
from cutline.components.words.formats import count
from cutline.components.words.tables import Listing
from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Floats
from cutline.metrics.compare import Comparison
from cutline.metrics.decision import Check, Decision
from cutline.metrics.groups import Groups
from cutline.metrics.per_class import ClassThresholds
from cutline.metrics.report import Report
from cutline.metrics.stops import choose_stops
from cutline.metrics.sweep import Point
from cutline.metrics.tuning import Tuning


@dataclass(frozen=True)
class Origin:
    """Where the figures came from."""

    name: str
    rows: int
    skipped_rows: int
    read_as: str
    notices: Sequence[str]

    @classmethod
    def of(cls, reading: Any) -> "Origin":
        """From a `loading.Reading`, without its notices about the table, which can quote ids."""
        said = [
            *reading.findings.notices,
            *(doubt.text for doubt in reading.findings.doubts),
            reading.backwards_notice,
        ]
        return cls(
            reading.table.name, reading.rows, reading.skipped_rows, reading.read_as, list(filter(None, said))
        )

    def __str__(self) -> str:
        skipped = (
            f"{count(self.skipped_rows)} more were left out" if self.skipped_rows else "none were left out"
        )
        return f"From {self.name}: {count(self.rows)} rows; {skipped}. {self.read_as}"


@dataclass(frozen=True, eq=False)
class Brief:
    analysis: Analysis
    origin: Origin
    threshold: float | None = None
    """None for the file's own predictions, or wherever the slider starts."""
    tuning: Tuning | None = None
    title: str = ""
    note: str = ""
    groups: Groups | None = None
    comparison: Comparison | None = None
    class_thresholds: ClassThresholds | None = None
    check: Check | None = None
    decision: Decision | None = None

    @property
    def heading(self) -> str:
        return self.title.strip() or f"How well the classifier does on {self.origin.name}"

    @cached_property
    def report(self) -> Report:
        return self.analysis.report(self.threshold)

    @cached_property
    def point(self) -> Point | None:
        return self.analysis.point(self.threshold)

    def stops(self, most: int) -> Floats:
        """Thresholds that include this one and the recommended one."""
        points = (self.tuning.observed, self.tuning.safe, self.point) if self.tuning else (self.point,)
        return choose_stops(self.analysis.sweep, most, [point.threshold for point in points if point])

    def listings(self) -> list[Listing]:
        found = [tables.class_table(self.report, with_averages=True)]
        if self.report.confusion is not None:
            found.append(tables.matrix_table(self.report.confusion))
        if self.analysis.mode != "labels":
            thresholds = self.stops(1000)[::-1]
            found.append(tables.threshold_table(thresholds.tolist(), self.analysis.sweep.at_each(thresholds)))
        found += [tables.class_threshold_table(self.class_thresholds)] if self.class_thresholds else []
        found += [tables.group_table(self.groups)] if self.groups else []
        return found + ([tables.model_table(self.comparison)] if self.comparison else [])


def fixed_figures(analysis: Analysis, thresholds: Floats) -> dict[str, Figure]:
    return {
        "precision": curves.precision_recall(analysis, thresholds),
        "roc": curves.roc(analysis, thresholds),
        "scores": curves.score_distribution(analysis, thresholds),
    }


def target_figures(analysis: Analysis, thresholds: Floats, tuning: Tuning | None) -> dict[str, Figure]:
    """The figures that a change of target redraws."""
    return {
        "inverted": curves.inverted_precision(analysis, thresholds, tuning),
        "by_coverage": curves.inverted_precision(analysis, thresholds, tuning, "coverage"),
    }
