"""What a classifier said about each case, beside the truth."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from cutline.metrics.arrays import Bools, Counts, Floats, Ints
from cutline.metrics.errors import InputError, quoted
from cutline.metrics.shares import Sampling

Scale = Literal["probability", "margin", "other"]
NATURAL_CUT: dict[Scale, float] = {"probability": 0.5, "margin": 0.0}
UNITS_LOST = "the summary does not say which rows belong together, so summarize by that id too"
VERDICTS = ("right", "wrong")
LOG_HALF = -0.7
"""The logarithm of 0.5, with room for rounding."""


def scale_of(*scores: Floats) -> Scale:
    """Probabilities lie in [0, 1], margins on both sides of 0, and anything else only ranks."""
    low, high = min(s.min() for s in scores), max(s.max() for s in scores)
    if low >= 0 and high <= 1:
        return "probability"
    return "margin" if low < 0 < high else "other"


def opposite(score: Floats, scale: Scale) -> Floats:
    """The other class's score, where there are two."""
    if scale != "probability":
        return -score
    # 1 - 0.8 is not 0.2 in floats, and a threshold of 0.2 must accept it.
    places = np.finfo(score.dtype).precision - 1
    typed = np.round(score, places) == score
    return np.where(typed, np.round(1 - score, places), 1 - score)


@dataclass(frozen=True, eq=False)
class Predictions:
    """One label a case. Every array has one entry a case; labels are positions in `classes`."""

    classes: tuple[str, ...]
    truth: Ints
    predicted: Ints | None = None
    """One past the last class is no answer."""
    confidence: Floats | None = None
    """The score of the predicted class."""
    scores: Mapping[int, Floats] = field(default_factory=dict)
    """A score for each class that has one. Minus infinity is never accepted."""
    scale: Scale = "other"
    weights: Counts | None = None
    """Integers are counts of identical cases; floats are sample weights."""
    caveat: str | None = None
    """Why these are not independent cases from one model, if they are not."""
    ceilings: Floats | None = None
    """In a summary, where a row stands for a range of scores: the top of that range."""
    spoken: Mapping[str, str] = field(default_factory=dict)
    """What a sentence calls a class whose label, such as 1 or yes, says nothing by itself."""
    units: Ints | None = None
    """Rows with the same number, which is 0 or more, belong together. Numbers may go unused."""
    counts: Counts | None = None
    """Beside sample weights: how many identical cases share each row's weight."""
    unscored: Predictions | None = None
    """The file's cases that have a truth and no score. No curve has them, and no threshold catches them."""
    unlabelled: Unlabelled | None = None
    amounts: Floats | None = None
    """The money at stake in each case."""
    is_classless: bool = False
    """Whether the classes are only `VERDICTS` on values, each of which is predicted to be right."""
    noun: str = "case"
    """What a case is, where that is a whole unit."""

    @cached_property
    def sampling(self) -> Sampling:
        return Sampling(self.weights, self.units, self.counts, self.caveat != UNITS_LOST)

    @property
    def has_scores(self) -> bool:
        return self.confidence is not None or bool(self.scores)

    @cached_property
    def unanswered(self) -> Bools | None:
        """The cases with no prediction, if there are any. No threshold accepts them."""
        if self.predicted is None or self.predicted.max(initial=0) < len(self.classes):
            return None
        return np.asarray(self.predicted == len(self.classes))

    def unless_unanswered(self, score: Floats) -> Floats:
        return score if self.unanswered is None else np.where(self.unanswered, -np.inf, score)

    @cached_property
    def answers(self) -> Ints | None:
        """The file's own predictions, else the class with the highest score."""
        if self.predicted is not None or len(self.scores) < 2:
            return self.predicted
        codes = sorted(self.scores)
        best = self.scores[codes[0]].copy()
        answers = np.full(len(best), codes[0])
        for code in codes[1:]:
            answers[self.scores[code] > best] = code
            np.maximum(best, self.scores[code], out=best)
        return answers

    def score_for(self, code: int) -> Floats:
        """The score of one class, worked out from the others' where it has none."""
        return self.unless_unanswered(self._score_for(code))

    def _score_for(self, code: int) -> Floats:
        if code in self.scores:
            return self.scores[code]
        self._require_exact_scores()
        if self.confidence is not None:
            return np.where(self.predicted == code, self.confidence, self._runner_up(self.confidence))
        if len(self.classes) == 2:
            return opposite(self.scores[1 - code], self.scale)
        raise InputError(f"No column holds a score for {quoted(self.classes[code])}. Pick another class.")

    def _runner_up(self, confidence: Floats) -> Floats:
        """The score of a class that was not predicted. Only with two classes can a confidence tell it."""
        if len(self.classes) == 2 and confidence.min() >= 0:
            return opposite(confidence, self.scale)
        if len(self.classes) == 2 and confidence.min() >= LOG_HALF and confidence.max() <= 0:
            return np.log(np.maximum(-np.expm1(confidence), np.finfo(confidence.dtype).tiny))
        return np.array(-np.inf, confidence.dtype)

    def top_answers(self) -> tuple[Ints, Floats]:
        """Each case's predicted class, and the confidence in it."""
        answers = self.answers
        if answers is not None and self.confidence is not None:
            return answers, self.unless_unanswered(self.confidence)
        if len(self.scores) == 1:
            if len(self.classes) > 2 or self.scale not in NATURAL_CUT:
                raise InputError(
                    "Automate mode needs to know how sure each prediction is: a confidence, a score for "
                    "each class, or one probability or margin for two classes. Use flag mode for this file."
                )
            ((code, score),) = self.scores.items()
            if answers is None:
                answers = np.where(score >= NATURAL_CUT[self.scale], code, 1 - code)
            return answers, np.where(answers == code, score, self.score_for(1 - code))
        assert answers is not None
        confidence = np.full(len(answers), -np.inf, np.result_type(*self.scores.values()))
        for code in np.flatnonzero(np.bincount(answers)[: len(self.classes)]).tolist():
            np.copyto(confidence, self._score_for(code), where=answers == code)
        return answers, confidence

    def one_against_rest(self, code: int) -> Predictions:
        """Two classes: every other one (0) and this one (1)."""
        label = self.classes[code]
        predicted = None if self.answers is None else (self.answers == code).view(np.int8)
        if predicted is not None and self.unanswered is not None:
            predicted[self.unanswered] = 2
        rest = replace(
            self,
            classes=(f"not {label}", label),
            truth=(self.truth == code).view(np.int8),
            predicted=predicted,
            confidence=None,
            scores={1: self.score_for(code)} if self.has_scores else {},
            unscored=self.unscored and self.unscored.one_against_rest(code),
            unlabelled=None,
        )
        if (others := self.unlabelled) is None:
            return rest
        whole = others.labelled and others.labelled.one_against_rest(code)
        return replace(rest, unlabelled=Unlabelled(others.cases.one_against_rest(code), whole))

    def take(self, rows: Ints | Bools, unscored: Ints | Bools | None = None) -> Predictions:
        """Some of the cases. Unless it is said which `unscored` ones go with them, all do."""
        arrays = ("truth", "predicted", "confidence", "weights", "ceilings", "units", "counts", "amounts")
        kept = {name: getattr(self, name)[rows] for name in arrays if getattr(self, name) is not None}
        if self.unscored is not None and unscored is not None:
            kept["unscored"] = self.unscored.take(unscored)
        if self.unlabelled is not None and self.unlabelled.labelled is None:
            kept["unlabelled"] = replace(self.unlabelled, labelled=replace(self, unlabelled=None))
        return replace(self, scores={code: s[rows] for code, s in self.scores.items()}, **kept)

    def _require_exact_scores(self) -> None:
        if self.ceilings is not None:
            raise InputError(
                "This summary holds ranges of one score, which give no exact counts for another class or "
                "mode. Keep the default mode and class, or summarize the score that you want to cut."
            )


@dataclass(frozen=True, eq=False)
class Unlabelled:
    """The file's cases that have the model's output and no truth."""

    cases: Predictions
    """Their `truth` means nothing."""
    labelled: Predictions | None = None
    """All of the file's labelled cases, where only some are in hand."""
    findings: dict[Hashable, tuple[float, bool] | None] = field(default_factory=dict)
    """How the two differ, for each way of deciding, so that a file's many parts work it out once."""


@dataclass(frozen=True, eq=False)
class MultiLabel:
    """Several labels a case. Arrays have a row a case and a column a label."""

    classes: tuple[str, ...]
    truth: Bools
    predicted: Bools | None = None
    scores: Floats | None = None
    scale: Scale = "other"
    weights: Counts | None = None
    caveat: str | None = None
    units: Ints | None = None
    counts: Counts | None = None
    unscored: MultiLabel | None = None
    unlabelled: MultiLabel | None = None
    amounts: Floats | None = None

    def take(self, rows: Ints | Bools, unscored: Ints | Bools | None = None) -> MultiLabel:
        kept: dict[str, Any] = {
            name: one[rows] for name, one in vars(self).items() if isinstance(one, np.ndarray)
        }
        if self.unscored is not None and unscored is not None:
            kept["unscored"] = self.unscored.take(unscored)
        return replace(self, **kept)

    def one_label(self, code: int) -> Predictions:
        label = self.classes[code]
        return self._as_two_classes((f"not {label}", label), code, self.caveat)

    def pooled(self) -> Predictions:
        """Every pair of a case and a label as one yes-or-no question."""
        caveat = "the labels of one case are not independent of each other"
        return self._as_two_classes(("absent", "present"), slice(None), caveat)

    def _as_two_classes(
        self, classes: tuple[str, str], labels: int | slice, caveat: str | None
    ) -> Predictions:
        truth = self.truth[:, labels].ravel()
        unscored, unlabelled = (
            None if one is None else one._as_two_classes(classes, labels, caveat)
            for one in (self.unscored, self.unlabelled)
        )

        def for_each_pair(values: Counts | None) -> Counts | None:
            return None if values is None else np.repeat(values, len(truth) // max(len(values), 1))

        return Predictions(
            classes,
            truth.view(np.int8),
            None if self.predicted is None else self.predicted[:, labels].ravel().view(np.int8),
            scores={} if self.scores is None else {1: self.scores[:, labels].ravel()},
            scale=self.scale,
            weights=for_each_pair(self.weights),
            caveat=caveat,
            units=for_each_pair(self.units),
            counts=for_each_pair(self.counts),
            amounts=for_each_pair(self.amounts),
            unscored=unscored,
            unlabelled=None if unlabelled is None else Unlabelled(unlabelled),
        )
