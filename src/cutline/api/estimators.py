"""What Cutline asks of a scikit-learn classifier, and how it hands a threshold back to one."""

from typing import Any

import numpy as np

from cutline.loading.lexicon.cells import cell_text
from cutline.loading.lexicon.labels import ClassFinder
from cutline.loading.reading import Reading
from cutline.metrics.arrays import Floats
from cutline.metrics.errors import InputError, listed, require


def score_method(estimator: Any) -> str | None:
    return next((name for name in ("predict_proba", "decision_function") if hasattr(estimator, name)), None)


def class_scores(model: Any, X: Any) -> Floats | None:
    """A column for each of the model's classes."""
    if (method := score_method(model)) is None:
        return None
    scores = getattr(model, method)(X)
    scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    require(
        scores.shape[1] == len(model.classes_),
        "The estimator gives a score for each pair of classes. Set it to one against the rest.",
    )
    return np.asarray(scores, np.result_type(scores.dtype, np.float32))


def at_threshold(estimator: Any, reading: Reading, threshold: float | None) -> Any:
    from sklearn.frozen import FrozenEstimator
    from sklearn.model_selection import FixedThresholdClassifier

    analysis = reading.analysis
    require(
        analysis.mode == "flag" and len(reading.predictions.classes) == 2 and analysis.positive is not None,
        "A FixedThresholdClassifier flags one of two classes. Save a decision, and use cutline.apply.",
    )
    require(threshold is not None, "No threshold meets that target.")
    method = "predict_proba" if analysis.predictions.scale == "probability" else "decision_function"
    require(
        hasattr(estimator, method), f"These scores look like those of {method}, which the estimator lacks."
    )
    is_fitted = hasattr(estimator, "classes_")
    labels = estimator.classes_ if is_fitted else _positive_as_given(reading)
    finder = ClassFinder(analysis.classes)
    positive = next((one for one in labels if finder.meant_by(cell_text(one)) == analysis.positive), None)
    if positive is None:
        raise InputError(
            f"The estimator's classes, {listed(list(map(str, labels)))}, lack the positive class."
        )
    inner = FrozenEstimator(estimator) if is_fitted else estimator
    fixed = FixedThresholdClassifier(inner, threshold=threshold, pos_label=positive, response_method=method)
    return (
        fixed.fit(np.zeros((2, 1)), estimator.classes_) if is_fitted else fixed
    )  # frozen, it learns nothing


def _positive_as_given(reading: Reading) -> list[Any]:
    """A class is text here, but may be a number to the estimator."""
    rows = reading.table_rows[reading.analysis.is_hit][:1]
    return reading.table.cells(reading.options.truth or (), rows).iloc[:, 0].tolist()
