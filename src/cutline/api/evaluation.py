"""One classifier's results, for scripts and notebooks."""

from __future__ import annotations

import html
import math
import sys
import tempfile
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from cutline.components.charts import diagnosis, matrix
from cutline.components.export import records
from cutline.components.export.brief import Brief, Origin, fixed_figures, target_figures
from cutline.components.export.files import write_whole
from cutline.components.export.formats import exported, format_of
from cutline.components.words import tables
from cutline.loading.decisions import stored_columns
from cutline.loading.grouping import grouping_by
from cutline.loading.labels import ClassFinder
from cutline.loading.reading import Reading
from cutline.metrics import mistakes
from cutline.metrics.analysis import analyse
from cutline.metrics.calibration import Calibration, Fault, calibration, faults
from cutline.metrics.decision import decide, decide_each_class
from cutline.metrics.errors import InputError
from cutline.metrics.groups import Groups, by_group
from cutline.metrics.per_class import ClassThresholds, tune_each_class
from cutline.metrics.predictions import Predictions
from cutline.metrics.report import Report
from cutline.metrics.stops import MOST_STOPS
from cutline.metrics.sweep import Point
from cutline.metrics.targets import DEFAULT_CONFIDENCE, DEFAULT_MAX_ERROR, Costs, Target
from cutline.metrics.tuning import Tuning, tune

if TYPE_CHECKING:
    from cutline.metrics.compare import Comparison


def _finite(threshold: float | None) -> float | None:
    if threshold is not None and not math.isfinite(threshold):
        raise InputError("The threshold must be a finite number.")
    return None if threshold is None else float(threshold)


def as_plotly(figure: dict[str, Any]) -> Any:
    import plotly.graph_objects as go

    paper = {"paper_bgcolor": "white", "plot_bgcolor": "white", "template": "none"}
    return go.Figure(figure["data"], figure["layout"] | paper)


class Evaluation:
    """Made by `evaluate`, `load` or `cross_validate`. A case is accepted when `score >= threshold`.

    Where a method takes a threshold, leaving it out gives the file's own predictions.
    """

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self._analysis = reading.analysis
        self.mode = self._analysis.mode
        self.positive = self._analysis.positive
        self.classes = reading.predictions.classes
        self.rows, self.skipped_rows = reading.rows, reading.skipped_rows

    def __repr__(self) -> str:
        return f"<Evaluation of {self.rows:,} rows. {self.reading.read_as}>"

    @property
    def notices(self) -> list[str]:
        """What was assumed or left out."""
        return [*self.reading.notices, *filter(None, [self.reading.backwards_notice])]

    @property
    def accuracy(self) -> float:
        return self.report().accuracy

    @property
    def average_precision(self) -> float | None:
        """scikit-learn's in flag mode, and that times accuracy in automate mode. None with no hits."""
        return self._analysis.average_precision

    @property
    def roc_auc(self) -> float | None:
        """In automate mode: how well confidence tells right from wrong. None with one outcome."""
        return self._analysis.roc_auc

    def class_roc_aucs(self) -> dict[str, float | None]:
        """Each class against the rest."""
        return {label: analyse(self.reading.predictions, "flag", label).roc_auc for label in self.classes}

    def at(self, threshold: float) -> Point:
        """Recall, error rate, coverage and the rest at a threshold."""
        _finite(threshold)
        return self._analysis.sweep.at(threshold)

    def report(self, threshold: float | None = None) -> Report:
        """Per-class figures, their averages and the confusion matrix."""
        return self._analysis.report(_finite(threshold))

    def tune(
        self,
        *,
        max_error: float | None = None,
        min_recall: float | None = None,
        min_coverage: float | None = None,
        max_reviews: float | None = None,
        best: str | None = None,
        costs: Costs | None = None,
        confidence: float = DEFAULT_CONFIDENCE,
        positive_share: float | None = None,
        volume: float | None = None,
    ) -> Tuning:
        """The threshold for one target: `.safe` holds on new cases, `.observed` on these."""
        target = Target.asked(
            max_error=max_error,
            min_recall=min_recall,
            min_coverage=min_coverage,
            max_reviews=max_reviews,
            best=best,
            costs=costs,
            confidence=confidence,
            positive_share=positive_share,
            volume=volume,
        )
        return tune(self._analysis, target)

    def tune_each_class(
        self, *, max_error: float, confidence: float = DEFAULT_CONFIDENCE, together: bool = False
    ) -> ClassThresholds:
        """A threshold for each predicted class; for two classes, a review band."""
        return tune_each_class(self._analysis, Target("max_error", max_error, confidence), together=together)

    def by(self, column: str, threshold: float | None = None) -> Groups:
        """The figures for each value of a column, or each period of a date."""
        return by_group(self._analysis, grouping_by(self.reading, column), _finite(threshold))

    def confused_pairs(self, threshold: float | None = None) -> pd.DataFrame:
        confusion = self.report(threshold).confusion
        return tables.confused_table(mistakes.confused_pairs(confusion) if confusion else []).frame

    def cases(self, true: object, predicted: object, threshold: float | None = None) -> pd.DataFrame:
        """The rows behind one cell of the matrix, the most confident first."""
        if self._analysis.multilabel is not None:
            raise InputError("With several labels a case, choose one with positive= first.")
        row, column = (_code(self._analysis.classes, label) for label in (true, predicted))
        found = mistakes.cases_in_cell(self._analysis, row, column, _finite(threshold))
        return self.reading.table.cells(self.reading.table.columns, self.reading.table_rows[found])

    def separation(self, first: object, second: object) -> mistakes.Separation:
        """How well the scores tell two classes apart."""
        predictions = self.reading.predictions
        if not mistakes.has_score_for_each_class(predictions):
            raise InputError("Separation needs one label a case, and a score for each class.")
        assert isinstance(predictions, Predictions)
        return mistakes.separation(predictions, _code(self.classes, first), _code(self.classes, second))

    def calibration(self) -> Calibration | None:
        """The reliability table, Brier score and log loss; None unless the scores are probabilities."""
        return calibration(self._analysis)

    def faults(self, max_error: float = DEFAULT_MAX_ERROR) -> list[Fault]:
        """A tie at the top, an error floor, or confident mistakes."""
        return faults(self._analysis, max_error)

    def brief(
        self,
        threshold: float | Tuning | ClassThresholds | None = None,
        *,
        title: str = "",
        note: str = "",
        by: str | None = None,
        comparison: Comparison | None = None,
    ) -> Brief:
        """What every export is made from. `threshold` may be the result of `tune` or `tune_each_class`."""
        analysis, columns = self._analysis, stored_columns(self.reading)
        tuning = each = decision = None
        if isinstance(threshold, ClassThresholds):
            each, threshold = threshold, threshold.shared_threshold
            decision = decide_each_class(analysis, each, columns) if each.recommended else None
            tuning = tune(analysis, each.target)
        else:
            if isinstance(threshold, Tuning):
                tuning, threshold = (
                    threshold,
                    threshold.recommended.threshold if threshold.recommended else None,
                )
            if (threshold := _finite(threshold)) is not None:
                decision = decide(analysis, threshold, tuning, columns)
        groups = self.by(by, threshold) if by else None
        origin = Origin.of(self.reading)
        return Brief(
            analysis, origin, threshold, tuning, title, note, groups, comparison, each, decision=decision
        )

    def tables(
        self, threshold: float | Tuning | None = None, *, by: str | None = None
    ) -> dict[str, pd.DataFrame]:
        """DataFrames named "report", "matrix", "thresholds" and, with `by`, "groups"."""
        return {one.title.lower(): one.frame for one in self.brief(threshold, by=by).listings()}

    def figures(self, threshold: float | Tuning | None = None) -> dict[str, Any]:
        """Plotly figures by name, as far as the data supports them."""
        brief, analysis, found = self.brief(threshold), self._analysis, {}
        if self.mode != "labels":
            stops = brief.stops(MOST_STOPS)
            found = target_figures(analysis, stops, brief.tuning) | fixed_figures(analysis, stops)
        if brief.report.confusion is not None:
            found["matrix"] = matrix.confusion_matrix(brief.report.confusion, self.positive)
        if reliability := self.calibration():
            found["calibration"] = diagnosis.reliability(reliability)
        return {name: as_plotly(figure) for name, figure in found.items()}

    def save(
        self,
        path: str | Path,
        threshold: float | Tuning | ClassThresholds | None = None,
        *,
        title: str = "",
        note: str = "",
        by: str | None = None,
    ) -> None:
        """Write a page (.html), a workbook (.xlsx), or the report (.json, .csv, .txt)."""
        form = format_of(path)
        write_whole(path, exported(self.brief(threshold, title=title, note=note, by=by), form))

    def save_decision(self, path: str | Path, threshold: float | Tuning | ClassThresholds) -> None:
        """Write the small JSON file that `check`, `apply` and the dashboard read."""
        decision = self.brief(threshold).decision
        if decision is None:
            raise InputError("No threshold meets that target, so there is no decision to save.")
        write_whole(path, records.decision_file(decision))

    def _repr_html_(self) -> str:
        return _framed(self.brief())

    def show(self, threshold: float | Tuning | None = None) -> None:
        """Show the live page: in a notebook under the cell, and elsewhere in the browser."""
        brief, ipython = self.brief(threshold), sys.modules.get("IPython")
        if ipython is not None and hasattr(ipython.get_ipython(), "kernel"):
            ipython.display.display({"text/html": _framed(brief)}, raw=True)
            return
        with tempfile.NamedTemporaryFile(prefix="cutline-", suffix=".html", delete=False) as file:
            file.write(exported(brief, "html"))
        webbrowser.open(Path(file.name).as_uri())


def _code(classes: tuple[str, ...], label: object) -> int:
    return classes.index(ClassFinder(classes).require(str(label)))


def _framed(brief: Brief) -> str:
    page = html.escape(exported(brief, "html").decode())
    return (
        '<iframe title="Cutline" sandbox="allow-scripts allow-downloads" '
        f'style="width:100%;height:1150px;border:0" srcdoc="{page}"></iframe>'
    )
