"""What a few well-chosen labels buy beside BARGAIN, and how fast the next cases come.

    python -m benchmarks.labelling [recall] [bargain] [warnings] [speed] [keys] [--imagenet FILE]

FILE has the columns true_label, pred_label and confidence. Every other pool is simulated.
"""

import argparse
import importlib.util
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.labelling_promises import Population
from benchmarks.measure import heading, row, timed
from cutline.api.labelling import tune_by_labelling
from cutline.metrics.labelling.loop import Loop
from cutline.metrics.labelling.outcomes import HIT, MISS
from cutline.metrics.labelling.pool import Pool
from cutline.metrics.targets import Target

BUDGETS, POOL_ROWS = (300, 1000), 100_000
# The distance between two unit normals, the share of positives, and the largest error rate.
SHAPES = (3, 0.01, 0.1), (3, 0.05, 0.05), (2, 0.3, 0.05), (3, 0.3, 0.05)


def five_pools(imagenet):
    """Each pool's name, target, population, and a way to draw it."""
    for distance, share, max_error in SHAPES:
        population = Population.normal(distance, share)
        name = f"{distance} apart, {share:.0%} positive, {max_error:.0%} errors"
        yield name, max_error, population, lambda random, own=population: own.draw(POOL_ROWS, random)
    if imagenet:
        frame = pd.read_csv(imagenet).sort_values("confidence")
        scores, hit = frame.confidence.to_numpy(), (frame.true_label == frame.pred_label).to_numpy()
        whole = Population(scores, np.array([~hit, hit]) / len(hit), "automate")
        yield "ImageNet, 5% errors", 0.05, whole, lambda _: (scores, hit)


def by_cutline(scores, hit, max_error, budget, seed, **options):
    found = tune_by_labelling(
        scores, hit.__getitem__, budget=budget, max_error=max_error, seed=seed, **options
    )
    return found.safe and found.safe.threshold


def by_bargain(scores, hit, max_error, budget, seed, **options):
    """The threshold that it proves, without the single rows that it also returns as labelled."""
    from BARGAIN import BARGAIN_P, Oracle, Proxy

    order = np.argsort(scores)[::-1]
    asked = np.zeros(len(scores), bool)

    class Ranks(Proxy):
        def get_preds_and_scores(self, rows, _):
            return np.ones(len(rows)), 1 - rows / len(rows)

    class Truth(Oracle):
        def get_pred(self, _, rows):
            asked[rows] = True
            return hit[order[rows]].astype(int)

    method = BARGAIN_P(Ranks(), Truth(), 0.05, 1 - max_error, budget, seed=seed, **options)
    returned = np.isin(np.arange(len(scores) + 1), method.process(np.arange(len(scores))))
    # It proves a whole number of steps, less one row; any labelled rows follow without a gap.
    step = len(scores) // options.get("M", 20)
    proved = (returned.argmin() + 1) // step * step
    return scores[order[proved - 2]] if proved else None


def recall_table(title, method, trials, imagenet, **options):
    heading(f"{title}: mean true recall (broken promises)", *(f"{budget:,} labels" for budget in BUDGETS))
    means = []
    for name, max_error, population, draw in five_pools(imagenet):
        outcomes = np.zeros((trials, len(BUDGETS), 2))
        for seed in range(trials):
            scores, hit = draw(np.random.default_rng([1, seed]))
            for at, budget in enumerate(BUDGETS):
                if (threshold := method(scores, hit, max_error, budget, seed, **options)) is not None:
                    recall, error = population.rates(threshold)
                    outcomes[seed, at] = recall, error > max_error
        means.append(outcomes.mean(0))
        row(name, *(f"{recall:.2f} ({broken:.0%})" for recall, broken in means[-1]))
    row("Mean", *(f"{recall:.3f} ({broken:.1%})" for recall, broken in np.mean(means, 0)))


def warnings(trials=40, budget=300):
    """Whether "out of reach" is said early where it is true, and is seldom said where it is not."""
    heading("Errors at 5%", "Ended with a threshold", "Warned, then got one", "Median labels at the warning")
    pools = {
        f"{rate:.0%} wrong at every score": Population.by_depth(lambda _, r=rate: r) for rate in (0.3, 0.1)
    }
    for name, population in (pools | {"2 apart, 30% positive": Population.normal(2, 0.3)}).items():
        warned, met = np.full(trials, np.nan), np.zeros(trials, bool)
        for seed in range(trials):
            scores, hit = population.draw(20_000, np.random.default_rng([4, seed]))
            loop = Loop(Pool(scores, seed), "flag", Target(), budget)
            while len(rows := loop.next_batch(loop.usual_batch)):
                loop.record({int(one): HIT if hit[one] else MISS for one in rows})
                if np.isnan(warned[seed]) and loop.standing().out_of_reach:
                    warned[seed] = len(loop.answers)
            met[seed] = loop.safe() is not None
        row(name, f"{met.mean():.0%}", f"{np.mean(met & (warned > 0)):.0%}", f"{np.nanmedian(warned):.0f}")


def speed(rows=10_000_000):
    random = np.random.default_rng(0)
    hit = random.random(rows) < 0.05
    scores = random.normal(size=rows) + 3 * hit
    heading(f"A batch of 100 from {rows:,} rows", "First", "Slowest later", "Slowest after a restart")
    for target in Target("max_error", 0.05), Target("min_recall", 0.9):
        loop, times = Loop(Pool(scores, 0), "flag", target, 1000), []

        def restarted(loop=loop, target=target):
            fresh = Loop(Pool(scores, 0), "flag", target, loop.budget)
            fresh.plans = dict(loop.plans)
            fresh.record(loop.answers)
            fresh.next_batch(100)

        while loop.left:
            batch = []
            cold = timed(restarted)
            times.append((cold, timed(lambda loop=loop, batch=batch: batch.extend(loop.next_batch(100)))))
            if not batch:
                break
            loop.record({int(one): HIT if hit[one] else MISS for one in batch})
        cold, warm = np.array(times).T
        row(target.goal, *(f"{seconds:.2f} s" for seconds in (cold[0], warm[1:].max(), cold.max())))


# From each key to the frame that shows another case, as the browser sees it.
_STOPWATCH = """() => {
  const card = document.querySelector('.cl-case');
  window.waits = [];
  document.addEventListener('keydown', ({ timeStamp }) => {
    const before = card.dataset.row;
    const look = () => [before, ''].includes(card.dataset.row)
      ? requestAnimationFrame(look) : window.waits.push(performance.now() - timeStamp);
    requestAnimationFrame(look);
  }, true);
}"""


def keys(rows=1_000_000, presses=150):
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    import driver

    scores, hit = Population.normal(3, 0.3).draw(rows, np.random.default_rng(0))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pool.csv")
        pd.DataFrame({"text": [f"Case {at}" for at in range(rows)], "score": scores}).to_csv(
            path, index=False
        )
        with driver.chromium() as browser, driver.serving(path) as server:
            page = browser.new_page()
            page.goto(server.url)
            driver.click(page, "Start labelling")
            page.evaluate(_STOPWATCH)
            for done in range(presses):
                page.keyboard.press(
                    "y" if hit[int(page.locator(".cl-case").get_attribute("data-row"))] else "n"
                )
                page.wait_for_function("done => window.waits.length > done", arg=done)
                page.wait_for_timeout(400)
            *waits, slowest = sorted(page.evaluate("window.waits"))
    heading(f"From a key to the next case, {rows:,} rows", "Median", "Second slowest", "Slowest")
    row(f"{presses} keys", *(f"{wait:.0f} ms" for wait in (statistics.median(waits), waits[-1], slowest)))


def main(parts=(), imagenet=None):
    if not parts or "recall" in parts:
        recall_table("Cutline", by_cutline, 100, imagenet)
        recall_table("Cutline, in batches of 100", by_cutline, 40, imagenet, batch_size=100)
    if (not parts or "bargain" in parts) and importlib.util.find_spec("BARGAIN") is None:
        print("\nBARGAIN is left out. To run it: pip install bargain")
    elif not parts or "bargain" in parts:
        recall_table("BARGAIN", by_bargain, 40, imagenet)
        recall_table("BARGAIN, M=200", by_bargain, 40, imagenet, M=200)
    for part in (warnings, speed, keys):
        if not parts or part.__name__ in parts:
            part()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--imagenet", metavar="FILE")
    main(**vars(parser.parse_args()))
