"""Views of a decision: whether it holds, and its thresholds where it has several."""

from dataclasses import asdict

from cutline.components.sections.section import Section, finding
from cutline.components.words import advice, tables
from cutline.components.words.advice import Advice
from cutline.components.words.formats import percent, percents_apart
from cutline.components.words.tables import Kind, Listing
from cutline.components.words.terms import terms_for
from cutline.metrics.answer import Answer
from cutline.metrics.arrays import share
from cutline.metrics.drift import Drift


def check(answer: Answer) -> Section | None:
    if (found := answer.check) is None:
        return None
    record = {"decision_check": asdict(found)}
    return Section(
        "The saved decision",
        advice.on_check(found),
        record=record,
        fails=found.verdict == "broken",
        leads=True,
    )


def class_thresholds(answer: Answer) -> Section | None:
    if (tuned := answer.class_thresholds) is None:
        return None
    return Section(
        terms_for(answer.analysis).each_class,
        advice.on_class_thresholds(tuned, answer.analysis),
        tables=[tables.class_threshold_table(tuned)],
        record={"each_class": asdict(tuned)},
        fails=not tuned.assured,
        leads=True,
    )


def saved_thresholds(answer: Answer) -> Section | None:
    if answer.question.class_thresholds is None:
        return None
    cuts, report = dict(answer.question.class_thresholds), answer.report
    columns: dict[str, Kind] = {
        "Class": "text",
        "Threshold": "threshold",
        "Answered": "count",
        "Error rate": "percent",
    }
    rows = [
        (row.label, cuts.get(row.label), row.predicted, share(row.predicted - row.right, row.predicted))
        for row in report.classes
    ]
    answered = report.counts.predicted.sum()
    text = (
        "With the decision’s threshold for each class, "
        f"{percent(answered / report.total)} of cases get an answer, "
        f"{percent(share(answered - report.right, answered))} of those are wrong, "
        "and the rest go to a person."
    )
    return Section(
        "Its thresholds", finding(text), tables=[Listing.of("Class thresholds", columns, rows)], leads=True
    )


def on_drift(found: Drift) -> Advice:
    moved = {True: "which is a change beyond chance", False: "which could be chance"}
    share = f"The decision acts on {percent(found.accepted_now)} of these cases"
    if found.accepted_moved is not None:
        now, before = percents_apart(found.accepted_now, found.accepted_before)
        share = f"The decision acts on {now} of these cases, against {before} when it was made, "
        share += moved[found.accepted_moved]
    scores = "Its file holds nothing to set that against: save it again from labelled cases."
    if found.scores_moved is not None and found.score_gap is not None:
        scores = f"The scores have shifted by up to {found.score_gap * 100:.1f} points of rank, "
        scores += f"{moved[found.scores_moved]}."
    headline = {"moved": "The cases have moved.", "not seen to move": "No sign of a move.", "unknown": ""}
    blind = "With no true classes, this says nothing of errors: label a random sample to check those."
    return Advice(
        "unsure" if found.verdict == "moved" else "plain",
        headline[found.verdict],
        f"{share}. {scores} {blind}",
    )
