"""A threshold for each field, where the target is about whole documents.

A third of the documents teach how each field's confidence relates to being wrong. That puts all fields on
one scale, on which a document has one score again. The other two thirds then find the safe threshold on
that scale, as for any other score. They had no part in making it, so the assurance holds as it stands.
"""

import numpy as np

from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Bools, Floats, Ints, count_by
from cutline.metrics.errors import require
from cutline.metrics.left_out import BIASED, WAY_OUT
from cutline.metrics.segments import (
    NO_VALUE,
    Basis,
    Segment,
    SegmentThresholds,
    each_part,
    require_own_mix,
    rule_of,
)
from cutline.metrics.subsets import RULED, Segments, parts_of, rows_of_each, with_score
from cutline.metrics.sweep import as_scores
from cutline.metrics.targets import Target
from cutline.metrics.tuning import tune
from cutline.metrics.wholes import Wholes

_TEACHING = 3
_FEWEST_ROWS = 30
_STEPS = 2000
_PULL = 1.0
"""How strongly a field's line is drawn to that of all fields, as a prior's precision."""


def tune_fields(wholes: Wholes, rows: Analysis, fields: Segments, target: Target) -> SegmentThresholds:
    require_own_mix(rows, target.positive_share)
    require(
        wholes.analysis.recall_is_known, f"A threshold for each field cannot be learnt: {BIASED}. {WAY_OUT}"
    )
    size, teaches = len(fields.labels), np.random.default_rng(0).integers(_TEACHING, size=wholes.size) == 0
    taught = teaches[wholes.of_row] & (wholes.of_row >= 0) & np.isfinite(rows.score)
    is_small = (count_by(fields.codes[taught], size) < _FEWEST_ROWS) | (np.array(fields.labels) == NO_VALUE)
    common = _on_one_scale(rows, np.where(is_small[fields.codes], size, fields.codes), size + 1, taught)
    rescored, overall = with_score(wholes.analysis, wholes.lowest(common)), tune(wholes.analysis, target)
    observed, safe = tune(rescored, target).observed, None
    if target.kind.assurance and not teaches.all():
        safe = tune(next(parts_of(rescored, teaches.view(np.int8), 2)), target).safe
    best = safe or observed
    accepted = common >= as_scores(best.threshold, common) if best else np.zeros(len(common), bool)
    groups = _fields(rows, fields, accepted, is_small, "safe" if safe else "observed")
    rule = rule_of(fields.column, groups, overall.recommended)
    combined = wholes.ruled(rule.accepted(rows, fields)).sweep.at(RULED)
    met = bool(safe if target.kind.assurance else observed)
    return SegmentThresholds(
        fields.column, target, False, groups, overall.recommended, combined, bool(safe), met, overall.caveat
    )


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
