import base64
import gzip
import os
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from made_up import AWKWARD, SPAM, binary, top_one

import cutline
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


@pytest.mark.parametrize(("classes", "weighted"), [(2, False), (10, True), (1000, False)])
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
