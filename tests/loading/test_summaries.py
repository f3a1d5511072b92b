"""Counts worked out where the data lives equal those from the rows, on every engine."""

import os
import sys

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from made_up import binary, per_class, top_one
from pytest import approx

import cutline
from cutline.loading.roles.side_columns import OUT_OF_FOLD
from cutline.loading.summary import ranges

ROWS = binary(40_000).assign(site=np.resize(["north", "south", "west"], 40_000))
ROWS.loc[::1000, "score"] = np.nan
FRAMES = {
    "two classes": ROWS,
    "crowded scores": ROWS.assign(score=1 - (1 - ROWS.score) ** 6),
    "a score for each class": per_class(5000).assign(site="north"),
}
LABELS = [("0", "1"), ("ham", "spam"), ("none", "fraud"), ("1.1", "1.10", "1.2"), ("ant", "bee", "cat")]
SIDE_COLUMNS = [
    ("weight", (0.5, 2, 1)),
    ("count", (1, 4, 0)),
    ("fold", (1, 2, 3)),
    ("split", ("test", "train")),
]


@pytest.fixture(autouse=True)
def few_ranges(monkeypatch):
    monkeypatch.setattr(ranges, "MOST_RANGES", 4000)  # so that a small frame's ranges hold many scores


def assert_same_counts(convert):
    for frame in FRAMES.values():
        counts, expected = (cutline.summarize(data, by="site") for data in (convert(frame), frame))
        pd.testing.assert_frame_equal(counts, expected, check_dtype=False, check_exact=True)
    dated = ROWS[:3000].assign(day=pd.date_range("2026-01-01", periods=3000, freq="h", unit="us"))
    where = ["site=north", "site=west", "day>=2026-02-01", "score<0.9"]
    found, exact = cutline.load(convert(dated), where=where), cutline.load(dated, where=where)
    assert (found.rows, found.at(0.5)) == (exact.rows, exact.at(0.5))


@pytest.mark.parametrize("kind", FRAMES)
def test_counts_are_exact_at_each_cut_and_areas_within_their_bound(kind, run, tmp_path):
    exact, path = cutline.load(FRAMES[kind]), tmp_path / "counts.parquet"
    cutline.summarize(FRAMES[kind], by="site").to_parquet(path)
    found = cutline.load(path)
    sweep = found.reading.analysis.sweep
    assert len(sweep.scores) <= 4000
    for score in sweep.scores[::40]:
        assert found.at(sweep.shown(score)) == exact.at(sweep.shown(score))
    assert found.report().classes == exact.report().classes
    assert found.by("site") == exact.by("site")
    record = run("report", path, "--format", "json").json()
    assert (record["rows"], record["skipped_rows"]) == (exact.rows, exact.skipped_rows)
    for area, bound in record["approximate_within"].items():
        assert abs(record[area] - getattr(exact, area)) <= bound < 0.005


def test_a_summary_is_never_bolder_than_its_rows():
    safe = cutline.load(cutline.summarize(ROWS)).tune(max_error=0.05).safe
    assert cutline.load(ROWS).at(safe.threshold) == safe
    assert safe.recall == approx(cutline.load(ROWS).tune(max_error=0.05).safe.recall, abs=0.02)


def test_a_threshold_inside_a_range_is_pointed_out(run, write):
    path = write("actual,score,cutline_range_top,cutline_count\n0,0.1,0.3,5\n1,0.6,0.9,5\n")
    assert "the counts are those at 0.6" in run("report", path, "--threshold", "0.2").err
    assert run("report", path, "--threshold", "0.4").err == ""


def test_weights_survive():
    frame = ROWS.assign(w=np.resize([0.5, 2.0], len(ROWS)))
    found, exact = cutline.load(cutline.summarize(frame, weight="w")), cutline.load(frame, weight="w")
    assert vars(found.at(0.5)) == approx(vars(exact.at(0.5)))


@st.composite
def untidy_files(draw):
    """A file's text, and options to read it with."""
    labels = draw(st.sampled_from(LABELS))
    frame, options = per_class(draw(st.integers(20, 60)), labels, draw(st.integers(0, 99))).round(2), []
    scores = frame.iloc[:, 2:]
    frame = draw(
        st.sampled_from(
            [
                frame,
                frame.drop(columns="predicted"),
                frame.iloc[:, :2],
                frame.iloc[:, :2].assign(confidence=scores.max(axis=1)),
                frame[["actual", scores.columns[1]]],
            ]
        )
    )
    gap = draw(st.sampled_from(["", "NA", "#N/A", "nan"]))
    frame = frame.astype(object)
    for column in draw(st.sets(st.sampled_from(list(frame)))):
        frame.loc[draw(st.integers(0, 19)), column] = gap
    for name, values in draw(st.sets(st.sampled_from(SIDE_COLUMNS), max_size=2)):
        frame[name] = np.resize(values, len(frame))
        options += [f"--{name}", name] * (name in ("weight", "count"))
    options += draw(
        st.sampled_from([[], ["--mode", "automate"], [f"--positive={labels[0]}", "--mode", "flag"]])
    )
    text = frame.to_csv(index=False, sep=(separator := draw(st.sampled_from(",;"))))
    return text + draw(st.sampled_from(["", "Total" + separator * (frame.shape[1] - 1) + "\n"])), options


@settings(max_examples=30)
@given(untidy_files(), st.sampled_from(["csv", "parquet"]))
def test_a_summary_reports_what_its_rows_do(run, write, tmp_path, made, ending):
    path, counts = write(made[0]), tmp_path / f"counts.{ending}"
    rows, summed = (
        run("report", path, *made[1], "--format", "json"),
        run("summarize", path, *made[1], "-o", counts),
    )
    if "needs the score that the threshold cuts" in summed.err:
        reject()
    assert summed.status == rows.status, summed.err
    if rows.status == 0:
        found, exact = run("report", counts, "--format", "json").json(), rows.json()
        names = ["cases", "mode", "positive", "confusion", "accuracy", "mcc", "roc_auc"]
        names += [] if "--count" in made[1] else ["rows", "skipped_rows"]
        # A summary has lost how the weights vary, so its ranges are wider.
        for name in names if "--weight" in made[1] else [*names, "classes", "point"]:
            assert flat(found[name]) == approx(flat(exact[name])), name
        assert cutline.load(counts).reading.roles.caveat == (OUT_OF_FOLD if "fold" in made[0] else None)


def flat(value):
    inside = value.values() if isinstance(value, dict) else value
    return [leaf for one in inside for leaf in flat(one)] if isinstance(value, dict | list) else [value]


def test_three_hundred_score_columns():
    frame = per_class(600, [f"kind{at:03}" for at in range(300)]).drop(columns="predicted")
    assert cutline.load(duckdb.from_df(frame)).report().classes == cutline.load(frame).report().classes


@pytest.mark.parametrize("positive", ["0", "1"])
def test_float32_scores_are_not_widened(positive, run, tmp_path):
    frame = binary(300).round(1)
    narrow, exact = frame.astype({"score": "float32"}), cutline.load(frame, positive=positive, score_of="1")
    np.savez(tmp_path / "rows.npz", **narrow)
    told = {"positive": positive, "score_of": "1"}
    run(
        "summarize",
        tmp_path / "rows.npz",
        "--positive",
        positive,
        "--score-of",
        "1",
        "-o",
        tmp_path / "c.csv",
    )
    for found in (
        cutline.load(tmp_path / "c.csv"),
        cutline.load(duckdb.from_df(narrow), **told),
        cutline.load({name: list(cells.to_numpy()) for name, cells in narrow.items()}, **told),
        cutline.evaluate(list(frame.actual), scores=list(narrow.score.to_numpy()), **told),
    ):
        assert [found.at(cut).recall for cut in (0.1, 0.2, 0.7, 0.9)] == [
            exact.at(cut).recall for cut in (0.1, 0.2, 0.7, 0.9)
        ]
    assert cutline.load(duckdb.from_df(narrow), where="score>=0.7").rows == (frame.score >= 0.7).sum()


def test_a_kept_column_serves_for_conditions_and_a_lost_one_says_so():
    counts = cutline.summarize(ROWS.assign(team=np.resize(["a", "b"], len(ROWS))), by="site")
    assert cutline.load(counts, where="site=west").at(0.5) == cutline.load(ROWS, where="site=west").at(0.5)
    for ask in (
        lambda: cutline.load(counts, where="team=a"),
        lambda: cutline.load(counts, unit="team"),
        lambda: cutline.load(counts).by("team"),
    ):
        with pytest.raises(cutline.InputError, match='summary has no column "team"'):
            ask()
    with pytest.raises(cutline.InputError, match="only ranges of the score"):
        cutline.load(counts, where="score>0.3")


FIRST_FORMAT = {
    "actual,site,score,cutline_range_top,cutline_count\n0.0,north,0.1,0.1,5\n1.0,north,0.1,0.1,1\n"
    "0.0,south,0.8,0.9,1\n1.0,south,0.8,0.9,3\n1.0,south,,,2\n": (10, 2, "flag", 0.8),
    "actual,predicted,confidence,cutline_range_top,cutline_count\nham,spam,0.6,0.6,2\nham,ham,0.9,0.9,5\n"
    "spam,spam,1.0,1.0,3\n": (10, 0, "automate", 0.8),
    "actual,predicted,prob_bee,cutline_range_top,cutline_count\nant,ant,0.0,0.0,4\nbee,cat,0.2,0.2,1\n"
    "cat,cat,0.2,0.2,2\nbee,bee,0.8,0.8,3\n": (10, 0, "flag", 0.9),
    "actual,predicted,cutline_count\nant,ant,14\nbee,ant,2\nbee,bee,4\n": (20, 0, "labels", 0.9),
}


@pytest.mark.parametrize("text", FIRST_FORMAT)
def test_a_summary_in_the_first_format_opens_whole(text, write):
    for path in write(text), write(pd.read_csv(write(text)).to_parquet(), "counts.parquet"):
        found = cutline.load(path)
        assert (found.rows, found.skipped_rows, found.mode, found.report().accuracy) == FIRST_FORMAT[text]


def test_polars():
    assert_same_counts(lambda frame: pl.from_pandas(frame).lazy())


def test_duckdb():
    assert_same_counts(duckdb.from_df)


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_the_command_reads_many_files(ending, run, tmp_path):
    for part in range(2):
        getattr(ROWS[part::2], f"to_{ending}")(tmp_path / f"part{part}.{ending}", index=False)
    counts = tmp_path / f"counts.{ending}"
    assert run("summarize", tmp_path / f"part*.{ending}", "-o", counts).status == 0
    assert cutline.load(counts).report().classes == cutline.load(ROWS).report().classes


@pytest.mark.engines
def test_dask():
    import dask.dataframe

    assert_same_counts(lambda frame: dask.dataframe.from_pandas(frame, npartitions=3))


@pytest.mark.engines
@pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning", "ignore:::pyspark"
)
def test_spark_with_two_executors(tmp_path, monkeypatch):
    from pyspark.sql import SparkSession

    monkeypatch.setattr(
        os, "environ", os.environ | {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    )
    settings = {
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "4",
        "spark.driver.host": "127.0.0.1",
    }
    with SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate() as spark:

        def in_spark(frame):
            frame.to_parquet(path := tmp_path / f"{id(frame)}.parquet")
            return spark.read.parquet(str(path)).repartition(4)

        assert_same_counts(in_spark)
        assert spark._jsc.sc().getExecutorMemoryStatus().size() == 3  # the driver and both executors


@pytest.mark.parametrize(
    "options", [{"amount": "price"}, {"unit": "site", "whole": True}, {"labels": "none"}]
)
def test_what_a_summary_cannot_do_is_refused(options):
    frame = top_one(rows=100).assign(price=2.5, site=np.resize(list("abcdefghij"), 100))
    with pytest.raises(cutline.InputError, match="A summary keeps only counts"):
        cutline.summarize(frame, **options)
    with pytest.raises(cutline.InputError, match="A summary keeps only counts"):
        cutline.load(cutline.summarize(frame, by=["price", "site"]), **options)
