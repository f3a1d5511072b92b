"""How often each claim that Cutline makes is false, on simulated files whose truth is known.

A claim is a function that is given one `Trial` and says whether Cutline said something untrue, or None if
it said nothing. To add a claim, write one under `@claim`; to add a kind of file, add it to `WORLDS`.
"""

import os
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.stats import binom

from benchmarks import labelling_promises
from benchmarks.measure import heading, row
from benchmarks.promises_worlds import CLASSES, WORLDS, File, World
from cutline.metrics.calibration import calibration
from cutline.metrics.checking import MARGIN, check, counts_to_keep
from cutline.metrics.compare import Model, compare
from cutline.metrics.decision import Decision
from cutline.metrics.delong import roc_auc_interval
from cutline.metrics.groups import Grouping, by_group
from cutline.metrics.per_class import tune_each_class
from cutline.metrics.production import Costs
from cutline.metrics.targets import Target
from cutline.metrics.tuning import tune

LEVEL = 0.05
TRIALS = int(os.environ.get("CUTLINE_TRIALS", "600"))
CLAIMS = {}


@dataclass(frozen=True, eq=False)
class Trial:
    world: World
    file: File
    random: np.random.Generator

    @cached_property
    def analysis(self):
        return self.file.analysis()

    @cached_property
    def threshold(self):
        """Set without a look at the file."""
        return self.random.uniform(0.2, 0.95)

    @cached_property
    def true(self):
        return self.world.figures(self.threshold)

    def models(self, second=None):
        rows = np.arange(self.file.used.sum())
        return [Model("a", self.analysis, 0, rows), Model("b", self.file.analysis(1, second), 0, rows)]

    @cached_property
    def pair(self):
        """Of two models that are truly as good as each other."""
        return compare(self.models()).pairs[0]

    def verdict(self, target=None, counts=None, share=None):
        counts = counts or {"hits": 1, "misses": 1, "base": 1, "cases": 1}
        rule = self.threshold, None, target, False, counts
        return check(Decision("flag", "yes", *rule, CLASSES, "probability", {}, (), share), self.analysis)

    def groups(self, size, *, in_time=False, spoiled=None):
        """A unit is in one group, or over time, in several. In the `spoiled` one, answers are guesses."""
        file, answers = self.file, self.analysis.answers_at(self.threshold)
        codes = self.random.integers(0, size, self.world.units)[file.unit]
        codes = (codes + in_time * self.random.integers(0, 2, len(codes)))[file.used] % size
        answers = np.where(codes == spoiled, self.random.integers(0, 2, len(codes)), answers)
        grouping = Grouping("group", tuple(map(str, range(size))), codes, "values", size * in_time)
        return by_group(self.analysis, grouping, answers)


def claim(name, every=1):
    """A slow one is tried on only `every` so many files."""
    return lambda function: CLAIMS.setdefault(name, (function, every))


def outside(interval, true):
    return None if interval is None or np.isnan(interval[0]) else not interval[0] <= true <= interval[1]


def safe_figure(trial, target, figure):
    safe = tune(trial.analysis, target).safe
    return safe and trial.world.figures(safe.threshold)[figure]


@claim("Safe, for an error limit")
def _(trial):
    true = safe_figure(trial, Target("max_error", trial.world.limit), "error_rate")
    return None if true is None else true > trial.world.limit


@claim("Safe, for recall")
def _(trial):
    true = safe_figure(trial, Target("min_recall", 0.75), "all_recall")
    return None if true is None else true < 0.75


@claim("Safe, for specificity")
def _(trial):
    true = safe_figure(trial, Target("min_specificity", 0.85), "specificity")
    return None if true is None else true < 0.85


@claim("Safe, for both sides of a review band")
def _(trial):
    if not trial.analysis.recall_is_known:
        return None
    limit, world = trial.world.limit / 2, trial.world
    tuned = tune_each_class(trial.analysis, Target("max_error", limit), together=True)
    cuts = tuned.recommended
    rates = [world.figures(cuts["yes"])["error_rate"]] if "yes" in cuts else []
    rates += [world.figures(cuts["no"] + 1e-7)["missed_of_the_rest"]] if "no" in cuts else []
    return max(rates) > limit if tuned.assured else None


for figure in ("error_rate", "recall", "coverage"):

    @claim(f"Range of {figure.replace('_', ' ')}")
    def _(trial, figure=figure):
        return outside(trial.analysis.outcomes.share(figure, trial.threshold).interval(), trial.true[figure])


@claim("Range of a class's precision")
def _(trial):
    found = trial.analysis.report(trial.threshold).classes[-1]
    return outside(found.precision_interval, 1 - trial.true["error_rate"]) if found.label == "yes" else None


@claim("Range of F1")
def _(trial):
    found = trial.analysis.report(trial.threshold).classes[-1]
    return outside(found.f1_interval, trial.true["f1"]) if found.label == "yes" else None


@claim("Range of accuracy")
def _(trial):
    return outside(trial.analysis.report(trial.threshold).accuracy_interval, trial.true["accuracy"])


@claim("Range of ROC AUC")
def _(trial):
    return outside(roc_auc_interval(trial.analysis), trial.world.roc_auc)


# A limit is set at the very truth, where either verdict is all but false.
for verdict in ("holds", "broken"):

    @claim(f"“{verdict.capitalize()}”, at an error limit")
    def _(trial, verdict=verdict):
        found = trial.verdict(Target("max_error", trial.true["error_rate"]))
        return None if found.found is None else found.verdict == verdict

    @claim(f"“{verdict.capitalize()}”, at a recall limit")
    def _(trial, verdict=verdict):
        found = trial.verdict(Target("min_recall", trial.true["all_recall"]))
        return None if found.found is None else found.verdict == verdict

    @claim(f"“{verdict.capitalize()}”, at 5% positives")
    def _(trial, verdict=verdict):
        world = replace(trial.world, unscored=0)
        found = trial.verdict(
            Target("max_error", world.figures(trial.threshold, 0.05)["error_rate"]), share=0.05
        )
        return None if found.found is None else found.verdict == verdict


@claim("“Holds”, with no limit")
def _(trial):
    promised = {"error_rate": 0.5, "recall": trial.true["all_recall"] + MARGIN}
    found = trial.verdict(counts={"hits": 1, "misses": 1, "base": 1, "cases": 1} | promised)
    return None if found.found is None or promised["recall"] > 1 else found.verdict == "holds"


@claim("“Broken”, with no limit")
def _(trial):
    earlier = trial.world.draw(trial.random).analysis()
    return trial.verdict(counts=counts_to_keep(earlier, trial.threshold, None)).verdict == "broken"


def names_a_winner(pair):
    return None if pair.untested else pair.better is not None


@claim("“Better”, by ROC AUC")
def _(trial):
    return names_a_winner(trial.pair)


@claim("“Better”, by accuracy")
def _(trial):
    pair = trial.pair
    return None if pair.untested else pair.mcnemar_p_value <= LEVEL


@claim("“Better”, at a target of any kind", every=3)
def _(trial):
    targets = (
        Target("max_error", trial.world.limit),
        Target("min_recall", 0.8),
        Target("min_specificity", 0.9),
        Target("min_coverage", 0.3),
        Target("max_reviews", 25, volume=100),
        Target("f_beta", 1),
        Target("youden", 0),
        Target("cost", 0, costs=Costs(1, 4)),
    )
    return names_a_winner(*compare(trial.models(), targets[trial.random.integers(len(targets))]).pairs)


@claim("Range of a gap in recall", every=3)
def _(trial):
    world, weaker = trial.world, replace(trial.world, distance=trial.world.distance - 0.4)
    (pair,) = compare(trial.models(weaker), Target("max_error", world.limit)).pairs
    return outside(pair.interval, world.best_recall(world.limit) - weaker.best_recall(world.limit))


@claim("A group differs")
def _(trial):
    return any(one.error_rate.differs or one.recall.differs for one in trial.groups(6).groups)


@claim("A trend")
def _(trial):
    found = trial.groups(12, in_time=True)
    return bool(found.error_rate.trend or found.recall.trend)


@claim("A trend, with one bad month")
def _(trial):
    found = trial.groups(12, in_time=True, spoiled=11)
    return bool(found.error_rate.trend or found.recall.trend)


@claim("Probabilities are off")
def _(trial):
    is_true = trial.world.places is None and not trial.world.unscored
    return found.is_off if is_true and (found := calibration(trial.analysis)) else None


@claim("Recall is unknown")
def _(trial):
    return not trial.analysis.recall_is_known if trial.world.labelled == "half" else None


@dataclass
class Score:
    trials: int = 0
    made: int = 0
    false: int = 0

    def is_too_often_false(self, cells):
        """Where all keep their level, this is so for any of so many cells in under 5% of runs."""
        return self.false > binom.ppf(1 - 0.05 / cells, self.trials, LEVEL)


def measure(world, trials, claims=CLAIMS, seed=0):
    random, scores = np.random.default_rng(seed), {name: Score() for name in claims}
    for number in range(trials):
        trial = Trial(world, world.draw(random), random)
        for name, score in scores.items():
            is_false, every = CLAIMS[name]
            if number % every == 0:
                said = is_false(trial)
                score.trials += 1
                score.made += said is not None
                score.false += bool(said)
    return scores


def recall_on_units():
    heading("Customers × rows, correlation", "Mean true recall of the safe threshold", "False")
    random = np.random.default_rng(0)
    for units, rows, correlation in ((400, 5, 0.8), (400, 20, 0.8), (1500, 10, 0.8), (600, 10, 0.2)):
        world = World(units, 3, rows=rows, correlation=correlation)
        points = [tune(world.draw(random).analysis(), Target()).safe for _ in range(TRIALS)]
        true = world.figures(np.array([point.threshold for point in points if point]))
        false = (true["error_rate"] > Target().value).sum()
        row(
            f"{units:,} × {rows}, {correlation}",
            f"{true['recall'].sum() / TRIALS:.2f}",
            f"{false / TRIALS:.1%}",
        )


def main():
    recall_on_units()
    found, cells = [measure(world, TRIALS) for world in WORLDS.values()], len(CLAIMS) * len(WORLDS)

    def shown(score):
        mark = " !" * bool(score.is_too_often_false(cells))
        return f"{score.false / score.trials * 100:.1f}{mark}" if score.made else "–"

    heading("False, in % of files", "Claimed", *WORLDS)
    for name in CLAIMS:
        row(name, f"{LEVEL * 100:g}", *(shown(scores[name]) for scores in found))
    print(
        f"\n{TRIALS:,} files of each kind. A ! is beyond simulation noise; a dash, "
        "a claim that is never made."
    )
    labelling_promises.main()
