"""An evaluation for those who have no test set."""

import warnings
from typing import Any

import numpy as np

from cutline.api.evaluation import Evaluation
from cutline.api.inputs import evaluate
from cutline.metrics.errors import InputError


def cross_validate(estimator: Any, X: Any, y: Any, folds: Any = 10, **options: Any) -> Evaluation:
    """Classify every case once, by a copy of `estimator` that was fitted without it.

    `folds` is a number of stratified, unshuffled folds, or a scikit-learn splitter. The result has a
    column "fold" for `Evaluation.by`. Further options go to `evaluate`.
    """
    from sklearn.base import clone
    from sklearn.utils import _safe_indexing as rows_of  # public in scikit-learn's docs, despite its name

    truth = np.asarray(y)
    if truth.ndim != 1:
        raise InputError("y must hold one label for each case.")
    classes = np.unique(truth)
    method = next((name for name in ("predict_proba", "decision_function") if hasattr(estimator, name)), None)
    fold, predicted = np.zeros(len(truth), int), np.empty_like(truth)
    scores = np.full((len(truth), len(classes)), np.nan)
    for number, (train, test) in enumerate(_splits(folds, X, truth), 1):
        if fold[test].any():
            raise InputError("The folds overlap, so some cases would be counted twice.")
        if len(np.unique(truth[train])) < 2:
            raise InputError(
                "With one fold held out, only one class is left to learn. Each class needs two cases."
            )
        model, held_out = clone(estimator).fit(rows_of(X, train), truth[train]), rows_of(X, test)
        fold[test], predicted[test] = number, model.predict(held_out)
        if method:
            own = getattr(model, method)(held_out)
            own = np.column_stack([-own, own]) if own.ndim == 1 else own
            if own.shape[1] != len(model.classes_):
                raise InputError(
                    "The estimator gives a score for each pair of classes. Set it to one against the rest."
                )
            scores[np.ix_(test, classes.searchsorted(model.classes_))] = own
    if not fold.all():
        raise InputError("The folds never hold out some of the cases.")
    if method is None:
        return evaluate(y, predicted, groups={"fold": fold}, **options)
    # A class that a fold's model never saw ranks below every class that it did.
    scores[np.isnan(scores)] = 0 if method == "predict_proba" else np.nanmin(scores) - 1
    return evaluate(y, predicted, scores, classes=list(classes), groups={"fold": fold}, **options)


def _splits(folds: Any, X: Any, truth: Any) -> list[Any]:
    from sklearn.model_selection import StratifiedKFold

    if hasattr(folds, "split"):
        return list(folds.split(X, truth))
    largest = np.unique(truth, return_counts=True)[1].max()
    if min(folds, largest) < 2:
        raise InputError("Cross-validation needs at least two folds, and a class with at least two cases.")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # such a class just misses some folds
        return list(StratifiedKFold(min(folds, largest)).split(X, truth))
