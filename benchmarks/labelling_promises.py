"""Whether a threshold from the labelling loop keeps its promise, on simulated pools made to break it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.stats import norm

from benchmarks.measure import heading, row
from cutline.metrics.labelling.loop import Loop
from cutline.metrics.labelling.outcomes import HIT, MISS, SKIPPED
from cutline.metrics.labelling.pool import Pool
from cutline.metrics.targets import Target

TRIALS, ROWS = 400, 5000


class Claim(NamedTuple):
    """Each figure is a share of the trials."""

    name: str
    answered: float
    claimed: float
    broken: float
    broken_on_the_pool: float


@dataclass(frozen=True)
class Population:
    """Rising scores, with the share of all cases that is a miss, and a hit, at each."""

    scores: np.ndarray
    mass: np.ndarray
    mode: str = "flag"

    @classmethod
    def normal(cls, distance, share):
        grid = np.linspace(-6, distance + 6, 100_001)
        mass = np.array([(1 - share) * norm.pdf(grid), share * norm.pdf(grid - distance)])
        return cls(grid, mass / mass.sum())

    @classmethod
    def by_depth(cls, chance_of_a_miss, score=lambda rising: rising, mode="flag"):
        rising = np.linspace(0, 1, 20_001)
        miss = chance_of_a_miss(1 - rising) * np.ones_like(rising)
        return cls(score(rising), np.array([miss, 1 - miss]) / len(rising), mode)

    def draw(self, rows, random):
        hit, at = np.divmod(self.mass.cumsum().searchsorted(random.random(rows)), len(self.scores))
        return self.scores[at], hit == 1

    def rates(self, threshold):
        """The true recall and error rate."""
        misses, hits = self.mass[:, self.scores.searchsorted(threshold) :].sum(1)
        return hits / (self.mass[1].sum() if self.mode == "flag" else 1), misses / (hits + misses)


def luckiest_promise(scores, hit, target, mode, seed, *, budgets=(300,), skips=0.0, first_target=None):
    """Every threshold that was ever shown counts, as for a person who stops at the worst moment."""
    random, shown = np.random.default_rng([2, seed]), []
    loop = Loop(Pool(scores, seed), mode, first_target or target, budgets[0])
    for aim, budget in zip([loop.target, *[target] * len(budgets)], budgets, strict=False):
        loop.aim(aim, budget)
        while len(rows := loop.next_batch(max(10, budget // 6))):
            # The rows that would count against the target are the ones skipped.
            awkward = hit[rows] != (target.goal == "max_error")
            skipped = awkward & (random.random(len(rows)) < skips)
            outcomes = np.where(skipped, SKIPPED, np.where(hit[rows], HIT, MISS))
            loop.record(dict(zip(rows.tolist(), outcomes.tolist(), strict=True)))
            shown += [safe.threshold] if aim == target and (safe := loop.safe()) else []
    return (min if target.goal == "max_error" else max)(shown, default=None)


def hard_cases():
    on_error, on_recall = Target("max_error", 0.05), Target("min_recall", 0.9)
    doubled = {"budgets": (150, 300, 600)}
    flat = Population.by_depth(lambda _: 0.0505)
    rising = Population.by_depth(lambda depth: 0.5 * depth**3)
    yield "Errors just over the target at every score", flat, on_error, {}
    yield "The same, with the budget doubled twice", flat, on_error, doubled
    yield "The same, after a first try at 3%", flat, on_error, doubled | {"first_target": Target(value=0.03)}
    yield "The same, with half of the errors skipped", flat, on_error, {"skips": 0.5}
    yield "The same, tied at one decimal", Population(flat.scores.round(1), flat.mass), on_error, {}
    waves = Population.by_depth(lambda depth: 0.052 + 0.05 * np.sin(25 * depth))
    yield "Errors that rise and fall in waves", waves, on_error, {}
    step = Population.by_depth(lambda depth: np.select([depth < 0.3, depth < 0.32], [0, 0.85], 0.0505))
    yield "A clean top, then a burst of errors", step, on_error, {}
    unscaled = Population(np.sinh(30 * rising.scores - 10), rising.mass)
    yield "Scores from -11,000 to 240,000,000", unscaled, on_error, {}
    flagged = Population.normal(2, 0.3)
    yield "Recall, flag mode", flagged, on_recall, {}
    yield "Recall, with the budget doubled twice", flagged, on_recall, doubled
    yield "Recall, with 2% of the positives skipped", flagged, on_recall, {"skips": 0.02}
    yield "Recall, tied at whole numbers", Population(flagged.scores.round(), flagged.mass), on_recall, {}
    unscored = np.where(flagged.scores < 0.3, -np.inf, flagged.scores)
    yield "Recall, with 4% of the positives unscored", Population(unscored, flagged.mass), on_recall, {}
    automated = Population(rising.scores, rising.mass, "automate")
    yield "Recall, automate mode", automated, Target("min_recall", 0.6), {}


def breaks(population, threshold, target):
    recall, error = population.rates(threshold)
    return error > target.value if target.goal == "max_error" else recall < target.value


def claims(trials=TRIALS):
    """A `Claim` for each hard case: how often the promise may break, and how often it did."""
    for name, population, target, options in hard_cases():
        outcomes = np.zeros((trials, 3))
        for seed in range(trials):
            scores, hit = population.draw(ROWS, np.random.default_rng([3, seed]))
            threshold = luckiest_promise(scores, hit, target, population.mode, seed, **options)
            if threshold is not None:
                order = np.argsort(scores)
                own = Population(scores[order], np.array([~hit, hit])[:, order] / ROWS, population.mode)
                outcomes[seed] = 1, breaks(population, threshold, target), breaks(own, threshold, target)
        answered, *broken = outcomes.mean(0).tolist()
        yield Claim(name, answered, target.risk, *broken)


def main():
    heading(
        f"{TRIALS} pools each", "Gave a threshold", "Claimed broken, at most", "Broken", "Broken on the pool"
    )
    for one in claims():
        row(one.name, *(f"{share:.1%}" for share in one[1:]))


if __name__ == "__main__":
    main()
