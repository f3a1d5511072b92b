"""The widget's HTML. It is complete before any script runs; the script only keeps it current."""

from functools import cache
from importlib import resources
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined

from cutline.components.tuner.table import StopTable, constants, row_texts
from cutline.components.words import formats, terms
from cutline.components.words.tables import outcome_names
from cutline.metrics.analysis import Analysis
from cutline.metrics.goals import GOALS
from cutline.metrics.stops import MatrixLayout

_LONGEST_NAME = 18


def _template_text(name: str) -> str:
    return resources.files("cutline.components").joinpath(name).read_text("utf-8")


@cache
def _environment() -> Environment:
    loader = FunctionLoader(_template_text)
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals |= {"formats": formats, "words": terms}
    return environment


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(**context)


def matrix_context(analysis: Analysis, cells: list[float], *, with_review: bool = False) -> dict[str, Any]:
    if analysis.is_classless:
        return {}
    layout = MatrixLayout.of(analysis)
    labels = [analysis.classes[code] for code in layout.codes]
    others = len(analysis.classes) - len(labels)
    labels += [f"{others:,} others"] * bool(others)
    last = terms.REVIEW if with_review or analysis.mode == "automate" else terms.NO_ANSWER
    columns = [*labels, *[last] * (with_review or analysis.leaves_cases_open)]
    positive = analysis.classes[1] if analysis.multilabel else analysis.positive
    names = outcome_names(labels, positive)

    def cell(row: int, column: int) -> dict[str, Any]:
        kind = "rest" if column >= len(labels) else "right" if row == column else "wrong"
        kind = "mixed" if others and row == column == len(labels) - 1 else kind
        name = names[row][column] if names and column < 2 else None
        kind = {"TP": "right", "FP": "wrong", "FN": "missed", "TN": "rest"}[name[1]] if name else kind
        return {"kind": kind, "name": name, "cases": cells[row * len(columns) + column]}

    headings = list(zip(columns, formats.shortened(columns, _LONGEST_NAME), strict=True))
    rows = [
        (headings[row], [cell(row, column) for column in range(len(columns))]) for row in range(len(labels))
    ]
    notes = {"has_long_names": max(map(len, labels)) > 3, "is_fair": analysis.recall_is_known}
    return {"columns": headings, "rows": rows} | notes


def live_context(analysis: Analysis, table: StopTable, index: int) -> dict[str, Any]:
    """What the shared parts of the markup need to show one row of a table."""
    return {
        "terms": terms.terms_for(analysis),
        "values": constants(analysis) | row_texts(table, index),
        "knows_recall": analysis.recall_is_known,
        "form": terms.sentence_form(analysis, table["thresholds"] and table["thresholds"][index]),
        "matrix": matrix_context(analysis, table["cells"][index]),
    }


def goals_for(analysis: Analysis) -> list[tuple[str, str, str]]:
    """Each goal's name, the words before its number, and those after."""
    after = {"share": "%", "cases": "of"}
    return [
        (name, terms.goal_words(analysis, name)[0], after.get(goal.unit, "")) for name, goal in GOALS.items()
    ]
