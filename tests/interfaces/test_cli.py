import io
import json
import subprocess
import sys

import openpyxl
import pandas as pd
import pytest
from made_up import GOOD_DIGITS, SPAM, WEAK_DIGITS, binary, top_one

import cutline

COMMAND = [sys.executable, "-m", "cutline"]


@pytest.fixture
def saved(write):
    return lambda frame, name="predictions.csv": write(frame.to_csv(index=False), name)


@pytest.fixture
def decision(run, saved, tmp_path):
    assert run("tune", saved(binary(5000)), "--max-error", "5%", "-o", tmp_path / "decision.json").status == 0
    return tmp_path / "decision.json"


def test_json_goes_to_standard_output_and_notices_to_standard_error():
    text = "actual,predicted,confidence\na,a,0.9\nb,c,0.8\nc,c,0.3\nb,b,\n"
    arguments = ["report", "-", "--threshold", "0.5", "--format", "json"]
    done = subprocess.run([*COMMAND, *arguments], input=text, capture_output=True, text=True, check=True)
    record = json.loads(done.stdout)
    assert (record["rows"], record["skipped_rows"], record["mode"], record["positive"]) == (
        3,
        1,
        "automate",
        None,
    )
    assert (record["point"]["recall"], record["point"]["error_rate"]) == (1 / 3, 0.5)
    assert record["confusion"] == {
        "labels": ["a", "b", "c"],
        "counts": [[1, 0, 0], [0, 0, 1], [0, 0, 0]],
        "review": [0, 0, 1],
    }
    assert "Left out 1 row" in done.stderr


def test_a_report_imports_nothing_slow():
    script = f"import sys, cutline.cli; cutline.cli.main(['report', {str(SPAM)!r}]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()[-1].split()
    assert "cutline.cli" in loaded
    assert not {"streamlit", "sklearn", "scipy", "plotly", "openpyxl", "narwhals", "chardet"} & set(loaded)


def test_the_text_report(run):
    text = " ".join(run("report", SPAM, "--by", "has_dollar_sign", "--mistakes").out.split())
    for expected in (
        "flagged as “spam”",
        "Macro average",
        "ROC AUC",
        "without $",
        "commonest mistake",
        "Brier",
    ):
        assert expected in text


def test_a_sum_of_weights_keeps_few_digits(run, write):
    path = write("actual,predicted,w\na,b,12.3456789\na,a,1\nb,b,1\n")
    assert "“a” for “b”: 12.3 cases" in run("report", path, "--weight", "w", "--mistakes").out


def test_accuracy_is_said_to_flatter_only_where_it_does(run, saved):
    assert "Accuracy flatters" in run("report", saved(binary(share=0.03))).out
    assert "Accuracy flatters" not in run("report", saved(binary(share=0.5))).out


@pytest.mark.parametrize(
    ("path", "target", "status", "words"),
    [
        (SPAM, "--max-error 0.05", 0, "is safe"),
        (SPAM, "--min-recall 90%", 0, "is safe"),
        (SPAM, "--max-error 0.2%", 1, "more labelled cases"),
        (WEAK_DIGITS, "--max-error 0.01", 1, "never falls below"),
        (GOOD_DIGITS, "--max-error 0.01", 0, "is safe"),
        (SPAM, "--best f2", 0, "best F2"),
        (SPAM, "--cost-miss 10 --cost-false-alarm 1", 0, "doing nothing"),
        (SPAM, "--max-reviews 500 --volume 10000 --positive-share 1%", 0, "In 10,000 cases"),
        (SPAM, "--max-error 0.03 --each-class", 0, "a person sees"),
    ],
)
def test_tune(path, target, status, words, run):
    done = run("tune", path, *target.split())
    assert (done.status, words in " ".join(done.out.split())) == (status, True)
    assert run("tune", path, *target.split(), "--format", "json").json()["format_version"] == 1


def test_compare_files_or_columns(run, saved):
    assert "“digits_good” is better" in run("compare", WEAK_DIGITS, GOOD_DIGITS).out
    path = saved(binary().assign(old_score=binary(seed=1).score).rename(columns={"score": "new_score"}))
    for options in ([], ["--score", "new_score", "--score", "old_score"]):
        (pair,) = run("compare", path, *options, "--format", "json").json()["pairs"]
        assert (pair["better"], pair["roc_auc_p_value"] < 0.001) == ("new_score", True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["report", "absent.csv"], "Cannot open"),
        (["report", SPAM, "--truth", "nope"], '"actual"'),
        (["report", SPAM, "--positive", "eggs"], '"not spam"'),
        (["report", SPAM, "--threshold", "nan"], "invalid number"),
        (["report", SPAM, "--by", "nope"], "no column"),
        (["report", SPAM, "-o", "report.pdf"], ".html"),
        (["report", SPAM, "-o", "absent/report.html"], "Cannot write"),
        (["report", SPAM, "-o", SPAM], "would be overwritten"),
        (["report", SPAM, "--decision", SPAM], "not a decision"),
        (["tune", SPAM], "Give one target"),
        (["tune", SPAM, "--max-error", "5"], "between 0 and 1"),
        (["compare", SPAM], "two models"),
        (["compare", SPAM, GOOD_DIGITS], ""),
        (["summarize", "absent*.csv", "-o", "counts.parquet"], "No file matches"),
        (["absent.csv"], "Cannot open"),
    ],
)
def test_bad_input_exits_2_with_a_message(arguments, words, run):
    done = run(*arguments)
    assert (done.status, done.out) == (2, "")
    assert words in done.err != ""


def test_a_doubt_names_the_option_to_pass(run, saved):
    done = run("report", saved(binary().assign(other_score=0.5).rename(columns={"score": "one_score"})))
    assert (done.status, "--score" in done.err, "other_score" in done.err) == (2, True, True)


@pytest.mark.parametrize(
    ("later", "status", "verdict"),
    [
        (binary(50_000, seed=1), 0, "holds"),
        (binary(100, seed=1), 0, "too close to call"),
        (binary(5000, seed=1).eval("score = score ** 0.1"), 1, "broken"),
    ],
)
def test_whether_a_decision_still_holds(later, status, verdict, decision, run, saved):
    done = run("report", saved(later, "later.csv"), "--decision", decision, "--format", "json")
    assert (done.status, done.json()["decision_check"]["verdict"]) == (status, verdict)


def test_a_limit_on_reviews_is_broken_by_more_positives(run, saved, tmp_path):
    run("tune", saved(binary(5000)), "--max-reviews", "500", "-o", decision := tmp_path / "decision.json")
    busier = pd.concat([binary(5000), binary(5000).query("actual == 1")])
    done = run("report", saved(busier, "later.csv"), "--decision", decision)
    assert (done.status, "The share reviewed is 15" in done.out) == (1, True)


def test_apply_keeps_every_other_byte(decision, run, write):
    text = 'Scores\r\n\r\nid;note;score\r\n007;"a;\r\nb";0,999\r\n008; x ;0,10\r\n\r\n009;;\r\n'
    assert run("apply", write(text, "new.csv"), "--decision", decision).out == (
        'Scores\r\n\r\nid;note;score;decision;decided_class\r\n007;"a;\r\nb";0,999;flag;1\r\n'
        "008; x ;0,10;pass;0\r\n\r\n009;;;no score;\r\n"
    )


@pytest.mark.parametrize("ending", ["xlsx", "parquet", "jsonl"])
def test_apply_keeps_the_format(ending, decision, run, tmp_path):
    frame, source, output = (
        pd.DataFrame({"id": ["a", "b"], "score": [0.999, 0.1]}),
        tmp_path / f"in.{ending}",
        tmp_path / f"out.{ending}",
    )
    kind, options = {
        "xlsx": ("excel", {"engine": "openpyxl"}),
        "parquet": ("parquet", {}),
        "jsonl": ("json", {"orient": "records", "lines": True}),
    }[ending]
    getattr(frame, f"to_{kind}")(source, index=False, **options)
    assert run("apply", source, "--decision", decision, "-o", output).status == 0
    applied = getattr(pd, f"read_{kind}")(output, **options)
    assert applied.decision.tolist() == ["flag", "pass"]
    pd.testing.assert_frame_equal(applied[["id", "score"]], frame)


@pytest.mark.parametrize("frame", [binary(5000), top_one(rows=5000)], ids=["flag", "automate"])
@pytest.mark.parametrize("each", [False, True])
def test_applying_a_decision_to_its_own_file_gives_the_counts_shown(frame, each, run, saved, tmp_path):
    path, decision = saved(frame), tmp_path / "decision.json"
    run("tune", path, "--max-error", "0.04", *["--each-class"] * each, "-o", decision)
    shown = json.loads(decision.read_text())
    points = [row["safe"] for row in shown["each_class"]["classes"]] if each else [shown["safe"]]
    applied = pd.read_csv(io.StringIO(run("apply", path, "--decision", decision).out))
    acted = applied[~applied.decision.isin(["review"] if each else ["review", "pass"])]
    right = sum(acted.decided_class == acted.actual)
    assert (right, len(acted) - right) == tuple(
        sum(point[side] for point in points) for side in ("hits", "misses")
    )
    assert run("report", path, "--decision", decision).status == 0


def test_a_decision_in_format_1_opens(run, write):
    stored = """{"format": "cutline-decision", "format_version": 1, "mode": "flag", "positive": "spam",
        "threshold": 0.8, "class_thresholds": null, "assured": true, "scale": "probability",
        "target": {"goal": "max_error", "value": 0.05, "confidence": 0.95, "costs": null,
                   "positive_share": null, "volume": null},
        "counts": {"hits": 90, "misses": 1, "base": 100}, "classes": ["not spam", "spam"],
        "columns": {"truth": ["actual"], "prediction": [], "scores": ["spam_probability"],
                    "score_of": ["spam"]}}"""
    record = run("report", SPAM, "--decision", write(stored, "d.json"), "--format", "json").json()
    assert record["point"] == vars(cutline.load(SPAM).at(0.8))
    for old, new, words in (('version": 1', 'version": 3', "newer Cutline"), ("0.8", '"high"', "damaged")):
        assert words in run("report", SPAM, "--decision", write(stored.replace(old, new), "d.json")).err


def test_the_format_follows_the_ending(run, tmp_path):
    run("report", SPAM, "--threshold", "0.8", "-o", tmp_path / "r.xlsx")
    assert openpyxl.load_workbook(tmp_path / "r.xlsx").sheetnames == [
        "Summary",
        "Report",
        "Matrix",
        "Thresholds",
    ]
    run("report", SPAM, "-o", tmp_path / "r.csv")
    assert pd.read_csv(tmp_path / "r.csv").Support[:2].sum() == 2301
