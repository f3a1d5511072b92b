"""Each kind of file through each output, and through each tab of the dashboard without a browser."""

import html
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from made_up import binary, capture, payments, per_class, top_one
from streamlit.testing.v1 import AppTest

import cutline
from cutline.components.panels import datasets
from cutline.components.words.formats import percent
from cutline.loading.tables.source import Source

TWO, OTHER = binary(300), binary(300, seed=1)
KINDS = {
    "one row": TWO[:1],
    "no positives": TWO.assign(actual=0),
    "only positives": TWO.assign(actual=1),
    "one score for all": TWO.assign(score=0.3),
    "huge margins": TWO.assign(score=(TWO.score - 0.5) * 1e300),
    "crowded scores": TWO.assign(score=1 - (1 - TWO.score) ** 9),
    "predictions that no cut gives": TWO.assign(predicted=(TWO.score + OTHER.score / 5 > 0.5) * 1),
    "labels alone": top_one(rows=300).drop(columns="confidence"),
    "always right": top_one(rows=300).eval("predicted = actual"),
    "80 classes": top_one(rows=300, classes=[f"class {at}" for at in range(80)]),
    "a score for each class": per_class(300),
    "several labels": pd.DataFrame(
        {"a": TWO.actual, "b": OTHER.actual, "p_a": TWO.score, "p_b": OTHER.score}
    ),
    "lists without scores": pd.DataFrame({"labels": ["a;b", "a", "b"], "predicted": ["a", "a;b", "b"]}),
    "a summary": cutline.summarize(TWO),
}
WITHOUT_CLASSES = {"extraction": capture(100), "verdicts": TWO.set_axis(["correct", "confidence"], axis=1)}
EVERY_KIND = KINDS | WITHOUT_CLASSES | {"segments and amounts": payments(150)}


@pytest.fixture
def path(kind, write):
    return write(
        EVERY_KIND[kind].assign(age=lambda frame: np.arange(len(frame)) % 70 + 0.5).to_csv(index=False)
    )


@pytest.mark.parametrize("kind", KINDS)
def test_every_output_has_the_same_figures(path, run, tmp_path):
    found = cutline.load(path)
    precision = found.report().classes[-1].precision
    for ending in ("txt", "json", "html", "xlsx"):
        assert run("report", path, "--by", "age", "--mistakes", "-o", tmp_path / f"r.{ending}").status == 0
    assert json.loads((tmp_path / "r.json").read_text())["classes"][-1]["precision"] == precision
    assert percent(precision) in (tmp_path / "r.txt").read_text("utf-8")
    assert percent(precision) in (tmp_path / "r.html").read_text("utf-8")
    report = {row[0]: row[1] for row in openpyxl.load_workbook(tmp_path / "r.xlsx")["Report"].values}
    assert report[found.report().labels[-1]] == pytest.approx(precision)
    assert ("inverted" in found.figures()) == (found.mode != "labels")


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_every_view_opens(path, monkeypatch):
    monkeypatch.setattr(datasets, "preloaded", datasets.Dataset([Source.at(path)]))
    app = AppTest.from_string(
        "from cutline.components.panels.dashboard import dashboard\ndashboard()", default_timeout=60
    )
    app.run()
    for tab, key in (("Tune", "extra"), ("Mistakes", "view"), ("Report", "report-view")):
        if tab in [one.label for one in app.tabs]:
            app.session_state.tab = tab
            app.run()
            for option in next((one.options for one in app.button_group if one.key == key), []):
                app.session_state.tab, app.session_state[key] = tab, option
                assert not app.run().exception, option
    app.session_state.tab, app.session_state["report-view"] = "Report", "Figures"
    shown = html.unescape("".join(one.proto.body for one in app.run().get("html")))
    assert f"an accuracy of {percent(cutline.load(path).accuracy)}" in shown
