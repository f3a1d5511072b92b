"""Five jobs, each from the raw file to a decision, its check next month, apply and the shared page."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from made_up import binary, capture, payments, tagged, top_one
from pytest import approx
from sklearn import metrics

import cutline


@pytest.fixture
def saved(write):
    return lambda frame, name="june.csv": write(frame.to_csv(index=False), name)


def decided(run, path, decision, *options):
    done = run("apply", path, "--decision", decision, "-o", out := path.with_name("out.csv"), *options)
    assert done.status == 0, done.err
    return pd.read_csv(out, keep_default_na=False)


def by_document(frame, accepted):
    rows = frame.assign(accepted=accepted, right=frame.true_value == frame.extracted_value)
    documents = rows.groupby("document_id")[["accepted", "right"]].all()
    return documents.accepted.mean(), 1 - documents.right[documents.accepted].mean()


def test_extraction_has_no_classes_and_counts_whole_documents(run, saved):
    frame = capture()
    record = run("report", saved(frame), "--threshold", 0.9, "--format", "json").json()
    accepted = frame.confidence >= 0.9
    assert (record["mode"], record["classes"], record["confusion"]) == ("automate", [], None)
    assert record["point"]["error_rate"] == approx(
        (frame.true_value != frame.extracted_value)[accepted].mean()
    )
    assert (record["whole"]["coverage"], record["whole"]["error_rate"]) == approx(
        by_document(frame, accepted)
    )
    blocks = (~accepted).groupby(frame.field).sum()
    assert {one["label"]: one["blocks"] for one in record["whole"]["fields"]} == blocks.to_dict()
    assert record["whole"]["fields"][0]["label"] == blocks.idxmax()
    whole = cutline.load(frame, whole=True).at(0.9)
    assert (whole.coverage, whole.error_rate) == approx(by_document(frame, accepted))


@pytest.mark.parametrize("words", [(1, 0), ("yes", "no"), ("Correct", "wrong"), (True, False)])
def test_a_right_or_wrong_column_reads_as_the_values_do(words):
    frame = capture()
    verdicts = np.where(frame.true_value == frame.extracted_value, *words)
    found = cutline.load(pd.DataFrame({"correct": verdicts, "confidence": frame.confidence}))
    assert (found.classes, found.at(0.9)) == ((), cutline.load(frame).at(0.9))


@pytest.mark.parametrize(
    ("true", "read", "match"),
    [
        ("Café ", "Cafe\u0301", []),
        ("ACME", "Acme", ["case"]),
        ("1,200.50", "€ 1.200,5", ["numbers"]),
        ("10.50", "10.5", ["numbers"]),
        ("2024-03-25", "25/03/2024", ["dates"]),
        ("March 4th, 2024", "2024-03-04", ["dates"]),
        ("007", "7", None),
        ("03/04/2024", "04/03/2024", None),
        ("12345678901234567890", "12345678901234567891", None),
    ],
)
def test_values_match_only_as_loosely_as_asked(true, read, match, saved):
    path = saved(pd.DataFrame({"true_value": [true, "1"], "extracted_value": [read, "1"], "confidence": 0.9}))
    assert cutline.load(path).accuracy == (1 if match == [] else 0.5)
    loose = cutline.load(path, match=match or ["case", "numbers", "dates"])
    assert loose.accuracy == (0.5 if match is None else 1)
    assert len(loose.tables(views="values").get("matched loosely", ())) == bool(match)


def test_an_empty_true_value_is_a_question_and_a_missing_confidence_blocks_its_document():
    frame = capture()
    frame.loc[0, "confidence"] = np.nan
    accepted = frame.confidence >= 0
    assert cutline.load(frame, whole=True).at(0).coverage == approx(by_document(frame, accepted)[0])
    frame.loc[1, ["true_value", "extracted_value"]] = ""
    with pytest.raises(cutline.InputError, match="blank_truth"):
        cutline.load(frame)
    assert cutline.load(frame, blank_truth="negative").skipped_rows == 0
    partly = cutline.load(frame, blank_truth="unlabelled", whole=True)
    assert partly.report().total == partly.report(partly.tune_each("field", max_error=0.1)).total == 599


def test_thresholds_by_field_for_whole_documents(run, saved, tmp_path):
    june, july, decision = capture(3000), capture(3000, seed=1), tmp_path / "d.json"
    done = run("tune", saved(june), "--whole", "--each", "field", "--max-error", "3%", "-o", decision)
    each = json.loads(decision.read_text())["each"]
    cuts = {one["label"]: one["safe"]["threshold"] for one in each["groups"]}
    assert done.status == 0
    assert cuts["date"] < cuts["total"]
    assert each["combined"]["coverage"] == approx(
        by_document(june, june.confidence >= june.field.map(cuts))[0]
    )
    assert each["combined"]["coverage"] > each["single"]["coverage"]
    coverage, errors = by_document(july, july.confidence >= july.field.map(cuts))
    assert cutline.check(july, decision).found == approx(errors)
    rows = decided(run, saved(july.drop(columns="true_value"), "july.csv"), decision)
    assert rows.groupby("document_id").decision.nunique().max() == 1
    assert (rows.decision == "automate").mean() == approx(coverage)


def test_each_segment_has_the_threshold_it_would_have_alone(run, saved, tmp_path):
    june, decision = payments(), tmp_path / "d.json"
    run("tune", saved(june), "--each", "channel", "--max-error", "20%", "-o", decision)
    groups = {one["label"]: one for one in json.loads(decision.read_text())["each"]["groups"]}
    shared = cutline.load(june).tune(max_error=0.2).safe.threshold
    cuts = {
        name: cutline.load(june[june.channel == name]).tune(max_error=0.2).safe.threshold
        for name in ("web", "shop")
    }
    assert {name: groups[name]["safe"]["threshold"] for name in cuts} == cuts
    assert (groups["kiosk"]["basis"], groups["kiosk"]["point"]["threshold"]) == ("small", shared)
    july = payments(seed=1).replace("kiosk", "post")
    flagged = decided(run, saved(july.drop(columns="actual"), "july.csv"), decision).decision == "flag"
    assert flagged.equals(july.score >= july.channel.map(cuts).fillna(shared))
    assert cutline.check(july, decision).verdict != "broken"
    july.loc[(july.channel == "shop") & (july.index % 3 == 0), "actual"] = 0
    assert (cutline.check(july, decision).verdict, cutline.check(july, decision).where) == (
        "broken",
        '"shop"',
    )


def test_a_limit_on_reviews_is_shared_out_so_that_the_total_is_best():
    frame = payments(300).query("channel != 'kiosk'")
    web, shop = (
        np.r_[0, frame[frame.channel == name].sort_values("score", ascending=False).actual.cumsum()]
        for name in ("web", "shop")
    )
    for reviews in (1, 40, 97, 150, 290):
        combined = cutline.load(frame).tune_each("channel", max_reviews=reviews).combined
        assert combined.hits + combined.errors <= reviews
        assert combined.hits == max(web[own] + shop[reviews - own] for own in range(reviews + 1))


def test_money(run, saved):
    frame = payments()
    found, is_fraud = cutline.load(frame, amount="value"), frame.actual == 1
    expected = metrics.recall_score(frame.actual, frame.score >= 0.6, sample_weight=frame.value)
    assert found.at(0.6).amount_recall == approx(expected)

    def cost(flagged, times):
        return 10 * (flagged & ~is_fraud).sum() + times * frame.value[is_fraud & ~flagged].sum()

    for miss, times in ((0, 1), (0.5, 0.5)):
        tuning = found.tune(costs=cutline.Costs(10, miss))
        least = min(cost(frame.score >= one, times) for one in frame.score[is_fraud][::7])
        assert cost(frame.score >= tuning.observed.threshold, times) <= least
        assert tuning.bill.cost * len(frame) / 1000 == approx(
            cost(frame.score >= tuning.observed.threshold, times)
        )
    row = found.tables(tuning)["thresholds"].iloc[100]
    flagged = frame.score >= row["Threshold"]
    assert row["Money caught"] == approx(frame.value[flagged & is_fraud].sum())
    assert row["Money saved"] == approx(cost(frame.score > 1, 0.5) - cost(flagged, 0.5))


def test_a_threshold_for_each_label_and_for_one_label(run, saved, tmp_path):
    june, july, decision = tagged(), tagged(seed=10), tmp_path / "d.json"
    assert run("tune", saved(june), "--each-class", "--max-error", "10%", "-o", decision).status == 0
    labels = ("insult", "spam", "threat")
    cuts = {label: cutline.load(june, positive=label).tune(max_error=0.1).safe.threshold for label in labels}
    given = decided(run, saved(july.drop(columns=list(labels)), "july.csv"), decision).decided_class
    for label, cut in cuts.items():
        assert given.str.contains(label).equals(july[f"p_{label}"] >= cut)
    assert [part.where for part in cutline.check(july, decision).parts][1:] == [f'"{one}"' for one in labels]
    cutline.load(june, positive="spam").save_decision(decision, 0.7)
    assert (cutline.apply(july, decision).decision == "flag").equals(july.p_spam >= 0.7)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("--require recall>=50% --require roc_auc>0.8", 0),
        ("--require recall>=50% --require error_rate<1%", 1),
        ("--threshold 2 --require error_rate<=5%", 1),
        ("--threshold 2 --require 1.precision>=0", 1),
        ("--require precision>=55%", 0),
        ("--require precision>=55% --by channel", 1),
        ("--require macro_f1>0,5", 0),
        ("--require recall>=80", 2),
        ("--require speed>1", 2),
        ("--require recall", 2),
    ],
)
def test_the_gate(options, status, run, saved):
    done = run("report", saved(payments()), *options.split(), "--format", "md")
    assert done.status == status, done.out + done.err
    assert ("NOT MET" in done.out) == (status == 1)


def test_requirements_in_groups_equal_scikit_learns_figures():
    frame = top_one().assign(shift=lambda frame: np.where(frame.index % 2, "day", "night"))
    for found in (cutline.load(frame), cutline.load(frame.drop(columns="confidence"))):
        results = found.require("macro.f1>0", "cat.recall>0", "accuracy>0", by="shift").requirements
        day = frame[frame["shift"] == "day"]
        report = metrics.classification_report(day.actual, day.predicted, output_dict=True)
        expected = [report["macro avg"]["f1-score"], report["cat"]["recall"], report["accuracy"]]
        assert [one.value for one in results if one.group == "day"] == approx(expected)


def test_a_baseline(run, saved):
    good = binary().rename_axis("id").reset_index()
    poor = good.assign(score=(good.score + binary(seed=1).score) / 2)
    paths = saved(good, "good.csv"), saved(poor, "poor.csv")
    assert run("report", paths[1], "--baseline", paths[0]).status == 1
    assert run("report", paths[0], "--baseline", paths[1]).status == 0
    assert (
        run("report", paths[1], "--baseline", saved(good.drop(columns="actual")[::-1], "bare.csv")).status
        == 1
    )
    assert run("report", paths[0], "--baseline", saved(binary(500, seed=2), "other.csv")).status == 2
    assert run("report", paths[0], "--baseline", paths[1], "-o", paths[1], "--format", "csv").status == 2
    assert not cutline.load(poor).require(baseline=cutline.load(good))


def test_a_check_with_no_labels_tells_only_whether_the_cases_have_moved(run, saved, tmp_path):
    found, decision = cutline.load(binary()), tmp_path / "d.json"
    found.save_decision(decision, found.tune(max_error=0.1))
    verdicts = [cutline.check(binary(500, seed=seed)[["score"]], decision).verdict for seed in range(1, 41)]
    assert verdicts.count("moved") <= 4
    moved = binary(seed=1).eval("score = score ** 0.5")
    for frame in (moved[["score"]], moved.assign(actual=None)):
        done = run("report", saved(frame), "--decision", decision)
        assert (done.status, "have moved" in done.out, "says nothing of errors" in done.out) == (
            0,
            True,
            True,
        )


JOBS = {
    "fields": (capture(), "--each field"),
    "whole documents": (capture(), "--whole"),
    "fields of whole documents": (capture(), "--whole --each field"),
    "segments and money": (payments(), "--each channel --amount value"),
    "money": (payments(), "--amount value --cost-false-alarm 3 --view diagnostic --view gains"),
    "labels": (tagged(), "--each-class"),
}


@pytest.mark.parametrize("job", JOBS)
def test_every_output_of_a_job_and_of_its_check(job, run, saved, tmp_path):
    frame, options = JOBS[job]
    path, outputs = saved(frame), {}
    for ending in ("json", "txt", "md", "csv", "xlsx", "html"):
        outputs[ending] = tmp_path / f"out.{ending}"
        assert run("tune", path, "--max-error", "10%", *options.split(), "-o", outputs[ending]).status == 0
    record = json.loads(outputs["json"].read_text())
    checked = run("report", path, "--decision", outputs["json"], "--mistakes", "--format", "json").json()
    assert checked["point"] == record["point"]
    assert checked["decision_check"]["verdict"] != "broken"
    assert run("report", path, "--decision", outputs["json"], "--mistakes", "-o", outputs["html"]).status == 0
    assert "A-" not in outputs["html"].read_text("utf-8").split("<script")[0]


def test_a_result_by_segment_pickles_and_saves(tmp_path):
    found = pickle.loads(pickle.dumps(cutline.load(payments())))
    each = pickle.loads(pickle.dumps(found.tune_each("channel", costs=cutline.Costs(1, 5))))
    found.save_decision(tmp_path / "d.json", each)
    flags = (cutline.apply(payments(), tmp_path / "d.json").decision == "flag").sum()
    assert flags == each.combined.hits + each.combined.errors
