"""The figures by amount, where each case has one."""

import numpy as np

from cutline.components.charts.screening import money_curve
from cutline.components.charts.style import Figure
from cutline.components.sections.section import Section, finding
from cutline.components.tuner.table import money_texts
from cutline.components.words import terms
from cutline.components.words.formats import fill, money
from cutline.components.words.tables import Kind, Listing
from cutline.metrics.answer import Answer
from cutline.metrics.arrays import Floats
from cutline.metrics.production import cost_per_1000


def by_amount(answer: Answer) -> Section | None:
    (acting, threshold), point = answer.acting, answer.point
    if not acting.has_threshold or (amounts := acting.sweep.money) is None or threshold is None or not point:
        return None
    if point.amount_recall is None:
        return None
    words, at = terms.terms_for(acting), amounts.at_each([threshold])
    caught, missed, wrong = (one.item() for one in (at.hits, acting.missed(at), at.errors))
    figures = {"caught": caught, "missed": missed, "wrongly_accepted": wrong, "at_stake": amounts.recall_base}
    text = fill(
        words.money, {name: one for name, (one,) in money_texts(acting, np.array([threshold])).items()}
    )
    notes, saved = [terms.standpoint(answer)], None
    if cost := answer.cost:
        saved = cost.saving * acting.total / 1000
        notes.append(f"At your prices it saves {money(saved)} on these cases.")

    def drawn() -> dict[str, Figure]:
        if answer.has_several_thresholds:
            return {}
        curve = money_curve(acting.sweep, amounts, answer.stops(400), point.threshold, words.recall.plain)
        return {"Money and cases at each threshold": curve}

    return Section("Money", finding(text), notes, (), drawn, {"amounts": figures | {"saved": saved}})


def with_money(listing: Listing, answer: Answer, thresholds: Floats) -> Listing:
    """A table with a row for each of these thresholds, with what each means in money."""
    analysis, costs = answer.analysis, answer.question.costs
    if (amounts := analysis.sweep.money) is None:
        return listing
    curve = amounts.at_each(thresholds)
    columns = {"Money caught": curve.hits, "Money missed": analysis.missed(curve)}
    if costs is not None:
        cost = cost_per_1000(
            analysis, analysis.sweep.at_each([*thresholds, analysis.sweep.above_all()]), costs
        )
        columns["Money saved"] = (cost[-1] - cost[:-1]) * analysis.total / 1000
    kinds: list[Kind] = ["count"] * len(columns)
    return Listing(listing.title, listing.frame.assign(**columns), (*listing.kinds, *kinds))
