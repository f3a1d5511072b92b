"""From the files that were given to one table for each model, with one row for each case."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cutline.loading.joining import joined
from cutline.loading.notes import Doubt, Notes
from cutline.loading.options import Options
from cutline.loading.roles import layouts
from cutline.loading.roles.profile import Profile
from cutline.loading.roles.truth import STRONG, truth_hint
from cutline.loading.summary_format import CEILING
from cutline.loading.tables import reshape
from cutline.loading.tables.formats import open_table, with_telling_indexes
from cutline.loading.tables.table import Table
from cutline.loading.tables.view import Side, View
from cutline.loading.tables.where import Condition, kept_where, part_of, rows_where
from cutline.metrics.errors import InputError, listed, quoted


@dataclass(frozen=True, eq=False)
class Arranged:
    tables: tuple[Table, ...]
    doubts: tuple[Doubt, ...] = ()
    """The tables go by the likeliest answer to each."""
    model_column: str | None = None

    @property
    def choice_of_model(self) -> tuple[Doubt, ...]:
        """What must be asked before one table can be read alone."""
        if len(self.tables) == 1:
            return ()
        if self.model_column is None:
            raise InputError("Each of these has its own predictions. Give one, or compare them.")
        return (which_model(self.model_column, [table.name for table in self.tables]),)


def which_model(column: str, names: Sequence[str]) -> Doubt:
    text = f"{quoted(column)} names several models: {listed(names)}. Pick one, or compare them."
    return Doubt(text, "where", tuple((f"{column}={name}",) for name in names), (column,))


def open_files(files: Sequence[Any], options: Options) -> Arranged:
    """One table for each file that holds a model, joined to the truth where that is kept apart."""
    notes = Notes()
    tables = [open_table(one, options) for one in with_telling_indexes(files)]
    for table in tables:
        _expect_the_obvious(table, options)
    return Arranged(tuple(joined(tables, options, notes)), tuple(notes.doubts))


def _expect_the_obvious(table: Table, options: Options) -> None:
    """So that one pass over a large file serves the filter, the layout and the roles."""
    columns, told = Profile(table).columns.values(), options.columns
    outputs = [one for one in columns if (one.name.is_output and options.scores is None) or one.title in told]
    labels = [
        one
        for one in columns
        if (truth_hint(one) >= STRONG or one in outputs)
        and one.distinct <= 100
        and not one.has_fractions
        and one.title not in (options.weight, options.count)
    ]
    table.expect([one.title for one in labels], [one.title for one in outputs if one.has_fractions])


def arranged(opened: Arranged, options: Options, known: Sequence[str] = ()) -> Arranged:
    notes, tables, model_column = Notes(doubts=list(opened.doubts)), [], None
    for table in opened.tables:
        filtered = [Condition.of(text, table.columns).column for text in options.where or ()]
        table = _test_part(rows_asked_for(table, options), [*options.columns, *filtered])
        column = layouts.find_model_column(Profile(table), options, notes)
        models = reshape.rows_by_value(table, column) if column else {}
        model_column = model_column or column
        parts = [
            View(name or "(no name)", [Side.all_of(table, rows, [column or ""])])
            for name, rows in models.items()
        ]
        tables += [with_a_row_a_case(part, options, known) for part in (parts if len(parts) > 1 else [table])]
    return Arranged(tuple(tables), tuple(notes.doubts), model_column)


def rows_asked_for(table: Table, options: Options) -> Table:
    conditions = [Condition.of(text, table.columns) for text in options.where or ()]
    if CEILING in table.columns:
        score = table.columns[table.columns.index(CEILING) - 1]
        if any(one.column in (score, CEILING) for one in conditions):
            raise InputError("A summary has only ranges of the score. Give that condition to summarize.")
    return kept_where(table, conditions) if conditions else table


def _test_part(table: Table, taken: Sequence[str]) -> Table:
    notes = Notes()
    if (split := layouts.find_split(Profile(table), taken, notes)) is None:
        return table
    conditions = [Condition(split[0], "=", text) for text in split[1]]
    return part_of(table, rows_where(table, conditions), conditions, notes.notices)


def with_a_row_a_case(table: Table, options: Options, known: Sequence[str]) -> Table:
    if stack := layouts.find_rows_for_each_class(Profile(table), known):
        if not stack.complete:
            return reshape.best_rows(table, stack.case, stack.key, stack.varying[0])
        table = reshape.widened(table, stack.case, stack.key, stack.varying)
    for name, labels in layouts.find_one_hot(Profile(table), options).items():
        table = reshape.collapsed(table, name, labels)
    return table


def one_table(
    files: Sequence[Any], options: Options, known: Sequence[str] = ()
) -> tuple[Table, tuple[Doubt, ...]]:
    """The first model's table, with what must be asked before it can stand for the files."""
    found = arranged(open_files(files, options), options, known)
    return found.tables[0], (*found.doubts, *found.choice_of_model)
