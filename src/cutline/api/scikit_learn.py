"""Evaluating scikit-learn's classifiers: with no test set, and inside its searches."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.api.estimators import class_scores, score_method
from cutline.api.evaluation import Evaluation
from cutline.api.inputs import evaluate
from cutline.api.keywords import READING, spelled_out
from cutline.metrics.errors import require
from cutline.metrics.targets import DEFAULT_MAX_ERROR, Target


@spelled_out({name: READING[name] for name in ("positive", "mode", "variants")})
def cross_validate(
    estimator: Any,
    X: Any,
    y: Any,
    folds: Any = 10,
    *,
    groups: Any = None,
    sample_weight: Any = None,
    counts: Any = None,
    **options: Any,
) -> Evaluation:
    """Classify every case once, by a copy of `estimator` that was fitted without it.

    Parameters
    ----------
    estimator : classifier or pipeline
    X : array-like of shape (cases, features)
    y : array-like of shape (cases,)
    folds : int or splitter, default 10
        A number gives stratified, unshuffled folds, which keep each of `groups` whole.
    groups : array-like of shape (cases,), optional
        Cases that belong together, as for `GroupKFold`. They are the units of every range.
    sample_weight, counts : array-like of shape (cases,), optional
        As for `evaluate`. They weigh the figures, not the fitting.
    **options

    Returns
    -------
    Evaluation
        With a column "fold" for `Evaluation.by`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.naive_bayes import GaussianNB
    >>> round(cutline.cross_validate(GaussianNB(), *load_iris(return_X_y=True)).accuracy, 3)
    0.953
    """
    from sklearn.base import clone
    from sklearn.utils import _safe_indexing as rows_of  # public in scikit-learn's docs, despite its name

    truth = np.asarray(y)
    require(truth.ndim == 1, "y must hold one label for each case.")
    classes = np.unique(truth)
    fold, predicted = np.zeros(len(truth), int), np.empty_like(truth)
    scores = np.full((len(truth), len(classes)), np.nan, np.float32)
    for number, (train, test) in enumerate(_splits(folds, X, truth, groups), 1):
        require(not fold[test].any(), "The folds overlap, so some cases would be counted twice.")
        require(
            len(np.unique(truth[train])) > 1,
            "With one fold held out, only one class is left to learn. Each class needs two cases.",
        )
        model, held_out = clone(estimator).fit(rows_of(X, train), truth[train]), rows_of(X, test)
        fold[test], predicted[test] = number, model.predict(held_out)
        if (own := class_scores(model, held_out)) is not None:
            scores = scores.astype(np.result_type(scores, own), copy=False)
            scores[np.ix_(test, classes.searchsorted(model.classes_))] = own
    require(bool(fold.all()), "The folds never hold out some of the cases.")
    options |= {"sample_weight": sample_weight, "counts": counts, "groups": {"fold": fold}, "unit": groups}
    if (method := score_method(estimator)) is None:
        return evaluate(y, predicted, **options)
    # A class that a fold's model never saw ranks below every class that it did.
    scores[np.isnan(scores)] = 0 if method == "predict_proba" else np.nanmin(scores) - 1
    return evaluate(y, predicted, scores, classes=list(classes), **options)


def _splits(folds: Any, X: Any, truth: Any, groups: Any) -> list[Any]:
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

    if not hasattr(folds, "split"):
        most = np.unique(truth, return_counts=True)[1].max()
        most = min(folds, most, most if groups is None else len(np.unique(groups)))
        require(most > 1, "Cross-validation needs at least two folds, and a class with at least two cases.")
        folds = (StratifiedKFold if groups is None else StratifiedGroupKFold)(most)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # such a class just misses some folds
        return list(folds.split(X, truth, groups))


@dataclass(frozen=True)
class RecallScorer:
    target: Target
    positive: object
    safe: bool

    def __call__(self, estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
        classes, scores = list(estimator.classes_), class_scores(estimator, X)
        require(scores is not None, "The estimator needs predict_proba or decision_function.")
        positive = classes[1] if self.positive is None and len(classes) == 2 else self.positive
        how: dict[str, Any] = {"positive": positive, "mode": "automate" if positive is None else "flag"}
        found = evaluate(
            y, None, scores, classes=classes, sample_weight=sample_weight, variants="keep", **how
        )
        tuning = found.tune(max_error=self.target.value, confidence=self.target.confidence)
        point = tuning.safe if self.safe else tuning.observed
        return (point.recall or 0.0) if point else 0.0


def recall_scorer(
    max_error: float = DEFAULT_MAX_ERROR, *, positive: object = None, confidence: float | None = None
) -> RecallScorer:
    """A scorer for scikit-learn's searches: the most recall that any threshold gives within an error limit.

    Parameters
    ----------
    max_error : float, default 0.05
        The share of accepted cases that may be wrong.
    positive : class, optional
        The class to flag. By default the second of two, as in scikit-learn; more classes are automated.
    confidence : float, optional
        Score the threshold that is safe at this confidence, not the best one on the held-out cases.

    Returns
    -------
    callable
        For `scoring=`. It gives 0 where no threshold meets the limit.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> from sklearn.linear_model import LogisticRegression
    >>> from sklearn.model_selection import GridSearchCV
    >>> search = GridSearchCV(LogisticRegression(), {"C": [0.1, 1]}, scoring=cutline.recall_scorer(0.1))
    >>> bool(search.fit(*make_classification(500, random_state=0)).best_score_ > 0.5)
    True
    """
    level: dict[str, Any] = {} if confidence is None else {"confidence": confidence}
    return RecallScorer(Target.asked(max_error=max_error, **level), positive, safe=confidence is not None)
