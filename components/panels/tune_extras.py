"""What is folded away under the first screen."""

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial

import streamlit as st

from cutline.components.charts.curves import cost_curve
from cutline.components.panels import decision_panel, segment_panel
from cutline.components.panels.controls import key_for, number, pick, switch
from cutline.components.panels.session import FileState, Session
from cutline.components.panels.widgets import advise, chart, say, show_section
from cutline.components.sections import documents, money
from cutline.components.words import advice, terms
from cutline.components.words.formats import typed_percent
from cutline.metrics.answer import Answer
from cutline.metrics.decimals import threshold_text
from cutline.metrics.production import Costs
from cutline.metrics.stops import MOST_STOPS

COSTS = "Costs"


def show(session: Session, answer: Answer) -> None:
    analysis, reading = answer.analysis, session.file.study.reading
    panes: dict[str, Callable[[FileState, Answer], None]] = {}
    if not analysis.is_classless and analysis.predictions.ceilings is None and reading.by_row is reading:
        panes[terms.terms_for(analysis).each_class] = segment_panel.each_class
    if reading.by_row.segment_columns:
        panes["By field" if analysis.is_classless else "By segment"] = segment_panel.each_segment
    if analysis.is_classless and documents.has_documents(answer):
        panes[f"Whole {reading.unit_noun}s"] = _documents
    panes |= {COSTS: _costs, "In production": _production, "Other thresholds": _other_thresholds}
    if not analysis.recall_is_known:  # the others need the truth of the cases that are left out
        panes = {"Other thresholds": _other_thresholds}
    panes["Save or check a decision"] = decision_panel.show
    if chosen := st.pills("More", panes, key="extra", label_visibility="collapsed"):
        panes[chosen](session.file, answer)


def _documents(file: FileState, answer: Answer) -> None:
    label, is_whole = f"Decide on whole {answer.cases.unit_noun}s", answer.cases.by_row is not answer.cases
    switch(label, is_whole, lambda whole: file.pick(whole=whole), disabled=file.decision is not None)
    if section := documents.whole_documents(answer):
        show_section(section)


def _price(file: FileState, name: str, price: float | None) -> None:
    prices = (asdict(file.question.costs) if file.question.costs else {}) | {name: price or 0}
    file.ask(costs=Costs(**prices) if any(prices.values()) else None)


def _costs(file: FileState, answer: Answer) -> None:
    analysis, costs = answer.analysis, answer.question.costs
    reading = file.study.reading
    with st.container(horizontal=True):
        if columns := reading.by_row.amount_columns:
            amounts = {"": "(none)"} | {name: name for name in columns}
            pick("Money at stake", amounts, reading.options.amount or "", lambda name: file.pick(amount=name))
        for name, label in terms.prices_for(analysis).items():
            price = getattr(costs, name) if costs else None
            number(
                label,
                price or None,
                partial(_price, file, name),
                placeholder="1" if name == "miss" and analysis.sweep.money else "nothing",
            )
    if section := money.by_amount(answer):
        show_section(section)
    if costs is None:
        say("Enter your prices, in any one currency, to see what each threshold costs.")
        return
    if answer.has_several_thresholds:
        say(advice.on_cost(answer.cost) if answer.cost else "Prices apply where a case is flagged or is not.")
        return
    tuning = replace(answer, question=answer.question.aimed_at("cost")).tuning
    assert tuning is not None
    advise(advice.on_target(tuning))
    if tuning.observed is None:
        return
    if answer.point and answer.cost and answer.point.threshold != tuning.observed.threshold:
        say(f"The slider is at {threshold_text(answer.point.threshold)}. {advice.on_cost(answer.cost)}")
        label = f"Go to the least cost: {threshold_text(tuning.observed.threshold)}"
        st.button(label, on_click=file.aim, args=["cost"])
    figure = cost_curve(analysis, answer.stops(MOST_STOPS), costs, tuning.observed)
    chart(figure, "Cost against threshold", "cost-chart")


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
        say(decision_panel.NO_THRESHOLD)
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
