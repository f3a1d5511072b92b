"""Views of a decision: whether it holds, and its thresholds where it has several."""

from dataclasses import asdict

from cutline.components.sections.section import Section, finding
from cutline.components.words import advice, tables
from cutline.components.words.formats import percent
from cutline.components.words.tables import Kind, Listing
from cutline.components.words.terms import terms_for
from cutline.metrics.answer import Answer
from cutline.metrics.arrays import share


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
        f"With the decision’s threshold for each class, {percent(answered / report.total)} of cases get an answer, "
        f"{percent(share(answered - report.right, answered))} of those are wrong, and the rest go to a person."
    )
    return Section(
        "Its thresholds", finding(text), tables=[Listing.of("Class thresholds", columns, rows)], leads=True
    )
