"""Batches, the progress file and the result, through the command line and the API."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import openpyxl
import pandas as pd
import pytest

import cutline
from cutline.components.labelling.job import Job
from cutline.loading.labelling.answers import Meaning
from cutline.loading.labelling.columns import lacks_a_truth, may_lack_a_truth
from cutline.loading.labelling.unlabelled import read_unlabelled
from cutline.loading.notes import UnsureError
from cutline.loading.options import Options
from cutline.loading.roles.profile import Profile
from cutline.loading.tables.formats import open_table
from cutline.metrics.labelling.outcomes import HIT, MISS, SKIPPED
from cutline.metrics.targets import Target

RANDOM = np.random.default_rng(0)
IS_SPAM = RANDOM.random(3000) < 0.4
TRUTH = np.where(IS_SPAM, "spam", "ham")
SCORES = (1 / (1 + np.exp(2 - 4 * IS_SPAM - RANDOM.normal(size=3000)))).round(4)
POOL = pd.DataFrame({"mail": range(3000), "text": "=1+1 café", "score": SCORES})
ANIMALS = np.array(["cat", "cow", "dog"])[RANDOM.integers(0, 3, 3000)]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CUTLINE_LABELS_DIR", str(tmp_path / "own"))
    POOL.to_csv("pool.csv", index=False)


def filled(name, words=("no", "yes")):
    batch = pd.read_excel(name, engine="openpyxl") if name.endswith("xlsx") else pd.read_csv(name)
    return batch.assign(cutline_answer=np.array(words, object)[IS_SPAM[batch.mail].astype(int)])


def kept(name="pool.csv.labels.json"):
    with open(name) as file:
        return {one["row"] - 1: one["answer"] for one in json.load(file)["answers"]}


def cases_in(columns, **options):
    return read_unlabelled(open_table(pd.DataFrame(columns), Options()), Options.given(options))


def test_from_batches_to_a_decision_that_is_checked_and_applied(run, tmp_path):
    done, at = run("label", "pool.csv", "--positive", "spam", "--budget", 200, "-o", "0.xlsx"), 0
    assert "at least" in done.err
    while (tmp_path / f"{at}.xlsx").exists():
        filled(f"{at}.xlsx", ("ham", "Spam ")).sample(frac=1, random_state=0).to_excel(f"{at}.xlsx")
        done, at = run("label", "pool.csv", "--answers", f"{at}.xlsx", "-o", f"{at + 1}.xlsx"), at + 1
    assert (done.status, "not a random sample" in " ".join(done.out.split())) == (0, True)
    assert 100 < len(kept()) <= 200
    assert all((answer == "yes") == IS_SPAM[row] for row, answer in kept().items())
    run("label", "pool.csv", "-o", "decision.json")
    result = json.loads((tmp_path / "decision.json").read_text())
    assert (result["decision"]["assured"], result["decision"]["counts"]) == (True, None)
    POOL.assign(actual=TRUTH).to_csv("june.csv", index=False)
    assert cutline.check("june.csv", "decision.json").verdict == "holds"
    flagged = cutline.apply("pool.csv", "decision.json").decision == "flag"
    assert flagged.sum() == result["safe"]["accepted"] == (result["safe"]["threshold"] <= SCORES).sum() > 300


def test_a_batch_hides_the_model_and_the_truth_and_runs_no_formula(run):
    POOL.assign(predicted=TRUTH, logit=SCORES * 3, actual=TRUTH).to_csv("pool.csv", index=False)
    for name in "batch.csv", "batch.xlsx":
        done = run("label", "pool.csv", "--score", "score", "-o", name)
        assert list(filled(name)) == ["cutline_case", "cutline_question", "cutline_answer", "mail", "text"]
    assert done.status == 0
    assert set(filled("batch.csv").text) == {"'=1+1 café"}
    assert openpyxl.load_workbook("batch.xlsx").active["E2"].data_type == "s"
    assert not pd.Series(SCORES[filled("batch.csv").mail]).is_monotonic_decreasing


@pytest.mark.parametrize(
    ("words", "saving"),
    [
        (("FALSCH", "WAHR"), {"sep": ";", "encoding": "cp1252", "lineterminator": "\r\n"}),
        (("N", "y"), {"sep": "\t", "encoding": "utf-16"}),
        ((0.0, 1.0), {"encoding": "utf-8-sig"}),
    ],
)
def test_a_batch_comes_back_as_spreadsheets_save_it(run, words, saving):
    run("label", "pool.csv", "-o", "batch.csv")
    batch = filled("batch.csv", words)
    batch.loc[:1, "cutline_answer"] = [None, "?"]
    batch.assign(mail="true label", notes="Hallo, ja, gut\n" * 5).iloc[::-1, ::-1].to_csv(
        "back.csv", index=False, **saving
    )
    assert "1 case was left empty" in run("label", "pool.csv", "--answers", "back.csv").err
    expected = {row: "yes" if IS_SPAM[row] else "no" for row in batch.mail[2:]} | {batch.mail[1]: "skip"}
    assert kept() == expected
    assert "Took 0 answers" in run("label", "pool.csv", "--answers", "back.csv").err


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("cutline_answer", "maybe", 'line 5: "maybe" is not a clear answer'),
        ("cutline_case", "row-1-000000", "is not a case of"),
        ("cutline_case", "", "is not a case’s name"),
    ],
)
def test_a_faulty_batch_is_refused_whole_and_is_not_overwritten(run, column, cell, message):
    run("label", "pool.csv", "-o", "batch.csv")
    batch = filled("batch.csv")
    batch.loc[3, column] = cell
    batch.to_csv("batch.csv", index=False)
    done = run("label", "pool.csv", "--answers", "batch.csv")
    assert (done.status, message in done.err, kept()) == (2, True, {})
    assert "would be overwritten" in run("label", "pool.csv", "-o", "batch.csv").err


@pytest.mark.parametrize(
    ("spoil", "more", "message"),
    [
        (lambda text: text, ["--where", "mail>0"], "belong to other scores"),
        (lambda text: text, ["--positive", "ham"], 'is "spam", not "ham"'),
        (lambda text: text, ["--min-recall", "90%"], "different rows"),
        (lambda text: text, ["--seed", "4"], "seed cannot change"),
        (lambda text: text, ["--budget", "0"], "whole number"),
        (lambda text: text, ["-o", "pool.csv.labels.json"], "overwritten"),
        (lambda text: text[:-40], [], "not a whole progress file"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 2'), [], "newer Cutline"),
        (lambda text: text.replace('"answer": "yes"', '"answer": "ja"'), [], "damaged"),
    ],
)
def test_a_refusal_leaves_the_progress_file_as_it_was(run, tmp_path, spoil, more, message):
    path = tmp_path / "pool.csv.labels.json"
    cutline.tune_by_labelling(SCORES, TRUTH.take, budget=20, max_error=0.05, positive="spam", progress=path)
    path.write_text(before := spoil(path.read_text()))
    done = run("label", "pool.csv", *more)
    assert (done.status, message in done.err, path.read_text()) == (2, True, before), done.err


def test_a_crash_loses_no_label_and_any_interface_goes_on(run):
    asked, told = [], {"budget": 200, "max_error": 0.05, "progress": "pool.csv.labels.json"}

    def ask(rows):
        if len(asked) > 60 and "crashed" not in asked:
            raise ConnectionError
        asked.extend(rows.tolist())
        return IS_SPAM[rows]

    with pytest.raises(ConnectionError):
        cutline.tune_by_labelling(SCORES, ask, **told)
    assert set(kept()) == set(asked)
    assert run("label", "pool.csv", "--format", "json").json()["labels"] == len(asked)
    asked.append("crashed")
    resumed = cutline.tune_by_labelling(pd.read_csv("pool.csv").score, ask, **told)
    assert len(asked) == len(set(asked)) == resumed.labels + 1 <= 201
    assert resumed.safe == cutline.tune_by_labelling(SCORES, IS_SPAM.take, budget=200, max_error=0.05).safe
    assert resumed.safe is not None


def test_two_writers_keep_each_other_s_labels(tmp_path):
    jobs = [Job(cases_in(POOL), tmp_path / "kept.json", Target(), 300) for _ in range(2)]
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda row: jobs[row % 2].record({row: HIT}), range(40)))
    assert set(kept("kept.json")) == set(range(40))
    assert set(kept(jobs[0].set_aside())) == set(range(40))


def test_automate_mode_with_skips_and_gaps(tmp_path):
    predicted = np.where(IS_SPAM, ANIMALS, "hen").astype(object)
    scores = np.where(np.arange(3000) % 50, SCORES, np.nan)

    def ask(rows):
        return [None if row % 97 == 0 else ANIMALS[row] for row in rows]

    found = cutline.tune_by_labelling(scores, ask, budget=400, max_error=0.1, y_pred=predicted)
    accepted = scores >= found.safe.threshold
    assert (found.mode, found.safe.accepted, found.skipped > 0) == ("automate", accepted.sum(), True)
    assert accepted[IS_SPAM].mean() > 0.5
    assert (predicted != ANIMALS)[accepted].mean() < 0.1
    found.save_decision("decision.json")
    decided = cutline.apply(pd.DataFrame({"score": scores, "y_pred": predicted}), "decision.json")
    assert ((decided.decision == "automate") == accepted).all()
    for name in "page.html", "note.md":
        found.save(name, title="<b>Q3</b>")
        assert "<b>Q3" not in (tmp_path / name).read_text()
        assert "not a random sample" in (tmp_path / name).read_text()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"ask": TRUTH.take}, "Pass positive="),
        ({"positive": "spam"}, "Pass positive="),
        ({"ask": lambda rows: [1]}, "one class for each"),
        ({"ask": lambda rows: None}, "one class for each"),
        ({"min_recall": 0.9}, "one target"),
        ({"budget": 1.5}, "whole number"),
        ({"scores": np.ones((9, 2))}, "one entry for each case"),
        ({"scores": []}, "no rows"),
        ({"scores": [np.nan] * 9}, "lacks a value"),
        ({"y_pred": [1, 2]}, "differ in length"),
    ],
)
def test_bad_arguments(change, message):
    with pytest.raises(cutline.InputError, match=message):
        cutline.tune_by_labelling(
            **{"scores": SCORES, "ask": IS_SPAM.take, "budget": 99, "max_error": 0.05} | change
        )


SURE = np.maximum(SCORES, 1 - SCORES)


@pytest.mark.parametrize(
    ("columns", "options", "mode", "positive", "scores"),
    [
        ({"x": SCORES}, {"unit": ""}, "flag", "1", SCORES),
        ({"confidence": SCORES}, {"mode": "automate"}, "automate", None, SCORES),
        ({"p_spam": SCORES, "label": None}, {"positive": "spam"}, "flag", "spam", SCORES),
        ({"score": SCORES}, {"positive": "ham", "score_of": "spam"}, "flag", "ham", 1 - SCORES),
        ({"prob_0": 1 - SCORES, "prob_1": SCORES}, {}, "flag", "1", SCORES),
        ({"p_cat": 1 - SCORES, "p_cow": SCORES}, {}, "automate", None, SURE),
        ({"p_cat": 1 - SCORES, "p_cow": SCORES}, {"positive": "cat"}, "flag", "cat", 1 - SCORES),
        ({"predicted": ANIMALS, "confidence": SCORES}, {}, "automate", None, SCORES),
        ({"predicted": TRUTH, "confidence": SURE}, {}, "automate", None, SURE),
        ({"predicted": np.where(SCORES > 0.5, "spam", "ham"), "score": SCORES}, {}, "flag", "spam", SCORES),
        ({"confidence": np.where(IS_SPAM, "high", "low")}, {}, "flag", "1", 2 + 2 * IS_SPAM),
    ],
)
def test_files_with_no_truth(columns, options, mode, positive, scores):
    cases = cases_in(columns, **options)
    assert (cases.mode, cases.positive, cases.shown) == (mode, positive, ())
    assert cases.scores == pytest.approx(scores)


@pytest.mark.parametrize(
    ("columns", "error", "message"),
    [
        ({"old_score": SCORES, "new_score": SCORES**2}, UnsureError, "several scores"),
        ({"label": ANIMALS, "score": SCORES}, UnsureError, "could be the model’s prediction"),
        ({"amount": SCORES * 90, "text": "a"}, UnsureError, "No name marks a score"),
        ({"customer_id": np.arange(3000) // 9, "score": SCORES}, cutline.InputError, "customer_id"),
        ({"fold": np.arange(3000) % 5, "score": SCORES}, cutline.InputError, "out-of-fold"),
    ],
)
def test_files_that_get_a_question_or_a_refusal_before_any_label(columns, error, message):
    with pytest.raises(error, match=message):
        cases_in(columns)


@pytest.mark.parametrize(
    ("classes", "meanings"),
    [
        (["C", "Go", "R"], {"c": HIT, "C++": MISS, "Go": MISS, "Yes": HIT, "wrong": MISS, "skip": SKIPPED}),
        ([7, 8, 9], {"7.0": HIT, "1": MISS, "right": HIT}),
        (["no", "yes"], {"no": HIT, "yes": MISS, "right": HIT, "y": None}),
    ],
)
def test_what_an_answer_means_for_a_prediction(classes, meanings):
    cases = cases_in({"predicted": classes * 20, "confidence": 0.9}, mode="automate")
    assert {text: Meaning(cases).of_answer(0, text) for text in meanings} == meanings


@pytest.mark.parametrize(
    ("columns", "may", "does"),
    [
        ({"score": SCORES, "channel": ANIMALS}, True, True),
        ({"score": SCORES, "label": None}, True, True),
        ({"score": SCORES, "folder": TRUTH}, True, False),
        ({"score": SCORES, "actual": ANIMALS}, False, False),
        ({"text": ANIMALS}, False, False),
    ],
)
def test_which_files_are_invited(columns, may, does):
    profile = Profile(open_table(pd.DataFrame(columns), Options()))
    assert (may_lack_a_truth(profile, Options()), lacks_a_truth(profile, Options())) == (may, does)


def test_free_answers_are_shown_and_are_right_or_wrong(run):
    true = np.array([f"Invoice {at}" for at in range(3000)], object)
    said = np.where(IS_SPAM, true, true + "?")
    said[::40] = None
    frame = pd.DataFrame({"extracted": said, "confidence": SCORES})
    frame.to_csv("pool.csv", index=False)
    run("label", "pool.csv", "-o", "batch.csv")
    assert list(pd.read_csv("batch.csv"))[3:] == ["extracted"]
    told = {"budget": 300, "max_error": 0.05, "progress": "pool.csv.labels.json"}
    found = cutline.tune_by_labelling(frame.confidence, true.take, y_pred=frame.extracted, **told)
    assert all((answer == "yes") == IS_SPAM[row] for row, answer in kept().items())
    assert run("label", "pool.csv", "-o", "decision.json").status == 0
    assert (cutline.apply(frame, "decision.json").decision == "automate").sum() == found.safe.accepted > 300
    assert cutline.check(frame.assign(actual=true), "decision.json").verdict == "holds"
