"""The same predictions, laid out as different people keep them, give the same figures with no options."""

import io
import json
import shlex

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import binary, per_class
from pytest import approx
from sklearn.metrics import f1_score, roc_auc_score

import cutline
from cutline.loading.notes import UnsureError

RANDOM = np.random.default_rng(3)
TWO = binary(300, separation=1.8).round(5)
Y, P = TWO.actual, TWO.score
SAID, AUC = (P >= 0.5).astype(int), roc_auc_score(Y, P)
OTHER = pd.Series((P + RANDOM.random(300)) / 2).round(5)
FOUR = per_class(300).round(5)
CLASSES, SCORES = np.array(["ant", "bee", "cat", "dog"]), FOUR.iloc[:, 2:].to_numpy()
RANKS, IDS = np.argsort(-SCORES, axis=1)[:, :3], CLASSES.searchsorted(FOUR.actual)
FEATURES = {
    "age": RANDOM.integers(18, 80, 300),
    "is_mobile": RANDOM.integers(0, 2, 300),
    "has_card": RANDOM.integers(0, 2, 300),
    "ratio": RANDOM.random(300).round(3),
    "plan": RANDOM.choice(["basic", "gold"], 300),
    "credit_score": RANDOM.integers(300, 850, 300),
}


def csv(columns, **options):
    return pd.DataFrame(columns).to_csv(index=False, **options)


def saved(save, **arrays):
    save(out := io.BytesIO(), **arrays)
    return out.getvalue()


def book(hidden=(), **sheets):
    made = openpyxl.Workbook()
    made.remove(made.active)
    for name, (frame, *more) in sheets.items():
        sheet = made.create_sheet(name)
        for row in [list(frame), *frame.to_numpy(object).tolist(), *more]:
            sheet.append(row)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
    made.active = len(sheets) - 1
    made.save(out := io.BytesIO())
    return out.getvalue()


def weka(distribution):
    lines = [f"inst#,actual,predicted,error,{'distribution,' if distribution else 'prediction'}"]
    names = ["1:no", "2:yes"]
    for at, (true, said, p) in enumerate(zip(Y, SAID, P, strict=True), 1):
        both = f"{'*' * (not said)}{1 - p:.5f},{'*' * said}{p:.5f}"
        last = both if distribution else f"{max(p, 1 - p):.5f}"
        lines.append(f"{at},{names[true]},{names[said]},{'+' * (true != said)},{last}")
    return "\n".join([*lines, f"301,1:?,2:yes,,{'0.1,*0.9' if distribution else 0.9}\n"])


OVERFIT = TWO.assign(score=Y * 0.8 + 0.1)
HEADERS = [
    ("Tatsächliche Klasse", "Vorhergesagte Klasse", "Wahrscheinlichkeit"),
    ("Ist-Wert", "Prognose", "Konfidenz"),
    ("Valeur réelle", "Prédiction", "Probabilité"),
    ("Etiqueta real", "Etiqueta predicha", "Probabilidad"),
    ("Classe verdadeira", "Classe prevista", "Probabilidade"),
    ("Classe reale", "Classe predetta", "Probabilità"),
    ("Werkelijk", "Voorspeld", "Kans"),
    ("Klasa rzeczywista", "Klasa przewidywana", "Prawdopodobieństwo"),
    ("Истинный класс", "Предсказанный класс", "Вероятность"),
    ("Gerçek Sınıf", "Tahmin", "Olasılık"),
    ("真实标签", "预测标签", "预测概率"),
    ("實際類別", "預測類別", "機率"),
    ("正解ラベル", "予測ラベル", "予測確率"),
    ("실제값", "예측값", "예측 확률"),
    ("Nhãn thực tế", "Nhãn dự đoán", "Xác suất"),
]
TWO_CLASSES = {
    "fraud and none": csv({"actual": Y.map({1: "fraud", 0: "none"}), "score": P}),
    "named after a model": csv({"id": range(300), "label": Y, "xgb": P}),
    "named after the target": csv({"churn": Y, "churn_pred": SAID, "churn_prob": P, **FEATURES}),
    "a truth named for its task": csv({**FEATURES, "is_fraud": Y, "model_score": P}),
    "a truth with an unknown name": csv({**FEATURES, "bounced": Y, "probability": P}),
    "details above, no header": "model: v2\nseed: 42\nepochs: 10\n" + csv(TWO, header=False),
    "pairs above, no header": "run,exp7\nlr,0.001\nepochs,10\n" + csv(TWO, header=False),
    "infinite logits": csv(
        {"y": Y, "logit": (P - 0.5).replace({P.max() - 0.5: np.inf, P.min() - 0.5: -np.inf})}
    ),
    "a split column": csv(pd.concat([OVERFIT.assign(split="train"), TWO.assign(split="test")])),
    "only a validation part": csv(pd.concat([TWO.assign(set="val"), OVERFIT.assign(set="train")])),
    "a flag for training": csv(pd.concat([OVERFIT.assign(is_train=True), TWO.assign(is_train=False)])),
    "a row for each class": csv(
        pd.concat(
            pd.DataFrame({"id": range(300), "actual": Y, "class": label, "probability": score})
            for label, score in ((0, 1 - P), (1, P))
        )
    ),
    "JSON records": TWO.to_json(orient="records", indent=2),
    "JSON columns": TWO.to_json(),
    "JSON index": TWO.to_json(orient="index"),
    "JSON split": TWO.to_json(orient="split"),
    "JSON table": TWO.to_json(orient="table"),
    "JSON values": TWO.to_json(orient="values"),
    "JSON lists": json.dumps({"model": "v2", "y_true": Y.tolist(), "y_score": P.tolist()}),
    "JSON wrapped": json.dumps({"run": {"seed": 1}, "predictions": TWO.to_dict("records")}),
    "ARFF": "% made\n@relation r\n@attribute actual {0,1}\n@attribute score numeric\n@data\n"
    + csv(TWO, header=False),
    "npz": saved(np.savez, y_true=Y, y_score=P),
    "npz with no names": saved(lambda out: np.savez_compressed(out, Y, P)),
    "npz with a matrix": saved(np.savez, labels=Y, probs=np.c_[1 - P, P]),
    "Weka": weka(distribution=False),
    "Weka's distribution": weka(distribution=True),
    "a train sheet first": book(train=[OVERFIT], test=[TWO]),
    "a hidden sheet first": book(["old"], old=[OVERFIT], results=[TWO]),
    "a German totals row": book(Daten=[TWO, ["Gesamtergebnis", 91.2]]),
    "French totals and errors": csv(TWO, sep=";", decimal=",") + "1;#VALEUR!\n0;#N/D\nTotal général;91,2\n",
    **{names[0]: csv(dict(zip(names, (Y, SAID, P), strict=True))) for names in HEADERS},
}
LONG = FOUR.drop(columns="predicted").rename_axis("id").reset_index()
LONG = LONG.melt(["id", "actual"], var_name="class", value_name="probability")
LONG["class"] = LONG["class"].str.removeprefix("prob_")
TOP = np.take_along_axis(SCORES, RANKS, 1)
FOUR_CLASSES = {
    "a row for each class": csv(LONG),
    "a row for each class, shuffled": csv(LONG.sample(frac=1, random_state=0)),
    "a row for each class, marked": csv(LONG.assign(actual=(LONG.actual == LONG["class"]).astype(int))),
    "the three best rows": csv(LONG.sort_values("probability").groupby("id").tail(3)),
    "one-hot truth": csv(pd.get_dummies(FOUR.actual, prefix="true", dtype=int).join(FOUR.iloc[:, 2:])),
    "one-hot truth, bare names": csv(pd.get_dummies(FOUR.actual).join(FOUR.iloc[:, 2:])),
    "three guesses": csv(
        {"label": FOUR.actual}
        | {f"top{at + 1}_class": CLASSES[RANKS[:, at]] for at in range(3)}
        | {f"top{at + 1}_prob": TOP[:, at] for at in range(3)}
    ),
    "three guesses, as ids and names": csv(
        {"true_id": IDS, "true_name": FOUR.actual}
        | {f"pred{at + 1}_id": RANKS[:, at] for at in range(3)}
        | {f"pred{at + 1}_name": CLASSES[RANKS[:, at]] for at in range(3)}
        | {f"pred{at + 1}_score": TOP[:, at] for at in range(3)}
    ),
    "three guesses in lists": csv(
        {"label": FOUR.actual, "top3_pred": CLASSES[RANKS].tolist(), "top3_probs": TOP.tolist()}
    ),
    "truth as both, prediction as a name": csv(
        {"label": IDS, "label_name": FOUR.actual, "pred": FOUR.predicted, "confidence": TOP[:, 0]}
    ),
    "Weka, with classes in its own order": "inst#,actual,predicted,error,distribution\n"
    + csv(
        pd.DataFrame({"inst": range(1, 301)})
        .join(FOUR[["actual", "predicted"]].map(lambda name: f"{4 - CLASSES.searchsorted(name)}:{name}"))
        .assign(error="")
        .join(FOUR.iloc[:, :1:-1]),
        header=False,
    ),
    "three guesses and every score, in Chinese": csv(
        {"标注类别ID": IDS, "标注类别名称": FOUR.actual}
        | {f"top-{at + 1}-预测ID": RANKS[:, at] for at in range(3)}
        | {f"top-{at + 1}-预测名称": CLASSES[RANKS[:, at]] for at in range(3)}
        | {f"{name}-预测置信度": SCORES[:, at] for at, name in enumerate(CLASSES)}
    ),
    "a prediction under another name": csv(FOUR.rename(columns={"actual": "label", "predicted": "bot_said"})),
    "nested JSON": json.dumps(
        [
            {"label": label, "scores": dict(zip(CLASSES, row.tolist(), strict=True))}
            for label, row in zip(FOUR.actual, SCORES, strict=True)
        ]
    ),
    "npz with class names": saved(np.savez, y_true=FOUR.actual.to_numpy(str), probs=SCORES, classes=CLASSES),
}


@pytest.mark.parametrize("layout", TWO_CLASSES)
def test_two_classes(layout, write, run):
    path = write(TWO_CLASSES[layout], "no ending")
    found = cutline.load(path)
    assert (found.rows, found.mode, found.roc_auc) == (300, "flag", approx(AUC))
    assert found.positive in ("1", "yes", "fraud")
    assert run("report", path, "--format", "json").json()["roc_auc"] == approx(AUC)


@pytest.mark.parametrize("layout", FOUR_CLASSES)
def test_four_classes(layout, write, run):
    path, right = write(FOUR_CLASSES[layout], "no ending"), FOUR.actual == FOUR.predicted
    found = cutline.load(path)
    assert (found.rows, len(found.classes), found.mode) == (300, 4, "automate")
    assert found.report().accuracy == approx(right.mean())
    assert found.roc_auc == approx(roc_auc_score(right, TOP[:, 0]))
    assert run("report", path, "--format", "json").json()["roc_auc"] == approx(found.roc_auc)


@pytest.mark.parametrize("column", ["model", "run"])
def test_the_rows_of_several_models_are_compared_and_never_pooled(column, write, run):
    rows = [
        TWO.assign(id=range(300), score=score, **{column: name}) for name, score in (("a", P), ("b", OTHER))
    ]
    path = write(csv(pd.concat(rows)))
    asked = run("report", path)
    assert asked.status == 2
    assert f"--where {column}=a" in asked.err.splitlines()[-1]
    assert cutline.load(path, where=f"{column}=b").roc_auc == approx(roc_auc_score(Y, OTHER))
    models = run("compare", path, "--model", column, "--format", "json").json()["models"]
    assert [model["roc_auc"] for model in models] == approx([AUC, roc_auc_score(Y, OTHER)])


@pytest.mark.parametrize(
    ("columns", "option", "answers"),
    [
        ({"target": Y, "Baseline": 0.0, "Arbre": SAID * 1.0, "Logistique": P, "Forest": OTHER}, "scores", 2),
        (
            {"y": Y, "lr_pred": SAID, "lr_proba": P, "tree_pred": 1 - SAID, "tree_proba": 1.0 - SAID},
            "scores",
            2,
        ),
        (
            {
                "actual_intent": FOUR.actual,
                "pred_intent": FOUR.predicted,
                "actual_urgent": Y,
                "pred_urgent": SAID,
            },
            "truth",
            2,
        ),
    ],
)
def test_several_models_or_tasks_side_by_side_are_a_question(columns, option, answers):
    with pytest.raises(UnsureError) as asked:
        cutline.load(columns)
    assert [(doubt.option, len(doubt.answers)) for doubt in asked.value.doubts] == [(option, answers)]


def test_confidence_in_words_keeps_its_order():
    words = pd.cut(TOP[:, 0], [0, 0.7, 0.95, 1], labels=["Low", "Medium", "High"])
    found = cutline.load(FOUR[["actual", "predicted"]].assign(confidence=words.astype(str)))
    assert found.roc_auc == approx(roc_auc_score(FOUR.actual == FOUR.predicted, words.codes))


@pytest.mark.parametrize("joined", [";".join, " ".join, ",".join, str, json.dumps])
def test_lists_of_a_hundred_labels(joined, write):
    names, true = np.array([f"tag{at:03}" for at in range(300)]), RANDOM.random((40, 300)) < 1 / 3
    said = true ^ (RANDOM.random(true.shape) < 0.1)
    lists = {
        name: [joined(names[row].tolist()) for row in rows] for name, rows in (("true", true), ("pred", said))
    }
    found = cutline.load(write(csv(lists)))
    assert [row.f1 for row in found.report().classes] == approx(f1_score(true, said, average=None))


def test_an_archive_is_never_unpickled(write):
    with pytest.raises(cutline.InputError, match="Python objects"):
        cutline.load(write(saved(np.savez, y_true=np.array([{}, {}]), score=np.ones(2))))


def test_a_blank_prediction_counts_as_not_right():
    found = cutline.load({"actual": list("aabbcc"), "predicted": ["a", "", "b", "b", None, "a"]})
    assert (found.rows, found.report().accuracy) == (6, 0.5)


def test_one_class_and_blanks_is_a_question():
    frame = TWO.assign(actual=Y.map({1: "fraud", 0: ""}))
    with pytest.raises(UnsureError, match="negative, or unlabelled"):
        cutline.load(frame)
    assert cutline.load(frame, blank_truth="negative").roc_auc == approx(AUC)


DAYS = pd.Series(pd.date_range("2026-01-01", periods=300, freq="13h"))
SITES = pd.Series(np.resize(["north", "south", "west"], 300))
WHERE = [
    (["site=north"], SITES == "north"),
    (["site=north", "site=west"], SITES != "south"),
    (["site != north", "age>=40"], (SITES != "north") & (FEATURES["age"] >= 40)),
    (["day<2026-03-01"], DAYS < "2026-03-01"),
    (["day<=2026-03-01"], DAYS < "2026-03-02"),
    (["day=2026-02"], DAYS.dt.month == 2),
    (["ratio>25%"], pd.Series(FEATURES["ratio"]) > 0.25),
]


@pytest.mark.parametrize(("where", "kept"), WHERE)
def test_where_keeps_the_same_rows_in_a_file_a_frame_and_a_summary(where, kept, write, run, tmp_path):
    frame = TWO.assign(site=SITES, day=DAYS, age=FEATURES["age"], ratio=FEATURES["ratio"])
    flags, path = [word for one in where for word in ("--where", one)], write(csv(frame))
    assert run("summarize", path, *flags, "-o", tmp_path / "counts.csv").status == 0
    for found in (
        cutline.load(frame, where=where),
        cutline.load(path, where=where),
        cutline.load(cutline.summarize(frame, where=where)),
        cutline.load(tmp_path / "counts.csv"),
    ):
        assert (found.rows, found.roc_auc) == (kept.sum(), approx(roc_auc_score(Y[kept], P[kept])))
    assert run("report", path, *flags, "--format", "json").json()["rows"] == kept.sum()


def test_huge_counts(write, run):
    path = write("actual,score,count\n1,0.9,4e11\n0,0.9,1e10\n1,0.2,1e11\n0,0.2,4e11\n")
    tuned = run("tune", path, "--count", "count", "--max-error", "5%", "--format", "json").json()
    assert (tuned["safe"]["recall"], tuned["safe"]["precision"]) == approx((0.8, 40 / 41))
    assert run("report", path, "--count", "count", "--mistakes").status == 0


def test_the_command_that_a_question_ends_with_runs(write, run):
    frame = pd.DataFrame({"actual": Y.map({1: "fraud", 0: ""}), "new score": P, "old score": OTHER})
    asked = run("report", write(csv(frame), "two models.csv"), "--format", "json")
    program, *arguments = shlex.split(asked.err.splitlines()[-1])
    assert (asked.status, program, run(*arguments).json()["roc_auc"]) == (2, "cutline", approx(AUC))


JUNK = [
    b"",
    b'"',
    b"'",
    b",",
    b"\n",
    b"\r",
    b"\0",
    b"\\",
    b"[",
    b"}",
    b"nan",
    b"1e999",
    b"\xff",
    b"null",
    b"1:?",
]


@given(
    st.sampled_from([*TWO_CLASSES.items(), *FOUR_CLASSES.items()]).map(lambda layout: layout[1]),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), st.sampled_from(JUNK)), min_size=1, max_size=3),
)
@settings(max_examples=50)
def test_a_damaged_layout_is_read_or_clearly_refused(layout, edits):
    content = bytearray(layout.encode() if isinstance(layout, str) else layout)
    for place, length, new in edits:
        start = int(place**4 * len(content))  # mostly near the header
        content[start : start + length] = new
    try:
        outcome = cutline.load(io.BytesIO(content)).report().total > 0
    except cutline.InputError as error:
        outcome = str(error).endswith(".")
    assert outcome
