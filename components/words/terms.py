"""What each mode calls its figures. Fields in braces are filled for each threshold."""

from dataclasses import dataclass, replace

from cutline.metrics.analysis import Analysis, Start
from cutline.metrics.decimals import threshold_text

_LEAD = "At a threshold of {threshold}"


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
    miss: str
    kinds: tuple[tuple[str, str], ...]
    """The picture's kinds of case: a colour's name, and its caption."""
    roc_auc: str
    reviews: str

    @property
    def tiles(self) -> tuple[Term, ...]:
        return self.recall, self.error, self.coverage, self.f1

    def sentence(self, lead: str = _LEAD) -> str:
        return f"{lead}, {self.outcome}"

    def empty_sentence(self, lead: str = _LEAD) -> str:
        return f"{lead}, {self.nothing_accepted}"


OWN_LEAD = "With the file’s own predictions"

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
        "Of the {accepted} flagged cases, {misses} are not {positive}. " + _PRECISION,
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
        "Of the {accepted} labels given, {misses} are wrong. " + _PRECISION,
    ),
    coverage=Term(
        "coverage", "Given", "Coverage", "Of all {total} pairs of a case and a label, {accepted} get a yes."
    ),
    hit="label applies",
    miss="label does not apply",
    kinds=(
        ("right", "labels found"),
        ("wrong", "given by mistake"),
        ("missed", "missed"),
        ("rest", "rightly not given"),
    ),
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
        "Of the {accepted} automatic answers, {misses} are wrong. " + _PRECISION,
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
)


def terms_for(analysis: Analysis) -> Terms:
    if analysis.multilabel is not None:
        return _POOLED
    return _AUTOMATE if analysis.mode == "automate" else _FLAG


def start_note(start: Start) -> str:
    return {
        "own predictions": "This threshold gives the file’s own predictions.",
        "no such cut": "No single threshold gives the file’s own predictions.",
        "probability": "The file has no predictions, so this starts at 0.5, the usual cut for probabilities.",
        "margin": "The file has no predictions, so this starts at 0, the usual cut for margins.",
        "best F1": (
            "The file has no predictions and its scores have no usual cut, so this starts at the best F1."
        ),
        "everything": "To start with, every case gets its predicted class.",
    }[start.reason]


NO_SCORES = (
    "This file has no scores. With a column that says how sure each prediction was, Cutline could also "
    "draw the curves and find the threshold that keeps errors under your limit."
)
REVIEW = "To review"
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
HOW_TO_READ = {
    "inverted": "Going right, the threshold (purple) drops and more is accepted. The orange line shows how "
    "much of that is wrong: the longer it stays low, the better the model.",
    "precision": (
        "The share of accepted cases that are right, as more is accepted. A good model stays near the top."
    ),
}


def range_note(analysis: Analysis, threshold: float) -> str:
    """Nothing, unless a summary lacks the exact counts at this threshold."""
    if analysis.mode == "labels" or not analysis.sweep.cuts_a_range(threshold):
        return ""
    exact = threshold_text(analysis.sweep.shown(threshold))
    return f"This threshold cuts one of the summary’s ranges, so the counts are those at {exact}."


def standpoint(analysis: Analysis, threshold: float | None) -> str:
    """Which threshold a view is for."""
    shown = analysis.start.threshold if threshold is None else threshold
    at = "" if shown is None else f"At a threshold of {threshold_text(shown)}. "
    return at + (start_note(analysis.start) if threshold is None else "The Tune tab changes it.")
