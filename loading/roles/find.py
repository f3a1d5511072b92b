"""From a profile and the user's options to `Roles`."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from cutline.loading import limits
from cutline.loading.lexicon.labels import ClassFinder, in_order, partner, spelling
from cutline.loading.lexicon.lists import Items, separator_in
from cutline.loading.lexicon.names import find_column
from cutline.loading.lexicon.words import loose
from cutline.loading.notes import Notes
from cutline.loading.options import ABOUT, PREDICTED, Options
from cutline.loading.roles import meaning, several_labels, side_columns
from cutline.loading.roles.classes import Classes, find_classes
from cutline.loading.roles.extraction import find_extraction
from cutline.loading.roles.outputs import find_models, find_predictions
from cutline.loading.roles.profile import Column, Profile
from cutline.loading.roles.roles import Roles
from cutline.loading.roles.truth import find_truth
from cutline.loading.roles.units import find_unit
from cutline.metrics.errors import InputError, quoted


def with_real_names(options: Options, columns: Sequence[str]) -> Options:
    """Each column that the user named, as the table spells it."""
    found: dict[str, object] = {}
    for option, value in options.said("roles").items():
        if ABOUT[option].takes == "column" and value:
            prefix = "true" if option == "truth" else "predicted"
            given = value if ABOUT[option].repeats else [value]
            titles = tuple(dict.fromkeys(find_column(one, columns, prefix) for one in given))
            found[option] = titles if ABOUT[option].repeats else titles[0]
    options = replace(options, **found)  # type: ignore[arg-type]
    if twice := set(options.truth or ()) & {*(options.prediction or ()), *(options.scores or ())}:
        raise InputError(f"Column {quoted(twice.pop())} cannot be both the truth and the model's output.")
    return options


def find_roles(
    profile: Profile, options: Options, known: Sequence[str] = (), *, is_summary: bool = False
) -> Roles:
    """Settle what the user left open. The `known` classes exist even if no row has them."""
    notes, options = Notes(), with_real_names(options, list(profile.columns))
    roles = find_extraction(profile, options, notes) or _with_classes(
        profile, options, known, is_summary, notes
    )
    roles = replace(roles, options=replace(roles.options, unit=find_unit(profile, roles.options, notes)))
    side_columns.note_unused_weights(profile, roles.options, notes)
    caveat = side_columns.caveat_for(profile, roles.options)
    return replace(roles, caveat=caveat, notices=tuple(notes.notices), doubts=tuple(notes.doubts))


def _with_classes(
    profile: Profile, options: Options, known: Sequence[str], is_summary: bool, notes: Notes
) -> Roles:
    truth = options.truth or (several_labels.label_columns(profile) if options.labels != "one" else ())
    truth = truth or (find_truth(profile, options, notes),)
    profile.whole.expect(
        [one.title for one in profile.columns.values() if side_columns.is_fold(one) and one.distinct == 1],
        filter(None, (options.weight, options.count, options.amount)),
    )
    if len(truth) > 1:
        return several_labels.by_columns(profile, replace(options, truth=truth), known, notes)
    return _with_one_column(profile, replace(options, truth=truth), known, is_summary, notes)


def _with_one_column(
    profile: Profile, options: Options, known: Sequence[str], is_summary: bool, notes: Notes
) -> Roles:
    (truth,) = (profile[title] for title in options.truth or ())
    _refuse_ids(truth)
    predictions = find_predictions(profile, truth, options)
    labelled = [truth, *predictions[:1]]
    likely = [one.title for one in profile.columns.values() if one.name.is_output and one.has_fractions]
    profile.whole.expect(
        [one.title for one in labelled], likely if options.scores is None else options.scores
    )
    named = {
        one.name.stem if one.name.is_output else loose(title)
        for title, one in profile.columns.items()
        if one.is_numeric
    } - {""}
    separator, several = _lists_in(profile, labelled, named, options.labels)
    if separator and several:
        said = tuple(one.title for one in predictions[:1])
        return several_labels.by_lists(profile, replace(options, prediction=said), separator, known, notes)

    def classes_with(prediction: Column | None, noted: Notes) -> Classes:
        tallies = {one.title: profile.whole.tally(one.title) for one in (truth, prediction) if one}
        return find_classes(tallies, options, named, known, separator, noted)

    seen = classes_with(next(iter(predictions), None), Notes()).labels
    if not seen:
        raise InputError(f"Column {quoted(truth.title)} has no true classes in it. Fill it, or pick another.")
    model, *rivals = find_models(profile, truth, predictions, seen, options, notes)
    profile.whole.expect(values=model.scores.titles)
    classes = classes_with(model.prediction, notes)
    absent = _absent_class(classes.labels, options, len(model.scores.columns))
    classes = replace(classes, labels=tuple(in_order({*classes.labels, *absent})))
    owners = meaning.find_owners(profile, truth, model, classes, options, notes)
    labels = tuple(in_order({*classes.labels, *owners} - {PREDICTED}))
    settled = replace(options, **model.options, score_of=owners, labels="one")  # type: ignore[arg-type]
    return Roles(
        meaning.with_mode(settled, labels, classes, is_summary, notes),
        labels,
        classes.of_text,
        in_one_cell=any(one.holds_vectors for one in model.scores.columns),
        rivals=tuple(replace(options, **one.options, score_of=None) for one in rivals),  # type: ignore[arg-type]
    )


def _refuse_ids(truth: Column) -> None:
    many = truth.size >= 30 and truth.never_repeats and not truth.has_fractions
    if (many or truth.distinct > limits.MAX_CLASSES) and not truth.holds_lists:
        how_many = "another value in nearly every row" if many else f"over {limits.MAX_CLASSES:,} values"
        raise InputError(
            f"Column {quoted(truth.title)} has {how_many}, "
            "so it holds ids, texts or measurements, not classes. Pick the column of true classes."
        )


def _lists_in(
    profile: Profile, labelled: Sequence[Column], named: Collection[str], labels: str | None
) -> tuple[str | None, bool]:
    """What parts the labels in a cell, and whether a case has several.

    A single truth beside the model's best few guesses is one label, and so are lists of one.
    """
    told = labels == "several"
    if not told and all(one.is_numeric for one in labelled):
        return None, False
    cells = [[text for text in profile.whole.tally(one.title) if text.strip()] for one in labelled]
    separator = separator_in([text for own in cells for text in own[:1000]], named, told=told)
    if separator is None or told:
        return separator, told
    sizes = [set(Items.of(own, separator).sizes.tolist()) for own in cells]
    if sizes[0] == {1} and len(sizes[-1]) == 1:
        return separator, False
    return (None, False) if labels == "one" else (separator, True)


def _absent_class(classes: Sequence[str], options: Options, scores: int) -> list[str]:
    """The class that the question needs, where the file has only the other."""
    if len(classes) != 1:
        return []
    if options.positive and ClassFinder(classes).get(options.positive) is None:
        return [spelling(options.positive)]
    other = partner(classes[0]) or (f"not {classes[0]}" if scores == 1 else None)
    return [other] if other else []
