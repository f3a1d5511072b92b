"""Evidently's classification page. It runs in an environment of its own."""

import os
import sys

import pandas as pd

os.environ["DO_NOT_TRACK"] = "1"
from evidently import BinaryClassification, DataDefinition, Dataset, Report
from evidently.presets import ClassificationPreset

columns = DataDefinition(classification=[BinaryClassification(target="y_true", prediction_probas="score")])
result = Report([ClassificationPreset()]).run(Dataset.from_pandas(pd.read_csv(sys.argv[1]), columns))
result.save_html(sys.argv[2])
print(next(one["value"] for one in result.dict()["metrics"] if one["metric_name"].startswith("RocAuc(")))
