"""Sentences about targets and decisions."""

from dataclasses import dataclass, replace
from typing import Literal

from cutline.components.words.formats import (
    count,
    decimal,
    money,
    named,
    percent,
    percents_apart,
    span,
    typed_percent,
)
from cutline.components.words.terms import BY_MODE, terms_for
from cutline.metrics.analysis import Analysis
from cutline.metrics.answer import Answer
from cutline.metrics.checking import Check, Part
from cutline.metrics.decimals import threshold_text
from cutline.metrics.errors import counted
from cutline.metrics.left_out import BIASED, WAY_OUT
from cutline.metrics.per_class import ClassThresholds
from cutline.metrics.production import CostEstimate, Forecast
from cutline.metrics.sweep import Point
from cutline.metrics.targets import Target
from cutline.metrics.tuning import Tuning

Tone = Literal["good", "unsure", "bad", "plain"]


@dataclass(frozen=True)
class Advice:
    tone: Tone
    headline: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.headline} {self.detail}".strip()


def amount_of(target: Target) -> str:
    """The target's number, as it is typed."""
    if target.kind.unit == "cases":
        return count(target.value) + (f" of {count(target.volume)} cases" if target.volume else "")
    return typed_percent(target.value) if target.kind.unit == "share" else f"{target.value:g}"


def what_it_does(target: Target) -> str:
    phrase = target.kind.does.format(amount_of(target))
    return phrase + (f" at {typed_percent(target.positive_share)} positives" if target.positive_share else "")


def _gives(point: Point, tuning: Tuning) -> str:
    if point.error_rate is None:
        return "accepts nothing"
    if point.recall is None and point.specificity is None:  # the labels tell only the error rate
        return (
            f"accepts {percent(point.coverage)} of cases, with an error rate of {percent(point.error_rate)}"
        )
    phrases = {
        "recall": BY_MODE[tuning.mode].achieves.format(percent(point.recall)),
        "error_rate": f"has an error rate of {percent(point.error_rate)}",
    }
    return " and ".join(phrases[figure] for figure in tuning.target.kind.buys)


def on_missed_target(target: Target) -> str:
    return f"This threshold is not one that {what_it_does(target)}, even on this file."


def on_question(answer: Answer) -> Advice:
    if answer.tuning is None:
        return Advice("unsure", "The least cost needs your prices.", "Enter them under Costs, below.")
    # The first screen names one threshold. The observed one is under "Other thresholds".
    said = on_target(replace(answer.tuning, observed=answer.tuning.recommended))
    if answer.question.is_suggestion:
        return replace(said, detail=f"{said.detail} The target is only a suggestion: set your own.")
    return said


def on_target(tuning: Tuning) -> Advice:
    target, observed, safe = tuning.target, tuning.observed, tuning.safe
    does = what_it_does(target)
    if observed is None and tuning.caveat == BIASED:
        what = "Recall is unknown" if target.kind.needs_recall else "The error rate is unknown"
        return Advice("bad", f"{what}, so no threshold can be given.", f"{BIASED.capitalize()}. {WAY_OUT}")
    if observed is None:
        floor = tuning.lowest_error_rate
        detail = (
            "Even accepting every case falls short." if target.goal in ("min_recall", "min_coverage") else ""
        )
        if target.goal == "max_error" and floor is not None:
            detail = f"The error rate never falls below {percents_apart(floor, target.value)[0]}."
        return Advice("bad", f"No threshold {does}.", detail)
    seen = threshold_text(observed.threshold)
    # At another share of positives the figures are worked out, and are not the file's own.
    here = "On this file" if target.positive_share is None else "Going by this file"
    if not target.kind.assurance:
        saving = f" {on_cost(tuning.bill)}" if tuning.bill else ""
        return Advice(
            "plain", f"A threshold of {seen} {does}.", f"{here}, it {_gives(observed, tuning)}.{saving}"
        )
    if safe is not None:
        detail = (
            f"It {does} on new cases too, with {typed_percent(target.confidence)} confidence, "
            f"and {_gives(safe, tuning)}."
        )
        if safe.threshold != observed.threshold:
            detail += f" {here}, {seen} {_gives(observed, tuning)}, but leaves no room for chance."
        if tuning.mode == "automate" and safe.coverage == 1:
            return Advice("good", "Accepting everything is safe.", detail)
        return Advice("good", f"A threshold of {threshold_text(safe.threshold)} is safe.", detail)
    why = tuning.caveat or f"there are too few {'independent ' * tuning.in_units}cases to tell"
    detail = f"{here}, {seen} {does} and {_gives(observed, tuning)}. New cases may do worse: {why}."
    if tuning.more_cases:
        detail += f" It would take about {count(tuning.more_cases)} more labelled cases"
        detail += ", of new customers, documents or the like." if tuning.in_units else "."
    elif tuning.caveat is None:
        detail += " The target leaves no margin, so more cases are unlikely to help."
    return Advice("unsure", "Not assured.", detail)


def on_cost(bill: CostEstimate) -> str:
    change = f"{money(abs(bill.saving))} {'less' if bill.saving >= 0 else 'more'} than"
    return (
        f"That costs {money(bill.cost)} per 1,000 cases, "
        f"{change} the {money(bill.doing_nothing)} of doing nothing."
    )


def on_forecast(forecast: Forecast, analysis: Analysis) -> str:
    def about(cases: float) -> str:
        return decimal(cases, 0 if cases >= 10 or not cases else 1)

    missed = "" if forecast.missed is None else f", {about(forecast.missed)} missed"
    return (
        f"In {count(forecast.volume)} cases, "
        f"expect about {about(forecast.reviews)} {terms_for(analysis).reviews}, "
        f"{about(forecast.false_alarms)} {terms_for(analysis).errors}{missed}, "
        f"and an error rate of {percent(forecast.error_rate)}."
    )


def on_class_thresholds(tuned: ClassThresholds, analysis: Analysis) -> Advice:
    limit, cuts = typed_percent(tuned.target.value), tuned.recommended
    outcome = tuned.safe if tuned.assured else tuned.observed
    if not cuts:
        return Advice("bad", f"No class can be kept under {limit} errors, at any threshold.")
    if analysis.mode == "flag":
        rules = [
            f"{named(row.label)} at or {'above' if row.direction > 0 else 'below'} "
            f"{threshold_text(cuts[row.label])}"
            for row in tuned.classes
            if row.label in cuts
        ]
        headline = f"Answer {' and '.join(rules)}; a person sees the other {percent(1 - outcome.coverage)}."
        detail = ""
        if outcome.positives_passed:
            detail = (
                f"{percent(outcome.positives_passed)} of the real {named(analysis.positive or '')} cases "
                "get the other answer, and nobody sees them. "
            )
    else:
        headline = (
            f"With its own threshold for each class, {percent(outcome.coverage)} of cases are automated."
        )
        detail = (
            f"{len(cuts)} of {len(tuned.classes)} classes get one, and the others always go to a person. "
        )
        if tuned.shared and tuned.shared_threshold is not None:
            detail += (
                f"The one threshold {threshold_text(tuned.shared_threshold)} automates "
                f"{percent(tuned.shared.coverage)}, "
                f"and leaves {counted(len(tuned.over_target), 'class', 'classes')} over {limit} errors. "
            )
    if not tuned.assured:
        why = tuned.caveat or "no class has enough cases"
        return Advice(
            "unsure",
            headline,
            f"{detail}Each stays under {limit} errors on this file, but is not assured: {why}.",
        )
    scope = "for all classes together" if tuned.together else "for each class by itself, not for all together"
    detail += (
        f"Errors stay under {limit} on new cases with {typed_percent(tuned.target.confidence)} confidence, "
        f"{scope}."
    )
    if tuned.observed.coverage > outcome.coverage:
        detail += f" With no assurance, {percent(tuned.observed.coverage)} could be automated."
    return Advice("good", headline, detail)


_VERDICTS: dict[str, tuple[Tone, str]] = {
    "holds": ("good", "The decision holds."),
    "too close to call": ("unsure", "Too close to call."),
    "broken": ("bad", "The decision is broken, beyond chance."),
}


def on_check(check: Check) -> Advice:
    parts = [check] if check.where else [part for part in check.parts if not part.where] or [check]
    said = [_on_part(part, alone=len(parts) == 1) for part in parts]
    if check.positive_share:
        said.append(f"That is where {typed_percent(check.positive_share)} of cases are positive, as decided.")
    for part in check.worse:
        found, was = percents_apart(part.found, part.promised)
        said.append(f"The {_measure(part)} was not promised, but has gone from {was} to {found}.")
    return Advice(*_VERDICTS[check.verdict], " ".join(said))


def _measure(part: Part) -> str:
    name, worst = part.measure.replace("_", " "), "highest" if part.measure == "error_rate" else "lowest"
    return f"{worst} {name} for {part.where}" if part.where else name


def _on_part(part: Part, *, alone: bool) -> str:
    if part.unknown:
        return f"The {_measure(part)} is unknown: {part.unknown}."
    if part.found is None:
        return f"No case here shows the {_measure(part).removeprefix('highest ').removeprefix('lowest ')}."
    found, promised = percents_apart(part.found, part.promised)
    sure = f" (95% range {span(*part.interval)})" if part.interval else ""
    if part.promised is None:
        return f"The {_measure(part)} is {found}{sure}, and the decision has none to set it against."
    points = f"{part.margin * 100:g} points"
    verdict = {
        "holds": f", and is shown to be no more than {points} worse"
        if part.margin
        else ", which holds" * (not alone),
        "too close to call": f", and could be more than {points} worse" if part.margin else "",
        "broken": "" if alone else ", which is worse beyond chance",
    }[part.verdict]
    return f"The {_measure(part)} is {found}{sure}, against the decision’s {promised}{verdict}."
