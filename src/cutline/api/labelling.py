"""A safe threshold from scores with no labels, by asking a function for the few that matter."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from cutline.api.display import as_plotly
from cutline.api.inputs import _series
from cutline.components.charts.labelling import inverted_so_far
from cutline.components.export.files import write_whole
from cutline.components.export.formats import format_of
from cutline.components.export.records import decision_file
from cutline.components.labelling import result
from cutline.components.labelling.job import Job, saved_at
from cutline.components.labelling.opening import options_behind
from cutline.components.words.labelling import on_labels, on_standing
from cutline.loading.labelling.answers import Meaning
from cutline.loading.labelling.unlabelled import Unlabelled, read_unlabelled
from cutline.loading.lexicon.cells import cell_text
from cutline.loading.options import PREDICTED, Options
from cutline.loading.tables.frames import FrameTable
from cutline.loading.tables.source import require_not_among
from cutline.metrics.arrays import Ints
from cutline.metrics.errors import InputError, counted, quoted, require
from cutline.metrics.labelling.band import band
from cutline.metrics.labelling.standing import Standing
from cutline.metrics.targets import DEFAULT_CONFIDENCE, Target


@dataclass(frozen=True, repr=False)
class Labelling(Standing):
    """What `tune_by_labelling` returns. It has no recall or error rate: its labels are not a random sample.

    Attributes
    ----------
    safe : Safe or None
        The `threshold`, and how many of the scores it accepts, as `accepted` and as a share, `coverage`.
    labels, skipped : int
        How many rows were asked for, and how many of those got no answer.
    labels_needed : int or None
        With no safe threshold: about the least budget that could give one.

    Examples
    --------
    >>> cutline.tune_by_labelling(range(2000), lambda at: at > 999, budget=200, max_error=0.05).met
    True
    """

    _job: Job = field(compare=False)

    def __repr__(self) -> str:
        return f"{on_standing(self)} {on_labels(self)}"

    def figure(self) -> Any:
        """The error rate at each coverage, as far as the labels show it.

        Returns
        -------
        plotly.graph_objects.Figure

        Examples
        --------
        >>> found = cutline.tune_by_labelling(range(2000), lambda at: at > 999, budget=200, max_error=0.05)
        >>> found.figure().data[1].name
        'Error rate'
        """
        return as_plotly(inverted_so_far(band(self._job.loop.pool, self._job.loop.outcomes), self))

    def save(self, path: str | Path, *, title: str = "", note: str = "") -> None:
        """Write the result for others to read.

        Parameters
        ----------
        path : str or Path
            Its ending picks the format: .html, .json, .txt or .md.
        title, note : str, optional
            Shown at the top.

        Returns
        -------
        None

        Examples
        --------
        >>> found = cutline.tune_by_labelling(range(2000), lambda at: at > 999, budget=200, max_error=0.05)
        >>> found.save("threshold.md")
        """
        require(
            format_of(path) in result.FORMS, f"{quoted(path, 300)} must end in .html, .json, .txt or .md."
        )
        self._write(path, result.exported(self._job, self, format_of(path), title, note))

    def save_decision(self, path: str | Path) -> None:
        """Write the safe threshold as a decision, for `check` and `apply`.

        Parameters
        ----------
        path : str or Path

        Returns
        -------
        None

        Examples
        --------
        >>> found = cutline.tune_by_labelling(range(2000), lambda at: at > 999, budget=200, max_error=0.05)
        >>> found.save_decision("decision.json")
        """
        if (decision := self._job.decision(self)) is None:
            raise InputError(f"There is no decision to save. {on_standing(self)}")
        self._write(path, decision_file(decision))

    def _write(self, path: str | Path, content: bytes) -> None:
        require_not_among(path, filter(None, [self._job.path]))
        write_whole(path, content)


def tune_by_labelling(
    scores: Any,
    ask: Callable[[Ints], Any],
    *,
    budget: int,
    max_error: float | None = None,
    min_recall: float | None = None,
    y_pred: Any = None,
    confidence: float = DEFAULT_CONFIDENCE,
    seed: int = 0,
    positive: object = None,
    progress: str | Path | None = None,
    batch_size: int | None = None,
) -> Labelling:
    """Find a safe threshold for scores with no labels, by asking for the few labels that matter.

    Parameters
    ----------
    scores : array-like of shape (cases,)
        The positive class's score; or with `y_pred`, the confidence of each prediction. NaN is no score.
    ask : callable
        Is given an array of positions, and returns their true classes in that order. None or NaN is a skip,
        which counts against the target. The promise is about agreeing with this function.
    budget : int
        The most rows to ask for, counting those already in `progress`. No row is asked for twice.
    max_error, min_recall : float
        The target. Give one.
    y_pred : array-like of shape (cases,), optional
        Predicted classes. The threshold then says which predictions to trust.
    confidence : float, default 0.95
        How sure the threshold is to meet the target on new cases.
    seed : int, default 0
        Picks the rows. Trying seeds until one does well voids the promise.
    positive : optional
        Without `y_pred`: the class to flag, if `ask` does not answer with 1 and 0, or yes and no.
    progress : str or Path, optional
        A file that keeps the labels after every call of `ask`, and is resumed if it exists.
    batch_size : int, optional
        The most rows in one call. By default a twentieth of the budget.

    Returns
    -------
    Labelling
        Its `safe` has the `threshold`, or is None.

    Examples
    --------
    >>> import numpy as np
    >>> scores = np.linspace(0, 1, 10_000)
    >>> found = cutline.tune_by_labelling(scores, lambda rows: scores[rows] > 0.6, budget=300, max_error=0.05)
    >>> 0.58 < found.safe.threshold < 0.7
    True
    """
    require((max_error is None) != (min_recall is None), "Give one target: max_error or min_recall.")
    require(callable(ask), "ask must be a function from an array of positions to their true classes.")
    require(isinstance(seed, int | np.integer), "The seed must be a whole number.")
    require(
        batch_size is None or (isinstance(batch_size, int | np.integer) and batch_size > 0),
        "batch_size must be a whole number above 0.",
    )
    target = Target.asked(max_error=max_error, min_recall=min_recall, confidence=confidence)
    path = None if progress is None else Path(progress).expanduser()
    job = Job(_cases(scores, y_pred, positive, path), path, target, budget, int(seed))
    job.aim(target, budget)
    meaning = Meaning(job.cases)
    while len(rows := job.next_batch(batch_size)):
        texts = _texts(rows, ask(rows.copy()))
        outcomes = meaning.of_truths(texts)
        clear = {row: outcome for row, outcome in outcomes.items() if outcome is not None}
        if unclear := [texts[row] for row in outcomes if row not in clear]:
            raise InputError(
                f"ask returned {quoted(unclear[0])}, but the positive class is {quoted(job.cases.positive)}. "
                "Pass positive= with the class to flag, as ask spells it."
            )
        job.record(clear, texts)
    return Labelling(**vars(job.standing()), _job=job)


def _cases(scores: Any, y_pred: Any, positive: object, progress: Path | None) -> Unlabelled:
    given = {"score": scores} | ({} if y_pred is None else {"y_pred": y_pred})
    for values in given.values():
        require(
            np.ndim(values) == 1,
            "scores and y_pred need one entry for each case. From predict_proba, give one class's column; "
            "or the highest of each row, with y_pred.",
        )
    require(len({len(values) for values in given.values()}) == 1, "scores and y_pred differ in length.")
    require(
        y_pred is None or positive is None, "Give y_pred to trust predictions, or positive to flag a class."
    )
    # A series' own name lets the decision be applied to the frame that it came from.
    names = [str(getattr(values, "name", None) or name) for name, values in given.items()]
    names = names if len(set(names)) == len(names) else list(given)
    table = FrameTable("the scores given", dict(zip(names, map(_series, given.values()), strict=True)))
    score, *prediction = table.columns
    told = Options(scores=(score,), prediction=tuple(prediction), mode="automate" if prediction else "flag")
    if prediction:
        return read_unlabelled(table, Options(score_of=(PREDICTED,), variants="keep").over(told))
    told = Options(positive=None if positive is None else cell_text(positive)).over(told)
    return read_unlabelled(table, options_behind(saved_at(progress), table, told))


def _texts(rows: Ints, answers: Any) -> dict[int, str]:
    if isinstance(answers, Mapping):
        answers = [answers.get(row) for row in rows.tolist()]
    try:
        texts = [] if isinstance(answers, str) else [cell_text(answer) for answer in answers]
    except TypeError:
        texts = []
    require(
        len(texts) == len(rows) and np.ndim(answers) < 2,
        f"ask was given {counted(len(rows), 'row')}, and must return a list with one class for each.",
    )
    return dict(zip(rows.tolist(), texts, strict=True))
