"""Truth in one file and predictions in another: which rows are the same case, and the table that they make."""

from collections.abc import Sequence

import numpy as np

from cutline.loading.lexicon.coded import as_text
from cutline.loading.lexicon.words import loose
from cutline.loading.notes import Doubt, Notes
from cutline.loading.options import Options
from cutline.loading.roles import evidence, pairing
from cutline.loading.roles.profile import Profile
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
    rows = spread(first.size, len(ours))
    both = (
        [Profile(table, table.found(own, rows)) for table, own in ((first, ours), (second, theirs))]
        if ours
        else []
    )
    for a, b in ((both[0][a], both[1][b]) for a, b in zip(ours, theirs, strict=True)):
        same = (
            np.isclose(a.numbers, b.numbers, 1e-3, equal_nan=True)
            if a.is_numeric
            else np.equal(*evidence.in_common(a, b))
        )
        is_answer = (
            a.could_be_labels and evidence.agreement(a, b).is_clear
        )  # a truth and a prediction by one name
        if (
            same.mean() < 0.9
            and not is_answer
            and (a.name.has("id", "unit", "feature") or a.distinct * 4 > a.size > 12)
            and (a.name.has("id") or a.overlap(b) > 0.5)
        ):
            return a.title
    return None


def _join(truth: Table, model: Table, dropped: Sequence[str], chosen: str | None, notes: Notes) -> Table:
    ways = [] if chosen == _BY_ROW else matches(truth, model, chosen)
    profiles = Profile(truth), Profile(model)
    sure = bool(ways) and (
        bool(chosen)
        or pairing.key_standing(*profiles, ways[0].columns)[0] == 0
        or pairing.key_standing(*profiles, ways[0].columns)[1:] == (True, True)
    )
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
        text = f"Paired {how}, {quoted(model.name)} does not go with the truth, so the rows may be in another order."
        notes.ask(Doubt(text, "id", tuple(answers)))
    return views[best]


def _view(truth: Table, model: Table, way: Match, dropped: Sequence[str]) -> View:
    """Where both files have a column of answers by one name, they become "true" and "predicted"."""
    profiles = Profile(truth), Profile(model)
    ours = {title: title for title in truth.columns if title not in dropped}
    theirs = {title: title for title in model.columns if title not in way.columns[1]}
    shared = (
        {
            title: own
            for title in theirs
            for own in ours
            if loose(own) == loose(title) and own not in way.columns[0]
        }
        if len(ours) * len(theirs) < 10**5
        else {title: title for title in theirs if title in ours}
    )
    has_outputs = bool(pairing.own_outputs(profiles[1]))
    says_labels = any(profiles[1][title].name.has("prediction") for title in theirs)
    rows = spread(len(way.rows[0]), len(shared))
    cells = (
        [
            table.found(list(names), own[rows])
            for table, names, own in zip((truth, model), (shared.values(), shared), way.rows, strict=True)
        ]
        if shared
        else []
    )
    for title, own in shared.items():
        del theirs[title]
        column, hint = profiles[0][own], truth_hint(profiles[0][own])
        is_copy = as_text(cells[0][own]).to_pylist() == as_text(cells[1][title]).to_pylist()
        is_answer = (
            column.could_be_labels
            and not column.is_row_number
            and (hint >= WEAK or not has_outputs)
            and hint < UNMISTAKABLE + (not has_outputs)
        )
        if is_answer and not (
            is_copy
            and (
                (has_outputs and says_labels) or (hint < WEAK and len(shared) > 1 and not column.is_yes_or_no)
            )
        ):
            del ours[own]
            ours[f"true {own}"], theirs[f"predicted {own}"] = own, title
    theirs = {name if name not in ours else f"{name} (2)": title for name, title in theirs.items()}
    notices = [f"Took the truth from {quoted(truth.name)}.", *way.notices((truth, model))]
    return View(
        model.name, [Side(truth, way.rows[0], ours), Side(model, way.rows[1], theirs)], notices, way.unmatched
    )
