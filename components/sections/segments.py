"""A threshold for each segment, field or label, and what that gains."""

from dataclasses import asdict
from typing import Any

from cutline.components.sections.section import Section, finding
from cutline.components.words import advice, terms
from cutline.components.words.advice import Advice
from cutline.components.words.formats import count, money, named, percent, typed_percent
from cutline.components.words.tables import Kind, Listing
from cutline.metrics.answer import Answer
from cutline.metrics.decimals import threshold_text
from cutline.metrics.errors import counted
from cutline.metrics.rules import Rule
from cutline.metrics.segments import SegmentThresholds, each_part
from cutline.metrics.sweep import Point

_BASES = {
    "safe": "its own, safe",
    "observed": "its own, from this file",
    "shared": "shared; not assured here",
    "small": "shared: too few cases",
    "off": "none meets the target",
}


def each_what(column: str | None) -> str:
    return "label" if column is None else named(column)


def _outcome(answer: Answer, point: Point) -> str:
    words = terms.terms_for(answer.analysis)
    if point.error_rate is None and not point.hits + point.errors:
        return "nothing is accepted"
    return words.combined.format(
        recall=percent(point.recall), coverage=percent(point.coverage), error=percent(point.error_rate)
    )


def _against_one(answer: Answer, tuned: SegmentThresholds) -> str:
    if tuned.single is None:
        return "No one threshold for all meets the target."
    one = answer.but_with_one_threshold()
    text = (
        f"With the one threshold {threshold_text(tuned.single.threshold)}, {_outcome(answer, tuned.single)}."
    )
    if one.cost and answer.cost:
        gap = one.cost.cost - answer.cost.cost
        text += f" That costs {money(abs(gap))} {'more' if gap >= 0 else 'less'} per 1,000 cases."
    return text


def _how_sure(answer: Answer, tuned: SegmentThresholds) -> str:
    target, safe = tuned.target, sum(one.basis == "safe" for one in tuned.groups)
    if not target.kind.assurance:
        return "These figures are fitted to this file, so expect a little less of new cases."
    if not safe:
        return f"Nothing is assured on new cases: {tuned.caveat or 'there are too few cases to tell'}."
    promise = (
        f"It {advice.what_it_does(target)} on new cases too, "
        f"with {typed_percent(target.confidence)} confidence"
    )
    if answer.cases.by_row is not answer.cases:
        return f"{promise}, counting whole {answer.analysis.noun}s."
    where = (
        "in each" if safe == len(tuned.groups) else f"in the {safe:,} of {len(tuned.groups):,} marked safe"
    )
    return f"{promise}, {where}, {'all together' if tuned.together else 'taken one at a time'}."


def _unseen(rule: Rule) -> str:
    if rule.column is None:
        return ""
    gets = (
        "is never accepted"
        if rule.shared is None
        else f"gets the shared threshold, {threshold_text(rule.shared)}"
    )
    return f"Any other value of {named(rule.column)}, such as one that is new next month, {gets}."


def _listing(answer: Answer, column: str | None, rows: list[tuple[str, float, Point | None, str]]) -> Listing:
    words = terms.terms_for(answer.analysis)
    columns: dict[str, Kind] = {"Label" if column is None else "Segment": "text", "Cases": "count"}
    columns |= {"Threshold": "threshold", "Which": "text"}
    columns |= dict.fromkeys((words.recall.plain, words.error.plain, words.coverage.plain), "percent")

    def cells(label: str, cases: float, point: Point | None, which: str) -> list[Any]:
        if point is None:
            return [label, cases, None, which, 0, None, 0]
        return [label, cases, point.threshold, which, point.recall, point.error_rate, point.coverage]

    return Listing.of("Segment thresholds", columns, (cells(*row) for row in rows))


def tuned_thresholds(answer: Answer) -> Section | None:
    if (tuned := answer.segment_thresholds) is None:
        return None
    what, has_any = each_what(tuned.column), any(one.point for one in tuned.groups)
    said = Advice("bad", f"No threshold {advice.what_it_does(tuned.target)}, for any {what}.")
    if has_any:
        headline = f"With a threshold for each {what}, {_outcome(answer, tuned.combined)}."
        tone: Any = "plain" if not tuned.target.kind.assurance else "good" if tuned.assured else "unsure"
        said = Advice(tone, headline, f"{_how_sure(answer, tuned)} {_against_one(answer, tuned)}")
    rows = [(one.label, one.cases, one.point, _BASES[one.basis]) for one in tuned.groups]
    record = {"each": asdict(tuned)}
    if tuned.column is None:
        record["each_class"] = {"classes": record["each"]["groups"], "together": tuned.together}
    listing = _listing(answer, tuned.column, rows)
    return Section(
        f"A threshold for each {what}",
        said,
        [_unseen(tuned.rule)],
        [listing],
        dict,
        record,
        not tuned.met,
        True,
    )


def saved_thresholds(answer: Answer) -> Section | None:
    if (rule := answer.question.rule) is None or answer.point is None:
        return None
    rows = []
    for label, part in zip(
        *each_part(answer.cases.by_row.analysis, answer.segments(rule.column)), strict=True
    ):
        cut = rule.thresholds.get(label, rule.shared)
        which = "its own" if label in rule.thresholds else "shared"
        rows.append((label, part.total, None if cut is None else part.sweep.at(cut), which))
    text = (
        f"With the decision’s threshold for each {each_what(rule.column)}, {_outcome(answer, answer.point)}."
    )
    shared = [cases for _, cases, _, which in rows if which == "shared"]
    notes = [
        f"{counted(len(shared), 'segment')}, with {count(sum(shared))} cases, fall back on the shared one."
    ]
    return Section(
        "Its thresholds",
        finding(text),
        notes * bool(shared),
        [_listing(answer, rule.column, rows)],
        leads=True,
    )


def offer(answer: Answer) -> str | None:
    """In one sentence, where the thresholds asked for would gain enough over the one to be worth a look."""
    tuned = answer.segment_thresholds
    if tuned is None or not tuned.met or tuned.combined.recall is None:
        return None
    if any(one.basis == "observed" for one in tuned.groups) and tuned.target.kind.assurance:
        return None
    what, words = each_what(tuned.column), terms.terms_for(answer.analysis)
    single = answer.but_with_one_threshold()
    if tuned.target.goal == "cost" and single.cost and answer.cost:
        saved = 1 - answer.cost.cost / (single.cost.cost or 1)
        return (
            f"A threshold for each {what} would cost {percent(saved, 0)} less on this file."
            if saved >= 0.03
            else None
        )
    before = (tuned.single and getattr(tuned.single, words.gain[0])) or 0
    after = getattr(tuned.combined, words.gain[0])
    if tuned.target.kind.buys == ("error_rate",) or not tuned.target.kind.limit or after - before < 0.03:
        return None
    return (
        f"A threshold for each {what} would {words.gain[1].format(percent(after, 0))}, "
        f"against {percent(before, 0)} now."
    )
