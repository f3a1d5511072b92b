"""What the shared page says of a target. Python and the page's script fill the same fields."""

from typing import Literal

from cutline.components.words.formats import count, percents_apart, typed_percent
from cutline.metrics.analysis import Analysis
from cutline.metrics.left_out import BIASED, WAY_OUT
from cutline.metrics.tuning import Tuning

Verdict = Literal["safe", "unassured", "best", "unmet", "unknown", "unpriced"]
Origin = Literal["recommended", "everything", "proposed", "start", "own", "moved"]

VERDICTS: dict[Verdict, dict[str, str]] = {
    "safe": {
        "tone": "good",
        "badge": "Safe",
        "detail": "It {does}, on new cases too, with {confidence} confidence.",
        "aside": "{recommended} is safe: it {does}.",
    },
    "unassured": {
        "tone": "unsure",
        "badge": "Not assured",
        "detail": "It {does} on the cases tested, but new cases may do worse: {why}",
        "aside": "{recommended} {does} on the cases tested, but new cases may do worse.",
    },
    "best": {
        "tone": "plain",
        "badge": "",
        "detail": "It {does} on the cases tested. New cases may differ by chance.",
        "aside": "{recommended} {does} on the cases tested.",
    },
    "unmet": {
        "tone": "bad",
        "badge": "Out of reach",
        "headline": "No threshold {does}.",
        "detail": "{why}",
        "aside": "No threshold {does}. {why}",
    },
    "unknown": {
        "tone": "bad",
        "badge": "",
        "headline": "These cases cannot show which threshold {does}.",
        "detail": "{why}",
        "aside": "These cases cannot show which threshold {does}. {why}",
    },
    "unpriced": {
        "tone": "unsure",
        "badge": "",
        "headline": "The least cost needs your prices.",
        "detail": "Enter at least one under “What if”.",
        "aside": "The least cost needs your prices.",
    },
}
"""`detail` is said of the recommended threshold, and `aside` while another is on show."""

HEADLINES: dict[Origin, str] = {
    "recommended": "Recommended: a threshold of {threshold}",
    "everything": "Recommended: accept everything",
    "proposed": "Proposed: a threshold of {threshold}",
    "start": "The model as it stands",
    "own": "The model as it stands",
    "moved": "You are trying a threshold of {threshold}",
}
PHRASES = {
    "misses": "This misses the target.",
    "suggestion": "That target is only a suggestion: set your own.",
    "otherShare": "the test had another mix of cases.",
    "floor": "Errors never fall below {floor}.",
    "back": "Back to the recommended threshold",
    "threshold": "A threshold of {threshold}",
    "use": "Use {threshold}",
    "cheapest": "Use the cheapest: {cheapest} costs {least}",
    "saves": "{saving} less than {nothing}",
    "loses": "{saving} more than {nothing}",
    "chosen": "Use a threshold of {threshold}{badge}.",
    "chosenAll": "Accept everything, with no threshold{badge}.",
    "useAll": "Accept everything",
    "noThreshold": "Accepting everything",
    "chosenOwn": "Keep the model’s own predictions.",
    "forecast": "In {volume} {cases}{at_share}, expect about {outcomes}.",
    "bill": "That costs about {cost}, which is {change}. Prices: {prices}.",
    "ofVolume": "{value} of {volume} {cases}",
}


def verdict_of(tuning: Tuning) -> tuple[Verdict, str]:
    """With the reason, where it is not safe."""
    target = tuning.target
    if tuning.recommended is None and tuning.caveat == BIASED:
        return "unknown", f"{BIASED.capitalize()}. {WAY_OUT}"
    if tuning.recommended is None:
        floor = tuning.lowest_error_rate
        if target.goal != "max_error" or floor is None:
            return "unmet", ""
        return "unmet", PHRASES["floor"].format(floor=percents_apart(floor, target.value)[0])
    if tuning.safe or not target.kind.assurance:
        return "safe" if tuning.safe else "best", ""
    why = (tuning.caveat or f"there are too few {'independent ' * tuning.in_units}cases to tell") + "."
    if tuning.more_cases:
        why += f" It would take about {count(tuning.more_cases)} more labelled cases."
    return "unassured", why


def cases_of(analysis: Analysis) -> str:
    return "pairs of a case and a label" if analysis.multilabel else f"{analysis.noun}s"


def value_text(value: float, unit: str) -> str:
    return typed_percent(value) if unit == "share" else count(value) if unit == "cases" else f"{value:g}"
