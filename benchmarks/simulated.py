"""Simulated predictions, written once to benchmarks/data."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from scipy.special import expit, softmax

FOLDER = Path(__file__).parent / "data"
MILLION = 1_000_000


def binary(rows, seed=0, places=6):
    random = np.random.default_rng(seed)
    truth = (random.random(rows) < 0.3).astype(np.int64)
    score = expit(2.5 * (random.normal(size=rows) + 2.5 * truth) - 4)
    score = score if places is None else score.round(places)
    return pd.DataFrame({"y_true": truth, "y_pred": (score >= 0.5).astype(np.int64), "score": score})


def named_classes(rows, classes=37):
    random = np.random.default_rng(0)
    names = pd.Series([f"document type {number}" for number in range(classes)])
    sizes = 1 / np.arange(1, classes + 1)
    truth, other = random.choice(classes, (2, rows), p=sizes / sizes.sum())
    confidence = random.beta(5, 1, rows).round(6)
    said = np.where(random.random(rows) < confidence, truth, other)
    return pd.DataFrame({"y_true": names.array[truth], "y_pred": names.array[said], "confidence": confidence})


def many_classes(rows):
    return named_classes(rows, 1000)


def score_for_each_class(rows):
    random = np.random.default_rng(0)
    truth = random.integers(0, 10, rows)
    scores = softmax(3 * (random.normal(size=(rows, 10)) + 3 * np.eye(10)[truth]), axis=1).round(6)
    return pd.DataFrame({"y_true": truth} | {f"prob_{digit}": scores[:, digit] for digit in range(10)})


def several_labels(rows):
    labels = {
        label: binary(rows, seed) for seed, label in enumerate(["news", "sport", "trade", "art", "law"])
    }
    truth = {label: own.y_true for label, own in labels.items()}
    return pd.DataFrame(truth | {f"{label}_score": own.score for label, own in labels.items()})


def payments(rows):
    """As an analyst has it: an id, dates, groups, weights, named classes and two unrounded scores."""
    random, new = np.random.default_rng(1), binary(rows, places=None)
    days = pd.date_range("2025-01-01", "2025-12-31").strftime("%Y-%m-%d")
    return pd.DataFrame(
        {
            "payment_id": np.arange(rows),
            "day": days[np.sort(random.integers(0, len(days), rows))],
            "channel": pd.Index(["web", "app", "shop", "phone"])[random.integers(0, 4, rows)],
            "amount": random.lognormal(3, 1, rows).round(2),
            "actual": pd.Index(["not fraud", "fraud"])[new.y_true],
            "new_score": new.score,
            "old_score": new.score * 0.7 + random.random(rows) * 0.3,
        }
    )


def stores(rows):
    """A thousand segments, with amounts."""
    random, frame = np.random.default_rng(2), binary(rows).drop(columns="y_pred")
    store, value = random.integers(0, 1000, rows), random.lognormal(3, 1, rows).round(2)
    return frame.assign(score=(frame.score ** (0.5 + store / 1000)).round(6), store=store, value=value)


def customers(rows):
    return binary(rows).assign(customer_id=np.random.default_rng(3).integers(0, rows // 5 + 1, rows))


def captured(rows, fields=5):
    random = np.random.default_rng(4)
    field, odds = np.arange(rows) % fields, random.normal(5, 2, rows)
    true = random.integers(10**8, 10**9, rows)
    read = true + (random.random(rows) > expit(odds + field % 3 - 1))
    columns = {
        "document_id": np.arange(rows) // 5,
        "field": field,
        "true_value": true,
        "extracted_value": read,
    }
    return pd.DataFrame(columns | {"confidence": expit(odds).round(6)})


def many_fields(rows):
    return captured(rows, 1000)


def wide(rows):
    """A tenth of the rows, with 100 features and a long text."""
    random, frame = np.random.default_rng(5), binary(max(rows // 10, 100))
    features = pd.DataFrame(random.normal(size=(len(frame), 100)).round(2)).add_prefix("feature_")
    return frame.join(features).assign(text=frame.index.astype(str) + " words of a review" * 20)


def file_of(kind, rows, ending="csv"):
    path = FOLDER / f"{kind.__name__}_{rows}.{ending}"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        frame, draft = kind(rows), FOLDER / f"draft.{ending}"
        if ending == "csv":
            plain = pyarrow.csv.WriteOptions(quoting_style="none")
            pyarrow.csv.write_csv(pa.Table.from_pandas(frame), draft, plain)
        else:
            (frame.to_excel if ending == "xlsx" else frame.to_parquet)(draft, index=False)
        draft.rename(path)
    return path
