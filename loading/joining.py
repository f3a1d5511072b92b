"""Truth in one file and predictions in another: which rows are the same case, and the table they make."""

from collections.abc import Mapping, Sequence

import numpy as np

from cutline.loading.lexicon.coded import as_text
from cutline.loading.lexicon.words import loose
from cutline.loading.notes import Doubt, Notes
from cutline.loading.options import Options
from cutline.loading.roles import evidence, pairing
from cutline.loading.roles.profile import Column, Profile
from cutline.loading.roles.truth import UNMISTAKABLE, WEAK, truth_hint
from cutline.loading.tables.join import Match, match
from cutline.loading.tables.table import Table, spread
from cutline.loading.tables.view import Side, View
from cutline.metrics.errors import listed, quoted

_BY_ROW = ""


def joined(tables: Sequence[Table], options: Options, notes: Notes) -> list[Table]:
    """One table a model. If one file holds the truth for the others, it is joined to each."""
    if len(tables) < 2:
        return list(tables)
    profiles = [Profile(table) for table in tables]
    at = pairing.find_truth_file(profiles, [table.name for table in tables], options, notes)
    if at is None:
        return list(tables)
    truth, own = tables[at], pairing.own_outputs(profiles[at])
    models = [_join(truth, table, own, options.id, notes) for table in tables if table is not truth]
    return [truth, *models] if own and not options.truth_file else models


def matches(first: Table, second: Table, chosen: str | None) -> list[Match]:
    """The ways to pair two tables' rows by their ids, the most trustworthy first."""
    profiles = Profile(first), Profile(second)
    keys = pairing.possible_keys(*profiles, chosen)
    for table, side in ((first, 0), (second, 1)):
        table.fetch(values=[title for key in keys for title in key[side]])
    standings = {key: pairing.key_standing(*profiles, key) for key in keys}
    found = []
    for key in sorted(keys, key=standings.__getitem__, reverse=True):
        counting, named, alike = standings[key]
        one = match(first, second, key)
        if one.share > (0 if chosen or (named and alike) else 0.5 if named else 0.8) and (
            counting > -2 or named or chosen
        ):
            found.append(one)
            if not counting and one.share > 0.99:
                break
    return sorted(found, key=lambda one: (standings[one.columns][0], one.share > 0.5), reverse=True)


def orders_differ(first: Table, second: Table) -> str | None:
    """A column of both tables that shows that their rows are not the same cases in the same order."""
    ours, theirs = pairing.shared_features(Profile(first), Profile(second))
    if not ours:
        return None
    rows = spread(first.size, len(ours))
    left, right = Profile(first, first.found(ours, rows)), Profile(second, second.found(theirs, rows))
    pairs = ((left[own], right[other]) for own, other in zip(ours, theirs, strict=True))
    return next((one.title for one, other in pairs if pairing.is_reordered(one, other)), None)


def _join(truth: Table, model: Table, dropped: Sequence[str], chosen: str | None, notes: Notes) -> Table:
    ways = [] if chosen == _BY_ROW else matches(truth, model, chosen)
    profiles = Profile(truth), Profile(model)
    counting, named, alike = pairing.key_standing(*profiles, ways[0].columns) if ways else (-2, False, False)
    sure = bool(ways) and (bool(chosen) or not counting or (named and alike))
    clash = None if sure or chosen is not None or truth.size != model.size else orders_differ(truth, model)
    if not sure and not chosen and truth.size == model.size and clash is None:
        ways.append(Match.by_row(truth.size))
    if not ways:
        sizes = " and ".join(f"{quoted(one.name)} has {one.size:,} rows" for one in (truth, model))
        cause = (
            f"No {quoted(chosen)} is in both files"
            if chosen
            else f"{quoted(clash)} differs from row to row between the files, so they cannot be paired by row"
            if clash
            else f"{sizes}, so they cannot be paired by row"
        )
        raise notes.stop(Doubt(f"{cause}. Which column is the id?", "id"))
    views = [_view(truth, model, way, dropped) for way in ways[: 1 if sure else 3]]
    if sure or chosen == _BY_ROW:
        return views[0]
    # Row numbers match whatever the order, so the values must show which pairing is right.
    fits = [
        pairing.relatedness(Profile(view), list(view.sides[0].names), list(view.sides[1].names))
        for view in views
    ]
    best = fits.index(evidence.best(fits)) if any(fit.is_clear for fit in fits) else 0
    if not fits[best].is_clear and (
        fits[best].is_ruled_out or not all(np.array_equal(way.rows[1], ways[0].rows[1]) for way in ways)
    ):
        answers = ["=".join(dict.fromkeys(own[0] for own in way.columns if own)) for way in ways]
        how = "by row" if not answers[0] else f"on {listed(answers[:1])}"
        text = (
            f"Paired {how}, {quoted(model.name)} does not go with the truth, so its rows may be in another "
            "order. Give both files an id, unless you know that this pairing is right."
        )
        notes.ask(Doubt(text, "id", tuple(answers)))
    return views[best]


def _view(truth: Table, model: Table, way: Match, dropped: Sequence[str]) -> View:
    """Where both files have a column of answers by one name, they become "true" and "predicted"."""
    ours = {title: title for title in truth.columns if title not in dropped}
    theirs = {title: title for title in model.columns if title not in way.columns[1]}
    by_loose_name = {loose(own): own for own in ours if own not in way.columns[0]}
    shared = {title: own for title in theirs if (own := by_loose_name.get(loose(title)))}
    answers = _answers_among(shared, truth, model, way) if shared else []
    for title, own in shared.items():
        del theirs[title]
        if title in answers and own in ours:
            del ours[own]
            ours[f"true {own}"], theirs[f"predicted {own}"] = own, title
    theirs = {name if name not in ours else f"{name} (2)": title for name, title in theirs.items()}
    notices = [f"Took the truth from {quoted(truth.name)}.", *way.notices((truth, model))]
    view = View(
        model.name, [Side(truth, way.rows[0], ours), Side(model, way.rows[1], theirs)], notices, way.unmatched
    )
    if len(way.alone[1]):
        view.unlabelled = View(model.name, [Side(model, way.alone[1], theirs)])
    return view


def _answers_among(shared: Mapping[str, str], truth: Table, model: Table, way: Match) -> list[str]:
    """Of the model's columns that the truth's file has too: those that are answers, and no mere copies."""
    rows, true, said = spread(len(way.rows[0]), len(shared)), Profile(truth), Profile(model)
    ours = truth.found(list(dict.fromkeys(shared.values())), way.rows[0][rows])
    theirs = model.found(list(shared), way.rows[1][rows])
    has_outputs = bool(pairing.own_outputs(said))
    says_labels = has_outputs and any(one.name.has("prediction") for one in said.columns.values())

    def is_answer(title: str, column: Column) -> bool:
        hint = truth_hint(column)
        if not column.could_be_labels or column.is_row_number:
            return False
        if has_outputs and not WEAK <= hint < UNMISTAKABLE:
            return False
        is_feature = hint < WEAK and len(shared) > 1 and not column.is_yes_or_no
        is_copy = as_text(ours[column.title]).to_pylist() == as_text(theirs[title]).to_pylist()
        return not (is_copy and (says_labels or is_feature))

    return [title for title, own in shared.items() if is_answer(title, true[own])]
