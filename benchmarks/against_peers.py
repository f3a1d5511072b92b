"""The same work by Cutline and by a peer, in turns, with a check that the answers agree."""

import json
import subprocess
import sys
import venv
from functools import partial
from math import isclose
from pathlib import Path

import rapidstats
import sklearn.metrics

import cutline
from benchmarks.measure import CUTLINE, calls, heading, processes, row
from benchmarks.simulated import FOLDER, MILLION, binary, file_of, named_classes

PEERS = Path(__file__).parent / "peers"
EVIDENTLY = "evidently==0.7.23", "pandas<3"


def report(work, path, script="sklearn_script.py", peer="pandas and scikit-learn"):
    ours, theirs = processes(
        [*CUTLINE, "report", path, "--format", "json"], [sys.executable, PEERS / script, path]
    )
    found = json.loads(ours.output)
    found["macro_f1"] = found["averages"]["macro"]["f1"]
    assert all(isclose(found[name], value) for name, value in json.loads(theirs.output).items())
    row(work, ours, f"{peer}: {theirs}", f"{theirs.seconds / ours.seconds:.1f}×")


def average_precision():
    frame = binary(10 * MILLION, places=None)
    truth, score = frame.y_true.to_numpy(), frame.score.to_numpy()
    both = (
        lambda: cutline.evaluate(truth, scores=score).average_precision,
        lambda: rapidstats.metrics.average_precision(truth, score),
    )
    assert isclose(both[0](), both[1]())
    ours, theirs = calls(*both, repeats=9)
    row(
        "`evaluate(...).average_precision`, 10M rows",
        f"{ours:.2f} s",
        f"rapidstats: {theirs:.2f} s",
        f"{theirs / ours:.1f}×",
    )


def classification_report():
    frame = named_classes(MILLION)
    labels = frame.y_true.to_numpy(), frame.y_pred.to_numpy()
    both = [partial(module.classification_report, *labels) for module in (cutline, sklearn.metrics)]
    assert both[0]() == both[1]()
    ours, theirs = calls(*both, repeats=1)
    work = "`classification_report`, 1M rows, 37 named classes"
    row(work, f"{ours:.2f} s", f"scikit-learn: {theirs:.2f} s", f"{theirs / ours:.1f}×")


def page():
    home, path = FOLDER / "evidently", file_of(binary, MILLION)
    if not (home / "ready").exists():
        venv.create(home, with_pip=True)
        subprocess.run([home / "bin" / "pip", "install", "--quiet", *EVIDENTLY], check=True)
        (home / "ready").touch()
    pages = FOLDER / "cutline.html", FOLDER / "evidently.html"
    ours, theirs = processes(
        [*CUTLINE, "report", path, "-o", pages[0]],
        [home / "bin" / "python", PEERS / "evidently_page.py", path, pages[1]],
    )
    assert isclose(cutline.load(path).roc_auc, float(theirs.output))
    sizes = [f"a page of {one.stat().st_size / 1e6:.1f} MB" for one in pages]
    row(
        "The HTML page, 1M rows",
        f"{ours}; {sizes[0]}",
        f"Evidently: {theirs}; {sizes[1]}",
        f"{theirs.seconds / ours.seconds:.1f}×",
    )


def main():
    heading("Work", "Cutline", "Peer", "Faster by")
    report("`cutline report`, 1M binary rows", file_of(binary, MILLION))
    report("The same, 10M rows", file_of(binary, 10 * MILLION))
    report("The same, 1M rows, 37 named classes", file_of(named_classes, MILLION))
    for name, rows in (("1M", MILLION), ("10M", 10 * MILLION)):
        report(
            f"The same, {name} binary rows",
            file_of(binary, rows),
            "polars_script.py",
            "Polars and rapidstats",
        )
    average_precision()
    classification_report()
    page()
