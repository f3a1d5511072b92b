"""The truth in one file and the predictions in another."""

import numpy as np
import pandas as pd
import pytest
from made_up import binary, per_class
from pytest import approx
from sklearn.metrics import roc_auc_score

import cutline
from cutline.loading.notes import UnsureError

TWO = binary(300, separation=1.8).round(5)
Y, P, AUC = TWO.actual, TWO.score, roc_auc_score(TWO.actual, TWO.score)
NAMES = pd.Series([f"case-{at * 7919 % 1000:03}" for at in range(300)])
NUMBERS = pd.Series(np.random.default_rng(0).permutation(9000)[:300])


def shuffled(columns, *, index=False):
    return pd.DataFrame(columns).sample(frac=1, random_state=1).to_csv(index=index)


def plain(columns, *, index=False):
    return pd.DataFrame(columns).to_csv(index=index)


PAIRS = {
    "one name": (plain({"id": NAMES, "label": Y}), shuffled({"id": NAMES, "score": P})),
    "two names": (plain({"ticket": NAMES, "label": Y}), shuffled({"ref_no": NAMES, "score": P})),
    "numbers": (plain({"PassengerId": NUMBERS, "Survived": Y}), shuffled({"id": NUMBERS, "prob": P})),
    "a pandas index": (plain({"label": Y}, index=True), shuffled({"score": P}, index=True)),
    "an index beside the id": (
        plain({"key": NAMES, "label": Y}, index=True),
        pd.DataFrame({"name": NAMES, "score": P}).sample(frac=1, random_state=1, ignore_index=True).to_csv(),
    ),
    "a repeated id": (
        plain({"id": [*NAMES, NAMES[0]], "label": [*Y, Y[0]]}),
        shuffled({"id": [*NAMES, NAMES[5]], "score": [*P, P[5]]}),
    ),
    "a submission": (plain({"id": NUMBERS, "target": Y}), shuffled({"id": NUMBERS, "target": P})),
    "paths and names": (
        plain({"image": NAMES, "label": Y}),
        shuffled({"path": "data/test/" + NAMES + ".png", "score": P}),
    ),
    "padded numbers": (
        plain({"id": NUMBERS.map("{:06}".format), "label": Y}),
        shuffled({"id": NUMBERS.astype(float), "score": P}),
    ),
    "only the text in common": (
        plain({"text": "a line about " + NAMES, "label": Y}),
        shuffled({"text": "a line about " + NAMES, "score": P}),
    ),
    "by row, with no headers": (Y.to_csv(index=False, header=False), P.to_csv(index=False, header=False)),
}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("kind", PAIRS)
def test_two_files_join_in_any_order(kind, order, write, run):
    paths = [write(text, name) for text, name in zip(PAIRS[kind], ("a.csv", "b.csv"), strict=True)][::order]
    record = run("report", *paths, "--format", "json").json()
    assert (record["rows"], record["roc_auc"]) == (300, approx(AUC))
    assert cutline.load(*paths).roc_auc == approx(AUC)


def test_frames_with_the_id_as_their_index():
    truth, scores = (
        pd.DataFrame(one).set_index(NAMES.rename("case")) for one in ({"label": Y}, {"score": P})
    )
    assert cutline.load(truth, scores.sample(frac=1, random_state=0)).roc_auc == approx(AUC)


def test_frames_with_a_nameless_index_in_another_order():
    assert cutline.load(Y.to_frame(), P.to_frame().sample(frac=1, random_state=0)).roc_auc == approx(AUC)


@pytest.mark.parametrize("shared", [{}, {"age": NUMBERS % 60}])
def test_shuffled_files_with_no_id_are_a_question(shared, write):
    paths = write(plain({"label": Y, **shared}), "a.csv"), write(shuffled({"score": P, **shared}), "b.csv")
    with pytest.raises(UnsureError) as asked:
        cutline.load(*paths)
    assert [doubt.option for doubt in asked.value.doubts] == ["id"]


def test_which_file_holds_the_truth_is_asked_where_nothing_says(write, run):
    four = per_class(300)[["actual", "predicted"]]
    paths = [
        write(plain({"id": NAMES, "label": four[one]}), name)
        for one, name in zip(four, ("x.csv", "z.csv"), strict=True)
    ]
    assert "--truth-file x.csv" in run("report", *paths).err
    for found in cutline.load(*paths), cutline.load(*paths[::-1], truth_file="x.csv"):
        assert found.report().classes == cutline.load(four).report().classes
