"""The columns that mark a table as the output of `cutline summarize`."""

import json

from cutline.loading.options import ABOUT, Options
from cutline.loading.roles.roles import Roles
from cutline.loading.tables.table import Table
from cutline.loading.tables.view import View
from cutline.metrics.errors import InputError, quoted

COUNT = "cutline_count"
WEIGHT = "cutline_weight"
"""The mean weight of a row's cases, where they have weights."""
CEILING = "cutline_range_top"
"""A row's cases have scores from its own up to this."""
READING = "cutline_reading"
"""In one row, as JSON: the format's version, and how the rows were read. Version 1 has no such column."""
VERSION = 2
_POSSIBLE = {
    *("truth", "prediction", "scores", "score_of", "positive", "mode", "weight", "count", "unit"),
    *("labels", "variants", "blank_truth", "blank_prediction", "where", "model"),
    *("sheet", "encoding", "separator"),
}


def require_possible(options: Options) -> None:
    """A summary holds counts, and no rows. Any option that is not known to do without them is refused."""
    if options.labels == "none":
        raise InputError(
            "A summary keeps only counts of classes, and extracted values have none. "
            "Summarize a column of right and wrong, as the truth, with the confidence as its score."
        )
    for name, value in options.said().items():
        if value and name not in _POSSIBLE:
            raise InputError(
                f"A summary keeps only counts of cases, so it cannot use the option {ABOUT[name].flag}. "
                "Leave that out, or read the rows themselves."
            )


def stored_roles(table: Table) -> Roles:
    """How the rows behind a summary were read. Empty for any other table."""
    while isinstance(table, View):
        table = table.sides[0].table
    if READING not in table.columns:
        return Roles(Options(), ())
    try:
        stored = json.loads(max(table.tally(READING), key=len) or "{}")
        if stored.get("format_version", 0) <= VERSION:
            classes, notices = (tuple(map(str, stored.get(key, ()))) for key in ("classes", "notices"))
            return Roles(
                Options.given(stored.get("options", {})),
                classes,
                caveat=stored.get("caveat"),
                notices=notices,
            )
    except (AttributeError, TypeError, ValueError, RecursionError):
        raise InputError(f"Column {quoted(READING)} is damaged. Make the summary again.") from None
    raise InputError("This summary is from a newer Cutline. Upgrade Cutline to open it.")
