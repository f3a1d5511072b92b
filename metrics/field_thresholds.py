"""A threshold for each field, where the target is about whole documents.

A third of the documents teach how each field's confidence relates to being wrong. That puts all fields on
one scale, on which a document has one score again. The other two thirds then find the safe threshold on
that scale, as for any other score. They had no part in making it, so the assurance holds as it stands.
"""

from dataclasses import replace

import numpy as np

from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Bools, Floats, Ints, count_by
from cutline.metrics.segments import NO_VALUE, Basis, Segment, SegmentThresholds, each_part, require_own_mix
from cutline.metrics.subsets import RULED, Segments, parts_of, rows_of_each, with_score
from cutline.metrics.targets import Target
from cutline.metrics.tuning import tune
from cutline.metrics.wholes import analyse_wholes

_TEACHING = 3
_FEWEST_ROWS = 30
_STEPS = 2000
_PULL = 1.0
"""How strongly a field's line is drawn to that of all fields, as a prior's precision."""


def tune_fields(rows: Analysis, fields: Segments, target: Target) -> SegmentThresholds:
    require_own_mix(rows, target.positive_share)
    units, size = rows.predictions.units, len(fields.labels)
    assert units is not None
    teaches = np.random.default_rng(0).integers(_TEACHING, size=units.max() + 1) == 0
    taught = teaches[units] & np.isfinite(rows.score)
    is_small = (count_by(fields.codes[taught], size) < _FEWEST_ROWS) | (np.array(fields.labels) == NO_VALUE)
    common = _on_one_scale(rows, np.where(is_small[fields.codes], size, fields.codes), size + 1, taught)
    rescored = with_score(rows, common)
    observed = tune(analyse_wholes(rescored), target).observed
    safe, overall = None, tune(analyse_wholes(rows), target)
    if target.kind.assurance and not teaches[units].all() and rows.recall_is_known:
        held_out, _ = parts_of(rescored, teaches[units].view(np.int8), 2)
        safe = tune(analyse_wholes(held_out), target).safe
    best = safe or observed
    accepted = rescored.accepted(best.threshold) if best else np.zeros(len(units), bool)
    groups = _fields(rows, fields, accepted, is_small, "safe" if safe else "observed")
    single, met = overall.recommended, bool(safe if target.kind.assurance else observed)
    found = SegmentThresholds(
        fields.column, target, False, groups, single, rows.sweep.at(0), bool(safe), met, overall.caveat
    )
    return replace(found, combined=analyse_wholes(found.rule.applied_to(rows, fields)).sweep.at(RULED))


def _fields(
    rows: Analysis, fields: Segments, accepted: Bools, is_small: Bools, basis: Basis
) -> tuple[Segment, ...]:
    """Rare fields share one line, and so one threshold."""
    lowest = np.where(accepted, rows.score, np.inf)
    cuts = np.array(
        [lowest[own].min(initial=np.inf) for own in rows_of_each(fields.codes, len(fields.labels))]
    )
    cuts[is_small] = cuts[is_small].min(initial=np.inf)
    found = []
    for label, part, cut in zip(*each_part(rows, fields), cuts, strict=True):
        point = part.sweep.at(rows.sweep.shown(cut)) if cut < np.inf else None
        safe = point if basis == "safe" else None
        found.append(Segment(label, part.total, point, safe, basis if point else "off", point))
    return tuple(found)


def _on_one_scale(rows: Analysis, codes: Ints, size: int, taught: Bools) -> Floats:
    """Each row's log-odds of being a hit, from a rising line for its field."""
    if not taught.any():
        return rows.score
    spread = _spread_out(rows.score, rows.score[taught])
    is_hit = rows.is_hit[taught]
    (overall,) = _lines(spread[taught], is_hit, np.zeros(len(is_hit), np.intp), np.array([[0.0, 1.0]]))
    lines = _lines(spread[taught], is_hit, codes[taught], np.tile(overall, (size, 1)))
    odds = lines[codes, 0] + lines[codes, 1].clip(0.05) * spread
    return np.where(np.isfinite(rows.score), odds, -np.inf)


def _spread_out(score: Floats, known: Floats) -> Floats:
    """The log-odds of each score's rank among the known ones, whatever the scores' own scale."""
    levels = (np.arange(steps := min(len(known), _STEPS)) + 0.5) / steps
    values, ties = np.unique(np.quantile(known, levels, method="inverted_cdf"), return_inverse=True)
    ranks = np.interp(score, values, np.bincount(ties, levels) / np.bincount(ties))
    return np.asarray(np.log(ranks / (1 - ranks)))


def _lines(x: Floats, is_hit: Bools, codes: Ints, prior: Floats) -> Floats:
    """A logistic regression for each code, all at once, by Newton's method: its intercept and slope."""
    lines, size = prior.copy(), len(prior)
    for _ in range(15):
        chance = (1 + np.tanh((lines[codes, 0] + lines[codes, 1] * x) / 2)) / 2
        gap, weight = is_hit - chance, chance * (1 - chance)
        slope = np.stack([count_by(codes, size, gap * x**power) for power in (0, 1)], -1)
        bends = np.stack([count_by(codes, size, weight * x**power) for power in (0, 1, 1, 2)], -1)
        bends = bends.reshape(size, 2, 2) + _PULL * np.eye(2)
        step = np.linalg.solve(bends, (slope - _PULL * (lines - prior))[..., None])[..., 0]
        lines += step.clip(-1, 1)
        if abs(step).max() < 1e-3:
            break
    return lines
