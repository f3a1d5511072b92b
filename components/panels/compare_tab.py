"""Which model is better."""

import streamlit as st

from cutline.components.charts.diagnosis import overlaid
from cutline.components.panels.datasets import Study
from cutline.components.panels.state import Visit
from cutline.components.panels.widgets import chart, csv_button, say, table
from cutline.components.words import findings, tables


def show(visit: Visit, study: Study) -> None:
    found = study.comparison(visit.values["max_error"])
    say(findings.on_comparison(found), "finding")
    for pair in found.pairs[:15] if len(found.pairs) > 1 else ():
        say(findings.on_pair(pair), "small")
    if study.analysis.mode != "labels":
        errors, precisions = study.recent(("overlaid", found.max_error), lambda: overlaid(found))
        left, right = st.columns(2, gap="medium")
        with left:
            chart(errors, "Error rate against recall: lower is better", "compare-errors")
        with right:
            chart(precisions, "Precision-recall: higher is better", "compare-precisions")
    listing = tables.model_table(found)
    table(listing)
    if study.analysis.mode != "labels":
        say(
            "A dash means that no threshold meets the error target, or for safe recall, that none is "
            "assured. The risk-coverage area is the error rate averaged over all thresholds: "
            "lower is better.",
            "small",
        )
    csv_button("Table as CSV", "models", lambda: listing.frame)
