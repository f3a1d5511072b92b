"""Checks, comparisons and findings say no more than is so."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import cutline
from cutline.components.words import advice, findings


def cases(rows=4000, distance=2.5, share=0.3, seed=0):
    random = np.random.default_rng(seed)
    truth = (random.random(rows) < share).astype(int)
    signal = random.normal(size=rows) + distance * (truth - 0.5)
    return pd.DataFrame({"actual": truth, "score": expit(distance * signal + np.log(share / (1 - share)))})


@pytest.fixture
def saved(tmp_path):
    def save(frame, reading=None, **target):
        found, path = cutline.load(frame, **reading or {}), tmp_path / "decision.json"
        found.save_decision(path, found.tune(**target))
        return path

    return save


def test_a_check_is_at_the_decisions_share_of_positives(saved):
    later = cases(seed=1)
    later.loc[later.index[later.actual == 0][:40], "score"] = 0.9999
    assert cutline.check(later, saved(cases(), max_error=0.2)).verdict != "broken"
    assert cutline.check(later, saved(cases(), max_error=0.2, positive_share=0.02)).verdict == "broken"


def test_with_no_limit_holding_must_be_shown(saved):
    path = saved(cases(20_000), best="f1")
    assert cutline.check({"actual": [1, 0], "score": [0.99, 0.01]}, path).verdict == "too close to call"
    found = cutline.check(cases(20_000, seed=1), path)
    assert [(part.measure, part.verdict) for part in found.parts] == [
        ("error_rate", "holds"),
        ("recall", "holds"),
    ]


def test_a_check_does_not_depend_on_the_scale_of_either_files_weights(saved):
    path = saved(cases().assign(w=1e-3), {"weight": "w"}, best="f1")
    assert {cutline.check(cases(distance=1.8).assign(w=w), path).verdict for w in (1e-6, 1e6)} == {"broken"}


def test_a_decision_of_the_first_format_is_still_checked(saved):
    path = saved(cases(20_000), best="f1")
    stored = json.loads(path.read_text("utf-8"))
    counts = {key: stored["counts"][key] for key in ("hits", "misses", "base")}
    path.write_text(json.dumps(stored | {"format_version": 1, "counts": counts}), "utf-8")
    verdicts = [cutline.check(cases(20_000, distance, seed=1), path).verdict for distance in (2.5, 2)]
    assert verdicts == ["holds", "broken"]


def test_a_class_that_new_cases_never_reach_does_not_hold(tmp_path):
    found, path = cutline.load(cases()), tmp_path / "decision.json"
    found.save_decision(path, found.tune_each_class(max_error=0.05))
    low = pd.DataFrame({"actual": [0] * 500 + [1], "score": 0.001})
    assert [part.verdict for part in cutline.check(low, path).parts] == ["holds", "too close to call"]


def test_a_fall_in_what_was_not_promised_is_told(saved):
    later = cases(20_000, seed=1)
    found = cutline.check(later.assign(score=later.score**3), saved(cases(), max_error=0.1))
    assert (found.verdict, [part.measure for part in found.worse]) == ("holds", ["recall"])


def test_better_is_at_the_target():
    frame = cases(distance=2.5)
    spoiled = frame.score.mask((frame.actual == 0) & (frame.index % 60 == 0), 1.0)
    models = {"spoiled": frame.assign(score=spoiled), "plain": cases(distance=1.9)}
    models = {name: cutline.load(one) for name, one in models.items()}
    assert cutline.compare(models).pairs[0].better == "spoiled"
    assert cutline.compare(models, min_recall=0.9).pairs[0].better == "spoiled"
    found = cutline.compare(models, max_error=0.03)
    assert found.pairs[0].values == pytest.approx([one.recall_at_target or 0 for one in found.models])
    assert found.pairs[0].difference < 0
    assert found.pairs[0].better != "spoiled"
    assert not {"AUC", "DeLong", "p ="} & set(repr(found).split())


@pytest.mark.parametrize(
    "target",
    [
        {"max_error": 0.1},
        {"max_error": 0.3, "positive_share": 0.1},
        {"min_recall": 0.8},
        {"min_specificity": 0.9},
        {"min_coverage": 0.3},
        {"max_reviews": 1000},
        {"best": "f2"},
        {"best": "youden"},
        {"costs": cutline.Costs(1, 5)},
    ],
)
@pytest.mark.parametrize("column", [{}, {"count": "n"}, {"weight": "n"}, {"unit": "batch"}])
def test_a_far_better_model_wins_at_every_target(target, column):
    extra = {"n": np.resize([1, 2], 3000), "batch": np.arange(3000) // 3}
    models = [cutline.load(cases(3000, distance).assign(**extra), **column) for distance in (1, 3)]
    found = cutline.compare(dict(zip(("weak", "strong"), models, strict=True)), **target)
    (pair,) = found.pairs
    assert (pair.better, pair.worse) == ("strong", "weak")
    assert pair.interval[0] < pair.difference < pair.interval[1]
    assert pair.values[1] == pytest.approx(found.models[1].at_target)


def test_a_missing_row_keeps_the_verdict_and_is_told():
    strong, weak = (cases(distance=distance).assign(id=np.arange(4000) + 9) for distance in (3, 1))
    found = cutline.compare({"strong": cutline.load(strong), "weak": cutline.load(weak[1:])})
    assert (found.pairs[0].better, found.pairs[0].cases, found.pairs[0].unpaired) == ("strong", 3999, 1)
    assert "3,999 cases they share" in repr(found)


@pytest.mark.parametrize("target", [{}, {"max_error": 0.05}, {"best": "f1"}])
def test_four_cases_prove_nothing(target):
    models = [
        cutline.evaluate([1, 0, 1, 0], scores=one) for one in ([0.9, 0.2, 0.8, 0.1], [0.1, 0.8, 0.2, 0.9])
    ]
    (pair,) = cutline.compare(models, **target).pairs
    assert (pair.better, pair.roc_auc_p_value) == (None, 0.5)


def test_the_p_value_beside_a_verdict_is_the_corrected_one():
    truth = np.arange(20) % 2
    models = [cutline.evaluate(truth, truth ^ (np.arange(20) < wrong)) for wrong in (0, 6, 6)]
    pair = cutline.compare(models).pairs[0]
    assert (pair.mcnemar_p_value, pair.p_value) == pytest.approx((2 / 64, 6 / 64))
    assert pair.better is None


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        (["2026-01", "2026-03"], ["2026-01", "2026-02", "2026-03"]),
        (["2026-01-31", "2026-02-28"], ["2026-01", "2026-02"]),
        (["2026-01-31", "2026-02-01"], ["2026-01-31", "2026-02-01"]),
        (["March", "April", "February"], ["February", "March", "April"]),
        (["Jan 2026", "Dec 2025"], ["Dec 2025", "Jan 2026"]),
        (["Mai", "März"], ["März", "Mai"]),
        (list(range(100, 160)), [str(store) for store in range(100, 160)]),
    ],
)
def test_groups_keep_their_own_values_in_their_own_order(values, labels):
    found = cutline.load(cases(600).assign(x=np.resize(values, 600))).by("x")
    assert [group.label for group in found.groups] == labels


def test_the_first_column_to_group_by_is_a_telling_one():
    columns = {
        "same": "x",
        "note": np.arange(4000) // 3 * 7,
        "day": np.resize(["01/02/2025", "03/04/2025"], 4000),
    }
    columns |= {"age": np.arange(4000) % 70, "region": np.resize(["north", "south"], 4000)}
    found = cutline.load(cases().assign(**columns))
    assert found.reading.group_columns[0] == "region"
    assert all(found.by(column).groups for column in found.reading.group_columns)


def test_one_bad_month_is_no_trend_and_worse_is_told_from_better():
    frame = cases(24_000).assign(month=np.resize([f"2025-{month:02}" for month in range(1, 13)], 24_000))
    frame.loc[frame.month == "2025-12", "score"] **= 6
    frame.loc[frame.month == "2025-05", "score"] = frame.actual * 0.8 + 0.1
    said = findings.on_groups(cutline.load(frame).by("month"))
    assert said.index("“2025-12” does worse") < said.index("“2025-05” does better")
    assert said.endswith("no evidence of a trend.")


def test_groups_count_cases_and_not_their_labels():
    found = cutline.evaluate(np.eye(4, dtype=int) | np.eye(4, k=1, dtype=int), np.eye(4), groups=list("aabb"))
    assert [group.cases for group in found.by("group").groups] == [2, 2]


def test_scores_for_a_rare_class_are_judged_beside_its_share():
    frame = cases(50_000, share=0.004)
    assert "can be read as" in findings.on_calibration(cutline.load(frame).calibration())
    high = frame.assign(score=(frame.score * 4).clip(upper=1))
    assert "too high" in findings.on_calibration(cutline.load(high).calibration())


def test_a_review_band_tells_the_positives_that_it_passes():
    frame = cases(share=0.05)
    found = cutline.load(frame)
    band = found.tune_each_class(max_error=0.02)
    passed = (frame.score[frame.actual == 1] <= band.recommended["0"]).mean()
    assert band.safe.positives_passed == pytest.approx(passed)
    assert f"{passed:.1%} of the real" in advice.on_class_thresholds(band, found.reading.analysis).detail


def test_a_low_accuracy_is_not_said_to_flatter():
    found = cutline.evaluate([0] * 80 + [1] * 20, [0] * 32 + [1] * 58 + [0] * 10)
    assert "flatters" not in findings.on_imbalance(found.report())


def test_one_large_amount_does_not_make_a_model_better():
    frame = cases().assign(value=1.0)
    large = frame.score.where(frame.actual == 1).idxmin()
    frame.loc[large, "value"] = 3000
    lucky = frame.assign(score=frame.score.mask(frame.index == large, 0.999))
    found = cutline.compare(
        [cutline.load(one, amount="value") for one in (frame, lucky)], costs=cutline.Costs(1)
    )
    assert found.pairs[0].values[0] == pytest.approx(found.models[0].at_target)
    assert (found.pairs[0].difference > 100, found.pairs[0].better) == (True, None)
