"""What is folded away under the first screen."""

from dataclasses import replace

import streamlit as st

from cutline.components.charts.curves import cost_curve
from cutline.components.export.records import decision_file
from cutline.components.panels.datasets import Study
from cutline.components.panels.state import Visit
from cutline.components.panels.widgets import advise, chart, csv_button, file_button, refuse, say, table
from cutline.components.words import advice, tables
from cutline.components.words.formats import typed_percent
from cutline.loading.choices import Choices
from cutline.loading.decisions import read_decision, read_for, stored_columns
from cutline.loading.source import Source
from cutline.metrics.decimals import threshold_text
from cutline.metrics.decision import Decision, check, decide, decide_each_class
from cutline.metrics.errors import InputError
from cutline.metrics.per_class import tune_each_class
from cutline.metrics.production import bill, forecast, in_production
from cutline.metrics.targets import Costs, Target

COSTS = "Costs"
_NO_THRESHOLD = "Set a threshold first."


def show(visit: Visit, study: Study) -> None:
    analysis = study.analysis
    panes = {"Review band" if analysis.mode == "flag" else "A threshold for each class": _each_class}
    if analysis.multilabel is not None or analysis.predictions.ceilings is not None:
        panes.clear()
    panes |= {
        COSTS: _costs,
        "In production": _production,
        "Confidence": _confidence,
        "Save or check a decision": _decision,
    }
    if chosen := st.pills("More", panes, key="extra", label_visibility="collapsed"):
        panes[chosen](visit, study)


def _move_button(
    label: str, visit: Visit, study: Study, threshold: float, target: Target | None = None
) -> None:
    def move() -> None:
        visit.thresholds[study.question] = threshold
        if target:
            visit.aim(target)

    st.button(f"{label}: {threshold_text(threshold)}", on_click=move)


def _download(decision: Decision, label: str) -> None:
    file_button(label, "cutline-decision.json", lambda: decision_file(decision))


def _each_class(visit: Visit, study: Study) -> None:
    analysis, target = study.analysis, Target("max_error", visit.values["max_error"], visit.confidence)
    slot, point = st.container(), analysis.point(visit.threshold(study))
    together = st.toggle(
        "Assure all classes together, rather than each by itself", key="together", persist_state="session"
    )
    shared = point.threshold if point else None
    tuned = study.recent(
        ("each", target, together, shared),
        lambda: tune_each_class(analysis, target, together=together, shared=shared),
    )
    with slot:
        advise(advice.on_class_thresholds(tuned, analysis))
    listing = tables.class_threshold_table(tuned)
    table(listing)
    with st.container(horizontal=True):
        if tuned.recommended:
            _download(decide_each_class(analysis, tuned, stored_columns(study.reading)), "Save as a decision")
        csv_button("Table as CSV", "class-thresholds", lambda: listing.frame)


def _costs(visit: Visit, study: Study) -> None:
    analysis, flags = study.analysis, study.analysis.mode == "flag"
    labels = {
        "false_alarm": "A false alarm costs",
        "miss": "A miss costs",
        "review": "Looking at a flag costs",
    }
    usual = vars(visit.costs)
    if not flags:
        labels = {"false_alarm": "A wrong answer costs", "review": "A review costs"}
        usual = usual | {"false_alarm": visit.costs.false_alarm + visit.costs.miss}

    def changed() -> None:
        prices = {name: st.session_state[f"{name}-{flags}"] for name in labels}
        if any(prices.values()):
            visit.costs = Costs(**prices)
            if visit.goal == "cost":
                visit.follow_target(study)

    with st.container(horizontal=True):
        for name, label in labels.items():
            st.number_input(
                label, 0.0, 1e12, float(usual[name]), 1.0, "%g", f"{name}-{flags}", on_change=changed
            )
    target = Target("cost", 0, visit.confidence, visit.costs)
    tuning, point = visit.tuning(study, target), analysis.point(visit.threshold(study))
    assert tuning.observed is not None
    advise(advice.on_target(tuning))
    if point and point.threshold != tuning.observed.threshold:
        now = advice.on_bill(bill(analysis.sweep, analysis.mode, visit.costs, point.threshold))
        say(f"The slider is at {threshold_text(point.threshold)}. {now}")
        _move_button("Go to the least cost", visit, study, tuning.observed.threshold, target)
    figure = cost_curve(analysis, analysis.sweep, study.stops, visit.costs, tuning.observed)
    chart(figure | {"layout": figure["layout"] | {"height": 300}}, "Cost against threshold", "cost-chart")


def _production(visit: Visit, study: Study) -> None:
    analysis, sweep = study.analysis, study.analysis.sweep

    key = f"volume-{visit.volume}"  # the goal's own box can change it too

    def changed() -> None:
        visit.volume = st.session_state[key] and min(st.session_state[key], 1e14)
        if visit.goal == "max_reviews":
            visit.follow_target(study)

    share = None
    with st.container(horizontal=True):
        hint = "A month’s cases, say."
        st.number_input(
            "Cases in production",
            1.0,
            None,
            visit.volume and max(float(visit.volume), 1.0),
            1000.0,
            "%.0f",
            key,
            hint,
            changed,
            placeholder="as in the file",
        )
        if analysis.mode == "flag":
            usual = f"{sweep.recall_base / sweep.total * 100:.3g}, as in the file"
            typed = st.number_input(
                "Real share of positives, in %",
                0.0001,
                99.9999,
                None,
                0.1,
                "%g",
                "share-positive",
                placeholder=usual,
                persist_state="session",
            )
            share = None if typed is None else round(typed / 100, 12)
    point = analysis.point(visit.threshold(study))
    if point is None:
        say(_NO_THRESHOLD)
        return
    expected = forecast(
        in_production(analysis, share), analysis.mode, point.threshold, visit.volume or sweep.total
    )
    say(advice.on_forecast(expected, analysis), "finding")
    say(f"At a threshold of {threshold_text(point.threshold)}.", "small")
    if share is not None:
        tuning = visit.tuning(study, replace(visit.target, positive_share=share))
        advise(advice.on_target(tuning))
        if tuning.recommended and tuning.recommended.threshold != point.threshold:
            _move_button("Go to that threshold", visit, study, tuning.recommended.threshold)


def _confidence(visit: Visit, study: Study) -> None:
    def changed() -> None:
        visit.confidence = st.session_state.confidence or visit.confidence
        visit.follow_target(study)

    levels = sorted({0.8, 0.9, 0.95, 0.99, visit.confidence})
    st.segmented_control(
        "How sure a safe threshold must be",
        levels,
        default=visit.confidence,
        required=True,
        format_func=typed_percent,
        key="confidence",
        on_change=changed,
    )
    say(
        "A threshold read straight off the curve (the observed one) is fitted to this file’s luck, "
        "and breaks its promise on new cases about half the time. The safe one leaves room for chance: "
        f"it keeps its promise at least {typed_percent(visit.confidence)} of the time, "
        "provided that new cases are like these."
    )


def _decision(visit: Visit, study: Study) -> None:
    analysis, point = study.analysis, study.analysis.point(visit.threshold(study))
    saving, checking = st.columns(2, gap="large")
    with saving:
        say(
            "A decision file holds the threshold, its target and the names of the columns and classes. "
            "Check it on next month’s cases here, or apply it with cutline apply."
        )
        if point is None:
            say(_NO_THRESHOLD)
        else:
            _download(
                decide(analysis, point.threshold, visit.tuning(study), stored_columns(study.reading)),
                "Save this decision",
            )

    def opened() -> None:
        visit.decision, visit.decision_problem = None, ""
        if file := st.session_state["decision-file"]:
            try:
                visit.decision = read_decision(Source(file.name, file.getvalue()))
                visit.adopt(visit.decision, study)
            except InputError as error:
                visit.decision, visit.decision_problem = None, str(error)

    with checking:
        st.file_uploader("Open a saved decision", key="decision-file", on_change=opened, max_upload_size=16)
    if visit.decision_problem:
        refuse(visit.decision_problem)
    elif decision := visit.decision:
        reading = study.reading
        result = study.recent(
            ("check", repr(decision)),
            lambda: check(
                decision, read_for(decision, reading.table, Choices(truth=reading.choices.truth)).analysis
            ),
        )
        advise(advice.on_check(result))
