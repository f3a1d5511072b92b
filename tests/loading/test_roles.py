"""Which column is taken for what, as other tools write them."""

import numpy as np
import pandas as pd
import pytest
from made_up import binary, per_class
from pytest import approx
from sklearn.metrics import roc_auc_score

import cutline
from cutline.loading.notes import UnsureError

TWO = binary(200, separation=1.5).round(6)
Y, P = TWO.actual, TWO.score
SAID, SURE = (P >= 0.5).astype(int), np.maximum(P, 1 - P)
WORD, SAID_WORD = Y.map({0: "no", 1: "yes"}), SAID.map({0: "no", 1: "yes"})
NOISE = np.random.default_rng(5).random(200)
BINARY_TOOLS = {
    "plain": {"y_true": Y, "y_pred": SAID, "y_score": P},
    "prediction is a score": {"prediction": P, "label": Y},
    "H2O": {"response": Y, "predict": (P >= 0.3).astype(int), "p0": 1 - P, "p1": P},
    "tidymodels": {"truth": WORD, ".pred_class": SAID_WORD, ".pred_yes": P, ".pred_no": 1 - P},
    "KNIME": {
        "age": NOISE,
        "churn": WORD,
        "Prediction (churn)": SAID_WORD,
        "P (churn=no)": 1 - P,
        "P (churn=yes)": P,
    },
    "RapidMiner": {
        "churn": WORD,
        "prediction(churn)": SAID_WORD,
        "confidence(yes)": P,
        "confidence(no)": 1 - P,
    },
    "Azure ML": {"Label": Y, "Scored Labels": SAID, "Scored Probabilities": P},
    "Weka": {
        "inst#": range(1, 201),
        "actual": Y.map({0: "1:no", 1: "2:yes"}),
        "predicted": SAID.map({0: "1:no", 1: "2:yes"}),
        "error": np.where(Y == SAID, "", "+"),
        "prediction": SURE,
    },
    "Spark": {
        "label": Y.astype(float),
        "rawPrediction": [f"[{-z},{z}]" for z in NOISE],
        "probability": [f"[{1 - p},{p}]" for p in P],
        "prediction": SAID.astype(float),
    },
    "Ludwig": {
        "spam": WORD,
        "spam_predictions": SAID_WORD,
        "spam_probabilities_no": 1 - P,
        "spam_probabilities_yes": P,
        "spam_probability": SURE,
    },
    "AutoGluon": {"class": WORD, "yes": P, "no": 1 - P},
    "OpenML": {
        "row_id": range(200),
        "prediction": SAID_WORD,
        "correct": WORD,
        "confidence.no": 1 - P,
        "confidence.yes": P,
    },
    "Hugging Face": {"gold": WORD, "label": SAID_WORD, "score": SURE},
    "Hugging Face, unnamed classes": {"gold": Y, "label": "LABEL_" + SAID.astype(str), "score": SURE},
    "a log-probability of the answer": {"actual": Y, "predicted": SAID, "logprob": np.log(SURE)},
    "PyCaret": {"target": Y, "prediction_label": SAID, "prediction_score": SURE},
    "an id, a loss and a feature": {
        "id": NOISE,
        "loss": NOISE,
        "credit_score": NOISE * 800,
        "actual": Y,
        "probability": P,
    },
    "an id and a date": {"txn_id": range(200), "day": "2025-01-31", "is_fraud": Y, "score": P},
    "booleans and digits": {"actual": Y.astype(bool), "predicted": SAID, "score": P},
}


@pytest.mark.parametrize("tool", BINARY_TOOLS)
def test_two_classes(tool, write):
    found = cutline.load(write(pd.DataFrame(BINARY_TOOLS[tool]).to_csv(index=False)))
    assert (found.mode, found.rows) == ("flag", 200)
    assert found.positive in ("1", "yes", "True")
    assert found.roc_auc == approx(roc_auc_score(Y, P))


FOUR = per_class(300)
SCORES = FOUR.iloc[:, 2:]
MANY_CLASS_TOOLS = {
    "named, out of order": FOUR[["prob_dog", "actual", "prob_ant", "prob_cat", "prob_bee"]],
    "named as the classes": FOUR.rename(columns=lambda name: name.removeprefix("prob_")),
    "Azure ML": FOUR.rename(
        columns=lambda name: f'Scored Probabilities for Class "{name[5:]}"' if "_" in name else name
    ),
    "by position": FOUR.set_axis(["actual", "predicted", "p0", "p1", "p2", "p3"], axis=1),
    "a vector in a cell": FOUR[["actual"]].assign(probs=SCORES.to_numpy().tolist()),
    "top one": FOUR[["actual", "predicted"]].assign(confidence=SCORES.max(axis=1)),
}


@pytest.mark.parametrize("tool", MANY_CLASS_TOOLS)
def test_many_classes(tool, write):
    found, right = (
        cutline.load(write(MANY_CLASS_TOOLS[tool].to_csv(index=False))),
        FOUR.actual == FOUR.predicted,
    )
    assert (found.mode, found.accuracy) == ("automate", approx(right.mean()))
    assert found.roc_auc == approx(roc_auc_score(right, SCORES.max(axis=1)))


@pytest.mark.parametrize(
    ("columns", "option"),
    [
        ({"label": SAID_WORD, "score": SURE}, "truth"),
        ({"actual": Y, "old_score": P, "new_score": NOISE}, "scores"),
        ({"actual": NOISE, "predicted": np.maximum(NOISE, 0.1)}, "truth"),
        ({"actual": Y, "age": NOISE * 80}, "scores"),
        ({"a": Y, "b": 1 - SAID, "score": P}, "truth"),
        ({"actual": FOUR.actual, "score": FOUR.prob_ant}, "positive"),
        ({"actual": [0, 0, 1, 1], "predicted": [0, 1, 0, 1], "count": [50, 4, 7, 30]}, "count"),
        ({"actual": ["spam"] * 40 + ["Spam"] + ["ham"] * 9, "score": NOISE[:50]}, "variants"),
    ],
)
def test_a_doubt_is_a_question(columns, option):
    with pytest.raises(UnsureError) as asked:
        cutline.load(columns)
    assert option in [doubt.option for doubt in asked.value.doubts]


def test_the_positive_class():
    animal = Y.map({0: "dog", 1: "cat"})
    assert cutline.load({"actual": animal, "p_dog": 1 - P}).positive == "dog"
    assert cutline.load({"actual": animal, "p_dog": 1 - P, "p_cat": P}).positive == "cat"  # the rarer
    assumed = cutline.load({"actual": animal, "score": 1 - P})
    assert (assumed.positive, "Assumed" in assumed.notices[0]) == ("dog", True)


def test_a_backwards_score_is_pointed_out_and_not_flipped():
    found = cutline.load({"actual": Y, "score": 1 - P})
    assert found.roc_auc == approx(1 - roc_auc_score(Y, P))
    assert "backwards" in found.notices[-1]
    assert cutline.load({"actual": Y, "score": 1 - P}, score_of=0, positive=1).roc_auc == approx(
        roc_auc_score(Y, P)
    )


@pytest.mark.parametrize(
    ("truth", "predicted", "classes", "skipped"),
    [
        ("1|1.0|1e0|0", "1|1|1|0.0", ("0", "1"), 0),
        ("a b| a  b |c|c", "a b|a b|c|c", ("a b", "c"), 0),
        ("caf\u00e9|cafe\u0301|x|x", "caf\u00e9|caf\u00e9|x|x", ("caf\u00e9", "x"), 0),
        ("a|A|a|A", "a|A|A|a", ("A", "a"), 0),
        ("1.1|1.10|1.2|1.1", "1.1|1.10|1.2|1.10", ("1.1", "1.10", "1.2"), 0),
        ("NA|EU|US|NA", "NA|EU|EU|US", ("EU", "NA", "US"), 0),
        ("1|NA|2|3", "1|2|2|3", ("1", "2", "3"), 1),
        ("10|2|1|2", "10|2|1|1", ("1", "2", "10"), 0),
        ("007|7|007|7", "007|7|7|007", ("007", "7"), 0),
    ],
)
def test_labels(truth, predicted, classes, skipped, write):
    rows = map(",".join, zip(truth.split("|"), predicted.split("|"), strict=True))
    found = cutline.load(write("\n".join(["actual,predicted", *rows])))
    assert (found.classes, found.skipped_rows) == (classes, skipped)


def test_codes_far_down_a_column_of_0_and_1(write):
    text = "actual,predicted\n" + "0,0\n1,1\n" * 300
    assert cutline.load(write(text + "007,007\n7,7\n")).classes == ("0", "1", "007", "7")
    assert cutline.load(write(text + "1.1,1.1\n1.10,1.10\n")).classes == ("0", "1", "1.1", "1.10")


def test_a_third_class_does_not_turn_a_probability_into_a_confidence():
    truth = WORD.mask(WORD.index < 3, "unsure")
    found = cutline.load({"actual": truth, "predicted": SAID_WORD, "score": P})
    assert (found.positive, found.roc_auc) == ("yes", approx(roc_auc_score(truth == "yes", P)))


def test_a_stray_spelling_can_be_merged():
    columns = {"actual": ["spam"] * 40 + ["Spam"] + ["ham"] * 9, "p_spam": NOISE[:50]}
    assert cutline.load(columns, variants="merge").classes == ("ham", "spam")


def test_rows_that_stand_for_no_case_are_not_reported_as_left_out():
    found = cutline.load({"actual": [0, 0, 1, 1], "predicted": [0, 1, 0, 1], "n": [5, 0, 2, 3]}, count="n")
    assert (found.report().total, found.skipped_rows) == (10, 0)


@pytest.mark.parametrize("joiner", [";", "|", ", "])
def test_a_list_of_labels_in_a_cell(joiner):
    truth, said = [["a", "b"], ["b"], ["a", "c"], ["c"], ["a"]], [["a"], ["b"], ["a", "c"], ["b", "c"], ["a"]]
    found = cutline.load({"labels": map(joiner.join, truth), "predicted": map(joiner.join, said)})
    assert found.classes == ("a", "b", "c")
    assert found.report().averages["micro"] == approx((6 / 7, 6 / 7, 6 / 7))


@pytest.mark.parametrize(
    "names", [["Paris, France", "Rome, Italy", "Paris, Texas"], ["done ✅ 👍", "open ❌ 👎", "new"]]
)
def test_a_comma_or_a_space_in_a_name_makes_no_list(names):
    found = cutline.load({"actual": names, "predicted": names, "score": [0.9, 0.8, 0.7]})
    assert (found.mode, found.classes) == ("automate", tuple(sorted(names)))


def test_a_list_of_labels_with_a_score_for_each():
    columns = {
        "topics": ["a b", "b", "a"],
        "score_b": [0.9, 0.4, 0.1],
        "score_a": [0.8, 0.7, 0.6],
        "score_c": [0.1] * 3,
    }
    rows = cutline.load(columns).report().classes
    assert [(row.label, row.right, row.predicted) for row in rows] == [("a", 2, 3), ("b", 1, 1), ("c", 0, 0)]


def test_a_column_for_each_label():
    found = cutline.load({"cat": Y, "dog": SAID, "dog_score": NOISE, "cat_score": P})
    assert found.classes == ("cat", "dog")
    assert found.class_roc_aucs()["cat"] == approx(roc_auc_score(Y, P))


def test_two_files_are_joined_by_id_with_what_is_left_out_reported():
    truth = {"id": ["a", "b", "c", "d", "d", "e", "a"], "actual": [1, 0, 1, 0, 1, 1, 1]}
    found = cutline.load(truth, {"id": ["c", "b", "a", "d", "z"], "score": [0.7, 0.2, 0.9, 0.5, 0.5]})
    assert (found.rows, found.roc_auc) == (3, 1)
    assert all(quoted in " ".join(found.notices) for quoted in ('"d"', '"e"', '"z"'))


def test_two_files_are_paired_by_row_only_if_equally_long():
    assert cutline.load({"actual": Y}, {"score": P}).roc_auc == approx(roc_auc_score(Y, P))
    with pytest.raises(cutline.InputError, match="cannot be paired by row"):
        cutline.load({"actual": Y}, {"score": P[1:]})


def test_two_files_with_the_same_columns_of_labels(write):
    paths = write("x,y\n1,0\n0,1\n1,1\n0,0\n", "gold.csv"), write("x,y\n1,0\n0,1\n0,1\n0,1\n", "model.csv")
    assert [(row.precision, row.recall) for row in cutline.load(*paths).report().classes] == [
        (1, 0.5),
        (2 / 3, 1),
    ]
