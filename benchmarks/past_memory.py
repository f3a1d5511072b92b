"""100M rows summarized under a cap on memory."""

import json
import resource

import duckdb

from benchmarks.measure import CUTLINE, heading, process, row
from benchmarks.simulated import FOLDER, MILLION, binary

CAP = 2 * 1024**3


def main():
    parts, counts = FOLDER / "parts", FOLDER / "counts.parquet"
    parts.mkdir(parents=True, exist_ok=True)
    for seed in range(10):
        if not (path := parts / f"{seed}.parquet").exists():
            binary(10 * MILLION, seed, places=None).to_parquet(path)
    usual = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, usual[1]))  # the child inherits it, so this part runs last
    run = process(*CUTLINE, "summarize", parts, "-o", counts)
    resource.setrlimit(resource.RLIMIT_DATA, usual)
    found = json.loads(process(*CUTLINE, "report", counts, "--format", "json").output)
    exact = duckdb.read_parquet(f"{parts}/*").aggregate("y_true, y_pred, count(*)").order("1, 2").fetchall()
    assert [cases for counted in found["confusion"]["counts"] for cases in counted] == [
        one[2] for one in exact
    ]
    heading("Work", "Time and peak memory", "Lines of progress", "Summary", "Average precision is within")
    bound = found["approximate_within"]["average_precision"]
    size = f"{counts.stat().st_size / 1e6:.1f} MB"
    row(
        "`cutline summarize`, 100M rows, capped at 2 GB",
        run,
        len(run.notices.splitlines()),
        size,
        f"{bound:.1g}",
    )
