"""The promise, on small simulations. benchmarks/labelling_promises.py has the large ones."""

import numpy as np
import pytest
from pytest import approx

from cutline.metrics.errors import InputError
from cutline.metrics.labelling.band import band
from cutline.metrics.labelling.boundary import RateTest
from cutline.metrics.labelling.loop import Loop
from cutline.metrics.labelling.outcomes import HIT, MISS, SKIPPED, UNASKED
from cutline.metrics.labelling.pool import Pool, tickets
from cutline.metrics.targets import Target

ERROR, RECALL = Target("max_error", 0.05), Target("min_recall", 0.8)


def drawn(seed=0, rows=4000, share=0.4, apart=3):
    random = np.random.default_rng(seed)
    hit = random.random(rows) < share
    return random.normal(size=rows) + apart * hit, hit


def labelled(loop, hit, size=50, until=0):
    while loop.left > until and len(rows := loop.next_batch(size)):
        assert len(set(rows.tolist()) - set(loop.answers)) == len(rows) <= size
        loop.record({int(row): HIT if hit[row] else MISS for row in rows})
    return loop


@pytest.mark.parametrize("test", [RateTest(0.05, 0.05, 300), RateTest(0.3, 0.2, 40, kept=0)])
def test_looking_after_every_label_spends_the_risk_and_no_more(test):
    failed = np.random.default_rng(0).random((20_000, 3 * test.horizon)) < test.rate
    passed = np.mean([test.passes_at(one) is not None for one in failed])
    noise = 3 * np.sqrt(test.risk / len(failed))
    assert 0.7 * test.risk < passed < test.spent(3 * test.horizon) + noise


def test_the_first_look_is_the_one_worked_out_on_paper():
    # 0.5 ** 7 is the first power under 0.05 * 0.9 * n / 40.
    test = RateTest(0.5, 0.05, 40)
    assert test.passes_at(np.zeros(99, bool)) == test.fewest_trials() == 7
    assert test.passes_at(np.zeros(6, bool)) is None


def test_errors_just_over_the_target_are_rarely_promised():
    """At a large risk, so that few pools tell a kept promise from a broken one."""
    target, broken = Target("max_error", 0.2, 0.7), []
    for seed in range(80):
        random = np.random.default_rng(seed)
        loop = Loop(Pool(random.random(600).round(2), seed), "flag", target, 40)
        hit = random.random(600) > 0.201
        labelled(loop, hit)
        loop.budget = 120
        broken.append(labelled(loop, hit).safe() is not None)
    assert 0 < np.mean(broken) < 0.3


@pytest.mark.parametrize(("mode", "share"), [("flag", 0.5), ("automate", 1)])
def test_recall_holds_when_the_lowest_positives_are_skipped(mode, share):
    broken = []
    for seed in range(200):
        random = np.random.default_rng(seed)
        scores, hit = random.random(1000), random.random(1000) < share
        loop = Loop(Pool(scores, seed), mode, RECALL, 150)
        while len(rows := loop.next_batch(150)):
            outcomes = np.where(hit[rows], np.where(scores[rows] < 0.08, SKIPPED, HIT), MISS)
            loop.record(dict(zip(rows.tolist(), outcomes.tolist(), strict=True)))
        broken.append((safe := loop.safe()) and safe.threshold > 0.2)
    assert broken.count(False) > 100
    assert broken.count(True) <= 15


def test_a_skip_is_never_better_than_a_miss():
    scores, hit = drawn()
    loop = labelled(Loop(Pool(scores, 0), "flag", ERROR, 300), hit)
    before = loop.safe()
    loop.record({row: SKIPPED for row, outcome in loop.answers.items() if outcome == MISS})
    assert loop.safe() == before is not None
    loop.record(dict.fromkeys(list(loop.answers)[::5], SKIPPED))
    assert loop.safe() is None


def test_scouting_labels_pass_no_test_and_test_rows_shape_no_plan():
    scores, hit = drawn()
    pool = Pool(scores, 0)
    loop = labelled(Loop(pool, "flag", ERROR, 300), hit)
    other = Pool(np.where(pool.is_test, drawn(1)[0], scores), 0)
    assert labelled(Loop(other, "flag", ERROR, 300), hit, until=200).plans == loop.plans
    loop.record(dict.fromkeys(list(loop.answers), UNASKED) | dict.fromkeys(pool.scouts.tolist(), HIT))
    assert loop.safe() is None


def test_only_the_order_of_the_scores_picks_the_scouts():
    scores, hit = drawn()
    plain, bent = (
        labelled(Loop(Pool(one, 0), "flag", ERROR, 300), hit) for one in (scores, np.exp(9 * scores))
    )
    assert list(plain.answers)[:25] == list(bent.answers)[:25]
    assert bent.safe().accepted == approx(plain.safe().accepted, rel=0.1)


def test_few_labels_find_most_of_what_all_would():
    found = []
    for seed in range(5):
        scores, hit = drawn(seed, 50_000, 0.3)
        safe = labelled(Loop(Pool(scores, seed), "flag", ERROR, 300), hit, 15).safe()
        found.append(np.mean(scores[hit] >= safe.threshold) if safe else 0)
    assert np.mean(found) > 0.55  # every label gives 0.82


def test_more_budget_never_takes_a_promise_back():
    scores, hit = drawn(3, 20_000, apart=2)
    loop, accepted = Loop(Pool(scores, 0), "flag", ERROR, 300), []
    for loop.budget in (300, 600, 1500):
        accepted.append(labelled(loop, hit).safe().accepted)
    assert accepted[0] <= accepted[1] <= accepted[2] > accepted[0]


@pytest.mark.parametrize(
    ("target", "share", "apart"), [(ERROR, 0.4, 0), (Target("min_recall", 0.95), 0.01, 3)]
)
def test_a_hopeless_target_is_called_early(target, share, apart):
    scores, hit = drawn(0, 20_000, share, apart)
    loop = Loop(Pool(scores, 0), "flag", target, 1000)
    assert not loop.standing().out_of_reach
    assert labelled(loop, hit, 10, until=870).standing().out_of_reach


def test_too_small_a_budget_is_called_before_any_label():
    standing = Loop(Pool(drawn()[0], 0), "flag", Target("max_error", 0.01), 100).standing()
    assert standing.out_of_reach
    assert standing.labels_needed > 299  # 0.99 ** 299 is 5%


def test_another_target_keeps_the_labels_and_its_plan_ignores_the_test_rows():
    scores, hit = drawn(apart=1.5)
    loose, plans = Target("max_error", 0.2), []
    for budget, lies in (400, False), (900, True):
        loop = Loop(pool := Pool(scores, 0), "flag", Target("max_error", 0.02), 300)
        before = dict(labelled(loop, hit ^ (lies & pool.is_test)).answers)
        loop.aim(loose, budget)
        assert labelled(loop, hit).answers.items() > before.items()
        plans.append(loop.plans[loose])
        assert lies or loop.safe()
    assert plans[0] == plans[1]
    with pytest.raises(InputError, match="different rows"):
        loop.aim(RECALL, 900)


def test_an_unscored_positive_counts_against_recall():
    scores, hit = drawn()
    scores[::4] = -np.inf
    assert labelled(Loop(Pool(scores, 0), "flag", RECALL, 600), hit).safe() is None
    loop = labelled(Loop(Pool(scores, 0), "automate", RECALL, 600), hit | True)
    assert loop.safe() is None
    assert np.isfinite(scores[list(loop.answers)]).all()


@pytest.mark.parametrize("target", [ERROR, RECALL])
@pytest.mark.parametrize(
    "scores", [[0.5], [0.5] * 400, [-np.inf] * 50 + [1, 2], [-1e308, 1e308] * 200], ids=len
)
def test_odd_pools_end(target, scores):
    loop = labelled(Loop(Pool(np.array(scores, float), 0), "flag", target, 200), np.ones(400, bool))
    assert loop.standing().finished
    assert (loop.safe() is not None) == (len(scores) == 400)


def test_queues_share_one_order_whatever_their_length():
    scores = drawn(rows=30_000)[0].round(1)
    pool, rows = Pool(scores, 7), np.arange(30_000)
    order = rows[np.argsort(tickets(rows, 7), kind="stable")]
    for threshold, length in (3.5, 10), (3.5, 20_000), (0, 3), (0.1, 700):
        expected = order[pool.is_test[order] & (scores[order] >= threshold)][:length]
        assert pool.queue(threshold, length).tolist() == expected.tolist()


def test_the_shortest_queue_is_found_whatever_the_seed():
    scores = np.arange(5000.0)
    assert all(len(Pool(scores, seed).queue(None, 1)) == 1 for seed in range(300))


def test_the_band_is_not_misled_by_where_the_labels_are():
    scores, hit = drawn(rows=20_000)
    loop = Loop(Pool(scores, 0), "flag", ERROR, 900)
    rows = np.append(loop.pool.queue(None, 300), loop.pool.queue(4, 600))
    loop.record({int(row): HIT if hit[row] else MISS for row in rows})
    everything = band(loop.pool, loop.outcomes)[-1]
    assert everything.coverage == 1
    assert everything.low < 0.6 < everything.high
