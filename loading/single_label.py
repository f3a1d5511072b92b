"""From a table with one label a case to `Predictions`."""

from collections.abc import Sequence

import numpy as np

from cutline.loading import meaning, names
from cutline.loading.choices import PREDICTED, Doubt, Findings, UnsureError
from cutline.loading.draft import Draft
from cutline.loading.labels import ClassFinder, encode, in_order, spelling
from cutline.loading.model_choice import choose_model
from cutline.loading.numeric import numbers_in, vectors_in
from cutline.loading.score_columns import ScoreSet
from cutline.loading.summary_format import CEILING
from cutline.metrics.arrays import Counts, Floats, Ints
from cutline.metrics.errors import InputError, counted, listed, quoted
from cutline.metrics.predictions import Predictions, scale_of


def read_single_label(draft: Draft) -> Predictions:
    table, findings = draft.table, draft.findings
    named = {names.stem(name) or names.loose(name) for name in table.columns if names.is_output(name)}
    named |= {names.loose(label) for label in draft.known_classes}

    def coded(prediction: Sequence[str], noted: Findings) -> tuple[list[str], list[Ints]]:
        columns = [(name, table.text(name)) for name in (*(draft.choices.truth or ()), *prediction)]
        return encode(columns, draft.choices.variants, named, noted) if columns else ([], [])

    likeliest, noted = tuple(draft.predictions[:1]), Findings()
    classes, codes = coded(likeliest, noted)
    scores = choose_model(draft, classes)
    prediction = draft.choices.prediction or ()
    if prediction != likeliest:
        classes, codes = coded(prediction, noted := Findings())
    findings.notices += noted.notices
    findings.doubts += noted.doubts

    values = _score_values(draft, scores.columns)
    sources = scores.columns * len(values) if len(scores.columns) == 1 else scores.columns
    label_names = [*(draft.choices.truth or ())[:1], *prediction]
    missing = [(name, column < 0) for name, column in zip(label_names, codes, strict=True)]
    weights = draft.keep_complete(missing + [(n, np.isnan(v)) for n, v in zip(sources, values, strict=True)])
    if weights is not None and weights.dtype.kind == "i" and not weights.all():
        draft.usable = (weights > 0) & (True if draft.usable is None else draft.usable)
    codes, values = [draft.kept(column) for column in codes], [draft.kept(column) for column in values]
    weights = None if weights is None else draft.kept(weights)
    if draft.usable is not None and codes:
        present = np.flatnonzero(sum(np.bincount(column, minlength=len(classes)) for column in codes))
        classes, codes = _recode(classes, codes, [classes[code] for code in present])
    if draft.choices.truth and prediction:
        meaning.require_shared_classes(label_names, classes, *codes)
    classes, codes = _add_classes(classes, codes, _absent_classes(draft, classes, len(values)))
    # With no truth, as when a decision is applied, only the answers matter.
    truth = codes[0] if codes else np.zeros(len(values[0]), np.int8)
    predicted = codes[-1] if prediction else None

    owners = _owners(draft, scores, values, classes, truth, predicted)
    classes, codes = _add_classes(classes, [truth, *codes[-1:]], [o for o in owners if o != PREDICTED])
    truth, predicted = codes[0], codes[-1] if prediction else None
    _settle_question(draft, classes, owners, truth, weights)
    position = {label: code for code, label in enumerate(classes)}
    return Predictions(
        tuple(classes),
        truth,
        predicted,
        confidence=values[0] if owners == (PREDICTED,) else None,
        scores={position[o]: score for o, score in zip(owners, values, strict=True) if o != PREDICTED},
        scale=scale_of(*values) if values else "other",
        weights=weights,
        ceilings=_ceilings(draft, values) if values and CEILING in table.columns else None,
    )


def _ceilings(draft: Draft, scores: list[Floats]) -> Floats:
    ceilings: Floats = draft.kept(numbers_in(draft.table, CEILING))
    if len(scores) > 1 or not (ceilings >= scores[0]).all():
        raise InputError(f"Column {quoted(CEILING)} does not fit the scores. Make the summary again.")
    return ceilings


def _score_values(draft: Draft, columns: Sequence[str]) -> list[Floats]:
    draft.table.fetch(numbers=columns)
    if len(columns) == 1 and draft.profiles[columns[0]].holds_vectors:
        return list(vectors_in(draft.table, columns[0]).T)
    return [numbers_in(draft.table, name) for name in columns]


def _recode(classes: list[str], codes: list[Ints], new: list[str]) -> tuple[list[str], list[Ints]]:
    if new == classes:
        return classes, codes
    position = {label: code for code, label in enumerate(new)}
    lookup = np.array([position.get(label, -1) for label in classes] or [0], np.int16)
    return new, [lookup[column] for column in codes]


def _add_classes(classes: list[str], codes: list[Ints], more: Sequence[str]) -> tuple[list[str], list[Ints]]:
    return _recode(classes, codes, in_order({*classes, *more}))


def _absent_classes(draft: Draft, classes: list[str], scores: int) -> list[str]:
    """Classes that the question needs although no row has them."""
    finder = ClassFinder(classes)
    absent = [label for label in draft.known_classes if finder.get(label) is None]
    if len(classes) + len(absent) == 1:
        chosen = draft.choices.positive
        if chosen and finder.get(chosen) is None:
            return [spelling(chosen)]
        only = (*classes, *absent)[0]
        partner = meaning.absent_partner(only) or (f"not {only}" if scores == 1 else None)
        return [*absent, *([partner] if partner else [])]
    return absent


def _owners(
    draft: Draft,
    scores: ScoreSet,
    values: list[Floats],
    classes: list[str],
    truth: Ints,
    predicted: Ints | None,
) -> tuple[str, ...]:
    """The class of each score."""
    choices, finder = draft.choices, ClassFinder(classes)
    if not values:
        return ()
    labels = truth if predicted is None else predicted
    if choices.score_of:
        if len(choices.score_of) != len(values) or len(set(choices.score_of)) != len(values):
            raise InputError(
                f"There are {counted(len(values), 'score')} a case. Name a different class for each."
            )
        if len(values) > 1:
            return tuple(finder.get(label) or spelling(label) for label in choices.score_of)
        if choices.score_of[0] not in (PREDICTED, "predicted") or finder.get(choices.score_of[0]):
            return (finder.require(choices.score_of[0]),)
        if predicted is None:
            raise InputError("A confidence needs a column with the predicted class. Pick that column too.")
        return (PREDICTED,)
    if scores.classes is not None and len(scores.classes) == len(values):
        return scores.classes
    if len(values) > 1:
        return meaning.by_position(scores.columns, values, classes, labels, draft.findings)
    column, score = scores.columns[0], values[0]
    if (
        predicted is not None
        and len(classes) > 2
        and (cut := meaning.cut_out_class(score, predicted, classes))
    ):
        draft.findings.notices.append(
            f"Assumed that {quoted(column)} is the score of {quoted(cut)}, which it predicts."
        )
        return (cut,)
    if predicted is not None and (
        len(classes) > 2 or meaning.is_confidence(column, score, predicted, draft.findings)
    ):
        return (PREDICTED,)
    if choices.positive:
        return (finder.require(choices.positive),)
    if len(classes) > 2:
        if stray := [doubt for doubt in draft.findings.doubts if doubt.option == "variants"]:
            raise UnsureError(stray[0])
        text = (
            f"The truth {listed(choices.truth or ())} has {len(classes):,} classes ({listed(classes, 4)}), "
            "but there is one score and no predicted class. Pick the prediction, "
            f"or say whose score {quoted(column)} is."
        )
        raise UnsureError(Doubt(text, "positive", "CLASS or --prediction COLUMN"))
    return (
        meaning.natural_positive(classes)
        or meaning.higher_scoring(column, score, classes, labels, draft.findings),
    )


def _settle_question(
    draft: Draft, classes: list[str], owners: tuple[str, ...], truth: Ints, weights: Counts | None
) -> None:
    """The mode and the positive class."""
    mode, positive = draft.choices.mode, draft.choices.positive
    owner = owners[0] if len(owners) == 1 and owners[0] != PREDICTED else None
    if positive:
        positive = ClassFinder(classes).require(positive)
    elif len(classes) == 2:
        positive = owner or meaning.natural_positive(classes) or meaning.rarer(classes, truth, weights)
    elif owner or mode == "flag":
        positive = owner
        if positive is None:
            raise UnsureError(
                Doubt(f"Flag mode needs one of the classes {listed(classes)}.", "positive", "CLASS")
            )
    if mode is None and owners == (PREDICTED,) and CEILING in draft.table.columns:
        mode = "automate"
    mode = mode or ("flag" if positive else "automate")
    if mode == "flag" and owner and owner != positive and len(classes) == 2:
        draft.findings.notices.append(
            f"The score is for {quoted(owner)}, so it is reversed for {quoted(positive)}."
        )
    draft.settle(score_of=owners, positive=positive or None, mode=mode)
