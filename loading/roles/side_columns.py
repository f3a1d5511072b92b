"""Columns beside the truth and the model's output that change what the figures mean."""

import numpy as np

from cutline.loading.lexicon.names import part_of
from cutline.loading.notes import Doubt, Notes
from cutline.loading.options import Options
from cutline.loading.roles.profile import Column, Profile
from cutline.metrics.errors import quoted

OUT_OF_FOLD = "out-of-fold scores come from several models that share their training cases"
TRAINED_ON = "the model was trained on these rows"


def note_unused_weights(profile: Profile, options: Options, notes: Notes) -> None:
    """A column of counts or weights changes every figure, so it is neither used nor passed over silently."""
    if options.weight is not None or options.count is not None:
        return
    free = profile.besides(options.columns)
    for one in (one for one in free if one.name.has("weight", "count") or len(free) == 1):
        if one.name.is_only("weight") and one.is_numeric:
            notes.tell(f"Column {quoted(one.title)} is not used. Choose it as the weight if it is one.")
        elif (
            one.is_numeric
            and not one.has_fractions
            and not one.name.has("id", "fold")
            and np.nanmin(one.numbers) >= 0
            and np.nanmax(one.numbers) > 1
        ):
            text = f"Column {quoted(one.title)} may say how many cases each row stands for."
            if _rows_are_kinds(profile, one):
                notes.ask(Doubt(text, "count", (one.title, ""), tuple(profile.columns)[:8]))
            elif one.name.is_only("count"):
                notes.tell(f"{text} Choose it as the count if so.")


def _rows_are_kinds(profile: Profile, count: Column) -> bool:
    """In a table of counts, no two rows are alike, although every column repeats its values."""
    others = profile.besides([count.title])
    if (
        count.is_row_number
        or any(one.never_repeats for one in others)
        or (count.size < 4 and not count.name.has("count"))
    ):
        return False
    if not count.name.has("count") and any(one.has_fractions for one in others):
        return False
    return len(np.unique([one.coded.codes for one in others], axis=1).T) == count.size


def is_fold(column: Column) -> bool:
    """By its name alone, or by numbers such as folds have: "skin_fold" is a measurement."""
    if not column.name.has("fold") or not column.could_be_labels:
        return False
    numbered = (
        column.is_numeric
        and np.nanmin(column.numbers) in (0, 1)
        and np.nanmax(column.numbers) <= column.distinct <= 20
    )
    return column.name.is_only("fold") or bool(numbered) or not column.is_numeric


def caveat_for(profile: Profile, options: Options) -> str | None:
    for one in profile.besides(options.columns):
        if is_fold(one) and (one.distinct > 1 or len(set(profile.whole.tally(one.title)) - {""}) > 1):
            return OUT_OF_FOLD
        if (
            one.name.is_only("split")
            and one.distinct == 1
            and set(map(part_of, profile.whole.tally(one.title))) == {"train"}
        ):
            return TRAINED_ON
    return None
