"""Counts by truth, prediction, group and range of score, worked out where the data lives.

The query is written once, in Narwhals, for pandas, Polars, DuckDB, Dask and Spark.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from cutline.loading import summary_format
from cutline.loading.arranging import which_model
from cutline.loading.lexicon.coded import texts_in
from cutline.loading.lexicon.names import find_column
from cutline.loading.notes import Notes, UnsureError
from cutline.loading.options import PREDICTED, Options
from cutline.loading.roles import layouts
from cutline.loading.roles.find import find_roles
from cutline.loading.roles.profile import Profile
from cutline.loading.roles.roles import Roles
from cutline.loading.summary.cut import ANSWER, SCORE, with_the_cut_score
from cutline.loading.summary.ranges import count_by_range
from cutline.loading.summary.remote import Remote, as_typed, collected
from cutline.loading.summary_format import CEILING, COUNT, READING, WEIGHT
from cutline.loading.tables.layout import distinct_names
from cutline.loading.tables.where import Condition
from cutline.metrics.errors import InputError, listed, quoted
from cutline.metrics.predictions import UNITS_LOST

Report = Callable[[str], None]


def is_lazy(data: Any) -> bool:
    return isinstance(nw.from_native(data, pass_through=True), nw.LazyFrame)


def summarize_frame(native: Any, options: Options, by: Sequence[str], report: Report) -> pd.DataFrame:
    return summarize(Remote(nw.from_native(native).lazy()), options, by, report)


def summarize(
    remote: Remote,
    options: Options,
    by: Sequence[str],
    report: Report,
    notices: Sequence[str] = (),
    left_out: int = 0,
) -> pd.DataFrame:
    """`notices` and `left_out` tell of the rows that never reached the frame."""
    notes = Notes(list(notices))
    remote, roles = _rows_and_roles(remote, options, notes)
    options = roles.options
    labelled = [*(options.truth or ()), *(options.prediction or ())]
    groups = [
        title
        for title in dict.fromkeys(find_column(one, remote.columns) for one in by)
        if title not in labelled
    ]
    frame, owner, answers = with_the_cut_score(remote, roles) if options.scores else (remote.frame, "", False)
    frame, sums = _with_amounts(frame, remote, options)
    keys = [*labelled, *[ANSWER] * answers, *groups]
    found = (
        count_by_range(frame, keys, SCORE, sums, report)
        if options.scores
        else collected(frame.group_by(keys).agg(*sums))
    )

    columns: dict[str, Any] = {
        title: [roles.of_text[title].get(text, "") for text in texts_in(found[title])] for title in labelled
    }
    made = "confidence" if owner == PREDICTED else "score"
    score = options.scores[0] if options.scores and options.score_of == (owner,) else made
    new = distinct_names([*labelled, *groups, "prediction", score])[-2:]
    if answers:
        # A row with no scores has no answer either, and is left out for the want of them.
        columns[new[0]] = np.array(roles.classes)[np.nan_to_num(np.asarray(found[ANSWER], float)).astype(int)]
    columns |= {title: texts_in(found[title]) for title in groups}
    keys = list(columns)
    if options.scores:
        ends = {new[1]: found[SCORE], CEILING: found[CEILING]}
        is_narrow = all(map(remote.is_narrow, options.scores))
        columns |= {name: as_typed(end) if is_narrow else end for name, end in ends.items()}
        keys = [new[1], CEILING, *keys]
    amounts = {name: np.asarray(found[name], float) for name in (COUNT, WEIGHT) if name in found}
    counts = pd.DataFrame(columns | amounts)
    if left_out:
        counts.loc[len(counts)] = pd.Series(
            dict.fromkeys(keys[2 * bool(options.scores) :], "") | dict.fromkeys(amounts, left_out)
        )
    counts = counts.groupby(keys, dropna=False, as_index=False).sum()[list(counts)].astype({COUNT: "int64"})
    if options.weight:  # the mean weight, since a row's weight is multiplied by its count
        counts[WEIGHT] /= counts[COUNT]
    settled = Options(
        truth=options.truth,
        prediction=new[:1] if answers else options.prediction,
        scores=new[1:] if options.scores else (),
        score_of=(owner,) if options.scores else None,
        positive=options.positive,
        mode=options.mode,
        unit=options.unit if options.unit in groups else "",
        labels="one",
        variants="keep",
        blank_truth="unlabelled",
        blank_prediction="unanswered",
    )
    stored = {"format_version": summary_format.VERSION, "options": settled.said(), "classes": roles.classes}
    stored |= {
        "caveat": UNITS_LOST if options.unit and options.unit not in groups else roles.caveat,
        "notices": [*notes.notices, *roles.notices],
    }
    for notice in stored["notices"]:  # type: ignore[attr-defined]
        report(notice)
    return counts.assign(**{READING: [json.dumps(stored), *[""] * (len(counts) - 1)]})


def _rows_and_roles(remote: Remote, options: Options, notes: Notes) -> tuple[Remote, Roles]:
    """As `arranging` and `reading` find them for a table."""
    summary_format.require_possible(options)
    if COUNT in remote.columns:
        raise InputError("This is a summary already. Open it as it is.")
    if not len(remote.sample[remote.columns[0]]):
        raise InputError("The table has no rows of data.")
    if conditions := [Condition.of(text, remote.columns) for text in options.where or ()]:
        remote = remote.kept_where(conditions)
        notes.tell(f"Kept the rows with {listed(conditions)}.")
    if split := layouts.find_split(
        Profile(remote), [*options.columns, *(one.column for one in conditions)], notes
    ):
        remote = remote.kept_where([Condition(split[0], "=", text) for text in split[1]])
    profile = Profile(remote)
    if (column := layouts.find_model_column(profile, options, notes)) and len(remote.tally(column)) > 1:
        raise UnsureError([*notes.doubts, which_model(column, sorted(remote.tally(column)))])
    if layouts.find_rows_for_each_class(profile, ()) or layouts.find_one_hot(profile, options):
        raise InputError(
            "A summary needs a row for each case, with its class in one column. Reshape the data first."
        )
    roles = find_roles(profile, replace(options, where=None))
    if roles.doubts:
        raise UnsureError(roles.doubts)
    summary_format.require_possible(roles.options)
    if roles.options.labels == "several":
        raise InputError("A summary needs one label a case. Summarize each label's own two columns.")
    if roles.in_one_cell:
        raise InputError("A summary needs each score in a column of its own, not a list in one cell.")
    return remote, roles


def _with_amounts(frame: Any, remote: Remote, options: Options) -> tuple[Any, list[Any]]:
    """The frame with each row's cases and their weight, and the sums of those."""
    for role, title in (("count", options.count), ("weight", options.weight)):
        if title:
            number = remote.number(title)
            fits = (number >= 0) & (number < 1e15) & ((number == number.floor()) | (role == "weight"))
            if len(collected(frame.filter(~fits.fill_null(False)).select(title).head(1))[title]):
                need = "a whole number, " * (role == "count") + "zero or more"
                raise InputError(f"Column {quoted(title)} has a cell that is no {role}. Each must be {need}.")
    cases = remote.number(options.count).cast(nw.Int64) if options.count else nw.lit(1, nw.Int64)
    frame = frame.with_columns(cases.alias(COUNT))
    frame = frame.filter(nw.col(COUNT) > 0) if options.count else frame
    if not options.weight:
        return frame, [nw.col(COUNT).sum()]
    frame = frame.with_columns((remote.number(options.weight) * nw.col(COUNT)).alias(WEIGHT))
    return frame, [nw.col(COUNT).sum(), nw.col(WEIGHT).sum()]
