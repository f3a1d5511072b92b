"""scikit-learn's `classification_report`, from Cutline's counts."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from cutline.metrics.arrays import Counts, count_by
from cutline.metrics.errors import InputError
from cutline.metrics.report import ClassCounts, mean_rates

_HEADINGS = ("precision", "recall", "f1-score", "support")


def classification_report(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    target_names: Sequence[str] | None = None,
    sample_weight: Any = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: str | float = "warn",
) -> str | dict[str, Any]:
    """Take scikit-learn's arguments and return what scikit-learn returns, as text or a dict.

    It counts in one pass, which takes a fraction of scikit-learn's time on many cases.

    Parameters
    ----------
    y_true, y_pred : array-like of shape (cases,), or (cases, labels) of 0 and 1
    labels : array-like, optional
        The classes to list, in order.
    target_names : list of str, optional
        What to call them.
    sample_weight : array-like of shape (cases,), optional
    digits : int, default 2
    output_dict : bool, default False
    zero_division : {"warn", 0, 1, nan}, default "warn"
        What 0/0 counts as.

    Returns
    -------
    str or dict

    Examples
    --------
    >>> cutline.classification_report([0, 1, 1], [0, 1, 0], output_dict=True)["1"]["recall"]
    0.5
    """
    truth, answers = _as_labels(y_true, "y_true"), _as_labels(y_pred, "y_pred")
    weights = None if sample_weight is None else np.asarray(sample_weight, float)
    if truth.shape != answers.shape or (weights is not None and weights.shape != truth.shape[:1]):
        raise InputError("y_true, y_pred and sample_weight must have an entry for each of the same cases.")
    if zero_division not in ("warn", 0, 1) and zero_division == zero_division:
        raise InputError('zero_division must be "warn", 0, 1 or NaN.')
    fill = 0.0 if zero_division == "warn" else float(zero_division)

    by_case = None
    if truth.ndim == 2:
        shown = np.arange(truth.shape[1]) if labels is None else np.asarray(labels)
        tables = [(table != 0)[:, shown] for table in (truth * answers, answers, truth)]
        counts = ClassCounts(*(t.sum(0) if weights is None else weights @ t for t in tables))
        by_case, whole = ClassCounts(*(table.sum(1) for table in tables)), False
    else:
        shown, counts, whole = _count_labels(truth, answers, labels, weights)
    names = _names(shown, target_names, labels is not None)
    if zero_division == "warn":
        _warn_of_zero_division(counts, by_case)

    averages = counts.averages(fill)
    summary = {"accuracy" if whole else "micro avg": averages["micro"]}
    summary |= {"macro avg": averages["macro"], "weighted avg": averages["weighted"]}
    if by_case is not None:
        each = np.ones(len(truth)) if weights is None else weights
        summary["samples avg"] = mean_rates(by_case.rates(fill), each)
    class_rows = list(zip(names, *counts.rates(fill), counts.support, strict=False))
    summary_rows = [(name, *rates, counts.support.sum()) for name, rates in summary.items()]
    if not output_dict:
        return _as_text(class_rows, summary_rows, digits)
    result: dict[str, Any] = {
        name: dict(zip(_HEADINGS, map(float, row), strict=True)) for name, *row in class_rows + summary_rows
    }
    if whole:
        result["accuracy"] = result["accuracy"]["precision"]
    return result


def _as_labels(values: Any, name: str) -> Counts:
    array = np.asarray(values.toarray() if hasattr(values, "toarray") else values)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array.ravel()
    if array.dtype.kind == "O":
        array = np.array(array.tolist())
    if not array.size or array.ndim not in (1, 2) or array.dtype.kind == "O":
        raise InputError(f"{name} must hold a label, or a row of 0 and 1, for each of one or more cases.")
    if array.dtype.kind == "f" and not (np.isfinite(array) & (array == np.round(array))).all():
        raise InputError(f"{name} holds fractions or missing values, not labels. For scores, use evaluate.")
    if array.ndim == 2 and not np.isin(array, (0, 1)).all():
        raise InputError(f"{name} has several columns, so it may hold only 0 and 1.")
    return array


def _count_labels(
    truth: Counts, answers: Counts, labels: Any, weights: Counts | None
) -> tuple[Counts, ClassCounts, bool]:
    """The labels to show, their counts, and whether they cover every label present."""
    if (truth.dtype.kind in "US") != (answers.dtype.kind in "US"):
        raise InputError("One of y_true and y_pred holds text and the other numbers. Give both the same way.")
    present = np.union1d(np.unique(truth), np.unique(answers))
    shown = present if labels is None else np.asarray(labels)
    true, said = present.searchsorted(truth), present.searchsorted(answers)
    size = len(present) + 1  # the spare place stays 0, for labels that do not occur
    right = count_by(true[true == said], size, None if weights is None else weights[true == said])
    support = count_by(true, size, weights)
    # scikit-learn prints supports as floats when nothing at all is right.
    support = support if (true == said).any() else support.astype(float)
    place = {label: index for index, label in enumerate(present.tolist())}
    picked = [place.get(label, -1) for label in shown.tolist()]
    counts = ClassCounts(right, count_by(said, size, weights), support).take(picked)
    return shown, counts, set(place) <= set(shown.tolist())


def _names(shown: Counts, target_names: Sequence[str] | None, labels_given: bool) -> list[str]:
    if target_names is None:
        return [str(label) for label in shown]
    if len(target_names) != len(shown):
        problem = f"There are {len(shown)} labels but {len(target_names)} target_names."
        if not labels_given:
            raise InputError(f"{problem} Pass labels= to say which ones the names are for.")
        warnings.warn(problem, stacklevel=3)
    return list(target_names)


def _warn_of_zero_division(*tables: ClassCounts | None) -> None:
    if any(table is not None and not (table.predicted.all() and table.support.all()) for table in tables):
        from sklearn.exceptions import UndefinedMetricWarning

        message = "A precision or recall is 0/0 and counts as 0. Pass zero_division to choose its value."
        warnings.warn(message, UndefinedMetricWarning, stacklevel=3)


def _as_text(class_rows: Sequence[Any], summary_rows: Sequence[Any], digits: int) -> str:
    width = max(digits, len("weighted avg"), *(len(row[0]) for row in class_rows))

    def line(name: str, cells: Sequence[Any]) -> str:
        return f"{name:>{width}} " + "".join(f" {cell:>9}" for cell in cells) + "\n"

    def figures(row: Any, blank: int = 0) -> str:
        rates = [f"{float(rate):.{digits}f}" for rate in row[1:4]]
        return line(row[0], [*[""] * blank, *rates[blank:], row[4]])

    summary = "".join(figures(row, 2 if row[0] == "accuracy" else 0) for row in summary_rows)
    return "\n".join([line("", _HEADINGS), "".join(map(figures, class_rows)), summary])
