"""For several files: which holds the truth, and which columns could tell that two rows are the same case."""

from collections.abc import Sequence
from pathlib import PurePath

import numpy as np

from cutline.loading.lexicon.names import CLASS, TRUTH, find_column, name_of
from cutline.loading.lexicon.words import listed_under, loose
from cutline.loading.notes import Doubt, Notes
from cutline.loading.options import Options
from cutline.loading.roles import evidence
from cutline.loading.roles.profile import Column, Profile
from cutline.loading.roles.truth import NO_HINT, STRONG, UNMISTAKABLE, WEAK, truth_hint
from cutline.metrics.errors import InputError, listed, quoted

Key = tuple[tuple[str, ...], tuple[str, ...]]
"""The id columns of each of two tables."""
_SUBMITTED, _SOLVED = listed_under("files", "submitted"), listed_under("files", "solved")


def own_outputs(profile: Profile) -> list[str]:
    """The columns that are unmistakably a model's."""
    return [
        title
        for title, one in profile.columns.items()
        if one.name.is_output
        and truth_hint(one) < WEAK
        and (not one.name.stem or one.name.has("prediction", "probability", "model", "algorithm"))
    ]


def _best_hint(profile: Profile) -> int:
    return max(
        (
            truth_hint(one)
            for one in profile.columns.values()
            if (one.could_be_labels and not one.within_0_and_1) or one.is_yes_or_no
        ),
        default=-9,
    )


def find_truth_file(
    profiles: Sequence[Profile], names: Sequence[str], options: Options, notes: Notes
) -> int | None:
    """The position of the file whose truth the others need, or None where each has its own."""
    if options.truth_file:
        wanted = PurePath(options.truth_file).name.removesuffix(".gz")
        if wanted not in names:
            raise InputError(f"There is no file {quoted(wanted)} among {listed(names)}.")
        return names.index(wanted)

    def has_own_truth(profile: Profile) -> bool:
        told = options.truth and all(loose(title) in map(loose, profile.columns) for title in options.truth)
        outputs = any(
            one.name.is_output or (one.has_fractions and one.within_0_and_1)
            for one in profile.columns.values()
        )
        return outputs and (bool(told) or _best_hint(profile) >= WEAK)

    if all(map(has_own_truth, profiles)):
        return None

    def standing(at: int) -> tuple[int, ...]:
        profile, name, hint = profiles[at], name_of(PurePath(names[at]).stem), _best_hint(profiles[at])
        submitted, solved = (not words.isdisjoint(name.words) for words in (_SUBMITTED, _SOLVED))
        of_a_model = name.is_output or name.has("model", "algorithm", "output") or submitted
        by_name = 2 * name.has(*TRUTH) + name.has(*CLASS) + solved - 2 * of_a_model
        scored = any(one.has_fractions and one.within_0_and_1 for one in profile.columns.values())
        return (
            hint >= NO_HINT,
            hint == UNMISTAKABLE,
            not own_outputs(profile),
            by_name,
            not scored,
            hint >= STRONG,
        )

    best = max(range(len(profiles)), key=standing)
    tied = [names[at] for at in range(len(profiles)) if standing(at) == standing(best)]
    if len(set(tied)) > 1:
        notes.ask(Doubt(f"Nothing says which of {listed(tied)} holds the truth.", "truth_file", tuple(tied)))
    return best


def _could_be_id(column: Column) -> bool:
    if (
        column.name.is_output
        or column.holds_vectors
        or (truth_hint(column) >= STRONG and column.could_be_labels)
        or (column.has_fractions and not column.name.has("id"))
    ):
        return False
    return (
        column.name.has("id", "unit")
        or (column.distinct > max(column.size / 20, 2) and not column.is_numeric)
        or column.is_id
    )


def shared_features(first: Profile, second: Profile) -> Key:
    """The columns that both have by one name, and that are neither a truth nor an output."""
    theirs = {loose(title): one for title, one in second.columns.items()}
    pairs = [(one, theirs[loose(title)]) for title, one in first.columns.items() if loose(title) in theirs]
    pairs = [
        (a, b)
        for a, b in pairs
        if not a.name.is_output
        and truth_hint(a) < WEAK
        and not a.name.is_made_up
        and not (a.is_yes_or_no or b.within_0_and_1)
    ]
    return tuple(a.title for a, _ in pairs), tuple(b.title for _, b in pairs)


def is_reordered(one: Column, other: Column) -> bool:
    """Whether two files' columns by one name tell the cases apart, and differ from row to row."""
    if one.is_numeric:
        same = np.isclose(one.numbers, other.numbers, 1e-3, equal_nan=True)
    else:
        same = np.equal(*evidence.in_common(one, other))
    if same.mean() >= 0.9 or (one.could_be_labels and evidence.agreement(one, other).is_clear):
        return False  # the same, or a truth and a prediction
    is_telling = one.name.has("unit", "feature") or one.distinct * 4 > one.size > 12
    return one.name.has("id") or (is_telling and one.overlap(other) > 0.5)


def possible_keys(first: Profile, second: Profile, chosen: str | None) -> list[Key]:
    if chosen is not None:
        whole = any(loose(chosen) == loose(title) for title in first.columns)
        left, _, right = (chosen, "", "") if whole else chosen.partition("=")
        try:
            return [((find_column(left, first.columns),), (find_column(right or left, second.columns),))]
        except InputError:
            return [((find_column(right or left, first.columns),), (find_column(left, second.columns),))]
    ours, theirs = (
        [one for one in profile.columns.values() if _could_be_id(one)] for profile in (first, second)
    )
    ours, theirs = (
        sorted(own, key=lambda one: (not one.name.has("id"), -one.distinct))[:4] for own in (ours, theirs)
    )
    keys: list[Key] = [((a.title,), (b.title,)) for a in ours if a.distinct * 2 > a.size for b in theirs]
    shared = shared_features(first, second)
    return [*keys, shared] if len(shared[0]) > 1 else keys


def key_standing(first: Profile, second: Profile, key: Key) -> tuple[int, bool, bool]:
    """Two columns that merely number their rows match whatever the order of the cases."""
    columns = first[key[0][0]], second[key[1][0]]
    named = all(
        (one.name.has("id", "unit") and not one.name.is_made_up and not one.name.is_only("id"))
        or one.name.words == ("id",)
        for one in columns
    )
    counting = sum(one.is_row_number for one in columns) if len(key[0]) == 1 else 0
    return -counting, named, loose(key[0][0]) == loose(key[1][0])


def relatedness(joined: Profile, truths: Sequence[str], outputs: Sequence[str]) -> evidence.Fit:
    """Whether what one file says goes with what the other says, as it would if rightly paired."""
    labels = sorted(
        (joined[title] for title in truths if joined[title].could_be_labels and joined[title].distinct > 1),
        key=truth_hint,
        reverse=True,
    )[:8]
    said = sorted(
        (joined[title] for title in outputs if not joined[title].is_id),
        key=lambda one: not one.name.is_output,
    )[:12]
    fits = [
        evidence.agreement(one, other)
        for one in labels
        for other in said
        if other.could_be_labels and not other.has_fractions and one.overlap(other)
    ]
    for one in labels:
        commonest = one.codes == np.bincount(one.codes[one.codes >= 0]).argmax()
        scores = [
            score
            for other in said
            if other.has_fractions or other.holds_vectors
            for score in (other.vectors.T if other.holds_vectors else [other.numbers])
        ]
        fits += [
            evidence.Fit(abs(strength), error)
            for strength, error in (evidence.rise(score, commonest, one.codes >= 0) for score in scores[:100])
        ]
    return evidence.best(fits)
