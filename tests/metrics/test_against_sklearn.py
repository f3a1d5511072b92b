"""Every figure that scikit-learn also has, on ties, weights, absent classes and any row order."""

import warnings

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from made_up import cases, per_class, weighting
from pytest import approx
from sklearn import metrics

import cutline


def flagging(made):
    return cutline.evaluate(made.truth, scores=made.score, positive=1, **weighting(made))


def automating(made):
    options = {"mode": "automate", "score_of": "predicted", **weighting(made)}
    assume(set(made.truth) & set(made.predicted))
    return cutline.evaluate(made.truth, made.predicted, made.score, **options)


def assert_report(report, truth, answers, weights, labels):
    options = {"sample_weight": weights, "zero_division": 0, "labels": labels}
    expected = metrics.precision_recall_fscore_support(truth, answers, average=None, **options)
    found = [[row.precision, row.recall, row.f1, row.support] for row in report.classes]
    assert report.labels == tuple(map(str, labels))
    assert np.transpose(found) == approx(np.array(expected))
    for average, rates in report.averages.items():
        assert rates == approx(
            metrics.precision_recall_fscore_support(truth, answers, average=average, **options)[:3]
        )
    assert report.accuracy == approx(metrics.accuracy_score(truth, answers, sample_weight=weights))


@given(cases())
def test_areas_in_flag_mode(made):
    found, oracle = (
        flagging(made),
        {"y_true": made.truth, "y_score": made.score, "sample_weight": made.weights},
    )
    has_hits, has_misses = made.truth.any(), not made.truth.all()
    assert found.average_precision == (
        approx(metrics.average_precision_score(**oracle)) if has_hits else None
    )
    assert found.roc_auc == (approx(metrics.roc_auc_score(**oracle)) if has_hits and has_misses else None)


@given(cases())
def test_each_point_of_the_precision_recall_curve(made):
    assume(made.truth.any())
    found = flagging(made)
    curve = metrics.precision_recall_curve(made.truth, made.score, sample_weight=made.weights)
    for precision, recall, threshold in zip(*curve, strict=False):
        point = found.at(threshold)
        assert (point.precision, point.recall, point.error_rate) == approx((precision, recall, 1 - precision))


@given(cases(classes=4))
def test_areas_in_automate_mode(made):
    found, right = automating(made), made.truth == made.predicted
    assume(right.any() and not right.all())
    oracle = {"y_true": right, "y_score": made.score, "sample_weight": made.weights}
    accuracy = np.average(right, weights=made.weights)
    assert found.average_precision == approx(metrics.average_precision_score(**oracle) * accuracy)
    assert found.roc_auc == approx(metrics.roc_auc_score(**oracle))


@given(cases(), st.data())
def test_report_at_a_threshold(made, data):
    threshold = data.draw(st.sampled_from([*made.score, made.score.max() + 1]))
    answers = (made.score >= threshold).astype(int)
    labels = sorted({*made.truth, *answers})
    assert_report(flagging(made).report(threshold), made.truth, answers, made.weights, labels)


@given(cases(classes=4), st.data())
def test_cases_sent_to_review_count_against_recall(made, data):
    threshold = data.draw(st.sampled_from(list(made.score)))
    answers = np.where(made.score >= threshold, made.predicted, 99)
    labels = sorted({*made.truth, *made.predicted})
    report = automating(made).report(threshold)
    assert_report(report, made.truth, answers, made.weights, labels)
    matrix = metrics.confusion_matrix(made.truth, answers, labels=[*labels, 99], sample_weight=made.weights)
    assert report.confusion.with_review == approx(matrix[:-1])


@given(cases(classes=5))
def test_report_of_labels_alone(made):
    assume(set(made.truth) & set(made.predicted))
    report = cutline.evaluate(made.truth, made.predicted, **weighting(made)).report()
    assert_report(report, made.truth, made.predicted, made.weights, sorted({*made.truth, *made.predicted}))
    oracle = {"y_true": made.truth, "y_pred": made.predicted, "sample_weight": made.weights}
    with warnings.catch_warnings(action="ignore"):
        assert report.balanced_accuracy == approx(metrics.balanced_accuracy_score(**oracle))
        varied = min(len(set(made.truth)), len(set(made.predicted))) > 1
        assert report.mcc == (approx(metrics.matthews_corrcoef(**oracle), abs=1e-9) if varied else None)


def test_specificity():
    report = cutline.evaluate([0, 0, 0, 0, 1], [0, 0, 0, 1, 1]).report()
    assert report.specificity("1") == 0.75


@given(cases(), st.randoms())
def test_row_order_and_label_type_change_nothing(made, random):
    order = random.sample(range(len(made.truth)), len(made.truth))
    weights = {name: None if each is None else each[order] for name, each in weighting(made).items()}
    words = np.array(["no", "yes"])[made.truth][order]
    shuffled, found = cutline.evaluate(words, scores=made.score[order], **weights), flagging(made)
    assert (shuffled.average_precision, shuffled.roc_auc) == approx((found.average_precision, found.roc_auc))
    assert vars(shuffled.at(0.3)) == approx(vars(found.at(0.3)))


@given(cases(weights=["counts"]))
def test_counts_are_repeats(made):
    repeated = cutline.evaluate(
        made.truth.repeat(made.weights), scores=made.score.repeat(made.weights), positive=1
    )
    counted = flagging(made)
    assert repeated.report(0.3).classes == counted.report(0.3).classes
    assert repeated.tune(max_error=0.4, confidence=0.6) == counted.tune(max_error=0.4, confidence=0.6)


def test_one_class_against_the_rest():
    frame = per_class()
    for label, area in cutline.load(frame).class_roc_aucs().items():
        oracle = frame.actual == label, frame[f"prob_{label}"]
        assert area == approx(metrics.roc_auc_score(*oracle))
        assert cutline.load(frame, positive=label).average_precision == approx(
            metrics.average_precision_score(*oracle)
        )


@pytest.mark.parametrize("weighted", [False, True])
def test_several_labels_a_case(weighted):
    random = np.random.default_rng(0)
    truth = random.random((200, 5)) < 0.3
    scores, weights = (
        (0.3 * truth + 0.7 * random.random(truth.shape)).round(2),
        random.random(200) if weighted else None,
    )
    found = cutline.evaluate(truth.astype(int), scores=scores, sample_weight=weights)
    assert_report(found.report(0.6), truth, scores >= 0.6, weights, list(range(5)))
    assert set(found.report().averages) == {"micro", "macro", "weighted", "samples"}
    assert found.average_precision == approx(
        metrics.average_precision_score(truth, scores, average="micro", sample_weight=weights)
    )


@given(
    cases(classes=4),
    st.sampled_from([None, [0, 1], [3, 1, 7], [0, 1, 2, 3]]),
    st.sampled_from([0, 1, np.nan]),
    st.integers(0, 5),
)
def test_classification_report(made, labels, zero_division, digits):
    options = {"labels": labels, "zero_division": zero_division, "digits": digits}
    options["target_names"] = labels and [f"a longer name {label}" for label in labels]
    both = cutline.classification_report, metrics.classification_report
    ours, theirs = (report(made.truth, made.predicted, **options) for report in both)
    assert ours == theirs
    ours, theirs = (
        report(made.truth, made.predicted, output_dict=True, sample_weight=made.weights, **options)
        for report in both
    )
    assert list(ours) == list(theirs)
    for name, row in theirs.items():
        assert ours[name] == approx(row, nan_ok=True)


def test_classification_report_of_words_and_of_indicators():
    for arguments in (["b", "a", "c", "a"], ["b", "a", "a", "c"]), ([[1, 0], [1, 1]], [[1, 1], [0, 1]]):
        assert cutline.classification_report(*arguments) == metrics.classification_report(*arguments)


def test_classification_report_warns_as_sklearn_does():
    from sklearn.exceptions import UndefinedMetricWarning

    with pytest.warns(UndefinedMetricWarning):
        cutline.classification_report([0, 1], [0, 0])


@pytest.mark.parametrize("arguments", [([0, 1], [0]), ([0, 1], [0.2, 0.9]), ([0, 1], ["a", "b"]), ([], [])])
def test_classification_report_refuses_what_sklearn_refuses(arguments):
    with pytest.raises(cutline.InputError):
        cutline.classification_report(*arguments)
