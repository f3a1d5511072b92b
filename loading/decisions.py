"""Saved decisions, and reading a file the way that a decision's own file was read."""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from cutline.loading.arranging import one_table
from cutline.loading.lexicon.labels import ClassFinder
from cutline.loading.lexicon.words import loose
from cutline.loading.notes import Doubt, UnsureError
from cutline.loading.options import ABOUT, PREDICTED, Options
from cutline.loading.reading import Reading, read
from cutline.loading.roles.profile import Profile
from cutline.loading.roles.truth import STRONG, WEAK, truth_hint
from cutline.loading.tables.source import Source
from cutline.loading.tables.table import Table
from cutline.metrics.arrays import Floats
from cutline.metrics.decision import Decision
from cutline.metrics.errors import InputError, listed, quoted
from cutline.metrics.predictions import Scale
from cutline.metrics.scales import require_same_scale


def read_decision(source: Source) -> Decision:
    try:
        stored = json.loads(source.read(0, 1 << 24))
    except (ValueError, RecursionError):
        raise InputError(f"{quoted(source.name)} is not a decision file: it is not JSON.") from None
    if isinstance(stored, dict) and "decision" in stored:  # the output of cutline tune
        if stored["decision"] is None:
            raise InputError(f"{quoted(source.name)} holds no decision, since no threshold met its target.")
        stored = stored["decision"]
    return Decision.from_dict(stored)


def has_all(columns: Collection[str], wanted: Sequence[str] | None) -> bool:
    return {loose(title) for title in wanted or ()} <= {loose(title) for title in columns}


def options_for(decision: Decision, table: Table, told: Options) -> Options:
    """The user's own options win, since next month's file may name its columns otherwise."""
    stored = replace(Options.given(decision.columns), mode=decision.mode, positive=decision.positive)
    options = replace(told.over(stored), mode=decision.mode, positive=decision.positive)
    if told.truth is None and not has_all(table.columns, stored.truth):
        options = replace(options, truth=None)
    for name in ("unit", "amount"):
        if getattr(told, name) is None and not has_all(table.columns, [getattr(stored, name) or ""]):
            options = replace(options, **{name: getattr(stored, name) and None})
    if (rule := decision.segments) and rule.column and not has_all(table.columns, [rule.column]):
        raise InputError(
            f"The decision has a threshold for each value of {quoted(rule.column)}, "
            "and this file has no such "
            "column. Add it, or give it that name again."
        )
    needed = ["scores", "prediction"] if options.score_of == (PREDICTED,) else ["scores"]
    if (
        "prediction" not in needed
        and told.prediction is None
        and not has_all(table.columns, stored.prediction)
    ):
        options = replace(options, prediction=())
    lost = [
        name
        for name in needed
        if getattr(told, name) is None and not has_all(table.columns, getattr(stored, name))
    ]
    if lost:
        raise UnsureError([_renamed(name, getattr(stored, name), table) for name in lost])
    return options


def _renamed(option: str, titles: Sequence[str], table: Table) -> Doubt:
    columns = [one for one in Profile(table).columns.values() if one.has_fractions == (option == "scores")]
    likely = [(one.title,) for one in columns if one.name.is_output and len(titles) == 1]
    text = f"The decision's {ABOUT[option].label.lower()} is in {listed(titles, 3)}, which this file lacks."
    return Doubt(text, option, tuple(likely), tuple(title for (title,) in likely[:6]))


def require_its_bounds(decision: Decision, found: Scale) -> None:
    if decision.scale == "probability" and found != "probability":
        raise InputError(
            "The decision was made on scores from 0 to 1, and this file's go outside that range. "
            "Pick the right score column, or tune again."
        )


def require_its_spread(decision: Decision, score: Floats) -> None:
    if decision.scale != "probability":
        cuts = (decision.class_thresholds or {"": decision.threshold or 0}).values()
        require_same_scale(decision.scores or sorted(cuts), score)


def _classes_of(decision: Decision, options: Options) -> Sequence[str]:
    """A decision about one class against the rest has "not" that class, which is in no file."""
    if options.labels == "several" and decision.positive:
        return options.score_of or (decision.positive,)
    return decision.classes if decision.classes[:1] != (f"not {decision.positive}",) else decision.classes[1:]


class UnlabelledError(InputError):
    """All that can be checked is whether the scores have moved."""


def _lacks_truth(decision: Decision, table: Table, options: Options) -> bool:
    """Its truth is all empty, or no column is named like one or holds the decision's classes."""
    profile = Profile(table)
    if options.truth is not None:
        found = [one for title, one in profile.columns.items() if has_all(options.truth, [title])]
        is_empty = (not one.examples and not "".join(table.tally(one.title)).strip() for one in found)
        return not options.truth or (bool(found) and all(is_empty))
    finder = ClassFinder(decision.classes)
    return not any(
        truth_hint(one) >= STRONG or (truth_hint(one) >= WEAK and all(map(finder.meant_by, one.examples)))
        for one in profile.besides(options.columns)
        if one.examples
    )


def read_for(decision: Decision, table: Table, told: Options, doubts: Sequence[Doubt] = ()) -> Reading:
    """A labelled table, to check the decision on."""
    options = options_for(decision, table, told)
    if _lacks_truth(decision, table, options):
        raise UnlabelledError(
            "This file has no true classes, so the decision's errors cannot be checked on it."
        )
    reading = read(table, options, _classes_of(decision, options), doubts)
    found = reading.predictions
    if found.scale != decision.scale:
        rows = replace(reading.by_row.predictions, scale=decision.scale)
        reading = replace(reading.by_row, encoded=replace(reading.by_row.encoded, predictions=rows))
        reading = reading.as_wholes() if options.whole else reading
    require_its_bounds(decision, found.scale)
    require_its_spread(decision, reading.analysis.score)
    return reading


def read_files_for(decision: Decision, files: Sequence[Any], told: Options) -> Reading:
    arranging = told.over(Options.given({"labels": decision.columns.get("labels")}))
    table, doubts = one_table(files, arranging, decision.classes)
    return read_for(decision, table, told, doubts)
