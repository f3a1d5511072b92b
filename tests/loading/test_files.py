"""A file as people save it gives the clean file's result, or a message that names the cause."""

import csv
import gzip
import io

import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import binary, top_one

import cutline
from cutline.loading import limits

FRAME = top_one(rows=40).round(3)
CLEAN = FRAME.to_csv(index=False, lineterminator="\n")
HEADER, *LINES = CLEAN.splitlines(keepends=True)
BODY = "".join(LINES)


def result(data, **options):
    found = cutline.load(data, **options)
    return found.rows, found.skipped_rows, found.classes, found.roc_auc, found.at(0.8), found.report().classes


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


ROWS = [list(FRAME), *FRAME.to_numpy().tolist()]
SAVED = {
    "semicolons and decimal commas": FRAME.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "percentages": FRAME.assign(confidence=FRAME.confidence.map("{:.1%}".format)).to_csv(index=False),
    "spaces after commas": CLEAN.replace(",", ", "),
    "aligned with spaces": FRAME.to_string(index=False),
    "a title and notes": f"Results, final\nExported on Monday\n\n{CLEAN}",
    "comments": f"# model: v2\n# seed: 1\n{CLEAN}",
    "a sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": HEADER + "\n,,\n".join(line.strip() for line in LINES) + "\n\n",
    "a totals row": f"{CLEAN}Total,,31.2\n",
    "a row of units": f"{HEADER}(class),(class),(0-1)\n{BODY}",
    "a repeated header": CLEAN.replace(LINES[20], HEADER + LINES[20]),
    "an index": FRAME.to_csv(),
    "R's row names": HEADER + "".join(f'"{at}",{line}' for at, line in enumerate(LINES, 1)),
    "no header": BODY,
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "old Mac line ends, a title and an index": "Results\r\r" + FRAME.to_csv(lineterminator="\r"),
    "mixed line ends and an index": "\r" + FRAME.to_csv(lineterminator="\n"),
    "a note over two lines": FRAME.assign(note='said "no",\nthen left').to_csv(index=False),
    "spaces before quotes": FRAME.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC).replace(",", ", "),
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "Parquet": FRAME.to_parquet(),
    "JSON Lines": FRAME.to_json(orient="records", lines=True),
    "Excel": workbook(Notes=[["Read me"], ["first"]], Data=[["Results"], [], *ROWS, ["Total", None, 31.2]]),
}


@pytest.mark.parametrize("way", SAVED)
def test_saved_another_way(way, write):
    assert result(write(SAVED[way], "no ending")) == result(FRAME)


@pytest.mark.parametrize("way", SAVED)
def test_its_rows_can_be_listed_and_given_a_decision(way, write, run, tmp_path):
    path, clean = write(SAVED[way], "no ending"), cutline.load(FRAME)
    found = cutline.load(path)
    assert (
        found.cases("ant", "ant")[found.reading.options.truth[0]].tolist()
        == clean.cases("ant", "ant").actual.tolist()
    )
    found.save_decision(decision := tmp_path / "decision.json", 0.8)
    assert run("apply", path, "--decision", decision, "-o", tmp_path / "out").status == 0
    if way != "no header":
        assert result(tmp_path / "out") == result(FRAME)
        groups = {
            group.label: group.coverage for group in cutline.load(tmp_path / "out").by("decision", 0.8).groups
        }
        assert groups == {"automate": 1, "review": 0}


def test_frames_and_open_files():
    for data in pl.from_pandas(FRAME), FRAME.to_dict("list"), FRAME.to_dict("records"), io.StringIO(CLEAN):
        assert result(data) == result(FRAME)


def test_a_sheet_can_be_chosen(write):
    path = write(workbook(June=ROWS[:11], July=ROWS), "book.xlsx")
    assert (cutline.load(path).rows, cutline.load(path, sheet="July").rows) == (10, 40)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ("Crème", "Não")),
        ("cp1252", ("no", "sí")),
        ("cp1251", ("не спам", "спам")),
        ("cp932", ("迷惑", "通常")),
        ("cp949", ("스팸", "정상")),
        ("utf-16-le", ("a", "b")),
        ("utf-8", ("©®", "é")),
        ("utf-8", ("¼ inch", "½ inch")),
        ("utf-8", ("😀", "😡")),
    ],
)
def test_encodings(encoding, names, write):
    text = "actual,predicted\n" + "{0},{0}\n{0},{1}\n{1},{1}\n".format(*names) * 20
    assert cutline.load(write(text.encode(encoding))).classes == names


def test_an_accent_far_down_the_file(write):
    text = "actual,predicted\n" + "tea,tea\n" * 30_000 + "café,café\n"
    assert cutline.load(write(text.encode("cp1252"))).classes == ("café", "tea")


def test_the_encoding_and_separator_can_be_given(write):
    path = write("actual:predicted\nżółw:żółw\nkot:żółw\n".encode("cp1250"))
    assert cutline.load(path, encoding="cp1250", separator=":").classes == ("kot", "żółw")


NAMES = ["cat", "two words", "Crème", 'say "hi"', "it's", "a,b", "x;y", "p|q", "10", "back\\slash"]


@given(
    st.lists(st.sampled_from(NAMES), min_size=3, max_size=5, unique=True),
    st.permutations(["actual", "predicted", "confidence"]),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(".,"),
    st.booleans(),
)
def test_any_dialect_reads_back_equal(classes, order, sep, quoting, end, encoding, decimal, index):
    frame = top_one(rows=30, classes=classes).round(4)[order]
    text = frame.to_csv(sep=sep, quoting=quoting, lineterminator=end, decimal=decimal, index=index)
    assert result(io.BytesIO(text.encode(encoding))) == result(frame)


@given(
    st.sampled_from(list(SAVED)),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), st.binary(max_size=4)), max_size=5),
)
def test_a_damaged_file_is_read_or_clearly_refused(way, edits):
    content = bytearray(SAVED[way].encode() if isinstance(SAVED[way], str) else SAVED[way])
    for place, length, new in edits:
        start = int(place * len(content))
        content[start : start + length] = new
    try:
        outcome = cutline.load(io.BytesIO(content)).report().total > 0
    except cutline.InputError as error:
        outcome = str(error).endswith((".", "?"))
    assert outcome


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("actual,score\n", "no rows"),
        ("actual,score\n1,0.9\n0,0.2\n1,high\n", 'Column "score", line 4: "high" is not a number'),
        (
            'Title\n\nactual,score,note\n1,0.9,"a\nb"\n0,0.2,\n1,oops,\n',
            'line 7: "oops" is not a number',
        ),
        ("actual,score\n1,0.9\n0,0.1\n1,0.7\n0,0,2\n", "Line 5 has 3 cells"),
        ('actual,score\n1,0.9\n0,0.1\n"0,0.2\n1,0.3\n', "quote opens on line 4"),
        ("actual;score\n1;1,234\n0;2,500\n", "decimal comma or a thousands comma"),
        ("id,actual,score\n1,0,0,12\n2,1,0,93\n3,1,0,77\n", "Line 2 has 4 cells"),
        ("actual,score\n1,90%\n0,20\n", "no % sign"),
        ("actual,predicted\ncat,1\ndog,2\nbee,3\n", "no class in common"),
        ("y,score,cutline_count,cutline_range_top\n1,0.9,2,0\n0,0.3,1,0.4\n", "Make the summary again"),
        ("actual,score\n1,0.9\n0,0.2\n1,'\0" + "\n0,0.1" * 50, "line 4"),
        ("label,score\n" + "nan,0.3\n,0.8\n" * 20, "no true classes"),
        (b"%PDF-1.7", "is not CSV"),
        (b"PK\x03\x04junk", "not a workbook"),
        (b"PAR1junk", "damaged Parquet"),
        (gzip.compress(CLEAN.encode())[:-20], "damaged gzip"),
        ('{"actual": 1, "score": 0.2}\n{"actual": 0,\n', "Line 2 is not one JSON object"),
    ],
)
def test_a_refusal_names_the_place_and_the_cause(content, message, write):
    with pytest.raises(cutline.InputError, match=message):
        cutline.load(write(content))


def test_rows_with_a_missing_cell_are_left_out_and_counted(write):
    found = cutline.load(write("actual,score\n1,0.9\n,0.8\n0,NA\n0,#N/A\n0,0.1\n"))
    assert (found.rows, found.skipped_rows) == (2, 3)
    assert "3 rows" in found.notices[0]


def test_scores_are_read_to_the_last_bit(write):
    frame = binary(500)
    assert (cutline.load(write(frame.to_csv(index=False))).reading.analysis.score == frame.score).all()


@pytest.mark.parametrize("rows", [40, 3000, 30_000])
def test_an_id_chosen_as_the_truth_is_refused(rows):
    with pytest.raises(cutline.InputError, match="holds ids"):
        cutline.load(binary(rows).assign(ticket=range(rows)), truth="ticket")


def test_limits_on_size(write, monkeypatch):
    with pytest.raises(cutline.InputError, match="20,000 columns"):
        cutline.load(write("a," * 20_001 + "\n" + "1," * 20_001))
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1000000"] = "actual", 1
    book.save(far_corner := io.BytesIO())
    with pytest.raises(cutline.InputError, match="50,000,000 cells"):
        cutline.load(write(far_corner.getvalue()))
    monkeypatch.setattr(limits, "MAX_BYTES", 70 * 1024**2)
    with pytest.raises(cutline.InputError, match="once unpacked"):
        cutline.load(write(gzip.compress(bytes(80 * 1024**2), 1)))


def test_a_url_is_never_fetched():
    with pytest.raises(cutline.InputError, match="Cannot open"):
        cutline.load("http://localhost/predictions.csv")


def test_the_callers_frame_is_left_as_it_was():
    frame = pd.DataFrame({"actual": [" 1", "0", None], "score": ["90%", "10%", "5%"]}, index=[7, 7, 3])
    before = frame.copy()
    assert cutline.load(frame).rows == 2
    pd.testing.assert_frame_equal(frame, before)
