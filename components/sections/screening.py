"""Views for screening and for marketing."""

from dataclasses import asdict

import numpy as np

from cutline.components.charts import screening as charts
from cutline.components.charts.style import Figure
from cutline.components.sections.section import Section, finding
from cutline.components.words import terms
from cutline.components.words.formats import DASH, count, decimal, named, percent, span
from cutline.components.words.tables import Kind, Listing
from cutline.metrics.answer import Answer
from cutline.metrics.diagnostics import Estimate, diagnostics, gains, ks, net_benefit

_RISKS = np.array([0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.75])


def flags_one_class(answer: Answer) -> bool:
    own = answer.cases.analysis
    if not own.has_threshold or own.positive is None or answer.has_several_thresholds:
        return False
    return bool(own.recall_is_known and own.sweep.hits.total and own.sweep.errors.total and answer.point)


def _odds(value: float | None) -> str:
    return "∞" if value is None else decimal(value, 1 if value >= 10 else 2 if value >= 0.1 else 3)


def _rate(name: str, found: Estimate, meaning: str) -> tuple[str, ...]:
    return name, percent(found.value), span(found.low, found.high), meaning


def _likelihood(name: str, found: Estimate, meaning: str) -> tuple[str, ...]:
    if found.value is None and not found.low:
        return name, DASH, DASH, meaning
    return name, _odds(found.value), f"{_odds(found.low)}–{_odds(found.high)}", meaning


def diagnostic(answer: Answer) -> Section:
    assert answer.point is not None
    analysis, threshold, stated = answer.analysis, answer.point.threshold, answer.question.positive_share
    found, positive = diagnostics(analysis, threshold), named(analysis.positive or "")
    rows = [
        _rate("Sensitivity", found.sensitivity, f"Cases of {positive} that are flagged"),
        _rate("Specificity", found.specificity, "Other cases that are left alone"),
        _rate("Positive predictive value", found.ppv, "Flags that are right"),
        _rate("Negative predictive value", found.npv, "Cases left alone that should be"),
        _likelihood(
            "Likelihood ratio of a flag",
            found.positive_likelihood_ratio,
            "A flag multiplies the odds by this",
        ),
        _likelihood(
            "Likelihood ratio of no flag", found.negative_likelihood_ratio, "No flag multiplies them by this"
        ),
    ]
    columns: dict[str, Kind] = dict.fromkeys(("Figure", "Value", "95% range", "Meaning"), "text")
    listings, record = [Listing.of("Diagnostic table", columns, rows)], asdict(found)
    whose = "as you stated" if stated else "as in this file; state the real share of positives if it differs"
    notes = [
        terms.standpoint(answer),
        f"The predictive values are for {percent(found.prevalence)} positives, {whose}.",
    ]
    has_risks = analysis.predictions.scale == "probability"
    if has_risks:
        benefits = dict(
            zip(("risk", "model", "everyone"), (_RISKS, *net_benefit(analysis.sweep, _RISKS)), strict=True)
        )
        columns = {"Risk worth acting on": "percent", "The model": "decimal", "Act on everyone": "decimal"}
        listings.append(Listing.of("Net benefit", columns, zip(*benefits.values(), strict=True)))
        record["net_benefit"] = {name: values.tolist() for name, values in benefits.items()}
        notes.append(
            "Net benefit counts the positives caught, less the false alarms at the odds of that risk. "
            "The model "
            "is worth using where its line is highest. It reads each score as a risk."
        )

    def figures() -> dict[str, Figure]:
        drawn = {
            "ROC curve, with thresholds": charts.roc_with_thresholds(analysis, answer.stops(400), threshold)
        }
        return drawn | ({"Net benefit": charts.net_benefit_curve(analysis.sweep)} if has_risks else {})

    text = (
        f"It flags {percent(found.sensitivity.value)} of the cases of {positive}, and leaves "
        f"{percent(found.specificity.value)} of the others alone."
    )
    return Section("Diagnostic table", finding(text), notes, listings, figures, {"diagnostic": record})


def gains_and_lift(answer: Answer) -> Section:
    sweep, tenths = answer.analysis.sweep, np.arange(1, 11)
    reached = gains(sweep, tenths / 10)
    lifts, gap = np.diff(reached, prepend=0) * 10, ks(sweep)
    figures = {
        "decile": tenths,
        "positives": lifts / 10 * sweep.hits.total,
        "lift": lifts,
        "gain": reached,
        "cumulative_lift": reached * 10 / tenths,
    }
    columns: dict[str, Kind] = {"Tenth": "count", "Positives": "count", "Lift": "decimal"}
    columns |= {"Positives reached so far": "percent", "Lift so far": "decimal"}
    rows = list(zip(*(values.tolist() for values in figures.values()), strict=True))
    text = (
        f"The top tenth of the cases holds {percent(reached[0])} of the positives: "
        f"{decimal(lifts[0], 1)} times as many as a tenth picked at random."
    )
    notes = [
        f"Each tenth is {count(round(sweep.total / 10))} cases{terms.at_share(answer.analysis)}; "
        "tied scores are "
        f"shared out evenly. KS is {decimal(gap)}: "
        "the widest gap between the shares of positives and of other "
        "cases that any threshold flags."
    ]
    return Section(
        "Gains and lift",
        finding(text),
        notes,
        [Listing.of("Lift by decile", columns, rows)],
        lambda: {"Gains": charts.gains_curve(sweep), "Lift by decile": charts.lift_bars(lifts)},
        {"deciles": [dict(zip(figures, row, strict=True)) for row in rows]},
    )
