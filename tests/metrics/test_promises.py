"""A quick, seeded part of the benchmark `promises`, which has every claim on every kind of file."""

import pytest

from benchmarks.promises import CLAIMS, measure
from benchmarks.promises_worlds import WORLDS

SAFE = [name for name in CLAIMS if name.startswith("Safe, for") and "band" not in name]
RANGES = ["Range of error rate", "Range of recall", "Range of a class's precision"]
PARTS = {
    "Repeated": [*SAFE, *RANGES, "“Better”, by ROC AUC", "A group differs"],
    "Unequal units": [*SAFE, *RANGES],
    "Weighted": [*RANGES, "“Holds”, at an error limit", "“Broken”, with no limit"],
    "Tied": [*SAFE, "A trend, with one bad month"],
    "Tiny": ["Range of ROC AUC", "“Better”, by ROC AUC", "“Better”, at a target of any kind"],
    "Half labelled": ["Safe, for recall", "Recall is unknown"],
    "Flagged labelled": ["Safe, for an error limit", "Range of error rate"],
    "Some unscored": ["Safe, for recall"],
}


@pytest.mark.parametrize("world", PARTS)
def test_each_claim_is_made_and_keeps_its_level(world):
    scores = measure(WORLDS[world], 100, PARTS[world])
    assert all(score.made for score in scores.values())
    cells = sum(map(len, PARTS.values()))
    assert not [name for name, score in scores.items() if score.is_too_often_false(cells)]
