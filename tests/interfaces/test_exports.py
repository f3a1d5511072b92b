import base64
import gzip
import os
import re
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from made_up import AWKWARD, SPAM, binary, top_one
from pyarrow import parquet

import cutline
from cutline.components.export.sheets import csv_bytes
from cutline.components.words import formats


def test_the_workbook_has_real_numbers_with_formats(tmp_path):
    found = cutline.load(SPAM)
    found.save(tmp_path / "r.xlsx", 0.8)
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    precision = book["Report"]["B3"]
    assert (precision.value, precision.number_format) == (pytest.approx(found.at(0.8).precision), "0.0%")
    assert [list(row[1:]) for row in book["Matrix"].values][1:] == found.report(0.8).confusion.counts.tolist()
    for threshold, *_, hits, misses in list(book["Thresholds"].values)[1:]:
        assert (found.at(threshold).hits, found.at(threshold).misses) == (hits, misses)


def test_users_text_is_never_a_formula(tmp_path):
    names = [*AWKWARD, "@SUM(A1)", "+cmd", "-2+3"]
    found = cutline.load(top_one(classes=names))
    found.save(tmp_path / "r.xlsx", title="=1+1", note="=A1")
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {*names, "=A1"} <= {cell.value for cell in cells}
    assert "f" not in {cell.data_type for cell in cells}
    found.save(tmp_path / "r.csv")
    assert {"'=1+1", "'@SUM(A1)", "'+cmd", "'-2+3", "$x$"} <= set(pd.read_csv(tmp_path / "r.csv").Class)


@pytest.mark.office
def test_libreoffice_shows_the_workbook_as_it_was_meant(tmp_path):
    names = [*AWKWARD, "@SUM(A1)", "007", "über"]
    found = cutline.load(top_one(classes=names))
    found.save(tmp_path / "r.xlsx", 0.8, title="=1+1")
    each_sheet_as_shown = "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true,false,false,-1"
    own_profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", own_profile, "--headless", "--convert-to", each_sheet_as_shown, "r.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    shown = pd.read_csv(tmp_path / "r-Report.csv", dtype=str).set_index("Class")
    for row in found.report(0.8).classes:
        assert shown.loc[row.label, ["Recall", "F1"]].tolist() == [f"{row.recall:.1%}", f"{row.f1:.3f}"]
    assert (tmp_path / "r-Summary.csv").read_text("utf-8").startswith("=1+1,")
    matrix = pd.read_csv(tmp_path / "r-Matrix.csv", index_col=0, thousands=",")
    assert matrix.to_numpy().tolist() == found.report(0.8).confusion.with_review.tolist()


@pytest.mark.parametrize("kind", [pa.int64(), pa.uint64()])
def test_exported_rows_keep_64_bit_ids(kind, tmp_path):
    ids = [None, *(2**63 - 1 - row for row in range(49))]
    table = pa.Table.from_pandas(binary(50)).append_column("id", pa.array(ids, kind))
    parquet.write_table(table, tmp_path / "p.parquet")
    rows = cutline.load(tmp_path / "p.parquet").reading.table.cells(["id", "score"], np.arange(50))
    lines = csv_bytes(rows).decode("utf-8-sig").splitlines()[1:]
    assert [line.split(",")[0] for line in lines] == ["", *map(str, ids[1:])]


@pytest.mark.parametrize(
    "labels",
    [
        [f"Customer support / billing / refund {end}" for end in ("request", "status", "denied")],
        [f"{start} of a long and very much alike name" for start in ("one", "two")],
        [f"{'x' * 30}{middle}{'y' * 30}{end}" for middle in "ab" for end in "cd"],
        ["a very long name indeed", "a very long name indeed, and more", "short"],
    ],
)
def test_shortened_names_fit_and_stay_distinct(labels):
    names = formats.shortened(labels, 18)
    assert (len(set(names)), max(map(len, names)) <= 18) == (len(labels), True)


def test_the_terminal_gets_no_control_characters(run, write):
    path = write(top_one(classes=["a\x1b[2Jb", "c", "d"]).to_parquet())
    text = run("report", path).out
    assert "[2Jb" in text
    assert "\x1b" not in text


def test_the_page_holds_no_id_and_no_other_column(tmp_path):
    ids = [f"SECRET-{row}" for row in range(300)]
    frame = binary(300).assign(id=ids, private_remark="SECRET")
    cutline.load(frame[["id", "actual"]][1:], frame.drop(columns="actual")).save(tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    data = gzip.decompress(base64.b64decode(re.search(r'id="cl-data">([^<]+)', page)[1])).decode()
    assert "thresholds" in data
    assert not re.search("SECRET|private_remark", page + data)


@pytest.mark.parametrize(("classes", "weighted"), [(2, False), (10, True), (1000, False), (1000, True)])
def test_the_page_is_at_most_2_5_mb(classes, weighted, tmp_path):
    random = np.random.default_rng(0)
    truth, other, sure = *random.integers(0, classes, (2, 100_000)), random.random(100_000)
    said, weights = np.where(random.random(100_000) < sure, truth, other), sure if weighted else None
    found = cutline.evaluate(truth, said, sure, sample_weight=weights, mode="automate", score_of="predicted")
    found.save(tmp_path / "r.html")
    assert (tmp_path / "r.html").stat().st_size <= 2_500_000


def test_a_failed_write_leaves_the_earlier_file(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "r.json").write_text("earlier")
    monkeypatch.setattr(os, "replace", fail)
    with pytest.raises(cutline.InputError, match="No space"):
        cutline.load(SPAM).save(path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "earlier")


@pytest.mark.parametrize(
    ("share", "text"),
    [(0, "0%"), (1, "100%"), (0.0525, "5.3%"), (0.00004, "0.004%"), (0.99996, "99.996%"), (None, "–")],
)
def test_a_share_reads_as_none_or_all_only_if_it_is(share, text):
    assert formats.percent(share) == text
