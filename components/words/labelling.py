"""Sentences about labelling a few cases to find a safe threshold."""

from cutline.components.words.advice import Advice
from cutline.components.words.formats import count, named, percent, typed_percent
from cutline.metrics.decimals import threshold_text
from cutline.metrics.errors import counted
from cutline.metrics.labelling.outlook import usual_trials
from cutline.metrics.labelling.standing import Standing
from cutline.metrics.targets import Target

NOT_A_SAMPLE = (
    "Cutline chose which cases to label, so they are not a random sample. "
    "Accuracy or recall counted on them would mislead."
)
AIMING = "These first cases show Cutline where to look, so this batch is a small one."
HOW_TO_READ = (
    "Further right, the threshold is lower and more cases are accepted. The line is the share of those that "
    "are wrong, as far as the labels show, and the band is its 95% range. The promise uses a stricter test."
)
GOAL_PROMPTS = {
    "flag": {"max_error": "Keep wrong flags under", "min_recall": "Catch at least"},
    "automate": {"max_error": "Keep errors under", "min_recall": "Get right without a person at least"},
}
ACCEPTED = {"flag": "flags", "automate": "automates"}


def choices(mode: str) -> tuple[str, str, str]:
    return ("yes", "no", "skip") if mode == "flag" else ("right", "wrong", "skip")


def question(mode: str, positive: str | None, prediction: str | None) -> str:
    if mode == "automate" and prediction is None:
        return "Is the model’s answer right?"
    if mode == "automate":
        return f"The model says {named(prediction or '')}. Is that right?"
    return "Should this case be flagged?" if positive == "1" else f"Is this {named(positive or '')}?"


def batch_question(mode: str, positive: str | None, prediction: str | None) -> str:
    return "{} ({}, {} or {})".format(question(mode, positive, prediction), *choices(mode))


def promise(target: Target, mode: str) -> str:
    share = typed_percent(target.value)
    if target.goal == "max_error":
        return f"keeps {'wrong flags' if mode == 'flag' else 'errors'} under {share}"
    if mode == "flag":
        return f"catches at least {share} of the real cases"
    return f"gets at least {share} of all cases right without a person"


def on_effort(standing: Standing) -> Advice:
    """Before the first label."""
    target, least, usual = standing.target, standing.labels_needed, usual_trials(standing.target)
    if least is None:
        detail = f"Even labelling all {counted(standing.rows, 'case')} could not prove it. Loosen the target."
        return Advice("bad", "This file is too small for that target.", detail)
    if target.goal == "min_recall" and standing.mode == "flag":
        detail = (
            f"A missed case can have any score, so cases are drawn from the whole file until about "
            f"{count(usual)} real ones are found. If one case in ten is real, that takes about "
            f"{count(10 * usual)} labels."
        )
    elif target.goal == "min_recall":
        detail = (
            "That is for a model that is nearly always right. A few hundred more give a better threshold."
        )
    else:
        detail = (
            "That is for a model whose surest answers are nearly always right. If they are wrong "
            f"{typed_percent(target.value / 2)} of the time, it takes about {count(usual)}."
        )
    if standing.out_of_reach:
        headline = f"{counted(standing.budget, 'label')} cannot prove this: it takes at least {count(least)}."
        return Advice("bad", headline, "Raise the budget, or loosen the target.")
    return Advice("plain", f"This takes at least {count(least)} labels.", detail)


def on_standing(standing: Standing) -> Advice:
    """What can be promised so far."""
    does, safe = promise(standing.target, standing.mode), standing.safe
    if safe is not None:
        detail = (
            f"It {does} on new cases like these, with {typed_percent(standing.confidence)} confidence. In "
            f"this file it {ACCEPTED[standing.mode]} {count(safe.accepted)} of {count(standing.rows)} cases "
            f"({percent(safe.coverage)}). {_whether_to_go_on(standing)}"
        )
        return Advice("good", f"A threshold of {threshold_text(safe.threshold)} is safe.", detail.strip())
    if not standing.labels:
        return on_effort(standing)
    if not standing.out_of_reach:
        detail = f"The labels do not yet prove that any threshold {does}."
        return Advice("plain", "Nothing can be promised yet.", detail)
    way_out = "Loosen the target: your labels are kept."
    if standing.labels_needed is not None:
        way_out = (
            f"It would take {count(standing.labels_needed)} or more, and may not be possible at all. "
            "Raise the budget or loosen the target: your labels are kept."
        )
    if standing.finished:
        detail = f"{counted(standing.labels, 'label')} did not prove that any threshold {does}. {way_out}"
        return Advice("bad", "No threshold is safe.", detail)
    detail = (
        f"{counted(standing.budget, 'label')} are very unlikely to prove that any threshold {does}. {way_out}"
    )
    return Advice("unsure", "This looks out of reach.", detail)


def _whether_to_go_on(standing: Standing) -> str:
    if standing.safe is not None and standing.finished:
        return ""
    gain = (
        "lower it, so that it accepts more"
        if standing.target.goal == "max_error"
        else "raise it, for fewer errors"
    )
    return f"You can stop here. More labels may {gain}."


def on_labels(standing: Standing) -> str:
    text = f"{count(standing.labels)} of {counted(standing.budget, 'label')} used."
    if standing.skipped:
        text += f" {counted(standing.skipped, 'was', 'were')} skipped, and a skip counts against the target."
    if standing.finished and standing.labels < standing.budget:
        text += " The rest could not improve the result."
    return text
