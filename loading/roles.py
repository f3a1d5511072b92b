"""Which columns hold the truth and the predicted label, from names and values together."""

import re
from collections.abc import Mapping, Sequence

from cutline.loading import names
from cutline.loading.choices import Choices, Doubt, Findings, UnsureError
from cutline.loading.profile import Profile
from cutline.metrics.errors import listed, quoted

Profiles = Mapping[str, Profile]


def is_unnamed(column: Profile) -> bool:
    return re.fullmatch(r"column \d+|\d+", column.name) is not None


def _free(profiles: Profiles, choices: Choices) -> list[Profile]:
    taken = {*(choices.truth or ()), *(choices.prediction or ()), *(choices.scores or ())}
    return [one for name, one in profiles.items() if name not in {*taken, choices.weight, choices.count}]


def _named_predictions(columns: Sequence[Profile]) -> list[Profile]:
    return [
        one
        for one in columns
        if names.is_output(one.name) and names.has(one.name, names.PREDICTION)
        if not names.has(one.name, names.SCORE) and one.cells and not one.holds_vectors
    ]


def guess_truth(profiles: Profiles, choices: Choices, findings: Findings) -> str:
    free = _free(profiles, choices)
    said = [profiles[name] for name in choices.prediction or ()]
    said = said or [one for one in _named_predictions(free) if not one.has_fractions]
    outputs = [name for name in profiles if names.is_output(name)]
    topics = {names.stem(name) for name in outputs} - {""}
    headings = {names.loose(name) for name in profiles} | topics

    def merit(one: Profile) -> tuple[bool, float]:
        rank = names.truth_rank(one.name)
        # "Prediction (churn)" and "p_churn" both point at a column "churn".
        if not rank and not names.is_output(one.name) and names.stem(one.name) in topics:
            rank = 3.5
        if not rank and not names.is_output(one.name) and len(one.labels) > 1 and not one.numbers:
            rank = 2.5 * all(names.loose(label) in headings for label in one.labels)
        fits = not said or any(one.overlap(other) for other in said)
        return bool(rank) and fits and not (one.is_id and len(one.cells) > 20), rank

    named = [
        one for one in free if merit(one)[1] and (one.could_be_labels or names.truth_rank(one.name) >= 3)
    ]
    if named:
        best = max(named, key=merit)
        rivals = [one for one in named if merit(one) == merit(best) and one.cells != best.cells]
        if rivals:
            _ask(findings, f"The truth could be {listed(one.name for one in (best, *rivals))}.")
        elif best.has_fractions and not best.could_be_labels and len(best.labels) > 20:
            _ask(findings, f"{quoted(best.name)} looks like a measurement, not like classes.")
        elif names.words(best.name) == ("correct",) and best.is_yes_or_no:
            either = f"{quoted(best.name)} could be the true class, or whether the prediction was right."
            if said and _agreement(best, said[0]) > 0.3:
                findings.notices.append(f"{either} Assumed the true class, since the predictions follow it.")
            else:
                _ask(findings, either)
        return best.name
    return _truth_by_values(profiles, [one for one in free if one.name not in outputs], said, findings)


def _truth_by_values(profiles: Profiles, free: list[Profile], said: list[Profile], findings: Findings) -> str:
    others = [one for one in free if one.cells and not one.is_id and not one.holds_dates]
    plausible = [one for one in others if one.could_be_labels and not names.has(one.name, names.FOLD)]
    if said:
        plausible = [one for one in plausible if one.overlap(said[0]) >= 0.5]
    elif not all(map(is_unnamed, plausible)):
        plausible = [one for one in plausible if len(one.labels) <= 2] or plausible
    if not plausible:
        found = f"No column looks like the truth (the true class of each case). Found {listed(profiles, 30)}."
        raise UnsureError(Doubt(found, "truth"))
    best = max(plausible, key=lambda one: _agreement(one, said[0]) if said else one.is_yes_or_no)
    alone = len(plausible) == 1 and (len(others) == 1 or (bool(said) and _agreement(best, said[0]) > 0.2))
    if all(map(is_unnamed, plausible)) and len(plausible) <= 2:
        best = plausible[0]
        findings.notices.append(f"Assumed that {quoted(best.name)}, the first with labels, is the truth.")
    elif alone:
        findings.notices.append(f"Assumed that {quoted(best.name)} is the truth: no other column fits.")
    else:
        _ask(findings, f"No name marks the truth. It could be {listed(one.name for one in plausible)}.")
    return best.name


def _agreement(one: Profile, other: Profile) -> float:
    """Cohen's kappa on the first rows: above zero where two columns agree beyond chance."""
    pairs = list(zip(one.cells, other.cells, strict=False))
    chance = sum(other.cells.count(cell) for cell in one.cells) / (len(one.cells) * len(other.cells) or 1)
    seen = sum(a == b for a, b in pairs) / (len(pairs) or 1)
    return (seen - chance) / (1 - chance) if chance < 1 else 0.0


def _ask(findings: Findings, text: str) -> None:
    findings.doubts.append(Doubt(text, "truth"))


def holds_scores(column: Profile, truth: Profile) -> bool:
    """Whether a column that is named as a prediction holds scores rather than labels."""
    if column.has_fractions:
        return not truth.has_fractions
    return bool(column.numbers) and truth.is_yes_or_no and len(column.labels - truth.labels) > 2


def prediction_columns(profiles: Profiles, choices: Choices, truth: Profile) -> list[str]:
    """The columns that could be predicted labels, the likeliest first."""
    free = [one for one in _free(profiles, choices) if one is not truth]
    named = [one for one in _named_predictions(free) if not holds_scores(one, truth)]
    named = (
        [one for one in named if one.overlap(truth)]
        or [one for one in named if not names.stem(one.name)]
        or named
    )
    named = [one for one in named if not names.has(one.name, names.ID)] or named
    if named:
        return [one.name for one in sorted(named, key=lambda one: bool(names.stem(one.name)))]
    alike = [one for one in free if one.could_be_labels and not one.is_id and one.overlap(truth) >= 0.5]
    return [
        one.name
        for one in alike
        if names.words(one.name) in (("label",), ("labels",))
        or (is_unnamed(one) and is_unnamed(truth))
        or (not names.truth_rank(one.name) and not names.is_output(one.name) and len(free) == 1)
        or (names.has(one.name, frozenset({"model"})) and not names.is_output(one.name))
    ]


def note_unused_weights(profiles: Profiles, choices: Choices, findings: Findings) -> None:
    """A column of counts or weights changes every figure, so it is neither used nor passed over silently."""
    for one in _free(profiles, choices):
        if not one.numbers or choices.weight is not None or choices.count is not None:
            continue
        if set(names.words(one.name)) - {"sample", "case"} <= names.WEIGHT and names.has(
            one.name, names.WEIGHT
        ):
            findings.notices.append(
                f"Column {quoted(one.name)} is not used. Choose it as the weight if it is one."
            )
        elif len(names.words(one.name)) == 1 and names.has(one.name, names.COUNT) and not one.has_fractions:
            others = [other.cells for other in profiles.values() if other is not one]
            rows = list(zip(*others, strict=False))
            text = f"Column {quoted(one.name)} may say how many cases each row stands for."
            if len(set(rows)) == len(rows) and all(
                not p.never_repeats for p in profiles.values() if p is not one
            ):
                findings.doubts.append(Doubt(text, "count", f'{one.name} (or "" if it does not)', one.name))
            else:
                findings.notices.append(f"{text} Choose it as the count if so.")
