"""What the page's script needs to answer “what if” with no Python: tuner/choice.js reads it."""

from dataclasses import asdict, replace
from typing import Any

from cutline.components.charts.axes import error_axis
from cutline.components.charts.curves import page_figures, tolerated_zone
from cutline.components.tuner.table import constants, stop_table, totals
from cutline.components.words import what_if as words
from cutline.components.words.formats import count, fill, money, typed_percent
from cutline.components.words.terms import AT_SHARE, accepts_everything, goal_words, prices_for, terms_for
from cutline.metrics.analysis import Analysis
from cutline.metrics.answer import Answer
from cutline.metrics.arrays import Floats
from cutline.metrics.checking import counts_at_each
from cutline.metrics.decimals import threshold_text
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
        "figures": page_figures(analysis, thresholds),
    }


def _short(steps: list[list[float]]) -> list[list[float]]:
    """Sums of weights have long decimals, which pack badly. The class table shows three or four digits."""
    return [[float(f"{step:.5g}") if step % 1 else int(step) for step in row] for row in steps]


def _takes_a_share(own: Analysis) -> bool:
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
    return {
        "views": [view_of(own, one, ladder.stops) for one in dict.fromkeys([own, asked.analysis])],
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
            "nothing": terms.doing_nothing,
            **words.PHRASES,
        },
    }


def brief_context(asked: Answer, data: dict[str, Any]) -> dict[str, Any]:
    """The top of the page as it was sent, for a reader whose mail app runs no script."""
    analysis, question, point = asked.analysis, asked.question, asked.point
    goal, pick, origin = data["goals"][question.goal], data["opening"]["pick"], origin_of(asked)
    volume = question.volume or analysis.total
    value = words.value_text(question.value, goal["unit"])
    if goal["unit"] == "cases":
        value = fill(words.PHRASES["ofVolume"], {"value": value, "volume": count(volume)})
    picked = {"threshold": threshold_text(pick["threshold"] or 0)}
    picks_all = pick["threshold"] is not None and accepts_everything(analysis, pick["threshold"])
    values = {
        "threshold": threshold_text(point.threshold) if point else "",
        "recommended": words.PHRASES["noThreshold"]
        if picks_all
        else fill(words.PHRASES["threshold"], picked),
        "does": fill(goal["does"], constants(analysis) | {"value": value}),
        "why": pick["why"],
        "confidence": typed_percent(question.confidence),
    }
    verdict, is_chosen = words.VERDICTS[pick["verdict"]], not question.is_suggestion
    leads = origin == "recommended" or (pick["threshold"] is None and is_chosen and origin != "proposed")
    misses = is_chosen and pick["threshold"] is not None and not asked.meets_target
    detail = verdict["detail"] if leads else f"{words.PHRASES['misses'] * misses} {verdict['aside']}"
    headline = words.HEADLINES["everything" if origin == "recommended" and picks_all else origin]
    expected, bill = asked.forecast, asked.cost
    card = {
        "tone": verdict["tone"] if leads else "unsure" if misses else "plain",
        "badge": verdict["badge"] * leads,
        "headline": fill((leads and verdict.get("headline")) or headline, values),
        "detail": f"{fill(detail, values).strip()} {words.PHRASES['suggestion'] * (not is_chosen)}".strip(),
    }
    outcomes = expected and {
        "hits": expected.hits,
        "errors": expected.false_alarms,
        "accepted": expected.hits + expected.false_alarms,
        "missed": expected.missed,
        "reviews": expected.reviews,
    }
    money_texts = None
    if bill:
        change = words.PHRASES["saves" if bill.saving >= 0 else "loses"]
        saving = {"saving": money(abs(bill.saving) * volume / 1000), "nothing": data["words"]["nothing"]}
        money_texts = money(bill.cost * volume / 1000), fill(change, saving)
    prices = prices_for(analysis)
    if question.costs and question.costs.miss:
        prices.setdefault("miss", "A miss costs")
    own = asked.cases.analysis
    return {
        "counts_work": own.recall_is_known,
        "card": card,
        "volume": count(volume),
        "outcomes": outcomes,
        "bill": money_texts,
        "goals": data["goals"],
        "prices": prices,
        "own_share": own.sweep.recall_base / own.total if _takes_a_share(own) else None,
    }
