"""Work across several evaluations or files: comparing models, and checking or applying a decision."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from cutline.api.evaluation import Evaluation, as_plotly
from cutline.api.inputs import one_table
from cutline.components.charts.diagnosis import overlaid
from cutline.components.export.files import write_whole
from cutline.components.export.formats import exported, format_of
from cutline.components.words.findings import on_comparison
from cutline.components.words.tables import model_table
from cutline.loading.choices import Choices
from cutline.loading.decisions import decision_columns, read_decision, read_for
from cutline.loading.models import as_models
from cutline.loading.source import Source
from cutline.metrics import compare as comparing
from cutline.metrics import decision as deciding
from cutline.metrics.targets import DEFAULT_MAX_ERROR


class ModelComparison:
    """Made by `compare`."""

    def __init__(self, first: Evaluation, result: comparing.Comparison) -> None:
        self._first, self.result = first, result
        self.models, self.pairs = result.models, result.pairs

    def __repr__(self) -> str:
        return on_comparison(self.result)

    def table(self) -> pd.DataFrame:
        return model_table(self.result).frame

    def figures(self) -> dict[str, Any]:
        return dict(zip(("inverted", "precision"), map(as_plotly, overlaid(self.result)), strict=True))

    def save(self, path: str | Path, *, title: str = "", note: str = "") -> None:
        """The first model's page or workbook, with the comparison in it."""
        write_whole(
            path, exported(self._first.brief(title=title, note=note, comparison=self.result), format_of(path))
        )


def compare(
    evaluations: Mapping[str, Evaluation] | Sequence[Evaluation], *, max_error: float = DEFAULT_MAX_ERROR
) -> ModelComparison:
    """Compare models, with paired tests where they were run on the same cases."""
    names = list(evaluations) if isinstance(evaluations, Mapping) else None
    each = list(evaluations.values() if isinstance(evaluations, Mapping) else evaluations)
    result = comparing.compare(as_models([one.reading for one in each], names), max_error)
    return ModelComparison(each[0], result)


def check(data: Any, decision: str | Path, **options: Any) -> deciding.Check:
    """Whether a saved decision holds on a new labelled file or frame."""
    saved, choices = read_decision(Source.at(decision)), Choices.given(options)
    return deciding.check(saved, read_for(saved, one_table([data], choices), choices).certain().analysis)


def apply(data: Any, decision: str | Path, **options: Any) -> pd.DataFrame:
    """A saved decision for each row of a file or frame, labelled or not: what to do, and the class."""
    choices = Choices.given(options)
    columns = decision_columns(read_decision(Source.at(decision)), one_table([data], choices), choices)
    return pd.DataFrame(columns, index=data.index if isinstance(data, pd.DataFrame) else None)
