"""The column that says which rows belong together: to one customer, patient or document."""

import numpy as np

from cutline.loading.lexicon.cells import is_missing
from cutline.loading.notes import Notes
from cutline.loading.options import Options
from cutline.loading.roles.profile import Column, Profile
from cutline.metrics.errors import quoted

_KINDS_OF_CASE = ("feature", "topic", "target", "label", "task", "fold", "split", "model", "count", "derived")
_ID_WORDS = ("no", "num", "code", "hash", "email", "ref")
_FEWEST_UNNAMED = 10
"""A column such as "batch_id" with fewer values than this names kinds of case."""


def find_unit(profile: Profile, options: Options, notes: Notes) -> str | None:
    """An id that repeats. Of several, the one with the fewest values, since the others lie within it."""
    if options.unit is not None:
        return options.unit
    ids = [one for one in profile.besides(options.columns) if _could_be_unit(one)]
    for one in sorted(ids, key=lambda one: (not _is_named_as_unit(one), one.distinct)):
        if _repeats(profile, one):
            notes.tell(
                f"Rows with the same {quoted(one.title)} are taken to belong together, which widens the "
                'ranges and the safety margin. If they are independent, set the unit to none ("").'
            )
            return one.title
    return None


def _is_named_as_unit(column: Column) -> bool:
    """As "patient" and "customer_id" are, and "patient_age" is not."""
    name = column.name
    return name.is_only("unit") or (name.has("unit") and name.words[-1] in _ID_WORDS)


def _could_be_unit(column: Column) -> bool:
    name = column.name
    # "number_of_visits" counts, and "body_mass_index" measures.
    is_id = name.has("id") and (
        name.is_only("id") or name.has("unit") or not {"id", "uid", "uuid", "guid"}.isdisjoint(name.words)
    )
    if not _is_named_as_unit(column) and (not is_id or name.has(*_KINDS_OF_CASE) or name.is_output):
        return False
    if not is_id and column.is_yes_or_no:
        return False
    # The positions in frames that were stacked start again, but name nothing.
    if name.is_only("id") and not {"unnamed", "index", "idx", "row", "inst"}.isdisjoint(name.words):
        return False
    # A "client" that is "ios" or "android" is a kind of case too.
    numbered = is_id or all(any(map(str.isdigit, text)) for text in column.examples)
    fewest = 2 if _is_named_as_unit(column) and numbered else _FEWEST_UNNAMED
    return not column.has_fractions and column.distinct >= fewest


def _repeats(profile: Profile, column: Column) -> bool:
    """The sample shows nearly every repeat. The whole column is read only where one is still likely."""
    if column.distinct < column.size and any(
        rows > 1 and not is_missing(text) for text, rows in column.coded.tally.items()
    ):
        return True
    starts_again = column.is_numeric and 0 < np.mean(np.diff(column.numbers) < 0) < 0.01
    return bool(_is_named_as_unit(column) or starts_again) and profile.whole.share_repeated(column.title) > 0
