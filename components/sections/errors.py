"""Where the classifier fails."""

from dataclasses import asdict

import numpy as np

from cutline.components.charts.diagnosis import reliability
from cutline.components.charts.matrix import confusion_matrix, matrix_title
from cutline.components.sections.section import Section, finding
from cutline.components.words import findings, tables, terms
from cutline.components.words.formats import count, count_of, named
from cutline.metrics.answer import Answer
from cutline.metrics.calibration import Fault, calibration, can_calibrate, faults
from cutline.metrics.mistakes import confused_pairs

_MOST_CLASSES = 20
_ONLY_LABELLED = " That is among the labelled cases only: mistakes among the others are unknown."


def has_one_label(answer: Answer) -> bool:
    return answer.analysis.multilabel is None and not answer.analysis.is_classless


def confusions(answer: Answer) -> Section:
    confusion = answer.report.confusion
    assert confusion is not None
    pairs, title = confused_pairs(confusion, 100), matrix_title(confusion, _MOST_CLASSES)
    return Section(
        "Confusions",
        finding(findings.on_confusions(pairs) + _ONLY_LABELLED * (not confusion.is_fair)),
        [terms.standpoint(answer)],
        [tables.confused_table(pairs)] if pairs else [],
        lambda: {title: confusion_matrix(confusion, answer.analysis.positive, most=_MOST_CLASSES)},
        {"confused_pairs": [asdict(pair) for pair in pairs]},
    )


def weakest_labels(answer: Answer) -> Section:
    listing = tables.label_mistake_table(answer.report)
    label, missed, wrong = listing.frame.iloc[0, :3]
    text = (
        f"{named(label)} has the most mistakes: "
        f"missed {count_of(missed, 'time')}, and given wrongly {count(wrong)}."
    )
    return Section("Weakest labels", finding(text), [terms.standpoint(answer)], [listing])


def _faults(answer: Answer) -> list[Fault]:
    key = "faults", answer.max_error, answer.question.positive_share
    return answer.remember(key, lambda: faults(answer.analysis, answer.max_error))


def has_something_on_scores(answer: Answer) -> bool:
    return answer.analysis.has_threshold and (can_calibrate(answer.analysis) or bool(_faults(answer)))


def scores(answer: Answer) -> Section:
    found = answer.remember(
        ("calibration", answer.question.positive_share), lambda: calibration(answer.analysis)
    )
    problems = list(map(findings.on_fault, _faults(answer)))
    record = {"faults": [asdict(one) for one in _faults(answer)]}
    if found is None:
        why = "There is no reliability diagram: that needs a fair sample of cases, each with a probability."
        return Section("Scores", finding(problems[0]), [*problems[1:], why], record=record)
    none = "No tie at the top, error floor or confident mistakes stand in the way of your error target."
    return Section(
        "Scores",
        finding(findings.on_calibration(found)),
        [*(problems or [none]), findings.on_proper_scores(found)],
        figures=lambda: {"Reliability: the score against what happened": reliability(found)},
        record=record
        | {"calibration": {name: np.asarray(value).tolist() for name, value in vars(found).items()}},
    )
