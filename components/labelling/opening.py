"""From a table to its cases and its progress file, read the way they were when labelling began."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cutline.components.labelling.job import saved_at
from cutline.components.labelling.progress import Progress, beside, usual_place
from cutline.loading.decisions import has_all
from cutline.loading.labelling.stand_in import UNNAMED
from cutline.loading.labelling.unlabelled import Unlabelled, read_unlabelled
from cutline.loading.notes import Doubt
from cutline.loading.options import Options
from cutline.loading.tables.table import Table


def options_behind(saved: Progress | None, table: Table, told: Options) -> Options:
    """The user's own options win. Progress that was made on arrays names columns that no file has."""
    if saved is None:
        return told
    stored = Options.given(saved.columns)
    if told.scores is not None or not has_all(table.columns, stored.columns):
        stored = Options()
    if saved.positive == UNNAMED:  # it may be given a name now
        stored = replace(stored, score_of=None) if told.positive else stored
    return told.over(replace(stored, mode=saved.mode, positive=saved.positive))


def cases_and_place(
    table: Table, told: Options, doubts: Sequence[Doubt] = (), path: Path | None = None
) -> tuple[Unlabelled, Path]:
    scores = next(iter(table.paths), None)
    saved = saved_at(path or (scores and beside(scores)))
    cases = read_unlabelled(table, options_behind(saved, table, told), doubts)
    path = path or usual_place(scores, cases.fingerprint)
    # In Cutline's own folder a file is found by its scores, so only after a first reading.
    if saved is None and (saved := saved_at(path)) and saved.positive != cases.positive:
        cases = read_unlabelled(table, options_behind(saved, table, told), doubts)
    return cases, path
