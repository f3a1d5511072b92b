"""From arrays, frames and files to an `Evaluation`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cutline.api.evaluation import Evaluation
from cutline.loading.choices import Choices
from cutline.loading.formats import open_table
from cutline.loading.frames import FrameTable
from cutline.loading.join import joined
from cutline.loading.reading import read
from cutline.loading.table import Table, cell_text
from cutline.metrics.errors import InputError


def load(data: Any, predictions: Any = None, *, by: str | Sequence[str] = (), **options: Any) -> Evaluation:
    """Read a path or a frame. With `predictions`, `data` holds the truth and the two are joined.

    Options name what Cutline should not guess: truth, prediction, score, score_of, positive, mode,
    weight, count, variants, labels, id, sheet, encoding, separator. A doubtful guess raises `InputError`.

    A DuckDB, Dask or Spark frame, or a Polars LazyFrame, is summarized where it lives; `by` names
    the columns to keep for `Evaluation.by`.
    """
    choices = Choices.given(options)
    if _is_lazy(data):
        data, choices = _summary(data, choices, by)
    return Evaluation(
        read(one_table([data, *([] if predictions is None else [predictions])], choices), choices).certain()
    )


def one_table(sources: Sequence[Any], choices: Choices) -> Table:
    tables = joined([open_table(source, choices) for source in sources], choices.id)
    if len(tables) > 1:
        raise InputError("Each of these has its own predictions. Give one, or compare them.")
    return tables[0]


def summarize(
    data: Any, *, by: str | Sequence[str] = (), progress: Callable[[str], None] | None = None, **options: Any
) -> pd.DataFrame:
    """The small table of counts behind a large frame. Saved as Parquet or CSV, it opens like any file."""
    return _summary(data, Choices.given(options), by, progress)[0]


def _is_lazy(data: Any) -> bool:
    if isinstance(data, str | Path | pd.DataFrame):
        return False
    from cutline.loading.summarize import is_lazy

    return is_lazy(data)


def _summary(
    data: Any, choices: Choices, by: str | Sequence[str], progress: Callable[[str], None] | None = None
) -> tuple[pd.DataFrame, Choices]:
    from cutline.loading import summarize

    return summarize.summarize(
        data, choices, [by] if isinstance(by, str) else by, progress or (lambda _: None)
    )


def evaluate(
    y_true: Any,
    y_pred: Any = None,
    scores: Any = None,
    *,
    positive: object = None,
    mode: str | None = None,
    classes: Sequence[object] | None = None,
    sample_weight: Any = None,
    counts: Any = None,
    groups: Any = None,
    **options: Any,
) -> Evaluation:
    """Evaluate lists, arrays or series. Cases are paired by position.

    Parameters
    ----------
    y_true, y_pred : shape (cases,), or (cases, labels) of 0 and 1 for several labels a case
    scores : shape (cases,) or (cases, classes)
        The positive class's score, the predicted class's confidence, or a score for each class.
    classes : the class of each column of `scores`; by default a frame's own names, or sorted order.
    sample_weight, counts : shape (cases,). Counts stand for identical cases, and keep every assurance.
    groups : a dict or frame of further columns, for `Evaluation.by`.

    >>> evaluate([0, 0, 1, 1], scores=[0.1, 0.4, 0.35, 0.8]).roc_auc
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
    }
    columns = {name: column for role in roles.values() for name, column in role.items()}
    if groups is not None:
        others = groups if isinstance(groups, dict) or hasattr(groups, "columns") else {"group": groups}
        columns = {str(name): _series(others[name]) for name in getattr(others, "columns", others)} | columns
    if len(lengths := {len(column) for column in columns.values()}) > 1:
        raise InputError(f"The arrays differ in length: {', '.join(map(str, sorted(lengths)))}.")
    choices = Choices.given({"positive": positive, "mode": mode, **options})
    choices = replace(
        choices,
        truth=tuple(truth),
        prediction=tuple(roles["prediction"]),
        scores=tuple(roles["scores"]),
        weight=next(iter(roles["weight"]), ""),
        count=next(iter(roles["count"]), ""),
        score_of=choices.score_of
        or (tuple(names) if names and len(names) == len(roles["scores"]) and not labels else None),
    )
    table = FrameTable("the arrays given", pd.DataFrame(columns, copy=False))
    return Evaluation(read(table, choices, labels or ()).certain())


def _series(values: Any) -> "pd.Series[Any]":
    """A copy, so that a later change to the caller's array changes no result."""
    if isinstance(values, pd.Series | pd.Index | pd.Categorical):
        return pd.Series(values).reset_index(drop=True)
    series: pd.Series[Any] = pd.Series(
        values if isinstance(values, list | tuple) else np.asarray(values), copy=True
    )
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
