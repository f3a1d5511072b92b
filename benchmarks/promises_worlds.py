"""Simulated populations whose true figures are known, and the untidy files that are drawn from them.

A case's signal is a unit normal, `distance` higher for a positive. Its score is the chance of a positive.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit, ndtr

from cutline.metrics.analysis import analyse
from cutline.metrics.predictions import Predictions, Unlabelled

CLASSES = ("no", "yes")


@dataclass(frozen=True)
class World:
    units: int = 2000
    distance: float = 2.5
    share: float = 0.3
    """Of all rows, or of their weight, that is positive."""
    rows: int = 1
    """In a unit. All have the same truth."""
    correlation: float = 0.0
    """Of the noise within a unit."""
    unequal: bool = False
    """Whether sizes vary, with a geometric law, and negative units are three times as large."""
    weighted: bool = False
    """Whether one negative in five is kept, and weights are log-normal besides."""
    places: int | None = None
    labelled: str = "all"
    """Or "half", at random; "flagged", from a score of 0.5; or "likelier", the higher the score."""
    unscored: float = 0.0
    """The share of positives that get no score."""
    limit: float = 0.1
    """An error limit that such files can often meet."""

    def draw(self, random):
        heavier = 3 if self.unequal else 5 if self.weighted else 1
        positive = random.random(self.units) < expit(logit(self.share) + np.log(heavier))
        sizes = np.full(self.units, self.rows)
        if self.unequal:
            sizes = random.geometric(1 / (self.rows * np.where(positive, 1, heavier)))
        unit = np.repeat(np.arange(self.units), sizes)
        truth, weights = positive[unit], None
        if self.weighted:
            weights = np.where(truth, 1, heavier) * random.lognormal(0, 1, len(unit))

        def noise():
            own, shared = random.normal(size=len(unit)), random.normal(size=self.units)[unit]
            return own * (1 - self.correlation) ** 0.5 + shared * self.correlation**0.5

        common = noise()
        noises = [common * 0.6**0.5 + noise() * 0.4**0.5 for _ in range(2)]
        first = self.score_at(noises[0] + self.distance * truth)
        chance = {"all": 1, "half": 0.5, "flagged": first >= 0.5, "likelier": 0.2 + 0.8 * first}
        labelled = random.random(self.units)[unit] < chance[self.labelled]
        scored = ~truth | (random.random(len(unit)) >= self.unscored)
        return File(self, truth, noises, unit, weights, labelled, scored)

    def score_at(self, signal):
        score = expit(self.distance * (signal - self.distance / 2) + logit(self.share))
        return score if self.places is None else score.round(self.places)

    def signal_at(self, threshold):
        """The lowest that a threshold accepts."""
        if self.places is not None:
            threshold = (np.ceil(threshold * 10**self.places - 1e-9) - 0.5) / 10**self.places
        return (logit(np.clip(threshold, 0, 1)) - logit(self.share)) / self.distance + self.distance / 2

    def figures(self, threshold, share=None):
        """The true ones, among the cases that get a score."""
        signal, share = self.signal_at(threshold), share or self.share
        recall, specificity = ndtr(self.distance - signal), ndtr(signal)
        share = share * (1 - self.unscored) / (1 - share * self.unscored)
        hits, errors = share * recall, (1 - share) * ndtr(-signal)
        return {
            "recall": recall,
            "all_recall": recall * (1 - self.unscored),
            "specificity": specificity,
            "error_rate": errors / np.maximum(hits + errors, 1e-300),
            "coverage": hits + errors,
            "accuracy": 1 - errors - share + hits,
            "f1": 2 * hits / (share + hits + errors),
            "missed_of_the_rest": (share - hits) / np.maximum(1 - hits - errors, 1e-300),
        }

    @property
    def roc_auc(self):
        if self.places is None:
            return ndtr(self.distance / 2**0.5)
        true = self.figures(np.linspace(0, 1 + 10**-self.places, 10**self.places + 2))
        return np.trapezoid(true["recall"], true["specificity"])

    def best_recall(self, max_error):
        if self.places is not None:
            true = self.figures(np.linspace(0, 1, 10**self.places + 1))
            return true["recall"][true["error_rate"] <= max_error].max(initial=0)
        at = brentq(lambda threshold: self.figures(threshold)["error_rate"] - max_error, 1e-9, 1 - 1e-9)
        return self.figures(at)["recall"]


@dataclass(frozen=True, eq=False)
class File:
    world: World
    truth: np.ndarray
    noises: list
    """Of two models."""
    unit: np.ndarray
    weights: np.ndarray | None
    labelled: np.ndarray
    scored: np.ndarray

    @property
    def used(self):
        return self.labelled & self.scored

    def analysis(self, model=0, world=None):
        """Of one of the two models, which may be that of another world."""
        world = world or self.world
        score = world.score_at(self.noises[model] + world.distance * self.truth)
        units = self.unit if self.world.rows > 1 else None
        every = Predictions(CLASSES, self.truth.view(np.int8), None, None, {1: score}, "probability")
        every = replace(every, weights=self.weights, units=units)
        cases = every.take(self.used)
        if not self.labelled.all():
            cases = replace(cases, unlabelled=Unlabelled(every.take(~self.labelled)))
        if not self.scored.all():
            cases = replace(cases, unscored=replace(every.take(~self.scored), scores={}))
        return analyse(cases, "flag", "yes")


WORLDS = {
    "Independent": World(),
    "Repeated": World(400, rows=10, correlation=0.8),
    "Unequal units": World(600, rows=3, correlation=0.9, unequal=True),
    "Weighted": World(weighted=True),
    "Tied": World(places=1),
    "Tiny": World(40, limit=0.35),
    "Rare": World(1000, share=0.015, limit=0.5),
    "Half labelled": World(labelled="half"),
    "Flagged labelled": World(labelled="flagged"),
    "High scores likelier": World(labelled="likelier"),
    "Some unscored": World(unscored=0.1),
}
