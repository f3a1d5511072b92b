"""From arrays, frames and files to an `Evaluation`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cutline.api.evaluation import Evaluation
from cutline.api.keywords import READING, spelled_out
from cutline.loading.arranging import one_table, rows_asked_for
from cutline.loading.lexicon.cells import cell_text
from cutline.loading.options import Options
from cutline.loading.reading import read
from cutline.loading.tables.frames import FrameTable
from cutline.metrics.errors import InputError, listed, quoted, require
from cutline.sample_data import FOLDER, SAMPLES

_ABOUT_ARRAYS = (
    "positive",
    "mode",
    "score_of",
    "labels",
    "variants",
    "blank_truth",
    "blank_prediction",
    "where",
    "whole",
    "match",
)


@spelled_out(READING)
def load(data: Any, predictions: Any = None, *, by: str | Sequence[str] = (), **options: Any) -> Evaluation:
    """Read a file or a frame. What the keywords leave out is worked out; a doubt raises `InputError`.

    Parameters
    ----------
    data : path or frame
        A DuckDB, Dask or Spark frame, or a Polars LazyFrame, is summarized where it lives.
    predictions : path or frame, optional
        Joined to `data`, where one holds the truth and the other the predictions.
    by : str or list of str, optional
        The columns that a summary keeps for `Evaluation.by`.
    **options

    Returns
    -------
    Evaluation

    Examples
    --------
    >>> import pandas as pd
    >>> frame = pd.DataFrame({"fraud": [0, 0, 1, 1], "risk": [0.1, 0.4, 0.35, 0.8]})
    >>> cutline.load(frame, truth="fraud", score="risk").roc_auc
    0.75
    """
    told = Options.given(options)
    if _is_lazy(data):
        data, told = summarize(data, by=by, **options), Options()
    table, doubts = one_table([data] if predictions is None else [data, predictions], told)
    if predictions is not None and any(doubt.option == "truth_file" for doubt in doubts):
        doubts = tuple(doubt for doubt in doubts if doubt.option != "truth_file")  # the order says it
    return Evaluation(read(table, told, (), doubts))


def load_sample(name: str) -> Evaluation:
    """One of the files that come with Cutline.

    Parameters
    ----------
    name : str
        Such as "spam", "digits-good" or "fraud".

    Returns
    -------
    Evaluation

    Examples
    --------
    >>> cutline.load_sample("digits-good").mode
    'automate'
    """
    require(name in SAMPLES, f"There is no sample {quoted(name)}. Pick one of {listed(list(SAMPLES))}.")
    return load(FOLDER / SAMPLES[name].files[0], **SAMPLES[name].options)


@spelled_out(READING)
def summarize(
    data: Any, *, by: str | Sequence[str] = (), progress: Callable[[str], None] | None = None, **options: Any
) -> pd.DataFrame:
    """The small table of counts behind a large frame.

    Parameters
    ----------
    data : DuckDB, Dask, Spark or Polars frame
    by : str or list of str, optional
        The columns to keep for grouping.
    progress : callable, optional
        Is given a line of text at each step, and each notice.
    **options

    Returns
    -------
    DataFrame
        Saved as Parquet or CSV, it opens like any file.

    Examples
    --------
    >>> import duckdb
    >>> rows = duckdb.sql("select range % 2 as y_true, range % 4 / 4 as score from range(1000)")
    >>> cutline.summarize(rows)["cutline_count"].tolist()
    [250, 250, 250, 250]
    """
    from cutline.loading.summary.query import summarize_frame

    groups = [by] if isinstance(by, str) else by
    return summarize_frame(data, Options.given(options), groups, progress or (lambda _: None))


def _is_lazy(data: Any) -> bool:
    if isinstance(data, str | Path | pd.DataFrame):
        return False
    from cutline.loading.summary.query import is_lazy

    return is_lazy(data)


@spelled_out({name: READING[name] for name in _ABOUT_ARRAYS})
def evaluate(
    y_true: Any,
    y_pred: Any = None,
    scores: Any = None,
    *,
    classes: Sequence[object] | None = None,
    sample_weight: Any = None,
    counts: Any = None,
    groups: Any = None,
    unit: Any = None,
    amount: Any = None,
    **options: Any,
) -> Evaluation:
    """Evaluate lists, arrays or series. Cases are paired by position.

    Parameters
    ----------
    y_true, y_pred : array-like of shape (cases,)
        Or (cases, labels) of 0 and 1, for several labels a case. With scores, `y_pred` may be left out.
    scores : array-like of shape (cases,) or (cases, classes), optional
        The positive class's score, the predicted class's confidence, or a score for each class.
    classes : list, optional
        The class of each column of `scores`. By default a frame's own names, or sorted order.
    sample_weight, counts : array-like of shape (cases,), optional
        Counts stand for identical cases, and keep every assurance.
    groups : dict or frame, optional
        Further columns, for `Evaluation.by` and `where`.
    unit : array-like of shape (cases,) or str, optional
        The customer, patient or document of each case, or the column of `groups` that holds it.
        An id that repeats in `groups` is taken unasked; "" says that the cases are independent.
    amount : array-like of shape (cases,) or str, optional
        The money at stake in each case, or the column of `groups` that holds it.
    **options

    Returns
    -------
    Evaluation

    Examples
    --------
    >>> cutline.evaluate([0, 0, 1, 1], scores=[0.1, 0.4, 0.35, 0.8]).roc_auc
    0.75
    """
    if y_pred is None and scores is None:
        raise InputError("Give predicted labels (y_pred), scores, or both.")
    names = None if classes is None else [cell_text(label) for label in classes]
    truth = _columns(y_true, "y_true", names)
    if len(truth) > 1 and names is None:
        names = [name.removeprefix("y_true ") for name in truth]
    labels = names if len(truth) > 1 else None
    roles = {
        "truth": truth,
        "prediction": _columns(y_pred, "y_pred", labels),
        "scores": _columns(scores, "score", names),
        "weight": _columns(sample_weight, "sample_weight"),
        "count": _columns(counts, "counts"),
        "unit": {} if unit is None or isinstance(unit, str) else {"unit": _series(unit)},
        "amount": {} if amount is None or isinstance(amount, str) else {"amount": _series(amount)},
    }
    columns = {name: column for role in roles.values() for name, column in role.items()}
    if groups is not None:
        others = groups if isinstance(groups, dict) or hasattr(groups, "columns") else {"group": groups}
        columns = {str(name): _series(others[name]) for name in getattr(others, "columns", others)} | columns
    if len(lengths := {len(column) for column in columns.values()}) > 1:
        raise InputError(f"The arrays differ in length: {', '.join(map(str, sorted(lengths)))}.")
    told = Options.given(options)
    told = replace(
        told,
        truth=tuple(truth),
        prediction=tuple(roles["prediction"]),
        scores=tuple(roles["scores"]),
        weight=next(iter(roles["weight"]), ""),
        count=next(iter(roles["count"]), ""),
        unit=next(iter(roles["unit"]), unit),
        amount=next(iter(roles["amount"]), amount),
        score_of=told.score_of
        or (tuple(names) if names and len(names) == len(roles["scores"]) and not labels else None),
    )
    return Evaluation(read(rows_asked_for(FrameTable("the arrays given", columns), told), told, labels or ()))


def _series(values: Any) -> "pd.Series[Any]":
    """A copy, so that a later change to the caller's array changes no result."""
    if isinstance(values, pd.Series | pd.Index | pd.Categorical):
        return pd.Series(values, copy=True).reset_index(drop=True)
    is_list = isinstance(values, list | tuple) and not (len(values) and isinstance(values[0], np.float32))
    series: pd.Series[Any] = pd.Series(values if is_list else np.asarray(values), copy=True)
    return series


def _columns(values: Any, role: str, names: Sequence[str] | None = None) -> dict[str, "pd.Series[Any]"]:
    """One named series for each column of an array."""
    if values is None:
        return {}
    if hasattr(values, "columns"):
        own = [str(name) for name in values.columns]
        parts = [values[name] for name in values.columns]
        if names and set(own) == set(names):
            parts = [parts[own.index(name)] for name in names]
    else:
        values = values.toarray() if hasattr(values, "toarray") else values
        if isinstance(values, list | tuple):
            values = _as_matrix(values, numbers=role == "score")
        elif np.ndim(values) not in (1, 2):
            raise InputError(f"{role} must be a list or an array with an entry for each case.")
        if isinstance(values, list) or np.ndim(values) == 1:
            return {role: _series(values)}
        parts = list(np.asarray(values).T)
        # Letters, since a number could be taken for the name of a class.
        own = [
            str(at) if role == "y_true" else "#" + "".join(chr(97 + int(d)) for d in str(at))
            for at in range(len(parts))
        ]
    if len(parts) == 1:
        return {role: _series(parts[0])}
    if names and len(names) != len(parts):
        raise InputError(f"{role} has {len(parts)} columns, but there are {len(names)} classes.")
    return {f"{role} {name}": _series(part) for name, part in zip(names or own, parts, strict=True)}


def _as_matrix(rows: Sequence[Any], *, numbers: bool) -> Any:
    """Rows of equal length are a matrix if they hold scores, or only 0 and 1. Others are lists of labels."""
    if not rows or not isinstance(rows[0], list | tuple | set | np.ndarray):
        return list(rows)
    lists = [list(row) for row in rows]
    if len({len(row) for row in lists}) == 1 and (
        numbers or all(cell in (0, 1) for row in lists for cell in row)
    ):
        return np.array(lists)
    return lists
