"""The fastest script that a user could write for two classes: Polars and rapidstats."""

import json
import sys

import polars as pl
from rapidstats import metrics

frame = pl.read_csv(sys.argv[1])
truth, score = frame["y_true"].cast(pl.Boolean), frame["score"]
matrix = metrics.confusion_matrix(truth, frame["y_pred"].cast(pl.Boolean))
wrong = matrix.fp + matrix.fn
figures = {
    "accuracy": matrix.acc,
    "macro_f1": matrix.tp / (2 * matrix.tp + wrong) + matrix.tn / (2 * matrix.tn + wrong),
    "average_precision": metrics.average_precision(truth, score),
    "roc_auc": metrics.roc_auc(truth, score),
}
print(json.dumps(figures))
