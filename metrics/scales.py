"""Whether new scores are on the scale that a threshold was chosen on."""

from collections.abc import Sequence

import numpy as np

from cutline.metrics.arrays import Counts, Floats
from cutline.metrics.errors import InputError

STEPS = 20
SAMPLED = 100_000
_TELLING_ROWS = 8


def score_steps(score: Floats, weights: Counts | None = None) -> tuple[float, ...]:
    """The lowest score, the highest, and those that part the cases into equal shares between them."""
    picks = np.flatnonzero(np.isfinite(score))
    if weights is None:
        picks = picks[:: 1 + len(picks) // SAMPLED]
    if not len(picks) or (weights is not None and not weights[picks].any()):
        return ()
    own = None if weights is None else weights[picks]
    steps = np.quantile(score[picks], np.linspace(0, 1, STEPS + 1), method="inverted_cdf", weights=own)
    return tuple(float(str(step)) for step in steps)


def require_same_scale(old: Sequence[float], score: Floats) -> None:
    """For scores that are not probabilities. `old` are the steps of the original file's, or its thresholds.

    Scores may drift, so only what no drift explains is refused.
    """
    score = score[np.isfinite(score)]
    if not len(score) or not old:
        return
    low, high, middle = float(score.min()), float(score.max()), float(np.median(score))
    span, inner = old[-1] - old[0], old[len(old) // 4 : len(old) - len(old) // 4]
    shares = low >= 0 and high <= 1 and bool((score % 1).any())
    rare_before = inner[0] < -1 or inner[-1] > 1
    became_shares = shares and rare_before and (len(score) >= _TELLING_ROWS or inner[0] > 2)
    far_out = span > 0 and not old[0] - span <= middle <= old[-1] + span
    shrunk = len(np.unique(score)) >= 3 * _TELLING_ROWS and high - low < (inner[-1] - inner[0]) / 8
    if became_shares or (len(old) > STEPS and (far_out or shrunk)):
        was = f"from {old[0]:.4g} to {old[-1]:.4g}" if span else f"around {old[0]:.4g}"
        raise InputError(
            f"The decision was made on scores {was}, and this file's run from {low:.4g} to {high:.4g}, "
            "which is another scale. Pick the right score column, or tune again."
        )
