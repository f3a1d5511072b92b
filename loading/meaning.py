"""Whose score a column is, and which class is positive."""

from collections.abc import Sequence

import numpy as np

from cutline.loading import names
from cutline.loading.choices import PREDICTED, Doubt, Findings, UnsureError
from cutline.loading.labels import likeness, number_in, says_yes
from cutline.metrics.areas import roc_auc
from cutline.metrics.arrays import Bools, Counts, Floats, Ints, count_by
from cutline.metrics.errors import InputError, listed, quoted
from cutline.metrics.predictions import LOG_HALF
from cutline.metrics.sweep import Sweep

_ENOUGH_ROWS = 200_000


def natural_positive(classes: Sequence[str]) -> str | None:
    """Of two classes, the one called 1, true or yes, or the one whose opposite is "not" it."""
    for label, other in (classes, classes[::-1]) if len(classes) == 2 else ():
        denied = names.loose(other) in {no + names.loose(label) for no in ("no", "not", "non")}
        # In the labels 1 and 2, nothing says that 1 is the event.
        counted = number_in(label) is not None and number_in(other) is not None and says_yes(other) is None
        if denied or (says_yes(label) and not says_yes(other) and not counted):
            return label
        if likeness(other) in ("0", "no", "false", "negative") and says_yes(label) is not False:
            return label
    return None


def absent_partner(label: str) -> str | None:
    """Where a file has only one of 0 and 1, or of no and yes: the other."""
    pairs = [("0", "1"), ("False", "True"), ("no", "yes"), ("No", "Yes"), ("-1", "1")]
    return next((pair[1 - pair.index(label)] for pair in pairs if label in pair), None)


def rarer(classes: Sequence[str], truth: Ints, weights: Counts | None) -> str:
    counts = count_by(truth, len(classes), weights)
    return classes[1] if counts[1] <= counts[0] else classes[0]


def ranking(score: Floats, is_hit: Bools) -> float | None:
    """A quick ROC AUC: above a half where the score rises with the hits."""
    step = 1 + len(score) // _ENOUGH_ROWS
    return roc_auc(Sweep.of(score[::step], is_hit[::step])) or roc_auc(Sweep.of(score, is_hit))


def is_confidence(column: str, score: Floats, predicted: Ints, findings: Findings) -> bool:
    """For two classes: whether the score is the predicted class's, rather than one fixed class's."""
    named = names.has(column, names.CONFIDENCE)
    low, high = score.min(), score.max()
    ranges = (0.5, 1), (50, 100), (LOG_HALF, 0)  # as a probability, a percentage or a logarithm
    at_least_half = any(half <= low and high <= whole for half, whole in ranges)
    first, second = np.compress(predicted == 0, score), np.compress(predicted == 1, score)
    if not len(first) or not len(second):
        return bool(at_least_half)
    # A fixed class's score is cut by the predictions; a confidence is high on both sides.
    cut = first.max() < second.min() or second.max() < first.min()
    if at_least_half and cut and not named:
        findings.notices.append(
            f"Assumed that {quoted(column)} is one class's score. All of it is 50% or more, so it could be "
            "the confidence of the predicted class instead."
        )
    if at_least_half or cut:
        return bool(at_least_half and (named or not cut))
    if abs((ranking(score, predicted == 1) or 0) - 0.5) > 0.35:
        return False
    owner = PREDICTED if named else "the positive class"
    findings.notices.append(
        f"The predictions do not follow {quoted(column)}. Assumed that it is for {owner}."
    )
    return named


def cut_out_class(score: Floats, predicted: Ints, classes: Sequence[str]) -> str | None:
    """A third, stray class must not turn one class's probability into a confidence.

    No confidence is under one over the number of classes, nor is it highest for one class alone.
    """
    if len(score) < 20 or not 0 <= score.min() < 1 / len(classes) or score.max() > 1:
        return None
    own = predicted == predicted[score.argmax()]
    if (
        own.sum() < 5
        or np.compress(own, score).min() <= np.compress(~own, score).max(initial=-1)
        or own.all()
    ):
        return None
    return classes[int(predicted[score.argmax()])]


def higher_scoring(
    column: str, score: Floats, classes: Sequence[str], labels: Ints, findings: Findings
) -> str:
    area = ranking(score, labels == 1)
    label = classes[0] if area is not None and area < 0.5 else classes[1]
    findings.notices.append(
        f"Nothing says whose score {quoted(column)} is. Assumed {quoted(label)}, which has the higher scores."
    )
    return label


def by_position(
    columns: Sequence[str], scores: Sequence[Floats], classes: Sequence[str], labels: Ints, findings: Findings
) -> tuple[str, ...]:
    """The class of each score where names do not say: classes in sorted order, or numbered."""
    size = len(scores)
    numbered = ([str(first + position) for position in range(size)] for first in (0, 1))
    order = (
        list(classes) if size == len(classes) else next((n for n in numbered if set(classes) <= set(n)), None)
    )
    if order is None:
        raise UnsureError(
            Doubt(
                f"{listed(columns, 4)}: {size} scores a case do not match the classes {listed(classes)}, by "
                "name or by number.",
                "score_of",
                "CLASS (once for each score; to compare models, use cutline compare)",
            )
        )
    text = f"Matched the scores in {listed(columns, 3)} to the classes {listed(order, 3)} by position."
    top = np.argmax([score[:_ENOUGH_ROWS] for score in scores], axis=0)
    expected = np.array([order.index(label) for label in classes])[labels[:_ENOUGH_ROWS]]
    seen = count_by(expected * size + top, size * size).reshape(size, size)
    # In the wrong order, the highest score would keep pointing at another class.
    if len(top) >= 20 and np.trace(seen) * 2 < seen.max(0).sum():
        findings.doubts.append(
            Doubt(f"{text} They do not fit that order.", "score_of", "CLASS (once for each)")
        )
    else:
        findings.notices.append(text)
    return tuple(order)


def require_shared_classes(columns: Sequence[str], classes: Sequence[str], truth: Ints, said: Ints) -> None:
    """Wholly different labels mean a wrong column or another coding, not a model that is always wrong."""
    if len(classes) <= 2 and (natural_positive(classes) or len(truth) < 5):
        return
    in_truth, in_said = (np.bincount(codes, minlength=len(classes)) > 0 for codes in (truth, said))
    if not (in_truth & in_said).any():
        examples = [
            listed((classes[code] for code in np.flatnonzero(side).tolist()), 3)
            for side in (in_truth, in_said)
        ]
        raise InputError(
            f"The truth {quoted(columns[0])} ({examples[0]}) and the prediction {quoted(columns[1])} "
            f"({examples[1]}) have no class in common. Pick other columns, or code both alike."
        )
