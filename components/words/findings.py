"""The one-sentence finding that opens each view, and the report's terms in the file's own numbers."""

from collections.abc import Sequence

import numpy as np

from cutline.components.words.formats import count, count_of, decimal, named, percent, percents_apart, span
from cutline.components.words.terms import AVERAGES, terms_for
from cutline.metrics.analysis import Analysis
from cutline.metrics.areas import summary_bounds
from cutline.metrics.calibration import Calibration, Fault
from cutline.metrics.decimals import threshold_text
from cutline.metrics.errors import counted
from cutline.metrics.groups import Groups, Side
from cutline.metrics.left_out import BIASED, WAY_OUT
from cutline.metrics.mistakes import ConfusedPair, Separation
from cutline.metrics.report import Report

_SOUNDS_GOOD = 0.7
_MOST_NAMED = 3


def on_accuracy(report: Report, analysis: Analysis) -> str:
    if report.accuracy is None:
        return f"Accuracy and recall are unknown: {BIASED}. {WAY_OUT}"
    what = "get exactly their labels" if analysis.multilabel else "get the right answer"
    what = "are accepted and right" if analysis.is_classless else what
    unaided = (
        analysis.mode == "automate" and bool(report.labels) and report.counts.predicted.sum() < report.total
    )
    return (
        f"{count(report.right)} of {count(report.total)} {analysis.noun}s "
        f"{what}{' automatically' * bool(unaided)}: "
        f"an accuracy of {percent(report.accuracy)}."
    )


def on_imbalance(report: Report) -> str | None:
    """Where one class has at least 70% of two, or twice its even share of more."""
    if not report.labels:
        return None
    label, baseline = report.commonest
    classes = int((report.counts.support > 0).sum())
    accuracy, balanced = report.accuracy, report.balanced_accuracy
    if report.confusion is None or accuracy is None or classes < 2 or baseline < min(0.7, 2 / classes):
        return None
    guess = f"always answering {named(label)}, the commonest class, would score {percent(baseline)}"
    fair = f"Balanced accuracy, which counts each class alike, is {percent(balanced)}."
    if accuracy > max(balanced or 0, _SOUNDS_GOOD):
        return f"Accuracy flatters here: {guess} with no model at all. {fair}"
    return f"The classes are uneven: {guess} with no model at all. {fair}"


def report_terms(report: Report, analysis: Analysis) -> dict[str, str]:
    if report.accuracy is None:
        return {
            "Precision": "How often an answer is right. It is known where such answers were labelled.",
            "Recall": "How much of a class is found. It is unknown, since the missed cases are not labelled.",
            "Support": "How many of the labelled cases really are of the class.",
        }
    if not report.labels:
        return {}
    rows = [row for row in report.classes if row.support] or list(report.classes)
    big = max(rows, key=lambda row: row.support)
    row = next((row for row in rows if row.label == analysis.positive), big)
    name, averages = named(row.label), report.averages
    shown, rest = report.classes[:5], " + …" * (len(report.classes) > 5)
    plain = " + ".join(percent(one.precision) for one in shown) + rest
    by_size = " + ".join(f"{count(one.support)} × {percent(one.precision)}" for one in shown) + rest
    terms = {
        "Precision": (
            f"How often an answer is right. Of the {count(row.predicted)} cases answered {name}, "
            f"{count(row.right)} really are: {percent(row.precision)}."
        ),
        "Recall": (
            f"How much of a class is found. Of the {count(row.support)} cases that really are {name}, "
            f"{count(row.right)} get that answer: {percent(row.recall)}."
        ),
        "F1": (
            "Precision and recall in one number, pulled towards the lower. "
            f"For {name} it is {decimal(row.f1)}."
        ),
        "Support": f"How many cases really are of the class: {count(row.support)} for {name}.",
        AVERAGES["macro"]: (
            "Every class counts the same, however small. For precision: "
            f"({plain}) / {len(report.classes):,} = {percent(averages['macro'].precision)}."
        ),
        AVERAGES["weighted"]: (
            f"Each class counts by its support. For precision: ({by_size}) / "
            f"{count(report.counts.support.sum())} = {percent(averages['weighted'].precision)}."
        ),
        AVERAGES["micro"]: (
            f"All answers in one pool: {count(report.counts.right.sum())} of "
            f"{count(report.counts.predicted.sum())} are "
            f"right, a precision of {percent(averages['micro'].precision)}."
        ),
    }
    if "samples" in averages:
        terms[AVERAGES["samples"]] = (
            "Each case is scored on its own labels, and those scores are averaged. "
            "A case with no labels is 0/0, and counts as 0."
        )
    return terms | {
        "95% range": "The true figure, on many more cases like these, very likely lies in this range."
    }


def overall_figures(report: Report, analysis: Analysis) -> list[tuple[str, float | None, str]]:
    """Name, value, and what it means; or why it is undefined."""
    if report.accuracy is None:
        return [("Accuracy", None, f"Unknown, as is every figure that needs all cases: {BIASED}.")]
    sure = f"; 95% range {span(*interval)}" if (interval := report.accuracy_interval) else ""
    rows: list[tuple[str, float | None, str]] = [
        ("Accuracy", report.accuracy, f"The share of cases answered rightly{sure}.")
    ]

    def add(name: str, value: float | None, meaning: str, cause: str) -> None:
        rows.append((name, value, meaning if value is not None else f"Undefined: {cause}."))

    if report.confusion is not None:
        add(
            "Balanced accuracy",
            report.balanced_accuracy,
            "The mean of each class’s recall.",
            "there are no cases",
        )
        if analysis.positive is not None:
            meaning = f"The share of cases that are not {named(analysis.positive)} and are left alone."
            add("Specificity", report.specificity(analysis.positive), meaning, "every case is positive")
        meaning = "Matthews’ correlation of answers with the truth: 1 is perfect, 0 is guessing."
        add("MCC", report.mcc, meaning, "the truth or the answers are all one class")
    if analysis.mode != "labels":
        off = {
            name: f" From ranges of scores: within {bound:.1g} of the exact value."
            for name, bound in summary_bounds(analysis.sweep).items()
            if bound
        }
        hit, miss = ("positive", "negative") if analysis.mode == "flag" else ("right", "wrong")
        none = f"no case is {miss if analysis.sweep.hits.total else hit}"
        meaning = "The area under the precision-recall curve, over all thresholds."
        add("Average precision", analysis.average_precision, meaning + off.get("average_precision", ""), none)
        meaning = f"How often a {hit} case scores above a {miss} one; 0.5 is guessing."
        add(terms_for(analysis).roc_auc, analysis.roc_auc, meaning + off.get("roc_auc", ""), none)
    return rows


def figure_text(name: str, value: float | None) -> str:
    return percent(value) if name in ("Accuracy", "Balanced accuracy", "Specificity") else decimal(value)


def on_confusions(pairs: Sequence[ConfusedPair]) -> str:
    if not pairs:
        return "There are no mistakes at this threshold."
    top = pairs[0]
    return (
        f"The commonest mistake is taking {named(top.true)} for {named(top.predicted)}: "
        f"{count_of(top.cases, 'case')}, {percent(top.share_of_mistakes)} of all mistakes."
    )


def on_separation(found: Separation) -> str:
    first, second = map(named, found.labels)
    return (
        f"{count(sum(found.overlap))} of {count(sum(found.cases))} cases overlap: "
        f"{count(found.overlap[0])} of {first} "
        f"score at least as high for {second}, and {count(found.overlap[1])} the other way round."
    )


def on_calibration(found: Calibration) -> str:
    gap = f"{percent(found.mean_gap).removesuffix('%')} percentage points"
    if found.is_close:
        return f"The scores can be read as probabilities: they are {gap} from what happened, on average."
    if not found.is_off:
        return f"Read as probabilities, the scores are {gap} off, on average, which could be chance."
    if abs(found.lean) > found.mean_gap / 2:
        expected, happened = percents_apart(found.expected, found.happened)
        return (
            f"Read as probabilities, the scores run too {'high' if found.lean > 0 else 'low'}: "
            f"they say {expected} on average, and {happened} happened."
        )
    worst = np.fmax(found.low - found.mean_score, found.mean_score - found.high).argmax()
    said, happened = percents_apart(found.mean_score[worst], found.hit_rate[worst])
    return (
        f"Read as probabilities, the scores are {gap} off, on average. "
        f"Where they say {said}, {happened} happened."
    )


def on_fault(fault: Fault) -> str:
    cases, wrong, score = count(fault.cases), percent(fault.misses / fault.cases), threshold_text(fault.score)
    return {
        "tied top": (
            f"A tie at the top: {cases} cases share the highest score and {wrong} of them are wrong. "
            "No threshold can split them."
        ),
        "error floor": (
            f"An error floor: no threshold gets below {wrong} errors, which is reached at {score}."
        ),
        "confident mistakes": (
            f"Confident mistakes: {count(fault.misses)} of the {cases} cases scored {score} or more are "
            f"wrong ({wrong})."
        ),
    }[fault.kind]


def on_groups(found: Groups) -> str:
    measures = {"error rate": found.error_rate, "recall": found.recall}
    measures = {name: one for name, one in measures.items() if one.value is not None}
    if not measures:
        return "The groups cannot be compared: neither their error rate nor their recall is known here."
    if found.kind == "folds":
        spreads = [
            f"{name} is {percent(one.value)} ± {percent(one.spread)}" for name, one in measures.items()
        ]
        return f"Across {len(found.groups)} folds, the {' and '.join(spreads)} (one standard deviation)."
    if trends := [f"{name} is {one.trend}" for name, one in measures.items() if one.trend]:
        return f"Over time, the {' and the '.join(trends)}, by more than chance."
    steady = " There is no evidence of a trend." * (found.kind == "dates")
    if said := " ".join(filter(None, (_standing_out(found, "worse"), _standing_out(found, "better")))):
        return said + steady
    return f"No group of {named(found.column)} differs from the others by more than chance.{steady}"


def _standing_out(found: Groups, side: Side) -> str:
    marked = sorted(
        (-abs(rate.value - overall.value), group.label, name, rate.value, overall.value)
        for group in found.groups
        for name, rate, overall in (
            ("error rate", group.error_rate, found.error_rate),
            ("recall", group.recall, found.recall),
        )
        if rate.side == side and rate.value is not None and overall.value is not None
    )
    if not marked:
        return ""
    _, label, name, value, usual = marked[0]
    others = list(dict.fromkeys(one[1] for one in marked))[1:]
    names = (
        " and ".join(map(named, others)) if len(others) < _MOST_NAMED else counted(len(others), "other group")
    )
    also = f" So {'does' if len(others) == 1 else 'do'} {names}." if others else ""
    own, overall = percents_apart(value, usual)
    return f"{named(label)} does {side} than the rest: its {name} is {own}, against {overall} overall.{also}"


def on_proper_scores(found: Calibration) -> str:
    return (
        f"Brier score {decimal(found.brier, 4)} and log loss {decimal(found.log_loss, 4)}: for both, "
        "lower is better."
    )
