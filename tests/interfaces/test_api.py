import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from made_up import GOOD_DIGITS, SPAM, WEAK_DIGITS, binary, per_class
from pytest import approx
from sklearn import metrics
from sklearn.base import clone
from sklearn.datasets import load_iris, make_classification
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GroupKFold, ShuffleSplit, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import cutline
from cutline.components.words.typed import typed_number


@pytest.mark.parametrize(
    "kind", [list, tuple, np.array, pd.Series, pl.Series, lambda v: pd.Series(v, index=[9, 3, 3, 1])]
)
def test_any_kind_of_sequence(kind):
    assert (
        cutline.evaluate(kind(["no", "no", "yes", "yes"]), scores=kind([0.1, 0.4, 0.35, 0.8])).roc_auc == 0.75
    )


def test_a_matrix_of_scores_as_predict_proba_gives_it():
    frame = per_class()
    scores, expected = frame.iloc[:, 2:].to_numpy(), cutline.load(frame).average_precision
    assert cutline.evaluate(frame.actual, scores=scores).average_precision == expected
    backwards = {"scores": scores[:, ::-1], "classes": ["dog", "cat", "bee", "ant"]}
    assert cutline.evaluate(frame.actual, **backwards).average_precision == expected
    assert cutline.evaluate([0, 1, 1], scores=[[0.8, 0.2], [0.3, 0.7], [0.6, 0.4]]).at(0.4).hits == 2


def test_lists_of_labels():
    report = cutline.evaluate([["a", "b"], ["b"], []], [["a"], ["b"], ["b"]]).report()
    assert [(row.label, row.precision, row.recall) for row in report.classes] == [
        ("a", 1, 1),
        ("b", 0.5, 0.5),
    ]


def test_a_later_change_to_an_array_changes_no_result():
    truth, scores = np.array([0, 1, 0, 1]), np.array([0.1, 0.9, 0.2, 0.8])
    found = cutline.evaluate(truth, scores=scores)
    truth[:], scores[:] = 0, 0
    assert (found.roc_auc, found.cases(1, 1).score.tolist()) == (1, [0.9, 0.8])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0, 1],), "Give predicted labels"),
        (([0, 1], [0]), "differ in length"),
        (([], []), "no rows"),
        (([0, 1], [0.2, 0.7]), "Choose it as the score"),
        ((3, 3), "list or an array"),
        (([0, 1], None, [0.1, "high"]), "not a number"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(cutline.InputError, match=message):
        cutline.evaluate(*arguments)


def test_a_file_without_scores_has_a_report_and_no_threshold():
    found = cutline.evaluate(["a", "b"], ["a", "a"])
    assert (found.mode, found.accuracy, found.roc_auc) == ("labels", 0.5, None)
    with pytest.raises(cutline.InputError, match="no scores"):
        found.tune(max_error=0.1)


def test_notebooks_get_figures_tables_and_the_live_page():
    found = cutline.load(SPAM)
    tuning = found.tune(max_error=0.05)
    figures, tables = found.figures(tuning), found.tables(tuning)
    assert set(figures) == {"inverted", "by_coverage", "precision", "roc", "scores", "matrix", "calibration"}
    assert max(figures["precision"].data[-1].x) == 1
    assert tables["matrix"]["spam"].sum() == tuning.safe.hits + tuning.safe.misses
    assert "Decision threshold" in found._repr_html_()


def test_a_comparison_has_a_table_figures_and_a_page(tmp_path):
    found = cutline.compare({"good": cutline.load(GOOD_DIGITS), "weak": cutline.load(WEAK_DIGITS)})
    assert (
        found.table().Model.tolist()
        == [trace.name for trace in found.figures()["inverted"].data]
        == ["good", "weak"]
    )
    found.save(tmp_path / "both.html")
    assert "“good” is better than “weak”" in (tmp_path / "both.html").read_text("utf-8")


def test_a_decision_with_no_promise_is_checked_against_its_own_file(tmp_path):
    cutline.load(binary(5000)).save_decision(path := tmp_path / "decision.json", 0.8)
    assert cutline.check(binary(5000), path).verdict == "holds"
    drifted = cutline.check(binary(5000).eval("score = score ** 3"), path)
    assert (drifted.verdict, drifted.measure) == ("broken", "recall")
    with pytest.raises(cutline.InputError, match="from 0 to 1"):
        cutline.check(binary().eval("score = score * 100"), path)


def test_both_edges_of_a_review_band_belong_to_their_answers(tmp_path):
    found, path = cutline.load(binary(5000)), tmp_path / "decision.json"
    found.save_decision(path, band := found.tune_each_class(max_error=0.03))
    low, high = band.recommended.values()
    applied = cutline.apply({"score": [low, low + 1e-9, high - 1e-9, high]}, path)
    assert applied.decision.tolist() == ["pass", "review", "review", "flag"]


def test_a_decision_on_several_labels_is_applied(tmp_path):
    frame = pd.DataFrame({"a": [1, 0, 1], "b": [1, 0, 0], "p_a": [0.9, 0.1, 0.8], "p_b": [0.7, 0.2, 0.3]})
    cutline.load(frame).save_decision(path := tmp_path / "decision.json", 0.6)
    assert cutline.apply(frame[["p_a", "p_b"]], path).decided_class.tolist() == ["a;b", "", "a"]


def test_a_lazy_frame_is_summarized_where_it_lives():
    frame = per_class().drop(columns="predicted").assign(site=np.resize(["x", "y"], 1500))
    found, exact = cutline.load(pl.from_pandas(frame).lazy(), by="site"), cutline.load(frame)
    assert (found.rows, found.report().classes, found.by("site")) == (
        1500,
        exact.report().classes,
        exact.by("site"),
    )


def test_a_decision_is_saved_checked_and_applied(tmp_path):
    frame, path = binary(5000).set_axis(range(10, 5010)), tmp_path / "decision.json"
    found = cutline.load(frame)
    found.save_decision(path, tuning := found.tune(max_error=0.05))
    assert cutline.check(binary(50_000, seed=1), path).verdict == "holds"
    assert (cutline.apply(frame[["score"]], path).decision == "flag").equals(
        frame.score >= tuning.safe.threshold
    )


@pytest.mark.parametrize(
    ("model", "method"), [(LogisticRegression(), "predict_proba"), (LinearSVC(), "decision_function")]
)
def test_cross_validation_equals_sklearns(model, method):
    features, truth = make_classification(200, random_state=0)
    pipeline = make_pipeline(StandardScaler(), model)
    found = cutline.cross_validate(pipeline, pd.DataFrame(features), truth, folds=5)
    scores = cross_val_predict(pipeline, features, truth, cv=StratifiedKFold(5), method=method).reshape(
        200, -1
    )
    assert found.roc_auc == approx(metrics.roc_auc_score(truth, scores[:, -1]))
    assert [group.cases for group in found.by("fold").groups] == [40] * 5
    assert found.tune(max_error=0.3).safe is None


@pytest.mark.parametrize("model", [LogisticRegression(max_iter=999), LinearSVC()])
def test_cross_validation_with_a_class_rarer_than_the_folds(model):
    features, truth = load_iris(return_X_y=True)
    found = cutline.cross_validate(model, features[49:], np.array(["rare", "b", "c"])[truth[49:]])
    assert (found.rows, found.classes) == (101, ("b", "c", "rare"))
    assert found.accuracy > 0.9


def test_folds_that_overlap_are_refused():
    with pytest.raises(cutline.InputError, match="overlap"):
        cutline.cross_validate(LinearSVC(), *load_iris(return_X_y=True), folds=ShuffleSplit(random_state=0))


@pytest.mark.parametrize("keyword", ["weight", "count", "truth", "sheet"])
def test_a_keyword_that_arrays_cannot_use_is_refused(keyword):
    with pytest.raises(TypeError, match=keyword):
        cutline.evaluate([0, 1], [0, 1], **{keyword: [1, 2]})


def test_an_evaluation_outlives_its_file_in_a_pickle_and_notices_a_change(write):
    path = write(SPAM.read_bytes())
    found = cutline.load(path)
    kept = pickle.dumps(found)
    with pytest.raises(cutline.InputError, match="would be overwritten"):
        found.save(path)
    path.write_text("actual,score\n")
    assert pickle.loads(kept).by("has_dollar_sign") == cutline.load(SPAM).by("has_dollar_sign")
    with pytest.raises(cutline.InputError, match="has changed"):
        found.by("has_dollar_sign")


def test_folds_keep_groups_whole():
    X, y = make_classification(300, random_state=0)
    groups, splitter = np.arange(300) // 10, GroupKFold(3)
    found = cutline.cross_validate(LogisticRegression(), X, y, splitter, groups=groups)
    scores = cross_val_predict(LogisticRegression(), X, y, groups=groups, cv=splitter, method="predict_proba")
    assert found.roc_auc == approx(metrics.roc_auc_score(y, scores[:, 1]))


@pytest.mark.parametrize("model", [LogisticRegression(), RidgeClassifier()], ids=["probability", "margin"])
@pytest.mark.parametrize("positive", [0, 1])
def test_the_scorer_and_the_classifier_agree_with_the_tuning(model, positive):
    X, y = make_classification(600, random_state=0)
    fitted = clone(model).fit(X, y)
    scores = fitted.predict_proba(X) if hasattr(fitted, "predict_proba") else fitted.decision_function(X)
    found = cutline.evaluate(y, scores=scores, positive=positive, score_of=None if scores.ndim > 1 else 1)
    tuning = found.tune(max_error=0.1)
    assert cutline.recall_scorer(0.1, positive=positive)(fitted, X, y) == tuning.observed.recall
    for fixed in (found.as_classifier(fitted, tuning), found.as_classifier(model, tuning).fit(X, y)):
        assert (fixed.predict(X) == positive).sum() == tuning.safe.hits + tuning.safe.errors


def test_float32_scores_stay_narrow():
    X, y = make_classification(200, random_state=0)
    narrow = np.float32([0.1, 0.7])
    for found in (
        cutline.cross_validate(RidgeClassifier(), X.astype(np.float32), y),
        cutline.evaluate([0, 1], scores=list(narrow)),
        cutline.evaluate([0, 1], scores=[list(row) for row in np.column_stack([1 - narrow, narrow])]),
    ):
        assert found.reading.analysis.score.dtype == np.float32


@pytest.mark.parametrize("ending", ["json", "txt", "md"])
def test_every_ending_holds_the_tuning_and_the_comparison(ending, tmp_path):
    found, path = cutline.load(SPAM), tmp_path / f"out.{ending}"
    found.save(path, tuning := found.tune(max_error=0.05))
    assert str(tuning.safe.threshold) in path.read_text("utf-8")
    cutline.compare({"first": found, "second": found}).save(path)
    assert "second" in path.read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        ("0,3", "%", 0.003),
        ("2,50", "", 2.5),
        ("€ 1.250,5", "", 1250.5),
        ("50.000", "cases", 5e4),
        ("1,125", "%", 0.01125),
    ],
)
def test_numbers_as_people_type_them(text, unit, value):
    assert typed_number(text, unit) == value
