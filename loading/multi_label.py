"""From a table with several labels a case to `MultiLabel`."""

import re
from collections.abc import Sequence

import numpy as np

from cutline.loading import limits, names
from cutline.loading.cells import is_missing, tidy
from cutline.loading.choices import Doubt, UnsureError
from cutline.loading.draft import Draft
from cutline.loading.labels import ClassFinder, in_order, require_few_classes, says_yes, spelling
from cutline.loading.numeric import numbers_in, vectors_in
from cutline.loading.roles import Profiles
from cutline.loading.score_columns import families
from cutline.loading.table import Table
from cutline.metrics.arrays import Bools
from cutline.metrics.errors import InputError, counted, listed, quoted
from cutline.metrics.predictions import MultiLabel, scale_of

_SEPARATORS = ";|, "
_ITEM = re.compile(r"""'([^']*)'|"([^"]*)"|([^,;|'"]+)""")
_BRACKETS = ("[]", "{}")


def _outputs_by_label(profiles: Profiles, truth: Sequence[str]) -> tuple[dict[str, str], dict[str, str]]:
    """Prediction columns and score columns, each by the stem of its name."""
    predictions: dict[str, str] = {}
    scores: dict[str, str] = {}
    for name in sorted(filter(names.is_output, profiles), key=names.score_rank):
        one = profiles[name]
        if name not in truth and names.stem(name):
            if one.is_yes_or_no and not names.has(name, names.SCORE):
                predictions[names.stem(name)] = name
            elif one.numbers:
                scores[names.stem(name)] = name
    return predictions, scores


def label_columns(profiles: Profiles) -> tuple[str, ...]:
    """The 0/1 columns that each have a prediction or a score of their own, if there are several."""
    predictions, scores = _outputs_by_label(profiles, ())
    found = [
        name
        for name, one in profiles.items()
        if not names.is_output(name)
        and names.stem(name) in predictions.keys() | scores.keys()
        and one.is_yes_or_no
    ]
    return tuple(found) if len(found) > 1 else ()


def _split(cell: str, separator: str) -> list[str]:
    cell = tidy(cell)
    if cell[:1] + cell[-1:] in _BRACKETS:
        parts = ["".join(item) for item in _ITEM.findall(cell[1:-1])]
    else:
        parts = [] if is_missing(cell) else cell.split(separator)
    return [spelling(part) for part in parts if part.strip()]


def list_separator(draft: Draft, cells: Sequence[str]) -> str | None:
    """What separates the labels in a cell, or None where each cell is one label.

    "Paris, France" is one label unless its parts also stand alone or have score columns.
    """
    if draft.choices.labels == "one":
        return None
    cells = [cell for cell in map(tidy, cells[: limits.MAX_CLASSES * 4]) if cell]
    scored = {names.loose(name) for name in draft.table.columns}
    scored |= {names.stem(name) for name in draft.table.columns if names.is_output(name)}
    scored.discard("")  # which would match any label that is only symbols
    if cells and all(cell[0] + cell[-1] in _BRACKETS for cell in cells):
        return "," if draft.choices.labels or any(len(_split(cell, ",")) != 1 for cell in cells) else None
    alone = set(map(spelling, cells))
    for separator in _SEPARATORS:
        lists = [cell for cell in cells if separator in cell and names.loose(cell) not in scored]
        parts = {part for cell in lists for part in _split(cell, separator) if not part.isspace()}
        known = [
            part for part in parts if names.loose(part) in scored or (separator != " " and part in alone)
        ]
        if len(known) * 2 > len(parts) > 1 or (lists and draft.choices.labels and separator != " "):
            return separator
    return "," if draft.choices.labels else None


def read_lists(draft: Draft, separator: str) -> MultiLabel:
    """Truth, and any prediction, as a list in one cell."""
    table = draft.table
    if draft.choices.prediction is None:
        draft.settle(prediction=tuple(draft.predictions[:1]))
    columns = [*(draft.choices.truth or ()), *(draft.choices.prediction or ())]
    coded = [table.text(name) for name in columns]
    lists = [[_split(text, separator) for text in texts] for _, texts in coded]
    labels = in_order(
        {*draft.known_classes, *(label for column in lists for cell in column for label in cell)}
    )
    require_few_classes(columns[0], len(labels))
    scores = _scores_for_lists(draft, labels, columns)
    classes = in_order({*labels, *scores.values()})
    position = {label: code for code, label in enumerate(classes)}
    limits.require_within(len(coded[0][0]) * len(classes), limits.MAX_CELLS, "pairs of a case and a label")
    tables = []
    for (codes, _), cells in zip(coded, lists, strict=True):
        marks = np.zeros((len(cells), len(classes)), bool)
        for row, cell in enumerate(cells):
            marks[row, [position[label] for label in cell]] = True
        tables.append(marks[codes])
    draft.findings.notices.append(f"Read {quoted(columns[0])} as a list of labels for each case.")
    if not scores and draft.choices.scores is None:
        unused = [name for name, one in draft.profiles.items() if names.is_output(name) and one.has_fractions]
        if unused:
            draft.findings.notices.append(
                f"{listed(unused, 3)} is not used: with lists, each label needs a score."
            )
    draft.settle(scores=tuple(sorted(scores, key=lambda name: position[scores[name]])))
    return _finish(draft, classes, tables[0], tables[1] if len(tables) > 1 else None, [])


def _scores_for_lists(draft: Draft, labels: list[str], taken: Sequence[str]) -> dict[str, str]:
    chosen = draft.choices.scores
    numeric = [name for name, one in draft.profiles.items() if name not in taken and one.numbers]
    candidates = numeric if chosen is None else list(chosen)
    found = families(candidates, ClassFinder(labels), chosen=chosen is not None)
    if not found:
        vectors = [
            name for name, one in draft.profiles.items() if one.holds_vectors and names.is_output(name)
        ]
        return dict.fromkeys((vectors if chosen is None else chosen)[:1], labels[0]) if labels else {}
    (prefix, suffix), family = next(iter(found.items()))
    if lacking := set(labels) - set(family.values()):
        raise InputError(f"No score column is named after {listed(in_order(lacking))}. Each label needs one.")
    siblings = [
        name
        for name in candidates
        if (prefix or suffix) and name.startswith(prefix) and name.endswith(suffix)
    ]
    return {name: name[len(prefix) : len(name) - len(suffix)] for name in siblings} | family


def read_label_columns(draft: Draft) -> MultiLabel:
    """Truth as a 0/1 column for each label."""
    choices, table = draft.choices, draft.table
    truth = choices.truth or ()
    predictions, scores = _outputs_by_label(draft.profiles, truth)
    stems = [names.stem(name) for name in truth]

    def matched(chosen: tuple[str, ...] | None, by_stem: dict[str, str]) -> tuple[str, ...]:
        if chosen is not None:
            by_stem = {names.stem(name): name for name in chosen}
        complete = len(set(stems)) == len(stems) > 0 and all(stem in by_stem for stem in stems)
        return tuple(by_stem[stem] for stem in stems) if complete else chosen or ()

    draft.settle(prediction=matched(choices.prediction, predictions), scores=matched(choices.scores, scores))
    said = draft.choices.prediction or ()
    if truth and len(said) not in (0, len(truth)):
        raise InputError(f"There are {len(truth)} truth columns, so there must be as many predictions.")
    table.fetch(text=[*truth, *said], numbers=draft.choices.scores or ())
    marks = {name: _marks(table, name) for name in (*truth, *said)}
    true, predicted = (
        np.column_stack([marks[n] > 0 for n in side]) if side else None for side in (truth, said)
    )
    labels = list(draft.known_classes) or _label_names(truth or said or draft.choices.scores or ())
    if true is not None and choices.labels is None and (true.sum(1) == 1).all():
        draft.findings.notices.append(
            "Each label is judged as a yes-or-no question of its own, although every case has just one. "
            "To judge the top class instead, put the truth in one column."
        )
    missing = [(name, cells < 0) for name, cells in marks.items()]
    return _finish(draft, labels, predicted if true is None else true, predicted, missing)


def _label_names(columns: Sequence[str]) -> list[str]:
    """The columns' names without a role word that all of them start or end with."""
    for pattern in (r"^([^\W_]+)[\W_]+(?P<label>.+)", r"(?P<label>.+?)[\W_]+([^\W_]+)$"):
        found = [re.fullmatch(pattern, name) for name in columns]
        labels = [
            match["label"] for match in found if match and names.stem(match["label"]) == names.stem(match[0])
        ]
        if len(set(labels)) == len(columns):
            return labels
    return list(columns)


def _marks(table: Table, name: str) -> np.typing.NDArray[np.int8]:
    """1 or 0 for each row, and -1 where the cell is missing."""
    codes, texts = table.text(name)
    answers = [-1 if is_missing(text) else says_yes(spelling(text)) for text in texts]
    marks = np.array([2 if answer is None else answer for answer in answers], np.int8)[codes]
    if (marks == 2).any():
        row = int(np.argmax(marks == 2))
        cell = f"Column {quoted(name)}, {table.place(row)}: {quoted(texts[codes[row]])}"
        raise InputError(f"{cell} is not 0 or 1, as a column for one label must be. Fix that cell.")
    return marks


def _finish(
    draft: Draft,
    classes: list[str],
    truth: Bools | None,
    predicted: Bools | None,
    missing: list[tuple[str, Bools]],
) -> MultiLabel:
    columns, scores = draft.choices.scores or (), None
    if columns:
        draft.table.fetch(numbers=columns)
        in_one_cell = draft.profiles[columns[0]].holds_vectors
        scores = (
            vectors_in(draft.table, columns[0])
            if in_one_cell
            else np.array([numbers_in(draft.table, name) for name in columns]).T
        )
        if scores.shape[1] != len(classes):
            raise InputError(
                f"There are {len(classes)} labels but {counted(scores.shape[1], 'score')}. "
                "Each label needs one."
            )
        missing = [*missing, *zip(columns * len(classes), np.isnan(scores).T, strict=False)]
        truth = np.zeros(scores.shape, bool) if truth is None else truth
    elif predicted is None:
        raise UnsureError(
            Doubt(f"No columns hold predictions or scores for the labels {listed(classes)}.", "score")
        )
    assert truth is not None
    weights = draft.keep_complete(missing)
    positive = draft.choices.positive
    draft.settle(labels="several", positive=ClassFinder(classes).require(positive) if positive else None)
    scores = None if scores is None else draft.kept(scores)
    return MultiLabel(
        tuple(classes),
        draft.kept(truth),
        None if predicted is None else draft.kept(predicted),
        scores,
        "other" if scores is None else scale_of(scores),
        None if weights is None else draft.kept(weights),
    )
