"""The samples that the dashboard opens on. `make.py` makes them, and CREDITS.md says from what."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Sample:
    title: str
    files: tuple[str, ...]
    about: str
    options: Mapping[str, str] = field(default_factory=dict)


_DIGITS = "Handwritten digits (UCI, by E. Alpaydin and C. Kaynak, CC BY 4.0), each classified while held out"
SAMPLES = {
    "spam": Sample(
        "Spam filter",
        ("spam.csv",),
        "Real e-mail (UCI Spambase, by M. Hopkins, E. Reeber, G. Forman and J. Suermondt, CC BY 4.0).",
    ),
    "digits-good": Sample("Digits: a good classifier", ("digits_good.csv", "digits_weak.csv"), f"{_DIGITS}."),
    "digits-weak": Sample("Digits: a weak classifier", ("digits_weak.csv", "digits_good.csv"), f"{_DIGITS}."),
    "fraud": Sample(
        "Rare fraud (simulated)",
        ("fraud_simulated.csv.gz",),
        "Simulated payments, with two models. No real person or payment is in it.",
        {"score": "new_model_score"},
    ),
    "invoices": Sample(
        "Invoice capture (simulated)",
        ("invoices_simulated.csv.gz",),
        "Simulated invoices, with five fields read from each. No real document is in it.",
    ),
    "labelling": Sample(
        "No labels yet: label a few",
        ("spam.csv",),
        "The spam sample (UCI Spambase, CC BY 4.0) with its labels hidden. They can stand in for you.",
    ),
}
