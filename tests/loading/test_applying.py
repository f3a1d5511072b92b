"""A row's decision depends on that row and the decision alone, and its file comes back whole."""

import datetime
import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from made_up import binary, per_class, top_one
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font

import cutline
from cutline.loading.tables import delimited

TWO = binary(200).round(4)
FLAGS = np.where(TWO.score >= 0.6, "flag", "pass").tolist()


@pytest.fixture
def decide(tmp_path):
    def decide(frame, threshold=0.6, **options):
        cutline.load(frame, **options).save_decision(path := tmp_path / "decision.json", threshold)
        return path

    return decide


def test_yes_and_no_beside_predictions_of_one_and_zero(decide):
    said = (TWO.score >= 0.5).astype(int)
    frame = pd.DataFrame(
        {
            "actual": TWO.actual.map({0: "no", 1: "yes"}),
            "predicted": said,
            "confidence": abs(1 - said - TWO.score),
        }
    )
    assert cutline.apply(frame.drop(columns="actual"), decide(frame)).decision.tolist() == FLAGS


@pytest.mark.parametrize("classes", [("ham", "spam"), ("ant", "bee", "cat")])
@pytest.mark.parametrize("mode", ["flag", "automate"])
def test_a_stray_label_changes_no_other_row(classes, mode, decide):
    frame = top_one(rows=200, classes=classes)
    decision = decide(frame, 0.3 if mode == "flag" else 0.8, mode=mode, positive=classes[1])
    stray = pd.concat([frame, pd.DataFrame({"predicted": ["oops"], "confidence": [0.9]})], ignore_index=True)
    whole = cutline.apply(frame, decision)
    assert cutline.apply(stray, decision)[:-1].equals(whole)
    assert all(cutline.apply(frame[at : at + 1], decision).equals(whole[at : at + 1]) for at in range(6))


@pytest.mark.parametrize(("tuned", "given"), [(1, 100), (100, 1), (1000, 10)])
def test_scores_on_another_scale_are_refused(tuned, given, decide):
    decision = decide(TWO.assign(score=TWO.score * tuned), 0.6 * tuned)
    with pytest.raises(cutline.InputError, match="tune again"):
        cutline.apply(TWO.assign(score=TWO.score * given), decision)


def test_a_prediction_that_is_not_needed_is_not_asked_for(decide):
    assert (
        cutline.apply(TWO[["score"]], decide(TWO.assign(predicted=TWO.score > 0.5))).decision.tolist()
        == FLAGS
    )
    frame = per_class(100)
    decision = decide(frame)
    assert cutline.apply(frame.iloc[:, 2:], decision).equals(cutline.apply(frame, decision))


def test_notices_are_printed_and_the_output_can_be_packed(decide, write, run, tmp_path):
    path = write(f"Scores for March\n\n{TWO.to_csv(index=False)}1,\n")
    done = run("apply", path, "--decision", decide(TWO), "-o", tmp_path / "out.csv.gz")
    assert "above the table" in done.err
    assert f"{FLAGS.count('flag')} flag, 1 no score" in done.err
    out = pd.read_csv(io.BytesIO(gzip.decompress((tmp_path / "out.csv.gz").read_bytes())), skiprows=2)
    assert out.decision.tolist() == [*FLAGS, "no score"]


@pytest.mark.parametrize("where", [[], ["--where", "actual=1"]])
def test_many_blocks_give_what_one_does(where, decide, write, run, monkeypatch):
    path = write(pd.concat([TWO.assign(note='two\nlines, "quoted"')] * 10).to_csv(index=False))
    at_once = run("apply", path, "--decision", decide(TWO), *where).out
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 1000)
    assert run("apply", path, "--decision", decide(TWO), *where).out == at_once
    expected = pd.Series(FLAGS).where((TWO.actual == 1) | (not where), "").tolist() * 10
    assert pd.read_csv(io.StringIO(at_once)).decision.fillna("").tolist() == expected


@pytest.mark.parametrize("command", ["apply", "report", "summarize"])
def test_no_command_overwrites_its_input(command, decide, write, run, tmp_path):
    path = write(text := TWO.to_csv(index=False))
    more = ["--decision", decide(TWO)] * (command == "apply")
    assert run(command, tmp_path / "*.csv" if command == "summarize" else path, *more, "-o", path).status == 2
    assert path.read_text() == text


@pytest.mark.parametrize("command", ["apply", "report"])
def test_a_full_disk_is_explained(command, decide, write, run):
    more = ["--decision", decide(TWO)] if command == "apply" else ["--format", "text"]
    done = run(command, write(TWO.to_csv(index=False)), *more, "-o", "/dev/full")
    assert (done.status, "No space left" in done.err) == (2, True)


def parts(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_workbook_keeps_all_that_it_had(decide, write, run, tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("März & more")
    sheet["B1"], sheet["B1"].font = "Scores", Font(bold=True)
    sheet.merge_cells("B1:H1")
    for row in [
        [],
        [None, "score", "day", "twice"],
        *([None, one, datetime.date(2026, 3, 1), "=2*B4"] for one in TWO.score),
    ]:
        sheet.append(row)
    sheet.add_chart(chart := BarChart())
    chart.add_data(Reference(sheet, 2, 4, 2, 9))
    book.save(made := io.BytesIO())
    before, out = parts(made.getvalue()), tmp_path / "out.xlsx"
    path, anchor = "xl/worksheets/sheet2.xml", b'<extLst><a:row xmlns:a="urn:anchor">3</a:row></extLst>'
    before[path] = before[path].replace(b'<row r="2" />', b"").replace(b'<row r="2"></row>', b"")
    before[path] = (
        before[path].replace(b"</f><v />", b"</f><v>7</v>").replace(b"</f><v></v>", b"</f><v>7</v>")
    )
    before[path] = before[path].replace(b"</worksheet>", anchor + b"</worksheet>")
    with zipfile.ZipFile(source := tmp_path / "in.xlsx", "w") as archive:
        for name, content in before.items():
            archive.writestr(name, content)

    assert run("apply", source, "--decision", decide(TWO), "-o", out).status == 0
    after = parts(out.read_bytes())
    assert {name for name in before if before[name] != after[name]} == {path}
    assert b"<drawing" in after[path]
    assert anchor in after[path]
    found = pd.read_excel(out, sheet.title, header=2, engine="openpyxl")
    assert (found.decision.tolist(), set(found.twice), found.score.tolist()) == (
        FLAGS,
        {7},
        TWO.score.tolist(),
    )
    assert openpyxl.load_workbook(out)[sheet.title]["D4"].value == "=2*B4"


def test_a_sheet_with_no_room_is_refused(decide, run, tmp_path):
    book = openpyxl.Workbook()
    for row in ["score"], [0.2], [0.9]:
        book.active.append(row)
    book.active["XFD1"].font = Font(bold=True)
    book.save(path := tmp_path / "in.xlsx")
    done = run("apply", path, "--decision", decide(TWO), "-o", tmp_path / "out.xlsx")
    assert (done.status, "last column" in done.err, (tmp_path / "out.xlsx").exists()) == (2, True, False)
