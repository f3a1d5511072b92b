"""Every other feature, as a whole process and as a call, at 1M and 10M rows."""

import sys
from pathlib import Path

import cutline
from benchmarks import simulated
from benchmarks.measure import CUTLINE, calls, heading, processes, row, timed
from benchmarks.simulated import FOLDER, MILLION, binary, file_of, payments

NEW = {"score": "new_score"}
FLOOR = Path(__file__).parent / "peers" / "floor.py"
DECISION = FOLDER / "decision.json"


def reported(**options):
    def call(path):
        found = cutline.load(path, **options)
        return found.report(), found.average_precision, found.roc_auc

    return call


def compared(path):
    return cutline.compare([cutline.load(path, score=name) for name in ("new_score", "old_score")])


def saved(ending):
    return (
        binary,
        f"report -o {FOLDER / 'out'}.{ending}",
        lambda path: cutline.load(path).save(FOLDER / f"out.{ending}"),
    )


WORK = {
    "Report, 7 columns with ids and dates": (payments, "report --score new_score", reported(**NEW)),
    "Weights": (payments, "report --score new_score --weight amount", reported(**NEW, weight="amount")),
    "1,000 classes": (simulated.many_classes, "report", reported()),
    "A score column for each of 10 classes": (simulated.score_for_each_class, "report", reported()),
    "5 labels a case": (simulated.several_labels, "report", reported()),
    "Groups, by month": (
        payments,
        "report --score new_score --by day",
        lambda path: cutline.load(path, **NEW).by("day"),
    ),
    "Two models compared": (payments, "compare", compared),
    "A safe threshold": (
        binary,
        "tune --max-error 0.05",
        lambda path: cutline.load(path).tune(max_error=0.05),
    ),
    "One for each of 37 classes": (
        simulated.named_classes,
        "tune --max-error 0.05 --each-class",
        lambda path: cutline.load(path).tune_each_class(max_error=0.05),
    ),
    "One for each of 1,000 segments": (
        simulated.stores,
        "tune --max-error 0.05 --each store",
        lambda path: cutline.load(path).tune_each("store", max_error=0.05),
    ),
    "Least cost, with amounts": (
        simulated.stores,
        "tune --amount value --cost-false-alarm 10",
        lambda path: cutline.load(path, amount="value").tune(costs=cutline.Costs(10)),
    ),
    "Safe, with repeated customers": (
        simulated.customers,
        "tune --max-error 0.05",
        lambda path: cutline.load(path).tune(max_error=0.05),
    ),
    "Safe, for whole documents": (
        simulated.captured,
        "tune --max-error 0.05 --whole",
        lambda path: cutline.load(path, whole=True).tune(max_error=0.05),
    ),
    "A gate in each of 4 groups": (
        payments,
        "report --score new_score --require recall>0.5 --by channel",
        lambda path: cutline.load(path, **NEW).require("recall>0.5", by="channel"),
    ),
    "A tenth of the rows, 104 columns, long text": (simulated.wide, "report", reported()),
    "Apply a decision": (
        binary,
        f"apply --decision {DECISION} -o {FOLDER / 'out.csv'}",
        lambda path: cutline.apply(path, DECISION),
    ),
    "Write the page": saved("html"),
    "Write the workbook": saved("xlsx"),
}
TARGETS = [{"max_error": 0.05}, {"min_recall": 0.9}, {"min_coverage": 0.5}, {"max_reviews": 500}]
TARGETS += [{"best": "f1"}, {"best": "youden"}, {"costs": cutline.Costs(1, 5, 1)}]


def command_line(command, path):
    name, *options = command.split()
    return processes([*CUTLINE, name, path, *options], repeats=3)[0]


def beside_the_floor(command, path):
    name, *options = command.split()
    written = [FOLDER / "floor.csv"] * (name == "apply")
    return processes([*CUTLINE, name, path, *options], [sys.executable, FLOOR, path, *written], repeats=3)


def main():
    cutline.load(file_of(binary, 100)).save_decision(DECISION, 0.8)
    heading("Work", "Command, 1M", "Command, 10M", "Over the floor: time", "Memory", "API, 1M", "API, 10M")
    for work, (kind, command, call) in WORK.items():
        paths = [file_of(kind, rows) for rows in (MILLION, 10 * MILLION)]
        ours, floor = beside_the_floor(command, paths[1])
        ratios = f"{ours.seconds / floor.seconds:.1f}×", f"{ours.megabytes / floor.megabytes:.2f}×"
        api = [calls(lambda call=call, path=path: call(path), repeats=1)[0] for path in paths]
        row(work, command_line(command, paths[0]), ours, *ratios, *(f"{seconds:.2f} s" for seconds in api))

    heading("Work", "Time")
    row("`cutline report`, 100 rows", command_line("report", file_of(binary, 100)))
    row(
        "`cutline report`, Parquet, 10M rows",
        command_line("report", file_of(binary, 10 * MILLION, "parquet")),
    )
    row("`cutline report`, Excel, 200,000 rows", command_line("report", file_of(binary, 200_000, "xlsx")))
    cutline.load(file_of(simulated.many_classes, MILLION)).save(page := FOLDER / "out.html")
    row("The page for 1,000 classes, 1M rows", f"{page.stat().st_size / 1e6:.2f} MB")
    frame = binary(MILLION, places=None)
    fresh = ((cutline.load(frame), target) for target in TARGETS)
    slowest = max(timed(lambda found=found, target=target: found.tune(**target)) for found, target in fresh)
    row("The slowest kind of target, 1M distinct scores, with the sort", f"{slowest * 1000:.0f} ms")
