"""How long each kind of decision takes on 1M rows with 1,000 segments, once the rows have been read."""

import cutline
from benchmarks import simulated
from benchmarks.measure import heading, row, timed
from benchmarks.simulated import MILLION

MONEY = {"amount": "value"}
WORK = {
    "A safe threshold for each segment": ("stores", {}, lambda ev: ev.tune_each("store", max_error=0.05)),
    "A limit on reviews, shared out": ("stores", MONEY, lambda ev: ev.tune_each("store", max_reviews=50_000)),
    "Least cost for each segment": (
        "stores",
        MONEY,
        lambda ev: ev.tune_each("store", costs=cutline.Costs(9)),
    ),
    "A safe threshold for each of 5 labels": ("several_labels", {}, lambda ev: ev.tune_each(max_error=0.05)),
    "Thresholds by field, for whole documents": (
        "many_fields",
        {"whole": True},
        lambda ev: ev.tune_each("field", max_error=0.05),
    ),
    "Whole documents, and what blocks them": ("many_fields", {}, lambda ev: ev.tables(0.9)),
    "A safe specificity": ("stores", {}, lambda ev: ev.tune(min_specificity=0.95)),
    "The diagnostic table, gains and lift": (
        "stores",
        {},
        lambda ev: ev.tables(views=["diagnostic", "gains"]),
    ),
    "Two requirements in each segment": (
        "stores",
        {},
        lambda ev: ev.require("recall>=50%", "roc_auc>0.8", by="store"),
    ),
}


def main():
    heading("Work", "Time")
    for work, (kind, options, call) in WORK.items():
        frame = getattr(simulated, kind)(MILLION)
        fresh = (cutline.load(frame, **options) for _ in range(3))
        row(work, f"{sorted(timed(lambda one=one, call=call: call(one)) for one in fresh)[1]:.2f} s")
