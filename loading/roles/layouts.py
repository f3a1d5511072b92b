"""Which rows are cases: a table may hold training rows, several models, or several rows for each case."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.loading.lexicon.cells import is_blank
from cutline.loading.lexicon.labels import ClassFinder, says_yes, spelling
from cutline.loading.lexicon.names import CLASS, find_column, name_of, part_of
from cutline.loading.notes import Doubt, Notes
from cutline.loading.options import Options
from cutline.loading.roles import several_labels
from cutline.loading.roles.evidence import agreement
from cutline.loading.roles.profile import Column, Profile
from cutline.loading.roles.truth import STRONG, WEAK, truth_hint
from cutline.metrics.errors import counted, listed, quoted

ONE_HOT_TRUTH = "true class"
"""The name of the one column that is made from them."""
_MOST_MODELS = 50
_LONGEST_CLASS = 200


def find_split(profile: Profile, taken: Sequence[str], notes: Notes) -> tuple[str, list[str]] | None:
    """A column that marks training rows, and its values in the part to use: test, else validation."""
    for one in profile.besides(taken):
        flagged = part_of(one.title) if one.name.words[:1] == ("is",) or len(one.name.words) == 1 else None
        if one.name.is_output or truth_hint(one) >= STRONG or len(one.examples) > 12:
            continue
        is_flag = flagged in ("train", "test") and one.is_yes_or_no and len(one.name.words) <= 2
        in_words = [bool(part_of(text)) and len(name_of(text).words) <= 3 for text in one.examples]
        if not (is_flag or (in_words and all(in_words)) or (one.name.is_only("split") and any(in_words))):
            continue
        tally = profile.whole.tally(one.title)
        other = {"train": "test", "test": "train"}.get(flagged or "")
        parts = {
            text: (flagged if says_yes(spelling(text)) else other) if is_flag else part_of(text)
            for text in tally
            if not is_blank(text)
        }
        best = next((part for part in ("test", "validation", None) if part in parts.values()), "train")
        kept = [text for text, part in parts.items() if part == best]
        if left := [text for text in tally if text not in kept]:
            rows = counted(sum(tally[text] for text in left), "row")
            what = "for training" if is_flag else f"of {listed(left, 4)}"
            notes.tell(
                f"Used the rows where {quoted(one.title)} is {listed(kept, 4)}, and not the {rows} {what}."
            )
            return one.title, kept
    return None


@dataclass(frozen=True)
class Stack:
    """Several rows for each `case`, one for each value of `key`."""

    case: str
    key: str
    varying: tuple[str, ...]
    """The other columns that differ between a case's rows."""
    complete: bool
    """Whether nearly every case has every value."""
    sample: Profile


def _stacks(profile: Profile, keys: Sequence[Column]) -> list[Stack]:
    cases = [
        one
        for one in profile.columns.values()
        if keys
        and not one.name.is_output
        and truth_hint(one) < WEAK
        and not one.has_fractions
        and not one.is_row_number
        and not (one.never_repeats and one.holds_prose)  # too costly to read on the chance
        if one.name.has("id", "unit")
        or (one.distinct > max(8, one.size / (2 * max(key.distinct for key in keys))) and not one.is_numeric)
    ]
    stacks = []
    for case in sorted(cases, key=lambda one: -one.distinct)[:3]:
        if profile.whole.share_repeated(case.title) < 0.8:
            continue
        some = [text for text in case.coded.texts if text][:200]
        whole = Profile(profile.whole, profile.whole.rows_with(case.title, some, list(profile.columns)[:200]))
        ids = whole[case.title].coded.codes.astype(np.int64)

        def pairs(column: Column, ids: np.typing.NDArray[np.int64] = ids) -> int:
            return len(np.unique(ids * len(column.coded.texts) + column.coded.codes))

        size = len(np.unique(ids))
        varying = [title for title, one in whole.columns.items() if pairs(one) > size * 1.02]
        for key in (whole[one.title] for one in keys if one.title in varying):
            if pairs(key) >= len(ids) * 0.98:
                complete = len(ids) >= 0.9 * size * key.distinct
                others = tuple(title for title in varying if title != key.title)
                stacks.append(Stack(case.title, key.title, others, complete, whole))
    return stacks


def _is_even(column: Column) -> bool:
    sizes = column.coded.tally.values()
    return max(sizes) <= 1.1 * min(sizes)


def _shares_classes(column: Column, others: Sequence[Column]) -> bool:
    return any(
        one is not column
        and one.could_be_labels
        and (one.name.is_output or truth_hint(one) >= WEAK)
        and one.overlap(column) >= 0.5
        for one in others
    )


def find_model_column(profile: Profile, options: Options, notes: Notes) -> str | None:
    """The column that names each row's model. Rows of several models are never pooled."""
    if options.model is not None:
        return find_column(options.model, profile.columns) if options.model else None
    columns = list(profile.columns.values())
    free = [
        one
        for one in profile.besides(options.columns)
        if not one.name.is_output and truth_hint(one) < WEAK and len(one.examples) < 30
    ]
    free = [
        one
        for one in free
        if one.examples and not one.has_fractions and not (one.never_repeats and one.size > 4)
    ]
    named = [
        one
        for one in free
        if (one.name.has("model") and not one.name.has("feature", "derived", "correct"))
        or sum(name_of(text).has("algorithm") for text in one.examples) * 2 > len(one.examples) > 1
        if not _shares_classes(one, columns)
    ]
    for one in named:
        sizes = profile.whole.tally(one.title)
        if 1 < len(sizes) <= _MOST_MODELS:
            if max(sizes.values()) > 1.02 * min(sizes.values()) + 1 and not _stacks(profile, [one]):
                text = f"{quoted(one.title)} may name several models ({listed(sizes, 4)}), not to be pooled."
                notes.ask(Doubt(text, "model", (one.title, ""), (one.title,)))
            return one.title
    even = [
        one
        for one in free
        if one.distinct > 1
        and not one.is_numeric
        and not one.holds_dates
        and not one.name.has("feature", "fold", "split")
        and _is_even(one)
    ]
    for stack in _stacks(profile, even):
        truths = [
            title
            for title, one in stack.sample.columns.items()
            if truth_hint(one) >= WEAK and one.distinct > 1
        ]
        if (
            stack.complete
            and truths
            and not set(truths) & set(stack.varying)
            and not _shares_classes(profile[stack.key], columns)
        ):
            text = f"Each {quoted(stack.case)} has a row for each {quoted(stack.key)}, which may name models."
            notes.ask(Doubt(text, "model", (stack.key, ""), (stack.case, stack.key)))
            return stack.key
    return None


def find_rows_for_each_class(profile: Profile, known: Sequence[str]) -> Stack | None:
    """A row for each case and class. `varying` is cut down to the columns that each class needs."""
    columns, finder = list(profile.columns.values()), ClassFinder(known)
    scores = [one for one in columns if one.has_fractions and (one.name.is_output or one.within_0_and_1)]
    keys = [
        one
        for one in columns
        if scores
        and all(len(cell) < _LONGEST_CLASS for cell in one.examples)
        and one.could_be_labels
        and one.distinct > 1
        and not one.name.has("true", "actual", "id")
        and (one.name.has(*CLASS, "topic", "prediction") or (not one.is_numeric and _is_even(one)))
    ]
    is_known = {one.title for one in keys if known and all(map(finder.get, one.examples))}
    keys = [
        one
        for one in keys
        if one.title in is_known
        or _shares_classes(one, columns)
        or (one.name.has(*CLASS, "topic") and not one.is_yes_or_no)
    ]
    # With two rows a case or more, at most half of them could name its true class.
    truths = [one for one in columns if keys and truth_hint(one) >= STRONG and one.could_be_labels][:3]
    keys = [
        key for key in keys if all(agreement(key, one).strength < 0.6 for one in truths if one is not key)
    ]
    for stack in _stacks(profile, keys):
        sample, key = stack.sample, stack.sample[stack.key]
        outputs = [one.title for one in scores if one.title in stack.varying]
        marks = [
            title
            for title in stack.varying
            if sample[title].is_yes_or_no
            and (sample[title].name.is_output or truth_hint(sample[title]) >= WEAK)
        ]
        if outputs and (
            (stack.key in is_known and stack.complete) or _shares_classes(key, sample.besides(stack.varying))
        ):
            return replace(stack, varying=tuple(outputs))
        if outputs and marks and stack.complete and key.name.has(*CLASS, "topic"):
            return replace(stack, varying=(*marks, *outputs))
    return None


def find_one_hot(profile: Profile, options: Options) -> dict[str, dict[str, str]]:
    """For the truth, and the prediction if written likewise: 0/1 columns of which each case has one."""
    if options.labels == "several" or (
        options.truth and len(options.truth) == 1 and options.truth[0] in profile.columns
    ):
        return {}
    told = options.truth and len(options.truth) > 1
    truth = (
        tuple(find_column(title, profile.columns, "true") for title in options.truth or ())
        if told
        else several_labels.label_columns(profile)
    )
    if not truth:
        return {}
    said = several_labels.matched_outputs(profile, Options(truth=truth)).prediction or ()
    marks = [sum(profile[title].codes_among({"1": 0}) == 0 for title in side) for side in (truth, said)]
    if options.labels != "one" and (np.any(marks[0] != 1) or np.any(marks[1] > 1)):
        return {}
    labels = several_labels.label_names(truth)
    return {
        name: dict(zip(side, labels, strict=True))
        for name, side in ((ONE_HOT_TRUTH, truth), ("predicted class", said))
        if side
    }
