"""What the page's script needs to answer “what if” with no Python: tuner/choice.js reads it."""

from dataclasses import asdict, replace
from typing import Any

from cutline.components.charts.axes import error_axis
from cutline.components.charts.curves import page_figures, tolerated_zone
from cutline.components.sections.documents import has_documents
from cutline.components.tuner.table import constants, stop_table, totals
from cutline.components.words import what_if as words
from cutline.components.words.formats import percent, typed_percent
from cutline.components.words.terms import AT_SHARE, goal_words, terms_for
from cutline.metrics.analysis import Analysis
from cutline.metrics.answer import Answer
from cutline.metrics.arrays import Floats
from cutline.metrics.checking import counts_at_each
from cutline.metrics.goals import GOALS
from cutline.metrics.ladder import Ladder
from cutline.metrics.production import lost
from cutline.metrics.tuning import Tuning, suggested_max_error


def with_a_goal(answer: Answer) -> Answer:
    """Where the sender set no target, the reader starts from a suggested one, as in the dashboard."""
    if answer.question.goal is not None:
        return answer
    limit = suggested_max_error(answer.cases.analysis, answer.question.positive_share)
    return answer.but(goal="max_error", value=limit, is_suggestion=True)


def origin_of(asked: Answer) -> words.Origin:
    """Why the page opens at the threshold that it does."""
    best = asked.tuning and asked.tuning.recommended
    if asked.threshold is None:
        return "start" if asked.point else "own"
    return "recommended" if best and best.threshold == asked.threshold else "proposed"


def pick_of(tuning: Tuning | None) -> dict[str, Any]:
    verdict, why = words.verdict_of(tuning) if tuning else ("unpriced", "")
    best = tuning and tuning.recommended
    return {"verdict": verdict, "why": why, "threshold": best.threshold if best else None}


def view_of(own: Analysis, analysis: Analysis, thresholds: Floats) -> dict[str, Any]:
    """The counts, texts and charts at one share of positives."""
    curve = analysis.sweep.at_each(thresholds)
    work = {"reviews": analysis.reviews(curve).tolist(), "missed": analysis.missed(curve).tolist()}
    if amounts := analysis.sweep.money:
        work |= {"moneyMissed": lost(analysis, curve).tolist(), "moneyAtStake": amounts.recall_base}
        work["moneyCaught"] = amounts.at_each(thresholds).hits.tolist()
    if (bias := analysis.sweep.bias) is not None:
        work["unjudged"] = (curve.thresholds <= bias.floor).tolist()
    stops = stop_table(analysis, thresholds, with_report=True) | work
    if "classSteps" in stops:
        stops["classSteps"] = {name: _short(steps) for name, steps in stops["classSteps"].items()}
    has_own = analysis.start.threshold is None
    return {
        "share": analysis.positive_share,
        "stops": stops,
        "own": stop_table(analysis, None, with_report=True) if has_own else None,
        "totals": totals(analysis),
        "decisionCounts": counts_at_each(own, thresholds, analysis.positive_share),
        "constants": constants(analysis),
        # The last stop may lie far above every score, and would only stretch the axis.
        "figures": page_figures(analysis, thresholds[: max(len(thresholds) - 1, 1)]),
    }


def _short(steps: list[list[float]]) -> list[list[float]]:
    """Sums of weights have long decimals, which pack badly. The class table shows three or four digits."""
    return [[float(f"{step:.5g}") if step % 1 else int(step) for step in row] for row in steps]


def takes_a_share(own: Analysis) -> bool:
    has_both = bool(own.sweep.hits.total and own.sweep.errors.total)
    return own.positive is not None and has_both and own.recall_is_known


def what_if_data(asked: Answer, ladder: Ladder) -> dict[str, Any]:
    own, question = asked.cases.analysis, asked.question
    sweep, terms = own.sweep, terms_for(own)
    goals = {}
    for name, tunings in ladder.rungs.items():
        goal, (prompt, does) = GOALS[name], goal_words(own, name)
        goals[name] = {
            "prompt": prompt,
            "does": does,
            "unit": goal.unit,
            "usual": goal.usual,
            "isAssurable": goal.assurance is not None,
            "atAnyShare": bool(goal.assurance and goal.assurance.at_any_share),
            "rungs": [
                pick_of(one) | {"value": one.target.value, "text": typed_percent(one.target.value)}
                for one in tunings
            ],
        }
    holds_all = len(sweep.scores) <= len(ladder.stops) and sweep.ceilings is None
    # Of this decision, the script replaces only what the reader can change.
    at_a_stop = replace(question.with_one_threshold(ladder.stops.item(0)), goal=None)
    decision = replace(asked, question=at_a_stop).decision
    views = [view_of(own, one, ladder.stops) for one in dict.fromkeys([own, asked.analysis])]
    adds_wholes = own.is_classless and has_documents(asked) and asked.cases.by_row is asked.cases
    if adds_wholes:
        whole = asked.cases.wholes.analysis.sweep.at_each(ladder.stops)
        rates = {"whole_through": whole.coverage, "whole_error": whole.error_rate}
        views[0]["stops"]["texts"] |= {name: list(map(percent, one.tolist())) for name, one in rates.items()}
    return {
        "views": views,
        "wholeNoun": asked.cases.unit_noun if adds_wholes else None,
        "scores": [float(str(score)) for score in sweep.scores] if holds_all else None,
        "hasFairLabels": own.recall_is_known,
        "positiveCode": own.code,
        "goals": goals,
        "sent": {
            "goal": question.goal,
            "value": question.value,
            "share": question.positive_share,
            "volume": question.volume,
            "costs": question.costs and asdict(question.costs),
            "isSuggestion": question.is_suggestion,
        },
        "opening": {
            "origin": origin_of(asked),
            "threshold": asked.point and asked.point.threshold,
            "pick": pick_of(asked.tuning),
        },
        "confidence": question.confidence,
        "decision": decision and decision.to_dict(),
        "errorAxis": error_axis("", 1),
        "zone": tolerated_zone(1, "{limit}"),
        "words": {
            "atShare": AT_SHARE,
            "verdicts": words.VERDICTS,
            "headlines": words.HEADLINES,
            "confidence": typed_percent(question.confidence),
            "cases": words.cases_of(own),
            "money": terms.money,
            "nothing": terms.doing_nothing,
            **words.PHRASES,
        },
    }
