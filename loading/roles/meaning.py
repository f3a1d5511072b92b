"""Whose score each column is, and which class is positive."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.loading.lexicon.labels import ClassFinder, natural_positive, spelling, unnumbered
from cutline.loading.notes import Doubt, Notes
from cutline.loading.options import PREDICTED, Options
from cutline.loading.roles.classes import Classes
from cutline.loading.roles.evidence import rise
from cutline.loading.roles.outputs import Model
from cutline.loading.roles.profile import Column, Profile
from cutline.metrics.arrays import Floats, Ints, count_by
from cutline.metrics.errors import InputError, counted, listed, quoted
from cutline.metrics.predictions import LOG_HALF


def _codes(column: Column, classes: Classes) -> Ints:
    position, of_text = {label: at for at, label in enumerate(classes.labels)}, classes.of_text[column.title]
    return column.coded.through(
        np.array([position.get(of_text.get(text, ""), -1) for text in column.coded.texts])
    )


def find_owners(
    profile: Profile, truth: Column, model: Model, classes: Classes, options: Options, notes: Notes
) -> tuple[str, ...]:
    """The class of each score, or `PREDICTED`."""
    scores, finder = model.scores, ClassFinder(classes.labels)
    if not scores.columns:
        return ()
    first = scores.columns[0]
    values = list(first.vectors.T) if first.holds_vectors else [one.numbers for one in scores.columns]
    if options.score_of:
        return _as_told(options.score_of, len(values), model, finder)
    if scores.classes is not None and len(scores.classes) == len(values):
        return tuple(finder.get(label) or spelling(label) for label in scores.classes)
    guide = model.prediction or truth
    if len(values) > 1:
        falling = len(values[0]) > 7 and not (np.diff(values, axis=0) > 0).any()
        if (
            model.prediction
            and first.holds_vectors
            and falling
            and (model.prediction.holds_lists or model.prediction.distinct > 1)
        ):
            return (PREDICTED,)  # the scores of the best few guesses
        if len(numbered := _as_numbered(classes)) == len(values):
            return numbered
        return _by_position(scores.titles, values, classes.labels, _codes(guide, classes), notes)
    if model.prediction is None and options.positive:
        return (finder.require(options.positive),)
    if model.prediction is None and len(classes.labels) > 2:
        text = (
            f"The truth {quoted(truth.title)} has {len(classes.labels):,} classes "
            f"({listed(classes.labels, 4)}), but there is one score and no predicted class. "
            f"Pick the prediction, or say whose score {quoted(first.title)} is."
        )
        raise notes.stop(Doubt(text, "positive", (), (truth.title, first.title)))
    natural = natural_positive(classes.labels) or (
        finder.get(truth.title) if len(classes.labels) == 2 else None
    )
    if model.prediction is None and natural:
        return (natural,)
    sample = profile.with_rare(guide.title, [first.title])
    score, labels = sample[first.title].numbers, _codes(sample[guide.title], classes)
    known = (labels >= 0) & ~np.isnan(score)
    score, labels = score[known], labels[known]
    if model.prediction is not None and len(classes.labels) > 2:
        if cut := _class_cut_out(score, labels, classes.labels):
            notes.tell(
                f"Assumed that {quoted(first.title)} is the score of {quoted(cut)}, which it predicts."
            )
        return (cut or PREDICTED,)
    if model.prediction is not None and _is_confidence(
        first, profile.whole.extremes(first.title), score, labels, notes
    ):
        return (PREDICTED,)
    strength, _ = rise(score, labels == 1)
    higher = classes.labels[strength >= 0]
    if model.prediction is not None and abs(strength) > 0.9999 and len(score) > 20:
        if higher != (natural or higher):
            notes.tell(
                f"{quoted(first.title)} is the score of {quoted(higher)}: that is predicted where it is high."
            )
        return (higher,)
    if options.positive or natural:
        return (finder.require(options.positive or natural or ""),)
    notes.tell(
        f"Nothing says whose score {quoted(first.title)} is. Assumed {quoted(higher)}, which scores higher."
    )
    return (higher,)


def _as_numbered(classes: Classes) -> tuple[str, ...]:
    """Weka writes "2:name" for the class of its second score."""
    texts = {text.strip(): label for own in classes.of_text.values() for text, label in own.items()}
    numbers = {
        int(text.partition(":")[0]): label for text, label in texts.items() if unnumbered(text) != text
    }
    return tuple(numbers[number] for number in sorted(numbers))


def _as_told(told: tuple[str, ...], scores: int, model: Model, finder: ClassFinder) -> tuple[str, ...]:
    if told in ((PREDICTED,), ("predicted",)) and not finder.get(told[0]) and len(model.scores.columns) == 1:
        if model.prediction is None:
            raise InputError("A confidence needs a column with the predicted class. Pick that column too.")
        return (PREDICTED,)
    if len(told) != scores or len(set(told)) != scores:
        raise InputError(f"There are {counted(scores, 'score')} a case. Name a different class for each.")
    return (
        (finder.require(told[0]),)
        if scores == 1
        else tuple(finder.meant_by(label) or spelling(label) for label in told)
    )


def _is_confidence(
    column: Column, extremes: tuple[float, float], score: Floats, predicted: Ints, notes: Notes
) -> bool:
    """For two classes: whether the score is the predicted class's, rather than one fixed class's."""
    named, (low, high) = column.name.has("confidence"), extremes
    ranges = (0.5, 1), (50, 100), (LOG_HALF, 0)  # as a probability, a percentage or a logarithm
    at_least_half = any(half <= low and high <= whole for half, whole in ranges)
    first, second = score[predicted == 0], score[predicted == 1]
    if not len(first) or not len(second):
        return at_least_half
    # A fixed class's score is cut by the predictions; a confidence is high on both sides.
    cut = first.max() < second.min() or second.max() < first.min()
    if at_least_half and cut and not named:
        notes.tell(
            f"Assumed that {quoted(column.title)} is one class's score. All of it is 50% or more, "
            "so it could be the confidence of the predicted class instead."
        )
    if at_least_half or cut:
        return bool(at_least_half and (named or not cut))
    if abs(rise(score, predicted == 1)[0]) > 0.7:
        return False
    owner = PREDICTED if named else "the positive class"
    notes.tell(f"The predictions do not follow {quoted(column.title)}. Assumed that it is for {owner}.")
    return named


def _class_cut_out(score: Floats, predicted: Ints, classes: Sequence[str]) -> str | None:
    """A third, stray class must not turn one class's probability into a confidence.

    No confidence is under one over the number of classes, nor is it highest for one class alone.
    """
    if len(score) < 20 or not 0 <= score.min() < 1 / len(classes) or score.max() > 1:
        return None
    top = int(predicted[score.argmax()])
    own = predicted == top
    return classes[top] if 5 <= own.sum() < len(own) and score[own].min() > score[~own].max() else None


def _by_position(
    columns: Sequence[str], scores: Sequence[Floats], classes: Sequence[str], labels: Ints, notes: Notes
) -> tuple[str, ...]:
    """The class of each score where names do not say: classes in sorted order, or numbered."""
    size = len(scores)
    numbered = ([str(first + position) for position in range(size)] for first in (0, 1))
    order = (
        list(classes) if size == len(classes) else next((n for n in numbered if set(classes) <= set(n)), None)
    )
    if order is None:
        text = (
            f"{listed(columns, 4)}: {size} scores a case do not match the classes {listed(classes)}, "
            "by name or by number. If they are several models’, compare them."
        )
        raise notes.stop(Doubt(text, "score_of", (), tuple(columns[:6])))
    text = f"Matched the scores in {listed(columns, 3)} to the classes {listed(order, 3)} by position."
    known = (labels >= 0) & ~np.isnan(scores).any(0)
    top, expected = (
        np.argmax(scores, axis=0)[known],
        np.array([order.index(label) for label in classes])[labels[known]],
    )
    seen = count_by(expected * size + top, size * size).reshape(size, size)
    # In the wrong order, the highest score would keep pointing at another class.
    if (
        len(top) < 20
        or np.trace(seen) >= 0.8 * seen.max(1).sum()
        or (len(set(seen.argmax(0))) < size and np.trace(seen) * 2 >= seen.max(0).sum())
    ):
        notes.tell(text)
        return tuple(order)
    fitting = tuple(order[at] for at in seen.argmax(0))
    answers = (fitting, tuple(order)) if len(set(fitting)) == size else (tuple(order),)
    text = f"The scores in {listed(columns, 3)} do not fit the classes in sorted order, {listed(order, 3)}."
    notes.ask(Doubt(text, "score_of", answers, tuple(columns[:6])))
    return answers[0]


def with_mode(
    options: Options, labels: Sequence[str], sizes: Classes, is_summary: bool, notes: Notes
) -> Options:
    """The mode and the positive class, once `score_of` is settled."""
    mode, positive, owners = options.mode, options.positive, options.score_of or ()
    owner = owners[0] if len(owners) == 1 and owners[0] != PREDICTED else None
    if positive:
        positive = ClassFinder(labels).require(positive)
    elif len(labels) == 2:
        rarer = min(reversed(labels), key=lambda label: sizes.sizes.get(label, 0))
        like_its_column = ClassFinder(labels).get((options.truth or ("",))[0])
        positive = owner or natural_positive(labels) or like_its_column or rarer
    elif owner or mode == "flag":
        positive = owner
        if positive is None:
            raise notes.stop(Doubt(f"Flag mode needs one of the classes {listed(labels)}.", "positive"))
    if mode is None and owners == (PREDICTED,) and is_summary:
        mode = "automate"
    mode = mode or ("flag" if positive else "automate")
    if mode == "flag" and owner and owner != positive and len(labels) == 2:
        notes.tell(f"The score is for {quoted(owner)}, so it is reversed for {quoted(positive)}.")
    return replace(options, positive=positive or None, mode=mode)
