"""One classifier's results, for scripts and notebooks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from cutline.api import estimators
from cutline.api.display import as_plotly, display, framed
from cutline.api.gate import Gate
from cutline.api.keywords import TARGET, spelled_out
from cutline.components.charts import diagnosis, matrix
from cutline.components.charts.curves import fixed_figures, target_figures
from cutline.components.export.files import write_whole
from cutline.components.export.formats import exported, format_of
from cutline.components.export.records import decision_file
from cutline.components.export.shared import SharedAnswer
from cutline.components.words import tables
from cutline.loading.lexicon.labels import ClassFinder
from cutline.loading.models import as_models
from cutline.loading.reading import Reading
from cutline.metrics import mistakes
from cutline.metrics.analysis import analyse
from cutline.metrics.answer import Answer
from cutline.metrics.calibration import Calibration, Fault, calibration, faults
from cutline.metrics.errors import InputError, require
from cutline.metrics.groups import Groups
from cutline.metrics.per_class import ClassThresholds
from cutline.metrics.predictions import Predictions
from cutline.metrics.question import Question
from cutline.metrics.recent import Recent
from cutline.metrics.report import Report
from cutline.metrics.segments import SegmentThresholds
from cutline.metrics.stops import MOST_STOPS
from cutline.metrics.sweep import Point
from cutline.metrics.targets import DEFAULT_CONFIDENCE, DEFAULT_MAX_ERROR, Target
from cutline.metrics.tuning import Tuning

Choice = float | Tuning | ClassThresholds | SegmentThresholds | None


class Evaluation:
    """What `evaluate`, `load` and `cross_validate` return. A case is accepted when `score >= threshold`.

    Attributes
    ----------
    mode : {"flag", "automate", "labels"}
    positive : str or None
        The class that is flagged.
    classes : tuple of str
    rows, skipped_rows : int
        How many rows are used, and how many are left out.

    Examples
    --------
    >>> ev = cutline.load_sample("spam")
    >>> ev.mode, ev.positive
    ('flag', 'spam')
    """

    def __init__(self, reading: Reading) -> None:
        self.reading, self._recent = reading, Recent()
        self.mode, self.positive = reading.analysis.mode, reading.analysis.positive
        self.classes = () if reading.analysis.is_classless else reading.predictions.classes
        self.rows, self.skipped_rows = reading.encoded.rows, reading.encoded.skipped_rows

    def __repr__(self) -> str:
        return f"<Evaluation of {self.rows:,} rows. {self.reading.read_as}>"

    def _repr_html_(self) -> str:
        return framed(SharedAnswer(self._answer()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Evaluation, (self.reading,)

    def _answer(self, choice: Choice = None, views: str | Sequence[str] = (), **more: Any) -> Answer:
        more["views"] = frozenset([views] if isinstance(views, str) else views)
        if isinstance(choice, ClassThresholds):
            question = Question.of(choice.target, each_class=True, together=choice.together, **more)
        elif isinstance(choice, SegmentThresholds):
            each = {"each": choice.column, "each_class": choice.column is None, "together": choice.together}
            question = Question.of(choice.target, **each, **more)
        elif isinstance(choice, Tuning):
            question = Question.of(choice.target, **more)
        else:
            question = Question(threshold=None if choice is None else float(choice), **more)
        return Answer(self.reading, question, remember=self._recent)

    @property
    def notices(self) -> list[str]:
        """What was assumed or left out."""
        return [*self.reading.notices, *filter(None, [self.reading.backwards_notice])]

    @property
    def accuracy(self) -> float | None:
        """Of the data's own predictions. None where the labelled cases are no fair sample."""
        return self.report().accuracy

    @property
    def average_precision(self) -> float | None:
        """scikit-learn's in flag mode, and that times accuracy in automate mode. None with no hits."""
        return self.reading.analysis.average_precision

    @property
    def roc_auc(self) -> float | None:
        """In automate mode: how well confidence tells right from wrong. None with one outcome."""
        return self.reading.analysis.roc_auc

    def class_roc_aucs(self) -> dict[str, float | None]:
        """The ROC AUC of each class against the rest.

        Returns
        -------
        dict
            By class. None for a class with no cases.

        Examples
        --------
        >>> cutline.evaluate([0, 0, 1, 1], scores=[0.1, 0.4, 0.35, 0.8]).class_roc_aucs()
        {'0': 0.75, '1': 0.75}
        """
        return {label: analyse(self.reading.predictions, "flag", label).roc_auc for label in self.classes}

    def at(self, threshold: float) -> Point:
        """Recall, error rate, coverage and the rest at a threshold.

        Parameters
        ----------
        threshold : float
            Scores equal to it are accepted, so tied cases move together.

        Returns
        -------
        Point

        Examples
        --------
        >>> cutline.evaluate([0, 0, 1, 1], scores=[0.1, 0.4, 0.35, 0.8]).at(0.4).recall
        0.5
        """
        point = self._answer(threshold).point
        assert point is not None
        return point

    def report(self, threshold: Choice = None) -> Report:
        """The figures of each class, their averages and the confusion matrix.

        Parameters
        ----------
        threshold : float or tuned thresholds, optional
            A number, or what a `tune` method returned. By default, the data's own predictions stand.

        Returns
        -------
        Report

        Examples
        --------
        >>> cutline.evaluate([0, 0, 1, 1], [0, 1, 1, 1]).report().confusion.counts.tolist()
        [[1, 1], [0, 2]]
        """
        return self._answer(threshold).report

    @spelled_out(TARGET)
    def tune(self, **target: Any) -> Tuning:
        """The threshold for one target.

        Parameters
        ----------
        **target

        Returns
        -------
        Tuning
            `.safe` meets the target on new cases too, and `.observed` on these. Either may be None.

        Examples
        --------
        >>> ev = cutline.load_sample("spam")
        >>> ev.tune(max_error=0.05).safe.threshold
        0.674
        """
        tuning = Answer(self.reading, Question.of(Target.asked(**target)), remember=self._recent).tuning
        assert tuning is not None
        return tuning

    @spelled_out(TARGET)
    def tune_each(
        self, column: str | None = None, *, together: bool = False, **target: Any
    ) -> SegmentThresholds:
        """A threshold for each value of a column, or for each label where a case has several.

        Parameters
        ----------
        column : str, optional
            Leave it out for labels.
        together : bool, default False
            Whether the confidence covers all segments at once, rather than each by itself.
        **target

        Returns
        -------
        SegmentThresholds
            `.groups` has each segment, `.combined` what they give together, and `.single` the one threshold.

        Examples
        --------
        >>> each = cutline.load_sample("fraud").tune_each("channel", max_reviews=500)
        >>> each.combined.hits >= each.single.hits
        True
        """
        require(
            bool(column or self.reading.analysis.multilabel), "Name the column whose values are the segments."
        )
        several = {"each": column, "each_class": column is None, "together": together}
        question = Question.of(Target.asked(**target), **several)
        tuned = Answer(self.reading, question, remember=self._recent).segment_thresholds
        assert tuned is not None
        return tuned

    def require(
        self,
        *requirements: str,
        threshold: Choice = None,
        by: str | None = None,
        baseline: Evaluation | None = None,
    ) -> Gate:
        """Whether the model is fit to release.

        Parameters
        ----------
        requirements : str
            Such as "recall>=80%" or "macro.f1>0.7". An undefined figure meets none.
        threshold : float or tuned thresholds, optional
            By default, the data's own predictions stand.
        by : str, optional
            A column in each of whose groups they must be met too.
        baseline : Evaluation, optional
            Another model on the same cases, than which this one must not be worse beyond chance.

        Returns
        -------
        Gate
            True if all is met. As text, it says what is not.

        Examples
        --------
        >>> cutline.load_sample("spam").require("recall>=80%", "error_rate<=5%", threshold=0.7)
        All 2 requirements are met.
        """
        require(bool(requirements or baseline), "Give a requirement, or a baseline.")
        answer = self._answer(threshold, by=by, requirements=requirements, has_baseline=baseline is not None)
        if baseline is not None:
            models = as_models([self.reading, baseline.reading], ["this model", "the baseline"])
            answer = replace(answer, models=lambda: models, remember=Recent())
        return Gate.of(answer)

    def tune_each_class(
        self, *, max_error: float, confidence: float = DEFAULT_CONFIDENCE, together: bool = False
    ) -> ClassThresholds:
        """A threshold for each predicted class; for two classes, a review band.

        Parameters
        ----------
        max_error : float
            The share of each class's answers that may be wrong.
        confidence : float, default 0.95
        together : bool, default False
            Whether the confidence covers all classes at once, rather than each by itself.

        Returns
        -------
        ClassThresholds

        Examples
        --------
        >>> ev = cutline.load_sample("spam")
        >>> sorted(ev.tune_each_class(max_error=0.05).recommended)
        ['not spam', 'spam']
        """
        require(self.reading.analysis.multilabel is None, "For a threshold for each label, use tune_each().")
        asked = {"goal": "max_error", "value": max_error, "confidence": confidence, "together": together}
        each = self._answer(None, (), each_class=True, **asked).class_thresholds
        assert each is not None
        return each

    def by(self, column: str, threshold: Choice = None) -> Groups:
        """The figures for each value of a column, or each period of a date.

        Parameters
        ----------
        column : str
        threshold : float, optional
            By default, the data's own predictions stand.

        Returns
        -------
        Groups

        Examples
        --------
        >>> ev = cutline.evaluate([0, 1, 0, 1], [0, 1, 0, 0], groups={"shop": ["a", "a", "b", "b"]})
        >>> [group.label for group in ev.by("shop").groups]
        ['a', 'b']
        """
        groups = self._answer(threshold, by=column).groups
        assert groups is not None
        return groups

    def confused_pairs(self, threshold: Choice = None) -> pd.DataFrame:
        """The classes that are most often taken for each other.

        Parameters
        ----------
        threshold : float, optional
            By default, the data's own predictions stand.

        Returns
        -------
        DataFrame
            A row for each pair, the most frequent first.

        Examples
        --------
        >>> len(cutline.evaluate(["cat", "dog", "owl"], ["dog", "dog", "owl"]).confused_pairs())
        1
        """
        confusion = self.report(threshold).confusion
        return tables.confused_table(mistakes.confused_pairs(confusion) if confusion else []).frame

    def cases(self, true: object, predicted: object, threshold: Choice = None) -> pd.DataFrame:
        """The rows behind one cell of the matrix.

        Parameters
        ----------
        true, predicted : class
        threshold : float, optional
            By default, the data's own predictions stand.

        Returns
        -------
        DataFrame
            All columns of those rows, the most confident first.

        Examples
        --------
        >>> len(cutline.evaluate(["cat", "dog", "owl"], ["dog", "dog", "owl"]).cases("cat", "dog"))
        1
        """
        analysis, table = self.reading.analysis, self.reading.table
        require(not analysis.is_classless, 'There are no classes. See tables(views="values").')
        if analysis.multilabel is not None:
            raise InputError("With several labels a case, choose one with positive= first.")
        row, column = (_code(analysis.classes, label) for label in (true, predicted))
        found = mistakes.cases_in_cell(analysis, row, column, self._answer(threshold).answers)
        return table.cells(table.columns, self.reading.table_rows[found])

    def separation(self, first: object, second: object) -> mistakes.Separation:
        """How well the scores tell two classes apart.

        Parameters
        ----------
        first, second : class

        Returns
        -------
        Separation

        Examples
        --------
        >>> scores = [[0.7, 0.2, 0.1], [0.3, 0.6, 0.1], [0.1, 0.1, 0.8]]
        >>> cutline.evaluate(["cat", "dog", "owl"], scores=scores).separation("cat", "dog").overlap
        (0, 0)
        """
        predictions = self.reading.predictions
        if not mistakes.has_score_for_each_class(predictions):
            raise InputError("Separation needs one label a case, and a score for each class.")
        assert isinstance(predictions, Predictions)
        return mistakes.separation(predictions, _code(self.classes, first), _code(self.classes, second))

    def calibration(self) -> Calibration | None:
        """The reliability table, Brier score and log loss.

        Returns
        -------
        Calibration or None
            None unless the scores are probabilities.

        Examples
        --------
        >>> cutline.evaluate([0, 1], scores=[0.5, 0.5]).calibration().brier
        0.25
        """
        return calibration(self.reading.analysis)

    def faults(self, max_error: float = DEFAULT_MAX_ERROR) -> list[Fault]:
        """What in the scores stands in the way of an error target.

        Parameters
        ----------
        max_error : float, default 0.05

        Returns
        -------
        list of Fault
            A tie at the top, an error floor, or confident mistakes.

        Examples
        --------
        >>> cutline.load_sample("spam").faults()
        []
        """
        return faults(self.reading.analysis, max_error)

    def tables(
        self, threshold: Choice = None, *, by: str | None = None, views: Sequence[str] = ()
    ) -> dict[str, pd.DataFrame]:
        """The tables of a workbook.

        Parameters
        ----------
        threshold : float or tuned thresholds, optional
            A number, or what a `tune` method returned. By default, the data's own predictions stand.
        by : str, optional
            A column to group by.
        views : list of str, optional
            Further views by name, as for `--view`.

        Returns
        -------
        dict of DataFrame
            By name, as far as the data supports them.

        Examples
        --------
        >>> list(cutline.load_sample("spam").tables(by="has_dollar_sign"))
        ['report', 'matrix', 'thresholds', 'groups']
        """
        shared = SharedAnswer(self._answer(threshold, views, by=by))
        rows = [listing for section in shared.sections for listing in section.rows]
        return {one.title.lower(): one.frame for one in (*shared.listings(), *rows)}

    def figures(self, threshold: Choice = None, *, views: Sequence[str] = ()) -> dict[str, Any]:
        """The charts.

        Parameters
        ----------
        threshold : float or tuned thresholds, optional
            A number, or what a `tune` method returned. By default, the data's own predictions stand.
        views : list of str, optional
            Further views by name, as for `--view`. Their charts go by their titles.

        Returns
        -------
        dict of plotly.graph_objects.Figure
            By name, as far as the data supports them.

        Examples
        --------
        >>> "inverted" in cutline.load_sample("spam").figures()
        True
        """
        answer, found = self._answer(threshold, views), {}
        if (analysis := answer.analysis).has_threshold:
            stops = answer.stops(MOST_STOPS)
            found = target_figures(analysis, stops, answer.tuning) | fixed_figures(analysis, stops)
        if answer.report.confusion is not None:
            found["matrix"] = matrix.confusion_matrix(answer.report.confusion, self.positive)
        if reliability := calibration(analysis):
            found["calibration"] = diagnosis.reliability(reliability)
        for section in SharedAnswer(answer).sections:
            found |= section.figures()
        return {name: as_plotly(figure) for name, figure in found.items()}

    def save(
        self,
        path: str | Path,
        threshold: Choice = None,
        *,
        title: str = "",
        note: str = "",
        by: str | None = None,
        views: Sequence[str] = (),
    ) -> None:
        """Write a page, a workbook or a report.

        Parameters
        ----------
        path : str or Path
            Its ending picks the format: .html, .xlsx, .json, .csv, .txt or .md.
        threshold : float or tuned thresholds, optional
            A number, or what a `tune` method returned. By default, the data's own predictions stand.
        title, note : str, optional
            Shown at the top.
        by : str, optional
            A column to group by.
        views : list of str, optional
            Further views by name, as for `--view`.

        Returns
        -------
        None

        Examples
        --------
        >>> ev = cutline.load_sample("spam")
        >>> ev.save("spam.html", ev.tune(max_error=0.05), title="The spam filter")
        """
        form = format_of(path)
        self.reading.require_other_file(path)
        write_whole(path, exported(SharedAnswer(self._answer(threshold, views, by=by), title, note), form))

    def save_decision(self, path: str | Path, threshold: Choice) -> None:
        """Write the small JSON file that `check`, `apply` and the dashboard read.

        Parameters
        ----------
        path : str or Path
        threshold : float or tuned thresholds

        Returns
        -------
        None

        Examples
        --------
        >>> ev = cutline.load_sample("spam")
        >>> ev.save_decision("decision.json", ev.tune(max_error=0.05))
        """
        if (decision := self._answer(threshold).decision) is None:
            raise InputError("No threshold meets that target, so there is no decision to save.")
        self.reading.require_other_file(path)
        write_whole(path, decision_file(decision))

    def as_classifier(self, estimator: Any, threshold: float | Tuning) -> Any:
        """A scikit-learn classifier that flags at this threshold.

        Parameters
        ----------
        estimator : classifier of two classes
            The one that gave the scores. If it is fitted, it is frozen and the result predicts at once.
        threshold : float or Tuning
            Of a tuning, the safe threshold is taken, or else the observed one.

        Returns
        -------
        sklearn.model_selection.FixedThresholdClassifier

        Examples
        --------
        >>> from sklearn.datasets import make_classification
        >>> from sklearn.linear_model import LogisticRegression
        >>> X, y = make_classification(500, random_state=0)
        >>> ev = cutline.cross_validate(LogisticRegression(), X, y)
        >>> strict = ev.as_classifier(LogisticRegression(), ev.tune(max_error=0.1)).fit(X, y)
        >>> strict.predict(X).shape
        (500,)
        """
        return estimators.at_threshold(estimator, self.reading, self._answer(threshold).threshold)

    def show(self, threshold: Choice = None) -> None:
        """Show the live page: in a notebook under the cell, and elsewhere in the browser.

        Parameters
        ----------
        threshold : float or tuned thresholds, optional
            A number, or what a `tune` method returned. By default, the data's own predictions stand.

        Returns
        -------
        None

        Examples
        --------
        >>> cutline.load_sample("spam").show(0.8)
        """
        display(SharedAnswer(self._answer(threshold)))


def _code(classes: tuple[str, ...], label: object) -> int:
    return classes.index(ClassFinder(classes).require(str(label)))
