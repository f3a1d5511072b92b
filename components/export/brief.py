"""The top of the page as it was sent. It stands where no script runs, as in a phone's mail app."""

import base64
from typing import Any

from cutline.components.charts.curves import inverted_precision
from cutline.components.charts.sketch import sketch_of
from cutline.components.export.records import decision_file
from cutline.components.export.what_if import origin_of, takes_a_share
from cutline.components.tuner.table import constants
from cutline.components.words import what_if as words
from cutline.components.words.formats import count, fill, money, percent, typed_percent
from cutline.components.words.terms import accepts_everything, prices_for, terms_for
from cutline.metrics.answer import Answer
from cutline.metrics.decimals import threshold_text
from cutline.metrics.stops import choose_stops

_SKETCH_STOPS = 250


def brief_context(asked: Answer, data: dict[str, Any]) -> dict[str, Any]:
    """For one threshold. `data` is what the script gets."""
    own, question = asked.cases.analysis, asked.question
    prices = prices_for(asked.analysis)
    if question.costs and question.costs.miss:
        prices.setdefault("miss", "A miss costs")
    return _what_it_buys(asked) | {
        "card": _card(asked, data["goals"][question.goal], data["opening"]["pick"]),
        "sketch": sketch_of(data["views"][-1]["figures"]["inverted"], asked.point, _error_limit(asked)),
        "goals": data["goals"],
        "prices": prices,
        "own_share": own.sweep.recall_base / own.total if takes_a_share(own) else None,
        "whole_noun": data["wholeNoun"],
    }


def several_context(answer: Answer) -> dict[str, Any]:
    """For several thresholds, which the reader cannot move: what they give together, and their file."""
    sketch, decision = None, answer.decision
    acting, threshold = answer.acting
    if answer.forecast and threshold is not None:
        figure = inverted_precision(answer.analysis, choose_stops(answer.analysis.sweep, _SKETCH_STOPS))
        sketch = sketch_of(figure, acting.sweep.at(threshold), _error_limit(answer))
    stored = base64.b64encode(decision_file(decision)).decode() if decision else ""
    return _what_it_buys(answer) | {"terms": terms_for(answer.analysis), "sketch": sketch, "decision": stored}


def _error_limit(answer: Answer) -> float | None:
    return answer.question.value if answer.question.goal == "max_error" else None


def _card(asked: Answer, goal: dict[str, Any], pick: dict[str, Any]) -> dict[str, str]:
    """`Brief.show` in tuner/brief.js makes the same choices."""
    analysis, question, origin, phrases = asked.analysis, asked.question, origin_of(asked), words.PHRASES
    value = words.value_text(question.value, goal["unit"])
    if goal["unit"] == "cases":
        volume = count(question.volume or analysis.total)
        value = fill(
            phrases["ofVolume"], {"value": value, "volume": volume, "cases": words.cases_of(analysis)}
        )
    has_pick, is_chosen = pick["threshold"] is not None, not question.is_suggestion
    picked = {"threshold": threshold_text(pick["threshold"] or 0)}
    picks_all = has_pick and accepts_everything(analysis, pick["threshold"])
    values = {
        "threshold": threshold_text(asked.point.threshold) if asked.point else "",
        "recommended": phrases["noThreshold"] if picks_all else fill(phrases["threshold"], picked),
        "does": fill(goal["does"], constants(analysis) | {"value": value}),
        "why": pick["why"],
        "confidence": typed_percent(question.confidence),
    }
    verdict = words.VERDICTS[pick["verdict"]]
    leads = origin == "recommended" or (not has_pick and is_chosen and origin != "proposed")
    misses = is_chosen and has_pick and not asked.meets_target
    detail = verdict["detail"] if leads else f"{phrases['misses'] * misses} {verdict['aside']}"
    headline = words.HEADLINES["everything" if origin == "recommended" and picks_all else origin]
    return {
        "tone": verdict["tone"] if leads else "unsure" if misses else "plain",
        "badge": verdict["badge"] * leads,
        "headline": fill((leads and verdict.get("headline")) or headline, values),
        "detail": f"{fill(detail, values).strip()} {phrases['suggestion'] * (not is_chosen)}".strip(),
    }


def _what_it_buys(answer: Answer) -> dict[str, Any]:
    analysis, expected, bill, terms = (
        answer.analysis,
        answer.forecast,
        answer.cost,
        terms_for(answer.analysis),
    )
    volume, (acting, threshold) = answer.question.volume or analysis.total, answer.acting
    context: dict[str, Any] = {"volume": count(volume), "outcomes": None, "bill": None, "amounts": ""}
    if expected:
        context["outcomes"] = {
            "hits": expected.hits,
            "errors": expected.false_alarms,
            "accepted": expected.hits + expected.false_alarms,
            "missed": expected.missed,
            "reviews": expected.reviews,
        }
    if expected and threshold is not None and (amounts := acting.sweep.money):
        at, scale = amounts.at_each([threshold]), volume / analysis.total
        sums = {"caught": at.hits.item(), "missed": acting.missed(at).item(), "at_stake": at.recall_base}
        texts = {f"money_{name}": money(amount * scale) for name, amount in sums.items()}
        context["amounts"] = fill(terms.money, texts | {"money_share": percent(at.recall.item())})
    if bill:
        saving = {"saving": money(abs(bill.saving) * volume / 1000), "nothing": terms.doing_nothing}
        change = fill(words.PHRASES["saves" if bill.saving >= 0 else "loses"], saving)
        context["bill"] = money(bill.cost * volume / 1000), change
    return context | {"counts_work": analysis.recall_is_known, "cases": words.cases_of(analysis)}
