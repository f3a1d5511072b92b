"""What is folded away under the first screen."""

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial

import streamlit as st

from cutline.components.charts.curves import cost_curve
from cutline.components.export.records import decision_file
from cutline.components.panels.controls import key_for, number, switch
from cutline.components.panels.session import FileState, Session
from cutline.components.panels.widgets import advise, chart, file_button, refuse, say, show_section
from cutline.components.sections.views import several_thresholds
from cutline.components.words import advice, terms
from cutline.components.words.advice import Advice
from cutline.components.words.formats import typed_percent
from cutline.loading.decisions import read_decision
from cutline.loading.tables.source import Source
from cutline.metrics.answer import Answer
from cutline.metrics.decimals import threshold_text
from cutline.metrics.errors import InputError
from cutline.metrics.production import Costs
from cutline.metrics.stops import MOST_STOPS

COSTS = "Costs"
_NO_THRESHOLD = "Set a threshold first."


def show(session: Session, answer: Answer) -> None:
    analysis = answer.analysis
    panes: dict[str, Callable[[FileState, Answer], None]] = {}
    if analysis.multilabel is None and analysis.predictions.ceilings is None:
        panes[terms.terms_for(analysis).each_class] = _each_class
    panes |= {COSTS: _costs, "In production": _production, "Other thresholds": _other_thresholds}
    if not analysis.recall_is_known:  # the others need the truth of the cases that are left out
        panes = {"Other thresholds": _other_thresholds}
    panes["Save or check a decision"] = _decision
    if chosen := st.pills("More", panes, key="extra", label_visibility="collapsed"):
        panes[chosen](session.file, answer)


def _save(answer: Answer, label: str) -> None:
    if (decision := answer.decision) is not None:
        file_button(label, "cutline-decision.json", lambda: decision_file(decision))


def _each_class(file: FileState, answer: Answer) -> None:
    tried = answer.but(goal="max_error", value=answer.max_error, each_class=True, class_thresholds=None)
    if not answer.question.each_class:
        for section in several_thresholds(tried):
            show_section(section)
    together = "Assure all classes together, rather than each by itself"
    switch(together, answer.question.together, lambda value: file.ask(together=value))
    with st.container(horizontal=True):
        if tried.decision and not answer.question.each_class:
            chosen = replace(tried.question, is_suggestion=False, threshold=None)
            st.button("Use these thresholds", on_click=setattr, args=[file, "question", chosen])
        _save(tried, "Save as a decision")


def _price(file: FileState, name: str, price: float | None) -> None:
    prices = (asdict(file.question.costs) if file.question.costs else {}) | {name: price or 0}
    file.ask(costs=Costs(**prices) if any(prices.values()) else None)


def _costs(file: FileState, answer: Answer) -> None:
    analysis, costs = answer.analysis, answer.question.costs
    with st.container(horizontal=True):
        for name, label in terms.terms_for(analysis).prices:
            price = getattr(costs, name) if costs else None
            number(label, price or None, partial(_price, file, name), placeholder="nothing")
    if costs is None:
        say("Enter your prices, in any one currency, to see what each threshold costs.")
        return
    tuning = replace(answer, question=answer.question.aimed_at("cost")).tuning
    assert tuning is not None
    assert tuning.observed is not None
    advise(advice.on_target(tuning))
    if answer.point and answer.cost and answer.point.threshold != tuning.observed.threshold:
        say(f"The slider is at {threshold_text(answer.point.threshold)}. {advice.on_cost(answer.cost)}")
        label = f"Go to the least cost: {threshold_text(tuning.observed.threshold)}"
        st.button(label, on_click=file.aim, args=["cost"])
    figure = cost_curve(analysis, answer.stops(MOST_STOPS), costs, tuning.observed)
    chart(figure | {"layout": figure["layout"] | {"height": 300}}, "Cost against threshold", "cost-chart")


def _share(file: FileState, share: float | None) -> None:
    _ = file.answer().but(positive_share=share).analysis  # refuses before anything has changed
    file.ask(positive_share=share)


def _production(file: FileState, answer: Answer) -> None:
    own, question = answer.cases.analysis, answer.question
    with st.container(horizontal=True):
        hints = {"placeholder": "as in the file", "help": "A month’s cases, say."}
        number("Cases in production", question.volume, lambda cases: file.ask(volume=cases), "cases", **hints)
        if own.positive is not None:
            usual = f"{own.sweep.recall_base / own.total * 100:.3g}, as in the file"
            label = "Real share of positives, in %"
            number(label, question.positive_share, partial(_share, file), "%", placeholder=usual)
    if answer.forecast is None:
        say(_NO_THRESHOLD)
        return
    say(advice.on_forecast(answer.forecast, answer.analysis), "finding")
    say(terms.standpoint(answer), "small")


def _other_thresholds(file: FileState, answer: Answer) -> None:
    confidence, tuning = answer.question.confidence, answer.tuning
    key = key_for("confidence", confidence)
    st.segmented_control(
        "How sure a safe threshold must be",
        sorted({0.8, 0.9, 0.95, 0.99, confidence}),
        default=confidence,
        required=True,
        format_func=typed_percent,
        key=key,
        on_change=lambda: file.ask(confidence=st.session_state[key]),
    )
    say(
        "A threshold read straight off the curve (the observed one) is fitted to this file’s luck, "
        "and breaks its promise on new cases about half the time. The safe one leaves room for chance: "
        f"it keeps its promise at least {typed_percent(confidence)} of the time, "
        "provided that new cases are like these."
    )
    offers = {"safe": tuning.safe, "observed": tuning.observed} if tuning else {}
    with st.container(horizontal=True):
        for name, point in (offers | {"starting": answer.analysis.point()}).items():
            if point:
                label = f"Use the {name} threshold: {threshold_text(point.threshold)}"
                st.button(label, on_click=file.cut_at, args=[point.threshold])


def _open_decision(file: FileState, key: str) -> None:
    st.session_state["decisions-opened"] = st.session_state.get("decisions-opened", 0) + 1
    try:
        if given := st.session_state[key]:
            file.open(read_decision(Source(given.name, given.getvalue())))
    except InputError as error:
        st.session_state["decision-problem"] = str(error)


def _decision(file: FileState, answer: Answer) -> None:
    saving, checking = st.columns(2, gap="large")
    with saving:
        say(
            "A decision file holds the threshold, its target and the names of the columns and classes. "
            "Check it on next month’s cases here, or apply it with cutline apply."
        )
        decision = answer.decision
        if decision is None:
            say(_NO_THRESHOLD)
        elif decision.target and not answer.has_several_thresholds and not answer.meets_target:
            advise(
                Advice("unsure", advice.on_missed_target(decision.target), "A check will hold it to that.")
            )
        _save(answer, "Save this decision")
    with checking:
        key = f"decision-file-{st.session_state.get('decisions-opened', 0)}"
        opened = partial(_open_decision, file, key)
        st.file_uploader("Open a saved decision", key=key, on_change=opened, max_upload_size=16)
        if problem := st.session_state.pop("decision-problem", ""):
            refuse(problem)
