"""Roles where a case can have several labels: in a 0/1 column for each, or as a list in one cell."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from cutline.loading.lexicon.labels import ClassFinder, in_order
from cutline.loading.lexicon.lists import Items
from cutline.loading.lexicon.names import CLASS, SCORE, TRUTH, name_of
from cutline.loading.notes import Doubt, Notes
from cutline.loading.options import Options
from cutline.loading.roles.classes import require_few_classes
from cutline.loading.roles.profile import Column, Profile
from cutline.loading.roles.roles import Roles
from cutline.loading.roles.score_sets import families, with_siblings
from cutline.metrics.errors import InputError, listed, quoted


def outputs_by_label(profile: Profile, truth: Sequence[str]) -> tuple[dict[str, str], dict[str, str]]:
    """Prediction columns and score columns, each by the stem of its name."""
    predictions: dict[str, str] = {}
    scores: dict[str, str] = {}
    outputs = [one for one in profile.besides(truth) if one.name.is_output and one.name.stem]
    for one in sorted(outputs, key=lambda one: one.name.score_rank):
        if one.is_yes_or_no and not one.name.has(*SCORE):
            predictions[one.name.stem] = one.title
        elif one.is_numeric:
            scores[one.name.stem] = one.title
    marked = {profile[title].name.stem for title in truth if profile[title].name.has(*TRUTH, *CLASS)}
    bare = [
        one
        for one in profile.besides(truth)
        if one.name.stem in marked and not one.name.is_output and one.has_fractions
    ]
    return predictions, {one.name.stem: one.title for one in bare} | scores


def label_columns(profile: Profile) -> tuple[str, ...]:
    """The truth's 0/1 columns, if it has several: each has its own output, or all are named as truths."""
    marks = [one for one in profile.columns.values() if one.name.stem and not one.name.is_output]
    predictions, scores = outputs_by_label(
        profile, [one.title for one in marks if one.name.has(*TRUTH, *CLASS)]
    )
    said = [
        one
        for one in profile.columns.values()
        if one.name.is_output and not one.is_numeric and one.could_be_labels
    ]
    answered = {*predictions, *scores, *(name_of(label).stem for one in said[:1] for label in one.labels)}
    families: dict[frozenset[str], list[Column]] = defaultdict(list)
    for one in marks:
        kinds = one.name.kinds & {*TRUTH, *CLASS}
        if (
            (one.name.stem in answered or kinds)
            and not one.name.has("correct", "derived")
            and one.is_yes_or_no
        ):
            families[frozenset() if one.name.stem in answered else kinds].append(one)
    found = families.get(frozenset()) or max(families.values(), key=len, default=[])
    vectors = any(one.holds_vectors for one in profile.columns.values() if one.name.is_output)
    return (
        tuple(one.title for one in found)
        if len(found) > 1 and (frozenset() in families or said or vectors)
        else ()
    )


def label_names(columns: Sequence[str]) -> list[str]:
    """The columns' names without the role words that all of them start or end with."""
    labels = list(columns)
    for pattern in (r"^([^\W_]+?)(?:[\W_]+|(?=\d))(?P<label>.+)", r"(?P<label>.+?)[\W_]+([^\W_]+)$") * 2:
        found = [re.fullmatch(pattern, name) for name in labels]
        bare = [
            match["label"]
            for match in found
            if match and name_of(match["label"]).stem == name_of(match[0]).stem
        ]
        labels = bare if len(set(bare)) == len(columns) else labels
    return labels


def matched_outputs(profile: Profile, options: Options) -> Options:
    """The prediction and the score of each truth column, in the truth's order."""
    truth = options.truth or ()
    stems = [profile[title].name.stem for title in truth]

    def matched(chosen: tuple[str, ...] | None, by_stem: dict[str, str]) -> tuple[str, ...]:
        if chosen is not None:
            by_stem = {profile[title].name.stem: title for title in chosen}
        complete = len(set(stems)) == len(stems) > 0 and all(stem in by_stem for stem in stems)
        return tuple(by_stem[stem] for stem in stems) if complete else chosen or ()

    predictions, scores = outputs_by_label(profile, truth)
    return replace(
        options, prediction=matched(options.prediction, predictions), scores=matched(options.scores, scores)
    )


def by_columns(profile: Profile, options: Options, known: Sequence[str], notes: Notes) -> Roles:
    settled = matched_outputs(profile, options)
    if not settled.scores and options.scores is None:
        settled = replace(settled, scores=_vector_column(profile))
    truth, said = settled.truth or (), settled.prediction or ()
    if len(said) not in (0, len(truth)):
        raise InputError(f"There are {len(truth)} truth columns, so there must be as many predictions.")
    profile.whole.expect([*truth, *said], settled.scores or ())
    return _finished(
        profile, settled, list(known) if len(known) == len(truth) else label_names(truth), None, notes
    )


def by_lists(profile: Profile, options: Options, separator: str, known: Sequence[str], notes: Notes) -> Roles:
    """`options` has the truth and the prediction."""
    columns = [*(options.truth or ()), *(options.prediction or ())]
    found = (Items.of(list(profile.whole.tally(title)), separator).labels.tally for title in columns)
    labels = in_order({*known, *(label for tally in found for label in tally)})
    require_few_classes(columns[0], len(labels))
    numeric = [one.title for one in profile.besides(options.columns) if one.is_numeric]
    candidates = (
        numeric
        if options.scores is None
        else [title for title in options.scores if not profile[title].holds_vectors]
    )
    named: dict[str, str] = {}
    for around, family in families(candidates, labels).items():
        name = name_of(" ".join(around))
        if options.scores is not None or name.is_output or not name.words:
            if lacking := set(labels) - set(family.values()):
                raise InputError(
                    f"No score column is named after {listed(in_order(lacking))}. Each label needs one."
                )
            named = with_siblings(around, family, candidates) if any(around) else family
            break
    classes = in_order({*labels, *named.values()})
    scores = tuple(sorted(named, key=lambda title: classes.index(named[title]))) or (
        _vector_column(profile) if options.scores is None else options.scores
    )
    if len(scores) == 1 and profile[scores[0]].holds_vectors:
        numbered = list(map(str, range(profile[scores[0]].vectors.shape[1])))
        classes = numbered if set(classes) <= set(numbered) else classes
    notes.tell(f"Read {quoted(columns[0])} as a list of labels for each case.")
    if (
        not scores
        and options.scores is None
        and (unused := [title for title in numeric if profile[title].name.is_output])
    ):
        notes.tell(f"{listed(unused, 3)} is not used: with lists, each label needs a score.")
    return _finished(profile, replace(options, scores=scores), classes, separator, notes)


def _vector_column(profile: Profile) -> tuple[str, ...]:
    found = [title for title, one in profile.columns.items() if one.name.is_output and one.holds_vectors]
    return tuple(found[:1])


def _finished(
    profile: Profile, options: Options, classes: Sequence[str], separator: str | None, notes: Notes
) -> Roles:
    scores = options.scores or ()
    if not scores and not options.prediction:
        raise notes.stop(
            Doubt(f"No columns hold predictions or scores for the labels {listed(classes)}.", "scores")
        )
    positive = ClassFinder(classes).require(options.positive) if options.positive else None
    settled = replace(options, labels="several", positive=positive, score_of=None)
    return Roles(
        settled,
        tuple(classes),
        separator=separator,
        in_one_cell=len(scores) == 1 and profile[scores[0]].holds_vectors,
    )
