"""How much recall a threshold that is safe for 5% errors keeps, and how often it fails, beside MAPIE."""

import warnings
from dataclasses import dataclass

import numpy as np
from mapie.risk_control import BinaryClassificationController
from scipy.special import expit
from scipy.stats import norm

import cutline
from benchmarks.measure import heading, row

TARGET, TRIALS, SIZES = 0.05, 200, (500, 2000, 10_000)


@dataclass(frozen=True)
class Population:
    """Scores on a fine grid, with the share of all cases that is negative, and positive, at each."""

    scores: np.ndarray
    mass: np.ndarray

    @classmethod
    def of(cls, distance, share, sharpness=1, places=None, confident_mistakes=0.0):
        grid = np.linspace(-6, distance + 6, 200_001)
        mass = np.array([(1 - share) * norm.pdf(grid), share * norm.pdf(grid - distance)])
        mass[0] += confident_mistakes * share * norm.pdf(grid - distance - 2)
        scores = expit(sharpness * (distance * grid - distance**2 / 2 + np.log(share / (1 - share))))
        return cls(scores if places is None else scores.round(places), mass / mass.sum())

    def draw(self, rows, random):
        truth, at = np.divmod(self.mass.cumsum().searchsorted(random.random(rows)), len(self.scores))
        return truth, self.scores[at]

    def outcome(self, threshold):
        """The true recall, and whether the target is broken. No answer finds nothing and breaks nothing."""
        if threshold is None:
            return 0, False
        misses, hits = self.mass[:, self.scores.searchsorted(threshold) :].sum(1)
        return hits / self.mass[1].sum(), misses > TARGET * (hits + misses)


def by_mapie(truth, score, **options):
    controller = BinaryClassificationController(
        lambda own: np.column_stack([1 - own, own]), "precision", 1 - TARGET, 0.95, **options
    )
    with warnings.catch_warnings(action="ignore"):
        return controller.calibrate(score, truth).best_predict_param


def thresholds(truth, score):
    tuning = cutline.evaluate(truth, scores=score, positive=1).tune(max_error=TARGET)
    ours = [point and point.threshold for point in (tuning.safe, tuning.observed)]
    return *ours, by_mapie(truth, score), by_mapie(truth, score, fwer_method="fixed_sequence")


def trials(name, populations):
    random, cells = np.random.default_rng(0), []
    for population in populations:
        for rows in SIZES:
            drawn = (population.draw(rows, random) for _ in range(TRIALS))
            cells.append(np.mean([list(map(population.outcome, thresholds(*one))) for one in drawn], axis=0))
    recall, broken = np.mean(cells, axis=0)[:, 0], np.max(cells, axis=0)[:, 1]
    row(name, *(f"{found:.2f} ({worst:.1%})" for found, worst in zip(recall, broken, strict=True)))


def main():
    heading(
        "Mean true recall (worst share of broken promises)",
        "Safe",
        "Observed",
        "MAPIE",
        "MAPIE, fixed sequence",
    )
    shapes = (3, 0.3, 1), (2, 0.3, 1), (3, 0.05, 1), (3, 0.3, 4)
    trials("Smooth scores", [Population.of(*shape) for shape in shapes])
    trials("Scores tied at one decimal", [Population.of(*shape, places=1) for shape in shapes])
    trials(
        "Errors that rise again at the top",
        [Population.of(*shape, confident_mistakes=0.005) for shape in shapes],
    )
