"""Make the samples again: `python -m cutline.sample_data.make path/to/spam.rda`.

It needs `pip install rdata`, and `spam.rda` from R's kernlab package (Debian: r-cran-kernlab).
"""

import sys
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.datasets import load_digits
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures

from cutline.sample_data import FOLDER

SEED = 0


def spam(path: str) -> pd.DataFrame:
    """One model, scored on the half of the e-mails that it never saw."""
    import rdata

    mails = rdata.read_rda(path)["spam"].rename(columns=str).reset_index(drop=True)
    truth = mails.pop("type").astype(str).map({"spam": "spam", "nonspam": "not spam"})
    train, test = train_test_split(mails.index.to_numpy(), test_size=0.5, random_state=SEED, stratify=truth)
    model = HistGradientBoostingClassifier(learning_rate=0.05, max_depth=4, random_state=SEED)
    model.fit(mails.iloc[train], truth.iloc[train])
    held_out = mails.iloc[test]
    return pd.DataFrame(
        {
            "email_id": test + 1,
            "actual": truth.iloc[test].to_numpy(),
            "predicted": model.predict(held_out),
            "spam_probability": model.predict_proba(held_out)[:, 1].round(4),
            "has_dollar_sign": np.where(held_out["charDollar"] > 0, "with $", "without $"),
            "capital_letters": held_out["capitalTotal"].to_numpy(int),
        }
    )


def digits(model: Any, places: int | None) -> pd.DataFrame:
    """One model, scored on the two thirds that it never saw. Scores pooled over folds are never assured."""
    images, truth = load_digits(return_X_y=True)
    train, test = train_test_split(np.arange(len(truth)), train_size=1 / 3, random_state=SEED, stratify=truth)
    test.sort()
    scores = model.fit(images[train], truth[train]).predict_proba(images[test])
    table = pd.DataFrame({"image_id": test, "actual": truth[test], "predicted": scores.argmax(1)})
    # Naive Bayes crowds its scores against 1, where rounding would change its curve.
    scores = scores if places is None else scores.round(places)
    return table.assign(**{f"probability_{digit}": scores[:, digit] for digit in range(10)})


def fraud(payments: int = 60_000) -> pd.DataFrame:
    """About 1% fraud. The new model is better, except by phone."""
    random = np.random.default_rng(SEED)
    channel = random.choice(["web", "app", "shop", "phone"], payments, p=[0.4, 0.3, 0.18, 0.12])
    is_fraud = random.random(payments) < 0.01
    shared = random.normal(size=payments)

    def score(separation: Any) -> Any:
        evidence = 0.7 * shared + 0.51**0.5 * random.normal(size=payments) + separation * is_fraud
        return expit(separation * evidence - separation**2 / 2 + np.log(0.01 / 0.99)).round(5)

    days = np.sort(random.integers(0, 365, payments))
    return pd.DataFrame(
        {
            "payment_id": np.arange(1, payments + 1),
            "date": np.datetime64("2025-01-01") + days,
            "channel": channel,
            "region": random.choice(["north", "south", "east", "west"], payments),
            "actual": np.where(is_fraud, "fraud", "not fraud"),
            "old_model_score": score(2.9),
            "new_model_score": score(np.where(channel == "phone", 2.4, 3.8)),
            "amount": random.lognormal(np.where(is_fraud, 4.6, 3.6), 1.0).round(2),
        }
    )


def invoices(documents: int = 2500) -> pd.DataFrame:
    """Five fields an invoice. A poor scan makes all harder, and the totals are read too confidently."""
    random = np.random.default_rng(SEED)
    days = np.datetime64("2025-01-01") + random.integers(0, 365, documents)
    # The true values, how easy they are, and by how much the confidence overstates that.
    fields: dict[str, tuple[Any, float, float]] = {
        "invoice number": ([f"INV-{n}" for n in random.integers(10_000, 99_999, documents)], 5.6, 0.0),
        "date": (days.astype(str), 6.8, -3.0),
        "supplier number": ([f"S{n}" for n in random.integers(1000, 9999, documents)], 6.8, -1.8),
        "total": ([f"{n:.2f}" for n in random.lognormal(5.5, 1.1, documents)], 5.0, 2.0),
        "account": ([f"{n:010}" for n in random.integers(0, 10**10, documents)], 4.2, 0.3),
    }
    scan, parts = random.normal(0, 1.3, documents), []

    def misread(text: str) -> str:
        at = random.choice([at for at, char in enumerate(text) if char.isdigit()])
        return f"{text[:at]}{(int(text[at]) + random.integers(1, 10)) % 10}{text[at + 1 :]}"

    for name, (values, ease, boast) in fields.items():
        odds = ease + scan + random.normal(0, 1.9, documents)
        is_right = random.random(documents) < expit(odds)
        read = [text if right else misread(text) for text, right in zip(values, is_right, strict=True)]
        columns = {"invoice_id": np.arange(1, documents + 1), "field": name, "true_value": values}
        parts.append(
            pd.DataFrame(columns).assign(extracted_value=read, confidence=expit(odds + boast).round(4))
        )
    return pd.concat(parts).sort_values("invoice_id", kind="stable")


def main(spam_path: str) -> None:
    good = make_pipeline(MinMaxScaler(), PolynomialFeatures(2), LogisticRegression(max_iter=2000))
    spam(spam_path).to_csv(FOLDER / "spam.csv", index=False)
    digits(good, 6).to_csv(FOLDER / "digits_good.csv", index=False)
    digits(GaussianNB(), None).to_csv(FOLDER / "digits_weak.csv", index=False)
    packed: Any = {"method": "gzip", "mtime": 0}
    fraud().to_csv(FOLDER / "fraud_simulated.csv.gz", index=False, compression=packed)
    invoices().to_csv(FOLDER / "invoices_simulated.csv.gz", index=False, compression=packed)


if __name__ == "__main__":
    main(*sys.argv[1:])
