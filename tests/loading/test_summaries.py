"""Counts worked out where the data lives equal those from the rows, on every engine."""

import os
import sys

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from made_up import binary, per_class
from pytest import approx

import cutline
from cutline.loading.summary import ranges

ROWS = binary(40_000).assign(site=np.resize(["north", "south", "west"], 40_000))
ROWS.loc[::1000, "score"] = np.nan
FRAMES = {
    "two classes": ROWS,
    "crowded scores": ROWS.assign(score=1 - (1 - ROWS.score) ** 6),
    "a score for each class": per_class(5000).assign(site="north"),
}


@pytest.fixture(autouse=True)
def few_ranges(monkeypatch):
    monkeypatch.setattr(ranges, "MOST_RANGES", 4000)  # so that a small frame's ranges hold many scores


def assert_same_counts(convert):
    for frame in FRAMES.values():
        counts, expected = (cutline.summarize(data, by="site") for data in (convert(frame), frame))
        pd.testing.assert_frame_equal(counts, expected, check_dtype=False, check_exact=True)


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
