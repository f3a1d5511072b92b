"""Work across several evaluations or files: comparing models, and checking or applying a decision."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cutline.api.display import as_plotly
from cutline.api.evaluation import Evaluation
from cutline.api.keywords import READING, TARGET, spelled_out
from cutline.components.charts.diagnosis import overlaid
from cutline.components.export.files import write_whole
from cutline.components.export.formats import exported, format_of
from cutline.components.export.shared import SharedAnswer
from cutline.components.words.comparisons import on_comparison
from cutline.components.words.tables import model_table
from cutline.loading.applying import Applier
from cutline.loading.decisions import UnlabelledError, read_decision, read_files_for
from cutline.loading.models import as_models
from cutline.loading.options import Options
from cutline.loading.reading import Reading
from cutline.loading.tables.formats import open_table
from cutline.loading.tables.source import Source
from cutline.metrics.answer import Answer
from cutline.metrics.checking import Check
from cutline.metrics.drift import Drift
from cutline.metrics.errors import require
from cutline.metrics.question import Question


class ModelComparison:
    """What `compare` returns.

    Attributes
    ----------
    models : tuple
        The figures of each model.
    pairs : tuple
        For each two models, the paired tests, and which is `better` beyond chance.

    Examples
    --------
    >>> both = cutline.compare([cutline.load_sample("spam"), cutline.load_sample("spam")])
    >>> both.pairs[0].better is None
    True
    """

    def __init__(self, readings: Sequence[Reading], names: Sequence[str] | None, question: Question) -> None:
        self._readings = readings
        self._answer = Answer(readings[0], question, lambda: as_models(readings, names))
        assert self._answer.comparison is not None
        self.result = self._answer.comparison
        self.models, self.pairs = self.result.models, self.result.pairs

    def __repr__(self) -> str:
        return str(on_comparison(self.result))

    def __reduce__(self) -> tuple[Any, ...]:
        return ModelComparison, (self._readings, [one.name for one in self.models], self._answer.question)

    def table(self) -> pd.DataFrame:
        """The figures side by side.

        Returns
        -------
        DataFrame
            A row for each model.

        Examples
        --------
        >>> len(cutline.compare([cutline.load_sample("spam")] * 2).table())
        2
        """
        return model_table(self.result).frame

    def figures(self) -> dict[str, Any]:
        """The models' curves, overlaid.

        Returns
        -------
        dict of plotly.graph_objects.Figure

        Examples
        --------
        >>> list(cutline.compare([cutline.load_sample("spam")] * 2).figures())
        ['inverted', 'precision']
        """
        return dict(zip(("inverted", "precision"), map(as_plotly, overlaid(self.result)), strict=True))

    def save(self, path: str | Path, *, title: str = "", note: str = "") -> None:
        """Write the comparison, followed by the first model's results.

        Parameters
        ----------
        path : str or Path
            Its ending picks the format: .html, .xlsx, .json, .csv, .txt or .md.
        title, note : str, optional
            Shown at the top.

        Returns
        -------
        None

        Examples
        --------
        >>> cutline.compare([cutline.load_sample("spam")] * 2).save("models.html")
        """
        form = format_of(path)
        for reading in self._readings:
            reading.require_other_file(path)
        write_whole(path, exported(SharedAnswer(self._answer, title, note), form))


@spelled_out(TARGET)
def compare(evaluations: Mapping[str, Evaluation] | Sequence[Evaluation], **target: Any) -> ModelComparison:
    """Compare models, with paired tests where they were run on the same cases.

    Parameters
    ----------
    evaluations : dict or list of Evaluation
        A dict names the models.
    **target

    Returns
    -------
    ModelComparison

    Examples
    --------
    >>> old = cutline.evaluate([0, 0, 1, 1], scores=[0.1, 0.4, 0.35, 0.8])
    >>> new = cutline.evaluate([0, 0, 1, 1], scores=[0.1, 0.2, 0.7, 0.8])
    >>> [model.roc_auc for model in cutline.compare({"old": old, "new": new}).models]
    [0.75, 1.0]
    """
    names = list(evaluations) if isinstance(evaluations, Mapping) else None
    each = list(evaluations.values() if isinstance(evaluations, Mapping) else evaluations)
    require(len(each) > 1, "A comparison needs two models or more.")
    return ModelComparison([one.reading for one in each], names, Question.asked(**target))


@spelled_out(READING)
def check(data: Any, decision: str | Path, **options: Any) -> Check | Drift:
    """Whether a saved decision holds on new cases.

    Parameters
    ----------
    data : path or frame
        Read as the decision's own file was, except where a keyword says otherwise.
    decision : str or Path
    **options

    Returns
    -------
    Check or Drift
        A check's `verdict` is "holds", "too close to call" or "broken". Cases with no truth can only tell
        whether they have moved from those that the decision was made on.

    Examples
    --------
    >>> import pandas as pd
    >>> june = pd.DataFrame({"y_true": [0, 1] * 200, "score": [0.2, 0.9] * 200})
    >>> ev = cutline.load(june)
    >>> ev.save_decision("decision.json", ev.tune(max_error=0.05))
    >>> cutline.check(june.assign(score=0.9), "decision.json").verdict
    'broken'
    """
    saved, told = read_decision(Source.at(decision)), Options.given(options)
    table = open_table(data, told)
    try:
        found = Answer(read_files_for(saved, [table], told), Question.behind(saved), saved=saved).check
    except UnlabelledError:
        return Applier(saved, table, told).drift()
    assert found is not None
    return found


@spelled_out(READING)
def apply(data: Any, decision: str | Path, **options: Any) -> pd.DataFrame:
    """What a saved decision does with each row.

    Parameters
    ----------
    data : path or frame
        With or without labels.
    decision : str or Path
    **options

    Returns
    -------
    DataFrame
        The columns "decision" and "decided_class", with a frame's own index.

    Examples
    --------
    >>> import pandas as pd
    >>> cutline.evaluate([0, 1], scores=[0.2, 0.9]).save_decision("decision.json", 0.5)
    >>> cutline.apply(pd.DataFrame({"score": [0.3, 0.7]}), "decision.json")["decision"].tolist()
    ['pass', 'flag']
    """
    told = Options.given(options)
    columns = Applier(read_decision(Source.at(decision)), open_table(data, told), told).columns()
    texts = {name: np.array(column.texts, object)[column.codes] for name, column in columns.items()}
    return pd.DataFrame(texts, index=data.index if isinstance(data, pd.DataFrame) else None)
