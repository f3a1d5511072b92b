"""What each mode calls its figures. Fields in braces are filled for each threshold."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, cast

from cutline.components.words.formats import fill, named, typed_percent
from cutline.metrics.analysis import Analysis, Mode, Start
from cutline.metrics.answer import Answer
from cutline.metrics.decimals import threshold_text
from cutline.metrics.goals import GOALS
from cutline.metrics.left_out import BIASED, WAY_OUT

_LEADS = {
    "threshold": "At a threshold of {threshold}{at_share}",
    "own": "With the file’s own predictions{at_share}",
}
AT_SHARE = ", where {share} of cases are {positive}"


@dataclass(frozen=True)
class Term:
    field: str
    plain: str
    technical: str
    meaning: str


@dataclass(frozen=True)
class Terms:
    outcome: str
    nothing_accepted: str
    recall: Term
    error: Term
    coverage: Term
    f1: Term
    hit: str
    wrong: str
    kinds: tuple[tuple[str, str], ...]
    """The picture's kinds of case: a colour's name, and its caption."""
    roc_auc: str
    reviews: str
    achieves: str
    """What a recall amounts to, with a place for it."""
    errors: str
    prices: tuple[tuple[str, str], ...]
    """The fields of `Costs` that apply, each with its label."""
    each_class: str
    workload: tuple[tuple[str, str, str], ...]
    """What a volume of cases comes to: which count, a colour's name, and its caption."""
    doing_nothing: str
    baseline: str
    """What the share of right answers is with no threshold at work."""
    goals: Mapping[str, tuple[str, str]]
    """In plain words: what stands before a goal's number, and what a threshold does that meets it."""
    no_threshold: str = ""
    """Opens the sentence where every case is accepted, if that is where the mode starts."""
    combined: str = "{recall} of the real ones are caught and {error} of the flags are wrong"
    """What several thresholds give together."""
    gain: tuple[str, str] = ("recall", "catch {}")
    """The figure that better thresholds raise, and what they then do."""
    money: str = (
        "By amount, that catches {money_share}: {money_caught} of {money_at_stake}, "
        "with {money_missed} missed."
    )

    @property
    def tiles(self) -> tuple[Term, ...]:
        return self.recall, self.error, self.coverage, self.f1

    @property
    def forms(self) -> dict[str, tuple[str, str]]:
        """By how it opens: the sentence, and the one for when nothing is accepted."""
        leads = _LEADS | ({"all": self.no_threshold} if self.no_threshold else {})
        return {
            name: (f"{lead}, {self.outcome}", f"{lead}, {self.nothing_accepted}")
            for name, lead in leads.items()
        }


_PRECISION = "The other {precision} are right: that is the precision."
_F1 = Term(
    "f1",
    "Balance",
    "F1",
    "One number for recall ({recall}) and precision ({precision}) together. It is 1 only if both are "
    "perfect, and low if either is low.",
)
_FLAG = Terms(
    "{picture_accepted} of {picture} cases are flagged as {positive}. That catches {recall} of the real "
    "ones, and {error} of the flags are wrong.",
    "no case is flagged as {positive}, so all the real ones are missed.",
    Term(
        "recall",
        "Caught",
        "Recall",
        "Of the {base} cases that really are {positive}, {hits} are flagged and {left} are missed.",
    ),
    Term(
        "error",
        "Wrong flags",
        "Error rate",
        "Of the {accepted} flagged cases, {errors} are not {positive}. " + _PRECISION,
    ),
    Term("coverage", "Flagged", "Coverage", "Of all {total} cases, {accepted} are flagged."),
    _F1,
    "really {positive}",
    "not {positive}",
    (
        ("right", "caught"),
        ("wrong", "flagged by mistake"),
        ("missed", "missed"),
        ("rest", "rightly left alone"),
    ),
    "ROC AUC",
    "flags to look at",
    "catches {}",
    "false alarms",
    (("false_alarm", "A false alarm costs"), ("miss", "A miss costs"), ("review", "Looking at a flag costs")),
    "Review band",
    (
        ("reviews", "rest", "flags to look at"),
        ("hits", "right", "caught"),
        ("errors", "wrong", "false alarms"),
        ("missed", "missed", "missed"),
    ),
    "flagging nothing",
    "Flagging at random",
    {
        "max_error": ("Keep wrong flags under", "keeps wrong flags under {value}"),
        "min_recall": ("Catch at least", "catches at least {value} of the cases that are {positive}"),
        "min_specificity": (
            "Of the others, leave alone",
            "leaves alone at least {value} of the cases that are not {positive}",
        ),
        "min_coverage": ("Flag at least", "flags at least {value} of all cases"),
        "max_reviews": ("Flag at most", "catches the most while flagging at most {value}"),
    },
)
_POOLED = replace(
    _FLAG,
    outcome=(
        "the model finds {recall} of the labels that cases really have, "
        "and {error} of the labels it gives are wrong."
    ),
    nothing_accepted="no case is given any label.",
    recall=Term(
        "recall",
        "Found",
        "Recall",
        "The cases have {base} labels between them. {hits} are found and {left} are missed.",
    ),
    error=Term(
        "error",
        "Wrong labels",
        "Error rate",
        "Of the {accepted} labels given, {errors} are wrong. " + _PRECISION,
    ),
    coverage=Term(
        "coverage", "Given", "Coverage", "Of all {total} pairs of a case and a label, {accepted} get a yes."
    ),
    hit="label applies",
    wrong="label does not apply",
    kinds=(
        ("right", "labels found"),
        ("wrong", "given by mistake"),
        ("missed", "missed"),
        ("rest", "rightly not given"),
    ),
    workload=(
        ("reviews", "rest", "labels given"),
        ("hits", "right", "labels found"),
        ("errors", "wrong", "wrong labels"),
        ("missed", "missed", "labels missed"),
    ),
    doing_nothing="giving no label",
    each_class="A threshold for each label",
    combined="{recall} of the labels are found and {error} of those given are wrong",
    gain=("recall", "find {} of the labels"),
    baseline="Labelling at random",
    goals={
        "max_error": ("Keep wrong labels under", "keeps wrong labels under {value}"),
        "min_recall": ("Find at least", "finds at least {value} of the labels"),
        "min_specificity": (
            "Of wrong labels, avoid",
            "avoids at least {value} of the labels that do not apply",
        ),
    },
)
_AUTOMATE = Terms(
    "{picture_accepted} of {picture} cases are handled automatically, {error} of those are wrong, and "
    "{picture_left} go to a person.",
    "nothing is handled automatically: every case goes to a person.",
    Term(
        "recall",
        "Done right",
        "Recall",
        "Of all {total} cases, {hits} get the right answer with no person involved.",
    ),
    Term(
        "error",
        "Wrong answers",
        "Error rate",
        "Of the {accepted} automatic answers, {errors} are wrong. " + _PRECISION,
    ),
    Term(
        "coverage",
        "Automated",
        "Coverage",
        "Of all {total} cases, {accepted} are handled automatically and {left} go to a person.",
    ),
    _F1,
    "right answer",
    "wrong answer",
    (
        ("right", "handled automatically, right"),
        ("wrong", "handled automatically, wrong"),
        ("rest", "sent to a person"),
    ),
    "ROC AUC of right against wrong",
    "cases for a person",
    "gets {} of all cases right unaided",
    "wrong answers",
    (("false_alarm", "A wrong answer costs"), ("review", "A review costs")),
    "A threshold for each class",
    (
        ("accepted", "right", "handled automatically"),
        ("errors", "wrong", "wrong answers"),
        ("reviews", "rest", "cases for a person"),
    ),
    "having a person see every case",
    "Accepting everything",
    {
        "max_error": ("Keep wrong answers under", "keeps wrong answers under {value}"),
        "min_recall": ("Get right unaided at least", "gets at least {value} of all cases right unaided"),
        "min_specificity": ("Of the mistakes, stop", "sends at least {value} of the mistakes to a person"),
        "min_coverage": ("Automate at least", "errs least while automating at least {value} of cases"),
        "max_reviews": ("Send to a person at most", "errs least while a person sees at most {value}"),
    },
    "With everything accepted",
    "{coverage} of cases are handled automatically and {error} of those are wrong",
    ("coverage", "automate {}"),
    "By amount, {money_caught} of {money_at_stake} is handled rightly, and {money_missed} wrongly.",
)


BY_MODE: dict[Mode, Terms] = {"flag": _FLAG, "labels": _FLAG, "automate": _AUTOMATE}


def terms_for(analysis: Analysis) -> Terms:
    own = BY_MODE[analysis.mode] if analysis.multilabel is None else _POOLED
    own = own if analysis.recall_is_known else _without_recall(own, analysis.mode)
    return own if analysis.noun == "case" else cast(Terms, _about(own, analysis.noun))


def _about(words: Any, noun: str) -> Any:
    """The same words, with another noun for a case."""
    if isinstance(words, str):
        return re.sub(r"(?<!\{)\bcase(?=s?\b)", noun, words)
    if isinstance(words, tuple):
        return tuple(_about(one, noun) for one in words)
    if isinstance(words, Mapping):
        return {key: _about(one, noun) for key, one in words.items()}
    return replace(words, **_about(vars(words), noun))


def _without_recall(own: Terms, mode: Mode) -> Terms:
    """Where the labelled cases are no fair sample."""
    done = "handled automatically" if mode == "automate" else "flagged"
    unknown = f"Unknown: {BIASED}. {WAY_OUT}"
    return replace(
        own,
        outcome=f"{{picture_accepted}} of {{picture}} cases are {done}, and the share of those that is wrong "
        "is {error}. Recall is unknown, since no fair sample of all cases is labelled.",
        nothing_accepted=f"no labelled case is {done}.",
        recall=replace(own.recall, meaning=unknown),
        error=replace(
            own.error, meaning=f"Of the {{accepted}} labelled cases that are {done}, {{errors}} are wrong."
        ),
        coverage=replace(own.coverage, meaning=f"Of all cases, labelled or not, {{coverage}} are {done}."),
        f1=replace(own.f1, meaning=unknown),
        kinds=(*own.kinds[:2], ("missed", f"{done}, truth unknown"), ("rest", "others, truth unknown")),
    )


def prices_for(analysis: Analysis) -> dict[str, str]:
    """The fields of `Costs` that apply, each with its label."""
    by_amount = {"miss": "A miss costs its amount, times"} if analysis.sweep.money else {}
    return dict(terms_for(analysis).prices) | by_amount


def goal_words(analysis: Analysis, goal: str) -> tuple[str, str]:
    usual = GOALS[goal].prompt, GOALS[goal].does.format("{value}")
    return terms_for(analysis).goals.get(goal, usual)


def accepts_everything(analysis: Analysis, threshold: float) -> bool:
    """Whether this is as good as no threshold, in a mode that starts with none."""
    if not terms_for(analysis).no_threshold:
        return False
    here, most = analysis.sweep.at_each([threshold, analysis.sweep.shown(float("-inf"))]).accepted
    return bool(here and here == most)


def sentence_form(analysis: Analysis, threshold: float | None) -> str:
    """The sentence that fits a threshold, or with none the file's own predictions."""
    forms = terms_for(analysis).forms
    if threshold is None:
        return forms["own"][not analysis.acted_on(analysis.answers_at(None)).any()]
    lead = "all" if accepts_everything(analysis, threshold) else "threshold"
    return forms[lead][not analysis.sweep.at_each([threshold]).accepted.item()]


def positive_name(analysis: Analysis) -> str:
    """A class called 1 or yes says nothing by itself, so its column's name speaks for it."""
    label = analysis.positive or ""
    return analysis.predictions.spoken.get(label) or named(label)


def at_share(analysis: Analysis) -> str:
    """Nothing, unless the figures are for another share of positives than the file's."""
    share = analysis.positive_share
    values = {"share": typed_percent(share or 0), "positive": positive_name(analysis)}
    return "" if share is None else fill(AT_SHARE, values)


def start_note(start: Start) -> str:
    return {
        "own predictions": "This threshold gives the file’s own predictions.",
        "no such cut": "No single threshold gives the file’s own predictions.",
        "probability": "The file has no predictions, so this starts at 0.5, the usual cut for probabilities.",
        "margin": "The file has no predictions, so this starts at 0, the usual cut for margins.",
        "best F1": (
            "The file has no predictions and its scores have no usual cut, so this starts at the best F1."
        ),
        "everything": "No threshold is set yet, so every answer of the model is accepted.",
        "labelled": "To start with, the threshold is the lowest that the labels can judge.",
    }[start.reason]


NO_SCORES = (
    "This file has no scores. With a column that says how sure each prediction was, Cutline could also "
    "draw the curves and find the threshold that keeps errors under your limit."
)
REVIEW, NO_ANSWER = "To review", "No answer"
OUTCOMES = {
    (1, 1): ("Caught", "TP"),
    (1, 0): ("Missed", "FN"),
    (0, 1): ("False alarm", "FP"),
    (0, 0): ("Left alone", "TN"),
}
"""By whether a case is positive, and whether it is flagged."""
AVERAGES = {
    "macro": "Macro average",
    "weighted": "Weighted average",
    "micro": "Micro average",
    "samples": "Samples average",
}
HOW_TO_READ = (
    "Going right in the chart, the threshold (purple) drops and the model acts on more cases. "
    "The orange line is the share of those that it gets wrong."
)


def range_note(analysis: Analysis, threshold: float) -> str:
    """Nothing, unless a summary lacks the exact counts at this threshold."""
    if not analysis.has_threshold or not analysis.sweep.cuts_a_range(threshold):
        return ""
    exact = threshold_text(analysis.sweep.shown(threshold))
    return f"This threshold cuts one of the summary’s ranges, so the counts are those at {exact}."


def standpoint(answer: Answer) -> str:
    """Which threshold a view is for."""
    analysis, threshold = answer.analysis, answer.threshold
    if not analysis.has_threshold:
        return ""
    if answer.has_several_thresholds:
        return f"With the several thresholds in use{at_share(analysis)}."
    shown = analysis.start.threshold if threshold is None else threshold
    at = ""
    if shown is not None and accepts_everything(analysis, shown):
        at = "With everything accepted. " * (threshold is not None)
    elif shown is not None:
        at = f"At a threshold of {threshold_text(shown)}{at_share(analysis)}. "
    return (at + start_note(analysis.start) * (threshold is None)).strip()
