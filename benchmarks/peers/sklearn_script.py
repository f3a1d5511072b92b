"""The usual script: report, matrix, curve, average precision and ROC AUC."""

import json
import sys

import pandas as pd
from sklearn import metrics

frame = pd.read_csv(sys.argv[1])
report = metrics.classification_report(frame.y_true, frame.y_pred, output_dict=True)
matrix = metrics.confusion_matrix(frame.y_true, frame.y_pred)
flags = "score" in frame
hit, score = (frame.y_true, frame.score) if flags else (frame.y_true == frame.y_pred, frame.confidence)
metrics.precision_recall_curve(hit, score)
figures = {
    "accuracy": report["accuracy"],
    "macro_f1": report["macro avg"]["f1-score"],
    "average_precision": metrics.average_precision_score(hit, score) * (1 if flags else report["accuracy"]),
    "roc_auc": metrics.roc_auc_score(hit, score),
}
print(json.dumps(figures))
