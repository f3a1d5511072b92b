"""Rows with no truth, and rows with no score."""

import json

import numpy as np
import pandas as pd
import pytest
from made_up import binary

import cutline
from cutline.metrics.analysis import analyse


@pytest.fixture
def whole():
    return binary(4000)[["actual", "score"]]


def labelled_where(frame, chosen):
    return frame.assign(actual=frame.actual.where(chosen))


def test_where_only_flags_were_labelled_only_the_error_rate_is_known(whole):
    found, true = cutline.load(labelled_where(whole, whole.score >= 0.5)), cutline.load(whole)
    point = found.at(0.5)
    assert (point.error_rate, point.coverage) == (true.at(0.5).error_rate, true.at(0.5).coverage)
    assert {point.recall, point.f1, point.specificity, found.accuracy, found.roc_auc} == {None}
    assert found.at(0.3).error_rate is None
    assert [row.precision for row in found.report().classes] == [None, point.precision]
    assert found.tune(max_error=0.1).safe.error_rate < 0.1
    for target in (
        {"min_recall": 0.8},
        {"best": "f1"},
        {"min_specificity": 0.9},
        {"costs": cutline.Costs(1, 2)},
    ):
        assert found.tune(**target).recommended is None


def test_no_threshold_reaches_below_the_labels(whole):
    found = cutline.load(labelled_where(whole, whole.score >= 0.8))
    assert found.tune(max_error=0.5).safe.threshold > whole.score[whole.score < 0.8].max()


@pytest.mark.parametrize("ending", ["json", "html", "xlsx", "csv", "txt", "md"])
def test_every_export_has_recall_as_unknown(whole, ending, tmp_path):
    frame = labelled_where(whole, whole.score >= 0.5).assign(shop=np.resize(["a", "b"], 4000))
    found, path = cutline.load(frame), tmp_path / f"out.{ending}"
    found.save(path, found.tune(max_error=0.1), by="shop", views=["scores", "confusions"] * (ending != "csv"))
    if ending == "json":
        record = json.loads(path.read_text("utf-8"))
        assert {record["point"]["recall"], record["classes"][1]["recall"]} == {None}
        assert record["groups"]["recall"]["value"] is None
    elif ending not in ("xlsx", "csv"):
        assert "unknown" in path.read_text("utf-8")
    else:
        table = pd.read_csv(path) if ending == "csv" else pd.read_excel(path, "Groups", engine="openpyxl")
        assert table["Recall"].isna().all()


def test_the_truth_of_only_the_flags_may_be_a_file_of_its_own(whole):
    whole = whole.assign(case_id=np.arange(4000) + 7)
    files = whole[whole.score >= 0.5].drop(columns="score"), whole.drop(columns="actual")
    assert cutline.load(*files).at(0.5).recall is None
    assert cutline.load(*files, where="score>0.1").at(0.5).recall is None


def test_labelling_by_prediction_is_noticed_with_no_scores(whole):
    said = whole.score >= 0.5
    truth = whole.actual.where(said | (np.arange(4000) % 20 == 0))
    rows = cutline.load(
        {"actual": truth, "predicted": np.where(said, whole.actual.max(), whole.actual.min())}
    )
    assert [(row.recall, row.precision > 0.5) for row in rows.report().classes] == [(None, True)] * 2


def test_a_random_part_and_a_few_stray_rows_stay_assured(whole):
    few = whole.score.rank(ascending=False, method="first") > 5
    for chosen in (np.random.default_rng(5).random(4000) < 0.3, few):
        assert cutline.load(labelled_where(whole, chosen)).tune(min_recall=0.8).safe.recall > 0.8


def test_a_part_of_a_file_inherits_what_is_known_of_the_whole(whole):
    for chosen, is_known in ((whole.score >= 0.5, False), (np.arange(4000) % 2 == 0, True)):
        cases = cutline.load(labelled_where(whole, chosen)).reading.predictions
        top = cases.take(np.argsort(cases.scores[1])[-300:])
        assert analyse(top, "flag", cases.classes[1]).recall_is_known == is_known


def test_unscored_positives_count_against_a_recall_assurance(whole):
    positives = (whole.actual == whole.actual.max()).to_numpy()
    for every, is_assured in ((4, False), (20, True)):
        lost = positives & (positives.cumsum() % every == 0)
        tuning = cutline.load(whole.assign(score=whole.score.mask(lost))).tune(min_recall=0.8)
        assert (tuning.safe is not None) == is_assured
        assert tuning.safe.hits > 0.81 * positives.sum() if is_assured else "no score" in tuning.caveat


def test_calibration_leaves_out_cases_with_no_answer():
    frame = {
        "actual": list("abcab"),
        "predicted": ["a", "b", "a", None, "b"],
        "confidence": [1, 1, 0, None, 0.5],
    }
    assert cutline.load(frame, score_of="predicted").calibration().brier == pytest.approx(0.25 / 4)
